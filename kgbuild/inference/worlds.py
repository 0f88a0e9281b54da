"""The sampling strategy: stored worlds, a bit a variable, reused as Metropolis-Hastings proposals."""

import numpy as np

from kgbuild.inference.arrays import Floats, Ints, compiled
from kgbuild.inference.gibbs import Chains
from kgbuild.inference.model import Joints
from kgbuild.inference.sweeps import LANES

_BITS = 2**23  # for all worlds of one component
_FEWEST, _MOST = 128, 2**14
_PROPOSALS = 2**20


def collect(chains: Chains) -> Ints:
    """A row of bytes for each variable, from chains that have converged."""
    rounds = int(np.clip(_BITS // len(chains.sampled), _FEWEST, _MOST)) // LANES
    parts = []
    for _ in range(rounds):
        chains.run(2, chains.sampled)
        parts.append(np.packbits(chains.worlds.astype(bool), axis=1))
    return np.concatenate(parts, axis=1)


def energies(worlds: Ints, joints: Joints, factors: Ints) -> Floats:
    """The sum of some factors in each world."""
    total = np.zeros(8 * worlds.shape[1])
    for factor in factors:
        edges = slice(joints.starts[factor], joints.starts[factor + 1])
        holds = np.unpackbits(worlds[joints.variables[edges]].astype(np.uint8), axis=1) == joints.values[edges, None]
        total += joints.tables[joints.table_starts[factor] + joints.steps[edges] @ holds]
    return total


@compiled
def visits(gains: Floats, seed: int) -> Floats:
    """The share of its time that the chain spends in each world.

    A proposal comes from the old distribution, so all that did not change cancels: only the gain in energy counts.
    """
    np.random.seed(seed)
    odds, shares, current = np.exp(gains - gains.max()), np.zeros(len(gains)), int(np.argmax(gains))
    for _ in range(_PROPOSALS // len(gains)):
        for proposed in range(len(gains)):
            if odds[proposed] >= odds[current] or odds[proposed] > odds[current] * np.random.random():
                current = proposed
            shares[current] += 1
    shares /= shares.sum()
    return shares


@compiled
def weighted_sums(worlds: Ints, weights: Floats) -> Floats:
    """For each variable, the sum of the weights of the worlds in which it is true."""
    by_byte = np.zeros((worlds.shape[1], 256))
    for column in range(worlds.shape[1]):
        for bit in range(8):
            for byte in range(1 << bit):
                by_byte[column, byte | 1 << bit] = by_byte[column, byte] + weights[8 * column + 7 - bit]
    sums = np.zeros(len(worlds))
    for variable in range(len(worlds)):
        for column in range(worlds.shape[1]):
            sums[variable] += by_byte[column, worlds[variable, column]]
    return sums
