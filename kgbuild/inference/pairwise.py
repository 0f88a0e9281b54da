"""Categorical variables of which each two are joined by a table. All tables together are one symmetric matrix."""

from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Floats, Ints, starts_of
from kgbuild.inference.graph import FactorGraph, Factors, Function
from kgbuild.inference.marginals import infer

_ROUNDS = 4
_UNLIKELY = 0.01  # a state's belief, under which it keeps that belief and is left out of the joint inference
_WEAK = 0.03  # in log-odds; a factor that is weaker is left out
_SWEEPS = 8
_MOST_FACTORS = 300  # with more, the engine takes as long as the parser, and belief propagation goes on instead


class Pairwise(NamedTuple):
    starts: Ints  # of each variable's states
    biases: Floats
    couplings: Floats  # what each two states add to a world's log-probability

    @property
    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def beliefs(self, rounds: int = _ROUNDS) -> Floats:
        """Rough marginals, by belief propagation."""
        owners, firsts, tables = self.owners, self.starts[:-1], np.exp(self.couplings.clip(-40, 40), dtype=np.float32)

        def normalised(energies: Floats) -> Floats:
            shares = np.exp(energies - np.maximum.reduceat(energies, firsts)[owners])
            return np.asarray(shares / np.add.reduceat(shares, firsts)[owners])

        messages = np.zeros((len(owners), len(firsts)))  # to each state from each variable
        for round in range(rounds):
            cavities = normalised((self.biases + messages.sum(1))[:, None] - messages).astype(np.float32)
            sent = np.log(np.add.reduceat(tables * cavities.T[owners], firsts, axis=1))
            messages = (messages + sent) / 2 if round else sent
        return normalised(self.biases + messages.sum(1))

    def marginals(self, seed: int) -> Floats:
        """Beliefs rule out most states, and the engine weighs the rest."""
        beliefs, owners = self.beliefs(), self.owners
        kept = np.flatnonzero(
            (beliefs >= _UNLIKELY) | (beliefs == np.maximum.reduceat(beliefs, self.starts[:-1])[owners])
        )
        sizes = np.bincount(owners[kept])
        settled, open = kept[sizes[owners[kept]] == 1], kept[sizes[owners[kept]] > 1]
        if (sizes > 1).sum() > 1:
            biases = self.biases[open] + self.couplings[np.ix_(open, settled)].sum(1)
            part = Pairwise(starts_of(sizes[sizes > 1]), biases, self.couplings[np.ix_(open, open)])
            shares = np.bincount(owners[kept], beliefs[kept])[owners[open]]
            is_quick = len((graph := part.graph()).factors.weights) <= _MOST_FACTORS
            beliefs[open] = shares * (
                infer(graph, seed, _SWEEPS).probabilities if is_quick else part.beliefs(4 * _ROUNDS)
            )
        return beliefs

    def graph(self) -> FactorGraph:
        owners, count = self.owners, len(self.biases)
        # Measured from each variable's likeliest state, most entries of the tables are zero.
        base = np.lexsort((-self.biases, owners))[self.starts[:-1]]
        rows = self.couplings - self.couplings[base[owners]]
        biases, couplings = self.biases + rows[:, base].sum(1), rows - rows[:, base[owners]]
        pairs = np.argwhere((abs(couplings) > _WEAK) & (owners[:, None] < owners))
        states = np.concatenate([np.arange(count), pairs.ravel()])
        factors = Factors(
            np.full(count + len(pairs), Function.INDICATOR, np.uint8),
            starts_of(np.repeat([1, 2], [count, len(pairs)])),
            owners[states].astype(np.int32),
            (states - self.starts[owners[states]]).astype(np.int32),
            np.zeros(count + len(pairs), np.int32),
            np.concatenate([biases, couplings[pairs[:, 0], pairs[:, 1]]]).astype(np.float64),
        )
        unobserved = np.zeros(len(self.starts) - 1, bool)
        return FactorGraph(self.starts, unobserved, np.zeros(count), factors, np.ones(1), np.ones(1, bool))
