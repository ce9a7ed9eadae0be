from relaycore.inputs import limits


def test_one_task_too_many_is_refused_in_plain_words(family):
    for number in range(limits.ROUTINE_TASKS + 1):
        last = family.call("Mom", "set_routine_task", task=f"Task {number}", minutes=1, is_new=True)
    assert (last.refusal, last.text) == ("too_many", f"A routine can have at most {limits.ROUTINE_TASKS} tasks.")
