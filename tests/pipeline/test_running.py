import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from relaycore import Audio, Provider, Stage, ToolCall, Unavailable
from relaycore.errors import ConfigError
from tests.support.family import plugin
from tests.support.voices import NO_MODELS, MadeUpSpeaker, made_up_speaker, voice

INTRO = "Hi, it's Hannah. What time is it?"
ANSWER = '{ stage = "identify" }, { stage = "llm" }'


@pytest.fixture
def with_providers(make_family):
    """A home in which each given kind's one method is the given function."""
    methods = {"stt": "transcribe", "speaker": "voiceprint", "llm": "respond", "tts": "speak"}

    def make(**functions):
        providers = [
            Provider(kind, "test", lambda setup, k=kind, f=f: type("", (), {methods[k]: f, "calibration": None})())
            for kind, f in functions.items()
        ]
        return make_family(plugin(providers), made_up_speaker(), **NO_MODELS | dict.fromkeys(functions, "test"))

    return make


@pytest.fixture
def with_steps(make_family):
    def make(steps, *stages, occasion="typed"):
        Path("own.toml").write_text(f"steps = [{steps}]")
        return make_family(plugin(stages=stages), profile="demo", **{f"{occasion}_pipeline": "own.toml"})

    return make


def fail(*arguments):
    raise RuntimeError("the words marzipan" + " surprise")


def append(word):
    return Stage(word, lambda turn: {"words": f"{turn.words} {word}"}, needs=("words",), gives=("words",))


@pytest.mark.parametrize("order", [["a", "b"], ["b", "a"]])
def test_the_file_sets_the_order(with_steps, order):
    family = with_steps(", ".join(f'{{ stage = "{name}" }}' for name in order), append("a"), append("b"))
    assert family.say(None, "x").transcript == " ".join(["x", *order])


def test_stt_and_speaker_run_side_by_side_off_the_event_loop(with_providers):
    both = threading.Barrier(2, timeout=10)
    family = with_providers(
        stt=lambda self, audio, names: (both.wait(), INTRO)[1],
        speaker=lambda self, audio: (both.wait(), MadeUpSpeaker().voiceprint(audio))[1],
    )
    assert family.say(None, None, audio=voice("Hannah", seconds=1)).speaker == {"state": "confirmed", "name": "Hannah"}


@pytest.mark.parametrize(
    ("on_failure", "reply", "error"),
    [("continue", "It's 9:00.", None), ("abort", "Sorry, something went wrong.", "timed_out: stuck: no result after")],
)
def test_the_file_sets_time_limits_and_what_a_failure_does(with_steps, on_failure, reply, error):
    release = threading.Event()
    steps = f'{{ stage = "stuck", timeout_s = 0.05, on_failure = "{on_failure}" }}, {ANSWER}'
    result = with_steps(steps, Stage("stuck", lambda turn: release.wait(30))).say(None, "What time is it?")
    release.set()
    assert result.reply == reply
    assert result.error == (error and f"{error} 0.05 s")


def test_a_stage_can_end_the_turn_or_pass_a_note_on(with_steps):
    async def is_awake(turn):
        return {"finished": "relay" not in turn.words, "length": len(turn.words)}

    family = with_steps(
        '{ stage = "awake" }, { stage = "count" }',
        Stage("awake", is_awake, gives=("finished", "length")),
        Stage("count", lambda turn: {"answer": str(turn.notes["length"])}, needs=("length",), gives=("answer",)),
    )
    assert [family.say(None, words).reply for words in ("relay", "hello")] == ["5", None]


