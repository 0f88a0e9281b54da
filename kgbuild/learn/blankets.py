"""Reads the factors around some variables, out to the edge of their components, and turns them into arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import connected_components
from kgbuild.inference.graph import Factor, FactorGraph, Factors, Function
from kgbuild.learn.odds import logit
from kgbuild.progress import batches
from kgbuild.store.connection import BATCH, Store

UNLEARNED = 1.0  # the weight of an inference rule of which nothing is known but that its author believes it
_FUNCTIONS = {
    "and": Function.AND,
    "or": Function.OR,
    "imply": Function.IMPLY,
    "equal": Function.EQUAL,
    "at_most_one": Function.AT_MOST_ONE,
    "linear": Function.LINEAR_SUPPORT,
    "ratio": Function.RATIO_SUPPORT,
    "logical": Function.LOGICAL_SUPPORT,
}


class StoredVariable(NamedTuple):
    score: float | None
    label: bool | None
    reading: float | None
    support: float | None
    probability: float | None
    snapshot: str | None


class StoredFactor(NamedTuple):
    rule: str
    function: str
    weight: str
    value: float | None
    strength: float
    arguments: list[tuple[int, str, bool]]  # position, variable, negated


@dataclass
class Blankets:
    """Variables with all their factors. Both are sorted by id, so that no result depends on the order of writes."""

    layer: str
    variables: dict[str, StoredVariable] = field(default_factory=dict)
    factors: list[StoredFactor] = field(default_factory=list)

    def weights(self) -> dict[str, float]:
        return {one.weight: UNLEARNED if one.value is None else one.value for one in self.factors}

    def components(self) -> list[Blankets]:
        factors, parts = self.own_graph().factors, dict[int, Blankets]()
        roots = connected_components(len(self.variables), factors.starts, factors.variables).tolist()
        homes = {
            id: parts.setdefault(root, Blankets(self.layer)) for id, root in zip(self.variables, roots, strict=True)
        }
        for id, own in self.variables.items():
            homes[id].variables[id] = own
        for factor in self.factors:
            homes[factor.arguments[0][1]].factors.append(factor)
        return list(parts.values())

    def own_graph(self, numbers: Mapping[str, int] | None = None) -> FactorGraph:
        """With each variable's bias from the layer below, and with labels as evidence."""
        owns = self.variables.values()
        if self.layer == "candidate":
            biases = [own.score or 0.0 for own in owns]
        else:
            biases = [logit(own.support or own.reading or 0.0) for own in owns]
        return self.graph(biases, [own.label for own in owns], self.weights(), (), numbers)

    def graph(
        self,
        biases: Sequence[float],
        labels: Sequence[bool | None],
        weights: Mapping[str, float],
        free: Iterable[str],
        numbers: Mapping[str, int] | None = None,
    ) -> FactorGraph:
        """The graph's weights are those given, in their order, and then a fixed 1 for the biases.

        `numbers` places the variables in a larger graph.
        """
        numbers, places = numbers or _numbered(self.variables), _numbered(weights)
        joint = [
            Factor(
                _FUNCTIONS[one.function],
                [(numbers[id], int(not negated)) for _, id, negated in one.arguments],
                places[one.weight],
                one.strength,
            )
            for one in self.factors
        ]
        ours, truth = np.array([numbers[id] for id in self.variables], np.int64), np.full(len(numbers), np.nan)
        truth[ours] = np.array(labels, float)
        own = Factors.features(ours, np.full(len(ours), len(weights)))
        factors = Factors.of(joint).followed_by(own._replace(strengths=np.array(biases, float)))
        fixed = np.ones(len(weights) + 1, bool)
        fixed[[places[id] for id in free]] = False
        return FactorGraph.boolean(truth, factors, np.array([*weights.values(), 1.0]), fixed)


def joined(layer: str, parts: Sequence[Blankets]) -> Blankets:
    variables = {id: own for part in parts for id, own in part.variables.items()}
    return Blankets(layer, variables, [factor for part in parts for factor in part.factors])


def read_blankets(store: Store, layer: str, ids: Iterable[str], stop_at_snapshots: bool = False) -> Blankets:
    """Whole components, unless the reading stops at the further variables that a snapshot knows."""
    variables, factors, seen = dict[str, StoredVariable](), dict[str, StoredFactor](), set(ids)
    due, first = set(seen), True
    while due:
        reached = set[str]()
        for batch in batches(due, BATCH):
            found = {
                id: StoredVariable(*own) for id, *own in store.column("learn/variables", layer=layer, ids=batch)[0]
            }
            if stop_at_snapshots and not first:
                found = {id: own for id, own in found.items() if not own.snapshot}
            variables |= found
            for id, *fields in store.column("learn/blankets", layer=layer, ids=list(found))[0] if found else ():
                factors[id] = StoredFactor(*fields)
                factors[id].arguments.sort()
                reached.update(variable for _, variable, _ in factors[id].arguments)
        due, first = reached - seen, False
        seen |= due
    return Blankets(layer, dict(sorted(variables.items())), [factors[id] for id in sorted(factors)])


def _numbered(keys: Iterable[str]) -> dict[str, int]:
    return {key: number for number, key in enumerate(keys)}
