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
