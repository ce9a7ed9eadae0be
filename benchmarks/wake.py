"""Is the wake word recognised in what the recogniser makes of it, and in nothing else?"""

import json
from datetime import UTC, datetime

import click

from benchmarks.corpus import SHARED, index
from benchmarks.language import OWN_SENTENCES
from benchmarks.speech import VOICES, spoken
from benchmarks.support.english import SKILLS
from relay_local import whisper
from relaycore import Setup
from relaycore.language.templates import fold
from relaycore.language.waking import Waking
from relaycore.settings import load_settings

_CALLS = (
    "{}, what time is it?",
    "Hey {}, tell Leo that dinner is ready.",
    "{}, are there any messages for me?",
    "Okay {}, did Hannah get my message?",
    "What day is it today, {}?",
    "Hey {}.",
)


def other_talk() -> list[str]:
    """What the corpus's speakers read, smart-home commands, and this project's own sentences."""
    commands = (SHARED / "language" / "smart_home.tsv").read_text().splitlines()
    own = [json.loads(line)["text"] for line in OWN_SENTENCES.read_text().splitlines()]
    return [*(row["text"] for row in index()), *(line.partition("\t")[2] for line in commands), *own]


@click.command()
@click.argument("wake_words", nargs=-1)
def main(wake_words: tuple[str, ...]) -> None:
    model = whisper.Whisper(Setup(whisper.Options(), load_settings().cache_dir))
    for word in wake_words or ("Relay", "Juniper", "Mister Kettle"):
        waking = Waking(word, VOICES, datetime.now(UTC), SKILLS.grammar)
        clips = [spoken(voice, call.format(word)) for voice in [*VOICES.values(), "bryce"] for call in _CALLS]
        heard = [model.transcribe(clip, list(VOICES)) for clip in clips]
        exact = sum(fold(word) in fold(words) for words in heard)
        missed = [words for words in heard if waking.request_in(words) is None]
        talk = [words for words in other_talk() if fold(word) not in fold(words)]
        woken = [words for words in talk if waking.request_in(words) is not None]
        click.echo(
            f"{word}: woke {len(heard) - len(missed)} of {len(heard)} times, and was spelt right in {exact}. "
            f"Woke for {len(woken)} of {len(talk)} other sentences"
        )
        for words in [*missed, *woken]:
            click.echo(f"  {words}", err=True)


if __name__ == "__main__":
    main()
