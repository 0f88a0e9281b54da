"""Learns the weights of linking from labelled links."""

from array import array
from collections.abc import Iterable

import numpy as np

from kgbuild.inference.arrays import starts_of
from kgbuild.inference.graph import FactorGraph, Factors, Function
from kgbuild.inference.learning import learn
from kgbuild.link.choice import Choice
from kgbuild.link.model import DEFAULT_WEIGHTS

_L2 = 1.0


def learn_weights(choices: Iterable[Choice], seed: int) -> dict[str, float]:
    """Maximises the pseudo-likelihood: that of each labelled name, given the others."""
    numbers = {name: number for number, name in enumerate(DEFAULT_WEIGHTS)}
    sizes, evidence = list[int](), list[float]()
    variables, values, weights, strengths = array("i"), array("i"), array("i"), array("d")
    for choice in choices:
        field, owners = choice.field, choice.field.owners
        truth = np.array([one.entity == choice.names[at].given for at, one in zip(owners, choice.options, strict=True)])
        labelled = np.bincount(owners, truth) > 0
        others = np.where(labelled[owners], truth, field.beliefs()).astype(np.float32)
        joint = {name: (matrix @ others).tolist() for name, matrix in choice.pairs.features.items()}
        for variable in np.flatnonzero(labelled & (np.diff(field.starts) > 1)):
            states = range(field.starts[variable], field.starts[variable + 1])
            for value, state in enumerate(states):
                features = choice.options[state].features | {name: sums[state] for name, sums in joint.items()}
                for name, strength in features.items():
                    if strength:
                        variables.append(len(sizes))
                        values.append(value)
                        weights.append(numbers.setdefault(name, len(numbers)))
                        strengths.append(strength)
            sizes.append(len(states))
            evidence += truth[states].tolist()
    if not sizes:
        return DEFAULT_WEIGHTS.copy()
    functions, starts = np.full(len(weights), Function.INDICATOR, np.uint8), np.arange(len(weights) + 1)
    factors = Factors(functions, starts, np.array(variables), np.array(values), np.array(weights), np.array(strengths))
    prior = np.array([DEFAULT_WEIGHTS.get(name, 0.0) for name in numbers])
    observed, fixed = np.ones(len(sizes), bool), np.zeros(len(prior), bool)
    graph = FactorGraph(starts_of(np.array(sizes)), observed, np.array(evidence, float), factors, prior, fixed)
    learned = learn(graph, _L2, tolerance=1e-7, seed=seed).weights.round(4).tolist()
    return {
        name: value
        for name, value in zip(numbers, learned, strict=True)
        if abs(value) > 0.01 or name in DEFAULT_WEIGHTS
    }
