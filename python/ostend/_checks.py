"""Checks on arguments, made here so that each message names its argument."""

import numbers
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, TypeAlias, TypeGuard

from .errors import InputTypeError, MissingExtraError, SettingError

PathLike: TypeAlias = str | os.PathLike[str]


def is_path(value: object) -> TypeGuard[PathLike]:
    return isinstance(value, str | os.PathLike)


def is_from(value: object, package: str) -> bool:
    """Whether a value's class, or a base of it, is this package's, which is then not imported to find out."""
    return any(base.__module__.partition(".")[0] == package for base in type(value).__mro__)


def describe(value: object) -> str:
    shape = getattr(value, "shape", None)
    return f"`{type(value).__name__}`" + (f" of shape {tuple(shape)}" if shape else "")


def whole(name: str, value: object, least: int = 0, most: int = 2**64 - 1) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        raise SettingError(f"`{name}` is {value!r}; give a whole number from {least} to {most}")
    return int(value)


def words(name: str, value: str | Iterable[str]) -> list[str]:
    """One string or several, as a list."""
    listed = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(word, str) for word in listed):
        raise InputTypeError(f"`{name}` is {value!r}; give a string or a list of strings")
    return listed


def known(options: Mapping[str, Any], names: Collection[str]) -> None:
    for name in options:
        if name not in names:
            raise InputTypeError(f"there is no option `{name}`; the options are {', '.join(sorted(names))}")


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Surrounds the import of an optional package."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(f"`{error.name}` is not installed; run: pip install 'ostend[{extra}]'") from error


def is_missing(value: object) -> bool:
    """Whether this is `None`, NaN, or pandas' `NA` or `NaT`."""
    is_nan = isinstance(value, float | Decimal) and value != value
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")
