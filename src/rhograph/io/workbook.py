"""A sheet of an Excel workbook as CSV text."""

import csv
import io
import warnings
import zipfile
from pathlib import Path
from xml.etree.ElementTree import ParseError

from rhograph.errors import InputError
from rhograph.io.text import check_expansion, open_bytes


def sheet_as_csv(path: Path, wanted: str | None) -> str:
    """The only sheet that holds anything, or else the ``wanted`` one, a row a line."""
    try:
        sheets = _filled_sheets(path)
    except zipfile.BadZipFile, KeyError, ParseError:
        raise InputError(f"{path} is not an .xlsx workbook, or is locked; save it anew") from None
    if len(sheets) < 2:
        return "".join(sheets.values())
    if wanted is None or wanted not in sheets:
        raise InputError(f"{path} has the sheets {', '.join(sheets)}; choose one with --sheet")
    return sheets[wanted]


def _filled_sheets(path: Path) -> dict[str, str]:
    import openpyxl

    sheets = {}
    with open_bytes(path) as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # about styles, which are not read
        check_expansion(path, sum(part.file_size for part in zipfile.ZipFile(file).infolist()))
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # some writers state a wrong size
            text = io.StringIO()
            writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
            writer.writerows(sheet.iter_rows(values_only=True))
            if text.getvalue().strip('",\n'):
                sheets[sheet.title] = text.getvalue()
    return sheets
