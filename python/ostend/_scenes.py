"""Scenes that have been read."""

import json
import numbers
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, SupportsIndex, TypeAlias, overload

from . import _ostend
from ._checks import PathLike, describe, is_from, is_missing
from .errors import InputError, InputTypeError

Label: TypeAlias = bool | str
"""`True` or `False`, or the name of one of several classes."""


class Scenes:
    """Images reduced to their objects, each perhaps with a label. `ostend.read` makes them.

    `scenes[0]` is a dict, as a line of a scene file is; a slice, a list of positions or a mask gives `Scenes`.
    """

    def __init__(self, native: _ostend.Dataset, finder: "Finder | None" = None) -> None:
        self._native = native
        self._finder = finder

    @property
    def ids(self) -> list[str]:
        """Each scene's path, name, or index from 0."""
        return self._native.ids()

    @property
    def labels(self) -> list[Label | None]:
        """Each scene's label, or `None`."""
        return self._native.labels()

    @property
    def schema(self) -> list[dict[str, Any]]:
        """Each attribute's `name`, `kind` and `values`."""
        return list(json.loads(self._native.schema())["attributes"])

    @property
    def scene_schema(self) -> list[dict[str, Any]]:
        """The same for the scenes' own values."""
        return list(json.loads(self._native.schema()).get("scene", {}).get("attributes", []))

    @property
    def shape(self) -> tuple[int]:
        """The number of scenes; it makes scikit-learn split them as it would an array."""
        return (len(self),)

    def with_labels(self, labels: Iterable[Any]) -> "Scenes":
        """These scenes with one label each, in order; or by id, from a mapping or a pandas series indexed by id."""
        given = [written(label, at) for at, label in enumerate(aligned(labels, self))]
        return Scenes(self._native.with_labels(given, True), self._finder)

    def save(self, path: PathLike) -> None:
        """Writes a scene file, which the command line reads too."""
        self._native.save(path)

    def __len__(self) -> int:
        return len(self._native)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        # A name may hold a character at which `splitlines` would split.
        return map(json.loads, self._native.lines().split("\n")[:-1])

    @overload
    def __getitem__(self, key: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, key: slice | Iterable[SupportsIndex]) -> "Scenes": ...
    def __getitem__(self, key: Any) -> Any:
        positions = range(len(self))
        if isinstance(key, tuple) and key[1:] == (...,):
            key = key[0]
        if isinstance(key, numbers.Integral):
            return next(iter(self[[key]]))
        if isinstance(key, slice):
            chosen = list(positions[key])
        else:
            keys = key.tolist() if hasattr(key, "tolist") else list(key)
            if keys and all(isinstance(each, bool) for each in keys):
                if len(keys) != len(self):
                    raise IndexError(f"the mask has {len(keys)} entries for {len(self)} scenes")
                keys = [at for at in positions if keys[at]]
            chosen = [positions[operator.index(each)] for each in keys]
        return Scenes(self._native.select(chosen), self._finder)

    def __add__(self, other: "Scenes") -> "Scenes":
        if not isinstance(other, Scenes):
            return NotImplemented
        return Scenes(_ostend.Dataset.concatenate([self._native, other._native]), self._finder)

    def __repr__(self) -> str:
        return f"<{len(self)} scenes with attributes {[attribute['name'] for attribute in self.schema]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        it = self._native
        return _restore, (it.schema(), it.rows(), it.labels(), it.images(), it.extractor(), self._finder, it.stages())


Finder: TypeAlias = Mapping[str, Any]
"""The reading options that a rule keeps from its examples: the user's own `extractor`, and `class_names`."""


def _restore(
    schema: str,
    rows: list[Any],
    labels: list[Label | None],
    images: list[Path | None],
    extractor: str | None,
    finder: Finder | None,
    stages: str = "[]",
) -> Scenes:
    # Release 1's rows have no outlines and no values of the scene's own.
    rows = [row if len(row) > 4 else (*row[:3], [(*each, [], []) for each in row[3]], []) for row in rows]
    native = _ostend.Dataset(schema, rows, None).with_labels(labels, False).with_sources(images, extractor)
    return Scenes(native.with_stages(stages) if json.loads(stages) else native, finder)


def aligned(labels: Any, scenes: Scenes) -> Sequence[Any]:
    """One label for each scene, as the user wrote it."""
    if is_from(labels, "pandas") and labels.ndim == 1:
        # An index of numbers with no name counts rows, even where it happens to match the ids.
        may_hold_ids = labels.index.name is not None or labels.index.dtype.kind not in "iu"
        if may_hold_ids and labels.index.is_unique and set(map(str, labels.index)) >= set(scenes.ids):
            labels = labels.to_dict()
    if isinstance(labels, Mapping):
        by_id = {str(key): label for key, label in labels.items()}
        if missing := [each for each in scenes.ids if each not in by_id]:
            raise InputError(f"the labels have none for the scene `{missing[0]}`; give one for each id")
        return [by_id[each] for each in scenes.ids]
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable) or len(getattr(labels, "shape", ())) > 1:
        raise InputTypeError(f"the labels are {describe(labels)}; give a flat list with one for each scene")
    return labels.tolist() if hasattr(labels, "tolist") else list(labels)


def written(label: Any, position: int) -> Label | None:
    """A label as a file would hold it."""
    if getattr(label, "ndim", None) == 0:
        label = label.item()
    if is_missing(label):
        return None
    if isinstance(label, bool | str):
        return label
    label = float(label) if isinstance(label, Decimal) else label
    if isinstance(label, numbers.Real) and float(label).is_integer():
        return str(int(float(label)) if isinstance(label, float) else label)
    raise InputTypeError(f"label {position} is {label!r}; give True or False, a whole number or a class's name")
