"""Imported once by the process that `benchmarks.forking` forks its servers from."""

from pathlib import Path

import apprise

import relaycore.cli.serve  # noqa: F401 (for all that it imports)
from relaycore import Setup
from relaycore.hooks import NoOptions
from relaycore.language.plugin import Sentences
from relaycore.server import errand_tools, message_tools, plan_tools

Sentences(Setup(NoOptions(), Path()))
apprise.Apprise("json://127.0.0.1")
_TOOLS = [each.BOX.tools for each in (errand_tools, message_tools, plan_tools)]
