"""The people whom a household has names for.

A name that was only heard is unclaimed, and expires. It is claimed, and kept for good, once a voice is learned for it
or an adult confirms it.
"""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from relaycore.errors import Refusal
from relaycore.household.home import Home, new_id
from relaycore.household.records import Person, Role
from relaycore.household.signals import PartiesWanted, RecipientsWanted
from relaycore.household.texts import is_id
from relaycore.inputs import limits
from relaycore.language import names
from relaycore.language.cues import OWN_NAME, CueKind
from relaycore.language.pronouncing import respelt
from relaycore.language.recipients.members import Member
from relaycore.language.sentence import Sentence

#: A name that no voice or adult has claimed is dropped this long after it was last used.
UNCLAIMED_LIFE = timedelta(days=45)
#: A word that was overheard once may be no name at all, so it fades as other words do.
_HEARD_ONCE_LIFE = timedelta(hours=24)
#: Past this many unclaimed names, the one that was used longest ago makes room. Most come from the television.
_MOST_UNCLAIMED = 40
#: How many mishearings of one name are remembered.
_MOST_MISHEARINGS = 12
#: The tools' descriptions offer this in place of a name, so it is understood in every language.
_EVERYONE = "everyone"
#: The roles, highest first. A merge keeps the higher of two.
_RANKS: tuple[Role, ...] = ("adult", "guardian", "child", "helper")
#: Persian and Indic names need these two invisible characters.
_JOINERS = str.maketrans("", "", "\u200c\u200d")
_RESPELLING = re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*")
_NAME = re.compile(r"[^\W\d_][^\x00-\x1f<>\[\]{}()/\\@#$%^&*=+|~`\";:,!?]*")


def by_id(home: Home, person: str | None) -> Person | None:
    return next((each for each in home.people.values() if person in each.ids), None)


def name_of(home: Home, person: str | None) -> str | None:
    return found.name if (found := by_id(home, person)) else None


def all_names(home: Home) -> tuple[str, ...]:
    """Every name and alias. Those of members and of known voices come first."""
    people = sorted(home.people.values(), key=lambda person: (home.people.expiry(person.id) is not None, person.name))
    return tuple(name for person in people for name in person.names)


def likely_names(home: Home) -> tuple[str, ...]:
    """The names to listen out for: the household's, how they are said, and the family titles that it may yet use."""
    known = all_names(home)
    titles = [each.name for each in home.language.vocabulary.titles]
    said_as = {name: names.written(respelling) for name, respelling in respellings(home).items()}
    hints = (hint for name in known for hint in (name, said_as.get(name)) if hint)
    return (*hints, *(title for title in titles if not names.same_names(title, known, home.language)))


def speakable(home: Home, text: str) -> str:
    """The text as a voice should be given it, with each name as it sounds."""
    return home.language.speakable(respelt(text, respellings(home)))


def respellings(home: Home) -> dict[str, str]:
    """How each name sounds, if an adult has said."""
    return {each.name: each.said_as for each in home.people.values() if each.said_as}


def called(home: Home, name: str) -> list[Person]:
    """Everybody who may be meant by this name, however it is spelt."""
    matches = names.same_names(name, (*all_names(home), *respellings(home).values()), home.language)
    return [person for person in home.people.values() if set(_spellings(person)) & set(matches)]


def spelt(home: Home, name: str) -> list[Person]:
    """As `called`, for a name that was typed. An id or the very spelling tells apart two who sound the same."""
    if is_id(name):
        return list(filter(None, [by_id(home, name)]))
    wanted = " ".join(name.split()).casefold()
    return [each for each in home.people.values() if wanted in map(str.casefold, each.names)] or called(home, name)


def expected(home: Home) -> list[Person]:
    """Members, known voices, and those whom a message names. Any other name was only overheard."""
    named = {party.person for party in home.send(PartiesWanted())}
    return [each for each in home.people.values() if not home.people.expiry(each.id) or each.id in named]


def addressable(home: Home) -> list[Member]:
    """Those whom a misheard name may have meant."""
    known = dict.fromkeys([*expected(home), *(each for each in home.people.values() if each.is_distinct)])
    return [
        Member(each.names, each.said_as, each.heard_as, each.is_distinct and home.people.expiry(each.id) is not None)
        for each in known
    ]


