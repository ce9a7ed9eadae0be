// Who may work the lights and the like. It is shown only on a hub that can.
import { el } from "../dom.js";
import { resetField } from "../patch.js";
import { t } from "../translate.js";
import { hint } from "./fields.js";
import { change, pending } from "./hub.js";

/** @import { EventOn } from "../types.js" */
/** @import { Controller, State } from "./types.js" */

/** @type {{ who: Controller, title: string, detail?: string }[]} */
const CONTROLLERS = [
  { who: "adult", title: t("Adults") },
  { who: "guardian", title: t("Guardians") },
  { who: "child", title: t("Children"), detail: t("And anybody who has no role yet.") },
  { who: "helper", title: t("Helpers") },
  {
    who: "unknown",
    title: t("Voices that it does not know"),
    detail: t("Guests, the television, whoever types at a display, and any of you when it is not sure."),
  },
];

/** @param {State} state */
export function homeControl({ home_controllers }) {
  /** @param {(typeof CONTROLLERS)[number]} option */
  const choice = ({ who, title, detail }) => {
    const id = `control-${who}`;
    const checked = pending(id)?.on ?? home_controllers.includes(who);
    /** @param {EventOn<HTMLInputElement>} event */
    const toggle = async ({ currentTarget }) => {
      await change(id, "home-control", { controller: who, on: currentTarget.checked });
      if (!pending(id)) resetField(currentTarget);
    };
    return el(
      "label",
      { class: "choice" },
      el("input", { id, type: "checkbox", checked, change: toggle }),
      el("span", {}, title, " ", detail && el("span", { class: "quiet small" }, detail)),
    );
  };
  return el(
    "div",
    {},
    el("fieldset", {}, el("legend", {}, t("Who may control them by voice")), CONTROLLERS.map(choice)),
    hint(t("A voice can be imitated, so keep locks and alarms out of what can be controlled this way.")),
  );
}
