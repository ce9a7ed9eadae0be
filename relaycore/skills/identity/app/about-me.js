// What the hub keeps about whoever is signed in, and their say on whether it learns their voice.
import { hubNow, state } from "../../../server/web/app/hub.js";
import { SETTINGS } from "../../../server/web/app/tabs.js";
import { ask } from "../../../server/web/controls/confirm.js";
import { act, folded, section, whileBusy } from "../../../server/web/controls/controls.js";
import { HARDWARE } from "../../../server/web/controls/hardware.js";
import { moment } from "../../../server/web/controls/time.js";
import { el } from "../../../server/web/dom.js";
import { plural, t } from "../../../server/web/translate.js";

/** @import { Part, SignIn } from "../../../server/web/app/types.js" */
/** @import { Children } from "../../../server/web/types.js" */
/** @import { AboutMe, KeptRecords, MyVoice } from "./types.js" */

const ROLES = {
  adult: t("Adult. You can change the household’s settings."),
  guardian: t("Guardian. You can change the household’s settings."),
  child: t("Child"),
  helper: t("Helper. You see what is shared with you, or with the whole home."),
};
/** @type {Record<string, string>} */
const CHANNELS = { email: t("Email"), sms: t("Texts"), imessage: "iMessage", call: t("Calls"), push: t("Alerts") };
/** @type {[seconds: number, wording: (count: number) => string][]} */
const UNITS = [
  [86_400, (count) => plural(count, "For {count} day.", "For {count} days.")],
  [3600, (count) => plural(count, "For {count} hour.", "For {count} hours.")],
  [60, (count) => plural(count, "For {count} minute.", "For {count} minutes.")],
  [1, (count) => plural(count, "For {count} second.", "For {count} seconds.")],
];

/** @param {number} seconds */
function keptFor(seconds) {
  const [size, wording] = UNITS.find(([each]) => seconds >= each && seconds % each === 0) ?? UNITS[UNITS.length - 1];
  return wording(Math.round(seconds / size));
}

/** @param {MyVoice} voice */
async function optOut({ voiceprints }) {
  const text = [
    voiceprints
      ? plural(
          voiceprints,
          "Your {count} voiceprint will be erased, and cannot be brought back.",
          "Your {count} voiceprints will be erased, and cannot be brought back.",
        )
      : t("Any voiceprint that turns out to be yours will be erased."),
    t("So will those of voices that have no name yet, since they could be yours."),
    t(
      "The display will no longer know you. It will not tell you your messages or reminders, or read you a private list.",
    ),
    t("You can still use this app, and still ask the display what anybody can."),
  ];
  if (await ask({ title: t("Stop learning your voice?"), text, action: t("Erase and stop") }))
    await act("forget_my_voice", { learn_again: false });
}

/** @param {MyVoice} voice */
function voiceStanding({ is_learned, is_agreed, voiceprints, seconds, days_kept }) {
  if (!is_learned)
    return [t("Your voice is not learned"), t("The display does not know you, so your messages wait for you here.")];
  if (voiceprints)
    return [
      t("The hub knows your voice"),
      plural(
        voiceprints,
        "It keeps {count} voiceprint, made from about {length} of speech, each for up to {days} days. A voiceprint is numbers that describe a voice. It is not a recording, and holds no words.",
        "It keeps {count} voiceprints, made from about {length} of speech, each for up to {days} days. A voiceprint is numbers that describe a voice. It is not a recording, and holds no words.",
        { length: plural(seconds, "{count} second", "{count} seconds"), days: days_kept },
      ),
    ];
  const why = is_agreed
    ? t("Say hi to the display, and tell it your name.")
    : t("Voices are not being learned in this home.");
  return [t("The hub does not know your voice"), why];
}

/** @param {MyVoice} voice */
function voiceTile(voice) {
  const [title, detail] = voiceStanding(voice);
  const [label, work] = voice.is_learned
    ? [t("Stop learning my voice"), () => optOut(voice)]
    : [t("Learn my voice again"), () => act("learn_my_voice_again", {})];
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
  const device = [HARDWARE[browser.device ?? ""] ?? t("A browser"), browser.name].filter(Boolean).join(", ");
  const title = label ?? (kind === "agent" ? t("An assistant") : device);
  const use = is_this
    ? t("This one")
    : used_at
      ? t("Last used around {time}", { time: moment(used_at, hubNow()) })
      : t("Not used lately");
  return [el("bdi", {}, title), aside(kind === "agent" ? `${use}. ${t("It can read your messages.")}` : use)];
}

/** @param {KeptRecords} records */
function recordsLine({ kind, title, count, how_long, lasts }) {
  const kept = how_long ?? (lasts ? keptFor(lasts) : t("Until it is removed."));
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
      fact(t("Name"), listed(names.slice(0, 1))),
      fact(t("Also called"), listed(names.slice(1))),
      fact(t("Used to be called"), listed(former_names)),
      fact(t("Said as"), said_as),
      fact(t("Sometimes heard as"), listed(heard_as)),
      fact(t("Role"), role ? ROLES[role] : t("None yet, so the same as a child.")),
      fact(t("Numbers and addresses"), ...(reaching.length ? reaching : [t("None")])),
      fact(t("Signed in on"), ...(state?.sign_ins ?? []).map(signInLine)),
    ),
    some.length && el("h3", {}, t("Kept with your name")),
    el("ul", { class: "kept" }, some.map(recordsLine)),
    el(
      "p",
      { class: "quiet small" },
      t("What others keep to themselves, or have left for you to hear, is not counted."),
    ),
    folded(
      "also-kept",
      t("What else can be kept, and for how long"),
      el("ul", { class: "kept" }, none.map(recordsLine)),
    ),
    el("p", { class: "quiet small" }, t("An adult can change your name, or erase you with all that names you.")),
  ];
}

/** @type {Part<AboutMe>} */
export const part = {
  tab: SETTINGS,
  order: 40,
  draw: (me) =>
    section(
      t("About you"),
      el(
        "div",
        { class: "about-me" },
        voiceTile(me.voice),
        el(
          "div",
          { class: "tile" },
          folded("kept-about-me", t("What is kept about you"), el("div", { class: "about-me" }, details(me))),
        ),
      ),
    ),
};
