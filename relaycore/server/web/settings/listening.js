// Whether the displays listen and learn voices, and how they are woken.
import { ask } from "../controls/confirm.js";
import { $, el } from "../dom.js";
import { resetField } from "../patch.js";
import { t } from "../translate.js";
import { button, form, hint, textField } from "./fields.js";
import { change, pending } from "./hub.js";
import { tryWakeWord } from "./wake-trial.js";

/** @import { Children, EventOn } from "../types.js" */
/** @import { State } from "./types.js" */

export const WAKE_MODES = [
  { mode: "wake_word", title: t("Every time"), detail: t("Each request begins with it.") },
  { mode: "follow_up", title: t("Only at first"), detail: t("For 8 seconds after an answer, you can just carry on.") },
  { mode: "always", title: t("Never"), detail: t("It answers whatever sounds like a request, and may butt in.") },
];

/**
 * @param {string} title
 * @param {string} detail
 * @param {Children} control
 */
const setting = (title, detail, control) =>
  el("div", { class: "setting" }, el("div", {}, el("h3", {}, title), hint(detail)), control);

/** @param {State} state */
function consentRow({ consent }) {
  const question = {
    title: t("Stop listening?"),
    text: [
      t("Everybody’s voiceprints will be erased, and cannot be brought back."),
      t("The displays will know nobody, so they will pass on no messages."),
    ],
    action: t("Erase and stop"),
  };
  const turnOff = async () =>
    (await ask(question)) && change("consent", "consent", { on: false }, t("Listening is off."));
  const turnOn = () => change("consent", "consent", { on: true }, t("Listening is on."));
  const isOn = pending("consent")?.on ?? consent;
  const control = isOn
    ? button("consent", t("Turn off"), turnOff, { class: "danger" })
    : button("consent", t("Turn on"), turnOn, { class: "primary" });
  // The words say what is so, and the button undoes what was last asked for.
  const waiting = isOn !== consent && (isOn ? t("Turning listening on…") : t("Turning listening off…"));
  return consent
    ? setting(
        waiting || t("Listening is on"),
        t("It listens to the room and learns voices. No recording is kept."),
        control,
      )
    : setting(
        waiting || t("Listening is off"),
        t("It does not listen to the room, and the displays learn no voices."),
        control,
      );
}

/** @param {State} state */
function wakeWord({ wake_word }) {
  const box = () => $("wake-word", HTMLInputElement);
  /** @param {string} name */
  const save = (name) => change("wake", "listening", { name });
  const useTried = async () => (await save(box().value.trim())) && resetField(box());
  const tryIt = () => box().reportValidity() && tryWakeWord(box().value.trim(), useTried);
  return form(
    "wake",
    t("Save"),
    save,
    textField("wake-word", t("Wake word"), { value: wake_word }),
    button("try-it", t("Try it"), tryIt),
  );
}

/** @param {State} state */
function wakeMode({ wake_mode }) {
  const chosen = pending("wake-mode")?.wake_mode ?? wake_mode;
  /** @param {(typeof WAKE_MODES)[number]} option */
  const choice = ({ mode, title, detail }) => {
    const save = () => change("wake-mode", "listening", { wake_mode: mode });
    return el(
      "label",
      { class: "choice" },
      el("input", { id: `wake-${mode}`, type: "radio", name: "wake-mode", checked: mode === chosen, change: save }),
      el("span", {}, title, " ", el("span", { class: "quiet small" }, detail)),
    );
  };
  return el("div", {}, el("fieldset", {}, el("legend", {}, t("When the wake word is needed")), WAKE_MODES.map(choice)));
}

/** @param {State} state */
function cloudRow({ providers, cloud_overhearing }) {
  const isCloud = providers.some(({ kind, cloud }) => cloud && kind === "stt");
  const checked = pending("cloud")?.on ?? cloud_overhearing;
  /** @param {EventOn<HTMLInputElement>} event */
  const toggle = async ({ currentTarget }) => {
    await change("cloud", "listening", { on: currentTarget.checked });
    if (!pending("cloud")) resetField(currentTarget);
  };
  const detail = t(
    "This hub has an outside service write down what is said to it. With this, that gets all the room’s talk.",
  );
  return (
    (isCloud || cloud_overhearing) &&
    el(
      "label",
      { class: "choice" },
      el("input", { id: "cloud", type: "checkbox", checked, change: toggle }),
      el("span", {}, t("Send overheard talk outside the house too"), " ", el("span", { class: "quiet small" }, detail)),
    )
  );
}

function forgetAllRow() {
  const question = {
    title: t("Forget all voices?"),
    text: t(
      "Every voiceprint will be erased. Messages will wait until each person has told the display their name again.",
    ),
    action: t("Erase"),
  };
  const forget = async () =>
    (await ask(question)) && change("forget-all", "forget-all-voices", {}, t("Every voiceprint is erased."));
  const control = button("forget-all", t("Forget all voices"), forget, { class: "danger" });
  return setting(t("Start afresh"), t("For when it keeps mixing people up."), control);
}

/** @param {State} state */
export const listening = (state) => [
  consentRow(state),
  wakeWord(state),
  wakeMode(state),
  cloudRow(state),
  forgetAllRow(),
];
