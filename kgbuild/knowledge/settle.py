"""Brings the loaded entities, their facts and the rows by name in line with the loaded files."""

from collections.abc import Iterator
from typing import Any

from kgbuild.knowledge.kinds import kind_of
from kgbuild.load.pages import PAGED_KINDS, read_pages
from kgbuild.load.sources import replace_rows, versions
from kgbuild.progress import batches, progress_bar, sized_batches
from kgbuild.resources import digest
from kgbuild.store.connection import BATCH, Store

_UNFINISHED = "unfinished"
_SMALL = 50_000  # rows
_REINDEX = 20_000  # entities; for more changes than these, the full-text index is quicker built anew


def settle_if_small(store: Store) -> None:
    """A large knowledge base waits for `infer`, so that its entities are written once, with all their names."""
    sources = store.run("load/sources")
    rows = sum(source["rows"] for source in sources if source["kind"] in PAGED_KINDS)
    if rows + store.state().get("entities", 0) <= _SMALL and all(source["checksum"] for source in sources):
        settle(store, versions(store).get("knowledge"))


def settle(store: Store, version: str | None) -> None:
    """`version` is that of the loaded files. Only what differs is written."""
    earlier = store.state().get("settled", "")
    if earlier == (version or ""):
        return
    from kgbuild.knowledge.catalogue import Catalogue  # slow to import

    store.remember(settled=_UNFINISHED)
    files = [source["file"] for source in store.run("load/sources") if source["kind"] in PAGED_KINDS]
    catalogue = Catalogue({file: read_pages(store, file) for file in files})
    for file, named in catalogue.named.items():
        replace_rows(store, file, {digest(label, row): (label, row) for label, row in named})
    stored = dict(store.column("knowledge/checksums")[0])
    loaded = [id for id, checksum in stored.items() if checksum]
    if abs(len(catalogue.places) - len(loaded)) > _REINDEX:
        store.run("knowledge/drop_index")
    store.write("knowledge/unload_entities", (id for id in loaded if id not in catalogue.places))
    facts, changed, degree = list[list[Any]](), [], 0

    def new() -> Iterator[dict[str, Any]]:
        nonlocal degree
        for properties, its in catalogue.entities():
            id, degree = properties["id"], degree + properties["degree"]
            properties["checksum"] = digest(properties, its)
            # After a run that was killed, an entity may have its checksum and not yet its facts.
            if stored.get(id) != properties["checksum"] or earlier == _UNFINISHED:
                if its or id in stored:
                    facts.append([id, id in stored, its])
                if id in stored:
                    changed.append(properties)
                else:
                    yield {name: value for name, value in properties.items() if value is not None}

    with progress_bar("Writing the knowledge base") as advance:
        for batch in store.overlapped("knowledge/create_entities", batches(new(), BATCH), writers=2):
            advance(len(batch))
        store.write("knowledge/update_entities", changed)
        if catalogue.places:
            store.run("knowledge/create_index")  # it fills while the facts are written
        parts = sized_batches(facts, lambda row: 1 + len(row[-1]), 3 * BATCH)
        for batch in store.overlapped("knowledge/write_facts", parts):
            advance(len(batch))
    store.run("store/await_indexes")
    kinds = sorted({kind_of(entry.type or "") or "any" for entry in catalogue.entries})
    store.remember(settled=version, entities=len(catalogue.places), degree=degree, kinds=kinds)
