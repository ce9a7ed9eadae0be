"""Are sentences understood, and the cues in them found, by the built-in grammar alone?"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import click

from benchmarks.corpus import SHARED
from benchmarks.support.english import SKILLS
from relaycore.language.cues import find_cues
from relaycore.language.names import same_names
from relaycore.language.sentence import Sentence

#: Model-written and model-labelled, in the form of the shared set.
OWN_SENTENCES = Path(__file__).with_name("sentences.jsonl")
MEMBERS = ("Dad", "Mom", "Hannah", "Leo", "Grandma", "Sunhee", "Mark", "Sarah")
_LABELS = {
    "introduces": ["self_intro"],
    "announces": ["self_intro"],
    "calls": ["call"],
    "thanks": ["addressed"],
    "addresses": ["call", "addressed"],
}
_FIRST_NAMES = {"Mark": "Dad", "Sarah": "Mom"}


def read_cases(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def cue_is_right(case: dict[str, Any]) -> bool:
    language = SKILLS.language
    found = [
        (_LABELS[cue.kind], _FIRST_NAMES.get(name, name))
        for cue in find_cues(Sentence(case["text"], MEMBERS, language))
        for name in same_names(cue.name, MEMBERS, language) or [cue.name]
        if cue.kind in _LABELS
    ]
    if not (wanted := case.get("cue")):
        return not found
    return [(wanted["kind"] in labels, name) for labels, name in found] == [(True, wanted["name"])]


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
def main(files: tuple[Path, ...]) -> None:
    check, relay = SHARED / "language" / "check.py", Path(sys.executable).with_name("relay")
    for path in files or (SHARED / "language" / "sentences.jsonl", OWN_SENTENCES):
        click.echo(path)
        subprocess.run([sys.executable, check, path, "--relay", relay], check=True)
        wrong = [case["text"] for case in read_cases(path) if not cue_is_right(case)]
        click.echo("".join(f"wrong (cue): {text}\n" for text in wrong) + json.dumps({"wrong_cues": len(wrong)}))


if __name__ == "__main__":
    main()
