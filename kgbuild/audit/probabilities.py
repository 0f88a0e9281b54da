"""Compares the stored probabilities with the weights, and the marginals of joined variables with pgmpy's."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from kgbuild.inference.marginals import infer
from kgbuild.inference.reference import reference_marginals
from kgbuild.learn.blankets import read_blankets
from kgbuild.learn.examples import read_examples
from kgbuild.learn.odds import sigmoid, support
from kgbuild.learn.scoring import weights_for
from kgbuild.progress import batches
from kgbuild.store.connection import BATCH, Store

_ROUNDING = 0.002
_SAMPLING = 0.06
_LARGEST_FOR_PGMPY = 12  # variables; it multiplies out the joint distribution
_MOST_FOR_PGMPY = 500  # components in a layer


def probability_faults(store: Store, rules: list[str]) -> Counter[str]:
    return Counter(_own_faults(store)) + Counter(_joint_faults(store, rules))


def _own_faults(store: Store) -> Iterator[str]:
    for nodes in batches(chain(*store.mapping("learn/all_candidates", most=0).values()), 4 * BATCH):
        for relation, examples in read_examples(store, nodes).items():
            weights = weights_for(store, relation, examples)
            for one in examples:
                if abs(one.scored(weights)[0] - (one.scores[0] or 0.0)) > _ROUNDING:
                    yield "candidates whose score is not the sum of their weights"
    for score, label, reading, probability, layers in store.run("audit/candidates"):
        own = sigmoid(score) if label is None else label
        if (
            "candidate" not in layers
            and abs(reading - own) > _ROUNDING
            or "fact" not in layers
            and probability != reading
        ):
            yield "candidates whose probability does not follow from their score or label"
    for supported, probability, joined, witnesses in store.run("audit/facts"):
        if abs(supported - support(witnesses)) > _ROUNDING or not joined and probability != supported:
            yield "facts whose probability does not follow from their sentences"


def _joint_faults(store: Store, rules: list[str]) -> Iterator[str]:
    """Components too large or too many for pgmpy are inferred afresh, with another seed."""
    for layer, result in (("candidate", "reading"), ("fact", "probability")):
        everything = read_blankets(store, layer, store.column("learn/rule_variables", layer=layer, rules=rules))
        if not everything.variables:
            continue
        fresh, by_pgmpy = infer(everything.own_graph(), seed=12345), 0
        wanted = dict(zip(everything.variables, fresh.probabilities[1::2].tolist(), strict=True))
        for part in everything.components():
            if len(part.variables) <= _LARGEST_FOR_PGMPY and (by_pgmpy := by_pgmpy + 1) <= _MOST_FOR_PGMPY:
                wanted.update(zip(part.variables, reference_marginals(part.own_graph())[1::2].tolist(), strict=True))
            tolerance = _ROUNDING if len(part.variables) <= 8 else _SAMPLING
            for id, own in part.variables.items():
                if not abs((getattr(own, result) or 0.0) - wanted[id]) <= tolerance:
                    yield "variables whose marginal is not what their factors give"
