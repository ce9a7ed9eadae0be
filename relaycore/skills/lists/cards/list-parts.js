// The parts of a list that the phone app and the Family Board both draw.
import { act, actButton, choiceBox, entry, folded, textBox, tickBox } from "../../../server/web/controls/controls.js";
import { moment } from "../../../server/web/controls/time.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";

/** @import { Child, Choice, Timestamp } from "../../../server/web/types.js" */
/** @import { Happening, ItemView, ListDetails } from "./types.js" */

const ACCESS = { family: t("The family"), adults: t("Grown-ups"), private: t("Private"), home: t("Anyone at home") };

/**
 * Whose it is, and who may use it.
 * @param {ListDetails} list
 */
export function audience({ owner, access, participants, holder }) {
  const facts = [
    t("{name}’s|whose list it is", { name: owner }),
    ACCESS[access],
    participants.length && t("shared with {names}", { names: participants.join(", ") }),
    holder && t("handed to {name}", { name: holder }),
  ];
  return el("p", { class: "quiet small" }, facts.filter(Boolean).join(" · "));
}

/**
 * It is made from the item's text, so that its row is the same before and after the hub has given it an id.
 * @param {string} listId
 * @param {string} text
 */
export const rowId = (listId, text) => `item-${listId}-${encodeURIComponent(text)}`;

/**
 * @param {string} listId
 * @param {Pick<ItemView, "text" | "is_done">} item
 * @param {((isDone: boolean) => Promise<unknown>) | null} tick Null if it cannot be changed.
 * @param {Child[]} beside
 */
export function itemRow(listId, { text, is_done }, tick, ...beside) {
  const id = rowId(listId, text);
  const box = tickBox(`tick-${id}`, is_done, async (isDone) => tick?.(isDone), !tick);
  return el("li", { id, class: is_done && "ticked" }, el("label", {}, box, el("bdi", {}, text)), beside);
}

/**
 * @param {Happening[]} events
 * @param {Timestamp | number} now
 */
export function happenings(events, now, withSubject = false) {
  /** @param {Happening} happening */
  const line = ({ at, text, about }) =>
    el(
      "li",
      {},
      el("span", { dir: "auto" }, withSubject && el("b", {}, `${about}: `), text),
      el("time", { class: "quiet" }, moment(at, now)),
    );
  return el("ol", { class: "happenings small" }, events.map(line));
}

/**
 * @param {ListDetails} list
 * @param {Record<string, string>} members Their ids, by name.
 */
function sharing({ id, owner, participants, access, is_own }, members) {
  // Anybody else would lock themselves out by making it private.
  const rules = Object.entries(ACCESS).filter(([rule]) => is_own || rule !== "private");
  const outsiders = choices(members).filter(([, name]) => name !== owner && !participants.includes(name));
  return [
    field(
      t("Who may use it"),
      entry(
        t("Change"),
        (rule) => act("share_thread", { thread: id, access: rule }),
        choiceBox(`access-${id}`, t("Who may use it"), rules, access),
      ),
    ),
    outsiders.length &&
      field(
        t("Share with one more"),
        entry(
          t("Share"),
          (member) => act("share_thread", { thread: id, add: [member] }),
          memberBox(`add-${id}`, t("Share with one more"), outsiders),
        ),
      ),
    el(
      "div",
      { class: "row" },
      participants.map((name) =>
        actButton(t("Stop sharing with {name}", { name }), "share_thread", { thread: id, remove: [members[name]] }),
      ),
      actButton(t("Close list"), "close_thread", { thread: id }, { class: "danger" }),
    ),
  ];
}

/**
 * @param {ListDetails} list
 * @param {Record<string, string>} members Their ids, by name. Empty for a viewer who is not known.
 */
export function noteAndSharing(list, members) {
  const { id, note } = list;
  return folded(
    `manage-${id}`,
    t("Note and sharing"),
    field(
      t("Note"),
      entry(
        t("Save"),
        (words) => act("save_note", { thread: id, note: words }),
        textBox(`note-${id}`, t("Note"), { value: note, placeholder: null, required: false, maxlength: 1000 }),
      ),
    ),
    choices(members).length &&
      field(
        t("Ask somebody to see to it"),
        entry(
          t("Hand over"),
          (member) => act("hand_off_thread", { thread: id, member }),
          memberBox(`to-${id}`, t("Ask somebody to see to it"), choices(members)),
        ),
      ),
    list.may_manage && sharing(list, members),
  );
}

/** @param {(name: string, access: string) => Promise<unknown>} start */
export const newListEntry = (start) =>
  entry(
    t("Start"),
    start,
    textBox("new-list", t("Name a new list"), { maxlength: 60 }),
    choiceBox("new-access", t("Who may use the new list"), Object.entries(ACCESS)),
  );

/**
 * @param {Record<string, string>} members
 * @returns {Choice[]}
 */
const choices = (members) =>
  Object.keys(members)
    .sort()
    .map((name) => [members[name], name]);

/**
 * It starts on nobody, so that a second tap on its button cannot pick the next member.
 * @param {string} id
 * @param {string} label
 * @param {Choice[]} members
 */
function memberBox(id, label, members) {
  const box = choiceBox(id, label, [["", t("Choose…")], ...members]);
  box.required = true;
  return box;
}

/**
 * @param {string} caption The control has it as its label already.
 * @param {Child} controls
 */
const field = (caption, controls) =>
  el("div", { class: "list-field" }, el("p", { class: "quiet small", "aria-hidden": "true" }, caption), controls);
