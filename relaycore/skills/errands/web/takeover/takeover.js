// The takeover page, where a person gets an order past a sign-in or another step that the hub cannot take.
// It shows the hub's browser, and sends it taps and typing. `takeover.py` is its other end.
import { $, followSystemTheme, messageOf, withoutCode } from "../../../../server/web/dom.js";
import { insist } from "../../../../server/web/insist.js";
import { plural, t } from "../../../../server/web/translate.js";
import { ask, GestureQueue, sender } from "./gestures.js";

/** @import { ToolResult } from "../../../../server/web/types.js" */
/** @import { Gesture } from "./gestures.js" */

const REFRESH_MS = 700;

const picture = $("screen", HTMLImageElement);
const textBox = $("text", HTMLInputElement);
let isPictureOld = false;
let isHandingBack = false;

const gestures = new GestureQueue({
  changed: showProgress,
  refused(error, dropped) {
    // Only the first goes back in the box. Any later text was for another of the page's fields.
    textBox.value ||= dropped.find((each) => each.text)?.text ?? "";
    $("problem").textContent =
      `${plural(dropped.length, "{count} step could not be made.", "{count} steps could not be made.")} ${messageOf(error)}`;
    showProgress();
  },
});

function showProgress() {
  const { waiting, isStalled } = gestures;
  const isCutOff = isStalled || isPictureOld;
  const steps = waiting.length ? plural(waiting.length, "{count} step on the way.", "{count} steps on the way.") : "";
  $("progress").textContent = isCutOff ? `${t("Waiting for the hub.")} ${steps}` : steps;
  picture.classList.toggle("old", isCutOff);
}

async function showScreen() {
  const answer = await ask(`${location.pathname}/screen`);
  isPictureOld = !answer;
  showProgress();
  if (!answer) return;
  // The content security policy allows data: images, but not blob: ones.
  const reader = new FileReader();
  reader.onload = () => {
    picture.src = String(reader.result);
    $("site").textContent = answer.headers.get("X-Site");
  };
  reader.readAsDataURL(answer.body);
}

async function watch() {
  for (let fault = ""; ; await new Promise((resolve) => setTimeout(resolve, REFRESH_MS))) {
    if (document.hidden || isHandingBack) continue;
    const earlier = fault;
    fault = await showScreen().then(() => "", messageOf);
    if (!isHandingBack && ["", earlier].includes($("problem").textContent ?? "")) $("problem").textContent = fault;
  }
}

/** @param {Gesture} gesture */
function send(gesture) {
  if (isHandingBack) return;
  $("problem").textContent = "";
  gestures.push(gesture);
}

function sendTyped() {
  if (!textBox.value || isHandingBack) return;
  send({ text: textBox.value });
  textBox.value = "";
}

/** Throws the refusal, if there is one. */
async function resume() {
  const task_id = location.pathname.split("/").pop();
  const call = { name: "resume_after_takeover", arguments: { task_id }, key: sender };
  const onOverdue = () => {
    isPictureOld = true;
    showProgress();
  };
  const answer = await insist(() => ask("/board/call", call), { onOverdue });
  /** @type {ToolResult} */
  const { isError, content } = JSON.parse((await answer?.body.text()) ?? "");
  const said = content?.[0].text ?? "";
  if (isError && !said.startsWith("already_done:")) throw new Error(withoutCode(said));
}

async function handBack() {
  if (isHandingBack) return;
  sendTyped();
  isHandingBack = true;
  $("resume").setAttribute("aria-busy", "true");
  try {
    if (await gestures.emptied()) {
      await resume();
      return location.replace("/board#approvals");
    }
  } catch (error) {
    $("problem").textContent = messageOf(error);
  }
  isHandingBack = false;
  $("resume").removeAttribute("aria-busy");
}

// A tap leaves the box alone, since it may be choosing the field that the text is for.
picture.onclick = ({ offsetX, offsetY }) =>
  send({ tap: [offsetX / picture.clientWidth, offsetY / picture.clientHeight] });
$("keys").onclick = ({ target }) => {
  if (!(target instanceof HTMLElement && target.dataset.gesture)) return;
  /** @type {Gesture} */
  const gesture = JSON.parse(target.dataset.gesture);
  // An Enter must not overtake a password that is still in the box.
  if (gesture.key) sendTyped();
  send(gesture);
};
$("typing").onsubmit = (event) => {
  event.preventDefault();
  sendTyped();
};
$("resume").onclick = handBack;
// Nothing is stored, since it may be a password, so what has not been sent goes with the page.
addEventListener("beforeunload", (event) => gestures.waiting.length && event.preventDefault());

followSystemTheme();
watch();
