import pytest

from relaycore.household.speakers import addressing
from relaycore.language.cues import OWN_NAME, find_cues
from relaycore.language.sentence import Sentence

TEA = "Add tea to the shopping list"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("turns", "reply", "kind"),
    [
        ("morning", "Good morning, Mom.", "talk.pleasantry"),
        ("?: night night", "Good night.", "talk.pleasantry"),
        ("Hiya, how are you doing today?", "I'm well, thanks for asking.", "talk.pleasantry"),
        ("lovely thanks ever so much", "You're welcome.", "talk.pleasantry"),
        ("Right, we're off, see you", "Bye for now.", "talk.pleasantry"),
        ("do you know who's talking to you", "You are Mom", "talk.who"),
        ("You always say my name wrong", "Sorry. An adult can put that right", "talk.who"),
        ("What else can you do?", "I can pass on messages, ", "talk.help"),
        ("help with lists", 'You could say: "Add milk to the shopping list"', "talk.help"),
        ("How do I make an announcement?", 'You could say: "Make an announcement', "talk.help"),
        ("how do i get rid of a reminder", 'You could say: "Cancel', "talk.help"),
        ("How do I poach an egg?", "Sorry, I can't do that.", None),
        ("Yes", "I wasn't waiting for an answer", "talk.reaction"),
        (f"{TEA} / Yes", "All right.", "talk.reaction"),
        (f"{TEA} / No", "To take that back, say: undo.", "talk.reaction"),
        (f"{TEA} / No / Undo", "I've taken tea off", "lists.change"),
        (f"{TEA} / Okay / No, that's wrong", "I've taken tea off", "lists.change"),
        (f"{TEA} / What time is it? / That's wrong", "Sorry about that. I've changed nothing", "talk.reaction"),
        ("No, the other one", "I can't tell which one you mean", "talk.reaction"),
    ],
)
def test_what_small_talk_is_answered_with(house, turns, reply, kind):
    last = house.play(turns)
    assert (last.reply[: len(reply)], last.request) == (reply, kind)


def test_the_other_one_is_the_item_that_was_not_chosen(house):
    house.play(
        "Add oat milk, soy milk and jam to the shopping list / Take milk and jam off / Soy / No no, the other one"
    )
    assert house.play("What's on the list?").reply == "Shopping list has soy milk."


def test_the_other_one_is_the_person_who_was_not_chosen(house):
    house.play("Dad: Tell Mom hi / Leo: Tell Mom bye / Hello / Tell them to eat / Dad / No, the other one")
    assert [house.play(f"{who}: Hello").passed_on for who in ("Dad", "Leo")] == [[], [("Mom", "eat")]]


@pytest.mark.slow
def test_help_names_no_skill_that_is_off(make_family):
    family = make_family(profile="demo", skills_off=["lists"])
    said = family.say("Mom", "What can you do?").reply
    assert ("announcements" in said, "list" in said, "order" in said) == (True, False, False)
    assert 'You could say: "Add' not in family.say("Mom", "Help with lists").reply


@pytest.mark.parametrize(
    ("words", "names"),
    [
        ("Hi, I'm Lily and I'm six", ["Lily"]),
        ("I'm Lily, I'm six and a half", ["Lily"]),
        ("my name's lily and i like cats", ["lily"]),
        ("hello i'm lily aged six", ["lily"]),
        ("I'm Lily and my favourite colour is green", ["Lily"]),
        ("I'm six and my name is Lily", ["Lily"]),
        ("I'm six", []),
        ("I'm hungry and I'm tired", []),
        ("i'm nearly seven and i like cats", []),
    ],
)
def test_who_introduces_themselves(house, shared_hub, words, names):
    cues = find_cues(Sentence(words, (), shared_hub.host.skills.language))
    assert [each.name for each in cues if each.kind in OWN_NAME] == names
    assert (house.play(f"?: {words}").reply == "Hello.") == bool(names)


@pytest.mark.parametrize(
    ("words", "invitation", "address"),
    [
        ("And eggs", "follow_up", "request"),
        ("Sorry, what?", "follow_up", "request"),
        ("Okay", "follow_up", "none"),
        ("And then we went home", "follow_up", "none"),
        ("And eggs", "none", "none"),
        ("Sorry, what?", "none", "none"),
    ],
)
def test_what_follows_on_needs_no_wake_word_just_after_a_reply(house, shared_hub, words, invitation, address):
    history = shared_hub.host.conversations.latest(house.play(TEA).turn)
    assert shared_hub.host.homes.apply(house.name, addressing.address, words, None, invitation, history) == address
