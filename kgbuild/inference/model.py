"""A factor graph with its evidence worked in: the form that the solvers take.

Every function depends only on how many body arguments hold and on whether the head does. So a factor is a
table indexed by `2 * count + head`, whatever its arity, and fixing an argument only shortens the table.
"""

from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Flags, Floats, Ints, compiled
from kgbuild.inference.graph import FactorGraph, Factors, Function


class Terms(NamedTuple):
    """Factors with one free argument. Each adds weight x amount to one state's bias."""

    states: Ints
    weights: Ints
    amounts: Floats


class Joints(NamedTuple):
    """Factors with several free arguments. An argument that holds moves the table index by its step."""

    starts: Ints
    variables: Ints
    values: Ints
    steps: Ints
    table_starts: Ints
    tables: Floats
    weights: Ints


class Model(NamedTuple):
    state_starts: Ints
    free: Flags
    constants: Floats  # for each weight, the part of its statistic that no free variable can change
    terms: Terms
    joints: Joints

    def biases(self, weights: Floats) -> Floats:
        states, used, amounts = self.terms
        return _scatter(states, amounts, used, weights, self.state_starts[-1])

    def statistics(self, marginals: Floats, expectations: Floats) -> Floats:
        """The expected sum of strength x function for each weight, which is the gradient of log Z."""
        states, used, amounts = self.terms
        count = len(self.constants)
        joint = np.bincount(self.joints.weights, expectations, count)
        return self.constants + _scatter(used, amounts, states, marginals, count) + joint


def condition(graph: FactorGraph, clamped: Flags, included: Flags) -> Model:
    """The model over the included variables, which must be whole components, with the clamped ones fixed."""
    parts = _condition(graph.factors, graph.state_starts, graph.evidence, clamped, included, len(graph.weights))
    return Model(graph.state_starts, included & ~clamped, *parts)


@compiled
def _scatter(targets: Ints, amounts: Floats, sources: Ints, values: Floats, size: int) -> Floats:
    sums = np.zeros(size)
    for term in range(len(targets)):
        sums[targets[term]] += amounts[term] * values[sources[term]]
    return sums


@compiled
def _value(function: int, body: int, holding: int, head: int) -> float:
    body_holds = holding == body
    if function == Function.INDICATOR:
        return 1.0 if body_holds and head else 0.0
    if function == Function.AND or function == Function.IS_TRUE:  # noqa: SIM109
        return 1.0 if body_holds and head else -1.0
    if function == Function.IMPLY:
        return 2.0 * head - 1.0 if body_holds else 0.0
    if function == Function.IMPLY_MLN:
        return 0.0 if body_holds and not head else 1.0
    if function == Function.OR:
        return 1.0 if holding + head > 0 else -1.0
    if function == Function.EQUAL:
        return 1.0 if holding == head * body else -1.0
    if function == Function.AT_MOST_ONE:
        return min(0.0, 1.0 - holding - head)
    if function >= Function.LINEAR_SUPPORT:
        return (2.0 * head - 1.0) * _counted(function - Function.LINEAR_SUPPORT.value, holding)
    return _counted(function - Function.LINEAR.value, head if body == 0 else (body if head else body - holding))


@compiled
def _counted(way: int, count: int) -> float:
    """Linear, ratio or logical."""
    return float(count) if way == 0 else float(np.log2(1.0 + count)) if way == 1 else float(min(count, 1))


@compiled
def _condition(
    factors: Factors, state_starts: Ints, evidence: Floats, clamped: Flags, included: Flags, weight_count: int
) -> tuple[Floats, Terms, Joints]:
    functions, starts, variables, values, weights, strengths = factors
    count, edges = len(functions), len(variables)
    constants = np.zeros(weight_count)
    # Sized for the worst case: pages that stay untouched cost nothing.
    term_states, term_weights, amounts = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count)
    joint_starts, table_starts = np.empty(count + 1, np.int64), np.empty(count + 1, np.int64)
    free_variables, free_values, steps = np.empty(edges, np.int32), np.empty(edges, np.int32), np.empty(edges, np.int32)
    tables, joint_weights = np.empty(2 * edges), np.empty(count, np.int32)
    terms = joints = joint_starts[0] = table_starts[0] = 0
    for factor in range(count):
        head = starts[factor + 1] - 1
        if not included[variables[head]]:
            continue
        body, weight = head - starts[factor], weights[factor]
        table, first = table_starts[joints], joint_starts[joints]
        size, last = 2 * body + 2, first
        for index in range(size):
            tables[table + index] = strengths[factor] * _value(functions[factor], body, index >> 1, index & 1)
        for edge in range(starts[factor], head + 1):
            variable = variables[edge]
            if not clamped[variable]:
                free_variables[last], free_values[last], steps[last] = variable, values[edge], 1 if edge == head else 2
                last += 1
                continue
            share = evidence[state_starts[variable] + values[edge]]
            if edge == head:
                for index in range(table, table + size, 2):
                    tables[index] += share * (tables[index + 1] - tables[index])
                    tables[index + 1] = tables[index]
            else:
                size -= 2
                for index in range(table, table + size):
                    tables[index] += share * (tables[index + 2] - tables[index])
        if last - first > 1:
            joint_weights[joints] = weight
            joints += 1
            joint_starts[joints], table_starts[joints] = last, table + size
            continue
        constants[weight] += tables[table]
        if last > first:
            term_states[terms] = state_starts[free_variables[first]] + free_values[first]
            term_weights[terms], amounts[terms] = weight, tables[table + steps[first]] - tables[table]
            terms += 1
    edges = joint_starts[joints]
    return (
        constants,
        Terms(term_states[:terms], term_weights[:terms], amounts[:terms]),
        Joints(
            joint_starts[: joints + 1],
            free_variables[:edges],
            free_values[:edges],
            steps[:edges],
            table_starts[: joints + 1],
            tables[: table_starts[joints]],
            joint_weights[:joints],
        ),
    )
