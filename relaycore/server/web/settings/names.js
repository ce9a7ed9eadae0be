// What one person is called, and how that sounds.
import { ask } from "../controls/confirm.js";
import { report } from "../controls/surface.js";
import { $, el, withoutCode } from "../dom.js";
import { quoted, t } from "../translate.js";
import { button, form, hint, textField } from "./fields.js";
import { change, sentenceOf } from "./hub.js";

/** @import { Refusal } from "../types.js" */
/** @import { Person, Sample } from "./types.js" */

const SAMPLE_PATIENCE_MS = 20_000;

/**
 * Who used to have this name, if it is nobody's now.
 * @param {string} name
 * @param {Person[]} people
 */
export function earlierBearer(name, people) {
  /** @param {string} each */
  const isIt = (each) => each.toLowerCase() === name.toLowerCase();
  return people.find(({ still_called }) => still_called.some(isIt));
}

/**
 * Whether this person may have the name. It asks first if that would take it from somebody else.
 * @param {Person} person
 * @param {string} name
 * @param {Person[]} others
 */
async function mayTake({ names }, name, others) {
  const earlier = earlierBearer(name, others)?.names[0];
  const text = t(
    "{earlier} used to be called {name}, and still answers to it. From now on, messages for {name} will go to the person you know as {person}.",
    { earlier, name, person: names[0] },
  );
  return (
    !earlier ||
    ask({ title: t("Give the name {name} to {person}?", { name, person: names[0] }), text, action: t("Give the name") })
  );
}

/**
 * @param {Person} person
 * @param {Person[]} others
 */
export function renaming(person, others) {
  const { id, names } = person;
  /** @param {string} other */
  const rename = async (other) =>
    (await mayTake(person, other, others)) && change(`rename-${id}`, "rename", { id, other }, t("Renamed."));
  return form(`rename-${id}`, t("Rename"), rename, textField(`name-${id}`, t("Name"), { value: names[0] }));
}

/**
 * @param {string} id
 * @param {string} title
 * @param {string[]} names
 * @param {string} drop The change that stops one of them meaning this person.
 */
function nameList(id, title, names, drop) {
  /** @param {string} other */
  const item = (other) => {
    const control = `${drop}-${id}-${encodeURIComponent(other)}`;
    const click = () => change(control, drop, { id, other }, t("“{name}” no longer means them.", { name: other }));
    const remove = button(control, "×", click, {
      class: "bare",
      "aria-label": t("Stop using “{name}”", { name: other }),
    });
    return el("li", {}, el("bdi", {}, other), remove);
  };
  return (
    names.length > 0 && el("div", { class: "stack tight" }, hint(title), el("ul", { class: "names" }, names.map(item)))
  );
}

/**
 * @param {Person} person
 * @param {Person[]} others
 */
export function otherNames(person, others) {
  const { id, names, still_called, heard_as, said_as } = person;
  /** @param {string} other */
  const alias = async (other) =>
    (await mayTake(person, other, others)) && change(`alias-${id}`, "alias", { id, other }, t("Added."));
  const hearTyped = () => hear(id, $(`said-as-${id}`, HTMLInputElement).value);
  return [
    nameList(id, t("Also called"), names.slice(1), "drop-alias"),
    nameList(id, t("Old names that still mean them"), still_called, "drop-alias"),
    nameList(id, t("Sometimes heard as"), heard_as, "drop-mishearing"),
    form(`alias-${id}`, t("Add name"), alias, textField(`nickname-${id}`, t("Another name"))),
    form(
      `pronounce-${id}`,
      t("Save"),
      (other) => change(`pronounce-${id}`, "pronounce", { id, other }),
      textField(`said-as-${id}`, t("Sounds like (as “shiv-awn” for Siobhan)"), {
        value: said_as ?? "",
        required: false,
        autocapitalize: "none",
      }),
      button(`hear-${id}`, t("Hear it"), hearTyped),
    ),
  ];
}

/** @type {AudioContext | undefined} */
let loudspeaker;
let isFetchingSample = false;
let stopSample = () => {};

/**
 * Not over the live connection, where a slow voice would hold up the changes.
 * @param {string} id
 * @param {string} other
 * @returns {Promise<Sample>}
 */
async function fetchSample(id, other) {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), SAMPLE_PATIENCE_MS);
  const request = { method: "POST", body: JSON.stringify({ id, other }), signal: patience.signal };
  const response = await fetch("/settings/hear", request).catch(() => null);
  /** @type {(Sample & Refusal) | null} */
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new Error(withoutCode(answer?.error ?? t("The hub cannot be reached.")));
}

/**
 * Plays a member's name as the house would say it. One more tap starts it again.
 * @param {string} id
 * @param {string} respelling
 */
async function hear(id, respelling) {
  if (isFetchingSample) return;
  // Made during the tap, since a browser allows no sound to begin later.
  loudspeaker ??= new AudioContext();
  loudspeaker.resume();
  isFetchingSample = true;
  const sample = await fetchSample(id, respelling).catch((error) => report(sentenceOf(error), { hasFailed: true }));
  isFetchingSample = false;
  if (!sample) return;
  stopSample();
  report(quoted(sample.text));
  if (sample.audio) {
    const file = Uint8Array.from(atob(sample.audio), (each) => each.charCodeAt(0));
    const source = new AudioBufferSourceNode(loudspeaker, { buffer: await loudspeaker.decodeAudioData(file.buffer) });
    source.connect(loudspeaker.destination);
    source.start();
    stopSample = () => source.stop();
  } else if ("speechSynthesis" in window) {
    speechSynthesis.speak(new SpeechSynthesisUtterance(sample.text));
    stopSample = () => speechSynthesis.cancel();
  }
}
