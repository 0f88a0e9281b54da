"""Learns weights by maximising the likelihood of the evidence, under a Gaussian prior around the given weights."""

from typing import NamedTuple

import numpy as np

from kgbuild.inference import exact
from kgbuild.inference.arrays import Flags, Floats, Ints, connected_components
from kgbuild.inference.elimination import partition
from kgbuild.inference.gibbs import Chains
from kgbuild.inference.graph import FactorGraph
from kgbuild.inference.model import Model, condition

DEFAULT_L2 = 1.0
L2_LADDER = 4.0 ** np.arange(4, -3, -1)
FEWEST_HELD_OUT, ENOUGH_HELD_OUT = 10, 500
_STEP_PRICE = 1.0  # nats
FOLDS = 5
STOCHASTIC_STEPS = 400


class Learned(NamedTuple):
    weights: Floats
    l2: float


class _LogPartition:
    """log Z of a model and its gradient. A part that is sampled is estimated in the gradient, and not in log Z."""

    def __init__(self, model: Model, seed: int) -> None:
        self.model = model
        _, self.sampled, self.plan = partition(model)
        self.chains = Chains(model, self.sampled, seed) if self.sampled.any() else None

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        model, biases = self.model, self.model.biases(weights)
        marginals, expectations, log_z = exact.solve(self.plan, model.state_starts, model.joints, biases, weights)
        if self.chains:
            self.chains.reweigh(biases, weights)
            marginals += self.chains.marginals(self.chains.run(2, self.sampled).mean(1) / 2)
            expectations += self.chains.expectations()
        return log_z + float((model.constants * weights).sum()), model.statistics(marginals, expectations)


class _Loss:
    """The negative log-likelihood of the evidence in some components."""

    def __init__(self, graph: FactorGraph, included: Flags, seed: int) -> None:
        self.free = _LogPartition(condition(graph, np.zeros_like(included), included), seed)
        self.clamped = _LogPartition(condition(graph, graph.observed, included), seed + 1)
        self.stochastic = bool(self.free.chains or self.clamped.chains)
        terms, joints, count = self.free.model.terms, self.free.model.joints, len(graph.weights)
        uses = np.bincount(terms.weights, terms.amounts**2, count) + 4 * np.bincount(joints.weights, minlength=count)
        self.curvature = uses / 4  # roughly the most that it can be

    def __call__(self, weights: Floats) -> tuple[float, Floats]:
        (free, expected), (clamped, seen) = self.free(weights), self.clamped(weights)
        return free - clamped, expected - seen


def learn(
    graph: FactorGraph,
    l2: float | None = None,
    *,
    stiffness: Floats | None = None,
    groups: Ints | None = None,
    start: Floats | None = None,
    unchosen_l2: float = DEFAULT_L2,
    tolerance: float = 1e-8,
    seed: int = 0,
) -> Learned:
    """The penalty on a weight is l2 x stiffness x (its distance from the graph's weight)^2 / 2.

    With no `l2`, the one that best predicts held-out evidence is taken, or `unchosen_l2` where there is too little.
    Variables of one group are held out together.
    """
    if graph.fixed.all() or not graph.observed.any():
        return Learned(graph.weights, l2 or 0.0)
    count = len(graph.observed)
    components = connected_components(count, graph.factors.starts, graph.factors.variables)
    taught = (np.bincount(components, graph.observed, count) > 0)[components]
    stiffness = np.ones(len(graph.weights)) if stiffness is None else stiffness
    start = graph.weights if start is None else np.where(graph.fixed, graph.weights, start)
    loss = _Loss(graph, taught, seed)
    if l2 is None:
        groups = np.random.default_rng(seed).integers(FOLDS, size=count) if groups is None else groups
        l2 = _choose_l2(graph, taught & ~loss.free.sampled, groups[components] % FOLDS, stiffness) or unchosen_l2
    return Learned(_minimise(loss, graph, l2 * stiffness, start, tolerance), l2)


def _choose_l2(graph: FactorGraph, usable: Flags, folds: Ints, stiffness: Floats) -> float | None:
    sizes = np.bincount(folds, graph.observed & usable, FOLDS)
    if sizes.sum() - sizes.max() < FEWEST_HELD_OUT:
        return None
    # One fold says enough of much evidence; of little, all take their turn.
    turns = [fold for fold in range(FOLDS) if sizes[fold] and sizes[:fold].sum() < ENOUGH_HELD_OUT]
    splits = [[_Loss(graph, usable & part, 0) for part in (folds != fold, folds == fold)] for fold in turns]
    fits, losses = [graph.weights] * len(splits), list[float]()
    for step, l2 in enumerate(L2_LADDER):
        fits = [_minimise(split[0], graph, l2 * stiffness, fit, 1e-5) for split, fit in zip(splits, fits, strict=True)]
        # A weaker penalty has to earn its place, or luck in a few labels would undo what was known before.
        losses.append(sum(split[1](fit)[0] for split, fit in zip(splits, fits, strict=True)) + step * _STEP_PRICE)
        if len(losses) > 2 and losses[-1] > losses[-2]:
            break
    best = int(np.argmin(losses))
    if best in (0, len(losses) - 1):
        return float(L2_LADDER[best])
    # The low point of a parabola through the best three, so that the choice does not jump with the data.
    before, at, after = losses[best - 1 : best + 2]
    return float(L2_LADDER[best] * 4 ** ((after - before) / (2 * (before - 2 * at + after))))


def _minimise(loss: _Loss, graph: FactorGraph, penalties: Floats, start: Floats, tolerance: float) -> Floats:
    from scipy.optimize import minimize  # slow to import, and most updates learn nothing

    moving = np.flatnonzero(~graph.fixed & (loss.curvature > 0))
    weights, centre, penalties = graph.weights.copy(), graph.weights[moving], penalties[moving]
    if not len(moving):
        return weights
    # In these units common and rare features are about equally steep.
    units = 1 / np.sqrt(penalties + loss.curvature[moving] / 8)

    def objective(point: Floats) -> tuple[float, Floats]:
        distance = point * units
        weights[moving] = centre + distance
        value, gradient = loss(weights)
        return value + float((penalties * distance**2).sum()) / 2, (gradient[moving] + penalties * distance) * units

    point = (start[moving] - centre) / units
    if loss.stochastic:
        # Adam on persistent chains, averaged over the second half.
        momentum, scale, total = np.zeros_like(point), np.zeros_like(point), np.zeros_like(point)
        steps = min(STOCHASTIC_STEPS, 100 + 10 * len(moving))
        for step in range(1, steps + 1):
            gradient = objective(point)[1]
            momentum += 0.2 * (gradient - momentum)
            scale += max(0.05, 1 / step) * (gradient**2 - scale)
            point = point - 0.1 / (1 + step / 25) * momentum / (np.sqrt(scale) + 1e-9) / units
            total += point * (2 * step > steps)
        point = total / (steps / 2)
    else:
        options = {"maxiter": 500, "ftol": tolerance, "gtol": 1e-6, "maxcor": 6}
        point = minimize(objective, point, jac=True, method="L-BFGS-B", options=options).x
    weights[moving] = centre + point * units
    return weights
