"""Chooses the sets of variables that are tied too strongly to move one at a time."""

import numpy as np

from kgbuild.inference.arrays import Floats, Ints, compiled, find_root, starts_of
from kgbuild.inference.model import Joints
from kgbuild.inference.sweeps import Blocks

STRONG = 1.5  # the most that one factor can change the log-probability
GRIPPED = 3.0  # the same for all of a variable's factors together


def choose_blocks(joints: Joints, scales: Floats, which: Ints, count: int) -> Blocks:
    """Each strong factor is a block, and so are the clusters that they form, from the strongest down.

    Many weak factors hold a variable just as fast, so each whole cluster of such variables is a block too.
    """
    firsts = joints.table_starts[:-1]
    spans = np.maximum.reduceat(joints.tables, firsts) - np.minimum.reduceat(joints.tables, firsts)
    ties = (np.abs(scales) * spans)[which]
    strong = which[ties > STRONG][np.argsort(-ties[ties > STRONG], kind="stable")]
    weak = np.zeros(len(scales))
    weak[which] = ties * (ties <= STRONG)
    gripped = np.bincount(joints.variables, np.repeat(weak, np.diff(joints.starts)), count) > GRIPPED
    dense = np.flatnonzero(np.logical_and.reduceat(gripped[joints.variables], joints.starts[:-1]) & (weak > 0))
    if not (len(strong) or len(dense)):
        return Blocks(np.zeros(1, np.int64), np.zeros(0, np.int64))
    found = [_cluster(joints.starts, joints.variables, some, count, some is strong) for some in (strong, dense)]
    sizes, members = map(np.concatenate, zip(*found, strict=True))
    return Blocks(starts_of(sizes), members)


@compiled
def _cluster(starts: Ints, variables: Ints, strong: Ints, count: int, with_parts: bool) -> tuple[Ints, Ints]:
    parents, rings = np.arange(count), np.arange(count)
    cluster_sizes, listed_sizes, seen = np.ones(count, np.int64), np.ones(count, np.int64), np.full(count, -1)
    sizes, members = [0][:0], [0][:0]

    def add_cluster(root: int) -> None:
        sizes.append(cluster_sizes[root])
        listed_sizes[root] = cluster_sizes[root]
        for _ in range(cluster_sizes[root]):
            members.append(root)
            root = rings[root]

    for joint in strong:
        root, before = find_root(parents, variables[starts[joint]]), len(members)
        for edge in range(starts[joint], starts[joint + 1]):
            if with_parts and seen[variables[edge]] != joint:
                seen[variables[edge]] = joint
                members.append(variables[edge])
            other = find_root(parents, variables[edge])
            if other != root:
                parents[other], rings[root], rings[other] = root, rings[other], rings[root]
                cluster_sizes[root] += cluster_sizes[other]
                listed_sizes[root] = max(listed_sizes[root], listed_sizes[other])
        if not with_parts:
            continue
        sizes.append(len(members) - before)
        listed_sizes[root] = max(listed_sizes[root], sizes[-1])
        if cluster_sizes[root] >= 2 * listed_sizes[root]:  # so a variable is in few blocks
            add_cluster(root)
    for root in range(count):
        if parents[root] == root and cluster_sizes[root] > listed_sizes[root]:
            add_cluster(root)
    return np.array(sizes), np.array(members)
