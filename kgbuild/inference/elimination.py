"""Finds the components that can be solved exactly, and an order in which to eliminate their variables."""

from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Flags, Ints, compiled, connected_components, group_by, starts_of
from kgbuild.inference.model import Model

WIDEST = 12  # a table holds at most this many Boolean variables, or as many entries
LARGEST_COMPONENT = 2**24  # entries in all of a component's tables, which are held at once


class Plan(NamedTuple):
    """A bucket tree. A variable's bucket takes in some joint factors and the messages of earlier buckets."""

    order: Ints  # the solvable variables, component by component
    component_starts: Ints
    sizes: Ints  # of each variable's table
    scope_starts: Ints  # of each variable's message in `scopes`
    scope_ends: Ints
    scopes: Ints
    input_starts: Ints
    inputs: Ints  # a joint factor, or the number of joint factors plus the variable that sends a message


class Partition(NamedTuple):
    components: Ints
    sampled: Flags
    plan: Plan


def partition(model: Model) -> Partition:
    count, joints = len(model.free), model.joints
    components = connected_components(count, joints.starts, joints.variables)
    order, sizes, scope_starts, scope_ends, scopes, takers = _eliminate(
        np.diff(model.state_starts), model.free, joints.starts, joints.variables
    )
    stuck = np.bincount(components, model.free & (sizes == 0), count) > 0
    sampled = (stuck | (np.bincount(components, sizes, count) > LARGEST_COMPONENT))[components]
    order = order[~sampled[order]]
    starts, positions = group_by(components[order], count)
    lengths = np.diff(starts)
    messages = len(joints.weights)
    return Partition(
        components,
        sampled,
        Plan(
            order[positions],
            starts_of(lengths[lengths > 0]),
            sizes,
            scope_starts[messages:],
            scope_ends[messages:],
            scopes,
            *group_by(takers, count + 1),
        ),
    )


@compiled
def _eliminate(
    cardinalities: Ints, free: Flags, starts: Ints, variables: Ints
) -> tuple[Ints, Ints, Ints, Ints, Ints, Ints]:
    """Eliminates greedily, smallest tables first, until no variable is left whose table would fit."""
    count, joints = len(free), len(starts) - 1
    scopes = np.empty(len(variables) + WIDEST * (count + 1), np.int32)
    scope_starts, scope_ends = np.zeros(joints + count, np.int64), np.zeros(joints + count, np.int64)
    takers = np.full(joints + count, count)
    # Each variable has a linked list of its places in `scopes`.
    heads, links, owners = np.full(count, -1), np.empty(len(scopes), np.int64), np.empty(len(scopes), np.int32)
    for joint in range(joints):
        scope_starts[joint], scope_ends[joint] = starts[joint], starts[joint + 1]
        for place in range(starts[joint], starts[joint + 1]):
            variable = variables[place]
            scopes[place], owners[place], links[place], heads[variable] = variable, joint, heads[variable], place
    used, done, visit = len(variables), 0, 0
    order, sizes, seen = np.empty(count, np.int64), np.zeros(count, np.int64), np.zeros(count, np.int64)
    queue, queued = np.empty(count + 1, np.int64), np.zeros(count, np.bool_)
    for width in range(2, WIDEST + 1):
        front = back = 0
        for variable in range(count):
            if free[variable] and sizes[variable] == 0:
                queue[back], queued[variable] = variable, True
                back += 1
        while front != back:
            variable = queue[front]
            front, visit = (front + 1) % len(queue), visit + 1
            queued[variable], seen[variable] = False, visit
            size, end, place = cardinalities[variable], used, heads[variable]
            limit = max(2**width, size)  # a variable with no neighbours is always solvable
            while place >= 0 and size <= limit:
                scope = owners[place]
                if takers[scope] == count:
                    for member in range(scope_starts[scope], scope_ends[scope]):
                        other = scopes[member]
                        if seen[other] != visit:
                            seen[other], scopes[end] = visit, other
                            size, end = size * max(2, cardinalities[other]), end + 1
                            if size > limit or end - used == WIDEST:
                                size = limit + 1
                                break
                place = links[place]
            if size > limit:
                continue
            place = heads[variable]
            while place >= 0:
                if takers[owners[place]] == count:
                    takers[owners[place]] = variable
                place = links[place]
            message, size = joints + variable, cardinalities[variable]
            for place in range(used, end):
                other = scopes[place]
                owners[place], links[place], heads[other] = message, heads[other], place
                size *= cardinalities[other]
                if not queued[other]:
                    queue[back], queued[other] = other, True
                    back = (back + 1) % len(queue)
            scope_starts[message], scope_ends[message], sizes[variable], order[done] = used, end, size, variable
            used, done = end, done + 1
    return order[:done], sizes, scope_starts, scope_ends, scopes[:used], takers
