"""Resolves conflicting votes by the estimated accuracy of the rules that cast them."""

from collections import Counter
from collections.abc import Iterable, Mapping

from kgbuild.learn.odds import logit, sigmoid

Votes = tuple[tuple[str, bool], ...]

_TRUST = 20  # votes' worth of belief in a rule's declared accuracy
_ROUNDS = 20


def belief(votes: Votes, accuracies: Mapping[str, float]) -> float:
    return sigmoid(sum(logit(accuracies[rule]) * (1 if label else -1) for rule, label in votes))


def estimate_accuracies(cast: Iterable[Votes], declared: Mapping[str, float]) -> dict[str, float]:
    """Expectation-maximisation over where rules agree and conflict. A lone vote is as right as its rule declares."""
    patterns, accuracies = Counter(cast), dict(declared)
    for _ in range(_ROUNDS):
        right, total = {rule: _TRUST * declared[rule] for rule in declared}, dict.fromkeys(declared, _TRUST)
        for votes, count in patterns.items():
            true = belief(votes, accuracies if len(votes) > 1 else declared)
            for rule, label in votes:
                right[rule] += count * (true if label else 1 - true)
                total[rule] += count
        accuracies = {rule: min(max(right[rule] / total[rule], 0.51), 0.99) for rule in declared}
    return accuracies
