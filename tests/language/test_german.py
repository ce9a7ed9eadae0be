"""Conversations in German, on a Tuesday at nine in the morning."""

import pytest

from relaycore.household import people

FAMILY = {"Mama": "adult", "Papa": "adult", "Oma": "adult", "Leo": "child", "Hannah": "child"}
ALARM = "Das klingt nach einem Notfall."


@pytest.fixture(scope="module")
def hub_settings():
    return {"language": "de"}


@pytest.fixture
def talk(house, shared_hub):
    """Takes turns split by " / ", and gives the last. Mama speaks, unless one begins with a name and a colon."""
    for name, role in FAMILY.items():
        shared_hub.host.homes.apply(house.name, people.add, name, role)

    def talk(turns):
        return house.play(" / ".join(each if ": " in each else f"Mama: {each}" for each in turns.split(" / ")))

    return talk


def who_hears_something(talk):
    return {name for name in FAMILY if talk(f"{name}: Hallo").passed_on}


@pytest.mark.parametrize(
    ("turns", "recipients"),
    [
        ("Kannst du Leo sagen, dass ich später komme?", "Leo"),
        ("sag dem leo das er sein zimmer aufräumen soll", "Leo"),
        ("Richte Oma bitte liebe Grüße aus", "Oma"),
        ("Der Schlüssel liegt unter dem Topf, sag das Oma", "Oma"),
        ("Sag den Kindern, sie sollen runterkommen", "Leo Hannah"),
        ("Sag allen außer Leo, dass wir ein Geschenk haben", "Papa Oma Hannah"),
        ("sag allen außer leo und hannah dass die geschenke im keller sind", "Papa Oma"),
        ("sag allen außer mir und hannah dass es eis gibt", ""),
        ("Sag allen, dass es Kuchen gibt, aber Leo darf es nicht wissen", ""),
        ("Sag allen, dass es Kuchen gibt, aber sag es Leo nicht", ""),
        ("Sag allen Erwachsenen, dass es Kuchen gibt", "Papa Oma"),
        ("sag allen bis auf ihn dass es eis gibt", ""),
        ("Sag Oma, Leo und Hannah kommen heute später", "Oma"),
        ("sag oma leo und hannah essen ist fertig", "Oma Leo Hannah"),
        ("Sag Oma erst nach dem Mittagessen, dass Inge angerufen hat", ""),
        ("sag mal hannah wie war die schule", ""),
        ("sag leo er soll aufräumen und hannah sie soll üben", "Leo Hannah"),
        ("Sag Leo, nein, Hannah, dass das Essen fertig ist", "Hannah"),
        ("Sag Leo, dass das Essen fertig ist / Nein, Hannah / Und Papa auch", "Hannah Papa"),
        ("Sag meinem Mann, dass ich ihn lieb habe / Papa", "Papa"),
        ("Sag Lea, dass wir kommen / Ja", "Leo"),
        ("Hinterlasse eine Nachricht / Für Oma / Wir kommen am Sonntag", "Oma"),
        ("Sag Leo, dass das Essen fertig ist / Doch nicht", ""),
        ("Sag Leo nicht, dass wir ein Geschenk haben", ""),
        ("Lass Leo nicht wissen, dass ich da bin", ""),
        ("Sag Papa bloß nicht, dass ich eine Fünf habe", ""),
        ("Sag Papa auf keinen Fall, dass die Vase kaputt ist", ""),
        ("Wir bekommen einen Hund, sag das Leo bloß nicht", ""),
        ("Sag allen, nur Leo nicht, dass wir einen Hund bekommen", ""),
        ("sag allen dass wir einen hund bekommen aber leo nicht", ""),
        ("Sag der Oma von Finn, dass ich mitfahre", ""),
        ("Sag dem Papa seiner Schwester, dass wir kommen", ""),
        ("Sag mal, Leo, hast du deine Hausaufgaben gemacht?", ""),
        ("Ich sag Leo, dass er kommen soll", ""),
    ],
)
def test_a_message_reaches_only_those_it_is_for(talk, turns, recipients):
    talk(turns)
    assert who_hears_something(talk) == set(recipients.split())


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        ("Sag Leo, dass er seine Hausaufgaben machen soll", "ausrichten, dass du deine Hausaufgaben machen sollst."),
        ("Sag Leo, er soll den Müll rausbringen", "ausrichten: „du sollst den Müll rausbringen.“"),
        ("Sag Leo, dass ich beim Arzt bin", "ausrichten: „ich bin beim Arzt.“"),
        ("Sag Leo, ich habe ihn gefunden", "ausrichten, wörtlich: „ich habe ihn gefunden.“"),
        ("lass leo bitte wissen der bus kommt", "ausrichten: „der bus kommt.“"),
        ("Frag Leo, ob er Hunger hat", "Mama lässt dich fragen, ob du Hunger hast."),
        ("Erinnere Leo an seine Jacke", "von Mama: Denk an deine Jacke."),
        ("Wenn es regnet, sag Leo, er soll den Bus nehmen", "Das gilt, wenn es regnet."),
    ],
)
def test_a_message_is_retold_for_its_recipient(talk, said, heard):
    assert talk(f"{said} / Leo: Gibt es Nachrichten?").reply.endswith(heard)


