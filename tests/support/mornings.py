"""A routine, and short ways to draft and confirm a plan."""

from dataclasses import replace

from relaycore.household.callers import Caller
from relaycore.skills.plans import plans, reviews
from relaycore.skills.plans.planning.routine import Routine
from relaycore.skills.plans.planning.solver import solve


def morning(first="Ada", second="Ben"):
    people = [{"name": first, "free_from": "08:00"}, {"name": second, "free_from": "08:06"}]
    minutes = {"Fill the bottle": 3, "Pack the bag": 4, "Find the keys": 2, "Close the windows": 3}
    tasks = [{"name": name, "minutes": each} for name, each in minutes.items()]
    tasks[1]["after"] = tasks[0]["name"]
    tasks.append({"name": "Take out the recycling", "minutes": 3, "optional": True})
    return Routine.model_validate({"people": people, "tasks": tasks})


def draft(home, leave_by="8:12", **wish):
    question = plans.ask(home, Caller(), plans.Wish(leave_by, **wish))
    return plans.keep(home, question, solve(question.problem))


def confirm(home, caller, plan):
    return reviews.conclude(
        home, caller, reviews.begin(home, replace(caller, can_confirm=True), plan.terms.id).state, "yes"
    )
