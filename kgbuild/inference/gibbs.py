"""Gibbs sampling, for the components that cannot be solved exactly."""

import numpy as np

from kgbuild.inference.arrays import Flags, Floats, Ints, group_by, starts_of
from kgbuild.inference.blocks import choose_blocks
from kgbuild.inference.model import Model
from kgbuild.inference.sweeps import LANES, Blocks, Field, sweep, table_indices

TYPICAL_ERROR = 0.006  # root mean square of the standard errors in a component
WORST_ERROR = 0.025
MOST_UPDATES = 2**28  # of variables, in each chain
MOST_SWEEPS = 2**16


class Chains:
    """Independent chains over the sampled variables of a model. They keep their worlds when weights change."""

    def __init__(self, model: Model, sampled: Flags, seed: int) -> None:
        self.model, self.sampled, self.random = model, sampled, np.random.default_rng(seed)
        joints, count = model.joints, len(sampled)
        self.cardinalities, arities = np.diff(model.state_starts), np.diff(joints.starts)
        first, second = joints.variables[joints.starts[:-1]], joints.variables[joints.starts[:-1] + 1]
        boolean = self.cardinalities == 2
        coupled = (arities == 2) & (first != second) & boolean[first] & boolean[second]
        self.involved = np.flatnonzero(sampled[first])
        self.pairs, self.tabled = np.flatnonzero(sampled[first] & coupled), np.flatnonzero(sampled[first] & ~coupled)
        self.ends = np.concatenate([first[self.pairs], second[self.pairs]])
        self.coupling_starts, self.coupling_order = group_by(self.ends.astype(np.int64), count)
        self.edge_joints = np.repeat(np.arange(len(arities)), arities)
        edges = np.flatnonzero((sampled[first] & ~coupled)[self.edge_joints])
        self.edge_starts, order = group_by(joints.variables[edges].astype(np.int64), count)
        self.edges, self.slots = edges[order], np.zeros(len(arities), np.int64)
        self.slots[self.tabled] = np.arange(len(self.tabled))
        # Scattered starts, so that chains that cannot leave a mode disagree and are found out.
        draws = self.random.random((count, LANES), np.float32)
        self.worlds = (draws * self.cardinalities[:, None].astype(np.float32)).astype(np.int32)

    def reweigh(self, biases: Floats, weights: Floats) -> None:
        joints, state_starts = self.model.joints, self.model.state_starts
        scales, edges, tables = weights[joints.weights], joints.starts[self.pairs], joints.table_starts[self.pairs]

        def energy(one: int, other: int) -> Floats:
            steps = joints.steps[edges] * (joints.values[edges] == one)
            steps += joints.steps[edges + 1] * (joints.values[edges + 1] == other)
            return np.asarray(scales[self.pairs] * joints.tables[tables + steps])

        neither, one, other, both = energy(0, 0), energy(1, 0), energy(0, 1), energy(1, 1)
        shifts = np.bincount(state_starts[self.ends] + 1, np.concatenate([one - neither, other - neither]), len(biases))
        self.field = Field(
            state_starts,
            (biases + shifts).astype(np.float32),
            self.coupling_starts,
            np.roll(self.ends, len(self.pairs))[self.coupling_order],
            np.tile(both - one - other + neither, 2)[self.coupling_order].astype(np.float32),
            self.edge_starts,
            self.edges,
            self.edge_joints,
            scales,
            self.slots,
        )
        self.blocks = choose_blocks(joints, scales, self.involved, len(self.sampled))

    def run(self, sweeps: int, active: Flags) -> Floats:
        """Sums of conditional probabilities: a column a chain, and a row for every state but a variable's first."""
        joints, sizes = self.model.joints, np.diff(self.blocks.starts)
        moving = active[self.blocks.members[self.blocks.starts[:-1]]]
        blocks = Blocks(starts_of(sizes[moving]), self.blocks.members[np.repeat(moving, sizes)])
        sums = np.zeros((self.model.state_starts[-1] - len(active), LANES), np.float32)
        indices, keys = table_indices(joints, self.tabled, self.worlds), self.random.integers(2**63, size=sweeps)
        sweep(self.field, joints, blocks, np.flatnonzero(active), self.worlds, indices, keys, sums)
        return sums

    def marginals(self, means: Floats) -> Floats:
        """Each state's probability, from those of the rows that `run` gives."""
        owners = np.repeat(np.arange(len(self.sampled)), self.cardinalities - 1)
        marginals = np.zeros(self.model.state_starts[-1])
        marginals[np.arange(len(owners)) + owners + 1] = means
        marginals[self.model.state_starts[:-1]] = self.sampled - np.bincount(owners, means, len(self.sampled))
        return marginals.clip(0, 1)

    def expectations(self) -> Floats:
        """Each joint factor's mean value in the present worlds."""
        joints = self.model.joints
        indices = table_indices(joints, self.involved, self.worlds) + joints.table_starts[self.involved, None]
        expectations = np.zeros(len(joints.weights))
        expectations[self.involved] = joints.tables[indices].mean(1)
        return expectations

    def converge(self, components: Ints, only: int | None = None) -> tuple[Floats, Flags]:
        """Samples each component until its chains agree. Gives the marginals, and the variables where they never did.

        Rounds double in length, and the estimate is from the last two, so the first quarter is burn-in.
        With `only`, the first round has so many sweeps, and the first estimate is the last.
        """
        count, active = len(components), self.sampled.copy()
        owners = np.repeat(components, self.cardinalities - 1)
        rows = np.maximum(np.bincount(owners, minlength=count), 1)
        sweeps = only or int(np.clip(2**16 // active.sum(), 16, 1024))  # a small job can afford to be more precise
        self.run(sweeps, active)
        sweeps, means = 2 * sweeps, np.zeros(len(owners))
        earlier = self.run(sweeps, active)
        while True:
            later = self.run(2 * sweeps, active)
            earlier += later
            earlier /= 3 * sweeps
            np.copyto(means, earlier.mean(1), where=active[owners])
            variances = earlier.var(1, ddof=1) / LANES
            typical = np.bincount(owners, variances, count) / rows
            outliers = np.bincount(owners, variances > WORST_ERROR**2, count)
            active &= ((typical > TYPICAL_ERROR**2) | (outliers > 0))[components]
            earlier, sweeps = later, 2 * sweeps
            if only or not active.any() or sweeps >= MOST_SWEEPS or 2 * sweeps * active.sum() > MOST_UPDATES:
                return self.marginals(means), active
