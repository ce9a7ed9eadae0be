"""Imported once by the process that `benchmarks.support.forking` forks its servers from."""

import gc
from pathlib import Path

import apprise

import relaycore.cli.commands.serve  # noqa: F401 (for all that it imports)
from benchmarks.support.english import SKILLS
from relaycore import Setup
from relaycore.hooks import NoOptions
from relaycore.pipeline.grammar_provider import load_sentences
from relaycore.server.mcp.toolbox import as_mcp_tool

load_sentences(Setup(NoOptions(), Path()))
apprise.Apprise("json://127.0.0.1")
_TOOLS = [as_mcp_tool(each) for each in SKILLS.tools.values()]
# Or each server would search all of this for garbage, and copy its pages in doing so.
gc.freeze()
