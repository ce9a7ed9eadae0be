import pytest

TIME = "What time is it?"


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("What's the date?", "It's Tuesday, March 2."),
        ("Good morning", "Good morning, Dad."),
        ("What can you do?", "I can "),
        ("Turn on the lights", "Sorry, I can't do that."),
        ("Don't tell Hannah about the party", "Okay, I haven't saved anything."),
        ("Tell Hannah to, no, never mind", "Okay, I haven't saved anything."),
    ],
)
def test_small_talk_and_honest_refusals(family, words, reply):
    assert family.say("Dad", words).reply.startswith(reply)


@pytest.mark.parametrize(
    "turns",
    [
        [("Tell Hannah", "What should I tell Hannah?"), ("um, that the bus is late", None)],
        [("Tell her the bus is late", "Who is that for?"), ("Hannah", None)],
        [
            ("Leave a message", "Who is that for?"),
            ("For Hannah.", "What should I tell Hannah?"),
            ("the bus is late", None),
        ],
        [("Tell Hannah", "What should I tell Hannah?"), ("Tell her the bus is late", None)],
    ],
)
def test_a_half_understood_request_gets_a_question_whose_answer_completes_it(family, turns):
    for words, question in turns:
        assert family.say("Dad", words).reply == question or question is None
    assert family.say("Hannah", TIME).passed_on == [("Dad", "the bus is late")]


def test_a_question_can_be_dropped(family):
    family.say("Dad", "Tell Hannah")
    assert family.say("Dad", "Never mind").reply == "Okay, I haven't saved anything."
    assert family.say("Hannah", TIME).passed_on == []


def test_an_ambiguous_recipient_is_asked_about(family):
    for who in ("Dad", "Leo"):
        family.say(who, "Tell Hannah hello")
    family.say("Hannah", TIME)
    assert family.say("Hannah", "Tell him thanks").reply == "Is that for Dad or Leo?"
    family.say("Hannah", "Leo")
    assert [family.say(who, TIME).passed_on for who in ("Dad", "Leo")] == [[], [("Hannah", "thanks")]]


@pytest.mark.parametrize(
    ("spoken", "hearer"),
    [
        ("Hanna", "Hannah"),
        ("Sun-hee", "Sunhee"),
        ("soon hee", "Sunhee"),
        ("Mia", "Mia"),
        ("Maya", "Maya"),
        ("Mummy", "Mom"),
    ],
)
def test_spellings_of_one_name_are_one_person_and_close_names_stay_two(family, spoken, hearer):
    members = ["Hannah", "Sunhee", "Mia", "Maya", "Mom"]
    for who in members:
        family.say(who, "Hello")
    family.say("Dad", f"tell {spoken} to eat")
    assert [who for who in members if family.say(who, TIME).passed_on] == [hearer]


@pytest.mark.parametrize(
    ("spoken", "heard"), [("Mara", "Is that for Maria or Marta?"), ("Anna", "Did you mean Hannah?")]
)
def test_a_name_that_is_only_near_a_members_is_never_guessed(family, spoken, heard):
    for who in ("Hannah", "Maria", "Marta"):
        family.say(who, "Hello")
    assert heard in family.say("Dad", f"Tell {spoken} to eat").reply
    assert not any(family.say(who, TIME).passed_on for who in ("Hannah", "Maria", "Marta"))


def test_two_messages_in_one_breath_go_their_own_ways(family):
    family.say("Dad", "Tell Hannah to eat and tell Leo to sleep")
    assert [family.say(who, TIME).passed_on for who in ("Hannah", "Leo")] == [[("Dad", "eat")], [("Dad", "sleep")]]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("Tell Grandma her taxi is here", 'tell you: "your taxi is here."'),
        ("Tell Grandma to take her pills", "tell you to take your pills."),
        ("Tell Grandma I love her", 'tell you: "I love you."'),
        ("Tell Grandma to call me", 'tell you: "call me."'),
        ("Tell Grandma not to wait for me", 'tell you: "don\'t wait for me."'),
        ("Ask Grandma if she wants tea", "ask you if you want tea."),
        ("Remind Grandma about the vet", "remind you about the vet."),
        ("Tell Grandma the nurse left her bag", 'tell you, in these words: "the nurse left her bag."'),
        ("Tell Grandma his bus is late", 'tell you, in these words: "his bus is late."'),
    ],
)
def test_a_delivery_reads_naturally_or_quotes_the_sender(family, words, told):
    family.say("Dad", words)
    assert family.say("Grandma", "Any messages?").reply == f"Dad asked me to {told}"
