"""One image's objects, however a detector or a person wrote them, as rows for the native module."""

import json
import math
import numbers
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

from . import _ostend, _ultralytics
from ._checks import describe, is_from, is_missing
from ._scenes import Label, written
from .errors import InputError, InputTypeError

ClassNames: TypeAlias = Sequence[str] | Mapping[int, str]
Size: TypeAlias = tuple[float, float]
_Found: TypeAlias = tuple[Any, Any, Mapping[str, Any], Mapping[str, Any]]
"""A box, a score, the attributes, and any polygon and key points."""

_CORNERS = ("xmin", "ymin", "xmax", "ymax")
_FORMS = (
    'a dict with "objects", a list of dicts with "box", a dict with "boxes", supervision.Detections, '
    "or Ultralytics Results"
)
# What a person would call the category, in the order of preference.
_CLASS_KEYS = ("class", "label", "class_name", "category")
_SCENE_KEYS = (
    "objects",
    "boxes",
    "scores",
    "labels",
    "text_labels",
    "width",
    "height",
    "label",
    "order",
    "scene",
    "version",
)


def is_scene(value: object) -> bool:
    if isinstance(value, Mapping):
        return "objects" in value or "boxes" in value
    if isinstance(value, list | tuple):
        return all(isinstance(each, Mapping) and "box" in each for each in value)
    return is_from(value, "supervision") or is_from(value, "ultralytics")


def storable(scene: Any) -> Any:
    """The same detections without what Ostend does not read, such as masks, and in no class of a package's."""
    if is_from(scene, "ultralytics"):
        return _ultralytics.scene(scene)
    if is_from(scene, "supervision"):
        classes, extra = _supervised(scene)
        columns = {"box": scene.xyxy, "score": scene.confidence, "class": classes}
        given = {key: column for key, column in columns.items() if column is not None}
        return [
            {key: column[at] for key, column in given.items()} | {"attributes": {key: extra[key][at] for key in extra}}
            for at in range(len(scene.xyxy))
        ]
    return {key: scene[key] for key in _SCENE_KEYS if key in scene} if isinstance(scene, Mapping) else scene


def _supervised(scene: Any) -> tuple[Any, dict[str, Any]]:
    extra = {name: values for name, values in scene.data.items() if getattr(values, "ndim", 1) == 1}
    return extra.pop("class_name", scene.class_id), extra


