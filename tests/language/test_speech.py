"""What is said is said as a person would."""

import pytest

from benchmarks.support.english import SKILLS


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("It's 6:05.", "It's 6 oh 5."),
        ("at 6:00 PM.", "at 6 pee em."),
        ("by 7:00, or 7:30am", "by 7 o'clock, or 7 30 ay em"),
        ("March 2, May 11, June 23", "March 2nd, May 11th, June 23rd"),
        ("$4.50, £1, €0.20 and $1,200", "4 dollars 50, 1 pound, 20 cents and 1,200 dollars"),
        ("Ring 2025550143.", "Ring 2 0 2, 5 5 5, 0 1 4 3."),
        ("(202) 555-0143 or +12025550143", "2 0 2, 5 5 5, 0 1 4 3 or plus 1, 2 0 2, 5 5 5, 0 1 4 3"),
        ("07700 900123", "0 7 7 0 0, 9 0 0 1 2 3"),
        ("The gate code is 4821.", "The gate code is 4 8 2 1."),
        ("2000000 stars, 3.14159265, 2027-03-02", "2000000 stars, 3.14159265, 2027-03-02"),
        ("Well done 🎉👍🏽, I'm *so* proud :)", "Well done, I'm so proud"),
        ('Mom replied: "❤️."', 'Mom replied: "a heart."'),
        ("Buy 🍌 and 🍞", "Buy banana and bread"),
        ("press *67, then 1234#", "press star 67, then 1234 pound"),
        ("$5 million, 1/2 lb, on 1/2", "5 million dollars, half a pound, on 1/2"),
        ("at 12 Elm St. by the park", "at 12 Elm Street by the park"),
        ("It's on Elm St. Bring milk.", "It's on Elm Street. Bring milk."),
        ("Visit St. Paul, or St. John's", "Visit Saint Paul, or Saint John's"),
        ("See Dr. Patel at 5 Oak Dr. or on Park Ave.", "See Doctor Patel at 5 Oak Drive or on Park Avenue."),
        ("See https://www.example.com/menu.", "See example dot com slash menu."),
        ("See https://example.org/a/9f?x=1&y=2 now", "See a link to example dot org now"),
        ("sam.lee@example.co.uk", "sam dot lee at example dot co dot uk"),
        ("3-4 kg at 180°C for 1 1/2 hrs", "3 to 4 kilos at 180 degrees Celsius for 1 and a half hours"),
    ],
)
def test_a_voice_is_given_what_a_person_would_say(written, spoken):
    assert SKILLS.language.speakable(written) == spoken


@pytest.mark.parametrize(
    ("words", "read_back"),
    [
        ("Tell Ben to lay the table", "tell Ben to lay the table."),
        ("Tell Ben not to wait", "tell Ben not to wait."),
        ("Tell Ben to ring me", 'tell Ben: "ring me."'),
        ("Tell Ben not to wait for me", 'tell Ben: "don\'t wait for me."'),
        ("Ask Ben if he has eaten", "ask Ben if he has eaten."),
        ("Remind Ben about the vet", "remind Ben about the vet."),
        ("Message Ben and let him know the bus is late", 'tell Ben: "the bus is late."'),
        ("Text Ben and ask him to ring the vet", "tell Ben to ring the vet."),
        ("Text Ben and ask him if he is home", "ask Ben if he is home."),
        ("Send Ben a text message that says well done", 'tell Ben: "well done."'),
    ],
)
def test_a_read_back_is_a_sentence_with_none_of_the_asking_in_it(family, words, read_back):
    family.say("Ben", "Hello")
    assert family.say("Ada", words).reply == f"Okay, I'll {read_back}"


@pytest.mark.parametrize(
    "words",
    [
        "Did anyone leave the gate open?",
        "Give me the news",
        "Check my mail",
        "Has Zeus got good reviews?",
    ],
)
def test_another_question_is_not_answered_with_no_messages(family, words):
    assert family.say("Ada", words).reply.startswith("Sorry, I can't do that.")


def test_a_sender_hears_and_withdraws_all_that_waits(family):
    names = ["Ben", "Cleo", "Dev", "Farah", "Gus"]
    for name in [*names, "Ben"]:
        family.say("Ada", f"Tell {name} to wash")
    assert all(name in family.say("Ada", "Which of my messages are still waiting?").reply for name in names)
    for words in ("Does Ben have any messages?", "Any messages waiting for Ben?"):
        assert "Ben hasn't heard" in family.say("Ada", words).reply
    assert "Ben, Cleo, Dev, Farah and Gus haven't heard" in family.say("Ada", "Did I leave any messages?").reply
    family.say("Ada", "Delete all my messages for Ben")
    assert (
        family.say("Ada", "Withdraw my messages").reply
        == "Okay, I've withdrawn 4 messages, for Cleo, Dev, Farah and Gus."
    )
    assert not any(family.say(name, "Hello").passed_on for name in names)
