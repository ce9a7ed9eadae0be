from relaycore.testing import SkillContract


class TestPets(SkillContract):
    name = "pets"
    examples = (("I fed the dog", "note_feeding"), ("Has anyone fed the dog?", "last_feeding"))
    paraphrases = (("I gave the cat its food", "note_feeding"), ("Has the dog been fed?", "last_feeding"))

    def test_a_feeding_is_remembered_for_a_day(self):
        self.say("Leo", "I fed the dog")
        self.wait(hours=23)
        assert self.say("Mom", "Has anyone fed the dog?") == "Leo fed the dog yesterday at 9:00 AM."
        self.wait(hours=1)
        assert self.say("Mom", "Has anyone fed the dog?").startswith("Nobody")
