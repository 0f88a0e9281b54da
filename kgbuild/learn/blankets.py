"""Reads the factors around some variables, out to the edge of their components, and turns them into arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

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


@dataclass
class Components:
    layer: str
    variables: dict[str, Mapping[str, Any]]  # sorted by id, as are the factors
    factors: list[tuple[Mapping[str, Any], list[tuple[str, bool]]]]

    def weights(self) -> dict[str, float]:
        return {one["weight"]: UNLEARNED if one["value"] is None else one["value"] for one, _ in self.factors}

    def parts(self) -> list["Components"]:
        """Each connected component."""
        graph, parts = self.own_graph(), dict[int, Components]()
        roots = connected_components(len(self.variables), graph.factors.starts, graph.factors.variables).tolist()
        homes = {
            id: parts.setdefault(root, Components(self.layer, {}, []))
            for id, root in zip(self.variables, roots, strict=True)
        }
        for id, own in self.variables.items():
            homes[id].variables[id] = own
        for factor, arguments in self.factors:
            homes[arguments[0][0]].factors.append((factor, arguments))
        return list(parts.values())

    def own_graph(self) -> FactorGraph:
        """With each variable's bias from the layer below, and with labels as evidence."""
        owns = self.variables.values()
        if self.layer == "candidate":
            biases = [own["score"] or 0.0 for own in owns]
        else:
            biases = [logit(own["support"] or own["reading"] or 0.0) for own in owns]
        return self.graph(biases, [own["label"] for own in owns], self.weights(), ())

    def graph(
        self, biases: Sequence[float], truth: Sequence[bool | None], weights: Mapping[str, float], free: Iterable[str]
    ) -> FactorGraph:
        """The graph's weights are those given, in their order, and then a fixed 1 for the biases."""
        variables, places = ({key: number for number, key in enumerate(keys)} for keys in (self.variables, weights))
        joint = [
            Factor(
                _FUNCTIONS[one["function"]],
                [(variables[id], int(not negated)) for id, negated in arguments],
                places[one["weight"]],
                one["strength"],
            )
            for one, arguments in self.factors
        ]
        own = Factors.features(np.arange(len(biases)), np.full(len(biases), len(weights)))
        factors = Factors.of(joint).followed_by(own._replace(strengths=np.array(biases, float)))
        fixed = np.ones(len(weights) + 1, bool)
        fixed[[places[id] for id in free]] = False
        return FactorGraph.boolean(np.array(truth, float), factors, np.array([*weights.values(), 1.0]), fixed)


def read_components(store: Store, layer: str, ids: Iterable[str]) -> Components:
    variables, factors, asked, due = dict[str, Mapping[str, Any]](), {}, set[str](), set(ids)
    while due:
        for batch in batches(due, BATCH):
            for factor, arguments in store.run("learn/blankets", layer=layer, ids=batch):
                arguments.sort(key=lambda argument: argument[0])
                factors[factor["id"]] = factor, [(id, negated) for _, id, negated, _ in arguments]
                variables.update((id, own) for _, id, _, own in arguments)
        asked |= due
        due = variables.keys() - asked
    return Components(layer, dict(sorted(variables.items())), [factors[id] for id in sorted(factors)])
