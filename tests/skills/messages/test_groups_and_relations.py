"""Recipients who are described and not named, and the short corrections that follow a message."""

import pytest

from benchmarks.support.english import SKILLS
from relaycore import Prompt
from relaycore.household import erasure, people
from relaycore.household.signals import Disowned
from relaycore.language import retelling
from relaycore.language.sentence import Sentence
from relaycore.skills.messages.records import MESSAGES, RELATIONS
from tests.support.family import MORNING
from tests.support.household import Household, like
from tests.support.voices import NO_MODELS, made_up_speaker, voice

ROLES = {"Mom": "adult", "Dad": "adult", "Grandma": "guardian", "Hannah": "child", "Leo": "child", "Maria": "helper"}
#: What Mom says, and then who has which message waiting.
TALKS = [
    (["Tell the kids to eat"], {"Hannah": "to eat", "Leo": "to eat"}),
    (["tell the grown-ups to eat"], {"Dad": "to eat", "Grandma": "to eat"}),
    (["Tell my kids and Maria to eat"], {"Hannah": "to eat", "Leo": "to eat", "Maria": "to eat"}),
    (["Tell the children to eat", "Cancel that"], {}),
    (["Tell the children to eat", "Tell Dad hi", "Cancel my message for the kids"], {"Dad": "hi"}),
    (["Tell the kids to eat", "Not Leo"], {"Hannah": "to eat"}),
    (["Tell the kids to eat", "Not Leo, Maria"], {"Hannah": "to eat", "Maria": "to eat"}),
    (["Tell the kids' teacher we are late"], {}),
    (["Tell the kids except Leo to eat"], {"Hannah": "to eat"}),
    (["tell everyone but grandma, leo and hannah to eat"], {"Dad": "to eat", "Maria": "to eat"}),
    (["Tell the kids except Zed to eat"], {}),
    (["Tell the kids they may go, but not Leo"], {}),
    (["Tell everyone hi", "Not Dad", "Don't tell Leo and Maria"], {"Grandma": "hi", "Hannah": "hi"}),
    (["Tell everyone hi", "What time is it?", "Don't tell the kids"], {"Dad": "hi", "Grandma": "hi", "Maria": "hi"}),
    (["Tell the kids to eat", "Don't tell Leo or Hannah"], {}),
    (["Tell everyone hi", "Not the kids"], {"Dad": "hi", "Grandma": "hi", "Maria": "hi"}),
    *(([words, "Come"], {"Dad": "Come"}) for words in ("Get hold of Dad, it's urgent", "I need to reach Dad urgently")),
    (["Tell Dad right away that the door is open"], {"Dad": "the door is open"}),
    (["Tell the kids to eat", "No, just Leo"], {"Leo": "to eat"}),
    (["Tell Leo to eat", "Thanks", "Oops", "No, Hannah"], {"Hannah": "to eat"}),
    (["Tell Leo to eat", "Wrong kid", "Hannah"], {"Hannah": "to eat"}),
    (["Tell Leo to eat", "Phone the dentist", "No, Hannah"], {"Leo": "to eat"}),
    (["Tell Leo to eat", "Tell Leo hi", "Cancel my message to Leo about eating"], {"Leo": "to eat hi"}),
    (["Tell my cousin Hannah to eat", "Yes"], {"Hannah": "to eat"}),
    (["Tell my cousin Hannah to eat", "No"], {"Cousin Hannah": "to eat"}),
    (["Tell my friend Maria the bus is late"], {"Maria": "the bus is late"}),
    (["Maria is the nanny", "Maria isn't the nanny any more", "Tell the nanny to eat"], {}),
    (["Make sure Dad finds out that swimming is off"], {"Dad": "swimming is off"}),
    (["Leave a message", "The kids", "Eat"], {"Hannah": "Eat", "Leo": "Eat"}),
    (["Tell my husband Leo is ill", "Dad"], {"Dad": "Leo is ill"}),
    (["Tell my son Leo to eat"], {"Leo": "to eat"}),
    (["my husband is dad", "tell my husband to eat"], {"Dad": "to eat"}),
    (["Maria is our nanny", "Tell the nanny to eat", "No, the nanny is Grandma"], {"Grandma": "to eat"}),
    (["Tell my mom hi", "Maria", "No, Grandma", "Tell my mum to eat"], {"Grandma": "hi to eat"}),
    (["Tell my friend hi", "Maria", "Tell my friend to eat"], {"Maria": "hi"}),
    (["My sister is Maria", "Forget who my sister is", "Tell my sister to eat"], {}),
    (["Tell Dad hi", "Cancel my message for my husband", "Dad"], {}),
    *(
        (["Tell Leo to eat", words], {"Hannah": "to eat"})
        for words in ("No, Hannah.", "not leo hannah", "Sorry, Hannah", "Hannah, not Leo", "oops I mean hannah")
    ),
    (["Tell Leo to eat", "That was supposed to be for Hannah"], {"Hannah": "to eat"}),
    *(
        (["Tell Leo to eat", words], {"Leo": "to eat", "Hannah": "to eat"})
        for words in ("And Hannah too", "tell hannah as well", "Same for Hannah")
    ),
    *((["Tell Leo to eat", words], {"Leo": "to eat"}) for words in ("Thanks, Hannah", "no problemo", "And Leo too")),
    (["Tell Leo to eat and tell Dad hi", "No, Hannah"], {"Leo": "to eat", "Hannah": "hi"}),
    (["Tell Leo to eat", "What time is it?", "No, Hannah"], {"Leo": "to eat"}),
    (["Tell Leo it's ready and add milk to the shopping list"], {"Leo": "it's ready"}),
    (["Tell Leo to come and add milk to the list"], {"Leo": "to come and add milk to the list"}),
    (["Send Leo a text for me and tell him to eat"], {"Leo": "to eat"}),
]


