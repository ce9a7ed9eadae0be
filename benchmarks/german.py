"""Are German sentences that people wrote carried out?

It plays half of ../shared/language/german.tsv, each sentence in a new household that has the timer or the list that it
speaks of. A sentence is right only if the household is then as its intent asks: the right timer, by the right amount.
"""

import hashlib
import re
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import anyio
import click

from benchmarks.corpus import SHARED
from relaycore import ToolCall
from relaycore.cli import assembly
from relaycore.pipeline.host import Host, Said
from relaycore.server.mcp_tools import tools_connected

SENTENCES = SHARED / "language" / "german.tsv"
_NOW = datetime(2027, 3, 2, 9, 0, tzinfo=UTC)
#: The set has few values for its slots. They are found here with no help from the grammar.
_TIMER_NAME, _ITEM = re.compile("pizza|wohnzimmer", re.I), re.compile("milch|putzen", re.I)
_ANNOUNCED = "das Abendessen ist fertig."
_HALVES = {"ein": 1, "zwei": 2, "drei": 3, "vier": 4, "fünf": 5, "sechs": 6, "sieben": 7, "acht": 8, "neun": 9}
_AMOUNTS = {"anderthalb": 1.5, "halbe": 0.5, "dreiviertel": 0.75, "viertel": 0.25, "eine": 1}
_AMOUNTS |= {f"{word}einhalb": whole + 0.5 for word, whole in _HALVES.items()}
_UNITS = {"stunde": 3600, "minute": 60, "sekunde": 1}
_PART = re.compile(rf"\b(\d+|{'|'.join(_AMOUNTS)}) ?({'|'.join(_UNITS)})n?", re.I)
_DESCRIBED = re.compile(rf"{_PART.pattern}(?=[ -]timer)|(?<=timer für ){_PART.pattern}", re.I)
#: Added to each timer, so that any length can be taken off it.
_SPARE_S = 6 * 3600


@dataclass(frozen=True)
class Household:
    host: Host
    name: str
    #: The tools that the sentence called. Every turn also looks for messages.
    used: list[str] = field(default_factory=list)

    async def say(self, words: str) -> Any:
        self.host.homes.clocks[self.name] = _NOW
        turn = (await self.host.answer(Said(self.name, "kitchen", None, words, "Mama"), False)).as_json()
        self.used.extend(each["name"] for each in turn["tools"] if each["name"] != "get_pending_messages")
        return turn

    async def call(self, tool: str, **arguments: object) -> Any:
        self.host.homes.clocks[self.name] = _NOW
        heard = await self.host.listen(Said(self.name, "kitchen", None, "...", "Mama"), False)
        return (await self.host.tools.call(ToolCall(tool, arguments), heard.turn)).data

    async def timers(self) -> dict[str, tuple[str, int, bool]]:
        """By id: the name, the seconds left, and whether it runs."""
        found = (await self.call("get_timers"))["timers"]
        return {each["id"]: (each["name"].lower(), each["seconds_left"], bool(each["rings_at"])) for each in found}


def cases(held_out: bool) -> list[tuple[str, str]]:
    rows = (line.split("\t") for line in SENTENCES.read_text("utf-8").splitlines())
    return [(intent, words) for intent, words in rows if hashlib.sha256(words.encode()).digest()[0] % 2 == held_out]


def _seconds(words: str) -> int:
    parts = _PART.findall(words.lower())
    return round(sum((_AMOUNTS.get(amount) or int(amount)) * _UNITS[unit] for amount, unit in parts))


def _first(pattern: re.Pattern[str], words: str) -> str:
    return found[0].lower() if (found := pattern.search(words)) else ""


async def _starts_a_timer(house: Household, words: str) -> tuple[bool, str]:
    reply = (await house.say(words))["reply"]
    return [*(await house.timers()).values()] == [(_first(_TIMER_NAME, words), _seconds(words), True)], reply


