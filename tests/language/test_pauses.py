"""A request with a pause in it, as recognisers write one, and what is added to it after a pause."""

import pytest


@pytest.fixture
def say(house):
    house.play("Leo: Hello / Hannah: Hello")
    return house.play


def done(outcome):
    return [(each.call.name, each.call.arguments) for each in outcome.turn.results if not each.refusal]


def messages(outcome):
    return [(each["recipient"], each["message"]) for name, each in done(outcome) if name == "leave_message"]


@pytest.mark.parametrize(
    ("paused", "fluent"),
    [
        ("Tell Leo to... um... bring in the washing", "Tell Leo to bring in the washing"),
        ("Tell Leo to. Bring in the washing.", "Tell Leo to bring in the washing"),
        ("Tell, uh, Leo that tea is ready", "Tell Leo that tea is ready"),
        ("Set a timer for... um... ten minutes", "Set a timer for ten minutes"),
        ("Set a timer for twenty... five minutes", "Set a timer for twenty five minutes"),
        ("Set a timer for twenty, five minutes", "Set a timer for twenty five minutes"),
        ("Set a timer for 20... 5 minutes", "Set a timer for 25 minutes"),
        ("Set a timer for ten minutes. For the pasta.", "Set a timer for ten minutes for the pasta"),
        ("Set an alarm for seven, um, thirty", "Set an alarm for seven thirty"),
        ("Remind me at um six to call the vet", "Remind me at six to call the vet"),
        ("Remind me to call the vet at six. Tomorrow.", "Remind me to call the vet at six tomorrow"),
        ("Remind me tomorrow at six pm to ring. No wait, at seven.", "Remind me tomorrow at seven pm to ring"),
        ("Remind me at six pm to call the vet. No, tomorrow.", "Remind me tomorrow at six pm to call the vet"),
        ("Remind me at six to ring, um.", "Remind me at six to ring"),
        ("Add cheese to the... um... shopping list", "Add cheese to the shopping list"),
        ("Add milk, um, eggs to the shopping list", "Add milk and eggs to the shopping list"),
        ("Add bread to the shopping list. And jam.", "Add bread and jam to the shopping list"),
        ("Add bread to the shopping list and jam", "Add bread and jam to the shopping list"),
        ("Add bread to the shopping list. And hurry up.", "Add bread to the shopping list"),
        ("Add milk to the shopping list. No, cream.", "Add cream to the shopping list"),
        ("Add cake to the party list, no, to the shopping list", "Add cake to the shopping list"),
        ("What time is it in... um... Tokyo?", "What time is it in Tokyo?"),
    ],
)
def test_a_pause_changes_nothing_that_is_done(shared_hub, house, paused, fluent):
    replies = []
    for words, household in ((paused, house.name), (fluent, f"{house.name}b")):
        shared_hub.say("Leo", "Hello", household=household)
        replies.append(shared_hub.say("Mom", words, household=household).reply)
    assert replies[0] == replies[1]
    assert "Sorry" not in replies[0] and not replies[0].endswith("?")


def test_a_word_in_capitals_is_no_hesitation(say):
    assert messages(say("Tell Leo that Grandma is in the ER")) == [("Leo", "Grandma is in the ER")]


@pytest.mark.parametrize(
    "words",
    [
        "Tell Leo, um, Hannah that tea is ready",
        "Tell Leo tea is ready. No, Hannah.",
        "Tell Leo tea is ready. No, tell Hannah.",
        "Tell Leo tea is ready. Not Leo, Hannah.",
        "Tell Leo... Hannah... that tea is ready / Hannah",
        "Tell Leo tea is ready. Sorry, Hannah. / Hannah",
    ],
)
def test_a_recipient_who_is_corrected_after_a_pause_gets_nothing(say, words):
    assert messages(say(words)) == [("Hannah", "tea is ready")]
    assert "tea" not in say("Leo: Any messages?").reply


def test_an_apology_to_the_recipient_is_part_of_the_message(say):
    assert messages(say("Tell Leo I ate it. Sorry, Leo.")) == [("Leo", "I ate it. Sorry, Leo")]


@pytest.mark.parametrize(
    "words",
    [
        "Tell Leo to... um...",
        "Tell Leo tea is ready. And Hannah.",
        "Set a timer for five, um, six minutes",
    ],
)
def test_what_a_pause_leaves_in_doubt_is_asked_about(say, words):
    asked = say(words)
    assert asked.reply.endswith("?") and done(asked) == []


@pytest.mark.parametrize("ending", ["Cancel that.", "Undo.", "No, never mind."])
@pytest.mark.parametrize("asked", ["Set a timer for ten minutes.", "Add jam to the shopping list.", "Tell Leo to eat."])
def test_a_request_that_is_taken_back_in_the_same_breath_undoes_nothing_earlier(say, asked, ending):
    say("Add milk to the shopping list")
    taken_back = say(f"{asked} {ending}")
    assert (taken_back.reply, done(taken_back)) == ("Okay, I haven't saved anything.", [])


@pytest.mark.parametrize("addition", [" and the usual", ". And send it to the school."])
def test_the_reply_owns_up_to_an_addition_that_was_not_understood(say, addition):
    assert say(f"Set a timer for ten minutes{addition}").reply.startswith("I can only do a part of that.")


@pytest.mark.parametrize("change", [". No,", ", I mean"])
def test_a_change_that_is_not_understood_is_not_ignored(say, change):
    changed = say(f"Add cake to the party list{change} the shopping list.")
    assert (changed.error, done(changed)) == (None, [])
