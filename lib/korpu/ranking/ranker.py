"""From candidates' features to a ranking with calibrated probabilities.

A small network sifts each word's candidates, an ensemble orders the survivors, and a last small network
turns the ensemble's scores into the probability that a candidate is a right translation.
"""

from dataclasses import dataclass

import numpy as np

from korpu.ranking.network import (
    MASKED,
    Lists,
    Network,
    Schedule,
    any_right_loss,
    each_item_loss,
    fit_network,
    shares,
    sigmoid,
)
from korpu.ranking.relatives import stacked
from korpu.threads import parallel_map, serial_blas

SHORTLIST = 24
MEMBERS = 6
SIFTER = Schedule(hidden=(24,), epochs=2, rate=0.008)
MEMBER = Schedule(hidden=(64, 32), epochs=14, decay=0.5)
CALIBRATOR = Schedule(hidden=(8,), epochs=6, fewest_steps=600, rate=0.02, decay=0.0)
CALIBRATED_PLACES = 10


@dataclass(frozen=True, eq=False)
class Ranker:
    sifter: Network
    members: list[Network]
    calibrator: Network

    def rank(self, features: np.ndarray, present: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each list's shortlisted places, best first, and their probabilities: 0 where a list runs out."""
        places, features, present = _shortlist(self.sifter, features, present)
        scores = np.mean([member.scores(features, present) for member in self.members], axis=0)
        order = np.argsort(-scores, kind="stable")
        return np.take_along_axis(places, order, 1), _calibrated(
            self.calibrator, np.take_along_axis(scores, order, 1)
        )


@dataclass(frozen=True, eq=False)
class Trial:
    """How each list was ranked by the one member that never trained on it."""

    right: np.ndarray
    probabilities: np.ndarray


def fit_ranker(lists: Lists, random: np.random.Generator) -> tuple[Ranker, Trial]:
    everything = random.permutation(len(lists.labels))
    sifter = fit_network(lists, everything, any_right_loss, SIFTER, random)
    places, features, present = _shortlist(sifter, lists.features, lists.present)
    short = Lists(features, present, np.take_along_axis(lists.labels, places, 1))

    scores = np.empty(present.shape, np.float32)

    def fit_member(job: tuple[np.ndarray, np.random.Generator]) -> Network:
        held_out, own_random = job
        member = fit_network(short, np.setdiff1d(everything, held_out), any_right_loss, MEMBER, own_random)
        scores[held_out] = member.scores(features[held_out], present[held_out])
        return member

    with serial_blas():
        jobs = zip(np.array_split(everything, MEMBERS), random.spawn(MEMBERS), strict=True)
        members = list(parallel_map(fit_member, jobs))
    order = np.argsort(-scores, kind="stable")
    scores, right = np.take_along_axis(scores, order, 1), np.take_along_axis(short.labels, order, 1)

    leading = slice(None), slice(CALIBRATED_PLACES)
    outcomes = Lists(_confidence_features(scores)[leading], scores[leading] > MASKED / 2, right[leading])
    # The trial's probabilities, too, come from calibrators that never saw the word.
    probabilities, halves = np.empty(scores.shape), np.array_split(everything, 2)
    for seen, unseen in (halves, halves[::-1]):
        probabilities[unseen] = _calibrated(
            fit_network(outcomes, seen, each_item_loss, CALIBRATOR, random), scores[unseen]
        )
    calibrator = fit_network(outcomes, everything, each_item_loss, CALIBRATOR, random)
    return Ranker(sifter, members, calibrator), Trial(right, probabilities)


def _shortlist(
    sifter: Network, features: np.ndarray, present: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    scores = sifter.scores(features, present)
    places = np.argsort(-scores, kind="stable")[:, :SHORTLIST]
    rows = np.arange(len(places))[:, None]
    return places, features[rows, places], present[rows, places]


def _confidence_features(ranked_scores: np.ndarray) -> np.ndarray:
    share = np.clip(shares(ranked_scores), 1e-5, 1 - 1e-5)
    return stacked(
        [np.log(share / (1 - share)), np.clip(ranked_scores, -12, 12), np.arange(share.shape[1]) == 0]
    )


def _calibrated(calibrator: Network, ranked_scores: np.ndarray) -> np.ndarray:
    present = ranked_scores > MASKED / 2
    probabilities = sigmoid(calibrator.scores(_confidence_features(ranked_scores), present))
    return np.minimum.accumulate(np.maximum(probabilities, 1e-6) * present, axis=1)