@pytest.mark.parametrize(
    ("occasion", "steps", "expected"),
    [
        ("typed", '{ stage = "lmm" }', r"steps\[1\].stage: there is no stage 'lmm'. Choose from: identify, llm"),
        ("typed", '{ stage = "tts", timeout = 1 }', r"steps\[1\].timeout: .* on_failure, stage, timeout_s"),
        ("typed", '{ stage = "tts", timeout_s = 0 }', r"steps\[1\].timeout_s: .*greater than 0"),
        ("typed", '{ stage = "tts", on_failure = "skip" }', r"steps\[1\].on_failure: .*'abort' or 'continue'"),
        ("typed", '{ stage = "llm" }', r"steps\[1\].stage: llm needs observation .* identify"),
        ("typed", f"{{ together = [{ANSWER}] }}", r"steps\[1\].together\[2\].stage: llm needs observation"),
        ("typed", f'{{ stage = "tts" }}, {ANSWER}', r"steps\[1\].stage: tts must be in a later step than llm"),
        ("typed", f"{ANSWER}, {ANSWER}", r"steps\[3\].stage: identify is listed twice"),
        ("typed", "", "steps: must list at least one stage"),
        ("overheard", f'{{ stage = "stt" }}, {ANSWER}', r"steps\[3\].stage: overheard talk is never answered"),
    ],
)
def test_a_wrong_pipeline_is_refused_with_the_file_the_key_and_the_choices(with_steps, occasion, steps, expected):
    with pytest.raises(ConfigError, match=rf"^own\.toml: {expected}"):
        with_steps(steps, occasion=occasion)


@pytest.mark.parametrize("given", [fail, None, np.full(128, np.nan), np.full(128, np.inf), np.zeros(128), [[1.0]]])
def test_a_failed_speaker_means_unknown_and_stores_nothing(with_providers, given):
    family = with_providers(speaker=fail if given is fail else lambda self, audio: given)
    result = family.say(None, INTRO, audio=voice("Hannah"))
    assert (result.speaker["state"], result.reply, result.error) == ("unknown", "It's 9:00.", None)
    assert family.apply(lambda home: len(home.samples)) == 0


@pytest.mark.parametrize("failure", ["raises", "raises midway", "is silent"])
def test_a_failed_tts_shows_the_text_and_nothing_counts_as_heard(with_providers, failure):
    failures = [failure]

    def speak(self, text):
        how = failures.pop() if failures else None
        if how in (None, "raises midway"):
            yield Audio(np.ones(100, np.float32))
        if how in ("raises", "raises midway"):
            fail()

    family = with_providers(tts=speak)
    family.say(None, "Tell Hannah to eat")
    shown = family.say(None, INTRO, audio=voice("Hannah"), aloud=True)
    assert "to eat" in shown.reply
    assert (shown.passed_on, shown.turn.speech) == ([], None)
    assert family.say(None, "Hello", audio=voice("Hannah"), aloud=True).passed_on == [(None, "eat")]


def test_an_error_and_its_log_never_hold_what_was_said(with_providers, capfd):
    result = with_providers(llm=fail).say(None, "marzipan surprise")
    assert result.error == "failed: llm: unexpected RuntimeError"
    log = capfd.readouterr().err
    assert "stage_failed" in log
    assert "marzipan surprise" not in log


def test_a_model_never_sees_a_message_and_cannot_drop_it(with_providers):
    prompts = []

    def respond(self, prompt):
        prompts.append(prompt)
        return "Nothing for you." if prompt.results else ToolCall("get_pending_messages")

    family = with_providers(llm=respond)
    family.call(None, "leave_message", recipient="Hannah", message="marzipan")
    assert "marzipan" in family.say(None, INTRO, audio=voice("Hannah")).reply
    assert not any("marzipan" in f"{each.text} {each.data}" for prompt in prompts for each in prompt.results)


def test_the_first_provider_that_loads_is_loaded_once_and_the_rest_are_explained(make_family):
    loads = []

    def missing(setup):
        raise Unavailable("no weights")

    providers = [
        Provider("speaker", "first", missing),
        Provider("speaker", "second", lambda setup: object()),
        Provider("speaker", "third", lambda setup: loads.append(1) or MadeUpSpeaker()),
    ]
    family = make_family(plugin(providers), **NO_MODELS | {"speaker": "first,second,third"})
    assert [family.say(None, INTRO, audio=voice("Hannah")).name for _ in range(2)] == ["Hannah"] * 2
    assert loads == [1]
    assert family.host.providers.passed_over["speaker"] == {
        "first": "no weights",
        "second": "it does not implement the Speaker protocol",
    }


def test_a_local_provider_may_not_fall_back_to_a_cloud_one(make_family):
    with pytest.raises(ConfigError, match="whisper is local, so it may not fall back to far"):
        make_family(plugin([Provider("stt", "far", object, cloud=True)]), stt="whisper,far")


