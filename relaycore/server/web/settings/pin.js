// A member's PIN for phoning the house. The hub draws it, and can show it only once.
import { ask } from "../controls/confirm.js";
import { redraw } from "../controls/surface.js";
import { post } from "../devices/requests.js";
import { el, messageOf } from "../dom.js";
import { t, tNodes } from "../translate.js";
import { button, hint, refusalOf } from "./fields.js";
import { change } from "./hub.js";

/** @import { Person } from "./types.js" */

/**
 * What came of making one on this page, by the member's id. It is empty while the hub has yet to answer.
 * @type {Map<string, { pin?: string, error?: string }>}
 */
const made = new Map();

/** @param {Person} person */
async function make({ id, names: [name], has_pin }) {
  const last = made.get(id);
  // A second tap must not replace the PIN that the first is about to show.
  if (last && !last.pin && !last.error) return;
  const question = {
    title: t("Replace {name}’s PIN?", { name }),
    text: t("The old one will stop working."),
    action: t("Replace"),
  };
  if ((has_pin || last?.pin) && !(await ask(question))) return;
  made.set(id, {});
  redraw();
  try {
    made.set(id, /** @type {{ pin: string }} */ (await post("/settings/pin", { id })));
  } catch (error) {
    made.set(id, { error: messageOf(error) });
  }
  redraw();
}

/** @param {Person} person */
export function phoning(person) {
  const { id, names, has_pin } = person;
  const [last, drop] = [made.get(id), `drop-pin-${id}`];
  const remove = async () => (await change(drop, "drop-pin", { id }, t("The PIN is removed."))) && made.delete(id);
  const busy = last && !last.pin && !last.error && "true";
  return [
    hint(
      t(
        "From any number that is saved here, {name} can phone the house and leave a message. With a PIN they can also hear their own, and do all that they could at the display.",
        { name: names[0] },
      ),
    ),
    last?.pin &&
      el(
        "p",
        { id: `pin-${id}`, role: "status" },
        tNodes("The PIN is {pin}. Write it down: it cannot be shown again.", {
          pin: el("b", {}, last.pin.replace(/\d{3}/, "$& ")),
        }),
      ),
    last?.error && el("p", { class: "alert small" }, last.error),
    el(
      "div",
      { class: "row" },
      button(`make-pin-${id}`, has_pin ? t("Make a new PIN") : t("Make a PIN"), () => make(person), {
        "aria-busy": busy,
      }),
      has_pin && button(drop, t("Remove PIN"), remove, { class: "danger" }),
    ),
    refusalOf(drop),
  ];
}