@pytest.mark.parametrize(
    ("said", "read_back"),
    [
        ("um halb acht", "um 19:30 Uhr"),
        ("morgen früh um halb acht", "morgen um 7:30 Uhr"),
        ("um Viertel vor elf", "um 10:45 Uhr"),
        ("um viertel über drei", "um 15:15 Uhr"),
        ("um dreiviertel elf", "um 10:45 Uhr"),
        ("um viertel elf", "um 10:15 Uhr"),
        ("um fünf vor halb elf", "um 10:25 Uhr"),
        ("um 17 Uhr 30", "um 17:30 Uhr"),
        ("in einer halben Stunde", "um 9:30 Uhr"),
        ("in anderthalb Stunden", "um 10:30 Uhr"),
        ("übermorgen um 8:00 Uhr", "am Donnerstag um 8:00 Uhr"),
        ("Sonnabend um zehn", "am Samstag um 10:00 Uhr"),
        ("am 3.4. um 10", "am Samstag, dem 3. April um 10:00 Uhr"),
        ("nächste Woche Mittwoch um 14:30", "am Mittwoch, dem 10. März um 14:30 Uhr"),
        ("werktags um halb acht", "montags bis freitags um 7:30 Uhr"),
        ("alle zwei Wochen montags um acht", "jeden zweiten Montag um 8:00 Uhr"),
    ],
)
def test_times(talk, said, read_back):
    assert talk(f"Erinnere mich {said} an den Müll").reply == f"Okay, ich erinnere dich {read_back} an den Müll."


@pytest.mark.parametrize(
    "said", ["nach der Schule", "morgens und abends um acht", "morgen um halb acht, nicht um acht,"]
)
def test_a_time_that_is_unclear_is_asked_about(talk, said):
    assert talk(f"Erinnere mich {said} an die Tropfen").reply.endswith("Wann soll ich dich erinnern?")