def forget_overheard(home: Home) -> None:
    for id_ in home.people.keys() - {each.id for each in expected(home)}:
        home.people.delete(id_)
        home.needs_scrub = True


def means_everyone(home: Home, name: str) -> bool:
    if name.strip().casefold() in (_EVERYONE, home.language.replies["everyone"].casefold()):
        return True
    return Sentence(name, (), home.language).match("<name_for_everyone> <end>") is not None


def recipient(home: Home, name: str, is_new: bool = False, was_heard: bool = False) -> Person:
    """The one person meant, who may be new. If it could be either of two, ask, unless it is said to be new."""
    name = _checked(home, name)
    people = called(home, name) if was_heard else spelt(home, name)
    if len(people) > 1 and all(names.sound_alike(name, _spellings(each), home.language) for each in people):
        alike = home.language.series(sorted(person.name for person in people))
        raise Refusal("ambiguous_recipient", home.language.say("sound_the_same", names=alike))
    near = [] if people or is_new else _mistyped_for(home, name)
    if len(people) > 1 or len(near) > (0 if was_heard else 1):
        choices = home.language.series(sorted(near or (person.name for person in people)), "or")
        raise Refusal("ambiguous_recipient", home.language.say("ask_which", names=choices))
    person = _keep(home, people[0] if people else Person(new_id(), (names.written(name),)))
    if is_new and home.people.expiry(person.id):
        home.people.update(person.id, person := replace(person, is_distinct=True))
    return person


def overheard(home: Home, name: str, may_be_new: bool, kind: CueKind) -> Person | None:
    """The person whom a name in talk refers to, if it is clear.

    One that is only near a member's is never taken for theirs. It is nobody's, unless the speaker gives it as their
    own: then it may be all that tells Maya from her sister Mia.
    """
    if people := called(home, name):
        return _keep(home, _respelt(home, people[0], name)) if len(people) == 1 else None
    if not may_be_new or len(name) > limits.NAME_CHARACTERS or _is_a_known_mishearing(home, name):
        return None
    if kind not in OWN_NAME and _is_near_a_member(home, name):
        return None
    awaited = {party.person for party in home.send(RecipientsWanted())}
    unclaimed = [(expiry, id_) for id_ in home.people if (expiry := home.people.expiry(id_)) and id_ not in awaited]
    if len(unclaimed) >= _MOST_UNCLAIMED:
        home.people.delete(min(unclaimed)[1])
    person = Person(new_id(), (names.written(name),))
    home.people.put(person.id, person, home.now + _HEARD_ONCE_LIFE)
    return person


def claim(home: Home, person: Person) -> Person:
    """Keep this person for good."""
    if home.people.expiry(person.id) or home.people.get(person.id) != person:
        home.people.put(person.id, person, None)
        unlearn_mishearing(home, *_spellings(person))
    return home.people[person.id]


def keep_until(home: Home, person: Person, moment: datetime) -> None:
    """Keep an unclaimed name for at least as long as something waits for it."""
    if (expiry := home.people.expiry(person.id)) and expiry < moment:
        home.people.put(person.id, home.people[person.id], moment)


def pretend(home: Home, name: str) -> Person:
    """The person whom the demo's "Speaking now" switch names."""
    people = spelt(home, _checked(home, name))
    return claim(home, people[0] if people else Person(new_id(), (_as_typed(home, name),)))


def member(home: Home, name: str) -> Person:
    people = spelt(home, name)
    if is_id(name) and not people:
        raise Refusal("unknown_member", home.language.say("member_is_gone"))
    if len(people) != 1:
        known = ", ".join(sorted(person.name for person in people or home.people.values()))
        raise Refusal(
            "unknown_member",
            home.language.fill("not_one_member", name=repr(name), names=known or home.language.fill("no_members_yet")),
        )
    return people[0]


