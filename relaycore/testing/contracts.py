"""The tests that each kind of provider must pass."""

import itertools
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, ClassVar

import numpy as np

from relaycore.audio import RATE, Audio
from relaycore.calibration import Calibration, unit
from relaycore.errors import BadInput, Refusal
from relaycore.hooks import Provider, Setup
from relaycore.plugins import Plugins
from relaycore.protocols import KINDS, ProviderKind
from relaycore.settings import load_settings
from relaycore.testing.recordings import QUESTION, WAKE_PHRASES, broken_off, recording, two_at_once
from relaycore.values import Exchange, Letter, Prompt, Tool, ToolCall, ToolResult
from relaycore.voices.recognition import OVERLAPPED

_NAMES = ("Dad", "Hannah", "Sun-hee", "Zoë", "O'Neil")


def _silence(seconds: float) -> Audio:
    return Audio(np.zeros(round(seconds * RATE), np.float32))


class _Contract:
    """A provider's contract is a base class for pytest. Name the subclass `Test…`, and set `name`.

    It finds the provider through its entry point, and loads it with its options as a server would.
    """

    #: The kind of provider that is tested. Each contract sets it.
    kind: ClassVar[ProviderKind]
    #: The provider's name, as a profile would give it. A subclass must set it, and the plugin must be installed.
    name: ClassVar[str]
    #: The provider's options, as its table in a profile would give them. A subclass sets it if any is needed.
    options: ClassVar[Mapping[str, Any]] = {}
    _instance: ClassVar[Any]

    def _provider(self) -> Provider:
        plugins = Plugins.installed()
        assert (self.kind, self.name) in plugins.providers, f"it is not installed. Broken plugins: {plugins.broken}"
        return plugins.providers[self.kind, self.name]

    def _setup(self) -> Setup[Any]:
        provider = self._provider()
        settings = load_settings(options={provider.table: dict(self.options)})
        options = settings.options_for(provider.table, provider.options)
        return Setup(options, settings.cache_dir, settings.local_models)

    @property
    def instance(self) -> Any:
        """What the provider's `load` returned, for a subclass's own tests. It is loaded once for the class."""
        if "_instance" not in vars(type(self)):
            type(self)._instance = self._provider().load(self._setup())
        return self._instance

    def test_it_loads_and_is_then_available(self) -> None:
        """`load` returns an object with the protocol's methods, and `check` then returns None."""
        assert isinstance(self.instance, KINDS[self.kind]), f"it must implement {KINDS[self.kind].__name__}"
        assert self._provider().check(self._setup()) is None, "once it has loaded, `check` must return None"

    def test_a_profile_can_name_it(self) -> None:
        """The name is in lower case, with single `_` or `-`."""
        assert re.fullmatch(r"[a-z0-9]+([_-][a-z0-9]+)*", self.name), "a name is lower case, with single _ or -"


class VADContract(_Contract):
    """The tests of a `VAD`."""

    kind = "vad"

    def test_it_finds_speech_where_it_is(self) -> None:
        """With silence around a recorded question, the first start and the last end are right to within 0.6 s."""
        speech = recording("question")
        spans = self.instance.find_speech(Audio.join([_silence(2), speech, _silence(2), speech, _silence(2)]))
        times = [moment for span in spans for moment in span]
        assert times and times == sorted(times), f"it must give spans in order, and gave {spans}"
        assert abs(times[0] - 2) < 0.6 and abs(times[-1] - 4 - 2 * speech.seconds) < 0.6, f"not in seconds: {spans}"

    def test_silence_has_no_speech(self) -> None:
        for seconds in (0.01, 2):
            assert not self.instance.find_speech(_silence(seconds)), "it found speech in silence"


class STTContract(_Contract):
    """The tests of an `STT`, on recordings in English."""

    kind = "stt"

    def test_it_hears_a_question_with_or_without_names(self) -> None:
        """A name that was only a hint must not be in the transcript."""
        for names in ((), _NAMES):
            words = self.instance.transcribe(recording("question"), names)
            assert isinstance(words, str) and "what time" in words.lower(), f"it heard {words!r} for {QUESTION!r}"
            assert "hannah" not in words.lower(), "a name that was only a hint is in the transcript"

    def test_one_utterance_leaves_nothing_in_the_next(self) -> None:
        self.instance.transcribe(recording("question"), ())
        words = self.instance.transcribe(recording("same_voice"), ()).lower()
        assert "morning" in words and "time" not in words, f"it heard {words!r}"

    def test_a_very_short_clip_gives_text(self) -> None:
        """The clip lasts 0.15 s, and "" will do."""
        assert isinstance(self.instance.transcribe(recording("question").between(0.2, 0.35), _NAMES), str)

    def test_the_audio_is_left_alone(self) -> None:
        """Its samples are not changed in place."""
        audio = recording("question")
        self.instance.transcribe(audio, ())
        assert np.array_equal(audio.samples, recording("question").samples), "another stage reads it at the same time"


