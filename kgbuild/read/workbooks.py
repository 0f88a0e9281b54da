"""The sheets of Excel and OpenDocument workbooks, as rows of cells."""

import datetime
from collections.abc import Iterator
from pathlib import Path

from kgbuild.errors import error_at
from kgbuild.progress import log
from kgbuild.read.files import read_archive

WORKBOOK_FORMATS = ("xlsx", "xlsm", "xlsb", "xls", "ods")

Cell = str | float  # a fraction stays a number, as its text could be taken for thousands


def read_sheets(path: Path) -> Iterator[tuple[str, list[list[Cell]]]]:
    """Those that are visible and not empty, with their names."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(read_archive(path))
        for sheet in workbook.sheets_metadata:
            if sheet.visible != SheetVisibleEnum.Visible:
                log.warning("%s: the hidden sheet '%s' is not read.", path, sheet.name)
            elif sheet.typ == SheetTypeEnum.WorkSheet:
                rows = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(skip_empty_area=False)
                yield from [(sheet.name, [list(map(_cell, row)) for row in rows])] if rows else ()
    except CalamineError as error:
        raise error_at(path, None, f"cannot be read as a workbook: {error}") from error


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else value
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
