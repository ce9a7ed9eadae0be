// The last two steps: a display for the kitchen, and the family's phones.
import { showLink } from "../devices/link-dialog.js";
import { titleOf } from "../devices/names.js";
import { el } from "../dom.js";
import { t, tNodes } from "../translate.js";

/** @import { Member } from "../devices/types.js" */
/** @import { State, Step } from "./types.js" */

/** @param {State} state */
const displays = ({ devices }) => devices.filter(({ kind }) => kind === "device");

/** @param {State} state */
const others = ({ me, members }) => members.filter(({ id }) => id !== me);

/**
 * @param {State} state
 * @param {Member} member
 */
const isSignedIn = ({ devices }, { id }) => devices.some((each) => each.kind === "person" && each.member_id === id);

/** @param {string} words */
const done = (words) => el("span", { class: "done" }, words);

/** @type {Step} */
export const display = {
  id: "display",
  label: t("Display"),
  title: t("Put a tablet on the counter"),
  isDone: (state) => displays(state).length > 0,
  draw(state) {
    const paired = displays(state);
    const click = () => showLink(t("Pair a display"), "");
    return [
      el("p", { class: "quiet" }, t("An old tablet will do. It listens, answers, and passes each message on.")),
      el(
        "ul",
        { class: "sheet", "aria-label": t("Displays") },
        paired.map((each) => el("li", { id: each.id }, el("bdi", {}, titleOf(each)), done(t("Paired")))),
      ),
      paired.length &&
        el(
          "p",
          {},
          t("On the display, agree to listening. Then try “{wake_phrase}, what can you do?”", {
            wake_phrase: state.wake_phrase,
          }),
        ),
      el(
        "button",
        { id: "pair", class: paired.length ? "wide" : "primary wide", click },
        paired.length ? t("Pair another display") : t("Pair a display"),
      ),
      paired.length
        ? el("a", { class: "button primary wide", href: "#invite" }, t("Continue"))
        : el("a", { class: "skip", href: "#invite" }, t("Skip for now")),
    ];
  },
};

/**
 * @param {Member} member
 * @param {boolean} isIn
 */
function invitationRow({ id, name, is_invited }, isIn) {
  const click = () => showLink(t("Invite {name}", { name }), id);
  return el(
    "li",
    { id },
    el("span", {}, el("bdi", {}, name), !isIn && is_invited && el("small", { class: "quiet" }, t("Link not used yet"))),
    isIn
      ? done(t("Signed in"))
      : el("button", { type: "button", "aria-label": t("Invite {name}", { name }), click }, t("Invite")),
  );
}

/**
 * For an adult who is setting the home up at a computer.
 * @param {State} state
 */
function ownPhoneRow({ me, devices }) {
  const phones = devices.filter(({ member_id, hardware }) => member_id === me && hardware?.endsWith("phone"));
  if (!me || phones.some(({ is_this }) => is_this)) return null;
  const click = () => showLink(t("Sign in on your phone"), me);
  return el(
    "li",
    { id: "own-phone" },
    el("span", {}, t("Your phone")),
    phones.length
      ? done(t("Signed in"))
      : el("button", { type: "button", "aria-label": t("Sign in on your phone"), click }, t("Sign in")),
  );
}

/** @type {Step} */
export const invite = {
  id: "invite",
  label: t("Invite|a step"),
  title: t("Invite their phones"),
  isDone: (state) => others(state).some((each) => each.is_invited || isSignedIn(state, each)),
  draw: (state) => [
    el("p", { class: "quiet" }, t("Each gets a link of their own. Anyone with no phone just talks to the display.")),
    el(
      "ul",
      { class: "sheet", "aria-label": t("Invitations") },
      ownPhoneRow(state),
      others(state).map((each) => invitationRow(each, isSignedIn(state, each))),
    ),
    !others(state).length &&
      el("p", {}, t("There is nobody to invite yet."), " ", el("a", { href: "#family" }, t("Add your family"))),
    !state.me &&
      el(
        "p",
        {},
        tNodes("To leave messages yourself, first {say_who_you_are}.", {
          say_who_you_are: el("a", { href: "#you" }, t("say who you are")),
        }),
      ),
    state.has_app
      ? el("a", { class: "button primary wide", href: "/board?welcome" }, t("Open the app"))
      : el("a", { class: "button primary wide", href: "/settings" }, t("Open the settings")),
    el("p", { class: "quiet small" }, t("You can come back to these steps from the settings, under Devices.")),
  ],
};