class WakeContract(_Contract):
    """The tests of a `Wake`, on recordings in English. The wake word is "Jarvis"."""

    kind = "wake"

    def test_it_wakes_for_a_call_with_or_without_names(self) -> None:
        """The clip is "Hey Jarvis, hello"."""
        for names in ((), _NAMES):
            assert self.instance.is_called(recording("call"), WAKE_PHRASES, names), "it did not wake"

    def test_other_speech_and_silence_do_not_wake_it(self) -> None:
        """Each comes straight after a call, which must leave nothing behind."""
        for audio in (recording("question"), recording("same_voice"), _silence(2), _silence(0.15)):
            self.instance.is_called(recording("call"), WAKE_PHRASES, ())
            assert not self.instance.is_called(audio.between(0, 2), WAKE_PHRASES, ()), "it woke"

    def test_a_change_of_wake_word_applies_at_once(self) -> None:
        """The old word no longer wakes it. A new one may be in no dictionary, and have any letters."""
        for word in ("Computer", "Zoë O'Quorble-Fip"):
            assert not self.instance.is_called(recording("call"), (word, f"Hey {word}"), _NAMES), "the old word woke it"

    def test_the_audio_is_left_alone(self) -> None:
        """Its samples are not changed in place."""
        self.instance.is_called(audio := recording("call"), WAKE_PHRASES, ())
        assert np.array_equal(audio.samples, recording("call").samples), "it is still to be transcribed"


class EndOfTurnContract(_Contract):
    """The tests of an `EndOfTurn`, on recordings in English."""

    kind = "end_of_turn"

    def test_it_tells_a_whole_sentence_from_half_of_it(self) -> None:
        """What came before makes no difference, however long it was."""
        for before in (_silence(0), Audio.join([recording("other_voice")] * 8)):
            half, whole = (Audio.join([before, each]) for each in (broken_off(), recording("same_voice")))
            assert 0 <= self.instance.completeness(half) < 0.5, "it took half a sentence for finished"
            assert 0.5 <= self.instance.completeness(whole) <= 1, "it took a whole sentence for unfinished"

    def test_silence_and_a_very_short_clip_give_a_chance(self) -> None:
        for audio in (_silence(2), recording("question").between(0.2, 0.35)):
            assert 0 <= self.instance.completeness(audio) <= 1, "a chance is from 0 to 1"

    def test_the_audio_is_left_alone(self) -> None:
        """Its samples are not changed in place."""
        self.instance.completeness(audio := recording("question"))
        assert np.array_equal(audio.samples, recording("question").samples), "it is being transcribed at the same time"


class SpeakerContract(_Contract):
    """The tests of a `Speaker`, on recordings of two synthetic voices."""

    kind = "speaker"

    def test_one_voice_is_closer_than_the_same_words(self) -> None:
        """One voice saying two things must have a higher cosine than two voices saying the same."""
        prints = np.array(
            [self.instance.voiceprint(recording(each)) for each in ("question", "same_voice", "other_voice")]
        )
        assert prints.ndim == 2 and np.isfinite(prints).all(), "prints must be finite vectors of one length"
        calibration = self.instance.calibration
        assert calibration is None or isinstance(calibration, Calibration)
        first, same, other = calibration.project(prints) if calibration else unit(prints)
        assert first @ same > first @ other, "it must tell voices apart, and not words"

    def test_the_same_audio_gives_the_same_print(self) -> None:
        first, _, again = (
            self.instance.voiceprint(recording(each)) for each in ("question", "other_voice", "question")
        )
        assert np.allclose(first, again, atol=1e-3), "a print must not depend on what came before"

    def test_a_short_clip_gives_a_print_of_the_same_length_or_none(self) -> None:
        """The clip lasts 0.3 s."""
        whole, short = (self.instance.voiceprint(recording("question").between(0, end)) for end in (9, 0.3))
        assert short is None or len(short) == len(whole)


