"""The Python API. The command line is a thin layer over it."""

import itertools
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kgbuild import backup, pipeline
from kgbuild.analysis import evaluation, review
from kgbuild.analysis.explain import explain
from kgbuild.corpus import ingest
from kgbuild.corpus.ingest import IngestReport
from kgbuild.database import Database
from kgbuild.errors import KgbuildError, file_errors
from kgbuild.ground.grounder import Grounder
from kgbuild.ground.open_relations import PREFIX
from kgbuild.knowledge.settle import settle_if_small
from kgbuild.link import decisions
from kgbuild.load import sources
from kgbuild.load.nodes import read_nodes
from kgbuild.progress import log
from kgbuild.publish import export
from kgbuild.publish.entities import describe_entity
from kgbuild.publish.relationships import Changes
from kgbuild.read.documents import Input, file_name, one_document
from kgbuild.read.tables import Fields
from kgbuild.resources import CYPHER, SCHEMAS
from kgbuild.schema import predicates
from kgbuild.schema.definition import Schema, files_checksum, read_schema
from kgbuild.schema.settings import DEFAULT_MODELS, FILE_NAME, plain_name, read_settings, suggestion
from kgbuild.store.connection import Store, query_text
from kgbuild.text import name_key

if TYPE_CHECKING:
    from kgbuild.web.search import SearchReport

_REPLAN_EVERY = 200  # calls of `add` and `extract`
_Path = str | PathLike[str]


