"""The origins for which a rule must run again."""

from collections.abc import Iterator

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


def origins_in(store: Store, region: str) -> Iterator[list[str]]:
    if region.startswith("near"):
        store.run("scopes/touch_entities")
    batch, total = [], 0
    for origin, size in store.run(f"scopes/{region}"):
        batch.append(origin)
        total += max(size, 1)
        if total >= _SENTENCES:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
