// The household's settings page. It is patched to match whatever the hub last sent.
import { report } from "../app/notice.js";
import { signOutUnlessKept } from "../app/sign-out.js";
import { ask } from "../controls/confirm.js";
import { folded, section } from "../controls/controls.js";
import { surface } from "../controls/surface.js";
import { devices } from "../devices/devices.js";
import { $, counted, el, followSystemTheme } from "../dom.js";
import { patch } from "../patch.js";
import { redrawSafely } from "../taps.js";
import { hint } from "./fields.js";
import { homeControl } from "./home-control.js";
import { abandon, isReachable, state, unanswered, until } from "./hub.js";
import { listening } from "./listening.js";
import { people } from "./people.js";

/** @import { Children } from "../types.js" */
/** @import { Provider, State } from "./types.js" */

/** @type {Record<string, string>} */
const STAGES = {
  vad: "Noticing speech",
  stt: "Writing down speech",
  wake: "Hearing the wake word",
  end_of_turn: "Telling when a request is over",
  speaker: "Telling voices apart",
  overlap: "Noticing two voices at once",
  llm: "Understanding",
  tts: "Speaking",
  channel: "Sending",
  telephone: "Taking calls",
};

/** Whether the page may be left. It first lets the changes that are on their way arrive. */
async function mayLeave() {
  await until(() => !unanswered.length || !isReachable);
  const text = `The hub cannot be reached, so ${counted(unanswered.length, "change")} may be lost. Stay here, and it goes on trying.`;
  return !unanswered.length || ask({ title: "Leave without saving?", text, action: "Leave" });
}

/** @param {Event} event A click on a link. */
async function follow(event) {
  const { href } = /** @type {HTMLAnchorElement} */ (event.currentTarget);
  event.preventDefault();
  if (await mayLeave()) abandon(() => location.assign(href));
}

/** @param {Provider} provider */
function providerRow({ kind, name, cloud, reason }) {
  const where = cloud ? "In use, outside the house" : "In use";
  // Advice that names a command or a setting is for the server's own terminal.
  const why = reason
    ?.split(/[.;:]\s+/)
    .filter((each) => !/`|FR_|\b(pip|relay) /.test(each))
    .join(". ");
  return el(
    "li",
    {},
    el("p", {}, el("b", {}, STAGES[kind] ?? kind), ` ${name}`),
    el("p", { class: reason ? "quiet small" : "good small" }, reason ? `Not in use${why && `: ${why}`}` : where),
  );
}

/** @param {State} state */
function account({ viewer, sign_in, is_display }) {
  const signOut = async () => (await mayLeave()) && abandon(() => signOutUnlessKept(sign_in));
  return el(
    "div",
    { class: "setting" },
    el("p", {}, viewer ? ["Signed in as ", el("bdi", {}, viewer), "."] : "Signed in to set the home up."),
    el(
      "div",
      { class: "row" },
      is_display && el("a", { class: "button", href: "/", click: follow }, "Back to the display"),
      el("button", { id: "sign-out", click: signOut }, "Sign out"),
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
  card("people", "People", people(state)),
  card("listening", "Listening", listening(state)),
  state.controls_home && card("home-control", "Lights and appliances", homeControl(state)),
  card("devices", "Devices", devices(state)),
  card("account", "This device", account(state)),
  el(
    "section",
    { "aria-label": "Technical details" },
    folded(
      "providers",
      "Technical details",
      hint(`For whoever set the hub up. Its profile is “${state.profile}”.`),
      el("ul", { class: "rows" }, state.providers.map(providerRow)),
    ),
  ),
];

function connectionLine() {
  const waiting = `${counted(unanswered.length, "change")} will be sent when it is back, if this page stays open.`;
  return isReachable ? "" : `No connection to the hub.${unanswered.length ? ` ${waiting}` : ""}`;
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
