"""Rows from JSONL, JSON and CSV files, as people and spreadsheets save them."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kgbuild.errors import KgbuildError, error_at
from kgbuild.read.files import LONGEST_LINE, format_of, read_lines, read_text

JSON_FORMATS = ("jsonl", "ndjson", "json")
TABLE_FORMATS = (*JSON_FORMATS, "csv", "tsv")
_HEADER_WITHIN = 30  # lines
_FORMULA = re.compile(r"'*(?:\s*[=+@-]|[\t\r])")

Fields = dict[str, Any]


def read_rows(path: Path, required: Sequence[str], format: str | None = None) -> Iterator[tuple[int, Fields]]:
    """Each row with its line. The first fault ends the reading."""
    for line, row in rows_or_faults(path, required, format):
        if isinstance(row, KgbuildError):
            raise row
        yield line, row


def rows_or_faults(
    path: Path, required: Sequence[str], format: str | None = None
) -> Iterator[tuple[int, Fields | KgbuildError]]:
    """Each row with its line. Keys are in lower case, and empty cells are left out."""
    rows = _json_rows(path) if (format or format_of(path)) in JSON_FORMATS else _csv_rows(path, required)
    for line, row in rows:
        if isinstance(row, str):
            yield line, error_at(path, line, row)
        else:
            yield line, {_key(key): value for key, value in row.items() if value is not None}


def read_terms(path: Path) -> dict[str, str]:
    """A dictionary: each term with the name that it stands for."""
    lines = [line.strip() for line in read_text(path).splitlines() if line.strip()]
    if format_of(path) not in JSON_FORMATS and not _find_header(lines[:_HEADER_WITHIN], ["name"]):
        # A spreadsheet quotes a term that holds its separator.
        terms = [line[1:-1].replace('""', '"') if re.fullmatch('".*"', line) else line for line in lines]
        return {term: term for term in terms}
    named: dict[str, str] = {}
    for _, row in read_rows(path, ["name"]):
        if name := str(row.get("name", "")).strip():
            named |= {name: name, str(row.get("alias", name)).strip(): name}
    return named


def guarded(cell: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _key(name: str) -> str:
    return name.strip().lower()


def _json_rows(path: Path) -> Iterator[tuple[int, Fields | str]]:
    first = True
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        if first and (line.lstrip().startswith("[") or line.strip() == "{"):  # one JSON value, not one a line
            whole = _json(read_text(path))
            for position, item in enumerate(whole if isinstance(whole, list) else [whole], 1):
                yield position, _as_row(item)
            return
        first = False
        yield number, _as_row(_json(line))


def _json(text: str) -> object:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        return error


def _as_row(value: object) -> Fields | str:
    if isinstance(value, dict):
        return value
    return f"not valid JSON ({value})" if isinstance(value, Exception) else "expected a JSON object"


def _find_header(lines: list[str], required: Sequence[str]) -> tuple[int, str] | None:
    """The first line that names all required columns, and the separator under which it does."""
    for number, line in enumerate(lines):
        for separator in ",;\t|":
            cells = next(csv.reader([line[:65536].rstrip("\r\n")], delimiter=separator, skipinitialspace=True), [])
            if set(required) <= set(map(_key, cells)):
                return number, separator
    return None


def _csv_rows(path: Path, required: Sequence[str]) -> Iterator[tuple[int, Fields | str]]:
    csv.field_size_limit(LONGEST_LINE)
    lines = read_lines(path)
    top = list(islice(lines, _HEADER_WITHIN))
    if not (found := _find_header(top, required)):
        raise error_at(path, 1, f"expected a header with these columns: {', '.join(required)}")
    skipped, separator = found
    reader = csv.reader(chain(top[skipped:], lines), delimiter=separator, strict=True)
    line = skipped + 1
    try:
        header = [cell.strip().strip('"') for cell in next(reader)]
        named = [_key(name) for name in header if name]
        if len(set(named)) < len(named):
            raise error_at(path, line, "two columns have the same name")
        line = skipped + reader.line_num + 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                yield line, f"more cells than the header has; put quotes around a cell that holds '{separator}'"
            elif row := {name: cell for name, cell in zip(header, cells, strict=False) if name and cell.strip()}:
                yield line, row
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise error_at(path, line, f"a quote is not closed or not doubled ({error})") from error
