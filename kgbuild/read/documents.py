"""Streams documents out of files, folders and standard input."""

import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from pathlib import Path
from typing import Any

from kgbuild.errors import KgbuildError, Place, error_at
from kgbuild.progress import log
from kgbuild.read.files import format_of, open_bytes
from kgbuild.read.formats import EXTRACTORS
from kgbuild.read.tables import DEEPEST, JSON_FORMATS, TABLE_FORMATS, TOO_DEEP, rows_or_faults
from kgbuild.resources import digest

LONGEST_TEXT = 5_000_000  # characters
LONGEST_ID = 1000
MARKUP = "MediaWiki"  # the key of a wiki page's markup in its metadata
_DUMP = re.compile(r"xml(?:-p\d+p\d+)?")  # Wikimedia names the parts of a dump so
_SURROGATES = re.compile("[\ud800-\udfff]")

Input = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    file: str = ""  # that it was read from
    language: str | None = None
    mentions: list[tuple[int, int, str | None]] | None = None
    page_starts: list[int] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)

    @property
    def source(self) -> str:
        """What evidence cites."""
        return str(self.metadata.get("url") or MARKUP not in self.metadata and self.file or self.id)

    def details(self) -> str:
        """All but the id and the text, as JSON."""
        return json.dumps({one.name: getattr(self, one.name) for one in fields(self)[2:]}, sort_keys=True, default=str)

    def checksum(self) -> str:
        return digest(self.text, self.details())


@dataclass(frozen=True)
class Problem:
    file: str
    message: str


def file_name(path: Path, project: Path) -> str:
    """One name for a file, whatever the working folder. Inside the project it is relative, so the project can move."""
    path = Path(os.path.realpath(path.parent), path.name) if path.is_file() else path.resolve()
    return _SURROGATES.sub("\ufffd", (path.relative_to(project) if path.is_relative_to(project) else path).as_posix())


def parse_span(value: object) -> tuple[int, int]:
    """[start, end], also as a spreadsheet cell holds it."""
    plain = re.sub(r"['\"]|\.0\b", "", str(value))
    if not (found := re.fullmatch(r"\s*[\[(]?\s*(\d{1,9})\s*[,;:\s-]\s*(\d{1,9})\s*[\])]?\s*", plain)):
        raise ValueError(f"expected a span such as [12, 20], not {value!r}")
    if int(found[1]) >= int(found[2]):
        raise ValueError(f"the span {value} must end after it starts")
    return int(found[1]), int(found[2])


def read_documents(inputs: Iterable[Input], project: Path, format: str | None = None) -> Iterator[Document | Problem]:
    if format and format not in (*EXTRACTORS, *TABLE_FORMATS, "xml"):
        raise KgbuildError(f"Unknown format '{format}'. {_KNOWN}")
    for position, given in enumerate(inputs, 1):
        if isinstance(given, Mapping):
            try:
                yield _from_row(dict(given), "", None)
            except ValueError as error:
                yield Problem("", f"document {given.get('id', position)}: {error}")
        elif given == "-":
            yield from _from_standard_input(format)
        else:
            for path in _files(Path(given), project, format):
                if isinstance(path, Problem):
                    yield path
                else:
                    yield from _from_file(path, file_name(path, project), format or format_of(path))


_KNOWN = "kgbuild reads txt, md, html, pdf, docx, jsonl, csv, xlsx and MediaWiki's xml; name the format with --format."


def one_document(given: str | Mapping[str, Any]) -> Document:
    """From a text or a row, which needs no id."""
    try:
        return _from_row({"text": given} if isinstance(given, str) else dict(given), "", "text")
    except ValueError as error:
        raise KgbuildError(f"The document: {error}") from None


