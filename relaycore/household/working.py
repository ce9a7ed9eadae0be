"""What the worker asks and reports as it carries tasks out. A task is leased to one attempt at a time."""

from dataclasses import dataclass, replace
from datetime import timedelta

from relaycore.household import people, tasks, threads
from relaycore.household.errand_records import Order, Sending, Task, TaskState, Wall
from relaycore.household.home import Home
from relaycore.household.records import Words

#: A worker that has not renewed its lease for this long is taken to be dead.
LEASE = timedelta(seconds=20)
#: An order that has brought its worker down this often will do so again.
_MOST_ATTEMPTS = 12


@dataclass(frozen=True, repr=False)
class Job:
    task: Task
    requester: str
    #: The id of the member whose browser profile is used.
    approver: str | None
    words: str


def due(home: Home) -> list[Job]:
    """End the tasks that can no longer be done, and give those that can start."""
    jobs = []
    for task in list(home.tasks.values()):
        if task.state == "running" and task.leased_until and task.leased_until > home.now:
            continue
        if task.state == "running" and isinstance(task.action, Sending):
            # It may have gone out, and nothing can be read back to find out.
            tasks.move(home, None, task, "unsure", "failed")
        elif task.expires_at <= home.now:
            tasks.move(home, None, task, "expired", "expired")
        elif tasks.is_outdated(home, task):
            tasks.move(home, None, task, "void", "voided")
        elif task.state in ("cleared", "running"):
            jobs.append(_job(home, task))
    return jobs


def begin(home: Home, offered: Job) -> Job | None:
    """Take the task, unless anything about it has changed since it was offered."""
    if offered.task not in [each.task for each in due(home)]:
        return None
    if offered.task.attempt >= _MOST_ATTEMPTS:
        tasks.move(home, None, replace(offered.task, fault=home.language.replies["gave_up"]), "failed", "failed")
        return None
    task = replace(offered.task, attempt=offered.task.attempt + 1, leased_until=home.now + LEASE)
    return _job(home, tasks.move(home, None, task, "running", None))


def hold_for_approval(home: Home, offered: Job) -> None:
    """The adviser can do this, and nothing else."""
    if home.tasks.get(offered.task.id) == offered.task:
        tasks.ask_approval(home, None, offered.task, "why_adviser")


def renew(home: Home, job: Job) -> bool:
    """False if the task was cancelled, or given to another attempt."""
    if task := _held(home, job):
        home.tasks.update(task.id, replace(task, leased_until=home.now + LEASE))
    return task is not None


def pause(home: Home, job: Job, wall: Wall) -> None:
    if task := _held(home, job):
        tasks.move(home, None, replace(task, wall=wall), "needs_person", "stopped")


def finish(home: Home, job: Job, state: TaskState, fault: str = "", screenshot: str | None = None) -> None:
    if not (task := _held(home, job)):
        return
    if screenshot:
        home.screenshots.put(task.id, screenshot, home.now + tasks.REMEMBERED)
    tasks.move(
        home,
        None,
        replace(task, fault=fault, has_screenshot=bool(screenshot)),
        state,
        "finished" if state == "done" else "failed",
    )
    if state == "done" and isinstance(task.action, Order) and (saved := home.thread_states.get(task.thread or "")):
        items = tuple(replace(each, is_done=each.is_done or each.text in task.action.items) for each in saved.items)
        history = (*saved.history, threads.event(home, None, "ticked", home.language.series([*task.action.items])))
        home.thread_states.update(task.thread or "", replace(saved, items=items, history=history))


def _held(home: Home, job: Job) -> Task | None:
    task = home.tasks.get(job.task.id)
    return task if task and (task.state, task.attempt) == ("running", job.task.attempt) else None


def _job(home: Home, task: Task) -> Job:
    approver = people.by_id(home, task.approval.given_by if task.approval else None)
    words = home.words.get(task.id, Words("")).text
    return Job(task, people.called_or_someone(home, task.requester), approver.id if approver else None, words)
