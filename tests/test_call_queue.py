import threading
import time

import anyio
import pytest

from relaycore import give_way
from relaycore.call_queue import CallQueue

pytestmark = pytest.mark.anyio


async def until(event):
    assert await anyio.to_thread.run_sync(event.wait, 30)


async def test_long_work_gives_way_to_a_request_and_is_done_afterwards():
    queue, log, has_begun = CallQueue(), [], threading.Event()

    def long_talk():
        log.append("talk begins")
        has_begun.set()
        while "request" not in log:
            give_way()
            time.sleep(0.001)
        log.append("talk ends")

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(queue.run, long_talk, 30)
        await until(has_begun)
        await queue.run(lambda: log.append("request"))
    assert log == ["talk begins", "request", "talk begins", "talk ends"]


async def test_calls_go_by_rank_then_by_arrival_and_one_whose_caller_has_gone_is_never_made():
    queue, log, may_end = CallQueue(), [], threading.Event()
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(queue.run, may_end.wait)
        for name, rank in [("talk", 5), ("first", 0), ("second", 0)]:
            tasks.start_soon(queue.run, lambda name=name: log.append(name), rank)
        await anyio.wait_all_tasks_blocked()
        with anyio.move_on_after(0.01):
            await queue.run(lambda: log.append("abandoned"))
        await anyio.wait_all_tasks_blocked()
        may_end.set()
    assert log == ["first", "second", "talk"]


@pytest.mark.parametrize("error", [ValueError, StopIteration, SystemExit])
async def test_whatever_a_call_raises_fails_only_that_call(error):
    def fail():
        raise error

    queue = CallQueue()
    with pytest.raises((ValueError, RuntimeError)):
        await queue.run(fail)
    assert await queue.run(lambda: "next") == "next"


def test_giving_way_does_nothing_outside_a_server():
    assert give_way() is None
