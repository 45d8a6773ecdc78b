"""From the bytes of a CSV, TSV or xlsx file to a grid of text. No cell is interpreted here."""

import codecs
import csv
import io
import os
import re
import zipfile
from pathlib import Path
from typing import Any

import clevercsv
import pandas as pd

from ..structure.tables import warn_caller

MOST_BYTES = 2_000_000_000
MOST_ROWS = 50_000_000
SAMPLE_LINES = 200
MARKS = [
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF": "a PDF",
}


def load(source: Any) -> bytes | str:
    """Return the whole of a path, an open file or a block of bytes, unless it is too large."""
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        _check_size(path.stat().st_size)
        return path.read_bytes()
    if isinstance(source, bytes | bytearray | memoryview):
        _check_size(len(source))
        return bytes(source)
    if not hasattr(source, "read"):
        raise TypeError(f"expected a path or an open file, but got {type(source).__name__}.")
    if hasattr(source, "seekable") and source.seekable() and not isinstance(source, io.TextIOBase):
        start = source.tell()
        _check_size(source.seek(0, os.SEEK_END) - start)
        source.seek(start)
    content = source.read(MOST_BYTES + 1)
    _check_size(len(content))
    return content


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"the file holds {size:,} bytes, and the limit is {MOST_BYTES:,}. "
            "Keep only the columns that you need."
        )


def workbook_grid(content: bytes, sheet: str | None) -> pd.DataFrame:
    """Return one sheet of an xlsx file."""
    try:
        _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).filelist))
        workbook = pd.ExcelFile(io.BytesIO(content), engine="openpyxl")
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise ValueError(
            f"the file is a zip archive but not a whole xlsx workbook ({error}). "
            "Save it again, as xlsx or CSV."
        ) from None
    with workbook:
        names = workbook.sheet_names
        if sheet is not None and sheet not in names:
            raise ValueError(f"the workbook has no sheet {sheet!r}. It has {names}.")
        options = {"header": None, "dtype": object, "na_filter": False}
        sheets = pd.read_excel(workbook, None if sheet is None else [sheet], **options)
    filled = [name for name, cells in sheets.items() if not cells.empty]
    if not filled:
        raise ValueError("the sheet is empty.")
    if len(filled) > 1:
        warn_caller(f"only the first of the sheets {filled} was read. Choose one with sheet=.")
    return sheets[filled[0]].map(lambda cell: "" if pd.isna(cell) else str(cell)).astype("category")


def decode(content: bytes, encoding: str | None) -> str:
    """Turn bytes into text, by their mark if they have one, else as UTF-8 or Windows-1252."""
    for signature, kind in OTHER_FORMATS.items():
        if content.startswith(signature):
            raise ValueError(f"the file is {kind}. Save it as plain CSV or xlsx.")
    encoding = encoding or next((name for mark, name in MARKS if content.startswith(mark)), None)
    if encoding is None and (start := content[:4000]).count(0) > len(start) / 5:
        encoding = "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    try:
        return content.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        # In a file that mixes two encodings, one name would be read as two.
        mixed = re.search(rb"\xc3[\x80-\xbf]", content)
        if encoding or mixed or re.search(rb"[\x81\x8d\x8f\x90\x9d]", content):
            raise ValueError(
                f"line {line} is not valid {encoding or 'UTF-8, and the file is not Windows-1252'}."
                " Save the whole file as UTF-8, or name its encoding with encoding=."
            ) from None
        return content.decode("cp1252")


def text_grid(text: str, delimiter: str | None) -> tuple[pd.DataFrame, str]:
    """Split text into cells, with a row for each line. Return them and the delimiter."""
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise ValueError("the file is not text: it holds zero bytes. Save it as CSV or xlsx.")
    if not text or text.isspace():
        raise ValueError("the file is empty.")
    if (lines := text.count("\n")) > MOST_ROWS:
        raise ValueError(f"the file has {lines:,} lines, and the limit is {MOST_ROWS:,}.")
    if hint := re.match(r'"?sep=(.)"?\n', text):  # Excel's way to name the delimiter
        text, delimiter = text[hint.end() - 1 :], delimiter or hint[1]
    sample = text[:1_000_000].split("\n")[:SAMPLE_LINES]
    delimiter = delimiter or _sniff(sample)
    try:
        rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        grid = pd.read_csv(
            io.BytesIO(text.encode()),
            sep=delimiter,
            header=None,
            names=range(max(map(len, rows))),
            dtype=object,  # with "category", some versions of pandas read 007 as 7
            low_memory=False,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        ).astype("category")
    except (pd.errors.ParserError, csv.Error) as error:
        cause = str(error).split("C error: ")[-1].strip()
        raise ValueError(
            f"the file cannot be split at {delimiter!r}: {cause}. Look there for an unclosed "
            "quotation mark, or for a delimiter inside a cell."
        ) from None
    for column in grid:
        cells = grid[column].cat.categories.astype(str)
        for cell in cells[cells.str.contains("\n", regex=False)]:
            if cell.count(delimiter) >= grid.shape[1] - 1:
                warn_caller(f"a stray quotation mark may have joined several rows: {cell[:60]!r}.")
                break
    return grid, delimiter


def _sniff(lines: list[str]) -> str:
    """Find the delimiter. Lines with few candidates in them, such as titles, have no say."""
    counts = [len(re.findall(r"[,;\t|]", line)) for line in lines]
    busy = sorted(count for count in counts if count)
    if not busy:
        return ","
    least = max(busy[len(busy) // 2] // 2, 1)
    body = [line for line, count in zip(lines, counts, strict=True) if count >= least][:40]
    # A delimiter is in nearly every line, where a decimal comma is missing from the header.
    reach = {mark: sum(mark in line for line in body) for mark in "\t;,|"}
    marks = [mark for mark in reach if reach[mark] == max(reach.values())]
    if len(marks) == 1:
        return marks[0]
    dialect = clevercsv.Detector().detect("\n".join(body)[:20_000], delimiters=marks)
    return dialect.delimiter if dialect and dialect.delimiter in marks else marks[0]
