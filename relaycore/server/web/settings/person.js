// What can be changed about one person.
import { ask } from "../controls/confirm.js";
import { folded } from "../controls/controls.js";
import { showLink } from "../devices/link-dialog.js";
import { el } from "../dom.js";
import { plural, t } from "../translate.js";
import { button, form, hint, menu, refusalOf, savingMenu, stack, textField } from "./fields.js";
import { change, pending } from "./hub.js";
import { WAKE_MODES } from "./listening.js";
import { otherNames, renaming } from "./names.js";
import { phoning } from "./pin.js";

/** @import { Attributes, Choice } from "../types.js" */
/** @import { Person, State } from "./types.js" */

export const ROLES = { adult: t("Adult"), guardian: t("Guardian"), child: t("Child"), helper: t("Helper") };
/** @type {Record<string, string>} */
const RIGHTS = {
  adult: t("Can approve requests and change these settings."),
  guardian: t("Can approve requests and change these settings, as an adult can."),
  child: t("Can use the family’s lists. A grown-up approves their requests."),
  helper: t("A babysitter or a carer. Sees what is shared with them, or with the whole home."),
  "": t("Until they have a role, they can do what a child can."),
};
/** @type {Record<string, { label: string, by: string, attributes?: Attributes }>} */
const CHANNELS = {
  sms: { label: t("Number for texts"), by: t("By text"), attributes: { inputmode: "tel" } },
  imessage: { label: t("Number or address for iMessage"), by: t("By iMessage"), attributes: { inputmode: "email" } },
  call: { label: t("Number for calls"), by: t("By a call"), attributes: { inputmode: "tel" } },
  email: { label: t("Email address"), by: t("By email"), attributes: { inputmode: "email" } },
  push: { label: t("Address for alerts"), by: t("By an alert") },
};
/** @param {string} name */
const channelCalled = (name) =>
  CHANNELS[name] ?? { label: t("Address for {channel}", { channel: name }), by: t("By {channel}", { channel: name }) };

/**
 * @param {Person} person
 * @param {boolean} isViewer
 */
function roleMenu({ id, role }, isViewer) {
  const control = `role-${id}`;
  const shown = pending(control)?.role ?? role ?? "";
  /** @type {Choice[]} */
  const options = Object.entries(ROLES);
  const question = {
    title: t("Give up these settings?"),
    text: t("Only an adult or a guardian can open them, so you could not change this back yourself."),
    action: t("Change my role"),
  };
  /** @param {string} chosen */
  const save = async (chosen) => {
    const locksOut = isViewer && !["adult", "guardian"].includes(chosen);
    return chosen && (!locksOut || (await ask(question))) && change(control, "role", { id, role: chosen });
  };
  return el(
    "div",
    { class: "stack tight" },
    savingMenu(control, t("Role"), role ? options : [["", t("None yet")], ...options], shown, save),
    hint(RIGHTS[shown]),
  );
}

/** @param {Person} person */
function voice({ id, names: [name], voiceprints, opted_out, wake_mode }) {
  const [forget, never, again, mode] = ["forget-voice", "never", "again", "mode"].map((each) => `${each}-${id}`);
  const unnamed = t("Those of voices that have no name yet go too, since they could be theirs.");
  /**
   * @param {string} control
   * @param {false | null} on False stops the voice being learned again, and null leaves that as it is.
   * @param {string} title
   * @param {string} after
   */
  const erase = (control, on, title, after) => async () =>
    (await ask({
      title,
      text: [t("{name}’s voiceprints will be erased.", { name }), unnamed, after],
      action: t("Erase"),
    })) && change(control, "forget-voice", { id, on }, t("{name}’s voiceprints are erased.", { name }));
  const standing = voiceprints
    ? plural(
        voiceprints,
        "The hub keeps {count} voiceprint, and no recording.",
        "The hub keeps {count} voiceprints, and no recording.",
      )
    : t("The hub will know this voice once they tell the display: “Hi, it’s {name}.”", { name });
  const stops = t("The display will no longer tell them their messages. They can turn this back on in the app.");
  const afresh = t("Their voice will be learned afresh.");
  /** @type {Choice[]} */
  const modes = WAKE_MODES.map(({ mode: value, title }) => [value, title]);
  const chosenMode = (pending(mode) ?? { wake_mode }).wake_mode ?? "";
  if (opted_out)
    return [
      hint(t("Their voice is not learned, so the display does not tell them their messages.")),
      el(
        "div",
        {},
        button(again, t("Learn this voice again"), () =>
          change(again, "learn-voice", { id }, t("It will be learned again.")),
        ),
      ),
    ];
  return [
    hint(standing),
    savingMenu(mode, t("When they need the wake word"), [["", t("As the household")], ...modes], chosenMode, (value) =>
      change(mode, "wake-mode", { id, wake_mode: value || null }),
    ),
    el(
      "div",
      { class: "row" },
      button(forget, t("Forget voice"), erase(forget, null, t("Forget {name}’s voice?", { name }), afresh), {
        class: "danger",
      }),
      button(never, t("Never learn voice"), erase(never, false, t("Stop learning {name}’s voice?", { name }), stops), {
        class: "danger",
      }),
    ),
  ];
}

