"""Turns the evidence for values into calibrated probabilities, with one model for all attributes."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kgbuild.inference.arrays import Flags, Floats, Ints
from kgbuild.wiki.evidence import BEST, RANK, Evidence
from kgbuild.wiki.matching import Match

_RIDGE, _LOW = 0.7, 0.05
_NETWORKS = 4
_FEWEST_FOR_NETWORKS = 3000  # right values; with fewer, the model is linear


class Lesson(NamedTuple):
    evidence: Evidence
    traits: Floats
    is_right: Flags
    is_filled: Flags


def traits_of(
    evidence: Evidence, is_right: Flags, articles: Sequence[int], matches: Mapping[int, Match], examples: int
) -> Floats:
    """How an attribute and its extractor fare on these articles."""
    ours, counts = np.isin(evidence.articles, articles), np.array([len(matches[one].exact) for one in articles])
    best = evidence.figures[:, BEST]
    is_first, stated = ours & (evidence.figures[:, RANK] == 0), (counts > 0).sum()
    return np.array(
        [
            *(np.log1p(len(articles)) / 3, np.log1p(examples) / 3, (stated + 1) / (len(articles) + 2)),
            np.log((counts.sum() + 1) / (stated + 1)),
            (is_right[is_first].sum() + 1) / (is_first.sum() + 3),
            np.log((is_right[ours].sum() + 1) / (best[ours].sum() + 1)),
            (best[ours & is_right].sum() + 0.5) / (best[ours].sum() + 1),
        ],
        np.float32,
    )


def inputs(evidence: Sequence[Evidence], traits: Sequence[Floats]) -> Floats:
    """For all attributes of one class, which compete for values."""
    values, figures = (np.concatenate([getattr(one, name) for one in evidence]) for name in ("values", "figures"))
    order = np.lexsort((-figures[:, BEST], values))
    firsts, rival = np.searchsorted(values[order], values[order]), np.empty(len(order))
    others = np.minimum(firsts + (firsts == np.arange(len(order))), len(order) - 1)
    rival[order] = (
        figures[order[others], BEST] * (values[order[others]] == values[order]) * (others != np.arange(len(order)))
    )
    own = np.concatenate(
        [np.broadcast_to(its, (len(one.values), its.shape[-1])) for one, its in zip(evidence, traits, strict=True)]
    )
    return np.column_stack([figures, own, rival]).astype(np.float32)


@dataclass
class Fitness:
    """Whether an attribute applies to an article at all, as a place of death does not to the living.

    Kernel ridge regression tells how often articles like it have the attribute. Any may leave one out, so only a
    share that is low even for those that have it counts against a value.
    """

    teachers: Ints
    weights: Floats
    mean: float
    low: float

    @staticmethod
    def inverse(likeness: Floats) -> Floats:
        return np.linalg.inv(likeness + _RIDGE * np.eye(len(likeness)))

    @staticmethod
    def of(teachers: Ints, inverse: Floats, has_it: Flags) -> Fitness:
        weights = inverse @ (has_it - has_it.mean())
        held_out = has_it - weights / inverse.diagonal()
        return Fitness(teachers, weights, float(has_it.mean()), max(float(np.quantile(held_out[has_it], _LOW)), 0.05))

    def of_articles(self, likeness: Floats) -> Floats:
        return np.asarray(np.clip((likeness[:, self.teachers] @ self.weights + self.mean) / self.low, 0, 1))


@dataclass
class Weigher:
    networks: list[list[tuple[Floats, Floats]]]  # each layer's weights and biases

    def probabilities(self, rows: Floats) -> Floats:
        return np.asarray(expit(self.scores(rows)))

    def scores(self, rows: Floats) -> Floats:
        total = np.zeros(len(rows))
        for *hidden, (weights, bias) in self.networks:
            signal = rows
            for its_weights, its_biases in hidden:
                signal = np.maximum(signal @ its_weights + its_biases, 0)
            total += (signal @ weights + bias)[:, 0]
        return total / len(self.networks)


def learn_weigher(lessons: Sequence[Sequence[Lesson]], seed: int) -> Weigher:
    """From each class's lessons. An infobox that lacks an attribute does not say that a value is wrong."""
    if not any(lessons):
        return Weigher([])
    parts = (inputs([one.evidence for one in its], [one.traits for one in its]) for its in lessons if its)
    filled = [np.concatenate([one.is_filled for one in its]) for its in lessons if its]
    rows = np.concatenate([part[kept] for part, kept in zip(parts, filled, strict=True)])
    right = np.concatenate([one.is_right[one.is_filled] for its in lessons for one in its])
    return fit_weigher(rows, right, np.where(right | (rows[:, BEST] > 0.003), 1.0, 0.2), seed)


def fit_weigher(rows: Floats, right: Flags, chances: Floats, seed: int) -> Weigher:
    """Of many rows, each is drawn by its chance, and then stands for those that were not."""
    from sklearn.exceptions import ConvergenceWarning  # slow to import
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier

    if right.sum() < _FEWEST_FOR_NETWORKS:
        # One made-up row of each kind keeps a handful of examples from claiming certainty.
        blank = np.tile(rows.sum(0) / max(len(rows), 1), (2, 1))
        model = LogisticRegression(max_iter=1000).fit(np.vstack([rows, blank]), np.append(right, [False, True]))
        return Weigher([[(model.coef_.T, model.intercept_)]])
    networks, random = [], np.random.default_rng(seed)
    for number in range(_NETWORKS):
        drawn = random.random(len(rows)) < chances
        network = MLPClassifier(
            (96, 32), alpha=0.02, batch_size=256, learning_rate_init=0.002, max_iter=15, random_state=seed + number
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it is stopped early on purpose
            network.fit(rows[drawn], right[drawn], sample_weight=1 / chances[drawn])
        networks.append(list(zip(network.coefs_, network.intercepts_, strict=True)))
    # A network's last steps shift all its answers a little, which one more fit takes out.
    scores = Weigher(networks).scores(rows)
    line = LogisticRegression().fit(scores[:, None], right)
    for layers in networks:
        layers[-1] = layers[-1][0] * line.coef_[0, 0], layers[-1][1] * line.coef_[0, 0] + line.intercept_[0]
    return Weigher(networks)
