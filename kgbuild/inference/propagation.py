"""The variational strategy: belief propagation that starts at a change and stops where it dies out.

Each joint factor is approximated by one-variable factors, its messages. That sparser graph is what is stored. Where a
change arrives the real factor is put back, and its messages are fitted again.
"""

import numpy as np

from kgbuild.inference.arrays import Floats, Ints, compiled, group_by
from kgbuild.inference.model import Joints

WIDEST_FACTOR = 40  # variables; fitting a factor's messages is cubic in them
_TOLERANCE = 0.02  # a variable passes a change on once its log-odds have moved this much
_MOST_PASSES = 50  # over all factors


def propagate(joints: Joints, biases: Floats, messages: Floats, factors: Ints, variables: Ints) -> Floats | None:
    """Refits `messages` in place, starting at these factors and those of these variables.

    Gives each variable's log-odds, or None if they do not settle.
    """
    arities = np.diff(joints.starts)
    if arities.max(initial=0) > WIDEST_FACTOR:
        return None
    beliefs = biases + np.bincount(joints.variables, messages, len(biases))
    starts, edges = group_by(joints.variables, len(biases))
    owners = np.repeat(np.arange(len(arities), dtype=np.int32), arities)
    return beliefs if _settle(joints, starts, edges, owners, beliefs, messages, factors, variables) else None


@compiled
def _settle(
    joints: Joints,
    starts: Ints,
    edges: Ints,
    owners: Ints,
    beliefs: Floats,
    messages: Floats,
    factors: Ints,
    variables: Ints,
) -> bool:
    firsts, members, values, steps, table_starts, tables, _ = joints
    count = len(firsts) - 1
    due, unsent = np.zeros(count, np.bool_), np.zeros(len(beliefs))
    due[factors] = True
    for variable in variables:
        for position in range(starts[variable], starts[variable + 1]):
            due[owners[edges[position]]] = True
    holding, masses, shares = np.empty(WIDEST_FACTOR), np.empty(2 * WIDEST_FACTOR + 2), np.empty(2 * WIDEST_FACTOR + 2)
    for _ in range(_MOST_PASSES):
        if not due.any():
            return True
        for factor in range(count):
            if not due[factor]:
                continue
            first, last, table = firsts[factor], firsts[factor + 1], table_starts[factor]
            size, peak = table_starts[factor + 1] - table, -np.inf
            for index in range(size):
                peak = max(peak, tables[table + index])
            for index in range(size):
                masses[index] = 1.0 if tables[table + index] == peak else np.exp(tables[table + index] - peak)
            for edge in range(first, last):
                holding[edge - first] = 1 / (
                    1 + np.exp((messages[edge] - beliefs[members[edge]]) * (2 * values[edge] - 1))
                )
            for edge in range(first, last):
                # Averages each other argument out of the table, which leaves this one's two entries.
                length = size
                for index in range(size):
                    shares[index] = masses[index]
                for other in range(first, last):
                    if other != edge:
                        length -= steps[other]
                        chance = holding[other - first]
                        for index in range(length):
                            shares[index] = (1 - chance) * shares[index] + chance * shares[index + steps[other]]
                message = np.log((shares[steps[edge]] + 1e-300) / (shares[0] + 1e-300)) * (2 * values[edge] - 1)
                variable, change = members[edge], message - messages[edge]
                messages[edge] = message
                beliefs[variable] += change
                unsent[variable] += change
                if abs(unsent[variable]) > _TOLERANCE:
                    unsent[variable] = 0
                    for position in range(starts[variable], starts[variable + 1]):
                        due[owners[edges[position]]] = True
            due[factor] = False
    return False
