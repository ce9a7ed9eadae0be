"""Logs go to standard error, and never hold what was said."""

import logging
import sys
import traceback
from asyncio import CancelledError
from typing import TextIO

import structlog
from structlog.typing import ExcInfo


def configure_logging(level: str) -> None:
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("%Y-%m-%d %H:%M:%S", utc=False),
            structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty(), exception_formatter=_write_frames),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *args: structlog.PrintLogger(sys.stderr),
    )
    handler = logging.StreamHandler()
    handler.setFormatter(_FramesOnly("%(asctime)s [%(levelname)s] %(name)s: %(message)s"))
    # uvicorn says in a line of its own that it cut requests off at a stop, and then gives each one's stack.
    handler.addFilter(lambda record: not (record.exc_info and record.exc_info[0] is CancelledError))
    # Below this level, other libraries log transcripts, URLs and the text to be spoken.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)


def _frames(exc_info: ExcInfo) -> str:
    """A traceback without the exception's message, which may quote its input."""
    return "".join(traceback.format_tb(exc_info[2])) + type(exc_info[1]).__name__


def _write_frames(out: TextIO, exc_info: ExcInfo) -> None:
    out.write(f"\n{_frames(exc_info)}")


class _FramesOnly(logging.Formatter):
    def formatException(self, ei: ExcInfo | tuple[None, None, None]) -> str:
        return _frames(ei) if ei[0] else ""