/**
 * @param {Person} person
 * @param {string[]} channels
 */
function addresses({ id, contacts }, channels) {
  /** @param {string} channel */
  const addressForm = (channel) => {
    const [control, { label, attributes }] = [`contact-${channel}-${id}`, channelCalled(channel)];
    const value = contacts.find((each) => each.channel === channel)?.address ?? "";
    return form(
      control,
      t("Save"),
      (address) => change(control, "contact", { id, channel, address }, address ? t("Saved.") : t("Removed.")),
      textField(`${control}-address`, label, {
        value,
        required: false,
        maxlength: 254,
        autocapitalize: "none",
        ...attributes,
      }),
    );
  };
  const choice = `choose-${id}`;
  /** @type {Choice[]} */
  const options = contacts.map(({ channel }) => [channel, channelCalled(channel).by]);
  const chosen = pending(choice)?.channel ?? contacts.find((each) => each.is_chosen)?.channel ?? "";
  return [
    ...channels.map(addressForm),
    contacts.length &&
      savingMenu(choice, t("Send receipts and requests"), [["", t("Nowhere")], ...options], chosen, (channel) =>
        change(choice, "choose-channel", { id, channel }),
      ),
  ];
}

/**
 * @param {Person} person
 * @param {Person[]} others
 */
function removal({ id, names: [name] }, others) {
  /** @param {string} other */
  const merge = async (other) => {
    const otherName = others.find((each) => each.id === other)?.names[0];
    const text = t(
      "They become one person, {name}, who hears the messages for both names and has the higher role. This cannot be undone.",
      { name },
    );
    const question = {
      title: t("Are {name} and {other} one person?", { name, other: otherName }),
      text,
      action: t("Merge"),
    };
    return (await ask(question)) && change(`merge-${id}`, "merge", { id, other }, t("Merged."));
  };
  const question = {
    title: t("Forget {name}?", { name }),
    text: t(
      "Their names, voice and messages are erased, with any list that only they could see, and their phones are signed out. This cannot be undone.",
    ),
    action: t("Erase"),
  };
  const forget = async () =>
    (await ask(question)) && change(`forget-${id}`, "forget-member", { id }, t("{name} is erased.", { name }));
  /** @type {Choice[]} */
  const options = others.map((each) => [each.id, each.names[0]]);
  const sameAs = menu(`same-as-${id}`, t("The same person as"), [["", t("Choose…")], ...options], "", {
    required: true,
  });
  return [
    others.length && form(`merge-${id}`, t("Merge"), merge, sameAs),
    el("div", {}, button(`forget-${id}`, t("Forget person"), forget, { class: "danger" })),
    refusalOf(`forget-${id}`),
  ];
}

/**
 * @param {Person} person
 * @param {State} state
 */
export function personDetails(person, { people, providers, viewer_id }) {
  const { id, names, contacts } = person;
  const others = people.filter((each) => each !== person);
  const working = providers.filter(({ kind, reason }) => kind === "channel" && !reason).map(({ name }) => name);
  const channels = [...new Set([...working, ...contacts.map(({ channel }) => channel)])];
  const takesCalls = person.has_pin || providers.some(({ kind, reason }) => kind === "telephone" && !reason);
  return stack(
    ...contacts.map(({ fault }) => fault && el("p", { class: "alert small" }, fault)),
    renaming(person, others),
    roleMenu(person, id === viewer_id),
    el(
      "div",
      {},
      button(`invite-${id}`, t("Sign in on a phone"), () => showLink(t("Sign in as {name}", { name: names[0] }), id)),
    ),
    el(
      "div",
      { class: "more" },
      folded(`names-${id}`, t("Other names, and how it sounds"), stack(otherNames(person, others))),
      folded(`voice-${id}`, t("Voice"), stack(voice(person))),
      channels.length && folded(`addresses-${id}`, t("Numbers and addresses"), stack(addresses(person, channels))),
      takesCalls && folded(`phoning-${id}`, t("Phoning the house"), stack(phoning(person))),
      folded(`removal-${id}`, t("Merge or forget"), stack(removal(person, others))),
    ),
  );
}
