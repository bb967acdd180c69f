"""Tables with one object a row, as the columns that the native module reads."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np

from ._checks import is_from, is_missing
from .errors import InputError, InputTypeError

Cells: TypeAlias = tuple[bytes, tuple[list[str], bool] | None]
"""Doubles; or codes, with their names and whether those are in order."""

CORNERS = ("x0", "y0", "x1", "y1")
# Past this, two whole numbers can be one double.
_EXACT = 2**53


def columns(table: Any) -> list[tuple[str, bytes, tuple[list[str], bool] | None]]:
    """The columns of a pandas, Polars or Arrow table, a dict of columns, or a list of rows."""
    if is_from(table, "pandas"):
        # An index with a name is a column that was set aside.
        named = [name for name in table.index.names if name is not None and name not in table.columns]
        given, cells = (table.reset_index(named) if named else table).items(), _of_pandas
    elif is_from(table, "polars"):
        given, cells = ((column.name, column) for column in table.get_columns()), _of_polars
    elif is_from(table, "pyarrow"):
        given, cells = zip(table.column_names, table.columns, strict=True), _of_arrow
    elif isinstance(table, Mapping):
        given, cells = table.items(), _of_values
    else:
        names = dict.fromkeys(name for row in table for name in row)
        given, cells = ((name, [row.get(name) for row in table]) for name in names), _of_values

    found: list[tuple[str, bytes, tuple[list[str], bool] | None]] = []
    for name, column in given:
        if name == "box":
            found += _corners(column)
        elif name == "bbox":
            raise InputError("`bbox` may hold corners or a size; give `box` with corners, or `x`, `y`, `w` and `h`")
        else:
            found.append((str(name), *cells(str(name), column)))
    return found


def _numbers(values: Any) -> Cells:
    return np.asarray(values, dtype=np.float64).tobytes(), None


def _names(name: str, codes: Any, values: Sequence[Any], ordered: bool = False) -> Cells:
    texts = list(values)
    # A column of ids has very many values, which are seldom anything but text.
    if set(map(type, texts)) != {str}:
        if any(isinstance(value, list | tuple | dict | bytes) for value in values):
            raise _nested(name)
        texts = [str(value).lower() if isinstance(value, bool | np.bool_) else str(value) for value in values]
    return np.asarray(codes, dtype=np.int32).tobytes(), (texts, ordered)


def _nested(name: str) -> InputTypeError:
    return InputTypeError(f"the column `{name}` must hold one number, text or truth in each row; drop it or split it")


def _is_exact(numbers: Any) -> bool:
    return not (np.abs(numbers) >= _EXACT).any()


def _of_pandas(name: str, column: Any) -> Cells:
    if column.dtype == "category":
        return _names(name, column.cat.codes, column.cat.categories.tolist(), bool(column.cat.ordered))
    column = column.infer_objects()
    if column.dtype.kind in "iuf":
        numbers = column.to_numpy(dtype=np.float64, na_value=np.nan)
        if column.dtype.kind == "f" or _is_exact(numbers):
            return _numbers(numbers)
    try:
        codes, values = column.factorize()
    except TypeError as error:
        raise _nested(name) from error
    if column.dtype == object and len(values) and all(_is_number(value) for value in values):
        return _of_values(name, column.where(column.notna(), None).tolist())
    return _names(name, codes, values.tolist())


def _of_polars(name: str, column: Any) -> Cells:
    import polars as pl

    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
        raise _nested(name)
    if column.dtype.is_numeric():
        numbers = column.cast(pl.Float64).to_numpy()
        if column.dtype.is_float() or _is_exact(numbers):
            return _numbers(numbers)
    is_ordered = column.dtype == pl.Enum
    if not is_ordered:
        text = column.cast(pl.String)
        column = text.cast(pl.Enum(text.drop_nulls().unique()))
    codes = column.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()
    return _names(name, codes, column.dtype.categories.to_list(), is_ordered)


def _of_arrow(name: str, column: Any) -> Cells:
    import pyarrow as pa

    column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if pa.types.is_nested(column.type):
        raise _nested(name)
    column = column.cast(pa.float64()) if pa.types.is_decimal(column.type) else column
    if pa.types.is_floating(column.type) or pa.types.is_integer(column.type):
        numbers = column.to_numpy(zero_copy_only=False).astype(np.float64)
        if pa.types.is_floating(column.type) or _is_exact(numbers):
            return _numbers(numbers)
    column = column.dictionary_encode()
    codes = column.indices.cast(pa.int32()).fill_null(-1).to_numpy()
    return _names(name, codes, column.dictionary.to_pylist(), column.type.ordered)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.number | Decimal) and not isinstance(value, bool)


def _of_values(name: str, column: Any) -> Cells:
    if isinstance(column, np.ndarray) and column.ndim == 1 and column.dtype.kind in "iuf" and _is_exact(column):
        return _numbers(column)
    values = column.tolist() if hasattr(column, "tolist") else column
    if not isinstance(values, list | tuple | range):
        raise InputTypeError(f"the column `{name}` is {column!r}; give a list with a value for each row")
    values = [None if is_missing(value) else value for value in values]
    if all(value is None or (_is_number(value) and not abs(value) >= _EXACT) for value in values):
        return _numbers(values)
    known: dict[Any, int] = {}
    try:
        codes = [-1 if value is None or value != value else known.setdefault(value, len(known)) for value in values]
    except (TypeError, ValueError) as error:
        raise _nested(name) from error
    return _names(name, codes, list(known))


def _corners(column: Any) -> Iterator[tuple[str, bytes, None]]:
    cells = column.to_pylist() if is_from(column, "pyarrow") else column
    cells = cells.to_list() if is_from(cells, "polars") else cells
    try:
        rows = [[np.nan] * 4 if is_missing(cell) else cell for cell in cells]
        edges = np.array(rows, dtype=np.float64).reshape(len(rows), 4)
    except (TypeError, ValueError) as error:
        raise InputError("each `box` must be four numbers: left, top, right and bottom") from error
    return ((name, edges[:, at].tobytes(), None) for at, name in enumerate(CORNERS))
