// What the hub keeps about whoever is signed in, and their say on whether it learns their voice.
import { hubNow, state } from "../../../server/web/app/hub.js";
import { SETTINGS } from "../../../server/web/app/tabs.js";
import { ask } from "../../../server/web/controls/confirm.js";
import { act, folded, section, whileBusy } from "../../../server/web/controls/controls.js";
import { HARDWARE } from "../../../server/web/controls/hardware.js";
import { moment } from "../../../server/web/controls/time.js";
import { counted, el } from "../../../server/web/dom.js";

/** @import { Part, SignIn } from "../../../server/web/app/types.js" */
/** @import { Children } from "../../../server/web/types.js" */
/** @import { AboutMe, KeptRecords, MyVoice } from "./types.js" */

const ROLES = {
  adult: "Adult. You can change the household’s settings.",
  guardian: "Guardian. You can change the household’s settings.",
  child: "Child",
  helper: "Helper. You see what is shared with you, or with the whole home.",
};
/** @type {Record<string, string>} */
const CHANNELS = { email: "Email", sms: "Texts", imessage: "iMessage", call: "Calls", push: "Alerts" };
/** @type {[string, number][]} */
const UNITS = Object.entries({ day: 86_400, hour: 3600, minute: 60, second: 1 });

/** @param {number} seconds */
function lengthOf(seconds) {
  const [unit, size] = UNITS.find(([, each]) => seconds >= each && seconds % each === 0) ?? ["second", 1];
  return counted(Math.round(seconds / size), unit);
}

/** @param {MyVoice} voice */
async function optOut({ voiceprints }) {
  const text = [
    voiceprints
      ? `Your ${counted(voiceprints, "voiceprint")} will be erased, and cannot be brought back.`
      : "Any voiceprint that turns out to be yours will be erased.",
    "So will those of voices that have no name yet, since they could be yours.",
    "The display will no longer know you. It will not tell you your messages or reminders, or read you a private list.",
    "You can still use this app, and still ask the display what anybody can.",
  ];
  if (await ask({ title: "Stop learning your voice?", text, action: "Erase and stop" }))
    await act("forget_my_voice", { learn_again: false });
}

/** @param {MyVoice} voice */
function voiceStanding({ is_learned, is_agreed, voiceprints, seconds, days_kept }) {
  if (!is_learned)
    return ["Your voice is not learned", "The display does not know you, so your messages wait for you here."];
  if (voiceprints)
    return [
      "The hub knows your voice",
      `It keeps ${counted(voiceprints, "voiceprint")}, made from about ${counted(seconds, "second")} of speech, each for up to ${days_kept} days. A voiceprint is numbers that describe a voice. It is not a recording, and holds no words.`,
    ];
  const why = is_agreed
    ? "Say hi to the display, and tell it your name."
    : "Voices are not being learned in this home.";
  return ["The hub does not know your voice", why];
}

/** @param {MyVoice} voice */
function voiceTile(voice) {
  const [title, detail] = voiceStanding(voice);
  const [label, work] = voice.is_learned
    ? ["Stop learning my voice", () => optOut(voice)]
    : ["Learn my voice again", () => act("learn_my_voice_again", {})];
  return el(
    "div",
    { class: "tile" },
    el("h3", {}, title),
    el("p", { class: "quiet" }, detail),
    el("div", { class: "row" }, el("button", { id: "my-voice", "data-commits": label, click: whileBusy(work) }, label)),
  );
}

/**
 * @param {string} term
 * @param {Children[]} values Nothing is drawn without one.
 */
function fact(term, ...values) {
  const given = values.filter(Boolean).map((each) => el("dd", {}, each));
  return given.length ? el("div", {}, el("dt", {}, term), given) : null;
}

/** @param {string[]} names */
const listed = (names) => names.length > 0 && el("bdi", {}, names.join(", "));
/** @param {string} text */
const aside = (text) => el("span", { class: "quiet" }, text);

/** @param {SignIn} signIn */
function signInLine({ kind, label, browser, is_this, used_at }) {
  const device = [HARDWARE[browser.device ?? ""] ?? "A browser", browser.name].filter(Boolean).join(", ");
  const title = label ?? (kind === "agent" ? "An assistant" : device);
  const use = is_this ? "This one" : used_at ? `Last used around ${moment(used_at, hubNow())}` : "Not used lately";
  return [el("bdi", {}, title), aside(kind === "agent" ? `${use}. It can read your messages.` : use)];
}

/** @param {KeptRecords} records */
function recordsLine({ kind, title, count, how_long, lasts }) {
  const kept = how_long ?? (lasts ? `For ${lengthOf(lasts)}.` : "Until it is removed.");
  return el("li", { id: `kept-${kind}` }, el("p", {}, title, aside(kept)), count && el("b", {}, String(count)));
}

/** @param {AboutMe} me */
function details({ names, former_names, said_as, heard_as, role, addresses, records }) {
  const reaching = addresses.map(({ channel, address }) => [address, aside(CHANNELS[channel] ?? channel)]);
  const [some, none] = [records.filter(({ count }) => count), records.filter(({ count }) => !count)];
  return [
    el(
      "dl",
      { class: "facts" },
      fact("Name", listed(names.slice(0, 1))),
      fact("Also called", listed(names.slice(1))),
      fact("Used to be called", listed(former_names)),
      fact("Said as", said_as),
      fact("Sometimes heard as", listed(heard_as)),
      fact("Role", role ? ROLES[role] : "None yet, so the same as a child."),
      fact("Numbers and addresses", ...(reaching.length ? reaching : ["None"])),
      fact("Signed in on", ...(state?.sign_ins ?? []).map(signInLine)),
    ),
    some.length && el("h3", {}, "Kept with your name"),
    el("ul", { class: "kept" }, some.map(recordsLine)),
    el("p", { class: "quiet small" }, "What others keep to themselves, or have left for you to hear, is not counted."),
    folded("also-kept", "What else can be kept, and for how long", el("ul", { class: "kept" }, none.map(recordsLine))),
    el("p", { class: "quiet small" }, "An adult can change your name, or erase you with all that names you."),
  ];
}

/** @type {Part<AboutMe>} */
export const part = {
  tab: SETTINGS,
  order: 40,
  draw: (me) =>
    section(
      "About you",
      el(
        "div",
        { class: "about-me" },
        voiceTile(me.voice),
        el(
          "div",
          { class: "tile" },
          folded("kept-about-me", "What is kept about you", el("div", { class: "about-me" }, details(me))),
        ),
      ),
    ),
};
