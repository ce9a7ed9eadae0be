// The kitchen display: joins the hub's messages to the screen, the microphone and the loudspeaker.
import { $, followSystemTheme, withoutCode } from "../dom.js";
import { endReview } from "../review.js";
import * as listening from "./audio/listening.js";
import { context } from "./audio/sound.js";
import * as speaking from "./audio/speaking.js";
import * as talkButton from "./audio/talk-button.js";
import * as unheard from "./audio/unheard.js";
import * as captions from "./captions.js";
import * as clock from "./clock.js";
import * as consent from "./consent.js";
import * as conversation from "./conversation.js";
import { asSentence, whyTapFailed } from "./guidance.js";
import * as inspector from "./inspector.js";
import { Link } from "./link.js";
import "./menu.js";
import { t } from "../translate.js";
import { Scenario } from "./scenario.js";
import { draw } from "./screen.js";
import { changed, notify, onChange, state } from "./state.js";
import * as tiles from "./tiles.js";
import * as typing from "./typing.js";

/** @import { Handlers, Tile } from "./types.js" */

/** @type {Handlers} */
const handlers = {
  setup(setup) {
    if (state.setup && state.setup.build !== setup.build) return location.reload();
    state.setup = setup;
    clock.setZone(setup.zone);
    inspector.allow(setup.may_inspect);
    if (!state.scenario) consent.follow(setup);
    listening.allow(setup.consent === true && !setup.demo && !state.scenario);
    listening.setConnected(true);
    $("names").replaceChildren(...setup.names.map((name) => new Option(name)));
    changed();
  },

  reach(reach) {
    const wasDown = state.reach === "down";
    if (state.scenario && reach === "down") return connect(false);
    state.reach = reach;
    if (reach === "elsewhere") leave();
    else if (reach === "down" && !wasDown) loseConnection();
    changed();
  },

  beat(beat, isFirst) {
    unheard.noteBeat(beat);
    // The conversation may have ended while the hub could not be told.
    if (isFirst && conversation.scene() === "rest") state.link.send("end");
  },

  turn(turn) {
    conversation.showTurn(turn, typing.speaker() ?? state.setup?.viewer);
  },

  overheard({ error, trace }) {
    if (error) notify(withoutCode(error));
    if (trace) inspector.addOverheard(trace);
  },

  tiles(message) {
    const wasRinging = tiles.urgent().length > 0;
    tiles.show(message.tiles, press);
    if (wasRinging && !tiles.urgent().length) conversation.endRinging();
  },

  error({ reason }) {
    state.scenario?.finish();
    notify(asSentence(reason));
  },

  step(step) {
    state.step = step;
    conversation.clear();
    clock.pretend(step.now);
    state.scenario?.began(step);
    captions.showHeard(step.overheard ? t("{name}, overheard", { name: step.who }) : step.who, step.says);
    changed();
  },

  activity: ({ activity }) => conversation.setActivity(activity),
  caption: conversation.showPartial,
  play: conversation.play,
  piece: ({ audio, goes_on }) => speaking.add(audio, goes_on),
  stop: speaking.stop,
  chime: ({ audio }) => speaking.chime(audio),
  scenario: (message) => state.scenario?.progressed(message),
};

/** @param {boolean} toScenario */
function connect(toScenario) {
  state.link?.close();
  state.scenario?.close();
  state.link = new Link(toScenario ? "/display/scenario" : "/display", handlers);
  state.scenario = toScenario
    ? new Scenario(
        () => state.link.send("step"),
        () => connect(true),
        () => connect(false),
      )
    : null;
  [state.step, state.reach] = [null, "connecting"];
  leave();
  clock.pretend(null);
  tiles.show([], press);
}

/** The hub has dropped its room too. The card and the dialog stay, since a tap on either waits for the next one. */
function loseConnection() {
  const wasThinking = state.activity === "thinking" && !typing.isUnderWay();
  if (talkButton.abandon()) unheard.noteSpeech();
  listening.setConnected(false);
  speaking.stop();
  conversation.setActivity("resting");
  unheard.connectionLost(wasThinking);
}

/** This page is no longer the display that it was. */
function leave() {
  state.activity = "resting";
  listening.setConnected(false);
  listening.allow(false);
  speaking.stop();
  endReview(null);
  captions.showPartial("");
  conversation.clear();
}

/**
 * @param {Tile} tile
 * @param {string} button
 */
async function press(tile, button) {
  const isLastAlert = tile.tone === "urgent" && tiles.urgent().length === 1;
  const pressed = state.link.request("press", { name: tile.id, text: button });
  // A caption that tells of this tile is about to be untrue.
  if (isLastAlert) conversation.stop();
  else if (state.activity === "resting" || state.activity === "hearing") conversation.end();
  changed();
  await pressed.catch((error) => notify(whyTapFailed(error)));
}

$("mute").onclick = () => listening.mute(!listening.isMuted());
$("done").onclick = conversation.stop;
$("start-scenario").onclick = $("scenario-first").onclick = () => connect(true);
addEventListener("keydown", (event) => event.key === "Escape" && !state.scenario && conversation.stop());
addEventListener("click", () => state.reach === "elsewhere" && connect(false));
context.addEventListener("statechange", changed);

followSystemTheme();
onChange(draw);
connect(false);
