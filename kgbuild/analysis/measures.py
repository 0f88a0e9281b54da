"""Precision, recall and calibration of judged claims."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from kgbuild.analysis.judged import Judged
from kgbuild.errors import KgbuildError
from kgbuild.read.tables import Fields
from kgbuild.store.connection import Store

ALL = "(all)"
BINS = 10
_COMPARED = ("precision", "recall", "f1", "calibration_error", "candidate_recall")


class Point(NamedTuple):
    threshold: float
    precision: float
    recall: float


class Bin(NamedTuple):
    claimed: float
    observed: float
    size: int


def by_relation(judged: Sequence[Judged]) -> dict[str, list[Judged]]:
    groups = defaultdict(list)
    for one in sorted(judged, key=lambda one: one.relation):
        groups[one.relation].append(one)
    return {**groups, ALL: list(judged)}


def curve(judged: Sequence[Judged]) -> Iterator[Point]:
    """From the highest threshold down."""
    claims = sorted(((one.probability, one.truth) for one in judged if one.probability is not None), reverse=True)
    wanted, right, made = sum(one.truth for one in judged), 0, 0
    for threshold, group in groupby(claims, lambda claim: claim[0]):
        truths = [truth for _, truth in group]
        right, made = right + sum(truths), made + len(truths)
        yield Point(threshold, right / made, right / max(wanted, 1))


def bins(judged: Sequence[Judged]) -> list[Bin]:
    """Claims under 0.1 are left out: they are many and easy."""
    groups = defaultdict(list)
    for one in judged:
        if one.probability is not None and one.probability >= 1 / BINS:
            groups[min(int(one.probability * BINS), BINS - 1)].append((one.probability, one.truth))
    return [
        Bin(sum(p for p, _ in its) / len(its), sum(t for _, t in its) / len(its), len(its))
        for _, its in sorted(groups.items())
    ]


def measures(judged: Sequence[Judged], threshold: float, wanted: float) -> list[Fields]:
    """A row for each relation, and one for all. A figure that has nothing to count is None."""
    if not 0 < wanted <= 1:
        raise KgbuildError(f"A precision lies above 0 and up to 1, and {wanted} does not.")
    rows = []
    for relation, its in by_relation(judged).items():
        true, points, binned = [one for one in its if one.truth], list(curve(its)), bins(its)
        claims = [one.truth for one in its if (one.probability or 0) >= threshold]
        enough = max((one for one in points if one.precision >= wanted), key=lambda one: one.recall, default=None)
        figures = {
            "precision": _share(sum(claims), len(claims)),
            "recall": _share(sum(claims), len(true)),
            "f1": _share(2 * sum(claims), len(claims) + len(true)),
            "calibration_error": _share(
                sum(abs(one.claimed - one.observed) * one.size for one in binned), sum(one.size for one in binned)
            ),
            "candidate_recall": _share(sum(one.probability is not None for one in true), len(true)),
            "threshold": enough and int(enough.threshold * 1e4) / 1e4,
            "recall_there": enough and round(enough.recall, 4),
        }
        rows.append({"relation": relation, "true": len(true), "false": len(its) - len(true), **figures})
    return rows


def _share(part: float, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None


def with_changes(store: Store, source: str, rows: list[Fields]) -> list[Fields]:
    """Since the last run on these labels, which this one replaces."""
    runs = json.loads(store.state().get("evaluated", "{}"))
    store.remember(evaluated=json.dumps(runs | {source: rows}))
    before = {row["relation"]: row for row in runs.get(source, ())}

    def change(row: Fields, name: str) -> float | None:
        old = before.get(row["relation"], {}).get(name)
        return None if old is None or row[name] is None else float(round(row[name] - old, 4))

    return [row | {f"{name}_change": change(row, name) for name in _COMPARED} for row in rows]