def add(home: Home, name: str, role: Role) -> Person:
    """Add a member, or give a role to one who is already known."""
    known, typed = _bearer(home, name), _as_typed(home, name)
    if known is None:
        return claim(home, Person(new_id(), (typed,), role))
    if typed.casefold() in map(str.casefold, known.names):
        return claim(home, replace(known, role=role))
    if known.role:
        raise Refusal("name_taken", home.language.fill("name_needs_nickname", name=repr(name), other=known.name))
    # What an adult types is a better spelling than a recogniser's guess.
    return claim(home, replace(known, names=(typed, *known.names[1:]), role=role))


def add_new(home: Home, name: str, role: Role) -> Person:
    """As `add`, but no role that an adult has given is changed."""
    if (known := _bearer(home, name)) and known.role not in (None, role):
        as_role = home.language.fill(f"as_{known.role}")
        raise Refusal("name_taken", home.language.fill("here_already", name=known.name, as_role=as_role))
    return add(home, name, role)


def set_role(home: Home, person: Person, role: Role) -> Person:
    return claim(home, replace(person, role=role))


def rename(home: Home, name: str, new_name: str) -> Person:
    person = _absorb_unclaimed(home, member(home, name), new_name)
    others = _other_names(home, person, new_name)
    if not names.sound_alike(new_name, [person.name], home.language):
        person = replace(person, said_as=None, heard_as=())
    return claim(home, replace(person, names=(_as_typed(home, new_name), *(n for n in others if n != person.name))))


def alias(home: Home, name: str, other_name: str) -> Person:
    person = _absorb_unclaimed(home, member(home, name), other_name)
    return claim(home, replace(person, names=(*_other_names(home, person, other_name), _as_typed(home, other_name))))


def drop_alias(home: Home, name: str, other_name: str) -> Person:
    person = member(home, name)
    return claim(home, replace(person, names=(person.name, *(each for each in person.names[1:] if each != other_name))))


def pronounce(home: Home, name: str, said_as: str) -> Person:
    """Set how a member's name sounds. With no respelling, it is said as it is written."""
    person, respelling = member(home, name), checked_respelling(home, said_as)
    for other in called(home, respelling) if respelling else ():
        if other not in expected(home):
            # A name that was only overheard, and was most likely this one.
            home.people.delete(other.id)
        elif other != person:
            raise Refusal("name_taken", home.language.say("respelling_taken", other=other.name))
    return claim(home, replace(person, said_as=respelling))


def checked_respelling(home: Home, said_as: str) -> str | None:
    """In lower case, since a voice spells out the capitals in "shiv-AWN"."""
    respelling = " ".join(said_as.lower().split())
    if respelling and not (_RESPELLING.fullmatch(respelling) and len(respelling) <= limits.NAME_CHARACTERS):
        raise Refusal("bad_name", home.language.say("bad_respelling", limit=limits.NAME_CHARACTERS))
    return respelling or None


def learn_mishearing(home: Home, heard: str, name: str) -> None:
    """A speaker has said that what was heard meant this member. Another member's name is never learned."""
    meant, heard = spelt(home, name), names.written(heard)
    if len(meant) == 1 and not {*called(home, heard)} & {*expected(home)} and len(heard) <= limits.NAME_CHARACTERS:
        unlearn_mishearing(home, heard)
        person = home.people[meant[0].id]
        home.people.update(person.id, replace(person, heard_as=(*person.heard_as, heard)[-_MOST_MISHEARINGS:]))


def unlearn_mishearing(home: Home, *heard: str) -> None:
    """Stop taking these names for anybody else's."""
    for person in list(home.people.values()):
        kept = tuple(each for each in person.heard_as if not names.sound_alike(each, heard, home.language))
        if kept != person.heard_as:
            home.people.update(person.id, replace(person, heard_as=kept))
            home.needs_scrub = True


def drop_mishearing(home: Home, name: str, heard: str) -> Person:
    person = member(home, name)
    if not names.sound_alike(heard, person.heard_as, home.language):
        raise Refusal("bad_name", home.language.say("not_a_mishearing", heard=heard, name=person.name))
    unlearn_mishearing(home, heard)
    return home.people[person.id]


def merge(home: Home, name: str, other_name: str) -> Person:
    """Make two people one, under the first's name and the higher role."""
    return _merge(home, member(home, name), member(home, other_name))


