"""The Python API. The command line is a thin layer over it."""

import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

from kgbuild import backup, pipeline
from kgbuild.corpus import ingest
from kgbuild.database import Database
from kgbuild.errors import KgbuildError, file_errors
from kgbuild.ground.grounder import Grounder
from kgbuild.load import sources
from kgbuild.progress import log
from kgbuild.publish import export
from kgbuild.publish.relationships import Changes
from kgbuild.read.documents import Input, file_name
from kgbuild.read.tables import Fields
from kgbuild.resources import CYPHER, SCHEMAS
from kgbuild.schema.definition import read_schema
from kgbuild.schema.settings import DEFAULT_MODELS, FILE_NAME, read_settings, suggestion
from kgbuild.store.connection import query_text

_Path = str | PathLike[str]


class Project:
    """A folder with a kgbuild.yaml. Its files are read anew by each call, so edits need no reload."""

    def __init__(self, folder: _Path = ".") -> None:
        self.folder = Path(folder).resolve()
        if not (self.folder / FILE_NAME).is_file():
            advice = "Start a project with `kgbuild init FOLDER`, or name one with `kgbuild -C FOLDER`."
            raise KgbuildError(f"{self.folder} has no {FILE_NAME}. {advice}")
        self.db = Database(self.folder)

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

    def ingest(
        self, *inputs: Input | Iterable[Input], sync: bool = False, format: str | None = None
    ) -> ingest.IngestReport:
        """Adds or updates documents: paths, `-` for standard input, or dicts with an id and a text.

        What cannot be read is listed in the report's `problems`, and the rest is stored.
        """
        schema = read_schema(self.folder)
        flat = (one for given in inputs for one in ([given] if isinstance(given, str | PathLike | Mapping) else given))
        with self.db.writing() as store:
            Grounder(store, schema, None)  # finds a faulty rule before an hour of parsing, not after
            report = ingest.ingest(store, schema, flat, sync, format)
            if report.removed:
                pipeline.conclude(store, schema)
        return report

    def remove(self, *ids: str) -> int:
        """Takes documents back, with the facts and the evidence that rested on them."""
        schema = read_schema(self.folder)
        with self.db.writing() as store:
            count = ingest.remove(store, list(dict.fromkeys(map(str, ids))))
            pipeline.conclude(store, schema)
        return count

    def load(self, kind: str, file: _Path) -> sources.LoadReport:
        """Loads labels, facts, aliases or a model. Loading a file again applies what has changed in it."""
        rows = sources.read_source(kind, Path(file), read_settings(self.folder)[0])
        with self.db.writing() as store:
            return sources.load(store, kind, file_name(Path(file), self.folder), rows)

    def unload(self, file: _Path) -> sources.LoadReport:
        """Takes back what was loaded from a file, which need no longer exist."""
        with self.db.writing() as store:
            return sources.unload(store, [file_name(Path(file), self.folder), str(file)])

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

    def rows(self, kind: str, min_probability: float = 0.5) -> Iterator[Fields]:
        """The rows of an export, streamed."""
        with self.db.reading() as store:
            if store.state().get("dirty"):
                log.warning("Some changes are not in these results yet. Run `kgbuild infer`.")
            yield from export.rows_of(store, kind, min_probability)

    def export(self, kind: str, file: _Path, min_probability: float = 0.5) -> int:
        """Writes facts, mentions or the model, in the format that the file's name gives. Returns the rows written."""
        columns = export.columns_of(kind, read_settings(self.folder)[0])
        return export.write_rows(self.rows(kind, min_probability), Path(file), columns)

    def query(self, query: str, parameters: Mapping[str, Any] | None = None, write: bool = False) -> list[Fields]:
        """Runs Cypher, or a query from the analysis book by name. It may change nothing unless `write` is set."""
        if re.fullmatch(r"[\w-]+", query):
            names = sorted(path.stem for path in (CYPHER / "analysis").glob("*.cypher"))
            if query not in names:
                raise KgbuildError(f"There is no query named '{query}'. {suggestion(query, names)}")
            query = query_text(f"analysis/{query}")
        with self.db.writing() if write else self.db.reading() as store:
            return list(store.stream(query, dict(parameters or {}), write))

    def check(self) -> list[str]:
        """Audits the store against a fresh grounding, and marginals against pgmpy. Returns the faults."""
        from kgbuild.audit.grounding import grounding_faults
        from kgbuild.audit.probabilities import probability_faults

        schema = read_schema(self.folder)
        with self.db.writing() as store:
            if not pipeline.is_current(store, schema):
                return ["Changes wait for `kgbuild infer`. Run it, and check again."]
            faults = grounding_faults(Grounder(store, schema, sources.versions(store).get("facts")))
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
