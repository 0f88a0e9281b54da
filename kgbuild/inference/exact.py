"""Exact marginals, by passing messages up and down a bucket tree."""

import numpy as np

from kgbuild.inference.arrays import Floats, Ints, compiled
from kgbuild.inference.elimination import Plan
from kgbuild.inference.model import Joints


@compiled
def solve(
    plan: Plan, state_starts: Ints, joints: Joints, biases: Floats, weights: Floats
) -> tuple[Floats, Floats, float]:
    """Each state's marginal, each joint factor's expected value, and log Z, over the planned components."""
    order, component_starts, sizes, scope_starts, scope_ends, scopes, input_starts, inputs = plan
    starts, variables, values, steps, table_starts, tables, joint_weights = joints
    joint_count, log_z = len(joint_weights), 0.0
    marginals, expectations = np.zeros(len(biases)), np.zeros(joint_count)
    world, offsets, room = np.zeros(len(sizes), np.int64), np.zeros(len(sizes), np.int64), 0
    for component in range(len(component_starts) - 1):
        used = 0
        for position in range(component_starts[component], component_starts[component + 1]):
            offsets[order[position]] = used
            used += sizes[order[position]]
        room = max(room, used)
    # `messages` holds the logarithms that go up, and `arriving` the marginals of the same scopes that come down.
    conditionals, messages, arriving = np.empty(room), np.empty(room), np.empty(room)

    def locate(source: int) -> int:
        """Where the current world lies in a factor's table, or in a message."""
        if source < joint_count:
            index = table_starts[source]
            for edge in range(starts[source], starts[source + 1]):
                index += steps[edge] * (world[variables[edge]] == values[edge])
            return int(index)
        sender, index = source - joint_count, 0
        for place in range(scope_ends[sender] - 1, scope_starts[sender] - 1, -1):
            other = scopes[place]
            index = index * (state_starts[other + 1] - state_starts[other]) + world[other]
        return int(offsets[sender] + index)

    def advance(variable: int) -> None:
        """Steps to the next assignment of a bucket's scope; after the last, all are zero again."""
        for place in range(scope_starts[variable], scope_ends[variable]):
            other = scopes[place]
            world[other] += 1
            if world[other] < state_starts[other + 1] - state_starts[other]:
                break
            world[other] = 0

    for component in range(len(component_starts) - 1):
        first, last = component_starts[component], component_starts[component + 1]
        for position in range(first, last):
            variable = order[position]
            state, offset = state_starts[variable], offsets[variable]
            cardinality = state_starts[variable + 1] - state
            for row in range(sizes[variable] // cardinality):
                entry, peak, total = offset + row * cardinality, -np.inf, 0.0
                for value in range(cardinality):
                    world[variable], energy = value, biases[state + value]
                    for slot in range(input_starts[variable], input_starts[variable + 1]):
                        source = inputs[slot]
                        index = locate(source)
                        if source < joint_count:
                            energy += weights[joint_weights[source]] * tables[index]
                        else:
                            energy += messages[index]
                    conditionals[entry + value], peak = energy, max(peak, energy)
                for value in range(cardinality):
                    conditionals[entry + value] = np.exp(conditionals[entry + value] - peak)
                    total += conditionals[entry + value]
                for value in range(cardinality):
                    conditionals[entry + value] /= total
                messages[offset + row], arriving[offset + row], world[variable] = peak + np.log(total), 0.0, 0
                advance(variable)
        root = offsets[order[last - 1]]
        log_z, arriving[root] = log_z + messages[root], 1.0
        for position in range(last - 1, first - 1, -1):
            variable = order[position]
            state, offset = state_starts[variable], offsets[variable]
            cardinality = state_starts[variable + 1] - state
            for row in range(sizes[variable] // cardinality):
                for value in range(cardinality):
                    world[variable] = value
                    share = arriving[offset + row] * conditionals[offset + row * cardinality + value]
                    marginals[state + value] += share
                    for slot in range(input_starts[variable], input_starts[variable + 1]):
                        source = inputs[slot]
                        index = locate(source)
                        if source < joint_count:
                            expectations[source] += share * tables[index]
                        else:
                            arriving[index] += share
                world[variable] = 0
                advance(variable)
    return marginals, expectations, log_z
