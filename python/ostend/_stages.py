"""Extractors of the user's own, as stages that Ostend's loop runs."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from ._checks import describe, is_path
from ._detections import Builder, ClassNames, Size, is_scene, storable
from .errors import ExtractorError, SettingError

_Array: TypeAlias = tuple[str, Sequence[int], bytes]


@dataclass(frozen=True)
class Stage:
    """A function of yours as a step from images to scenes, which Ostend can cache and a rule file can name.

    `extractor=Stage(detect, "1")` takes a PIL image to its detections. With `extractor=(first, second)`, the first
    stage takes a PIL image to a dict of features (arrays, kept as float32, or anything that JSON holds), and the second
    takes that dict to detections. What the first or only stage gives for a file is cached.

    Change `version` whenever the function's output may change. `settings`, such as prompts, must fit in JSON; they are
    passed as keyword arguments and stored in the rule file. `name` is the function's unless you give one.
    """

    function: Callable[..., Any]
    version: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    name: str = ""

    def __post_init__(self) -> None:
        if not (callable(self.function) and isinstance(self.version, str)):
            raise SettingError(
                f"a stage is a function and a string, not {describe(self.function)} and {self.version!r}"
            )
        name = self.name or getattr(self.function, "__name__", "<lambda>")
        if name == "<lambda>":
            raise SettingError("the stage's function has no name of its own; give a `name`")
        try:
            settings = json.loads(json.dumps(dict(self.settings), allow_nan=False, default=_listed))
        except (TypeError, ValueError) as error:
            raise SettingError(
                f"the `settings` of the stage `{name}` must be a dict that JSON holds: {error}"
            ) from None
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "settings", settings)

    def __call__(self, given: Any) -> Any:
        return self.function(given, **self.settings)


Step: TypeAlias = Callable[[Any], Any]
"""A `Stage`, or a plain function, which is neither cached nor stored."""


def steps(extractor: Any) -> tuple[Step, ...]:
    """The one or two steps of an `extractor` option; none if it is not the user's code."""
    listed = tuple(extractor) if isinstance(extractor, list | tuple) else (extractor,)
    return listed if len(listed) <= 2 and all(map(callable, listed)) else ()


def restored(stored: str, given: Stage | Iterable[Stage]) -> dict[str, Any]:
    """The reading options of a rule whose file lists these stages: the user's functions, with the file's settings."""
    by_name = {stage.name: stage for stage in ([given] if isinstance(given, Stage) else given)}
    if not by_name:
        return {}
    found = []
    for each in json.loads(stored):
        stage = by_name.get(each["name"])
        if stage is None or stage.version != each["version"]:
            raise ExtractorError(
                f"the rule was learnt with version {each['version']} of the stage `{each['name']}`; give that in "
                "`stages`, or learn the rule again"
            )
        found.append(replace(stage, settings=each.get("settings") or {}))
    if not found:
        raise ExtractorError("the rule names no stage of yours; leave `stages` out, or give `extractor` when it runs")
    return {"extractor": tuple(found)}


class Pipeline:
    """What the native module calls for one list of images, in their order and on the caller's thread."""

    def __init__(
        self, steps: Sequence[Step], class_names: ClassNames | None, images: Sequence[Any], names: Sequence[str]
    ) -> None:
        self._steps, self._images, self._names = steps, images, names
        self._builder = Builder(class_names)
        self.labels = self._builder.labels
        self.schema = self._builder.schema
        # What a plain first step gave, which need not fit in the cache.
        self._passed: Any = None

    def stages(self) -> str:
        return json.dumps(
            [
                {"name": step.name, "version": step.version, "settings": step.settings or None}
                if isinstance(step, Stage)
                else {"name": "function", "version": None}
                for step in self._steps
            ]
        )

    def encode(self, file: bytes) -> tuple[int, int, str, list[_Array]]:
        from . import _images

        image, first = self._images[len(self.labels)], self._steps[0]
        picture = _images.for_extractor(file if is_path(image) else image, self._name)
        found = self._call(first, picture)
        if not isinstance(first, Stage):
            self._passed = found
            return *picture.size, "", []
        try:
            text, arrays = _split(found) if len(self._steps) == 2 else (storable(_one(found)), [])
            return *picture.size, json.dumps(text, default=_listed), arrays
        except (TypeError, ValueError) as error:
            raise ExtractorError(f"what `{first.name}` gave for image {self._name} cannot be kept: {error}") from None

    def decode(self, size: Size, text: str, arrays: Sequence[_Array]) -> Any:
        import numpy as np

        found = json.loads(text) if isinstance(self._steps[0], Stage) else self._passed
        for name, shape, values in arrays:
            found[name] = np.frombuffer(values, np.float32).reshape(shape).copy()
        if len(self._steps) == 2:
            found = self._call(self._steps[1], found)
        return self._builder.add(_one(found), self._name, size)

    @property
    def _name(self) -> str:
        return self._names[len(self.labels)]

    def _call(self, step: Step, given: Any) -> Any:
        try:
            return step(given)
        except Exception as error:
            raise ExtractorError(f"the extractor failed on image {self._name}: {error!r}") from error


def _one(found: Any) -> Any:
    # A detector takes a batch, so a function that wraps one often returns a list of one result.
    is_batch = isinstance(found, list | tuple) and len(found) == 1 and is_scene(found[0])
    found = found[0] if is_batch else found
    return {key: value for key, value in found.items() if key != "id"} if isinstance(found, Mapping) else found


def _split(features: Any) -> tuple[dict[str, Any], list[_Array]]:
    """The features that are kept as JSON, and the arrays."""
    import numpy as np

    if not isinstance(features, Mapping):
        raise TypeError(f"it is {describe(features)}; give a dict of features")
    others: dict[str, Any] = {}
    arrays: list[tuple[str, Sequence[int], bytes]] = []
    for name, value in features.items():
        if getattr(value, "ndim", 0):
            array = np.asarray(value.detach().cpu().float() if hasattr(value, "detach") else value, np.float32)
            arrays.append((str(name), array.shape, array.tobytes()))
        else:
            others[name] = value
    return others, arrays


def _listed(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if not hasattr(value, "tolist"):
        raise TypeError(f"{describe(value)} is no number, text, list or dict")
    return value.tolist()
