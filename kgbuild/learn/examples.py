"""Candidates as learning and scoring see them."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from kgbuild.progress import batches
from kgbuild.resources import digest
from kgbuild.store.connection import BATCH, Store

BIAS = "bias"
VOTE = "vote:"
ANY_POSITIVE = f"{VOTE}any"

Weights = dict[str, float]  # of one relation, by feature


class Example(NamedTuple):
    node: str
    id: str
    doc: str
    wording: str
    label: bool | None
    scores: list[float | None]  # as stored: with and without supervision's own say
    votes: tuple[tuple[str, bool], ...]  # (rule, label)
    triggers: frozenset[str]
    features: tuple[str, ...]

    def vote_features(self) -> list[str]:
        names = [vote_feature(rule, label) for rule, label in self.votes]
        return [*names, ANY_POSITIVE] if any(label for _, label in self.votes) else names

    def scored(self, weights: Mapping[str, float]) -> tuple[float, float]:
        """Its log-odds, and those from the text alone."""
        text = weights.get(BIAS, 0.0) + sum(filter(None, map(weights.get, self.features)))
        return text + sum(weights.get(name, 0.0) for name in self.vote_features()), text


def vote_feature(rule: str, label: bool) -> str:
    return f"{VOTE}{rule}={str(label).lower()}"


def read_examples(store: Store, nodes: Sequence[str]) -> dict[str, list[Example]]:
    """By relation, in an order that does not depend on how the graph came to be."""
    examples = defaultdict(list)
    for batch in batches(nodes, BATCH):
        for listed, candidates in store.run("learn/examples", nodes=batch):
            features = tuple(sorted(set(map(sys.intern, listed)) - {BIAS}))
            for node, id, doc, relation, wording, label, scores, cast in candidates:
                votes = tuple(sorted({(rule, value) for rule, value, _ in cast}))
                triggers = frozenset(word for _, _, trigger in cast for word in trigger.split())
                examples[relation].append(Example(node, id, doc, wording, label, scores, votes, triggers, features))
    return {relation: sorted(its, key=lambda one: one.id) for relation, its in examples.items()}


@lru_cache(maxsize=2**16)
def group_of(doc: str) -> int:
    """As good as random, for folds that do not depend on the order of arrival."""
    return int(digest(doc)[:6], 16)


def is_held_out(doc: str) -> bool:
    """From the encoder's lessons, so that its weight can be fitted."""
    return group_of(doc) % 8 == 0


def distinct(examples: Iterable[Example]) -> list[Example]:
    """Copies of a sentence teach once."""
    return list({(one.wording, one.features, one.votes, one.label): one for one in examples}.values())
