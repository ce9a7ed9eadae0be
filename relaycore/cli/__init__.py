"""The `relay` command. Each subcommand's module is imported only when it runs, so `--help` loads nothing."""

from importlib import import_module
from keyword import iskeyword
from typing import Any

import click

from relaycore.cli import garbage_collection
from relaycore.errors import ConfigError, RelayError

_COMMANDS = {
    "serve": "Serve the display and MCP.",
    "replay": "Play a file of utterances through the real pipeline.",
    "members": "List, add, rename and forget the household's members.",
    "tokens": "Create, list and revoke tokens for devices and agents.",
    "plan": "Draft a morning plan from a routine's file.",
    "routines": "Load, list and remove the household's routines.",
    "providers": "List the providers, and whether each is available.",
    "skills": "List the skills, and whether each is available.",
    "doctor": "Try every stage for real.",
    "models": "Fetch models ahead of time.",
    "calibrate": "Calibrate the speaker model on recordings sorted by speaker.",
    "backup": "Write every household to a file, without its messages.",
    "restore": "Read such a backup into a new store.",
    "export": "Write a household to a file, to move it to another store.",
    "import": "Read an exported household.",
}


class _Relay(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        garbage_collection.begin_start_up()
        return super().__call__(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name
        return getattr(import_module(f"{__name__}.commands.{name}"), name) if cmd_name in _COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RelayError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2 if isinstance(error, ConfigError) else 1)


@click.group(cls=_Relay, name="relay", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="family-relay")
def main() -> None:
    """Family Relay learns a household's voices, and passes spoken messages on."""
