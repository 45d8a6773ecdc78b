"""What the text in a column means: numbers, or ids that must not be merged or split."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import pandas as pd

from .._validation import Floats
from ..structure.tables import no_such_column

MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}
YES_NO = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
SUMMARY_ROWS = {"total", "grand total", "average"}


def _number_pattern(point: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}([{thousands} '’\u00a0\u202f][0-9]{{3}})+"
    return re.compile(rf"[-+−]?(({whole})([{point}][0-9]*)?|[{point}][0-9]+)([eE][-+]?[0-9]+)?")


NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
NOT_A_QUANTITY = re.compile(r"0[0-9]+|[-+]?[0-9]{16,}")  # 007, and ids too long for a float


def fold(text: object) -> str:
    """Forget the letter case, the spaces and the invisible characters of some text."""
    return re.sub(r"[\s\u200b\ufeff]", "", unicodedata.normalize("NFKC", str(text))).casefold()


def find_column(columns: Sequence[Hashable], name: Hashable) -> Hashable:
    """Return the one column called ``name``. Case and spaces count only if they have to."""
    found = [c for c in columns if c == name] or [c for c in columns if fold(c) == fold(name)]
    if len(found) > 1:
        raise ValueError(f"{name!r} could be any of the columns {found}; rename one.")
    if not found:
        raise no_such_column(name, columns, fold)
    return found[0]


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Return the decimal marks with which every cell is a number or missing: 0, 1 or 2 of them."""
    marks = set(NUMBER)
    for cell in cells:
        if cell.lower() not in MISSING:
            marks = {mark for mark in marks if NUMBER[mark].fullmatch(cell)}
            if not marks:
                break
    return marks


def first_ambiguous(cells: Iterable[str]) -> str | None:
    """Among cells that read with either mark, return one like 1,234 whose value depends on it."""
    return next((cell for cell in cells if "." in cell or "," in cell), None)


def parse_numbers(cells: Iterable[str], mark: str) -> Floats:
    """Convert cells that ``decimal_marks`` has passed. Missing ones become NaN."""
    table = str.maketrans(dict.fromkeys(".,'’ \u00a0\u202f") | {mark: ".", "−": "-"})
    return np.array([np.nan if c.lower() in MISSING else float(c.translate(table)) for c in cells])


def as_numbers(column: pd.Series, name: Hashable) -> Floats:
    """Read a column of outcomes, which may still be text. Yes and no count as 1 and 0."""
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_complex_dtype(column):
        return column.to_numpy(dtype=float, na_value=np.nan)
    codes, distinct = pd.factorize(column)
    cells = [str(cell).strip() for cell in distinct]
    if all(cell.lower() in YES_NO or cell.lower() in MISSING for cell in cells):
        return np.array([*(YES_NO.get(cell.lower(), np.nan) for cell in cells), np.nan])[codes]
    marks = decimal_marks(cells)
    if not any(isinstance(cell, str) for cell in distinct):
        marks &= {"."}  # Python wrote these numbers
    if not marks:
        bad = next((i for i, cell in enumerate(cells) if not decimal_marks([cell])), None)
        if bad is None:
            raise ValueError(f"column {name!r} mixes decimal points and decimal commas; use one.")
        raise ValueError(
            f"column {name!r} must hold numbers, but has {cells[bad]!r} in row "
            f"{np.argmax(codes == bad)} (counting from 0). Correct that cell."
        )
    if len(marks) == 2 and (cell := first_ambiguous(cells)):
        raise ValueError(
            f"in column {name!r}, {cell!r} could have a decimal or a thousands mark. Read the "
            "file with read_table(..., ids=[...], decimal='.') or decimal=','."
        )
    return np.append(parse_numbers(cells, max(marks)), np.nan)[codes]


def doubts_about_ids(ids: Iterable[Hashable], name: Hashable) -> list[str]:
    """Return a sentence for each way in which these distinct ids may miscount their objects."""
    texts = [text for text in ids if isinstance(text, str)]
    doubts = []
    first_spelling: dict[str, str] = {}
    for text in texts:
        if (other := first_spelling.setdefault(fold(text), text)) != text:
            doubts.append(
                f"In column {name!r}, {other!r} and {text!r} differ only in case or spacing, and "
                "count as two objects. If they are one, the effective size is overstated."
            )
            break
    if marker := next((text for text in texts if text and text.lower() in MISSING), None):
        doubts.append(
            f"In column {name!r}, {marker!r} is kept as text, since it may be a name. Programs "
            "such as R write missing values that way: if it is one, empty those cells."
        )
    if total := next((t for t in texts if t.lower() in SUMMARY_ROWS), None):
        doubts.append(f"In column {name!r}, {total!r} counts as an object. Is it a summary row?")
    if cut := next((t for t in texts if re.fullmatch(r"\d[.,]\d+[eE]\+[1-9]\d", t)), None):
        doubts.append(
            f"In column {name!r}, {cut!r} looks like a long id that a spreadsheet has rounded, "
            "which merges different ids. Export that column again, as text."
        )
    return doubts
