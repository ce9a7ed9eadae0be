// Leaving a message: for whom, what, when, and whether it is urgent.
import { hubNow } from "../../../server/web/app/hub.js";
import { kept } from "../../../server/web/app/storage.js";
import { section, textBox } from "../../../server/web/controls/controls.js";
import { redraw } from "../../../server/web/controls/surface.js";
import { faultIn, soon, timeBox } from "../../../server/web/controls/when.js";
import { $, el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";
import { addTo } from "./dictation.js";
import { KEPT_MS, send } from "./outbox.js";
import { clearFault, writingBox } from "./writing.js";

/** @import { Attributes, EventOn } from "../../../server/web/types.js" */
/** @import { Choices, Mailbox, Outgoing, Recipient } from "./types.js" */

const [BOX, NAME, TIME] = ["message", "message-name", "message-time"];
/** @type {Choices} */
const NOTHING_CHOSEN = { to: [], isForAnother: false, at: null, isUrgent: false };
/** @type {[label: string, belongs: (member: Recipient) => boolean][]} */
const GROUPS = [
  [t("Tick everyone"), () => true],
  [t("Tick the kids"), ({ role }) => role === "child"],
  [t("Tick the grown-ups"), ({ role }) => role === "adult" || role === "guardian"],
];

// They outlast a reload as the words do. Otherwise a message for tonight would come back as one for now.
const chosen = () => /** @type {Choices} */ (kept.get("choices") ?? NOTHING_CHOSEN);

/** @param {Partial<Choices>} change */
function choose(change) {
  kept.set("choices", { ...chosen(), ...change }, KEPT_MS);
  clearFault(BOX);
  redraw();
}

/**
 * @param {string} id
 * @param {string} label
 * @param {boolean} checked
 * @param {(isChecked: boolean) => void} changed
 * @param {Attributes} attributes
 */
function chip(id, label, checked, changed, attributes = {}) {
  /** @param {EventOn<HTMLInputElement>} event */
  const change = ({ currentTarget }) => changed(currentTarget.checked);
  return el(
    "label",
    // A new message above pushes these down, and a tap that was meant for one must not land on another.
    { class: "choice", "data-commits": id },
    el("input", { id, type: "checkbox", checked, change, ...attributes }),
    el("bdi", {}, label),
  );
}

/**
 * @param {string[]} ids
 * @param {boolean} isChosen
 */
const address = (ids, isChosen) =>
  choose({ to: [...chosen().to.filter((id) => !ids.includes(id)), ...(isChosen ? ids : [])] });

/**
 * A group only ticks its members, so the sender sees exactly who will get the message.
 * @param {Recipient[]} members
 */
function groupButtons(members) {
  return GROUPS.map(([name, belongs], place) => {
    const ids = members.filter(belongs).map(({ id }) => id);
    const isChosen = ids.length === chosen().to.length && ids.every((id) => chosen().to.includes(id));
    const isWorthOffering = ids.length > 1 && (place === 0 || ids.length < members.length);
    const click = () => choose({ to: isChosen ? [] : ids });
    const attributes = { id: `group-${place}`, class: "plain", "aria-pressed": String(isChosen), click };
    return isWorthOffering && el("button", attributes, name);
  });
}

/** @param {Recipient[]} members */
function whoChooser(members) {
  const { to, isForAnother, isUrgent } = chosen();
  const closed = members.filter(
    (each) => to.includes(each.id) && (isUrgent ? each.blocks_me_if_urgent : each.blocks_me),
  );
  /** @param {boolean} isChecked */
  const chooseAnother = (isChecked) => {
    choose({ isForAnother: isChecked });
    if (isChecked) $(NAME).focus();
  };
  return el(
    "fieldset",
    {},
    el("legend", { class: "unseen" }, t("Who is it for?")),
    el(
      "div",
      { class: "row groups" },
      el("span", { class: "quiet small", "aria-hidden": "true" }, t("Who is it for?")),
      groupButtons(members),
    ),
    el(
      "div",
      { class: "choices" },
      members.map(({ id, name }) => chip(`for-${id}`, name, to.includes(id), (isChecked) => address([id], isChecked))),
      chip("for-another", t("Someone else"), isForAnother, chooseAnother),
    ),
    el(
      "div",
      { class: "another", hidden: !isForAnother },
      textBox(NAME, t("Their name"), { maxlength: 40, required: false, input: () => clearFault(BOX) }),
      el("p", { class: "quiet small" }, t("It waits until the house knows their voice by this name.")),
    ),
    closed.map(({ name }) => el("p", { class: "alert small" }, t("{name} isn’t taking messages from you.", { name }))),
  );
}

function whenChooser() {
  const { at, isUrgent } = chosen();
  const radio = { type: "radio", name: "message-when" };
  /** @param {EventOn<HTMLInputElement>} event */
  const input = ({ currentTarget }) => choose({ at: currentTarget.value });
  /** @param {EventOn<HTMLInputElement>} event */
  const change = ({ currentTarget }) => choose({ isUrgent: currentTarget.checked });
  return el(
    "fieldset",
    {},
    el("legend", { class: "unseen" }, t("When and how?")),
    el(
      "div",
      { class: "choices" },
      chip("message-now", t("Now"), at === null, () => choose({ at: null }), radio),
      chip("message-later", t("Later"), at !== null, () => choose({ at: soon(hubNow()) }), radio),
      el(
        "label",
        { class: "urgency" },
        el("input", { id: "message-urgent", type: "checkbox", checked: isUrgent, change }),
        t("Urgent"),
      ),
    ),
    at !== null && timeBox(TIME, t("Not before"), hubNow(), { value: at, input }),
    isUrgent && el("p", { class: "quiet small" }, t("The house calls them by name in every room, even at night.")),
  );
}

/**
 * Members go by their ids, so that neither a like name nor a rename can send it astray.
 * @param {Recipient[]} members
 */
function addressees(members) {
  const name = chosen().isForAnother ? $(NAME, HTMLInputElement).value.trim() : "";
  return [...members.filter(({ id }) => chosen().to.includes(id)), ...(name ? [{ id: name, name }] : [])];
}

/** @param {Recipient[]} members */
function check(members) {
  const { to, isForAnother, at } = chosen();
  const present = to.filter((id) => members.some((each) => each.id === id));
  const first = `for-${members[0]?.id ?? "another"}`;
  if (present.length < to.length) {
    choose({ to: present });
    return { text: t("Somebody you chose is no longer listed. Check who it is for."), at: first };
  }
  if (isForAnother && !$(NAME, HTMLInputElement).value.trim()) return { text: t("Give their name."), at: NAME };
  if (!addressees(members).length) return { text: t("Choose who it is for."), at: first };
  const text = at !== null && faultIn(at, hubNow());
  return text ? { text, at: TIME } : null;
}

/**
 * @param {Recipient[]} members
 * @param {string} words
 */
function leave(members, words) {
  const [choices, meant] = [chosen(), addressees(members)];
  const [recipient, ...others] = meant.map(({ id }) => id);
  const options = { deliver_after_local: choices.at, urgent: choices.isUrgent, is_new: choices.isForAnother };
  const outgoing = { to: meant.map(({ name }) => name).join(", "), words, box: BOX, choices };
  kept.delete("choices");
  $(NAME, HTMLInputElement).value = "";
  send("leave_message", { recipient, others, message: words, ...options }, outgoing);
}

/**
 * Puts a refused message back. A reply whose own box has gone comes here too.
 * @param {Outgoing} outgoing
 */
export function takeUpAgain({ words, box, choices }) {
  const target = document.getElementById(box) ?? $(BOX);
  if (target.id === BOX) choose(choices ?? NOTHING_CHOSEN);
  addTo(target.id, words);
  target.focus();
}

/** @param {Mailbox} mailbox */
export function composer({ recipients, most_characters }) {
  const box = writingBox(
    {
      id: BOX,
      label: t("Your message"),
      limit: most_characters,
      action: t("Send"),
      check: () => check(recipients),
      send: (words) => leave(recipients, words),
    },
    whenChooser(),
  );
  return section(t("Leave a message"), el("div", { class: "tile composer" }, whoChooser(recipients), box));
}
