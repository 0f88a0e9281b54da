"""An entity as the linker sees it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from kgbuild.inference.arrays import Floats, Ints
from kgbuild.knowledge.catalogue import DEGREE_BITS
from kgbuild.knowledge.vectors import direction


@dataclass(eq=False)
class Card:
    id: str
    name: str
    number: int = -1
    type: str | None = None
    popularity: float = 0.0
    description: str = ""
    terms: str = ""  # its name's comes first; empty for an entity that grew from the documents
    counts: list[float] = field(default_factory=list)  # of the first terms
    prominence: int = 0  # it is among the first 2 ** -prominence of all entities
    degree: int = 0
    near: bytes = b""
    rank: float = 0.15
    embedding: bytes | None = None
    localEmbedding: bytes | None = None
    ties: list[str] = field(default_factory=list)  # a wording, and an entity that a published fact relates it to

    @staticmethod
    def of(properties: dict[str, Any]) -> Card:
        return Card(**{name: properties[name] for name in properties.keys() & Card.__dataclass_fields__.keys()})

    @cached_property
    def term(self) -> str:
        return self.terms.partition(" ")[0]

    @cached_property
    def term_counts(self) -> dict[str, float]:
        terms = self.terms.split()
        return dict.fromkeys(terms, 0.0) | dict(zip(terms, self.counts, strict=False))

    @cached_property
    def uses(self) -> float:
        return sum(self.counts)

    @cached_property
    def neighbours(self) -> Ints:
        """Their numbers, with the logarithm of their degrees in the lowest bits."""
        return np.frombuffer(self.near, "<i8")

    @cached_property
    def around(self) -> dict[int, int]:
        """The number of each neighbour, with roughly its degree."""
        return {one >> DEGREE_BITS: 2 ** (one % 2**DEGREE_BITS) for one in self.neighbours.tolist()}

    @cached_property
    def direction(self) -> Floats | None:
        return direction(vector) if (vector := self.localEmbedding or self.embedding) else None
