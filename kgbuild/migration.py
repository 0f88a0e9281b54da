"""Brings a store of an earlier format up to date. Every step can be repeated."""

import json

from kgbuild.corpus.nodes import home_id, stored_date
from kgbuild.load.pages import write_pages
from kgbuild.progress import batches, log
from kgbuild.store.connection import BATCH, Store
from kgbuild.store.ownership import FORMAT, create_indexes
from kgbuild.text import entity_key


def migrate(store: Store) -> None:
    if store.state()["format"] == 1:
        log.info("Bringing the store to format %d. The next `kgbuild infer` grounds everything again.", FORMAT)
        create_indexes(store)
        _page_rows(store)
        for entities in batches(store.run("migrate/entities"), BATCH):
            # Renamed in place, an entity keeps what the user has attached to it.
            ids = {home_id(type, entity_key(key)): [id, entity_key(key)] for id, type, key in entities}
            store.write("migrate/rename_entities", ([old, new, key] for new, (old, key) in ids.items() if old != new))
        documents = store.rows("migrate/documents")
        store.write("migrate/set_dates", [[id, stored_date(id, json.loads(its)["metadata"])] for id, its in documents])
        store.remember(format=2, dirty=True, settings=None)


def _page_rows(store: Store) -> None:
    """Format 1 has facts and aliases only as nodes."""
    for source in store.run("load/sources"):
        if source["kind"] in ("facts", "aliases") and source["checksum"]:
            rows = [tuple(row) for row in store.column("migrate/rows", file=source["file"])]
            write_pages(store, source["kind"], source["file"], {source["kind"]: rows})
