"""The views of the app's parts for one open page. Each is worked out again only when what it read has changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.household.registry.app_parts import AppPart
from relaycore.household.schedule.alarm import logging_failure
from relaycore.language import memo
from relaycore.store import Changes


class _View(NamedTuple):
    shown: object
    #: The names of the kinds of record that it was made from.
    kinds: set[str]


class PartViews:
    """It needs no lock of its own: rules and watchers both run under their household's."""

    def __init__(self, household: str) -> None:
        self._household = household
        self._views: dict[str, _View] = {}
        #: Whom they are for, and the household's revision if no other process has committed.
        self._caller, self._serial = Caller(), 0
        self._is_outdated = False

    @classmethod
    @contextmanager
    def watching(cls, homes: Homes, household: str) -> Iterator[Self]:
        views = cls(household)
        homes.watchers.append(views._note)
        try:
            yield views
        finally:
            homes.watchers.remove(views._note)

    def current(self, home: Home, caller: Caller) -> dict[str, object]:
        """Each part's view, by its name. That of a skill which fails is None, and the others go on."""
        if self._is_outdated or (caller, home.serial) != (self._caller, self._serial):
            self._views, self._caller, self._serial, self._is_outdated = {}, caller, home.serial, False
        parts = home.skills.declared(AppPart)
        with memo.using({}):
            for part in (each for each in parts if each.name not in self._views):
                with logging_failure(f"app part {part.name}"), home.noting_reads() as kinds:
                    self._views[part.name] = _View(part.view(home, caller), kinds)
        return {each.name: self._views[each.name].shown if each.name in self._views else None for each in parts}

    def outdate(self) -> None:
        """A view also depends on the time."""
        self._is_outdated = True

    def _note(self, household: str, changes: Changes) -> None:
        if household == self._household:
            changed = {kind for kind, _ in changes}
            self._views = {name: each for name, each in self._views.items() if each.kinds.isdisjoint(changed)}
            self._serial += 1
