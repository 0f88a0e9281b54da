"""Features as numbers."""

import zlib
from collections.abc import Iterable, Sequence

import numpy as np

from kgbuild.inference.arrays import Flags, Ints
from kgbuild.inference.segments import BITS

_MIXER = np.uint64(0x9E3779B97F4A7C15)

Column = tuple[Ints | Flags | int, ...]  # one feature of each row: the conjunction of these


def hashed(text: str) -> int:
    return zlib.crc32(text.encode())


def hashes(texts: Iterable[str]) -> Ints:
    return np.fromiter(map(hashed, texts), np.int64)


def find(keys: Ints, wanted: Ints) -> tuple[Ints, Flags]:
    """Where each wanted hash is among some sorted ones, and whether it is."""
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return places, keys[places] == wanted


def mixed(*parts: Ints | Flags | int) -> Ints:
    value = np.zeros(1, np.uint64)
    for part in parts:
        value = ((value ^ (value >> np.uint64(29))) + np.asarray(part).astype(np.uint64) + np.uint64(1)) * _MIXER
    return value


def indexed(columns: Sequence[Column], count: int) -> Ints:
    table = np.empty((count, len(columns)), np.int32)
    for number, parts in enumerate(columns):
        table[:, number] = mixed(number, *parts) >> np.uint64(64 - BITS)
    return table