class Project:
    """A folder with a kgbuild.yaml. Its files are read anew by each call, so edits need no reload."""

    def __init__(self, folder: _Path = ".") -> None:
        self.folder = Path(folder).resolve()
        if not (self.folder / FILE_NAME).is_file():
            advice = "Start a project with `kgbuild init FOLDER`, or name one with `kgbuild -C FOLDER`."
            raise KgbuildError(f"{self.folder} has no {FILE_NAME}. {advice}")
        self.db = Database(self.folder)
        self._kept: tuple[Schema, str] | None = None
        self._calls = itertools.count()

    @classmethod
    def init(cls, folder: _Path, schema: str = "blank", language: str | None = None) -> Self:
        """Starts a project from a shipped schema. No file is overwritten."""
        names, target = sorted(path.parent.name for path in SCHEMAS.glob(f"*/{FILE_NAME}")), Path(folder)
        if schema not in names:
            raise KgbuildError(f"There is no schema '{schema}'. {suggestion(schema, names)}")
        if language and language.lower() not in DEFAULT_MODELS:
            advice = f"For another one, name it and its model under `language` and `spacy_models` in {FILE_NAME}."
            raise KgbuildError(f"The language must be {' or '.join(DEFAULT_MODELS)}. {advice}")
        patterns = (FILE_NAME, "*.csv", "*.txt", "rules/*.cypher", "plugins/*.py")
        files = [path.relative_to(SCHEMAS / schema) for glob in patterns for path in (SCHEMAS / schema).glob(glob)]
        if taken := next((target / file for file in files if (target / file).exists()), None):
            raise KgbuildError(f"{taken} exists already. Choose another folder.")
        with file_errors(target):
            for file in files:
                (target / file).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(SCHEMAS / schema / file, target / file)
            if language:
                text = (target / FILE_NAME).read_text("utf-8")
                (target / FILE_NAME).write_text(
                    re.sub(r"(?m)^language: \w+", f"language: {language.lower()}", text), "utf-8"
                )
        return cls(target)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Closes the connection. The server stays up until `db.stop()`."""
        self.db.disconnect()

    def ingest(self, *inputs: Input | Iterable[Input], sync: bool = False, format: str | None = None) -> IngestReport:
        """Adds or updates documents: paths, `-` for standard input, or dicts with an id and a text.

        What cannot be read is listed in the report's `problems`, and the rest is stored.
        """
        schema = read_schema(self.folder)
        flat = (one for given in inputs for one in ([given] if isinstance(given, str | PathLike | Mapping) else given))
        with self.db.writing() as store:
            Grounder(store, schema, None)  # finds a faulty rule before an hour of parsing, not after
            report = ingest.ingest(store, schema, flat, sync, format)
            if report.removed:
                pipeline.revisit(store, pipeline.conclude(store, schema))
        return report

    def remove(self, *ids: str) -> int:
        """Takes documents back, with the facts and the evidence that rested on them."""
        schema = read_schema(self.folder)
        with self.db.writing() as store:
            count = ingest.remove(store, list(dict.fromkeys(map(str, ids))))
            pipeline.revisit(store, pipeline.conclude(store, schema))
        return count

    def add(self, document: Mapping[str, Any]) -> tuple[IngestReport, Changes]:
        """Ingests one document and infers, in less time than the two calls take."""
        schema = self._unchanged_schema()
        with self.db.writing() as store, store.keeping_plans(self._is_routine(store, schema)):
            report = ingest.ingest(store, schema, [document], False, None)
            if report.problems:
                raise KgbuildError(report.problems[0])
            return report, pipeline.infer(store, schema, False)

    def extract(self, text: str | Mapping[str, Any], min_probability: float = 0.5) -> dict[str, list[Fields]]:
        """A text's `links` and `mentions`, and what is `known` of its entities. The text is not stored."""
        from kgbuild import article  # slow to import

        document = one_document(text)
        with self._inferred() as (store, schema), store.keeping_plans(self._is_routine(store, schema)):
            return article.extract(store, schema, document, min_probability)

    def warm_up(self) -> None:
        """Loads the models and plans the queries, so that the next call need not."""
        from kgbuild import article

        self.infer()
        with self.db.writing() as store:
            article.rehearse(store, self._unchanged_schema())

    def _is_routine(self, store: Store, schema: Schema) -> bool:
        return next(self._calls) % _REPLAN_EVERY > 1 and pipeline.is_current(store, schema)

    def _unchanged_schema(self) -> Schema:
        """For calls that take milliseconds: read again only if its files have changed."""
        if not self._kept or files_checksum(self._kept[0]) != self._kept[1]:
            schema = read_schema(self.folder)
            self._kept = schema, files_checksum(schema)
        return self._kept[0]

    def load(self, kind: str, file: _Path) -> sources.LoadReport:
        """Loads one kind of supervision or knowledge. A file loaded again applies what changed."""
        tables = sources.read_source(kind, Path(file), read_settings(self.folder)[0])
        with self.db.writing() as store:
            report = sources.load(store, kind, file_name(Path(file), self.folder), tables)
            settle_if_small(store)
        return report

    def load_nodes(
        self,
        label: str,
        name: str = "name",
        id: str | None = None,
        aliases: str | None = None,
        popularity: str | None = None,
        description: str | None = None,
    ) -> sources.LoadReport:
        """Loads your own nodes with a label as entities. The other arguments name their properties."""
        properties = {"name": name, "id": id, "aliases": aliases, "popularity": popularity, "description": description}
        with self.db.writing() as store:
            report = sources.load(store, "nodes", f":{label}", read_nodes(store, label, properties))
            settle_if_small(store)
        return report

    def unload(self, file: _Path) -> sources.LoadReport:
        """Takes back what was loaded from a file, which need no longer exist."""
        with self.db.writing() as store:
            report = sources.unload(store, [file_name(Path(file), self.folder), f":{file}", str(file)])
            settle_if_small(store)
        return report

    def infer(self, full: bool = False) -> Changes:
        """Grounds, learns, infers and publishes what changed; with `full`, everything."""
        schema = read_schema(self.folder)
        with self.db.writing() as store:
            return pipeline.infer(store, schema, full)

    def facts(self, min_probability: float = 0.5) -> list[Fields]:
        """The likeliest first, each with its evidence."""
        return list(self.rows("facts", min_probability))

    def mentions(self, min_probability: float = 0.5) -> list[Fields]:
        return list(self.rows("mentions", min_probability))

    def links(self, min_probability: float = 0.5) -> list[Fields]:
        return list(self.rows("links", min_probability))

    def entity(self, id_or_name: str, min_probability: float = 0.5) -> Fields:
        """With its `facts`, its `loaded_facts` and the `documents` that mention it."""
        with self.db.reading() as store:
            return describe_entity(store, id_or_name, min_probability)

    def entities(self, name: str, partial: bool = False) -> list[Fields]:
        """Those with this name or alias, or with `partial` a name that holds it; at most 20, the best known first."""
        with self.db.reading() as store:
            found = store.column("review/entities", key=name_key(name)) if partial else []
            return found or decisions.find_entities(store, name)

    def pin(self, doc: str, name: str, entity: str | None) -> str:
        """Says which entity a name in a document means; None is no loaded one. Returns the decision's id."""
        with self.db.writing() as store:
            return decisions.pin(store, doc, name, entity)

    def merge(self, source: str, target: str) -> str:
        """Says that what refers to one entity refers to another. Returns the decision's id."""
        with self.db.writing() as store:
            return decisions.merge(store, source, target)

    def split(self, entity: str, *docs: str) -> str:
        """Says that some documents are about a namesake of an entity. Returns the decision's id."""
        with self.db.writing() as store:
            return decisions.split(store, entity, docs)

    def revoke(self, decision: str) -> None:
        with self.db.writing() as store:
            decisions.revoke(store, decision)

    def promote(self, predicate: str, name: str | None = None) -> str:
        """Writes an open predicate into kgbuild.yaml as a relation. Returns the relation's name."""
        predicate = plain_name(predicate.removeprefix(PREFIX))
        with self.db.writing() as store:
            if not (types := store.run("publish/predicate_types", relation=PREFIX + predicate)):
                raise KgbuildError(f"No sentence has the predicate '{predicate}'. See `kgbuild query predicates`.")
            predicates.promote(self.folder, predicate, name or predicate, types)
        return name or predicate

    def search(self, *titles: str) -> SearchReport:
        """Finds more text about a wiki's articles: those named, or all without an infobox. `infer` then reads it."""
        from kgbuild.web.search import search  # slow to import

        wiki = read_settings(self.folder)[0].required_wiki("search")
        with self._inferred() as (store, schema):
            return search(store, schema, wiki, titles)

    def missing_links(self, *titles: str, min_probability: float = 0.5) -> list[Fields]:
        """The links that a wiki's articles lack: those named, or all."""
        from kgbuild.wiki.links import propose_links  # slow to import

        with self.db.reading() as store:
            return list(propose_links(store, read_settings(self.folder)[0].seed, min_probability, titles))

    def rows(self, kind: str, min_probability: float = 0.5) -> Iterator[Fields]:
        """The rows of an export, streamed."""
        with self._results() as store:
            yield from export.rows_of(store, read_settings(self.folder)[0], kind, min_probability)

    def export(self, kind: str, file: _Path, min_probability: float = 0.5) -> int:
        """Writes one kind of result, in the format of the file's name. Returns how many rows."""
        return export.write_rows(self.rows(kind, min_probability), Path(file), kind, read_settings(self.folder)[0])

    def query(self, query: str, parameters: Mapping[str, Any] | None = None, write: bool = False) -> list[Fields]:
        """Runs Cypher, or a query from the analysis book by name. It may change nothing unless `write` is set."""
        if re.fullmatch(r"[\w-]+", query):
            names = sorted(path.stem for path in (CYPHER / "analysis").glob("*.cypher"))
            if query not in names:
                raise KgbuildError(f"There is no query named '{query}'. {suggestion(query, names)}")
            query = query_text(f"analysis/{query}")
        with self.db.writing() if write else self.db.reading() as store:
            return list(store.stream(query, dict(parameters or {}), write))

    def explain(self, relation: str, *arguments: str) -> Fields:
        """The `facts` that these names or ids may mean, each with its reasons; and where it was `lost`, if it was."""
        with self._results() as store:
            return explain(store, read_settings(self.folder)[0], relation, arguments)

    def evaluate(self, labels: _Path | None = None, precision: float = 0.9) -> list[Fields]:
        """Each relation's quality on labels that it did not learn from: those in a file, or the loaded ones in turn."""
        with self._inferred() as (store, schema):
            return evaluation.evaluate(store, schema, Path(labels) if labels else None, precision)

    def report(self, file: _Path, labels: _Path | None = None) -> None:
        """Writes plots, the rules and the worst errors into one HTML file."""
        with self._inferred() as (store, schema):
            evaluation.write_report(store, schema, Path(labels) if labels else None, Path(file))

    def questions(self, kind: str = "labels", most: int = 20) -> list[Fields]:
        """The candidates (`labels`), `links` or values of `infoboxes` whose answers would teach the most."""
        with self.db.reading() as store:
            return review.questions(store, self._unchanged_schema().settings, kind, most)

    def answer(self, kind: str, row: Mapping[str, Any], keep: bool = True) -> None:
        """Stores the `row` of one of a question's `answers`, for the next `infer`. Without `keep`, takes it back."""
        with self.db.writing() as store:
            review.answer(store, self._unchanged_schema().settings, kind, row, keep)

    @contextmanager
    def _results(self) -> Iterator[Store]:
        with self.db.reading() as store:
            if store.state().get("dirty"):
                log.warning("Some changes are not in these results yet. Run `kgbuild infer`.")
            yield store

    @contextmanager
    def _inferred(self) -> Iterator[tuple[Store, Schema]]:
        schema = self._unchanged_schema()
        with self.db.writing() as store:
            if not pipeline.is_current(store, schema):
                log.info("Inferring first, as changes wait.")
                pipeline.infer(store, schema, False)
            yield store, schema

    def check(self) -> list[str]:
        """Audits the store against a fresh grounding, and marginals against pgmpy. Returns the faults."""
        from kgbuild.audit.grounding import grounding_faults
        from kgbuild.audit.probabilities import probability_faults

        schema = read_schema(self.folder)
        with self.db.writing() as store:
            if not pipeline.is_current(store, schema):
                return ["Changes wait for `kgbuild infer`. Run it, and check again."]
            faults = grounding_faults(Grounder(store, schema, sources.versions(store).get("knowledge")))
            faults += probability_faults(store, [rule.name for rule in schema.rules_of("inference")])
        return [f"{count} {fault}" for fault, count in sorted(faults.items())]

    def backup(self, file: _Path) -> None:
        """Writes the database and the project's own files into one archive. The server is stopped meanwhile."""
        backup.back_up(self.folder, Path(file))

    @classmethod
    def restore(cls, folder: _Path, file: _Path) -> Self:
        """Restores a backup into a project, or into a new folder."""
        backup.restore(Path(folder).resolve(), Path(file))
        return cls(folder)

    def status(self) -> dict[str, Any]:
        """What is stored and loaded, and whether anything waits for `infer`."""
        schema = read_schema(self.folder)
        with self.db.reading() as store:
            loaded = [
                {"kind": one["kind"], "file": one["file"], "rows": one["rows"], "complete": bool(one["checksum"])}
                for one in store.run("load/sources")
            ]
            counts = dict(store.run("store/counts")[0])
            return counts | {"loaded": loaded, "needs_infer": not pipeline.is_current(store, schema)}
