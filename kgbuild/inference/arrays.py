"""Array types, and the one way in which kernels are compiled."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def compiled[Kernel: Callable[..., Any]](kernel: Kernel) -> Kernel:
    # These flags let loops vectorise, yet keep infinities meaningful.
    options = {"fastmath": {"reassoc", "contract", "arcp", "nsz"}, "error_model": "numpy"}
    return cast(Kernel, njit(cache=True, nogil=True, **options)(kernel))


def starts_of(sizes: Ints) -> Ints:
    """Where each of several consecutive runs starts, and at last where all end."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts


@compiled
def group_by(keys: Ints, count: int) -> tuple[Ints, Ints]:
    """A stable counting sort: the start of each key's run, and the positions in order of key."""
    starts = np.zeros(count + 2, np.int64)
    for key in keys:
        starts[key + 2] += 1
    for key in range(count):
        starts[key + 2] += starts[key + 1]
    order = np.empty(len(keys), np.int64)
    for position, key in enumerate(keys):
        order[starts[key + 1]] = position
        starts[key + 1] += 1
    return starts[:-1], order


@compiled
def find_root(parents: Ints, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@compiled
def connected_components(count: int, starts: Ints, members: Ints) -> Ints:
    """Names each node's component by its lowest node, where each run of members is joined."""
    parents = np.arange(count)
    for run in range(len(starts) - 1):
        for position in range(starts[run] + 1, starts[run + 1]):
            one, other = find_root(parents, members[position - 1]), find_root(parents, members[position])
            parents[max(one, other)] = min(one, other)
    for node in range(count):
        parents[node] = parents[parents[node]]
    return parents
