// The setting "Who may leave you messages".
import { SETTINGS } from "../../../server/web/app/tabs.js";
import { act, section, tickBox } from "../../../server/web/controls/controls.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { Senders } from "./types.js" */

/**
 * @param {string | null} member Null for whoever is not recognised.
 * @param {string} name
 * @param {boolean} isAllowed
 */
function row(member, name, isAllowed, mayChange = true) {
  /** @param {boolean} allowed */
  const changed = (allowed) => act("allow_sender", { member, allowed });
  return el(
    "li",
    {},
    el(
      "label",
      {},
      tickBox(`sender-${member ?? "unknown"}`, isAllowed, changed, !mayChange),
      el("bdi", {}, name),
      !mayChange && el("span", { class: "quiet small" }, t("always")),
    ),
  );
}

/** @param {Senders} senders */
function draw({ members, allows_unknown, is_grown_up }) {
  const hasGap = allows_unknown && members.some(({ is_allowed }) => !is_allowed);
  const notes = [
    hasGap && t("Somebody you untick can still leave one without a name, unless you untick the last box too."),
    !allows_unknown && t("Your family is turned away too, whenever the house isn’t sure of a voice."),
    t("Whoever you untick is told so when they try. It stops their reminders, and what they have already left."),
    is_grown_up && t("An emergency, and a child’s urgent message, always get through."),
  ];
  return section(
    t("Who may leave you messages"),
    el(
      "div",
      { class: "tile" },
      el(
        "ul",
        { class: "items" },
        members.map(({ id, name, is_allowed, may_be_blocked }) => row(id, name, is_allowed, may_be_blocked)),
        row(null, t("People the house doesn’t recognise"), allows_unknown),
      ),
      notes.map((each) => each && el("p", { class: "quiet small" }, each)),
    ),
  );
}

/** @type {Part<Senders>} */
export const part = { tab: SETTINGS, order: 15, draw };