@pytest.mark.parametrize(
    ("turns", "reply"),
    [
        ("Stell einen Nudeltimer auf siebeneinhalb Minuten", "Nudel-Timer für 7 Minuten und 30 Sekunden gestellt."),
        ("Timer stellen / Eine Viertelstunde / Wie lange noch?", "Der 15-Minuten-Timer läuft noch 15 Minuten."),
        ("Setz Milch auf die Liste, aber laktosefreie", "Soll ich Milch auf die Liste setzen?"),
        ("Wecker auf sieben", "Dein Wecker klingelt morgen um 7:00 Uhr."),
        ("Weck Leo morgen um zehn vor sieben", "Der Wecker von Leo klingelt morgen um 6:50 Uhr."),
        ("Wie spät ist es? / Und in Tokio?", "Es ist 18:00 Uhr in Tokio."),
        ("Wie viele Tage noch bis Weihnachten?", "Noch 297 Tage bis Freitag, den 24. Dezember."),
        ("1,5 plus 2.000", "1,5 plus 2.000 ergibt 2.001,5."),
        ("Was sind 200 Grad Celsius in Fahrenheit?", "200 Grad Celsius ergibt 392 Grad Fahrenheit."),
        (
            "Erstelle eine Liste namens Camping / Füg zur Liste Camping Zelt hinzu",
            "Zelt in „Camping-Liste“ eingetragen.",
        ),
        ("Sag überall, das Essen ist fertig", "Okay, ich sage es durch."),
        ("Guten Morgen", "Guten Morgen, Mama."),
        ("Wie stelle ich einen Timer?", "Du könntest sagen: „Stell einen Timer auf zehn Minuten“"),
        (
            "Wir brauchen Reis / Bestell die Einkaufsliste",
            "Wartet darauf, dass ein Erwachsener es in der App freigibt.",
        ),
        ("Sag Leo, dass ich komme / Leo: Hallo / Hat Leo meine Nachricht gehört?", "um 9:00 Uhr gehört."),
        (
            "Füg Papa ab 7:45 zur Morgenroutine hinzu / Füg Katze füttern zur Routine hinzu, fünf Minuten / "
            "Wir müssen morgen um halb neun los / Bestätige den Plan / Ja",
            "Bestätigt. Der Plan: Aufbruch um 8:30 Uhr morgen.",
        ),
    ],
)
def test_each_skill_answers(talk, turns, reply):
    assert talk(turns).reply.endswith(reply)


@pytest.mark.parametrize(
    ("turns", "items"),
    [
        ("Kannst du Äpfel und zwei Liter Milch auf den Einkaufszettel schreiben?", "Brot, Äpfel und zwei Liter Milch"),
        ("Die Butter ist alle / Und Eier / Nein, Käse", "Brot, Butter und Käse"),
        ("Füg zu meiner Liste Milch hinzu", "Brot und Milch"),
        ("Füg dem Einkaufszettel Eier hinzu", "Brot und Eier"),
        ("Setz Milch, nein, Sahne auf die Einkaufsliste", "Brot und Sahne"),
        ("Wir brauchen Äpfel / Hak den Apfel ab", "Brot"),
        ("Wir brauchen Milch / Milch brauchen wir nicht mehr", "Brot"),
        ("Wir brauchen Milch / Nimm die Milch wieder runter von der Liste", "Brot"),
        ("Wir brauchen keine Milch", "Brot"),
        ("Setz Milch, aber keine Butter auf die Einkaufsliste", "Brot"),
        ("Lösch alles außer Brot von der Einkaufsliste", "Brot"),
        ("Wir brauchen mehr Zeit", "Brot"),
        ("Wir brauchen dringend einen Arzt / Nein", "Brot"),
    ],
)
def test_the_shopping_list(talk, turns, items):
    asked = talk(f"Setz Brot auf die Einkaufsliste / {turns} / Was steht auf der Einkaufsliste?")
    assert asked.reply == f"In „Einkaufsliste“ steht: {items}."


@pytest.mark.parametrize(
    ("turns", "is_raised"),
    [
        ("Es brennt!", True),
        ("Das Fett brennt!", True),
        ("ich hab so schmerzen in der brust", True),
        ("Oma ist umgefallen und sagt nichts mehr!", True),
        ("Leo hat Spülmittel getrunken", True),
        ("Sag Papa, dass Oma keine Luft kriegt", True),
        ("Ich bin hingefallen / Ja", True),
        ("Ich brauche dringend Hilfe / Nicht warten, schnell!", True),
        ("Hilfe! / Nein", False),
        ("Es brennt noch Licht im Keller", False),
        ("Die Milch ist umgekippt", False),
        ("Oma ist letztes Jahr gestürzt", False),
    ],
)
def test_an_emergency(talk, turns, is_raised):
    assert talk(turns).reply.startswith(ALARM) == is_raised


def test_whatever_the_house_suggests_saying_is_understood(talk, shared_hub):
    language = shared_hub.host.skills.language
    refusal = language.replies["cannot"]
    suggested = [examples[0] for examples in language.examples.values()]
    assert len(suggested) > 20
    assert [
        each for each in suggested if shared_hub.say("Mama", each, household="tries").reply.startswith(refusal)
    ] == []
