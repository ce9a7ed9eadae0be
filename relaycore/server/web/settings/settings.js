// The household's settings page. It is patched to match whatever the hub last sent.
import { report } from "../app/notice.js";
import { signOutUnlessKept } from "../app/sign-out.js";
import { ask } from "../controls/confirm.js";
import { folded, section } from "../controls/controls.js";
import { surface } from "../controls/surface.js";
import { devices } from "../devices/devices.js";
import { $, el, followSystemTheme } from "../dom.js";
import { patch } from "../patch.js";
import { redrawSafely } from "../taps.js";
import { plural, t, tNodes } from "../translate.js";
import { hint } from "./fields.js";
import { homeControl } from "./home-control.js";
import { abandon, isReachable, state, unanswered, until } from "./hub.js";
import { listening } from "./listening.js";
import { people } from "./people.js";

/** @import { Children } from "../types.js" */
/** @import { Provider, State } from "./types.js" */

/** @type {Record<string, string>} */
const STAGES = {
  vad: t("Noticing speech"),
  stt: t("Writing down speech"),
  wake: t("Hearing the wake word"),
  end_of_turn: t("Telling when a request is over"),
  speaker: t("Telling voices apart"),
  overlap: t("Noticing two voices at once"),
  llm: t("Understanding"),
  tts: t("Speaking|a provider’s job"),
  channel: t("Sending"),
  telephone: t("Taking calls"),
};

/** Whether the page may be left. It first lets the changes that are on their way arrive. */
async function mayLeave() {
  await until(() => !unanswered.length || !isReachable);
  const text = plural(
    unanswered.length,
    "The hub cannot be reached, so {count} change may be lost. Stay here, and it goes on trying.",
    "The hub cannot be reached, so {count} changes may be lost. Stay here, and it goes on trying.",
  );
  return !unanswered.length || ask({ title: t("Leave without saving?"), text, action: t("Leave") });
}

/** @param {Event} event A click on a link. */
async function follow(event) {
  const { href } = /** @type {HTMLAnchorElement} */ (event.currentTarget);
  event.preventDefault();
  if (await mayLeave()) abandon(() => location.assign(href));
}

/** @param {Provider} provider */
function providerRow({ kind, name, cloud, reason }) {
  const where = cloud ? t("In use, outside the house") : t("In use");
  // Advice that names a command or a setting is for the server's own terminal.
  const why = reason
    ?.split(/[.;:]\s+/)
    .filter((each) => !/`|FR_|\b(pip|relay) /.test(each))
    .join(". ");
  return el(
    "li",
    {},
    el("p", {}, el("b", {}, STAGES[kind] ?? kind), ` ${name}`),
    el(
      "p",
      { class: reason ? "quiet small" : "good small" },
      reason ? [t("Not in use"), why].filter(Boolean).join(": ") : where,
    ),
  );
}

/** @param {State} state */
function account({ viewer, sign_in, is_display }) {
  const signOut = async () => (await mayLeave()) && abandon(() => signOutUnlessKept(sign_in));
  return el(
    "div",
    { class: "setting" },
    el(
      "p",
      {},
      viewer ? tNodes("Signed in as {name}.", { name: el("bdi", {}, viewer) }) : t("Signed in to set the home up."),
    ),
    el(
      "div",
      { class: "row" },
      is_display && el("a", { class: "button", href: "/", click: follow }, t("Back to the display")),
      el("button", { id: "sign-out", click: signOut }, t("Sign out")),
    ),
  );
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Children} rows
 */
const card = (id, title, rows) => section(title, el("div", { id, class: "rows" }, rows));

/** @param {State} state */
const sections = (state) => [
  card("people", t("People"), people(state)),
  card("listening", t("Listening|a heading"), listening(state)),
  state.controls_home && card("home-control", t("Lights and appliances"), homeControl(state)),
  card("devices", t("Devices"), devices(state)),
  card("account", t("This device"), account(state)),
  el(
    "section",
    { "aria-label": t("Technical details") },
    folded(
      "providers",
      t("Technical details"),
      hint(t("For whoever set the hub up. Its profile is “{profile}”.", { profile: state.profile })),
      el("ul", { class: "rows" }, state.providers.map(providerRow)),
    ),
  ),
];

function connectionLine() {
  const waiting = plural(
    unanswered.length,
    "{count} change will be sent when it is back, if this page stays open.",
    "{count} changes will be sent when it is back, if this page stays open.",
  );
  return isReachable ? "" : [t("No connection to the hub."), unanswered.length && waiting].filter(Boolean).join(" ");
}

function draw() {
  // Signing out has emptied the page.
  if (!document.getElementById("panels")) return;
  patch($("connection"), connectionLine());
  const known = state;
  if (!known) return;
  $("back", HTMLAnchorElement).href = known.has_app ? "/board#settings" : "/";
  $("back").hidden = !known.has_app && !known.is_display;
  redrawSafely(() => patch($("panels"), sections(known)));
}

Object.assign(surface, { isApp: true, canCallTools: () => true, report, redraw: draw });
followSystemTheme();
$("back").addEventListener("click", follow);
addEventListener("beforeunload", (event) => unanswered.length && event.preventDefault());
