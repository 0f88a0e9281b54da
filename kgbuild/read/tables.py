"""Rows from JSONL, JSON and CSV files and from workbooks, as people and spreadsheets save them."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kgbuild.errors import KgbuildError, Place, error_at
from kgbuild.progress import log
from kgbuild.read.files import LONGEST_LINE, format_of, read_lines, read_text
from kgbuild.read.workbooks import WORKBOOK_FORMATS, Cell, read_sheets

JSON_FORMATS = ("jsonl", "ndjson", "json")
TABLE_FORMATS = (*JSON_FORMATS, "csv", "tsv", *WORKBOOK_FORMATS)
DEEPEST = 100
TOO_DEEP = f"nested more than {DEEPEST} levels deep"
_NO_NAME = "there are several columns; write `name` above the one with the terms"
_HEADER_WITHIN = 30  # lines
_FORMULA = re.compile(r"'*(?:\s*[=+@-]|[\t\r])")

Fields = dict[str, Any]


def read_rows(path: Path, required: Sequence[str], format: str | None = None) -> Iterator[tuple[Place, Fields]]:
    """Each row with its line. The first fault ends the reading."""
    for line, row in rows_or_faults(path, required, format):
        if isinstance(row, KgbuildError):
            raise row
        yield line, row


def rows_or_faults(
    path: Path, required: Sequence[str], format: str | None = None
) -> Iterator[tuple[Place, Fields | KgbuildError]]:
    """Each row with its line. Keys are in lower case, and empty cells are left out."""
    format = format or format_of(path)
    tabular = _workbook_rows if format in WORKBOOK_FORMATS else _csv_rows
    for line, row in _json_rows(path) if format in JSON_FORMATS else tabular(path, required):
        if isinstance(row, str):
            yield line, error_at(path, line, row)
        else:
            yield line, {_key(key): value for key, value in row.items() if value is not None}


def read_terms(path: Path) -> dict[str, str]:
    """A dictionary: each term with the name that it stands for."""
    if format_of(path) in WORKBOOK_FORMATS:
        sheets = [rows for _, rows in read_sheets(path)]
        if all(_header_row(rows, ["name"]) is None for rows in sheets):
            filled = [its for rows in sheets for row in rows if (its := [one for one in map(str, row) if one.strip()])]
            if any(len(its) > 1 for its in filled):
                raise error_at(path, None, _NO_NAME)
            return {its[0].strip(): its[0].strip() for its in filled}
    elif format_of(path) not in JSON_FORMATS:
        lines = [line.strip() for line in read_text(path).splitlines() if line.strip()]
        if not _find_header(lines[:_HEADER_WITHIN], ["name"]):
            is_table = len(lines) > 1 and all(re.match(r'[^"]+(?:,\S|[;\t])', line) for line in lines)
            if is_table and format_of(path) in TABLE_FORMATS:
                raise error_at(path, 1, _NO_NAME)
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
    if isinstance(value, RecursionError):
        return TOO_DEEP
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
        header = _header(path, line, next(reader))
        line = skipped + reader.line_num + 1
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                yield line, f"more cells than the header has; put quotes around a cell that holds '{separator}'"
            elif row := _named(header, cells):
                yield line, row
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise error_at(path, line, f"a quote is not closed or not doubled ({error})") from error


def _workbook_rows(path: Path, required: Sequence[str]) -> Iterator[tuple[str, Fields]]:
    """Of each sheet that has the header."""
    found = [(name, rows, _header_row(rows, required)) for name, rows in read_sheets(path)]
    if all(top is None for *_, top in found):
        raise error_at(path, None, f"expected a sheet with these columns: {', '.join(required)}")
    for name, rows, top in found:
        if top is None:
            log.warning("%s: the sheet '%s' is not read, as it lacks the columns %s.", path, name, ", ".join(required))
            continue
        header = _header(path, f"sheet '{name}', row {top + 1}", rows[top])
        for number, cells in enumerate(rows[top + 1 :], top + 2):
            if row := _named(header, cells):
                yield f"sheet '{name}', row {number}", row


def _header_row(rows: Sequence[Sequence[Cell]], required: Sequence[str]) -> int | None:
    top = enumerate(rows[:_HEADER_WITHIN])
    return next((number for number, cells in top if set(required) <= {_key(str(cell)) for cell in cells}), None)


def _header(path: Path, place: Place, cells: Sequence[Cell]) -> list[str]:
    header = [str(cell).strip().strip('"') for cell in cells]
    named = [_key(name) for name in header if name]
    if len(set(named)) < len(named):
        raise error_at(path, place, "two columns have the same name")
    return header


def _named(header: Sequence[str], cells: Sequence[Cell]) -> Fields:
    return {name: cell for name, cell in zip(header, cells, strict=False) if name and str(cell).strip()}
