from prometheus_client.parser import text_string_to_metric_families

from relaycore import Provider
from tests.support.family import plugin

SECRET = "a secret of some length"


class Failing:
    def respond(self, prompt):
        raise RuntimeError


def test_stages_are_counted_for_the_holder_of_the_token_and_nobody_is_named(make_hub):
    failing = plugin([Provider("llm", "failing", lambda setup: Failing())])
    hub = make_hub(failing, llm="sentences,failing", metrics_token=SECRET)
    hub.say("Dad", "Tell Hannah to eat")
    hub.say(None, "Sing")
    assert {hub.client(token).get("/metrics").status_code for token in (None, hub.token(), SECRET[:-1])} == {401}
    assert hub.client(SECRET).post("/turn", json={"text": "Hello"}).status_code == 401

    text = hub.client(SECRET).get("/metrics").text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    values = {(each.name, *sorted(each.labels.values())): each.value for each in samples}
    assert values["relay_stage_seconds_count", "llm", "typed"] == 2
    assert values["relay_stage_failures_total", "failed", "llm"] == 1
    assert values["relay_turns_total", "confirmed", "typed"] == values["relay_turns_total", "typed", "unknown"] == 1
    assert not any(word in text for word in ("Dad", "Hannah", "home"))
