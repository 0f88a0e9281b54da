"""Embeddings as they are stored: a direction, in one signed byte for each dimension."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kgbuild.knowledge.ranks import DIMENSIONS


def packed(vectors: ArrayLike) -> list[bytes]:
    matrix = np.asarray(vectors, np.float32)
    scaled = 127 * matrix / np.maximum(abs(matrix).max(1, keepdims=True), 1e-12)
    return [row.tobytes() for row in scaled.round().astype(np.int8)]


def direction(embedding: bytes) -> NDArray[np.float32]:
    vector = np.frombuffer(embedding, np.int8).astype(np.float32)
    return np.asarray(vector / max(float(np.sqrt(vector @ vector)), 1.0), np.float32)


def inferred(own: tuple[str, bytes | None], weight: int, neighbours: Sequence[tuple[str, bytes | None]]) -> bytes:
    """FastRP's step for one node: the mean of its neighbours' vectors, each given with the entity's id.

    Its own vector stands for the `weight` neighbours that are not listed. Where no vector is known yet, each entity
    starts from a random one, which its id seeds.
    """
    terms = [direction(vector) for _, vector in neighbours if vector]
    if own[1] and weight:
        terms.append(weight * direction(own[1]))
    starts = (direction(blake2b(id.encode(), digest_size=DIMENSIONS).digest()) for id, _ in (own, *neighbours))
    return packed([np.sum(terms or list(starts), 0)])[0]
