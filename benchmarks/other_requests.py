"""How often is a request that people wrote answered as if it were another?

Half of ../shared/requests, by a hash of each sentence, is kept out of the grammar's tuning. This plays that half.
"""

import zlib
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import click

from benchmarks.corpus import SHARED
from relaycore import Identity, Prompt, Setup, ToolCall
from relaycore.hooks import NoOptions
from relaycore.pipeline.grammar_provider import load_sentences
from relaycore.values import Topics

_NAMES = ("Dad", "Mom", "Hannah", "Leo", "Grandma")
_ABOUT_MESSAGES = ("text", "email_query", "email_querycontact")
_ABOUT_THE_CLOCK = ("time", "date", "datetime_query")
_ABOUT_A_LIST = ("shopping_list", "todo_list", "lists_query")


def _mistake(label: str, step: str | ToolCall | None) -> str | None:
    tool = step.name if isinstance(step, ToolCall) else None
    if tool in ("get_pending_messages", "ask_status") and label not in _ABOUT_MESSAGES:
        return "answered about messages"
    if isinstance(step, str) and step.startswith("It's ") and label not in _ABOUT_THE_CLOCK:
        return "answered with the time or date"
    return "changed a list that it asked about" if tool == "add_to_list" and label in _ABOUT_A_LIST else None


@click.command()
@click.option("--tuning-half", is_flag=True, help="Play the other half, and list its mistakes.")
def main(tuning_half: bool) -> None:
    grammar, counts = load_sentences(Setup(NoOptions(), Path())), Counter[str]()
    now, topics = datetime(2027, 3, 2, 7, tzinfo=UTC), Topics({"thread": ("Shopping list",)})
    for row in (SHARED / "requests" / "requests.tsv").read_text("utf-8").splitlines():
        _, label, words = row.split("\t")
        if zlib.crc32(words.encode()) % 2 != tuning_half:
            counts["requests"] += 1
            step = grammar.respond(Prompt(words, now, Identity("confirmed", "Dad"), _NAMES, topics=topics))
            if mistake := _mistake(label, step):
                counts[mistake] += 1
                if tuning_half:
                    click.echo(f"{mistake}: {words}")
    click.echo(dict(counts))


if __name__ == "__main__":
    main()
