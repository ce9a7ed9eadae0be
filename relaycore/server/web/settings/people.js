// The household's people: a row for each, and a form that adds one.
import { ask } from "../controls/confirm.js";
import { redraw } from "../controls/surface.js";
import { el } from "../dom.js";
import { t } from "../translate.js";
import { button, form, hint, menu, textField } from "./fields.js";
import { change, unanswered } from "./hub.js";
import { earlierBearer } from "./names.js";
import { personDetails, ROLES } from "./person.js";

/** @import { Person, State } from "./types.js" */

/**
 * Only their details are drawn, since each holds a menu of all the others.
 * @type {Set<string>}
 */
const everOpened = new Set();
let showsMentioned = false;

/** @param {Person} person */
function voiceOf({ opted_out, voiceprints, is_claimed }) {
  if (opted_out) return t("Voice not learned, by choice");
  if (voiceprints) return t("Voice known");
  return is_claimed ? t("Voice not known yet") : t("Only mentioned so far");
}

/**
 * @param {string} name
 * @param {string} about
 */
const nameplate = (name, about) => [
  el("span", { class: "initial", "aria-hidden": "true" }, [...name][0]),
  el("span", {}, el("b", { dir: "auto" }, name), " ", el("span", { class: "quiet small" }, about)),
];

/**
 * @param {Person} person
 * @param {State} state
 */
function row(person, state) {
  const { id, names, role, is_claimed } = person;
  const aliases = names.length > 1 && t("Also {names}", { names: names.slice(1).join(", ") });
  const trouble = person.contacts.some(({ fault }) => fault) && t("Trouble with an address");
  const about = [id === state.viewer_id && t("You"), role && ROLES[role], voiceOf(person), aliases, trouble];
  const click = () => {
    everOpened.add(id);
    redraw();
  };
  return el(
    "details",
    { id: `person-${id}`, class: "person", hidden: !is_claimed && !showsMentioned },
    el("summary", { class: "nameplate", click }, nameplate(names[0], about.filter(Boolean).join(" · "))),
    everOpened.has(id) && personDetails(person, state),
  );
}

/**
 * @param {string} name
 * @param {string} role
 * @param {Person[]} everyone
 */
async function add(name, role, everyone) {
  const earlier = earlierBearer(name, everyone)?.names[0];
  const question = {
    title: t("Is this a different {name}?", { name }),
    text: t(
      "{earlier} used to be called {name}, and still answers to it. If you add a new {name}, that name will mean only them.",
      { earlier, name },
    ),
    action: t("Add somebody new"),
  };
  if (earlier && !(await ask(question))) return false;
  return change("add", "add", { name, role, is_new: Boolean(earlier) }, t("{name} is added.", { name }));
}

/** @param {State} state */
export function people(state) {
  const members = state.people.filter(({ is_claimed }) => is_claimed);
  const mentioned = state.people.filter(({ is_claimed }) => !is_claimed);
  const adding = unanswered
    .filter(({ name, fields }) => name === "add" && !members.some(({ names }) => names[0] === fields.name))
    .map(({ key, fields }) => el("div", { id: key, class: "nameplate" }, nameplate(fields.name ?? "", t("Adding…"))));
  const toggle = () => {
    showsMentioned = !showsMentioned;
    redraw();
  };
  return [
    !state.people.length &&
      !adding.length &&
      el("p", { class: "quiet" }, t("Nobody yet. Add your family here, or let them tell the display their names.")),
    members.map((each) => row(each, state)),
    adding,
    form(
      "add",
      t("Add person"),
      (name, role) => add(name, role, state.people),
      textField("add-name", t("New person’s name"), { autocapitalize: "words" }),
      menu("add-role", t("Their role"), Object.entries(ROLES), "child"),
    ),
    mentioned.length &&
      el(
        "div",
        { class: "stack tight" },
        button("mentioned", t("Names that were only mentioned ({count})", { count: mentioned.length }), toggle, {
          class: "disclosure",
          "aria-expanded": String(showsMentioned),
          "data-commits": null,
        }),
        showsMentioned && hint(t("They fade by themselves. Give one a role to keep them.")),
      ),
    mentioned.map((each) => row(each, state)),
  ].flat();
}
