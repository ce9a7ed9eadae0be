// Shows the hub's browser, and sends it taps and typing. `relaycore/server/takeover.py` is its other end.
import { $, followSystemTheme, withoutCode } from "../dom.js";

const REFRESH_MS = 700;

let gestures = Promise.resolve();
let isCutOff = false;

async function ask(path, fields) {
  const request = fields && {
    method: "POST",
    body: JSON.stringify(fields),
    headers: { "Content-Type": "application/json" },
  };
  const response = await fetch(path, request).catch(() => null);
  if (response?.ok) return response;
  const refusal = await response?.json().catch(() => null);
  $("problem").textContent = withoutCode(refusal?.error ?? "The hub cannot be reached.");
  return null;
}

async function watch() {
  const response = document.hidden ? undefined : await ask(`${location.pathname}/screen`);
  if (response) {
    if (isCutOff) $("problem").textContent = "";
    $("site").textContent = response.headers.get("X-Site");
    // The content security policy allows no blob.
    const reader = new FileReader();
    reader.onload = () => ($("screen").src = reader.result);
    reader.readAsDataURL(await response.blob());
  }
  isCutOff = response === null;
  setTimeout(watch, REFRESH_MS);
}

// One after another, so that an Enter cannot overtake a password.
function send(gesture) {
  $("problem").textContent = "";
  gestures = gestures.then(() => ask(`${location.pathname}/gesture`, gesture));
}

$("screen").onclick = ({ offsetX, offsetY, target }) =>
  send({ tap: [offsetX / target.clientWidth, offsetY / target.clientHeight] });
$("keys").onclick = ({ target }) => target.dataset.gesture && send(JSON.parse(target.dataset.gesture));
$("typing").onsubmit = (event) => {
  event.preventDefault();
  send({ text: $("text").value });
  $("text").value = "";
};
$("resume").onclick = async () => {
  await gestures;
  const call = { name: "resume_after_takeover", arguments: { task_id: location.pathname.split("/").pop() } };
  const result = await (await ask("/board/call", call))?.json();
  if (result?.isError) $("problem").textContent = withoutCode(result.content[0].text);
  else if (result) location.assign("/board");
};

followSystemTheme();
watch();
