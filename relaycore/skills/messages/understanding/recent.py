"""What the last exchange did, for words that lean on it."""

from dataclasses import replace
from datetime import datetime

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.timing import When
from relaycore.values import Prompt, ToolResult


def done(prompt: Prompt, *tools: str) -> list[ToolResult]:
    results = prompt.history[-1].results if prompt.history else ()
    return [each for each in results if each.call.name in tools and not each.refusal]


def saved(prompt: Prompt) -> list[ToolResult]:
    return done(prompt, "leave_message", "reply_to_message")


def words_of(result: ToolResult) -> str:
    """As they were dictated."""
    return str(result.call.arguments.get("message") or result.call.arguments["reply"])


def as_dictated(request: Request, result: ToolResult, prompt: Prompt) -> Request:
    """A message to the request's recipients, with the words, the time and the urgency of one that was saved."""
    given, hold = result.call.arguments, result.data["deliver_after"]
    when = When(hold and datetime.fromisoformat(hold).astimezone(prompt.now.tzinfo), given.get("condition"))
    is_urgent = request.is_urgent or bool(given.get("urgent"))
    return replace(request, intent="message", message=words_of(result), when=when, is_urgent=is_urgent)


def spoken_of(prompt: Prompt) -> list[str]:
    """ "Did Leo get my message?" "And tell him to hurry." """
    calls = [each.call for each in prompt.history[-1].results if not each.refusal] if prompt.history else []
    return [name for call in calls if (name := call.arguments.get("recipient") or call.arguments.get("about"))]