def add_members(home, roles=ROLES):
    for name, role in roles.items():
        people.add(home, name, role)


def waiting(home):
    found = {}
    for each in sorted(home[MESSAGES].values(), key=lambda each: each.serial):
        name = home.name_of(each.recipient.person)
        found[name] = f"{found.get(name, '')} {home.words[each.id].text}".strip()
    return found


def test_each_talk_leaves_its_message_for_the_right_people_alone(family):
    found = []
    for number, (turns, _) in enumerate(TALKS):
        family.host.homes.apply(household := f"home {number}", add_members)
        for words in turns:
            family.say("Mom", words, household=household)
        found.append((turns, family.host.homes.apply(household, waiting)))
    assert found == TALKS


def test_a_group_is_read_back_and_asked_after_by_name_in_few_sentences(family):
    family.apply(add_members)
    assert family.say("Mom", "Tell the kids to eat").reply == "Okay, I'll tell Hannah and Leo to eat."
    assert family.say("Mom", "Did the kids get my message?").reply == "Hannah and Leo haven't heard your message yet."
    for name in ("Hannah", "Leo"):
        family.wait(minutes=5)
        family.say(name, "Hello")
    told = "Hannah heard your message at 9:05 AM, and Leo at 9:10 AM."
    assert family.say("Mom", "What time is it?").reply == f"It's 9:10. By the way, {told}"
    family.say("Mom", "Tell the kids to sleep")
    family.say("Leo", "Hello")
    assert family.say("Mom", "Why hasn't she got it yet?").reply.startswith("Hannah hasn't heard your message yet.")
    assert family.call("Mom", "cancel_message").text.endswith("for Hannah. It had already reached Leo.")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("to brush their teeth and put away their toys", "to brush your teeth and put away your toys"),
        ("what they want for dinner?", "what you want for dinner?"),
        ("to give the cats their dinner", "to give the cats their dinner"),
        ("to bring in the parcels when they come", "to bring in the parcels when they come"),
    ],
)
def test_each_of_a_group_is_spoken_to_where_no_others_can_be_meant(text, told):
    assert retelling.to_each(text, SKILLS.language) == told


