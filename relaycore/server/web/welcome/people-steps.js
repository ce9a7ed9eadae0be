// The first two steps: who the first adult is, and who else lives here.
import { ask } from "../controls/confirm.js";
import { choiceBox } from "../controls/controls.js";
import { $, el } from "../dom.js";
import { resetField } from "../patch.js";
import { t } from "../translate.js";
import { hub, refusal, remember, remembered, send, unsent } from "./hub.js";

/** @import { Member } from "../devices/types.js" */
/** @import { Children, Choice, EventOn } from "../types.js" */
/** @import { Change, State, Step } from "./types.js" */

/** @type {Choice[]} */
const ROLES = [
  ["child", t("Child")],
  ["adult", t("Adult")],
  ["guardian", t("Guardian")],
  ["helper", t("Helper")],
];
const NAMING = ["introduce", "rename"];

/**
 * @param {string} id
 * @param {string} text
 */
function type(id, text) {
  remember(id, text);
  const field = document.getElementById(id);
  if (field instanceof HTMLInputElement) field.value = text;
}

/**
 * A box whose text outlasts a reload.
 * @param {string} id
 * @param {string} label
 */
function nameField(id, label, present = "") {
  const input = el("input", {
    id,
    value: remembered(id) || present,
    required: true,
    pattern: ".*\\S.*",
    maxlength: 40,
    autocomplete: "off",
    autocapitalize: "words",
    dir: "auto",
    "aria-describedby": "refusal",
    input: (/** @type {EventOn<HTMLInputElement>} */ event) => remember(id, event.currentTarget.value),
  });
  return el("label", { class: "field" }, label, input);
}

/** @param {string} id */
const typed = (id) => $(id, HTMLInputElement).value.trim();

/**
 * @param {string} id
 * @param {() => void} submitted
 * @param {Children[]} children
 */
function form(id, submitted, ...children) {
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    submitted();
  };
  return el("form", { id, submit }, ...children);
}

/** @param {(action: string) => boolean} belongsHere */
function refusalLine(belongsHere) {
  const reason = refusal && belongsHere(refusal.change.action) ? refusal.reason : "";
  return el(
    "p",
    { id: "refusal", class: "alert", role: "alert" },
    reason.replace(/^./, (it) => it.toUpperCase()),
  );
}

/** @param {Member[]} known */
const suggestions = (known) =>
  el(
    "div",
    { class: "row", role: "group", "aria-labelledby": "known" },
    el("p", { id: "known", class: "quiet" }, t("Already known here:")),
    known.map(({ id, name }) =>
      el("button", { id: `be-${id}`, type: "button", click: () => type("own-name", name) }, name),
    ),
  );

/** @type {Step} */
export const you = {
  id: "you",
  label: t("You"),
  title: t("What should we call you?"),
  isDone: ({ me }) => me !== null,
  draw({ me, members }) {
    const name = members.find(({ id }) => id === me)?.name;
    const known = me ? [] : members.filter(({ role }) => role !== "child" && role !== "helper");
    const isBusy = unsent.some(({ action }) => NAMING.includes(action));
    const introduce = () => {
      if (typed("own-name") === name) location.hash = family.id;
      else if (!isBusy) send({ action: me ? "rename" : "introduce", id: me ?? "", name: typed("own-name") });
    };
    return [
      el("p", { class: "quiet" }, t("Use the name that your family says out loud, such as your first name, or Mom.")),
      form(
        "introduction",
        introduce,
        nameField("own-name", t("Your name"), name),
        known.length && suggestions(known),
        refusalLine((action) => NAMING.includes(action)),
        el("button", { class: "primary wide", "aria-busy": isBusy && "true" }, t("Continue")),
      ),
      !me && el("a", { class: "skip", href: `#${family.id}` }, t("Skip for now")),
    ];
  },
};

/** @param {Member} member */
const ownRow = ({ id, name }) => el("li", { id }, el("bdi", {}, name), el("span", { class: "quiet" }, t("You")));

/** @param {Member} member */
function memberRow({ id, name, role }) {
  /** @type {Choice[]} */
  const choices = role ? ROLES : [["", t("Choose")], ...ROLES];
  const menu = choiceBox(`role-${id}`, t("Role of {name}", { name }), choices, role ?? "");
  const change = () => {
    const role = $(menu.id, HTMLSelectElement).value;
    if (role) send({ action: "role", id, role });
  };
  const remove = async () => {
    const text = t("Their voice, messages and sign-ins are erased too.");
    if (await ask({ title: t("Remove {name}?", { name }), text, action: t("Remove") })) send({ action: "remove", id });
  };
  return el(
    "li",
    { id, change },
    el("bdi", {}, name),
    el(
      "span",
      { class: "controls" },
      menu,
      el("button", { class: "remove", "aria-label": t("Remove {name}", { name }), click: remove }, "×"),
    ),
  );
}

/** @param {Change} change */
const unsentRow = ({ name }) => el("li", {}, el("bdi", {}, name), el("span", { class: "quiet" }, t("Adding…")));

/** Adds whoever is typed in the box, and empties it at once so that the next name can be typed. */
function addTyped() {
  if (!typed("new-name")) return;
  send({ action: "add", name: typed("new-name"), role: $("new-role", HTMLSelectElement).value });
  type("new-name", "");
}

/** @type {Step} */
export const family = {
  id: "family",
  label: t("Family"),
  title: t("Who else is in the family?"),
  isDone: ({ me, members }) => members.some(({ id, role }) => role && id !== me),
  draw({ me, members }) {
    const role = choiceBox("new-role", t("Their role"), ROLES, remembered("new-role") || undefined);
    const change = () => remember(role.id, $(role.id, HTMLSelectElement).value);
    const add = () => {
      addTyped();
      $("new-name").focus();
    };
    const onward = () => {
      // A name that was typed and not added is meant too. If it is refused, that must be seen.
      if (typed("new-name")) addTyped();
      else location.hash = "display";
    };
    const isNew = (/** @type {Change} */ each) => each.action === "add" && !members.some((it) => it.name === each.name);
    return [
      el("p", { class: "quiet" }, t("Nobody has to record their voice. It learns each one from everyday talk.")),
      form(
        "addition",
        add,
        nameField("new-name", t("Their name")),
        el("div", { class: "row", change }, role, el("button", {}, t("Add"))),
        refusalLine((action) => !NAMING.includes(action)),
      ),
      el(
        "ul",
        { class: "sheet", "aria-label": t("Your family") },
        members.filter(({ id }) => id === me).map(ownRow),
        members.filter(({ id }) => id !== me).map(memberRow),
        unsent.filter(isNew).map(unsentRow),
      ),
      el(
        "p",
        { class: "quiet small" },
        t(
          "Adults and guardians approve orders and change settings. A helper, such as a babysitter, sees only the lists that are shared with them.",
        ),
      ),
      el("button", { id: "onward", class: "primary wide", click: onward }, t("Continue")),
    ];
  },
};

hub.addEventListener("answered", (event) => {
  const change = /** @type {CustomEvent<Change>} */ (event).detail;
  const isRefused = refusal?.change === change;
  if (NAMING.includes(change.action) && !isRefused) {
    remember("own-name", "");
    if (document.getElementById("own-name")) location.hash = family.id;
  }
  if (change.action === "add" && isRefused && !remembered("new-name")) type("new-name", change.name ?? "");
  const menu = document.getElementById(`role-${change.id}`);
  if (menu instanceof HTMLSelectElement && !unsent.length) resetField(menu);
});
