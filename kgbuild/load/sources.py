"""Keeps the store's rows equal to those of the files that they were loaded from."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgbuild.errors import KgbuildError, error_at
from kgbuild.load.anchors import anchor_labels
from kgbuild.load.rows import KINDS
from kgbuild.progress import batches, log
from kgbuild.read.tables import read_rows
from kgbuild.resources import digest
from kgbuild.schema.settings import Settings, suggestion
from kgbuild.store.connection import BATCH, Store

_ONE_TRANSACTION = 50_000  # rows; more would need a larger heap


@dataclass(frozen=True)
class LoadReport:
    rows: int
    added: int
    removed: int


def read_source(kind: str, path: Path, settings: Settings) -> dict[str, dict[str, Any]]:
    """The whole file, checked before any of it is stored. Rows are keyed by their content."""
    if kind not in KINDS:
        raise KgbuildError(f"kgbuild cannot load '{kind}'. {suggestion(kind, list(KINDS))}")
    rows = {}
    for line, fields in read_rows(path, KINDS[kind].columns):
        try:
            if row := KINDS[kind].read(fields, settings):
                rows[digest(kind, row)] = row
        except ValueError as error:
            raise error_at(path, line, str(error)) from None
    if kind == "labels":
        relations = {row["relation"] for row in rows.values()}
        if not relations:
            raise error_at(path, None, "no row has a label. Fill the `label` column with true or false.")
        if not any(map(settings.relation_named, relations)):
            hint = suggestion(min(relations), list(settings.relations))
            raise error_at(path, None, f"kgbuild.yaml has no relation '{min(relations)}'. {hint}")
    elif kind == "facts" and not any(map(settings.relation_named, {row["relation"] for row in rows.values()})):
        log.warning("%s has no fact of a relation in kgbuild.yaml, so it gives no true examples.", path)
    elif kind == "model" and not any(row["weight"].partition("|")[0] in settings.relations for row in rows.values()):
        raise error_at(path, None, "the model is for other relations than those in kgbuild.yaml")
    return rows


def load(store: Store, kind: str, file: str, rows: dict[str, dict[str, Any]]) -> LoadReport:
    checksum = digest(kind, sorted(rows))
    if any(source["file"] == file and source["checksum"] == checksum for source in store.run("load/sources")):
        return LoadReport(len(rows), 0, 0)
    stored = store.mapping("load/rows", file=file)
    new, gone = (
        [{"id": id, **rows[id]} for id in rows if id not in stored],
        [stored[id] for id in stored if id not in rows],
    )
    with store.transaction() if len(new) + len(gone) <= _ONE_TRANSACTION else nullcontext():
        store.remember(dirty=True)
        store.run("load/set_source", file=file, kind=kind, checksum=None)
        _delete_rows(store, gone)
        for batch in batches(new, BATCH):
            with store.transaction():
                nodes = store.column("load/add_rows", file=file, label=KINDS[kind].label, rows=batch)
                store.run("load/touch", nodes=nodes)
                if kind == "labels":
                    anchor_labels(store, list({row["doc"] for row in batch}))
        store.run("load/set_source", file=file, kind=kind, checksum=checksum)
    docs = list({row["doc"] for row in rows.values() if kind == "labels"})
    if missing := store.column("load/missing_documents", ids=docs):
        log.warning("Labels wait for %d documents that are not stored, such as %s.", len(missing), missing[0])
    return LoadReport(len(rows), len(new), len(gone))


def unload(store: Store, names: Sequence[str]) -> LoadReport:
    """`names` are those that the file may be known by."""
    sources = {source["file"]: source for source in store.run("load/sources")}
    file = next((name for name in names if name in sources), names[-1])
    if file not in sources:
        raise KgbuildError(f"{file} is not loaded. {suggestion(file, list(sources))}")
    store.remember(dirty=True)
    store.run("load/set_source", file=file, kind=sources[file]["kind"], checksum=None)
    _delete_rows(store, [node for _, node in store.run("load/rows", file=file)])
    store.run("store/delete", nodes=[sources[file]["node"]])
    return LoadReport(0, 0, sources[file]["rows"])


def versions(store: Store) -> dict[str, str]:
    """A checksum of all that is loaded, for each kind that has rows."""
    sources = store.run("load/sources")
    for source in sources:
        if source["checksum"] is None:
            file, kind = source["file"], source["kind"]
            raise KgbuildError(f"{file} is only partly loaded. Run `kgbuild load {kind}` or `kgbuild unload` on it.")
    kinds = {source["kind"] for source in sources if source["rows"]}
    return {kind: digest(sorted(one["checksum"] for one in sources if one["kind"] == kind)) for kind in kinds}


def _delete_rows(store: Store, nodes: Iterable[str]) -> None:
    for batch in batches(nodes, BATCH):
        with store.transaction():
            store.run("load/touch", nodes=batch)
            store.run("store/delete", nodes=batch)
