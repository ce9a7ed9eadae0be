"""Short clips in Piper's `ljspeech` and `john` voices. `python -m scripts.recordings` makes them."""

from pathlib import Path

from relaycore.audio import Audio, decode_file

QUESTION = "Could you tell me what time it is?"
WAKE_PHRASES = ("Jarvis", "Hey Jarvis")
#: The voice and the words of each.
SCRIPT = {
    "question": ("ljspeech", QUESTION),
    "same_voice": ("ljspeech", "The bus was late again this morning."),
    "other_voice": ("john", QUESTION),
    "call": ("ljspeech", f"{WAKE_PHRASES[-1]}, hello."),
}


def path_of(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.opus")


def recording(name: str) -> Audio:
    return decode_file(path_of(name))


def two_at_once() -> Audio:
    first, second = recording("same_voice").samples, recording("other_voice").samples
    length = min(len(first), len(second))
    return Audio((first[:length] + second[:length]) / 2)


def broken_off() -> Audio:
    """The first half of "same_voice"."""
    whole = recording("same_voice")
    return whole.between(0, whole.seconds / 2)
