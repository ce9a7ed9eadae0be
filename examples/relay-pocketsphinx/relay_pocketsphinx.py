"""Speech to text with CMU PocketSphinx, whose wheel holds a small English model."""

from collections.abc import Sequence

from pydantic import BaseModel, DirectoryPath

from relaycore import Audio, Provider, Setup, hookimpl


class Options(BaseModel):
    acoustic_model: DirectoryPath | None = None


class PocketSphinx:
    def __init__(self, setup: Setup[Options]) -> None:
        from pocketsphinx import Decoder

        folder = setup.options.acoustic_model
        self._decoder = Decoder(loglevel="FATAL", **({"hmm": str(folder)} if folder else {}))

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        self._decoder.start_utt()
        self._decoder.process_raw(audio.to_pcm(), full_utt=True)
        self._decoder.end_utt()
        best = self._decoder.hyp()
        return best.hypstr if best else ""


@hookimpl
def relay_providers() -> list[Provider]:
    return [Provider("stt", "pocketsphinx", PocketSphinx, options=Options)]