@pytest.mark.parametrize(
    ("kind", "words", "intent", "recipients", "message"),
    [
        ("leave", "fire off a quick text over to leo saying we won", "message", ("leo",), "we won"),
        ("leave", "leo has to be told the door is open", "message", ("leo",), "the door is open"),
        ("leave", "there's a text i'd like sent", "message", (), ""),
        ("read", "is the note i left for leo still sitting there", "status", ("leo",), ""),
        ("cancel", "that note needn't go to leo after all", "cancel_latest", ("leo",), ""),
        ("leave", "did you text leo", None, None, None),
        ("leave", "i'm going to tell leo later", None, None, None),
        ("cancel", "get rid of my emails", None, None, None),
    ],
)
def test_the_parts_are_found_in_free_wording(kind, words, intent, recipients, message):
    sentence, grammar = Sentence(words, ROLES, SKILLS.language), SKILLS.grammar
    found = grammar.finders[f"messages.{kind}"](sentence, Prompt(words, MORNING), grammar)
    expected = [(intent, recipients, message)] if intent else []
    assert [(each.intent, each.recipients, each.message) for each in found] == expected


def test_an_empty_group_is_said_to_be_so(family):
    family.apply(add_members, {"Mom": "adult"})
    assert family.say("Mom", "Tell the kids to eat").reply.startswith("Nobody here is set as a child")
    assert family.say("Mom", "Tell the adults to eat").reply == "You're the only one of the adults that I know."
    assert family.apply(waiting) == {}


def test_a_relation_holds_for_its_confirmed_speaker_alone(family):
    family.apply(add_members)
    asked = 'Who do you mean by "my husband"?'
    for who in (None, None, "Mom"):
        assert family.say(who, "Tell my husband to eat").reply == asked
        assert family.say(who, "Dad").reply.endswith("Okay, I'll tell Dad to eat.")
    assert family.say("Mom", "Tell my husband to sleep").reply == "Okay, I'll tell Dad to sleep."
    assert family.say("Grandma", "Tell my husband to sleep").reply == asked
    assert family.call("Grandma", "leave_message", recipient="my husband", message="Hi").refusal == "unknown_relation"
    for relation, names, code in [("Dad", ["Leo"], "bad_relation"), ("my wife", ["Mom"], "bad_name")]:
        assert family.call("Mom", "set_relation", relation=relation, names=names).refusal == code


@pytest.mark.parametrize("who", ["Mom", "Dad", None])
def test_a_relation_is_erased_with_either_person_or_with_the_turn_that_was_somebody_elses(family, who):
    family.apply(add_members)
    family.say("Mom", "My husband is Dad")
    (relation,) = family.apply(lambda home: home[RELATIONS].values())
    if who:
        family.apply(erasure.forget_member, family.apply(people.member, who))
    else:
        family.apply(lambda home: home.send(Disowned([relation.turn])))
    assert family.apply(lambda home: len(home[RELATIONS])) == 0


def test_words_that_are_too_short_to_confirm_a_voice_teach_a_relation_and_withdraw_a_message(make_family):
    home = Household(make_family(made_up_speaker(), **NO_MODELS))

    def briefly(words):
        result = home.family.say(None, words, audio=voice(like("Dad", 0.75), seconds=1))
        assert result.name is None
        return result.reply

    home.say("Dad", "Tell the babysitter to eat")
    assert briefly("Robin").startswith('From now on, "the babysitter" means Robin')
    assert home.say("Dad", "Tell the babysitter to sleep").reply == "Okay, I'll tell Robin to sleep."
    assert briefly("No, Hannah") == "Okay, I've withdrawn the message for Robin. What should I tell Hannah?"
    home.say("Dad", "To sleep", after=0)
    assert home.family.apply(waiting) == {"Robin": "to eat", "Hannah": "To sleep"}
