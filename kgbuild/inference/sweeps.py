"""The Gibbs kernels. Chains run side by side, one in each vector lane."""

from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Floats, Ints, compiled
from kgbuild.inference.model import Joints

LANES = 32


class Field(NamedTuple):
    """What each variable feels. Factors over two Boolean variables are couplings; the others keep a table index."""

    state_starts: Ints
    biases: Floats
    coupling_starts: Ints
    neighbours: Ints
    couplings: Floats  # added to the log-odds while the neighbour is true
    edge_starts: Ints
    edges: Ints  # each variable's arguments in the other factors
    edge_joints: Ints
    scales: Floats  # each joint factor's weight
    slots: Ints  # each of the other factors' row in the array of table indices


class Blocks(NamedTuple):
    starts: Ints
    members: Ints


@compiled
def _uniform(key: int, counter: int) -> np.float32:
    """A hash, not a stream: it vectorises, and no draw depends on the order of work."""
    x = np.uint32(np.uint32(counter) + np.uint32(key))
    x = np.uint32(np.uint32(x ^ (x >> np.uint32(16))) * np.uint32(0x7FEB352D))
    x = np.uint32(x ^ np.uint32(key >> 32))
    x = np.uint32(np.uint32(x ^ (x >> np.uint32(15))) * np.uint32(0x846CA68B))
    return np.float32(np.float32(np.int32(np.uint32(x ^ (x >> np.uint32(16))) >> np.uint32(8))) * np.float32(2.0**-24))


@compiled
def _sigmoid(odds: np.float32) -> np.float32:
    """Good to 1e-5. The library's exp does not vectorise."""
    one = np.float32(1)
    t = min(max(odds, np.float32(-24)), np.float32(24)) * np.float32(-1 / 64)
    power = one + t * (one + t * (np.float32(1 / 2) + t * (np.float32(1 / 6) + t * np.float32(1 / 24))))
    for _ in range(6):
        power *= power
    return np.float32(one / (one + power))


@compiled
def _energies(field: Field, joints: Joints, worlds: Ints, indices: Ints, variable: int, energies: Floats) -> None:
    """The log-probability, up to a constant, of each value of one variable in each chain."""
    state = field.state_starts[variable]
    cardinality = field.state_starts[variable + 1] - state
    edges, values, steps, tables = field.edges, joints.values, joints.steps, joints.tables
    for value in range(cardinality):
        for lane in range(LANES):
            energies[value, lane] = field.biases[state + value]
    for link in range(field.coupling_starts[variable], field.coupling_starts[variable + 1]):
        neighbour, coupling = field.neighbours[link], field.couplings[link]
        for lane in range(LANES):
            energies[1, lane] += coupling * np.float32(worlds[neighbour, lane])
    first, end = field.edge_starts[variable], field.edge_starts[variable + 1]
    while first < end:
        joint, last = field.edge_joints[edges[first]], first + 1
        while last < end and field.edge_joints[edges[last]] == joint:  # a variable may be several arguments
            last += 1
        scale, slot = field.scales[joint], field.slots[joint]
        for lane in range(LANES):
            without = joints.table_starts[joint] + indices[slot, lane]
            for place in range(first, last):
                without -= steps[edges[place]] * (worlds[variable, lane] == values[edges[place]])
            for place in range(first, last):
                value, step, repeated = values[edges[place]], 0, False
                for other in range(first, last):
                    if values[edges[other]] == value:
                        step, repeated = step + steps[edges[other]], repeated or other < place
                if not repeated:
                    energies[value, lane] += scale * (tables[without + step] - tables[without])
        first = last


@compiled
def _assign(field: Field, joints: Joints, worlds: Ints, indices: Ints, variable: int, chosen: Ints) -> None:
    for place in range(field.edge_starts[variable], field.edge_starts[variable + 1]):
        edge = field.edges[place]
        slot, value, step = field.slots[field.edge_joints[edge]], joints.values[edge], joints.steps[edge]
        for lane in range(LANES):
            indices[slot, lane] += step * (np.int32(chosen[lane] == value) - np.int32(worlds[variable, lane] == value))
    for lane in range(LANES):
        worlds[variable, lane] = chosen[lane]


