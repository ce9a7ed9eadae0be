from pathlib import Path
from typing import get_args

import click

from relaycore.cli import assembly
from relaycore.cli.rows import print_rows
from relaycore.errors import Refusal
from relaycore.household import contacts, erasure, people, pins, tokens
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.household.records import Person, Role
from relaycore.household.speakers import voice_counts


@click.group()
def members() -> None:
    """List, add, rename and forget members. None of it is needed: voices and names are learned from talk."""


@members.command()
@click.argument("name")
@click.option("--role", type=click.Choice(get_args(Role), case_sensitive=False), required=True)
@click.option("--new", "is_new", is_flag=True, help="They are not the member who used to be called NAME.")
@assembly.household_option
@assembly.with_homes
def add(homes: Homes, name: str, role: Role, is_new: bool, household: str) -> None:
    """Add a member, or give a role to one who was learned."""
    try:
        person = homes.apply(household, people.add, name, role, is_new)
    except Refusal as refusal:
        if refusal.code == "former_name":
            click.echo("If this is somebody else, give --new.", err=True)
        raise
    click.echo(f"{person.name}: {role}")


@members.command("list")
@assembly.json_option
@assembly.household_option
@assembly.with_homes
def list_(homes: Homes, as_json: bool, household: str) -> None:
    """List everyone whom the household has a name for."""
    print_rows(homes.apply(household, _rows), as_json)


@members.command()
@click.argument("name")
@click.argument("new_name")
@assembly.household_option
@assembly.with_homes
def rename(homes: Homes, name: str, new_name: str, household: str) -> None:
    """Change a member's name. Their voice and messages stay theirs, and the old name still means them."""
    _show(homes.apply(household, people.rename, name, new_name))


@members.command()
@click.argument("name")
@click.argument("other_name")
@assembly.household_option
@assembly.with_homes
def alias(homes: Homes, name: str, other_name: str, household: str) -> None:
    """Give a member another name."""
    _show(homes.apply(household, people.alias, name, other_name))


@members.command()
@click.argument("name")
@click.argument("other_name")
@assembly.household_option
@assembly.with_homes
def merge(homes: Homes, name: str, other_name: str, household: str) -> None:
    """Make two members one, under the first's name."""
    _show(homes.apply(household, people.merge, name, other_name))


@members.command()
@click.argument("name")
@click.argument("said_as")
@assembly.household_option
@assembly.with_homes
def pronounce(homes: Homes, name: str, said_as: str, household: str) -> None:
    """Respell how a member's name sounds, such as shiv-awn. With an empty SAID_AS, it is said as it is written."""
    person = homes.apply(household, people.pronounce, name, said_as)
    click.echo(f"{person.name}: {person.said_as or 'as written'}")


@members.command()
@click.argument("name")
@click.argument("heard_as")
@assembly.household_option
@assembly.with_homes
def unlearn(homes: Homes, name: str, heard_as: str, household: str) -> None:
    """Stop taking a mishearing, or a former name, for a member. `list` shows both."""
    person = homes.apply(household, people.unlearn, name, heard_as)
    homes.fade()
    click.echo(f"{person.name}: {', '.join((*person.former_names, *person.heard_as)) or 'none left'}")


@members.command()
@click.argument("name")
@click.argument("channel")
@click.argument("address")
@click.option(
    "--choose", is_flag=True, help="Send their receipts and approval requests here. Their first is chosen anyway."
)
@assembly.household_option
@assembly.profile_option
@assembly.data_dir_option
def contact(
    name: str, channel: str, address: str, choose: bool, household: str, profile: str | None, data_dir: Path | None
) -> None:
    """Vouch for a member's ADDRESS on a CHANNEL: email, sms, imessage, call or push. An empty one removes it."""
    # It imports the MCP SDK, and the other commands here do not need that.
    from relaycore.pipeline.channels import Channels

    def vouch(home: Home) -> str:
        person = people.member(home, name)
        found = contacts.set_address(home, person, channel.strip().lower(), address)
        if found and choose:
            contacts.choose(home, person, found.channel)
        return f"{person.name}: {found.address if found else 'removed'}"

    settings = assembly.configure(profile=profile, data_dir=data_dir)
    with assembly.open_homes(settings) as homes:
        Channels(settings, homes).connect()
        click.echo(homes.apply(household, vouch))


@members.command()
@click.argument("name")
@click.option("--remove", is_flag=True, help="Take their PIN away, and make none.")
@assembly.household_option
@assembly.with_homes
def pin(homes: Homes, name: str, remove: bool, household: str) -> None:
    """Make and print a member's PIN for phoning the house. It replaces their old one, and cannot be shown again."""
    change = pins.remove if remove else pins.make
    click.echo(homes.apply(household, lambda home: change(home, people.member(home, name))) or "Removed.")


@members.command()
@click.argument("name", required=False)
@click.option("--voice-only", is_flag=True, help="Keep the member, their messages and their tokens. Ends an opt-out.")
@click.option("--opt-out", is_flag=True, help="The same, and never learn their voice again.")
@click.option("--all-voices", is_flag=True, help="Erase every voiceprint, and keep the members.")
@assembly.household_option
@assembly.with_homes
def forget(homes: Homes, name: str | None, voice_only: bool, opt_out: bool, all_voices: bool, household: str) -> None:
    """Erase a member from disk: their names, voiceprints and messages."""
    if all_voices == (name is not None):
        raise click.UsageError("Give either a NAME or --all-voices.")
    if name is None:
        homes.apply(household, erasure.forget_all_voices)
    elif voice_only or opt_out:
        homes.apply(household, lambda home: erasure.forget_voice(home, people.member(home, name), not opt_out))
    else:
        homes.apply(household, lambda home: erasure.forget_member(home, people.member(home, name)))
        tokens.drop_forgotten(homes, household)
    homes.fade()
    click.echo("Forgotten.")


def _show(person: Person) -> None:
    click.echo(", ".join(person.names))


def _rows(home: Home) -> list[dict[str, object]]:
    voiced = voice_counts.prints_kept(home)
    return [
        {
            "name": each.name,
            "aliases": list(each.names[1:]),
            "former_names": list(each.former_names),
            "said_as": each.said_as,
            "heard_as": list(each.heard_as),
            "role": each.role,
            "voice": each in voiced,
            "opted_out": not each.learn_voice,
            "contacts": [f"{contact.channel}:{contact.address}" for contact in contacts.of(home, each)],
        }
        for each in sorted(home.people.values(), key=lambda person: person.name)
    ]
