"""New marginals for a component that has changed since its snapshot, and the rules that choose how."""

from typing import NamedTuple

import numpy as np

from kgbuild.inference import worlds
from kgbuild.inference.arrays import Floats, Ints, compiled
from kgbuild.inference.elimination import partition
from kgbuild.inference.graph import FactorGraph
from kgbuild.inference.marginals import infer
from kgbuild.inference.propagation import propagate
from kgbuild.inference.snapshot import Potentials, Snapshot, match, sigmoid, with_evidence

# These come from benchmarks/strategies.py.
WORST_MISFIT = 0.012
MOST_CHANGED = 0.25  # of the variables; accuracy would allow more, but each update reads all of them again
MOST_NOISE = 0.01  # the standard error that reusing worlds may add
STRONGEST_CHANGE = 4.0  # in log-odds; a stronger one may favour worlds that were never drawn
_SAME_BIAS = 1e-4


class Update(NamedTuple):
    strategy: str  # exact, variational, sampling or rerun
    reason: str
    marginals: Floats | None = None  # a rerun is left to the caller, who will want a new snapshot


class Change:
    """From a snapshot to a graph that has the same variables under the same numbers, and maybe more after them."""

    def __init__(self, snapshot: Snapshot, graph: FactorGraph) -> None:
        self.snapshot, self.graph, self.old, self.new = snapshot, graph, snapshot.potentials, Potentials.of(graph)
        self.count = count = len(snapshot.marginals)
        self.places, left = match(self.old.hashes, self.new.hashes)
        self.added, self.removed = np.flatnonzero(self.places < 0), np.flatnonzero(left)
        self.shifts = self.new.biases[:count] - self.old.biases
        self.shifted = np.flatnonzero(abs(self.shifts) > _SAME_BIAS)
        touched = np.ones(len(graph.observed), bool)
        self.relabelled = (graph.evidence[: 2 * count] != snapshot.graph.evidence).reshape(-1, 2).any(1)
        touched[:count] = (abs(self.shifts) > _SAME_BIAS) | self.relabelled
        for joints, factors in ((self.old.joints, self.removed), (self.new.joints, self.added)):
            touched[joints.variables[_edges(joints.starts, factors)]] = True
        self.touched = np.flatnonzero(touched)

    def update(self, seed: int = 0) -> Update:
        snapshot, share = self.snapshot, len(self.touched) / len(self.graph.observed)
        if share > MOST_CHANGED:
            return Update("rerun", f"over {MOST_CHANGED:.0%} of the variables have changed since the snapshot")
        if not snapshot.worlds.size:
            if partition(self.new.model).sampled.any():
                return Update("rerun", "the component can no longer be solved exactly")
            return Update("exact", "the component is nearly a tree", infer(self.graph).probabilities[1::2])
        if snapshot.misfit <= WORST_MISFIT and (marginals := self.variational()) is not None:
            return Update("variational", "the stored approximation fits the old distribution", marginals)
        unfit = "the ties are too strong to approximate"
        if self.relabelled.any() or self._strongest() > STRONGEST_CHANGE:
            return Update("rerun", f"{unfit}, and the stored worlds cannot show new evidence or so strong a change")
        marginals, noise = self.sampling(seed)
        if noise > MOST_NOISE:
            return Update("rerun", f"{unfit}, and the stored worlds are used up")
        return Update("sampling", f"{unfit}, and the stored worlds still fit", marginals)

    def variational(self) -> Floats | None:
        snapshot, joints = self.snapshot, self.new.joints
        if not len(snapshot.corrections):
            return None
        messages = _carried_over(snapshot.messages, self.old.joints.starts, joints.starts, self.places)
        beliefs = propagate(joints, self.new.biases, messages, self.added, self.touched)
        if beliefs is None:
            return None
        beliefs[: self.count] += snapshot.corrections
        return with_evidence(self.graph, sigmoid(beliefs))

    def sampling(self, seed: int) -> tuple[Floats, float]:
        """The marginals, and the most that their standard error has grown."""
        snapshot, own = self.snapshot, sigmoid(self.new.biases[self.count :])
        total = 8 * snapshot.worlds.shape[1]
        # A new variable is proposed from its own bias.
        drawn = np.packbits(np.random.default_rng(seed).random((len(own), total)) < own[:, None], axis=1)
        stored = np.concatenate([snapshot.worlds, drawn]).astype(np.uint8, copy=False)
        gains = worlds.energies(stored, self.new.joints, self.added) - worlds.energies(
            stored, self.old.joints, self.removed
        )
        gains += self.shifts[self.shifted] @ np.unpackbits(stored[self.shifted], axis=1)
        # Only the difference to equal shares is taken from the worlds, so their own sampling error cancels.
        excess = worlds.visits(gains, seed % 2**32) - 1 / total
        marginals = np.concatenate([snapshot.marginals, own]) + worlds.weighted_sums(stored, excess)
        return with_evidence(self.graph, marginals.clip(0, 1)), 0.5 * float(np.linalg.norm(excess))

    def _strongest(self) -> float:
        pairs = (self.old.joints, self.removed), (self.new.joints, self.added)
        tables = (
            one.tables[one.table_starts[at] : one.table_starts[at + 1]] for one, factors in pairs for at in factors
        )
        return float(max([abs(self.shifts).max(), *map(np.ptp, tables)]))


def _edges(starts: Ints, factors: Ints) -> Ints:
    sizes = starts[factors + 1] - starts[factors]
    return np.asarray(np.repeat(starts[factors + 1] - np.cumsum(sizes), sizes) + np.arange(sizes.sum()))


@compiled
def _carried_over(messages: Floats, old_starts: Ints, starts: Ints, places: Ints) -> Floats:
    carried = np.zeros(starts[-1])
    for joint, place in enumerate(places):
        for offset in range(starts[joint + 1] - starts[joint] if place >= 0 else 0):
            carried[starts[joint] + offset] = messages[old_starts[place] + offset]
    return carried