def test_a_home_keeps_the_speaker_model_it_began_with(make_family):
    models = made_up_speaker(), made_up_speaker("better")
    make_family(*models, **NO_MODELS).say(None, INTRO, audio=voice("Hannah"))
    upgraded = make_family(*models, **NO_MODELS | {"speaker": "better,made-up"})
    assert upgraded.say(None, "Hello", audio=voice("Hannah")).name == "Hannah"
    forced = make_family(*models, **NO_MODELS | {"speaker": "better"})
    assert forced.say(None, "Hello", audio=voice("Hannah")).speaker["state"] == "unknown"


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("words", "it gave a str, and must give a dict"),
        ({"words": 7}, "its words must be a str"),
        ({"words": "a" * 3000}, "its words must be a str of at most"),
        ({"answer": None}, "its answer must be a str"),
        ({"finished": "no"}, "its finished must be a bool"),
        ({"audio": b"RIFF"}, "its audio must be an Audio"),
        ({"audio": Audio(np.full(100, np.nan, np.float32))}, "its audio must be an Audio"),
        ({"audio": Audio(np.zeros(100, np.float32), 44_100)}, "at 16000 Hz"),
    ],
)
def test_what_a_stage_gives_is_checked_and_laid_at_its_door(with_steps, given, reason):
    stage = Stage("odd", lambda turn: given, gives=("words", "answer", "finished", "audio"))
    result = with_steps(f'{{ stage = "odd" }}, {ANSWER}', stage).say("Dad", "What time is it?")
    assert (result.reply, "odd: " in result.error, reason in result.error) == (
        "Sorry, something went wrong.",
        True,
        True,
    )


@pytest.mark.parametrize("instead", [fail, lambda turn: {"words": 7}, lambda turn: {"speaker": "Dad"}, sys.exit])
def test_a_faulty_instead_stops_nothing(with_steps, instead):
    stage = Stage("odd", fail, gives=("words",), instead=instead)
    family = with_steps(f'{{ stage = "odd", on_failure = "continue" }}, {ANSWER}', stage)
    assert family.say("Dad", "What time is it?").reply == "It's 9:00."


def test_what_a_stage_has_answered_is_not_then_denied(with_steps):
    lights = Stage(
        "lights", lambda turn: {"answer": "Lights on."} if "lights" in turn.words else None, gives=("answer",)
    )
    family = with_steps(f'{{ stage = "lights" }}, {ANSWER}', lights)
    replies = [family.say("Dad", words).reply for words in ("Turn on the lights", "Sing")]
    assert replies[0] == "Lights on." and replies[1].startswith("Sorry, I can't do that.")


@pytest.mark.parametrize(
    ("acts", "words", "answer", "reply"),
    [
        (True, "Kitchen lights on", "I've turned on the lights.", "I've turned on the lights."),
        (True, "Kitchen lights on", "", "Okay."),
        (True, "Warn the neighbours somehow", "I've told them.", "Sorry, I can't be sure what came of that"),
        (None, "Kitchen lights on", "I've turned on the lights.", "Sorry, I can't be sure what came of that"),
        (False, "Kitchen lights on", "I've turned on the lights.", "Sorry, I haven't done anything"),
    ],
)
def test_only_of_a_model_that_cannot_act_is_it_said_that_nothing_was_done(make_family, acts, words, answer, reply):
    house = Provider("llm", "house", lambda setup: SimpleNamespace(respond=lambda prompt: answer), acts=acts)
    assert make_family(plugin([house]), profile="demo", llm="sentences,house").say("Dad", words).reply.startswith(reply)


def test_when_weaving_fails_whoever_asked_is_told_and_the_message_waits(family, monkeypatch):
    family.say("Dad", "Tell Hannah to eat")
    with monkeypatch.context() as broken:
        # It fails once the message has been lent to the turn.
        broken.setattr("relaycore.pipeline.stages.weaving.Delivery", fail)
        asked, unasked = family.say("Hannah", "Any messages?"), family.say("Hannah", "What time is it?")
    assert (asked.reply.startswith("Sorry, I can't get at your messages"), unasked.reply) == (True, "It's 9:00.")
    assert "weave" in asked.error
    assert family.say("Hannah", "Hello").passed_on == [("Dad", "eat")]
