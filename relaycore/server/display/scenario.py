""" "Play family scenario": a made-up day, played through the real pipeline in a household that is thrown away."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, closing
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

import anyio

from relaycore.audio import Audio
from relaycore.errors import RelayError, Unavailable, safe_to_show
from relaycore.household.homes import Homes
from relaycore.pipeline.host import Host, Said
from relaycore.rooms.loudspeaker import play_in_time
from relaycore.server.display.card_calls import CardCalls
from relaycore.server.display.commands import CARD_REQUESTS, serve_card, serve_once
from relaycore.server.display.socket import Command, DisplaySocket, Visit
from relaycore.server.display.storyboard import Recorder, Step, load_storyboard
from relaycore.server.mcp_tools import tools_connected
from relaycore.speech import Speech
from relaycore.store.sqlite import SQLiteStore

_HOUSEHOLD, _DEVICE = "scenario", "kitchen"
#: The story is written for messages that last this long.
_MESSAGE_LIFE = timedelta(hours=24)


@asynccontextmanager
async def own_host(real: Host) -> AsyncIterator[Host]:
    """A host with a store in memory. It shares the real host's models, and nothing else."""
    policy = replace(real.homes.policy, message_life=_MESSAGE_LIFE, notifies=False)
    with closing(SQLiteStore(None)) as store:
        host = Host(real.settings, Homes(store, policy), real.providers)
        async with tools_connected(host):
            yield host


def visit(host: Host, page: str | None) -> Visit:
    return Visit(_HOUSEHOLD, page, CardCalls(host, _HOUSEHOLD, _DEVICE))


async def play(host: Host, display: DisplaySocket) -> None:
    """One step each time that the page asks, until the page goes."""
    wanted = anyio.Semaphore(0)
    async with anyio.create_task_group() as tasks, aclosing(display.commands()) as commands:
        tasks.start_soon(_perform, host, display, wanted)
        async for command in commands:
            if isinstance(command, Command) and command.type == "step":
                wanted.release()
            elif isinstance(command, Command) and command.type in CARD_REQUESTS:
                await serve_once(display, command, partial(serve_card, host, display), tasks)
        tasks.cancel_scope.cancel()


async def _perform(host: Host, display: DisplaySocket, wanted: anyio.Semaphore) -> None:
    zone = host.homes.policy.zone
    try:
        storyboard = load_storyboard(host.settings.language, host.skills.language_folders)
        if host.settings.language != storyboard.language:
            raise Unavailable(host.homes.policy.language.fill("scenario_speaks_english"))
        clips = {} if host.settings.demo else await _record(Recorder(storyboard, host), storyboard.steps, display)
        today = datetime.now(zone).date()
        for number, step in enumerate(storyboard.steps):
            await display.send("scenario", done=number, total=len(storyboard.steps))
            await wanted.acquire()
            now = datetime.combine(today + timedelta(step.day - 1), step.at, zone)
            host.homes.clocks[_HOUSEHOLD] = now
            await anyio.to_thread.run_sync(host.homes.fade)
            shown = step.model_dump(exclude={"at"}) | {"pitch": storyboard.pitches.get(step.who, 1)}
            await display.send("step", number=number + 1, now=now.isoformat(), **shown)
            await _take_step(host, display, step, Said(_HOUSEHOLD, _DEVICE, clips.get(step)))
        await display.send("scenario", done=len(storyboard.steps), total=len(storyboard.steps))
    except Exception as error:
        await display.complain(RelayError(host.homes.policy.language.say("scenario_failed", why=safe_to_show(error))))


async def _record(recorder: Recorder, steps: list[Step], display: DisplaySocket) -> dict[Step, Audio]:
    clips: dict[Step, Audio] = {}
    for step in steps:
        await display.send("scenario", made=len(clips), total=len(steps))
        clips[step] = await anyio.to_thread.run_sync(recorder.record, step, abandon_on_cancel=True)
    return clips


async def _take_step(host: Host, display: DisplaySocket, step: Step, said: Said) -> None:
    if said.audio is None:
        # The demo has no audio, so "Speaking now" names the speaker. A noisy step leaves them unknown.
        said = replace(said, words=step.says, speaking_now=None if step.noise else step.who)
    await display.show("hearing" if step.overheard else "listening")
    await play_in_time(display.play, step.says, Speech.of(said.audio))
    if step.overheard:
        await display.present(await host.listen(said, overheard=True))
    else:
        await display.show("thinking")
        outcome = await host.answer(said)
        turn = outcome.turn
        await display.present(outcome)
        await display.show("speaking")
        played = await play_in_time(display.play, turn.reply, Speech.of(turn.speech))
        await host.report_playback(turn.household, turn.observation, played)
    await display.show("resting")
