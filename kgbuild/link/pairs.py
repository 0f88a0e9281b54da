"""The features of each two options of different names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kgbuild.inference.arrays import Flags, Floats, Ints
from kgbuild.knowledge.catalogue import DEGREE_BITS
from kgbuild.knowledge.ranks import DIMENSIONS
from kgbuild.knowledge.terms import number_of
from kgbuild.link.cards import Card
from kgbuild.link.names import Name

_ADJACENT = 5  # characters between two names, as in "Paris, Texas" and "Paris in Texas"


class Pairs(NamedTuple):
    features: dict[str, Floats]  # symmetric matrices
    closeness: Floats  # from 0 to 1


def pairs_of(names: Sequence[Name], owners: Ints, cards: Sequence[Card | None], total_degree: int) -> Pairs:
    """`owners` gives the name of each card."""
    size, known = len(cards), [(place, card) for place, card in enumerate(cards) if card]
    numbers, degrees = -1 - np.arange(size), np.zeros(size, np.float32)
    directions = np.zeros((size, DIMENSIONS), np.float32)
    for place, card in known:
        numbers[place], degrees[place] = card.number, card.degree
        if card.direction is not None:
            directions[place] = card.direction
    listed = np.concatenate([np.empty(0, np.int64), *(card.neighbours for _, card in known)])
    listers = np.repeat([place for place, _ in known], [len(card.neighbours) for _, card in known]).astype(np.int64)
    ties = [(place, number_of(tie.partition(" ")[2])) for place, card in known for tie in card.ties]
    apart, same = owners[:, None] != owners, numbers[:, None] == numbers
    related = _listing(numbers, listers, listed >> DEGREE_BITS)
    tied = _listing(numbers, *np.array(ties, np.int64).reshape(-1, 2).T) & ~related
    # A walk from one entity reaches the other this much more often than an entity drawn by degree, damped.
    lift = np.float32(total_degree**0.75) / np.maximum(degrees[:, None] * degrees, 1)
    rarely, shared = related * np.log1p(lift / 3), np.log1p(lift * _two_steps(size, listers, listed)) * ~same
    adjacent, together = (nearness[owners][:, owners] for nearness in _nearness(names))
    # Fifty names do not say fifty times as much as one.
    scale = apart / np.float32(max(len(names) - 1, 1) ** 0.5)
    features = {
        # For unit vectors, 1 - cosine is half the squared distance, whose mean over all pairs is their variance.
        "embedding": directions @ directions.T * ~same,
        "related": related,
        "related rarely": rarely,
        "related by documents": tied,
        "neighbour shared": shared,
        "same entity": same,
        "strangers": np.outer(degrees > 0, degrees > 0) & ~(same | related | tied),
        "same sentence": (rarely + shared) * together,
    }
    scaled = {name: matrix * scale for name, matrix in features.items()}
    closeness = np.maximum(same | related | tied, 1 - np.exp(-shared)) * apart
    return Pairs(scaled | {"side by side": (related & adjacent & apart).astype(np.float32)}, closeness)


def _listing(numbers: Ints, listers: Ints, listed: Ints) -> Flags:
    """Which cards list which, either way."""
    order = np.argsort(numbers)
    places = order[np.minimum(np.searchsorted(numbers[order], listed), len(numbers) - 1)]
    found, lists = numbers[places] == listed, np.zeros((len(numbers), len(numbers)), bool)
    lists[listers[found], places[found]] = True
    lists = lists[:, order[np.searchsorted(numbers[order], numbers)]]  # one entity may be an option of several names
    return np.asarray(lists | lists.T)


def _two_steps(size: int, listers: Ints, listed: Ints) -> Floats:
    """For each two cards, the sum of 1 / degree over the neighbours that they share."""
    neighbours, columns, counts = np.unique(listed, return_inverse=True, return_counts=True)
    common = counts > 1
    kept, incidence = common[columns], np.zeros((size, common.sum()), np.float32)
    incidence[listers[kept], (np.cumsum(common) - 1)[columns[kept]]] = 1
    return np.asarray(incidence * np.exp2(-(neighbours[common] % 2**DEGREE_BITS)).astype(np.float32) @ incidence.T)


def _nearness(names: Sequence[Name]) -> tuple[Flags, Flags]:
    """Which names stand side by side somewhere, and which near each other in a sentence."""
    adjacent, together = np.zeros((2, len(names), len(names)), bool)
    placed = [(number, one) for number, name in enumerate(names) for one in name.spelled]
    placed.sort(key=lambda pair: pair[1].start)
    for position, (number, mention) in enumerate(placed):
        for other, following in placed[position + 1 : position + 8]:
            if following.sentence is mention.sentence:
                together[number, other] = True
                adjacent[number, other] |= following.start - mention.end <= _ADJACENT
    return adjacent | adjacent.T, together | together.T