class OverlapContract(_Contract):
    """The tests of an `Overlap`."""

    kind = "overlap"

    def test_it_tells_one_voice_from_two_at_once(self) -> None:
        """The share for one voice is near 0, however long the clip is."""
        for audio in (recording("question"), Audio.join([recording("other_voice")] * 8)):
            assert 0 <= self.instance.overlap(audio) < OVERLAPPED, "it took one voice for two"
        assert OVERLAPPED <= self.instance.overlap(two_at_once()) <= 1, "it took two voices for one"

    def test_silence_and_a_very_short_clip_have_none(self) -> None:
        for audio in (_silence(2), recording("question").between(0.2, 0.5)):
            assert 0 <= self.instance.overlap(audio) < OVERLAPPED, "it found two voices"


class LLMContract(_Contract):
    """The tests of an `LLM`. They check the type of what `respond` returns, and not whether it is a good answer."""

    kind = "llm"
    _tool = Tool("get_pending_messages", "The caller's new messages.", {"type": "object", "properties": {}})
    _prompt = Prompt("Any messages?", datetime(2027, 3, 2, 9, tzinfo=UTC), names=_NAMES, tools=(_tool,))

    def _respond(self, prompt: Prompt) -> None:
        try:
            step = self.instance.respond(prompt)
        except Refusal:
            assert self._provider().controls_home, "only an LLM that controls the home may raise Refusal"
            return
        assert step is None or isinstance(step, str | ToolCall), f"it gave a {type(step).__name__}"
        assert not isinstance(step, ToolCall) or isinstance(step.arguments, Mapping), "arguments must be a mapping"

    def test_it_takes_any_words_with_or_without_tools(self) -> None:
        for words, tools in itertools.product((QUESTION, '"{x}" <b> \\ 😀'), ((), self._prompt.tools)):
            self._respond(replace(self._prompt, words=words, tools=tools, instructions="Be brief."))

    def test_it_takes_history_results_and_refusals(self) -> None:
        call = ToolCall(self._tool.name)
        results = (ToolResult(call, "", {}), ToolResult(call, "Not now.", refusal="not_confirmed"))
        history = (Exchange("Why is the sky blue?", (), "Air scatters blue light.", is_chat=True),) * 2
        self._respond(replace(self._prompt, history=history, results=results))


class TTSContract(_Contract):
    """The tests of a `TTS`. It must yield `Audio` of one rate, which is not silent and stays between -1 and 1."""

    kind = "tts"

    def _speak(self, text: str) -> Audio:
        pieces = list(self.instance.speak(text))
        assert pieces and all(isinstance(piece, Audio) for piece in pieces), "it must yield Audio"
        assert len({piece.rate for piece in pieces}) == 1, "the pieces must share one rate"
        speech = Audio.join(pieces)
        assert speech.samples.ndim == 1 and 0.01 < np.abs(speech.samples).max() <= 1, "mono samples between -1 and 1"
        return speech

    def test_speech_lasts_about_as_long_as_a_person_would_take(self) -> None:
        """Eight English words take 1 to 5 s, and three times the text takes more than twice as long."""
        once, thrice = (self._speak(f"{QUESTION} " * times).seconds for times in (1, 3))
        assert 1 < once < 5, f"eight words took {once:.1f} s. Is the rate right?"
        assert thrice > 2 * once, "it must say all of the text"

    def test_markup_and_brackets_are_only_text(self) -> None:
        """What is in brackets must be said."""
        speech = self._speak('(Could you tell me what time it is?) <a b="c"> & [[d]]')
        assert speech.seconds > 1.2, "what was in brackets was not said"


class ChannelContract(_Contract):
    """The tests of a `Channel`. One really sends, so give it the options of a test account or a stand-in server."""

    kind = "channel"
    #: An address that the test may send to, as a person would type it. A subclass must set it.
    address: ClassVar[str]

    def test_an_address_has_one_spelling(self) -> None:
        """Capitals and surrounding spaces make no difference, and the canonical form maps to itself."""
        spelt = self.instance.address(self.address)
        assert self.instance.address(spelt) == self.instance.address(f" {self.address.upper()} ") == spelt

    def test_what_is_no_address_is_refused(self) -> None:
        """An empty text, plain words and an address with a line break each raise `BadInput`."""
        for typed in ("", "not an address", f"{self.address}\r\nBcc: {self.address}"):
            try:
                spelt = self.instance.address(typed)
            except BadInput:
                continue
            raise AssertionError(f"it took {typed!r} for {spelt!r}")

    def test_it_sends_any_text(self) -> None:
        """The subject and the text hold a line break, markup and an emoji."""
        text = 'Zoë said:\r\nBcc: <b>"1 & 2"</b> 😀'
        assert self.instance.send(Letter(self.instance.address(self.address), text, text)) is None