def _files(root: Path, project: Path, format: str | None) -> Iterator[Path | Problem]:
    if not root.is_dir():
        yield root
        return
    skipped, failures = [], list[OSError]()
    for folder, folders, names in os.walk(root, onerror=failures.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$"))):
            if format or format_of(path) in (*EXTRACTORS, *TABLE_FORMATS) or _may_be_dump(path):
                yield path
            else:
                skipped.append(path.name)
    for failure in failures:
        yield Problem(file_name(Path(failure.filename), project), f"{failure.filename}: {failure.strerror}")
    if skipped:
        log.warning("Skipped %d files of other kinds in %s: %s", len(skipped), root, ", ".join(skipped[:5]))


def _may_be_dump(path: Path) -> bool:
    if not _DUMP.fullmatch(format_of(path)):
        return False
    try:
        with open_bytes(path) as stream:
            return b"<mediawiki" in stream.read(4096).replace(b"\0", b"")
    except KgbuildError:
        return True  # reading it reports the fault


def _from_file(path: Path, name: str, format: str) -> Iterator[Document | Problem]:
    try:
        if format in TABLE_FORMATS:
            yield from _from_table(path, name, format, rows_or_faults(path, ["text"], format))
        elif _DUMP.fullmatch(format):
            from kgbuild.read.dumps import read_dump  # slow to import

            yield from _from_table(path, name, format, read_dump(path, MARKUP))
        elif format in EXTRACTORS:
            text, page_starts, url, date = EXTRACTORS[format](path)
            yield replace(
                _from_row({"text": text, "url": url, "date": date}, name, name), page_starts=list(page_starts)
            )
        else:
            raise error_at(path, None, f"unknown format '{format}'. {_KNOWN}" if path.exists() else "no such file")
    except KgbuildError as error:
        yield Problem(name, str(error))
    except Exception as error:  # the formats' libraries raise all kinds on a damaged file
        yield Problem(name, f"{path}: cannot be read as {format or 'text'}: {error}")


def _from_table(
    path: Path, name: str, format: str, rows: Iterable[tuple[Place, dict[str, Any] | KgbuildError]]
) -> Iterator[Document | Problem]:
    for number, (line, row) in enumerate(rows, 1):
        if isinstance(row, KgbuildError):
            yield Problem(name, str(row))
            continue
        try:
            yield _from_row(row if format in JSON_FORMATS else {"text": ""} | row, name, f"{name}#{number}")
        except ValueError as error:
            yield Problem(name, str(error_at(path, line, str(error))))


def _from_standard_input(format: str | None) -> Iterator[Document | Problem]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "standard input")
        with path.open("wb") as spool:
            shutil.copyfileobj(sys.stdin.buffer, spool)
        with path.open("rb") as spool:
            format = format or ("jsonl" if re.match(rb'\W*\{\s*"', spool.read(100)) else "txt")
        for item in _from_file(path, "-", format):
            if isinstance(item, Problem):
                yield Problem("-", item.message.replace(str(path), path.name))
            else:
                # With no id and no path, only the text tells this document from the last one piped in.
                unnamed = item.id.partition("#")[0] == "-"
                yield replace(item, id=f"stdin:{digest(item.text)}" if unnamed else item.id, file="")


def _from_row(row: dict[str, Any], file: str, default_id: str | None) -> Document:
    text, given_id, language = row.pop("text", None), row.pop("id", None), row.pop("lang", None)
    if not isinstance(text, str):
        raise ValueError('expected a "text" that is a string')
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"the text is longer than {LONGEST_TEXT:,} characters; split it into several documents")
    id = default_id if given_id is None else str(given_id).strip()
    if not id or len(id) > LONGEST_ID or isinstance(given_id, list | dict):
        raise ValueError(f'expected an "id" of 1 to {LONGEST_ID} characters')
    if _is_too_deep(row):
        raise ValueError(TOO_DEEP)
    given, markup = row.pop("mentions", None), row.pop(MARKUP, None)
    if markup is not None:  # only a dump's reader makes the real thing
        row |= {MARKUP: vars(markup)} if is_dataclass(markup) else {MARKUP.lower(): markup}
    return Document(
        _SURROGATES.sub("\ufffd", id),
        _SURROGATES.sub("\ufffd", text),
        file,
        re.split("[-_]", str(language).strip().lower())[0] if language else None,
        None if given is None else _given_mentions(json.loads(given) if isinstance(given, str) else given, text),
        metadata={key: value for key, value in row.items() if value is not None},
    )


def _is_too_deep(row: dict[str, Any]) -> bool:
    level: list[Any] = [row]
    for _ in range(DEEPEST):
        inner = (item for one in level for item in (one.values() if isinstance(one, dict) else one))
        if not (level := [item for item in inner if isinstance(item, dict | list)]):
            return False
    return True


def _given_mentions(given: object, text: str) -> list[tuple[int, int, str | None]]:
    if not isinstance(given, list) or not all(isinstance(item, dict) for item in given):
        raise ValueError('"mentions" must be a list such as [{"span": [0, 5], "type": "person"}]')
    mentions = []
    for item in given:
        start, end = parse_span(item.get("span"))
        if end > len(text) or not text[start:end].strip():
            raise ValueError(f"the mention at [{start}, {end}] is blank or past the end of the text")
        mentions.append((start, end, str(item["type"]) if item.get("type") else None))
    return mentions
