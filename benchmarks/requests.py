"""Are requests that people wrote understood, and is nothing else acted on?

It plays the sixth of ../shared/requests that the classifier was not fitted to, each sentence in a new household.
"""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np

from benchmarks.support.english import SKILLS
from relaycore.language.classifier.model import FOREIGN
from relaycore.language.sentence import Sentence
from scripts.classifier import data
from scripts.classifier.data import FOLDS, REQUESTS, Case

_PATH = click.Path(exists=True, path_type=Path)
#: A call of one of these counts as acting, whatever the turn reports. Hearing a message writes only that it was heard.
_CHANGING_TOOLS = {
    name for name, tool in SKILLS.tools.items() if tool.effect != "reads" and tool.request != "messages.read"
}


@click.command(help=__doc__)
@click.option("--requests", type=_PATH, default=REQUESTS, help="Lines of source, label and sentence.")
@click.option("--labels", type=_PATH, default=REQUESTS.parent, help="The folder of labels.json.")
@click.option("--fold", type=click.IntRange(0, FOLDS - 1), help="Play this fold of the rest, and list its mistakes.")
@click.option("--replies", default=0, help="Print this many replies to our kinds, drawn with a fixed seed, to read.")
def main(requests: Path, labels: Path, fold: int | None, replies: int) -> None:
    scored = [each for each in data.written_by_people(requests, labels) if each.is_scored]
    cases = [each for each in scored if (None if each.is_held_out else each.fold) == fold]
    if not cases:
        raise click.ClickException(f"{requests} has no sentence of that part")
    played, changing = list(zip(cases, _replay(cases), strict=True)), data.labels(labels)["changing"]
    ours = [(case, result) for case, result in played if case.kind != FOREIGN]
    foreign = [(case, result) for case, result in played if case.kind == FOREIGN]
    missed = [(case, result) for case, result in ours if result["request"] != case.kind or result["error"]]
    acted_on = [(case, result) for case, result in foreign if result["request"] in changing or _changes(result)]
    drawn = random.Random(0).sample(ours, min(replies, len(ours)))
    for case, result in [*drawn, *([] if fold is None else sorted(missed, key=lambda each: each[0].kind) + acted_on)]:
        click.echo(f"{case.kind} taken as {result['request']}: {case.words} -> {result['reply']}")

    totals, misses = Counter(case.kind for case, _ in ours), Counter(case.kind for case, _ in missed)
    taken = Counter(result["request"] for _, result in foreign if result["request"])
    click.echo(f"{'kind':22}{'understood':>22}  foreign taken for it")
    for kind in sorted(totals | taken):
        click.echo(f"{kind:22}{_share(totals[kind] - misses[kind], totals[kind]):>22}  {taken[kind]}")
    click.echo(f"understood: {_share(len(ours) - len(missed), len(ours))}")
    click.echo(f"foreign acted on, or asked about as a change: {_share(len(acted_on), len(foreign))}")
    click.echo(f"foreign that called a tool which changes something: {sum(_changes(each) for _, each in foreign)}")
    median, slow = np.percentile([_milliseconds(each.words) for each in cases], [50, 99])
    click.echo(f"classifier: {median:.2f} ms at the median, {slow:.2f} ms at the 99th percentile")


def _replay(cases: Sequence[Case]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        lines = (
            {"household": f"h{number}", "at": "2027-03-02T07:20", "speaker": "Dad", "text": case.words}
            for number, case in enumerate(cases)
        )
        (script := Path(folder, "requests.jsonl")).write_text("\n".join(map(json.dumps, lines)), "utf-8")
        command = [str(Path(sys.executable).with_name("relay")), "replay", str(script), "--profile", "demo", "--json"]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    return [json.loads(line) for line in output.splitlines()]


def _changes(result: dict[str, Any]) -> bool:
    return any(call["name"] in _CHANGING_TOOLS for call in result["tools"])


def _milliseconds(words: str) -> float:
    start = time.perf_counter()
    SKILLS.grammar.classifier.candidates(Sentence(words, ("Dad",), SKILLS.language))
    return (time.perf_counter() - start) * 1000


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.2%})" if whole else ""


if __name__ == "__main__":
    main()
