"""Reading a spreadsheet as people really save it, without merging or splitting an id."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..structure.tables import warn_caller
from . import cells, files


def read_table(
    path_or_file: Any,
    *,
    ids: Iterable[Any] | None = None,
    decimal: str | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    header_line: int | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file into a DataFrame.

    The delimiter, the encoding (UTF-8, UTF-16 or Windows-1252), the decimal mark and the header
    line are found from the file; the arguments of those names overrule the guess. Blank rows and
    the spaces around cells are removed, and an empty cell is a missing value. Title rows above the
    header go to ``table.attrs["title"]``. The limit is 50 million lines and 2 GB.

    Parameters
    ----------
    path_or_file : path, open file or bytes
    ids : list, optional
        The columns that name objects, in any letter case. They stay text, and take the spelling
        given here. Without ``ids``, a column becomes numbers only if no two of its spellings
        would merge and none is like ``007``, ``NA`` or a 16-digit number.
    decimal : {".", ","}, optional
        Needed only when the file cannot show whether ``1,234`` is above a thousand. Such a column
        otherwise stays text, with a warning.
    delimiter, encoding : str, optional
    header_line : int, optional
        The line that holds the column names, counting from 1.
    sheet : str, optional
        The sheet of a workbook. The default is the first that is not empty.

    Examples
    --------
    >>> import io, netlearn_lite as nl
    >>> file = io.StringIO("Autumn survey\\n\\nStudent;Rating\\n007;1,5\\n7;4\\n")
    >>> nl.read_table(file, ids=["student"]).to_dict("list")
    {'student': ['007', '7'], 'Rating': [1.5, 4.0]}
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', but got {decimal!r}.")
    if delimiter is not None and len(delimiter) != 1:
        raise ValueError(f"delimiter must be one character, but got {delimiter!r}.")
    wanted = _flatten(ids)
    content = files.load(path_or_file)
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        grid = files.workbook_grid(content, sheet)
    elif sheet is not None:
        raise ValueError(f"sheet={sheet!r} was given, but the file is not an xlsx workbook.")
    else:
        content = content if isinstance(content, str) else files.decode(content, encoding)
        grid, delimiter = files.text_grid(content, delimiter)
    del content

    names, body, title = _cut(grid, wanted, header_line)
    places = {names.index(cells.find_column(names, name)): name for name in wanted}
    texts = [_trim(body[column], name) for column, name in zip(body, names, strict=True)]
    marks = {
        i: cells.decimal_marks(text.categories) for i, text in enumerate(texts) if i not in places
    }
    # A column that reads with only one decimal mark settles the columns that read with both.
    shown = {mark for found in marks.values() if len(found) == 1 for mark in found}
    usual = {decimal} if decimal else shown or ({".", ","} if delimiter == ";" else {"."})

    columns = {}
    for i, text in enumerate(texts):
        name = names[i] = places.get(i, names[i])
        allowed = marks.get(i, set()) & ({decimal} if decimal else {".", ","})
        numbers = _numbers(text, name, allowed, usual, bool(decimal or shown), ids is not None)
        if numbers is None and (ids is None or i in places):
            for doubt in cells.doubts_about_ids(text.categories.tolist(), name):
                warn_caller(doubt)
        columns[i] = pd.Series(np.asarray(text, dtype=object) if numbers is None else numbers)
    table = pd.DataFrame(columns).set_axis(names, axis=1)
    table.attrs["title"] = title
    return table


def from_wide(
    table: pd.DataFrame, *, rows: Hashable = None, columns: str = "item", value: str = "value"
) -> pd.DataFrame:
    """Turn a table with raters down and items across into one with a row for each rating.

    A blank cell is unrated, and makes no row.

    Parameters
    ----------
    table : DataFrame
    rows : column name, optional
        The column of raters; by default the first. Every other column is an item, so drop
        any that are not.
    columns, value : str
        What to call the new columns of items and of ratings.

    Examples
    --------
    >>> import io, netlearn_lite as nl
    >>> wide = nl.read_table(io.StringIO("student,Lee,May\\nAnn,5,\\nBo,2,3\\n"))
    >>> nl.from_wide(wide, columns="lecturer", value="rating")
      student lecturer  rating
    0     Ann      Lee     5.0
    1      Bo      Lee     2.0
    2      Bo      May     3.0
    """
    if not isinstance(table, pd.DataFrame) or table.shape[1] < 2:
        raise TypeError("table must be a DataFrame with a column of raters and columns of items.")
    names = list(table.columns)
    first = 0 if rows is None else names.index(cells.find_column(names, rows))
    new = [names[first] if rows is None else rows, columns, value]
    if len(set(new)) < 3:
        raise ValueError(f"rows, columns and value need three different names, but got {new}.")
    items = np.delete(np.arange(len(names)), first)
    grid = np.column_stack([cells.as_numbers(table.iloc[:, j], names[j]) for j in items])
    i, j = np.nonzero(~np.isnan(grid))
    parts = [table.iloc[i, first].to_numpy(), table.columns[items[j]], grid[i, j]]
    return pd.DataFrame(dict(zip(new, parts, strict=True)))


def _flatten(ids: Iterable[Any] | None) -> list[Hashable]:
    """Accept one name, or the same list that ``Network.from_table`` takes."""
    entries = [ids] if isinstance(ids, str) else [] if ids is None else ids
    return [name for e in entries for name in (e if isinstance(e, tuple) else [e])]


def _cut(
    grid: pd.DataFrame, ids: list[Hashable], header_line: int | None
) -> tuple[list[Any], pd.DataFrame, str]:
    """Return the column names, the rows of data, and the text above the header."""
    filled = pd.DataFrame({c: _is_filled(grid[c].array) for c in grid})
    grid = grid.loc[filled.any(axis=1), filled.any(axis=0)]
    top = grid.head(files.SAMPLE_LINES).astype(object).fillna("").map(str.strip)
    if top.empty:
        raise ValueError("the file has no text in any cell.")
    if header_line is not None and header_line - 1 not in top.index:
        raise ValueError(f"header_line={header_line} is blank, or is not near the top of the file.")
    line = _find_header(top, ids) if header_line is None else header_line - 1
    header, above = top.loc[line], top[top.index < line]
    if header_line is None and cells.decimal_marks(header):
        raise ValueError(f"line {line + 1} holds numbers, not column names. Add a header line.")
    body = grid[grid.index > line]
    if body.empty:
        raise ValueError(f"the file has the header {header.tolist()}, but no rows under it.")
    repeats = np.logical_and.reduce([body[c] == grid.loc[line, c] for c in body])
    if repeats.any():
        warn_caller(f"the header is repeated on line {body.index[repeats][0] + 1}, and left out.")
    keep = [c for c in body if header[c] or filled.loc[body.index, c].any()]
    title = "\n".join(" ".join(filter(None, row)) for row in above.to_numpy())
    return [header[c] or f"column {c + 1}" for c in keep], body.loc[~repeats, keep], title


def _is_filled(text: pd.Categorical) -> np.ndarray:
    return np.array([*(bool(cell.strip()) for cell in text.categories.tolist()), False])[text.codes]


def _find_header(top: pd.DataFrame, ids: list[Hashable]) -> int:
    """The first line that names the ids, or else the first that is as full as a row of data."""
    for line, row in top.iterrows() if ids else []:
        if set(map(cells.fold, ids)) <= set(map(cells.fold, row)):
            return line
    counts = (top != "").sum(axis=1)
    if counts.max() == 1:
        return top.index[0]
    usual = max(np.floor(counts[counts > 1].median()), counts.max() / 2)
    corner_is_blank = (top.iloc[:, 0] == "") & (top.iloc[:, 1] != "")  # as in a wide table
    line = (counts + corner_is_blank >= usual).idxmax()
    # A row of numbers above that line means that data, or a header with gaps, came first.
    for earlier, row in top[top.index <= line].iloc[1:].iterrows():
        if counts[earlier] > 1 and any(cell and cells.decimal_marks([cell]) for cell in row):
            wide_enough = counts[(counts.index < earlier) & (counts >= max(usual - 1, 2))]
            return wide_enough.index[-1] if len(wide_enough) else line
    return line


def _trim(column: pd.Series, name: Hashable) -> pd.Categorical:
    """Strip each cell's spaces, and make the empty cells missing."""
    text = column.array.remove_unused_categories()
    plain = [cell.replace("\u00a0", " ").strip() or None for cell in text.categories.tolist()]
    stripped = pd.Series(plain, dtype=object)
    codes, distinct = pd.factorize(stripped)
    merged = stripped.dropna()[stripped.dropna().duplicated()]
    if len(merged) and not cells.decimal_marks(distinct):
        warn_caller(
            f"In column {name!r}, {merged.iloc[0]!r} is also written with stray or no-break "
            "spaces. Those spellings count as one."
        )
    return pd.Categorical.from_codes(np.append(codes, -1)[text.codes], distinct)


def _numbers(
    text: pd.Categorical,
    name: Hashable,
    marks: set[str],
    usual: set[str],
    settled: bool,
    ids_known: bool,
) -> np.ndarray | None:
    """Return a column as numbers, or None if it should stay text."""
    spellings = list(text.categories)
    if not marks or any(map(cells.NOT_A_QUANTITY.fullmatch, spellings)):
        return None
    if len(marks) == 2 and (cell := cells.first_ambiguous(spellings)):
        if len(usual) == 2 or ("," in cell and not settled):
            warn_caller(
                f"In column {name!r}, {cell!r} could have a decimal or a thousands mark, so the "
                "column stays text. Pass decimal='.' or decimal=','."
            )
            return None
        marks = usual
    numbers = cells.parse_numbers(spellings, max(marks))
    if not ids_known and len(np.unique(numbers[np.isfinite(numbers)])) < len(spellings):
        return None
    values = np.append(numbers, np.nan)[text.codes]
    whole = all(cell.lstrip("+-").isdigit() for cell in spellings) and not np.isnan(values).any()
    return values.astype(np.int64) if whole else values
