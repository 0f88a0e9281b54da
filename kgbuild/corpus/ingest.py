"""Adds, updates and takes back documents."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from kgbuild.corpus.nodes import stored_documents, stored_sentences
from kgbuild.corpus.writer import Refuse, Writer, refuse_all
from kgbuild.errors import NotFound
from kgbuild.parse.parser import Job, parse_in_batches
from kgbuild.progress import batches, progress_bar
from kgbuild.read.documents import Document, Input, Problem, file_name, read_documents
from kgbuild.schema.definition import Schema
from kgbuild.store import cascade
from kgbuild.store.connection import Store

_AT_ONCE = 100  # documents


@dataclass
class IngestReport:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0
    problems: list[str] = field(default_factory=list)  # one for each file or row that was not stored


def ingest(store: Store, schema: Schema, inputs: Iterable[Input], sync: bool, format: str | None) -> IngestReport:
    inputs = list(inputs) if sync else inputs
    writer, report = Writer(store, schema), IngestReport()
    seen: dict[str, tuple[str, str]] = {}
    unread = set[str]()

    def note(problem: Problem) -> None:
        report.problems.append(problem.message)
        unread.add(problem.file)

    def refuse(document: Document, cause: str) -> None:
        note(_problem(document, cause))
        is_new = bool(store.column("load/missing_documents", ids=[document.id]))
        report.added, report.updated = report.added - is_new, report.updated - (not is_new)

    def usable() -> Iterator[Document]:
        for item in read_documents(inputs, schema.folder, format):
            if isinstance(item, Document):
                if item.id in seen and seen[item.id][0] == item.checksum():
                    continue
                if not (cause := _objection(item, writer, seen)):
                    seen[item.id] = item.checksum(), item.file
                    yield item
                    continue
                item = _problem(item, cause)
            note(item)

    def jobs() -> Iterator[Job]:
        for batch in batches(usable(), _AT_ONCE):
            stored = {id: known for id, *known in store.run("corpus/checksums", ids=[one.id for one in batch])}
            due = [one for one in batch if stored.get(one.id) != [seen[one.id][0], writer.parser(one)]]
            edited = [one for one in due if one.id in stored]
            report.added += len(due) - len(edited)
            report.updated += len(edited)
            report.unchanged += len(batch) - len(due)
            earlier = stored_sentences(store, [one.id for one in edited if stored[one.id][1] == writer.parser(one)])
            yield from (writer.job(one, earlier[one.id]) for one in due)

    _parse_and_write(writer, jobs(), store.state().get("settings") == writer.checksum, refuse)
    if sync:
        report.removed = remove(store, sorted(_gone(store, schema.folder, inputs, unread) - seen.keys()))
    if report.updated:
        cascade.sweep_entities(store)
    return report


def _problem(document: Document, cause: str) -> Problem:
    return Problem(document.file, f"{document.file or 'document'} ({document.id}): {cause}")


def _objection(document: Document, writer: Writer, seen: Mapping[str, tuple[str, str]]) -> str | None:
    if document.id in seen:
        return f"another document in {seen[document.id][1] or 'this input'} has the same id"
    if writer.language(document) not in writer.settings.models:
        return f"no spaCy model for the language '{document.language}'. Name one under spacy_models in kgbuild.yaml."
    return None


def _parse_and_write(writer: Writer, jobs: Iterable[Job], same_settings: bool, refuse: Refuse = refuse_all) -> None:
    with progress_bar("Parsing documents") as advance:
        for parsed in parse_in_batches(jobs):
            writer.write([(job.document, sentences) for job, sentences in parsed], same_settings, refuse)
            advance(len(parsed))


def _gone(store: Store, project: Path, inputs: Iterable[Input], unread: set[str]) -> set[str]:
    """The documents from these paths. A file that could not be read in full keeps its own."""
    ids = set()
    for given in inputs:
        if isinstance(given, Mapping) or given == "-":
            continue
        root = file_name(Path(given), project)
        for id, file in store.run("corpus/from_files", file=root, folder="" if root == "." else f"{root}/"):
            places = {file, *(parent.as_posix() for parent in PurePath(file).parents)}
            if file and not (root == "." and os.path.isabs(file)) and not places & unread:  # noqa: PTH117
                ids.add(id)
    return ids


def remove(store: Store, ids: Sequence[str]) -> int:
    if missing := store.column("load/missing_documents", ids=ids):
        advice = "Nothing was removed. `kgbuild query documents` lists the ids."
        raise NotFound(f"There is no document {', '.join(missing[:5])}. {advice}")
    for batch in batches(ids, _AT_ONCE):
        with store.transaction():
            store.remember(dirty=True)
            cascade.delete(store, store.column("corpus/document_nodes", ids=batch))
            store.run("corpus/release_labels", ids=batch)
    if ids:
        cascade.sweep_entities(store)
    return len(ids)


def refresh(store: Store, schema: Schema) -> None:
    """Brings stored documents in line with the schema. Only another spaCy model needs a new parse."""
    writer = Writer(store, schema)

    def jobs() -> Iterator[Job]:
        for ids in batches(store.column("corpus/outdated", settings=writer.checksum), _AT_ONCE):
            documents = stored_documents(store, ids)
            parsed = [document for document, parser in documents if parser == writer.parser(document)]
            sentences = stored_sentences(store, [document.id for document in parsed])
            if differing := writer.differing([(document, sentences[document.id]) for document in parsed]):
                writer.write(differing, same_settings=False)
            store.run("corpus/confirm", ids=[document.id for document in parsed], settings=writer.checksum)
            for document, parser in documents:
                if cause := _objection(document, writer, {}):
                    refuse_all(document, cause)
                if parser != writer.parser(document):
                    yield writer.job(document, [])

    # Looking through every document would make a small update cost as much as the corpus is large.
    if store.state().get("settings") != writer.checksum:
        store.remember(settings=None)
        _parse_and_write(writer, jobs(), same_settings=False)
        store.remember(settings=writer.checksum)
    cascade.sweep_entities(store)
