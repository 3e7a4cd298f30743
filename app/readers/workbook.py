"""Read Excel workbooks as rows of text, equivalent to a CSV file."""

import re
import zipfile
from datetime import timedelta
from pathlib import Path

from app.core.errors import InvalidInputError
from app.readers import limits
from app.readers.errors import UNZIP_ERRORS

XLS_MAGIC = b"\xd0\xcf\x11\xe0"


def is_workbook(path: Path, head: bytes) -> bool:
    if not head.startswith(b"PK"):
        return head.startswith(XLS_MAGIC)
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except UNZIP_ERRORS:
        return False


def read_largest_sheet(path: Path, name: str, notes: list[str]) -> list[list[str]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_workbook_size(path, name)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = [
                workbook.get_sheet_by_name(title, load_merged_cells=False) for title in workbook.sheet_names
            ]
            largest_sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
            rows = (
                [list(map(_format_cell, row)) for row in largest_sheet.iter_rows()]
                if largest_sheet.height
                else []
            )
    except (CalamineError, *UNZIP_ERRORS) as error:
        raise InvalidInputError(
            f"{name} cannot be opened as a workbook ({error}). Save it again as xlsx or CSV."
        ) from error
    if skipped_names := [sheet.name for sheet in sheets if sheet is not largest_sheet and sheet.height]:
        notes.append(
            f"Skipped the sheets {', '.join(skipped_names)}: only the fullest, {largest_sheet.name}, is read."
        )
    return rows


def _check_workbook_size(path: Path, name: str) -> None:
    """Check the byte and cell limits.

    A sheet is loaded as a dense array, so one distant cell could exhaust memory.
    """
    limits.check_size(name, path.stat().st_size, limits.MAX_WORKBOOK_BYTES)
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        limits.check_size(
            name, sum(member.file_size for member in members), limits.MAX_WORKBOOK_BYTES, unpacked=True
        )
        cell_count = sum(
            _estimate_cell_count(archive.read(member))
            for member in members
            if member.filename.lower().endswith(".xml")
        )
    limits.check_count(name, "cells, counting empty ones", cell_count, limits.MAX_WORKBOOK_CELLS)


def _estimate_cell_count(xml: bytes) -> int:
    """Return an upper bound on the sheet's cell count.

    For speed, only references beyond column Z or row 999 are scanned.
    """
    column_letters = max(
        set(re.findall(rb"\sr=.([A-Z]{2,})\d", xml)), key=lambda text: (len(text), text), default=b"Z"
    )
    column_count = sum(
        (letter - ord("A") + 1) * 26**exponent for exponent, letter in enumerate(reversed(column_letters[:8]))
    )
    return column_count * max(map(int, re.findall(rb"\sr=.[A-Z]*(\d{4,12})", xml)), default=1000)


def _format_cell(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}"
    return str(cell)