@compiled
def _move_blocks(
    field: Field, joints: Joints, blocks: Blocks, worlds: Ints, indices: Ints, key: int, energies: Floats
) -> None:
    """Offers each block to exchange two values in all its members at once. For Booleans that is a flip."""
    gains, chosen, undone = np.empty(LANES, np.float32), np.empty(LANES, np.int32), np.empty(LANES, np.bool_)
    for block in range(len(blocks.starts) - 1):
        members = blocks.members[blocks.starts[block] : blocks.starts[block + 1]]
        counter = (len(worlds) + 2 * block) * LANES
        choices = field.state_starts[members[0] + 1] - field.state_starts[members[0]]
        one = int(_uniform(key, counter + LANES) * choices)
        other = (one + 1 + int(_uniform(key, counter + LANES + 1) * (choices - 1))) % choices
        gains[:], undone[:] = 0, True
        for undoing in (False, True):  # the exchange is its own inverse
            for variable in members:
                if field.state_starts[variable + 1] - field.state_starts[variable] <= max(one, other):
                    continue
                for lane in range(LANES):
                    value = worlds[variable, lane]
                    moves = undone[lane] and (value == one or value == other)  # noqa: SIM109
                    chosen[lane] = one + other - value if moves else value
                if not undoing:
                    _energies(field, joints, worlds, indices, variable, energies)
                    for lane in range(LANES):
                        gains[lane] += energies[chosen[lane], lane] - energies[worlds[variable, lane], lane]
                _assign(field, joints, worlds, indices, variable, chosen)
            for lane in range(LANES):
                undone[lane] = _uniform(key, counter + lane) >= _sigmoid(gains[lane])


@compiled
def sweep(
    field: Field, joints: Joints, blocks: Blocks, active: Ints, worlds: Ints, indices: Ints, keys: Ints, sums: Floats
) -> None:
    """One sweep for each key. Adds conditional probabilities to `sums`, for all states but each variable's first."""
    state_starts, biases, coupling_starts, neighbours, couplings, edge_starts = field[:6]
    widest = 2
    for variable in active:
        widest = max(widest, state_starts[variable + 1] - state_starts[variable])
    energies, odds = np.empty((widest, LANES), np.float32), np.empty(LANES, np.float32)
    chosen = np.empty(LANES, np.int32)
    lanes = worlds.shape[1]  # unknown to the compiler, which would else unroll the loops and not vectorise them
    for key in keys:
        _move_blocks(field, joints, blocks, worlds, indices, key, energies)
        for variable in active:
            state = state_starts[variable]
            cardinality, row = state_starts[variable + 1] - state, state - variable
            if cardinality == 2 and edge_starts[variable] == edge_starts[variable + 1]:
                bias = biases[state + 1] - biases[state]
                for lane in range(lanes):
                    odds[lane] = bias
                for link in range(coupling_starts[variable], coupling_starts[variable + 1]):
                    neighbour, coupling = neighbours[link], couplings[link]
                    for lane in range(lanes):
                        odds[lane] += coupling * np.float32(worlds[neighbour, lane])
                for lane in range(lanes):
                    probability = _sigmoid(odds[lane])
                    sums[row, lane] += probability
                    worlds[variable, lane] = _uniform(key, variable * LANES + lane) < probability
                continue
            _energies(field, joints, worlds, indices, variable, energies)
            for lane in range(lanes):
                peak, total = energies[0, lane], 0.0
                for value in range(1, cardinality):
                    peak = max(peak, energies[value, lane])
                for value in range(cardinality):
                    energies[value, lane] = np.exp(energies[value, lane] - peak)
                    total += energies[value, lane]
                draw, chosen[lane] = _uniform(key, variable * LANES + lane) * total, 0
                for value in range(1, cardinality):
                    sums[row + value - 1, lane] += energies[value, lane] / total
                    if 0 <= draw < energies[value, lane]:
                        chosen[lane] = value
                    draw -= energies[value, lane]
            _assign(field, joints, worlds, indices, variable, chosen)


@compiled
def table_indices(joints: Joints, which: Ints, worlds: Ints) -> Ints:
    """Where each chain stands in the tables of some factors."""
    indices = np.zeros((len(which), LANES), np.int32)
    for slot, joint in enumerate(which):
        for edge in range(joints.starts[joint], joints.starts[joint + 1]):
            variable, value, step = joints.variables[edge], joints.values[edge], joints.steps[edge]
            for lane in range(LANES):
                indices[slot, lane] += step * (worlds[variable, lane] == value)
    return indices