async def _changes_a_timer(house: Household, intent: str, words: str) -> tuple[bool, str]:
    name, described = _first(_TIMER_NAME, words), _first(_DESCRIBED, words)
    started = await house.call("set_timer", length=f"PT{_seconds(described) or 3333}S", name=name)
    meant = started["timers"][0]["id"]
    await house.call("change_timer", how="add", which=meant, to=f"PT{_SPARE_S}S")
    if intent == "HassUnpauseTimer":
        await house.call("change_timer", how="pause", which=meant)
    if intent == "HassCancelAllTimers":
        await house.call("set_timer", length="PT777S", name=name)
    elif name or described:
        await house.call("set_timer", length="PT777S", name="Tee")

    wanted = await house.timers()
    _, left, runs = wanted.pop(meant)
    change = _seconds(_DESCRIBED.sub("", words, 1))
    left += {"HassIncreaseTimer": change, "HassDecreaseTimer": -change}.get(intent, 0)
    if "Cancel" not in intent:
        wanted[meant] = name, left, intent == "HassUnpauseTimer" or (runs and intent != "HassPauseTimer")
    turn = await house.say(words)
    is_right = await house.timers() == ({} if intent == "HassCancelAllTimers" else wanted)
    if intent == "HassTimerStatus":
        asked = [each["arguments"] for each in turn["tools"] if each["name"] == "get_timers"]
        is_right &= bool(asked) and [x["id"] for x in (await house.call("get_timers", **asked[0]))["timers"]] == [meant]
    return is_right, turn["reply"]


async def _changes_a_list(house: Household, intent: str, words: str) -> tuple[bool, str]:
    """The set calls it completing an item to take it off the shopping list, so either that or a tick counts."""
    title = "Einkaufsliste" if "Shopping" in intent else "To-do-Liste" if "to-do" in words.lower() else "Haushalt"
    item, is_added = _first(_ITEM, words), "Add" in intent
    await house.call("start_thread", name=title, items=["Salz"] if is_added else ["Salz", item])
    if "Shopping" not in intent or "einkauf" in words.lower():
        await house.call("start_thread", name="Camping", items=["Zelt", item])
    reply = (await house.say(words))["reply"]
    [thread] = (await house.call("get_thread", thread=title))["threads"]
    kept = [each for each in thread["items"] if "Remove" in intent or not each["is_done"]]
    return [each["text"].lower() for each in kept] == ["salz", *[item] * is_added], reply


async def play(house: Household, intent: str, words: str) -> tuple[bool, str]:
    """Whether it was carried out, and the reply."""
    if intent == "HassBroadcast":
        turn = await house.say(words)
        announced = [each["arguments"]["words"] for each in turn["tools"] if each["name"] == "announce"]
        return [f"{each}." for each in announced] == [_ANNOUNCED], turn["reply"]
    if intent == "HassStartTimer":
        return await _starts_a_timer(house, words)
    return await (_changes_a_list if "List" in intent else _changes_a_timer)(house, intent, words)


async def play_all(chosen: list[tuple[str, str]]) -> list[tuple[bool, str, list[str]]]:
    """For each: whether it was carried out, the reply, and the tools that it called."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        settings = assembly.configure(profile="demo", language="de", data_dir=folder, config_dir=folder)
        with assembly.open_homes(settings) as homes:
            assembly.load_models(host := assembly.build_host(settings, homes))
            async with tools_connected(host):
                houses = [Household(host, f"h{number}") for number in range(len(chosen))]
                return [(*await play(house, *each), house.used) for house, each in zip(houses, chosen, strict=True)]


@click.command(help=__doc__)
@click.option("--tuning", is_flag=True, help="Play the half that the grammar was written with, and list its mistakes.")
def main(tuning: bool) -> None:
    chosen = cases(held_out=not tuning)
    played = list(zip(chosen, anyio.run(play_all, chosen), strict=True))
    for (intent, words), (is_right, reply, _) in played if tuning else ():
        if not is_right:
            click.echo(f"{intent}: {words} -> {reply}")
    totals = Counter(intent for intent, _ in chosen)
    right = Counter(intent for (intent, _), (is_right, *_) in played if is_right)
    for intent, total in sorted(totals.items()):
        click.echo(f"{intent:30}{right[intent]:4} of {total}")
    click.echo(f"right: {right.total()} of {len(chosen)} ({right.total() / len(chosen):.1%})")
    instead = Counter(" and ".join(used) or "no tool" for _, (is_right, _, used) in played if not is_right)
    click.echo(f"the others called: {', '.join(f'{tools} ({count})' for tools, count in instead.most_common())}")


if __name__ == "__main__":
    main()
