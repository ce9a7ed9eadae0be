"""Gives names to voices. All assignments are weighed together, so that one voice's name is evidence about the rest.

`python -m benchmarks.households` measures the effect of each constant.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relaycore.calibration import Array
from relaycore.voices.samples import Cue, Sample
from relaycore.voices.sounds import Voices


class Likelihood(NamedTuple):
    """How much likelier a cue is if the name is this voice's, or another's, than if its owner was never heard."""

    own: float
    other: float


LIKELIHOODS: dict[Cue, Likelihood] = {
    "introduced": Likelihood(1000, 0.05),
    "announced": Likelihood(5, 0.5),
    # A claim to a name that another voice has. It casts doubt on that voice, and does not support this one.
    "contested": Likelihood(1, 0.2),
    "answered": Likelihood(5, 0.35),
    "thanked": Likelihood(10, 0.2),
    "recognised": Likelihood(100, 1),
    "vouched": Likelihood(1000, 1),
    "rejoined": Likelihood(1000, 1),
    "mistaken": Likelihood(0.02, 1),
    "addressed": Likelihood(0.02, 1),
    "mentioned": Likelihood(0.15, 1),
}
#: With this much evidence of its own, in log odds, a voice keeps its name whatever other voices do or say.
_SETTLED = 6.5
#: All background voices together bring at most this much evidence to a name, in log odds.
_BACKGROUND = 5.5
#: The prior odds of a name grow with how often the voice is heard, up to a limit.
_OFTEN, _OFTEN_POWER = 10, 0.7
#: And with how much the home has heard: the more, the less likely that the name's owner is still unheard.
_UTTERANCES, _ODDS_OF_BEING_HEARD = (10, 40), (0.5, 2.0)
#: A voice that has been heard this often competes for every name, cue or no cue.
_CONTENDER = 3
#: The prior odds of a child's voice being Dad's or Grandma's.
_YOUNG_ELDER = 0.1
#: The prior odds of a second name: a title beside a given name, as Dad and Mark, or two of a kind.
_TITLE_AND_NAME, _TWO_OF_A_KIND = 0.02, 0.001
_BEAM = 128


class Evidence(NamedTuple):
    #: Those whom some cue points to. The arrays are voices by these people.
    people: list[str]
    is_title: NDArray[np.bool_]
    #: The probability that the name is the voice's.
    chances: Array
    #: The log odds of the voice's own cues in favour.
    support: Array
    #: The same, against: it has used the name to or of somebody else.
    objection: Array
    #: Samples by people: each sample's own part in the support.
    earned: Array


def weigh(samples: Sequence[Sample], voices: Voices, titled: Mapping[str, bool]) -> Evidence:
    """`titled` says, for each person, whether they go by a title such as Dad."""
    cues = [(row, cue, person) for row, sample in enumerate(samples) for cue, person in sample.cues]
    people = sorted({person for _, cue, person in cues if LIKELIHOODS[cue].own > 1 and person in titled})
    columns = {person: column for column, person in enumerate(people)}
    cues = [cue for cue in cues if cue[2] in columns]
    rows, kinds = [row for row, _, _ in cues], np.array([cue for _, cue, _ in cues], str)
    about = np.eye(len(people))[[columns[person] for _, _, person in cues]]
    own, other = np.array([LIKELIHOODS[cue] for _, cue, _ in cues], float).reshape(-1, 2).T[:, :, None]
    heard = voices.shares[rows]

    counted = about.copy()
    background = voices.is_background[voices.voice_of[rows]] & (own[:, 0] > 1)
    for limited, most in ((background, _BACKGROUND), (kinds == "contested", -np.log(LIKELIHOODS["contested"].other))):
        counted[limited] *= most / np.maximum(np.log(own / other)[limited, 0] @ about[limited], most)
    log_odds = np.log(heard * own + (1 - heard) * other).T @ counted

    is_title = np.array([titled[person] for person in people], bool)
    often = np.clip(voices.shares.sum(axis=0), 1e-3, _OFTEN) ** _OFTEN_POWER
    often[voices.is_background] = np.minimum(often[voices.is_background], 1)
    log_odds += np.log(often * np.interp(len(samples), _UTTERANCES, _ODDS_OF_BEING_HEARD))[:, None]
    log_odds += np.outer(np.log(1 - (1 - _YOUNG_ELDER) * voices.youth), is_title)
    odds, net = np.exp(np.minimum(log_odds, 100)), (heard * np.log(own)).T @ about
    for person, column in columns.items():
        if (holder := voices.holders.get(person)) is not None and net[holder, column] >= _SETTLED:
            odds[:, column] = 0
            odds[holder, column] = np.exp(min(net[holder, column], 100))
    # A name's second voice has it apart from this weighing, and so does not compete with its first.
    for person, voice in voices.pinned:
        if person in columns and voices.holders.get(person, voice) != voice:
            odds[voice, columns[person]] = 0
    earned = np.zeros((len(samples), len(people)))
    np.add.at(earned, rows, about * np.log(np.maximum(own, 1)))
    support = voices.shares.T @ earned
    odds *= (support > 1) | (voices.heard >= _CONTENDER)[:, None]
    # "Give it to Mommy": people do speak of themselves by a title.
    objects = about * ~np.outer(kinds == "mentioned", is_title)
    objection = (heard * -np.log(np.minimum(own, 1))).T @ objects
    chances = _together(odds, is_title)
    for person, voice in voices.pinned:
        if person in columns:
            chances[voice, columns[person]] = 1
    return Evidence(people, is_title, chances, support, objection, earned)


def _together(odds: Array, is_title: NDArray[np.bool_]) -> Array:
    """From each (voice, name) pair's own odds, the probability of each pair when all are weighed together."""
    voices, names = odds.shape
    # Each row is one way of naming: the voice of each name so far, with `voices` for "not heard yet".
    ways, weights = np.zeros((1, 0), int), np.ones(1)
    order = np.argsort(-odds.max(axis=0))
    for step, name in enumerate(order):
        candidates = np.flatnonzero(odds[:, name])
        second_name = np.where(is_title[order[:step]] == is_title[name], _TWO_OF_A_KIND, _TITLE_AND_NAME)
        taken = np.where(ways[:, :, None] == candidates, second_name[:, None], 1).prod(axis=1)
        extended = (weights[:, None] * np.column_stack([taken * odds[candidates, name], np.ones(len(ways))])).ravel()
        best = np.argsort(-extended)[:_BEAM]
        way, choice = np.divmod(best, len(candidates) + 1)
        ways = np.column_stack([ways[way], np.append(candidates, voices)[choice]])
        weights = extended[best] / extended[best].sum()
    chances = np.zeros((voices + 1, names))
    np.add.at(chances, (ways, order), weights[:, None])
    return chances[:voices]
