"""The origins for which a rule must run again."""

from collections.abc import Iterator

from kgbuild.progress import sized_batches
from kgbuild.schema.reach import Reach
from kgbuild.store.connection import Store

_SENTENCES = 3000  # or entities or facts, in one batch


def region_of(scope: str | None, reach: Reach, changed: bool) -> str:
    if scope is None:
        return "project"
    origins = {"entity": "entities", "fact": "facts"}.get(scope, "documents")
    if changed or reach is Reach.GLOBAL:
        return f"all_{origins}"
    return "pending_documents" if origins == "documents" and reach is Reach.DOCUMENT else f"near_{origins}"


def origins_in(store: Store, region: str, size: int = _SENTENCES) -> Iterator[list[str]]:
    if region.startswith("near"):
        store.run("scopes/touch_entities")
    for batch in sized_batches(store.run(f"scopes/{region}"), lambda row: max(row[1], 1), size):
        yield [origin for origin, _ in batch]
