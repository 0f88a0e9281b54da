"""Learns one relation's feature weights: first from rules' votes, and then from labels."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np

from kgbuild.inference.arrays import Floats
from kgbuild.inference.graph import FactorGraph, Factors
from kgbuild.inference.learning import FEWEST_HELD_OUT, learn
from kgbuild.learn.examples import ANY_POSITIVE, BIAS, VOTE, Example, Weights, distinct, group_of, vote_feature
from kgbuild.learn.odds import logit, sigmoid
from kgbuild.learn.votes import belief, estimate_accuracies

WEAK_L2 = 4.0
SMALLEST_WEIGHT = 0.01  # a smaller one gets no node
_LOOSE = 0.1  # the bias and the votes are few, and need less holding back than words do
_FOLDS = 3
_TOLERANCE = 1e-6  # of the loss; this leaves 99% of the probabilities within 0.004 of their optimum
_FEW = 10  # positives; from fewer, the text cannot tell what else is like them


class _Regression:
    """Rows of features, each with the probability to fit, as a factor graph of one-variable factors."""

    def __init__(self, rows: Sequence[Sequence[str]], centre: Mapping[str, float], fewest: int = 1) -> None:
        counts = Counter(chain.from_iterable(rows))
        self.centre = dict(centre)
        self.names = sorted(name for name, count in counts.items() if count >= fewest or name in centre)
        numbers = {name: number for number, name in enumerate(self.names)}
        columns = np.fromiter(map(numbers.get, chain.from_iterable(rows), repeat(-1)), np.int64, counts.total())
        self.rows = np.repeat(np.arange(len(rows)), list(map(len, rows)))[columns >= 0]
        self.columns, self.count = columns[columns >= 0], len(rows)
        self.prior = np.array([centre.get(name, 0.0) for name in self.names])
        self.is_vote = np.array([name.startswith(VOTE) for name in self.names], bool)
        self.stiffness = np.where(self.is_vote | [name == BIAS for name in self.names], _LOOSE, 1.0)

    def fit(
        self, truth: Floats, l2: float | None, start: Floats | None = None, only_votes: bool = False, **options: Any
    ) -> tuple[Floats, float]:
        """Rows whose truth is NaN are left out."""
        fixed = ~self.is_vote & only_votes
        graph = FactorGraph.boolean(truth, Factors.features(self.rows, self.columns), self.prior, fixed)
        return learn(graph, l2, stiffness=self.stiffness, start=start, **options)

    def vector(self, weights: Mapping[str, float]) -> Floats:
        return np.array([weights.get(name, 0.0) for name in self.names])

    def scores(self, values: Floats) -> Floats:
        return np.bincount(self.rows, values[self.columns], self.count).astype(float)

    def weights(self, values: Floats) -> Weights:
        merged = self.centre | dict(zip(self.names, values.round(4).tolist(), strict=True))
        return {name: value for name, value in merged.items() if abs(value) >= SMALLEST_WEIGHT}


def default_weights(accuracies: Mapping[str, float], prior: float) -> Weights:
    """With nothing learned, a candidate has the prior until a rule votes for it, and then that rule's accuracy."""
    weights = {BIAS: logit(prior), ANY_POSITIVE: -logit(prior)}
    for rule, accuracy in accuracies.items():
        weights |= {vote_feature(rule, True): logit(accuracy), vote_feature(rule, False): -logit(accuracy)}
    return weights


def from_votes(examples: Sequence[Example], declared: Mapping[str, float], prior: float, start: Weights) -> Weights:
    examples = distinct(one._replace(label=None) for one in examples)
    accuracies = estimate_accuracies((one.votes for one in examples if one.votes), declared)
    weights = default_weights(accuracies, prior)
    if not any(label for one in examples for _, label in one.votes):
        return weights
    truth = np.array([_weak_truth(one, accuracies, prior) for one in examples])
    # The text learns without seeing the votes, and half the time without the words that caused them.
    text = _Regression([(BIAS, *_masked(one)) for one in examples], weights, fewest=2)
    values, _ = text.fit(truth, WEAK_L2, text.vector(start or weights), tolerance=_TOLERANCE)
    # No vote is no verdict: where the text reads like the positives, the rules may just have missed it.
    unvoted = np.array([not one.votes for one in examples])
    positives = [one for one in examples if any(label for _, label in one.votes)]
    boost = 2 * len(positives) / (len(positives) + _FEW)
    missed = np.clip(boost * np.vectorize(sigmoid)(text.scores(values)) - prior, prior, 0.9)
    weights = text.weights(text.fit(np.where(unvoted, missed, truth), WEAK_L2, values, tolerance=_TOLERANCE)[0])
    # The text learned from the votes, so a vote adds only what the text does not say of such candidates already.
    weights[ANY_POSITIVE] = -float(np.mean([one.scored(weights)[1] for one in positives]))
    voted = _Regression([_all_features(one) for one in examples if one.votes], weights)
    return voted.weights(voted.fit(truth[~unvoted], WEAK_L2, only_votes=True)[0])


def from_labels(examples: Sequence[Example], prior: Weights, start: Weights) -> tuple[Weights, dict[str, float]]:
    """The weights, and for each labelled candidate the score that it gets where its own document is held out."""
    labelled = [one for one in examples if one.label is not None]
    if not labelled:
        return prior, {}
    rows = distinct(labelled)
    model = _Regression(list(map(_all_features, rows)), prior)
    truth, groups = np.array([float(bool(one.label)) for one in rows]), np.array([group_of(one.doc) for one in rows])
    # A handful of labels may teach a model that knows nothing, but must not overturn one that rules have taught.
    taught = any(name != BIAS and not name.startswith(VOTE) for name in prior)
    values, l2 = model.fit(
        truth, None, model.vector(start or prior), groups=groups, unchosen_l2=16.0 if taught else 1.0
    )
    held_out: dict[str, float] = {}
    for fold in range(_FOLDS if len(rows) >= FEWEST_HELD_OUT else 0):
        others = model.weights(model.fit(np.where(groups % _FOLDS == fold, np.nan, truth), l2, values)[0])
        held_out |= {one.id: one.scored(others)[0] for one in labelled if group_of(one.doc) % _FOLDS == fold}
    return model.weights(values), held_out or {one.id: one.scored(prior)[0] for one in labelled}


def _weak_truth(example: Example, accuracies: Mapping[str, float], prior: float) -> float:
    believed = belief(example.votes, accuracies)
    return believed if any(label for _, label in example.votes) else sigmoid(logit(prior) + logit(believed))


def _all_features(example: Example) -> tuple[str, ...]:
    return BIAS, *example.features, *example.vote_features()


def _masked(example: Example) -> Sequence[str]:
    if not example.triggers or int(example.wording, 16) % 2:
        return example.features
    return [name for name in example.features if example.triggers.isdisjoint(re.findall(r"\w+", name.lower())[1:])]
