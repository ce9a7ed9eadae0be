"""`FR_LANGUAGE=de relay serve`, with real models.

No German voice can be fetched wherever the tests run. An English voice stands in, which is given German sounds to say.
"""

import base64
import io
import json
import shutil

import pytest
from piper import PiperConfig, PiperVoice, SynthesisConfig

from benchmarks.speech import voice_files
from relay_local.runtime import open_session
from relaycore import Audio
from relaycore.audio import decode

#: Each with a word of the answer. The stand-in's accent is so strong that any one of them may be misheard.
SPOKEN = {
    "Stell einen Timer auf zehn Minuten.": "Timer für 10 Minuten",
    "Hallo, hier ist Mama.": "Hallo",
    "Guten Morgen.": "Guten Morgen",
}


@pytest.fixture
def german_voice(tmp_path, monkeypatch):
    """The stand-in, saved under the name of the voice that German chooses."""
    model, config = voice_files("kristin")
    described = json.loads(config.read_bytes()) | {"espeak": {"voice": "de"}}
    (folder := tmp_path / "models").mkdir()
    shutil.copy(model, folder / "de_DE-thorsten-medium.onnx")
    (folder / "de_DE-thorsten-medium.onnx.json").write_text(json.dumps(described))
    monkeypatch.setenv("FR_LOCAL_MODELS", str(folder))
    return PiperVoice(session=open_session(model), config=PiperConfig.from_dict(described))


def wav(voice, text):
    pieces = voice.synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=1.1))
    return Audio.join([Audio(each.audio_float_array, each.sample_rate) for each in pieces]).to_wav()


def test_a_family_talks_and_reads_in_german(serve):
    with serve(FR_LANGUAGE="de").client() as device:

        def say(who, text):
            turn = device.post("/turn", json={"speaker": who, "text": text}).raise_for_status().json()
            device.post("/playback", json={"observation": turn["observation"], "played": True}).raise_for_status()
            return turn["reply"]

        assert say("Leo", "Guten Morgen") == "Guten Morgen, Leo."
        assert say("Mama", "Sag Leo, dass er seine Jacke mitnehmen soll").startswith("Okay, ich gebe an Leo weiter")
        assert "Jacke" not in say("Papa", "Gibt es Nachrichten?")
        assert say("Leo", "Hallo").endswith("Mama lässt dir ausrichten, dass du deine Jacke mitnehmen sollst.")
        assert say("Mama", "Hat Leo meine Nachricht gehört?").startswith("Leo hat deine Nachricht um")
        assert "um 7:30 Uhr" in say("Papa", "Weck mich übermorgen früh um halb acht")
        say("Papa", "Wir haben keine Milch mehr")
        assert say("Mama", "Was müssen wir einkaufen?") == "In „Einkaufsliste“ steht: Milch."
        assert '<html lang="de"' in device.get("/").text


@pytest.mark.models
@pytest.mark.slow
def test_german_is_heard_and_answered_aloud(serve, german_voice):
    server = serve("local", FR_LANGUAGE="de")
    with server.client() as device:
        turns = [device.post("/turn", content=wav(german_voice, each)).raise_for_status().json() for each in SPOKEN]
    understood = [turn for turn, word in zip(turns, SPOKEN.values(), strict=True) if word in (turn["reply"] or "")]
    assert understood, turns
    assert decode(io.BytesIO(base64.b64decode(understood[0]["audio"]))).seconds > 0.5
