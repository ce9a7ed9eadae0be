"""The built-in providers pass the tests that a plugin's author is given. test_gpu.py has those that need torch."""

import sys
from types import SimpleNamespace

import pytest

from benchmarks.speech import spoken
from relaycore import Audio, Provider
from relaycore.plugins import Plugins
from relaycore.testing import (
    EndOfTurnContract,
    LLMContract,
    OverlapContract,
    SpeakerContract,
    StreamingSTTContract,
    STTContract,
    TTSContract,
    VADContract,
    WakeContract,
)
from tests.support.family import plugin

pytestmark = pytest.mark.models


@pytest.fixture
def afresh(request):
    """Each test has new stand-ins, so it needs a new client."""
    yield
    if "_instance" in vars(request.cls):
        del request.cls._instance


class TestSilero(VADContract):
    name = "silero"


class TestWhisper(StreamingSTTContract):
    name = "whisper"


class TestSmartTurn(EndOfTurnContract):
    name = "smart_turn"


class TestPyannote(OverlapContract):
    name = "pyannote"


class TestWhisperWake(WakeContract):
    name = "whisper"


class TestGE2E(SpeakerContract):
    name = "ge2e"


@pytest.mark.slow
class TestCampPlus(SpeakerContract):
    name = "campplus"

    @pytest.fixture(autouse=True)
    def its_test_copy(self, shared, monkeypatch):
        monkeypatch.setenv("FR_LOCAL_MODELS", str(shared / "models"))


class TestSentences(LLMContract):
    name = "sentences"


class TestPiper(TTSContract):
    name = "piper"


@pytest.mark.skipif(sys.version_info < (3, 12), reason="its SDK needs Python 3.12")
@pytest.mark.usefixtures("aws", "afresh")
class TestTranscribe(StreamingSTTContract):
    name, options = "transcribe", {"speed": 50}


@pytest.mark.usefixtures("aws", "afresh")
class TestBedrock(LLMContract):
    name = "bedrock"


@pytest.mark.usefixtures("aws", "afresh")
class TestPolly(TTSContract):
    name = "polly"


@pytest.mark.usefixtures("box", "afresh")
class TestChat(LLMContract):
    name = "chat"


@pytest.mark.usefixtures("box", "afresh")
class TestRemoteSTT(STTContract):
    name = "remote_stt"


@pytest.mark.usefixtures("box", "afresh")
class TestRemoteTTS(TTSContract):
    name = "remote_tts"


@pytest.mark.parametrize(
    ("contract", "method", "wrong", "test"),
    [
        (VADContract, "find_speech", lambda audio: [(32_000, 99_000)], "test_it_finds_speech_where_it_is"),
        (
            STTContract,
            "transcribe",
            lambda audio, names: f"what time {names}",
            "test_it_hears_a_question_with_or_without_names",
        ),
        (WakeContract, "is_called", lambda audio, phrases, names: True, "test_other_speech_and_silence_do_not_wake_it"),
        (SpeakerContract, "voiceprint", lambda audio: [1.0, 0.0], "test_one_voice_is_closer_than_the_same_words"),
        (LLMContract, "respond", lambda prompt: {"text": "Hello"}, "test_it_takes_any_words_with_or_without_tools"),
        (
            TTSContract,
            "speak",
            lambda text: [Audio(spoken("john", text).samples * 32_767)],
            "test_markup_and_brackets_are_only_text",
        ),
    ],
)
def test_a_common_mistake_fails(contract, method, wrong, test, monkeypatch):
    plugins, instance = Plugins(), SimpleNamespace(calibration=None, **{method: wrong})
    plugins.add(plugin([Provider(contract.kind, "wrong", lambda setup: instance)]))
    monkeypatch.setattr(Plugins, "installed", lambda: plugins)
    suite = type("Suite", (contract,), {"name": "wrong"})()
    suite.test_it_loads_and_is_then_available()
    with pytest.raises(AssertionError):
        getattr(suite, test)()
