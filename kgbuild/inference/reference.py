"""Marginals by pgmpy, from the functions' definitions. It shares no logic with the engine that it checks."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from kgbuild.inference.arrays import Floats
from kgbuild.inference.graph import FactorGraph, Function


def function_value(function: int, holds: Sequence[bool]) -> float:
    *body, head = holds
    satisfied = sum(head or not argument for argument in body) if body else int(head)
    signs = {
        Function.OR: any(holds),
        Function.AND: all(holds),
        Function.IS_TRUE: all(holds),
        Function.EQUAL: len(set(holds)) == 1,
    }
    values: dict[int, float] = {
        **{code: 1 if holding else -1 for code, holding in signs.items()},
        Function.IMPLY: (1 if head else -1) if all(body) else 0,
        Function.IMPLY_MLN: head or not all(body),
        Function.LINEAR: satisfied,
        Function.RATIO: math.log2(1 + satisfied),
        Function.LOGICAL: satisfied > 0,
        Function.INDICATOR: all(holds),
        Function.AT_MOST_ONE: -max(0, sum(holds) - 1),
        Function.LINEAR_SUPPORT: (1 if head else -1) * sum(body),
        Function.RATIO_SUPPORT: (1 if head else -1) * math.log2(1 + sum(body)),
        Function.LOGICAL_SUPPORT: (1 if head else -1) * any(body),
    }
    return values[function]


def reference_marginals(graph: FactorGraph) -> Floats:
    """Each state's probability. Multiplies out the whole joint distribution, so only for small graphs."""
    from pgmpy.factors import factor_product
    from pgmpy.factors.discrete import DiscreteFactor

    sizes, factors, tables = np.diff(graph.state_starts), graph.factors, []
    for variable, size in enumerate(sizes):
        shares = graph.evidence[graph.state_starts[variable] :][:size] if graph.observed[variable] else np.ones(size)
        tables.append(DiscreteFactor([variable], [size], shares))
    for factor, function in enumerate(factors.functions):
        edges = range(factors.starts[factor], factors.starts[factor + 1])
        scope = sorted({int(factors.variables[edge]) for edge in edges})
        values = [
            function_value(function, [world[scope.index(factors.variables[e])] == factors.values[e] for e in edges])
            for world in itertools.product(*(range(sizes[variable]) for variable in scope))
        ]
        scale = graph.weights[factors.weights[factor]] * factors.strengths[factor]
        energies = scale * np.array(values, float)
        tables.append(DiscreteFactor(scope, sizes[scope], np.exp(energies - energies.max())))
    joint, everything = factor_product(*tables).normalize(inplace=False), set(range(len(sizes)))
    return np.concatenate(
        [joint.marginalize(list(everything - {one}), inplace=False).values for one in range(len(sizes))]
    )
