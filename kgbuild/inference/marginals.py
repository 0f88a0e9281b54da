"""Inference: exact wherever a component allows it, and sampled elsewhere."""

from typing import NamedTuple

import numpy as np

from kgbuild.inference import exact
from kgbuild.inference.arrays import Flags, Floats
from kgbuild.inference.elimination import partition
from kgbuild.inference.gibbs import Chains
from kgbuild.inference.graph import FactorGraph
from kgbuild.inference.model import condition

_IMPOSSIBLE = 1e-300


class Marginals(NamedTuple):
    probabilities: Floats  # of each state
    sampled: Flags  # the variables that could not be solved exactly
    unsettled: Flags  # those among them whose chains never agreed


def infer(graph: FactorGraph, seed: int = 0, sweeps: int | None = None) -> Marginals:
    """A caller with a deadline gives `sweeps`: sampling then takes seven times so many, settled or not."""
    certain = graph.certain()
    model = condition(graph, certain, np.ones_like(certain))
    biases, soft = model.biases(graph.weights), graph.for_states(graph.observed & ~certain)
    biases[soft] += np.log(np.maximum(graph.evidence[soft], _IMPOSSIBLE))
    components, sampled, plan = partition(model)
    probabilities = exact.solve(plan, model.state_starts, model.joints, biases, graph.weights)[0]
    unsettled = np.zeros_like(sampled)
    if sampled.any():
        chains = Chains(model, sampled, seed)
        chains.reweigh(biases, graph.weights)
        estimates, unsettled = chains.converge(components, sweeps)
        probabilities += estimates
    return Marginals(np.where(graph.for_states(certain), graph.evidence, probabilities), sampled, unsettled)