class _Attributes:
    """The attributes that objects, or scenes, turn out to have."""

    def __init__(self) -> None:
        # For each attribute: its position, its kind, and the position of each of its values.
        self._attributes: dict[str, tuple[int, str, dict[str, int]]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._attributes

    def order(self, name: str, values: Sequence[Any]) -> None:
        ranks = {str(value): rank for rank, value in enumerate(values)}
        self._attributes.setdefault(name, (len(self._attributes), "ordered", ranks))

    def row(self, given: Mapping[str, Any]) -> list[float]:
        values = dict(filter(None, (self._value(str(name), _plain(value)) for name, value in given.items())))
        return [values.get(position, math.nan) for position in range(len(self._attributes))]

    def schema(self) -> dict[str, Any]:
        listed = self._attributes.items()
        return {"attributes": [{"name": name, "kind": kind, "values": list(all_)} for name, (_, kind, all_) in listed]}

    def _value(self, name: str, value: Any) -> tuple[int, float] | None:
        """An attribute's position and the number that stands for this value; nothing if it is missing."""
        if value is None:
            return None
        if not isinstance(value, bool | str | int | float):
            raise InputTypeError(f"`{name}` is {describe(value)}; an attribute is one number, text or truth")
        own = "flag" if isinstance(value, bool) else "categorical" if isinstance(value, str) else "numeric"
        if name not in self._attributes:
            self._attributes[name] = len(self._attributes), own, {"false": 0, "true": 1} if own == "flag" else {}
        position, kind, values = self._attributes[name]
        if kind == "ordered" and str(value) in values:
            return position, values[str(value)]
        if kind != own:
            fault = "not in its `order`" if kind == "ordered" else f"but it is {kind} elsewhere"
            raise InputError(f"`{name}` is {value!r}, {fault}")
        return position, values.setdefault(value, len(values)) if isinstance(value, str) else _number(name, value)


class Builder:
    """Gathers scenes, and the schema of the attributes that they turn out to have."""

    def __init__(self, class_names: ClassNames | None) -> None:
        self._class_names = class_names
        self._rows: list[Any] = []
        self.labels: list[Label | None] = []
        self._attributes, self._own = _Attributes(), _Attributes()

    def add(self, scene: Any, name: str, size: Size | None = None) -> Any:
        """Adds one image's objects, and gives its row. `name` and `size` serve where the scene gives none."""
        scene = _ultralytics.scene(scene) if is_from(scene, "ultralytics") else scene
        fields = scene if isinstance(scene, Mapping) else {}
        name = name if _plain(fields.get("id")) is None else str(fields["id"])
        try:
            order = fields.get("order") or {}
            if not (isinstance(order, Mapping) and all(isinstance(each, list | tuple) for each in order.values())):
                raise InputTypeError(f"`order` is {order!r}; give each attribute's list of values, least first")
            given = fields["scene"] if isinstance(fields.get("scene"), Mapping) else {}
            for attribute, values in order.items():
                (self._own if attribute in given or attribute in self._own else self._attributes).order(
                    attribute, values
                )
            own = self._own.row(given)
            sides = zip(("width", "height"), size or (math.nan, math.nan), strict=True)
            width, height = (
                side if _plain(fields.get(key)) is None else _number(key, fields[key]) for key, side in sides
            )
            objects = [self._object(at, *found) for at, found in enumerate(self._objects(scene))]
        except InputError as error:
            raise type(error)(f"scene {name}: {error}") from None
        self.labels.append(written(fields.get("label"), len(self._rows)))
        self._rows.append((name, width, height, objects, own))
        return self._rows[-1]

    def schema(self) -> str:
        return json.dumps(self._attributes.schema() | {"scene": self._own.schema()})

    def finish(self, size: Size | None) -> _ostend.Dataset:
        return _ostend.Dataset(self.schema(), self._rows, size).with_labels(self.labels, True)

    def _objects(self, scene: Any) -> Iterator[_Found]:
        if is_from(scene, "supervision"):
            return self._columns(scene.xyxy, scene.confidence, *_supervised(scene))
        if isinstance(scene, Mapping) and "boxes" in scene:
            classes = scene.get("labels") if scene.get("text_labels") is None else scene["text_labels"]
            return self._columns(scene["boxes"], scene.get("scores"), classes, {})
        listed = _plain(scene.get("objects") if isinstance(scene, Mapping) else scene)
        if not isinstance(listed, list | tuple):
            raise InputTypeError(f"its objects cannot be read from {describe(listed)}; give {_FORMS}")
        # A line of a scene file leaves out the box of an object that has none.
        boxless = {"box": None} if isinstance(scene, Mapping) and scene.get("version") == 2 else {}
        listed = [boxless | dict(each) if boxless and isinstance(each, Mapping) else each for each in listed]
        return (self._of_dict(at, each) for at, each in enumerate(listed))

    def _columns(self, boxes: Any, scores: Any, classes: Any, extra: Mapping[str, Any]) -> Iterator[_Found]:
        given = {"boxes": boxes, "scores": scores, "labels": classes, **extra}
        columns = {name: _plain(column) for name, column in given.items() if column is not None or name == "boxes"}
        for name, column in columns.items():
            if not isinstance(column, list | tuple):
                raise InputTypeError(f"`{name}` is {describe(column)}; give an array with a row for each object")
            if len(column) != len(columns["boxes"]):
                raise InputError(f"there are {len(column)} `{name}` for {len(columns['boxes'])} boxes")
        for at, box in enumerate(columns["boxes"]):
            named = {"class": self._class(columns["labels"][at])} if "labels" in columns else {}
            score = columns["scores"][at] if "scores" in columns else None
            yield box, score, named | {name: columns[name][at] for name in extra}, {}

    def _of_dict(self, at: int, fields: Any) -> _Found:
        given = {key: _plain(fields.get(key)) for key in ("polygon", "points")} if isinstance(fields, Mapping) else {}
        outline = {key: value for key, value in given.items() if isinstance(value, list | tuple | Mapping)}
        if not isinstance(fields, Mapping) or not (outline or "box" in fields):
            raise InputTypeError(f'object {at} is {fields!r}; give a dict with "box": [left, top, right, bottom]')
        taken = ("box", "score", "attributes", "id", *outline)
        attributes = {name: value for name, value in fields.items() if name not in taken}
        if key := next((key for key in _CLASS_KEYS if key in attributes), None):
            attributes = {"class": self._class(attributes.pop(key))} | attributes
        nested = fields.get("attributes") or {}
        if not isinstance(nested, Mapping):
            raise InputTypeError(f"the `attributes` of object {at} are {describe(nested)}; give a dict")
        return fields.get("box"), fields.get("score"), attributes | dict(nested), outline

    def _class(self, value: Any) -> Any:
        value = _plain(value)
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if not isinstance(value, int):
            return value
        if self._class_names is None:
            return str(value)
        names = self._class_names
        if value not in (names if isinstance(names, Mapping) else range(len(names))):
            raise InputError(f"`class_names` has no name for the class {value}")
        return names[value]

    def _object(self, at: int, box: Any, score: Any, attributes: Mapping[str, Any], outline: Mapping[str, Any]) -> Any:
        edges = [box.get(corner) for corner in _CORNERS] if isinstance(box, Mapping) else _plain(box)
        edges = [math.nan] * len(_CORNERS) if edges is None else edges
        if not isinstance(edges, list | tuple) or len(edges) != len(_CORNERS):
            raise InputError(f"the box of object {at} is {box!r}; give four numbers: left, top, right and bottom")
        polygon, points = outline.get("polygon", []), outline.get("points", {})
        if isinstance(polygon, Mapping) or not isinstance(points, Mapping):
            raise InputTypeError(f"object {at}: give `polygon` as a list of [x, y], and `points` as a dict of them")
        return (
            [_number("box", edge) for edge in edges],
            1.0 if _plain(score) is None else _number("score", score),
            self._attributes.row(attributes),
            [_point("polygon", corner) for corner in polygon],
            [(str(name), _point("points", point)) for name, point in points.items() if _is_place(point)],
        )


def _plain(value: Any) -> Any:
    """An array or tensor, on any device, as lists and numbers; and `None` for NaN or one of pandas' missing values."""
    value = value.tolist() if hasattr(value, "tolist") else float(value) if isinstance(value, Decimal) else value
    return None if is_missing(value) else value


def _is_place(point: Any) -> bool:
    point = _plain(point)
    return point is not None and not (isinstance(point, list | tuple) and any(map(is_missing, point)))


def _point(name: str, point: Any) -> tuple[float, float]:
    point = _plain(point)
    if not isinstance(point, list | tuple) or len(point) != 2:
        raise InputTypeError(f"`{name}` holds {point!r}; give [x, y]")
    return _number(name, point[0]), _number(name, point[1])


def _number(name: str, value: Any) -> float:
    if value is not None and _plain(value) is None:
        return math.nan
    value = _plain(value)
    if not isinstance(value, int | float | numbers.Real):
        raise InputTypeError(f"`{name}` holds {value!r}; give a number")
    try:
        return float(value)
    except OverflowError:
        raise InputError(f"`{name}` holds a number that is too large") from None
