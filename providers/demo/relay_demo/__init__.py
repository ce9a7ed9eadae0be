"""The demo profile's providers. The browser listens and speaks, and a switch says who is talking."""

from collections.abc import Iterable, Sequence

from relaycore import Audio, BadInput, Provider, hookimpl


class WholeClip:
    """Takes all of a clip for speech."""

    def find_speech(self, audio: Audio) -> Sequence[tuple[float, float]]:
        return [(0.0, audio.seconds)]


class BrowserWords:
    """Refuses audio. In the demo the browser recognises speech, and the page sends only the words."""

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        raise BadInput("the demo profile has no speech model. Send text, or use the local profile")


class Switch:
    """Takes no voiceprint: the "Speaking now" switch names the speaker."""

    calibration = None

    def voiceprint(self, audio: Audio) -> None:
        return None


class BrowserSpeech:
    """Makes no audio: the page reads the reply aloud with the browser's voice."""

    def speak(self, text: str) -> Iterable[Audio]:
        return ()


@hookimpl
def relay_providers() -> list[Provider]:
    return [
        Provider("vad", "whole", lambda setup: WholeClip()),
        Provider("stt", "browser", lambda setup: BrowserWords()),
        Provider("speaker", "switch", lambda setup: Switch()),
        Provider("tts", "browser", lambda setup: BrowserSpeech()),
    ]
