"""What is kept of a component of Boolean variables after inference, so that a change to it costs less than a rerun."""

import io
from typing import Any, NamedTuple

import numpy as np

from kgbuild.inference import worlds
from kgbuild.inference.arrays import Flags, Floats, Ints, compiled
from kgbuild.inference.elimination import partition
from kgbuild.inference.gibbs import Chains
from kgbuild.inference.graph import FactorGraph, Factors
from kgbuild.inference.marginals import infer
from kgbuild.inference.model import Joints, Model, condition
from kgbuild.inference.propagation import propagate

_SURE = 9.0  # log-odds beyond which sampling cannot tell one value from another


class Potentials(NamedTuple):
    """A graph with its evidence and weights worked in."""

    model: Model
    biases: Floats  # log-odds
    joints: Joints
    hashes: Ints  # of the joints, by which two graphs are compared

    @staticmethod
    def of(graph: FactorGraph) -> Potentials:
        model = condition(graph, graph.observed, np.ones_like(graph.observed))
        biases, joints = model.biases(graph.weights), model.joints
        tables, hashes = _scaled(joints, graph.weights)
        return Potentials(model, biases[1::2] - biases[::2], joints._replace(tables=tables), hashes)


class Snapshot(NamedTuple):
    graph: FactorGraph
    potentials: Potentials
    marginals: Floats
    worlds: Ints  # none where the component was solved exactly
    messages: Floats
    corrections: Floats  # from the log-odds that the messages give to those that were sampled
    misfit: float  # the root mean square of the same gap, in probability
    unsettled: int

    def to_bytes(self) -> bytes:
        graph, buffer = self.graph, io.BytesIO()
        np.savez(buffer, graph.truth(), graph.weights, *graph.factors, *self[2:])
        return buffer.getvalue()

    @staticmethod
    def from_bytes(data: bytes) -> Snapshot:
        arrays: list[Any] = list(np.load(io.BytesIO(data)).values())
        truth, weights, factors = arrays[0], arrays[1], Factors._make(arrays[2:8])
        graph = FactorGraph.boolean(truth, factors, weights, np.ones(len(weights), bool))
        return Snapshot._make([graph, Potentials.of(graph), *arrays[8:-2], float(arrays[-2]), int(arrays[-1])])


def take_snapshot(graph: FactorGraph, seed: int = 0) -> Snapshot:
    """Infers afresh. The graph's evidence must be hard."""
    potentials, nothing = Potentials.of(graph), np.zeros(0)
    model, joints = potentials.model, potentials.joints
    components, sampled, _ = partition(model)
    if not sampled.any():
        marginals = infer(graph).probabilities[1::2]
        return Snapshot(graph, potentials, marginals, np.zeros((0, 0), np.uint8), nothing, nothing, np.inf, 0)
    chains = Chains(model, model.free, seed)
    chains.reweigh(model.biases(graph.weights), graph.weights)
    estimates, unsettled = chains.converge(components)
    marginals, stored = with_evidence(graph, estimates[1::2]), worlds.collect(chains)
    # Strong ties give messages several resting points, which a start in one sampled world and in its opposite shows.
    leaning, misfit, corrections = 2.0 * chains.worlds[joints.variables, 0] - 1, 0.0, nothing
    for messages in (leaning, -leaning):
        beliefs = propagate(joints, potentials.biases, messages, np.arange(len(joints.weights)), np.zeros(0, np.int64))
        if beliefs is None:
            misfit = np.inf
            break
        misfit = max(misfit, float(np.sqrt(np.mean((sigmoid(beliefs) - marginals)[model.free] ** 2))))
        bounded = marginals.clip(sigmoid(np.array(-_SURE)), sigmoid(np.array(_SURE)))
        corrections = model.free * (np.log(bounded / (1 - bounded)) - beliefs.clip(-_SURE, _SURE))
    return Snapshot(graph, potentials, marginals, stored, messages, corrections, misfit, int(unsettled.sum()))


def sigmoid(scores: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(scores / 2)


def with_evidence(graph: FactorGraph, marginals: Floats) -> Floats:
    return np.where(graph.observed, graph.evidence[1::2], marginals)


@compiled
def _scaled(joints: Joints, weights: Floats) -> tuple[Floats, Ints]:
    starts, variables, values, steps, table_starts, unscaled, used = joints
    tables, hashes, mixer = np.empty(len(unscaled)), np.empty(len(used), np.int64), 0x2545F4914F6CDD1D
    for joint in range(len(used)):
        mixed = 1
        for edge in range(starts[joint], starts[joint + 1]):
            mixed = (mixed ^ mixed >> 29 ^ (8 * variables[edge] + 4 * values[edge] + steps[edge])) * mixer
        for index in range(table_starts[joint], table_starts[joint + 1]):
            tables[index] = unscaled[index] * weights[used[joint]]
            mixed = (mixed ^ mixed >> 29 ^ int(np.rint(tables[index] * 1e6))) * mixer
        hashes[joint] = mixed
    return tables, hashes


@compiled
def match(old: Ints, new: Ints) -> tuple[Ints, Flags]:
    """For each new hash the place of an equal old one, or -1; and which old ones are left. Each is taken once."""
    bits = int(np.log2(len(old) + 1)) + 2
    mask, places, left = (1 << bits) - 1, np.full(len(new), -1), np.ones(len(old), np.bool_)
    slots = np.full(mask + 1, -1, np.int32)
    for place in range(len(old)):
        slot = old[place] >> 64 - bits & mask
        while slots[slot] >= 0:
            slot = slot + 1 & mask
        slots[slot] = place
    for position in range(len(new)):
        slot = new[position] >> 64 - bits & mask
        while slots[slot] >= 0 and not (old[slots[slot]] == new[position] and left[slots[slot]]):
            slot = slot + 1 & mask
        if slots[slot] >= 0:
            places[position], left[slots[slot]] = slots[slot], False
    return places, left