def _absorb_unclaimed(home: Home, person: Person, name: str) -> Person:
    """If the name is unclaimed, merge its bearer into this person, who then gets what waits for it."""
    bearer = _bearer(home, name)
    return _merge(home, person, bearer) if bearer and home.people.expiry(bearer.id) else person


def _merge(home: Home, person: Person, other: Person) -> Person:
    if other == person:
        return person
    home.people.delete(other.id)
    for sample in list(home.samples.values()):
        cues = tuple((cue, person.id if about == other.id else about) for cue, about in sample.cues)
        owners = tuple(sorted({person.id if owner == other.id else owner for owner in sample.owners}))
        if (moved := replace(sample, cues=cues, owners=owners)) != sample:
            home.samples.update(sample.id, moved)
    merged = replace(
        person,
        names=person.names + other.names,
        role=next((role for role in _RANKS if role in (person.role, other.role)), None),
        former_ids=person.former_ids + other.ids,
        learn_voice=person.learn_voice and other.learn_voice,
        wake_mode=person.wake_mode or other.wake_mode,
        heard_as=(*other.heard_as, *person.heard_as)[-_MOST_MISHEARINGS:],
    )
    return claim(home, merged)


def _bearer(home: Home, name: str) -> Person | None:
    """Who has this very name. Granny is not Grandma here, so that a home can have both."""
    name = _checked(home, name)
    return next((each for each in spelt(home, name) if names.sound_alike(name, _spellings(each), home.language)), None)


def _spellings(person: Person) -> tuple[str, ...]:
    return (*person.names, person.said_as) if person.said_as else person.names


def _mistyped_for(home: Home, name: str) -> list[str]:
    return [each.name for each in addressable(home) if names.mistyped(name, each.spellings, home.language)]


def _is_a_known_mishearing(home: Home, name: str) -> bool:
    learned = [heard for each in home.people.values() for heard in each.heard_as]
    return not names.title(name, home.language) and names.sound_alike(name, learned, home.language)


def _is_near_a_member(home: Home, name: str) -> bool:
    spellings = [spelling for each in addressable(home) for spelling in each.spellings]
    return not names.title(name, home.language) and names.sounds_near(name, spellings, home.language, names.CLOSE)


def _other_names(home: Home, person: Person, name: str) -> list[str]:
    if (bearer := _bearer(home, name)) and bearer != person:
        raise Refusal("name_taken", home.language.fill("name_needs_merge", name=repr(name), other=bearer.name))
    return [each for each in person.names if each.casefold() != name.strip().casefold()]


def _respelt(home: Home, person: Person, name: str) -> Person:
    """Take the latest spelling of an unclaimed name, since a recogniser's first try is often not its best."""
    if home.people.expiry(person.id) and name.istitle() and name.isalpha():
        person = replace(person, names=(names.written(name),))
        home.people.update(person.id, person)
    return person


def _keep(home: Home, person: Person) -> Person:
    """Store a new name as unclaimed, or put off the expiry of one that is."""
    expiry = home.people.expiry(person.id)
    # Renewed at most once a day, to spare a write.
    if person.id not in home.people or (expiry and expiry < home.now + UNCLAIMED_LIFE - timedelta(1)):
        home.people.put(person.id, person, home.now + UNCLAIMED_LIFE)
        unlearn_mishearing(home, *person.names)
    return person


def _as_typed(home: Home, name: str) -> str:
    name = _checked(home, name)
    return name.title() if name.islower() or name.isupper() else name


def _checked(home: Home, name: str) -> str:
    name = " ".join(name.split())
    is_legible = _NAME.fullmatch(name) and name.translate(_JOINERS).isprintable() and not is_id(name)
    if len(name) > limits.NAME_CHARACTERS or not is_legible or means_everyone(home, name):
        raise Refusal("bad_name", home.language.say("bad_name", limit=limits.NAME_CHARACTERS))
    if Sentence(name, (), home.language).match("<pronoun_for_a_name> <end>"):
        raise Refusal("ambiguous_recipient", home.language.say("ask_who"))
    return name
