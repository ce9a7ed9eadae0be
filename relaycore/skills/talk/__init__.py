"""Small talk: greetings, thanks, farewells, "Say that again" and "What can you do?". Most of it is fixed replies."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import Reading, Step, Understanding
from relaycore.language.sentence import Sentence
from relaycore.pipeline.stages.repeating import Repeating
from relaycore.skill import Skill
from relaycore.skills.talk import helping, reactions
from relaycore.values import Prompt

#: These have a second reply, for a speaker whose name is known.
_GREETINGS = ("greeting", "good_morning", "good_afternoon", "good_evening", "good_night")
_PLEASANTRIES = (*_GREETINGS, "how_are_you", "listening", "welcome", "farewell", "praised", "forgiven")
_REACTIONS = ("all_right", "nothing_was_asked", "how_to_undo", "was_wrong", "no_choice")


def _greet(request: Request, prompt: Prompt, grammar: Grammar) -> list[Step]:
    name = prompt.speaker.name
    return [grammar.language.say(request.intent + "_by_name" * bool(name), name=name)]


def _by_cue(cues: dict[str, str]) -> Reading:
    """Finds the intent of the first rule that is anywhere in the words."""

    def find(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
        return next(([Request(intent)] for rule, intent in cues.items() if sentence.search(rule)), [])

    return find


_UNDERSTANDING = Understanding(
    intents={
        **dict.fromkeys(_GREETINGS, _greet),
        "help": helping.tell,
        "help_with": helping.give_example,
        # The pipeline has the last reply, and says it in place of this.
        "repeat": lambda request, prompt, grammar: [grammar.language.say("nothing_to_repeat")],
    },
    read=helping.about_a_topic,
    kinds={
        **dict.fromkeys(_PLEASANTRIES, "talk.pleasantry"),
        **dict.fromkeys(_REACTIONS, "talk.reaction"),
        **dict.fromkeys(("help", "help_with", "about_itself"), "talk.help"),
        "repeat": "talk.repeat",
    },
    find_parts={
        "talk.repeat": _by_cue({"<talk_of_repeating>": "repeat"}),
        "talk.help": _by_cue({"<talk_of_itself>": "about_itself", "<talk_of_help>": "help"}),
        "talk.pleasantry": _by_cue(
            {
                "<talk_of_night>": "good_night",
                "<talk_of_leaving>": "farewell",
                "<talk_of_thanks>": "welcome",
                "<talk_of_how_it_is>": "how_are_you",
                "<talk_of_a_chat>": "farewell",
                "<talk_of_praise>": "praised",
                "<talk_of_meeting>": "greeting",
            }
        ),
    },
    follow_up=reactions.read,
)

_REPEATING = Repeating(
    "repeat",
    is_asked=lambda sentence: sentence.match("<talk_again>") is not None,
    public_kinds=("clock", "measures", "timers", "announcements", "talk.help", "talk.pleasantry"),
)


@hookimpl
def relay_skills() -> list[Skill]:
    return [Skill("talk", Path(__file__).with_name("languages"), internal=[_UNDERSTANDING, _REPEATING])]
