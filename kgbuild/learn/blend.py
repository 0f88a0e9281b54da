"""Weighs the encoder against a relation's other factors, on documents that the encoder was not taught from."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import entr, expit

from kgbuild.inference.arrays import Floats
from kgbuild.learn.examples import BIAS, Example, Weights, is_held_out
from kgbuild.schema.claims import LEVELS, LOWEST, PREFIX, PROPOSED, UNREAD, claim_feature

FEWEST = 10  # held-out candidates of each truth; with fewer the encoder gets no say
_L2 = 2.0


class Fit(NamedTuple):
    """Of one relation."""

    examples: Sequence[Example]
    weights: Weights
    held_out: dict[str, float]  # each labelled candidate's score without its document's labels


class _Mix(NamedTuple):
    others: float
    encoder: float
    proposed: float
    bias: float


def without_encoder(examples: Sequence[Example]) -> list[Example]:
    """What the other factors learn from. Where the encoder was taught, its proposals give the labels away."""
    return [
        one._replace(features=tuple(name for name in one.features if not name.startswith(PREFIX)))
        for one in examples
        if PROPOSED not in one.features
    ]


def blended(fits: Mapping[str, Fit], labelled: Sequence[str], ruled: Sequence[str]) -> dict[str, Fit]:
    """The encoder learned some relations from labels, and others from rules. The first share one mix."""
    read = {name for name, fit in fits.items() if not any(UNREAD in one.features for one in fit.examples)}
    inputs = {name: _inputs(name, fits[name]) for name in read & {*labelled, *ruled}}
    mixes = {name: _from_rules(inputs[name]) for name in ruled if name in read}
    if names := [name for name in labelled if name in read]:
        rows = [(row, one.label) for name in names for one, row in inputs[name] if one.label is not None]
        mixes |= dict.fromkeys(names, _from_labels(rows))
    return {
        name: _mixed(name, fit, mix, inputs[name]) if (mix := mixes.get(name)) else fit for name, fit in fits.items()
    }


def _inputs(relation: str, fit: Fit) -> list[tuple[Example, _Mix]]:
    levels = {claim_feature(relation, level): level for level in LEVELS}
    return [
        (
            one,
            _Mix(
                fit.held_out[one.id] if one.id in fit.held_out else one.scored(fit.weights)[0],
                max(map(levels.__getitem__, levels.keys() & one.features), default=LOWEST),
                PROPOSED in one.features,
                1.0,
            ),
        )
        for one in fit.examples
        if is_held_out(one.doc)
    ]


def _regress(inputs: Floats, truth: Floats, centre: Sequence[float]) -> tuple[Floats, float]:
    """The coefficients, of which the first is not negative, and the loss."""

    def loss(point: Floats) -> tuple[float, Floats]:
        scores, away = inputs @ point, point - centre
        value = np.logaddexp(0, scores).sum() - truth @ scores + _L2 * away @ away / 2
        return value, inputs.T @ (expit(scores) - truth) + _L2 * away

    found = minimize(loss, centre, jac=True, bounds=[(0, None)] + [(None, None)] * (len(centre) - 1))
    return found.x, found.fun


def _from_labels(rows: Sequence[tuple[_Mix, bool]]) -> _Mix | None:
    truth = np.array([label for _, label in rows], float)
    if min(truth.sum(), (1 - truth).sum()) < FEWEST:
        return None
    return _Mix(*_regress(np.array([row for row, _ in rows], float), truth, _Mix(1, 0, 0, 0))[0].tolist())


def _from_rules(rows: Sequence[tuple[Example, _Mix]]) -> _Mix | None:
    """No label says who is right. The encoder gets up to half the say, as far as it foretells the other factors."""
    inputs = np.array([row for _, row in rows], float).reshape(-1, 4)
    truth = expit(inputs[:, 0])
    if min((truth > 0.5).sum(), (truth < 0.5).sum()) < FEWEST:
        return None
    (slope, bias), loss = _regress(inputs[:, [1, 3]], truth, (0.0, 0.0))
    worst, best = ((entr(one) + entr(1 - one)).sum() for one in (np.full_like(truth, truth.mean()), truth))
    share = max(0.0, float((worst - loss) / (worst - best))) / 2
    return _Mix(1 - share, share * float(slope), 0.0, share * float(bias))


def _mixed(relation: str, fit: Fit, mix: _Mix, inputs: Sequence[tuple[Example, _Mix]]) -> Fit:
    weights = {name: mix.others * value for name, value in fit.weights.items()}
    weights |= {claim_feature(relation, level): mix.encoder * (level - LOWEST) for level in LEVELS}
    weights |= {PROPOSED: mix.proposed, BIAS: weights.get(BIAS, 0.0) + mix.bias + mix.encoder * LOWEST}
    fair = {one.id: float(np.dot(mix, row)) for one, row in inputs if one.label is not None}
    return Fit(fit.examples, {name: round(value, 4) for name, value in weights.items()}, fit.held_out | fair)
