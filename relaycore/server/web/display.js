import { dictate, record } from "./listening.js";
import { interrupt, play, readAloud } from "./speaking.js";

// Captions can hold a private message, so they do not stay for the next person to read.
const CAPTION_MS = 30000;

const $ = (id) => document.getElementById(id);
const talk = $("talk");
let display = { demo: false, names: [], audio_seconds: 60 };
let latestTurn = 0;
let clearing = null;
let finishListening = null;

async function call(path, body) {
  const isJson = body && !(body instanceof Blob);
  const request = body && {
    method: "POST",
    body: isJson ? JSON.stringify(body) : body,
    headers: isJson ? { "Content-Type": "application/json" } : {},
  };
  const response = await fetch(path, request).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const result = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Error(result.error);
  return result;
}

function show({ heard = "", reply = "", notice = "" }) {
  $("heard").textContent = heard;
  $("reply").textContent = reply;
  $("notice").textContent = notice;
}

function beginTurn() {
  interrupt();
  clearTimeout(clearing);
  show({});
  return ++latestTurn;
}

async function takeTurn(turn, body) {
  const speaker = display.demo && $("speaker").value.trim();
  const result = await call("/turn", speaker ? { ...body, speaker } : body);
  let played = false;
  if (turn === latestTurn) {
    const { transcript, reply, error, audio } = result;
    show({
      heard: transcript ? `${result.speaker.name ? `${result.speaker.name}: ` : ""}${transcript}` : "",
      reply: reply || "",
      notice: error || (transcript ? "" : "I didn’t hear anything."),
    });
    if (reply) played = await (audio ? play(audio) : display.demo && readAloud(reply));
  }
  if (result.observation) await call("/playback", { observation: result.observation, played });
  if (turn === latestTurn) {
    if (!played && result.delivered.length) $("notice").textContent = "That was not played aloud, so it will be said again.";
    clearing = setTimeout(() => show({}), CAPTION_MS);
  }
  if (display.demo) await loadDisplay();
}

function report(error) {
  $("notice").textContent = error.message;
}

function setListening(listening) {
  talk.setAttribute("aria-pressed", listening);
  talk.textContent = listening ? "Listening…" : "Hold to talk";
}

async function listen() {
  if (finishListening) return;
  const turn = beginTurn();
  const released = new Promise((resolve) => (finishListening = resolve));
  const limit = setTimeout(finishListening, display.audio_seconds * 1000);
  let body;
  try {
    const stop = await (display.demo ? dictate() : record());
    setListening(true);
    await released;
    body = await stop();
  } finally {
    clearTimeout(limit);
    setListening(false);
    finishListening = null;
  }
  if (body) await takeTurn(turn, body);
  else show({ notice: "Hold the button for as long as you speak." });
}

async function loadDisplay() {
  display = await call("/display");
  $("switch").hidden = !display.demo;
  $("names").replaceChildren(...display.names.map((name) => new Option(name)));
}

talk.addEventListener("pointerdown", () => listen().catch(report));
talk.addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && !event.repeat && listen().catch(report));
talk.addEventListener("contextmenu", (event) => event.preventDefault());
for (const release of ["pointerup", "pointercancel", "keyup", "blur"]) {
  window.addEventListener(release, () => finishListening && finishListening());
}

$("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = $("text").value;
  $("text").value = "";
  takeTurn(beginTurn(), { text }).catch((error) => {
    // What was typed is not lost.
    if (!$("heard").textContent) $("text").value = text;
    report(error);
  });
});

loadDisplay().catch(report);
