"""Probabilities and log-odds of single values."""

import math
from collections.abc import Iterable

WITNESSES = 3
_EDGE = 1e-9


def logit(probability: float) -> float:
    bounded = min(max(probability, _EDGE), 1 - _EDGE)
    return math.log(bounded / (1 - bounded))


def sigmoid(score: float) -> float:
    return 0.5 * (1 + math.tanh(score / 2))


def support(witnesses: Iterable[tuple[float, str]]) -> float:
    """The chance that at least one sentence states a fact, from (probability, wording) pairs.

    Copies of a wording count once. Only the best few count at all: errors about one pair of names are not
    independent, and a hundred sentences that merely name both must not add up to a fact.
    """
    best: dict[str, float] = {}
    for probability, wording in witnesses:
        best[wording] = max(probability, best.get(wording, 0.0))
    return 1 - math.prod(1 - probability for probability in sorted(best.values())[-WITNESSES:])
