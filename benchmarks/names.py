"""What does telling Whisper the household's names mend, and what does it invent?"""

import itertools
import re
from collections.abc import Iterable

import click

from benchmarks.corpus import readers
from benchmarks.speech import VOICES, spoken
from relay_local import whisper
from relaycore import Audio, Setup
from relaycore.settings import load_settings

HOUSEHOLD = ("Aisha", "Dad", "Kofi", "Mateo", "Mom", "Noor", "Siobhan", "Yuki", "Grandma", "Grandpa")
#: Not in the household, but each close to a name that is.
_OTHERS = ("Asha", "Dan", "Sophie", "Matthew", "Tom", "Nora", "Yvonne", "Lucy")
_SENTENCES = ("Remind {} to feed the cat.", "This is {}. Any messages?", "Has {} replied?", "Well done, {}.")


def _spoken_with(names: Iterable[str]) -> list[tuple[Audio, set[str]]]:
    voices = itertools.cycle([*VOICES.values(), "john"])
    return [(spoken(next(voices), each.format(name)), {name}) for name in names for each in _SENTENCES]


@click.command()
def main() -> None:
    model = whisper.Whisper(Setup(whisper.Options(), load_settings().cache_dir))
    sets = {
        "a member's name": _spoken_with(HOUSEHOLD[:8]),
        "a near name": _spoken_with(_OTHERS),
        "real, accented": [(reader.recordings()[0], set[str]()) for reader in readers()[::2]],
    }
    click.echo(f"{'':16}{'clips':>6}  name right: plain, biased  a member's name invented: plain, biased")
    for label, clips in sets.items():
        right, invented = [], []
        for names in ((), HOUSEHOLD):
            heard = [(set(re.findall(r"\w+", model.transcribe(audio, names).title())), said) for audio, said in clips]
            right.append(sum(bool(words & said) for words, said in heard))
            invented.append(sum(bool(words & set(HOUSEHOLD) - said) for words, said in heard))
        click.echo(f"{label:16}{len(clips):6}{right[0]:19}{right[1]:8}{invented[0]:33}{invented[1]:8}")


if __name__ == "__main__":
    main()
