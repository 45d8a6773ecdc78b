"""Turn the id columns of a table into whole numbers, one for each object."""

import difflib
import os
import sys
import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Pool = tuple[Hashable, list[Hashable]]
"""The name of a pool, and its ids in order of first appearance."""


def encode_table(table: Any, objects: Any) -> tuple[NDArray[np.intp], list[Pool], Any]:
    """Return the object numbers (rows × columns), the pools, and the pandas index or None."""
    import pandas as pd  # Imported here to keep `import netlearn_lite` light.

    groups = column_groups(objects)
    columns, index = _read_columns(table, [name for group in groups for name in group])
    blocks, pools, offset = [], [], 0
    for group in groups:
        parts = [columns[name] for name in group]
        if len({str(part.dtype) for part in parts}) > 1:
            parts = [part.astype(object) for part in parts]  # No rounding of long ids to floats.
        name = pool_name(group)
        try:
            codes, uniques = pd.factorize(pd.concat(parts, ignore_index=True))
        except TypeError as error:
            raise TypeError(f"column {name!r} must hold one id per row: {error}") from None
        codes, ids = codes.reshape(len(group), -1), uniques.tolist()
        _check_ids(codes, ids, group)
        blocks.append(codes.T + offset)
        pools.append((name, ids))
        offset += len(ids)
    _warn_of_shared_ids(pools)
    return np.hstack(blocks), pools, index


def pool_name(group: tuple[Hashable, ...]) -> Hashable:
    """A pool takes the name of its column, or of its columns joined as in "home/away"."""
    return group[0] if len(group) == 1 else "/".join(map(str, group))


def spell(id_: Any) -> str:
    """Write an id as text, and 7.0 as "7"."""
    return str(int(id_) if isinstance(id_, float) and id_.is_integer() else id_)


def no_such_column(
    name: Hashable,
    columns: Sequence[Hashable],
    plain: Callable[[object], str] = lambda text: str(text).strip().lower(),
) -> ValueError:
    """The error for an unknown column. It suggests the nearest, compared in ``plain`` form."""
    spelled = {plain(column): column for column in columns}
    near = difflib.get_close_matches(plain(name), spelled, n=1)
    hint = f" Did you mean {spelled[near[0]]!r}?" if near else ""
    return ValueError(f"the table has no column {name!r}.{hint} It has {list(columns)}.")


def column_groups(objects: Any) -> list[tuple[Hashable, ...]]:
    """Check ``objects``, and return the columns of each pool."""
    if isinstance(objects, tuple):
        raise TypeError(
            f"objects must be a list, not the tuple {objects!r}. Write {list(objects)!r} if each "
            f"column has its own pool of ids, or {[objects]!r} if they share one."
        )
    if not isinstance(objects, list):
        raise TypeError(
            f"objects must be a list of column names, such as ['student', 'lecturer']; "
            f"got {objects!r}."
        )
    if any(not isinstance(entry, Hashable) for entry in objects):
        raise TypeError(
            f"each entry of objects must be a column name or a tuple of them; got {objects!r}. "
            "Columns that share a pool of ids go in a tuple: [('home', 'away')]."
        )
    groups = [entry if isinstance(entry, tuple) else (entry,) for entry in objects]
    if not groups or not all(groups):
        raise ValueError(f"objects, and each tuple in it, must name a column; got {objects!r}.")
    names = [name for group in groups for name in group]
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"objects names the column {name!r} twice; name it once.")
    return groups


def _read_columns(table: Any, names: list[Hashable]) -> tuple[dict[Hashable, Any], Any]:
    import pandas as pd

    if isinstance(table, Mapping):
        available = list(table)
    elif hasattr(table, "shape") and hasattr(table, "columns"):
        available = list(table.columns)
    else:
        raise TypeError(
            "table must be a pandas or polars DataFrame or a dict of columns; "
            f"got {type(table).__name__}."
        )
    columns, index = {}, None
    for name in names:
        if name not in available:
            raise no_such_column(name, available)
        if available.count(name) > 1:
            raise ValueError(f"the table has two columns called {name!r}; rename one.")
        column = table[name]
        if isinstance(column, pd.Series):
            if index is not None and not index.equals(column.index):
                raise ValueError(
                    f"column {name!r} has a different index from the columns before it, so "
                    "their rows may not match. Put the columns in one DataFrame."
                )
            index = column.index
        elif hasattr(column, "to_numpy"):
            column = column.to_numpy()
        elif not pd.api.types.is_list_like(column, allow_sets=False) or isinstance(column, Mapping):
            raise TypeError(f"column {name!r} must be a sequence of ids; got {column!r}.")
        if getattr(column, "ndim", 1) != 1:
            raise ValueError(f"column {name!r} must hold one id per row; got shape {column.shape}.")
        columns[name] = pd.Series(column)
    lengths = {name: len(column) for name, column in columns.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"the columns must have one length; got {lengths}.")
    if not lengths[names[0]]:
        raise ValueError("the table has no rows; a network needs at least one example.")
    return columns, index


def _check_ids(codes: NDArray[np.intp], ids: list[Hashable], group: tuple[Hashable, ...]) -> None:
    text = {id_: code for code, id_ in enumerate(ids) if isinstance(id_, str)}
    blank = [code for id_, code in text.items() if not id_.strip()]
    for name, column in zip(group, codes, strict=True):
        missing = np.flatnonzero((column < 0) | np.isin(column, blank))
        if missing.size:
            raise ValueError(
                f"column {name!r} has a missing id in row {missing[0]} (counting from 0; "
                f"{missing.size} missing in all). Fill the ids in, or drop those rows."
            )
    if 0 < len(text) < len(ids):
        for id_ in ids:
            spelling = spell(id_)
            if not isinstance(id_, str) and spelling in text:
                raise ValueError(
                    f"the ids in {list(group)} include both {id_!r} and the text {spelling!r}. "
                    "Counting one object as two would overstate the effective size; "
                    "convert the ids to one type."
                )


def _warn_of_shared_ids(pools: list[Pool]) -> None:
    """Warn if two pools hold the same names. Numbers prove nothing, even when stored as text."""
    names = [{i for i in ids if isinstance(i, str) and not i.strip().isdigit()} for _, ids in pools]
    for a in range(len(pools)):
        for b in range(a):
            if shared := names[a] & names[b]:
                first, second = pools[b][0], pools[a][0]
                warn_caller(
                    f"{first!r} and {second!r} have {len(shared)} ids in common, such as "
                    f"{min(shared)!r}, but are treated as separate pools. If they name the same "
                    f"objects, this overstates the effective size: write [{(first, second)!r}]."
                )


def warn_caller(message: str) -> None:
    """Issue a warning that points at the first line outside this library."""
    package = os.path.dirname(os.path.dirname(__file__))
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, UserWarning, stacklevel=level)
