"""Keeps the store's rows equal to those of the files that they were loaded from."""

import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kgbuild.errors import KgbuildError, error_at
from kgbuild.load.anchors import anchor_labels
from kgbuild.load.pages import PAGED_KINDS, Tables, read_pages, write_pages
from kgbuild.load.rdf import RDF_FORMATS, read_rdf
from kgbuild.load.rows import KINDS, with_thousands
from kgbuild.progress import batches, log
from kgbuild.read.files import format_of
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


def read_source(kind: str, path: Path, settings: Settings) -> Tables:
    """The whole file, checked before any of it is stored."""
    if kind not in (*KINDS, "rdf"):
        raise KgbuildError(f"kgbuild cannot load '{kind}'. {suggestion(kind, [*KINDS, 'rdf', 'nodes'])}")
    if kind == "rdf" or kind in PAGED_KINDS and format_of(path) in RDF_FORMATS:
        return read_rdf(path, list(dict.fromkeys([settings.language, *settings.models])))
    rows: list[Any] = []
    names: dict[str, str] = {}
    for line, fields in read_rows(path, KINDS[kind].columns):
        try:
            if row := KINDS[kind].read(fields, settings):
                rows.append(row)
            if kind == "entities" and names.setdefault(row[0], row[1]) != row[1]:
                raise ValueError(f"the id {row[0]} is that of '{names[row[0]]}' already; load other names as aliases")
        except ValueError as error:
            raise error_at(path, line, str(error)) from None
    if kind in ("labels", "infoboxes") and not rows:
        raise error_at(path, None, "no row has a label. Fill the `label` column with true or false.")
    if kind == "labels":
        relations = {row["relation"] for row in rows}
        if not any(map(settings.relation_named, relations)):
            hint = suggestion(min(relations), list(settings.relations))
            raise error_at(path, None, f"kgbuild.yaml has no relation '{min(relations)}'. {hint}")
    elif kind == "facts" and settings.relations and not any(map(settings.relation_named, {row[0] for row in rows})):
        log.warning("%s has no fact of a relation in kgbuild.yaml, so it gives no true examples.", path)
    elif kind == "model" and not any(row["weight"].partition("|")[0] in settings.relations for row in rows):
        raise error_at(path, None, "the model is for other relations than those in kgbuild.yaml")
    return {kind: with_thousands(rows) if kind == "entities" else rows}


def load(store: Store, kind: str, file: str, tables: Tables) -> LoadReport:
    earlier = next((source for source in store.run("load/sources") if source["file"] == file), None)
    if earlier and (earlier["kind"] in PAGED_KINDS) != (kind in PAGED_KINDS):
        unload(store, [file])
    if kind in PAGED_KINDS:
        new, old = {table: dict.fromkeys(rows) for table, rows in tables.items()}, read_pages(store, file)
        count = sum(map(len, new.values()))
        kept = sum(row in new.get(table, ()) for table, rows in old.items() for row in rows)
        report = LoadReport(count, count - kept, sum(map(len, old.values())) - kept)
        if report.added or report.removed or not (earlier and earlier["checksum"]):
            write_pages(store, kind, file, {table: list(rows) for table, rows in new.items()})
        return report
    rows: dict[str, Any] = {digest(kind, row): (KINDS[kind].label, row) for row in tables[kind]}
    checksum = digest(kind, sorted(rows))
    if earlier and earlier["checksum"] == checksum:
        return LoadReport(len(rows), 0, 0)
    with store.transaction() if len(rows) + (earlier["rows"] if earlier else 0) <= _ONE_TRANSACTION else nullcontext():
        store.remember(dirty=True)
        store.run("load/set_source", file=file, kind=kind, checksum=None)
        report = replace_rows(store, file, rows)
        store.run("load/set_source", file=file, kind=kind, checksum=checksum)
    docs = list({row["doc"] for _, row in rows.values() if "doc" in row})
    if missing := store.column("load/missing_documents", ids=docs):
        log.warning("Labels wait for %d documents that are not stored, such as %s.", len(missing), missing[0])
    return report


def replace_rows(store: Store, file: str, rows: Mapping[str, tuple[str, dict[str, Any]]]) -> LoadReport:
    """Makes a file's nodes equal to these rows, each with its label and keyed by its content."""
    stored = store.mapping("load/rows", file=file)
    new = [(label, {"id": id, **row}) for id, (label, row) in rows.items() if id not in stored]
    gone = [stored[id] for id in stored if id not in rows]
    _delete_rows(store, gone)
    _add_rows(store, file, new)
    return LoadReport(len(rows), len(new), len(gone))


def amend(store: Store, kind: str, file: str, id: str, row: dict[str, Any] | None) -> None:
    """Replaces or deletes one row of a source that is no file."""
    with store.transaction():
        store.remember(dirty=True)
        store.run("load/set_source", file=file, kind=kind, checksum=secrets.token_hex(8))
        _delete_rows(store, [node for its, node in store.run("load/rows", file=file) if its == id])
        _add_rows(store, file, [(str(KINDS[kind].label), {"id": id, **row})] if row else [])


def _add_rows(store: Store, file: str, rows: Sequence[tuple[str, dict[str, Any]]]) -> None:
    for batch in batches(rows, BATCH):
        with store.transaction():
            store.run("load/touch", nodes=store.column("load/add_rows", file=file, rows=batch))
            if docs := {row["doc"] for label, row in batch if label == "Label"}:
                anchor_labels(store, list(docs))


def unload(store: Store, names: Sequence[str]) -> LoadReport:
    """`names` are those that the file may be known by."""
    sources = {source["file"]: source for source in store.run("load/sources")}
    file = next((name for name in names if name in sources), names[-1])
    if file not in sources:
        raise KgbuildError(f"{file} is not loaded. {suggestion(file, list(sources))}")
    store.remember(dirty=True)
    store.run("load/set_source", file=file, kind=sources[file]["kind"], checksum=None)
    _delete_rows(store, [node for _, node in store.run("load/rows", file=file)])
    with store.transaction():
        store.run("load/set_pages", file=file, pages=[], rows=None)
        store.run("store/delete", nodes=[sources[file]["node"]])
    return LoadReport(0, 0, sources[file]["rows"])


def versions(store: Store) -> dict[str, str]:
    """A checksum of all that is loaded, for each kind that has rows. The kinds in pages are one: `knowledge`."""
    sources = store.run("load/sources")
    for source in sources:
        if source["checksum"] is None:
            file, kind = source["file"], source["kind"]
            raise KgbuildError(f"{file} is only partly loaded. Run `kgbuild load {kind}` or `kgbuild unload` on it.")
    checksums = defaultdict(list)
    for source in (source for source in sources if source["rows"]):
        checksums["knowledge" if source["kind"] in PAGED_KINDS else source["kind"]].append(
            (source["file"], source["checksum"])
        )
    return {kind: digest(its) for kind, its in checksums.items()}


def _delete_rows(store: Store, nodes: Iterable[str]) -> None:
    for batch in batches(nodes, BATCH):
        with store.transaction():
            store.run("load/touch", nodes=batch)
            store.run("store/delete", nodes=batch)
