"""Reads what people say about messages, and turns it into tool calls and questions."""

from collections.abc import Callable, Iterable

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import Step, Understanding
from relaycore.skills.messages.tools import CANCEL, LEAVE, READ, RELATE
from relaycore.skills.messages.understanding import answers, corrections, free_wording, splitting, steps
from relaycore.skills.messages.understanding.answers import QUESTIONS
from relaycore.values import Prompt, ToolCall

__all__ = ["QUESTIONS", "UNDERSTANDING"]

_INTENTS_OF: dict[str, dict[str, Callable[[Request, Prompt, Grammar], Iterable[Step]]]] = {
    LEAVE: {
        "message": steps.write,
        "reply": steps.write,
        "redirect": corrections.redirect,
        "bare_redirect": corrections.bare_redirect,
        "copy": corrections.copy,
        "make_urgent": corrections.make_urgent,
        "retime": corrections.retime,
    },
    READ: {
        "messages": lambda *_: [ToolCall("get_pending_messages")],
        "memory": lambda *_: [ToolCall("get_family_memory")],
        "called": steps.answer_call,
        "status": steps.status,
    },
    CANCEL: {
        "cancel": steps.cancel,
        "cancel_latest": steps.cancel,
        "cancel_all": steps.cancel,
        "never_mind": corrections.never_mind,
        "withheld": corrections.withhold,
    },
    RELATE: {
        "relation": corrections.relate,
        "forget_relation": steps.forget_relation,
        "tell_relation": steps.tell_relation,
    },
}

UNDERSTANDING = Understanding(
    intents={intent: each for intents in _INTENTS_OF.values() for intent, each in intents.items()},
    kinds={intent: kind for kind, intents in _INTENTS_OF.items() for intent in intents}
    | dict.fromkeys(("delete_which", "cancel_which"), CANCEL),
    read=splitting.message_and_request,
    read_answer=answers.read,
    follow_up=corrections.follow_up,
    find_parts={LEAVE: free_wording.to_leave, READ: free_wording.to_read, CANCEL: free_wording.to_cancel},
)
