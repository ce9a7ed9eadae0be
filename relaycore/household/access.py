"""Roles, and who may call a tool."""

from collections.abc import Mapping
from typing import Any

from relaycore.errors import Refusal
from relaycore.household.callers import Caller, require_confirmed
from relaycore.household.home import Home
from relaycore.household.records import Role
from relaycore.household.registry.checks import require_declared_result
from relaycore.household.registry.declarations import WithoutPin
from relaycore.language.phrases import PhrasedRefusal
from relaycore.skill import SkillTool, Who

GROWN_UPS: tuple[Role, ...] = ("adult", "guardian")
FAMILY: tuple[Role, ...] = (*GROWN_UPS, "child")


def role_of(caller: Caller) -> Role | None:
    """The role that decides their rights: "child" until an adult gives one, and None for an unconfirmed voice."""
    return (caller.people[0].role or "child") if caller.people else None


def is_grown_up(caller: Caller) -> bool:
    return role_of(caller) in GROWN_UPS


def is_family(caller: Caller) -> bool:
    return role_of(caller) in FAMILY


def may_control_home(home: Home, caller: Caller) -> bool:
    return not caller.lacks_pin and (role_of(caller) or "unknown") in home.chosen.home_controllers


def require_a_grown_up_left(home: Home) -> None:
    if not any(person.role in GROWN_UPS for person in home.people.values()):
        raise Refusal("not_allowed", home.language.say("last_grown_up"))


def require(home: Home, caller: Caller, who: Who, signed_in: bool = False, refusal: str | None = None) -> None:
    """Refuse a caller whom a policy does not admit. The arguments are those of `tool`."""
    if signed_in and not (caller.is_signed_in and caller.people):
        raise Refusal("human_only", home.say("human_only"))
    if who != "anyone":
        require_confirmed(home, caller)
    if who == "family" and not is_family(caller):
        raise Refusal("not_allowed", home.say(refusal or "for_the_family"))
    if who == "grown_up" and not is_grown_up(caller):
        raise Refusal("not_an_adult", home.say(refusal or "for_grown_ups"))


def call_tool(home: Home, caller: Caller, tool: SkillTool, arguments: Mapping[str, Any]) -> Any:
    """Check who may call the tool, and run it. Every call of a tool goes through here."""
    if caller.lacks_pin and all(tool.name not in each.tools for each in home.skills.declared(WithoutPin)):
        require_confirmed(home, caller)
    require(home, caller, tool.who, tool.signed_in, tool.refusal)
    try:
        result = tool.function(home, caller, **arguments)
    except PhrasedRefusal as error:
        raise Refusal(error.code, error.phrase.worded(home.language.replies)) from error
    if tool.name in home.skills.plugin_tools:
        # Found after the commit, a wrong result would be told as a failure though its changes were saved.
        require_declared_result(tool, result)
    return result
