"""From whatever the user holds to `Scenes`."""

import copy
import itertools
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _ostend
from ._checks import PathLike, describe, is_from, is_path, known, words
from ._detections import Builder, ClassNames, Size, is_scene
from ._scenes import Scenes
from ._stages import Pipeline, Step, steps
from .errors import InputError, InputTypeError, SettingError

if TYPE_CHECKING:
    from typing_extensions import Unpack

_KINDS = "a path, `Scenes`, a table with one object a row, or a list of images, paths, scenes or detections"
# How many images in memory are converted at a time.
_BATCH = 256


class ReadOptions(TypedDict, total=False):
    """Where the objects of some data come from, besides the data itself."""

    extractor: PathLike | Step | tuple[Step, Step] | None
    """`photos`, `shapes`, `clevr`, `coco`, an ONNX file, a trained extractor's folder; a function from a PIL image
    to its detections; or one `Stage` or two. With none, a rule uses its own, flat drawings use `shapes`, and other
    images `photos`."""
    objects: str | Iterable[str] | None
    """The objects to find in photos by name, such as `"person, hard hat"`."""
    checkpoint: PathLike | Iterable[PathLike] | None
    """Another SigLIP, DINOv2 or OWL-ViT for photos, or several: names on the Hugging Face hub, or folders."""
    annotations: PathLike | None
    """An annotation file or folder that gives the objects of the images at a path."""
    columns: str | Iterable[str] | None
    """Further columns of a label CSV that rules may use, such as `"shift, temperature"`. No other is ever read."""
    schema: PathLike | None
    """A schema file, which names a task file's integers and orders values."""
    class_names: ClassNames | None
    """The name of each class number in a detector's output."""
    image_size: Size | None
    """The width and height of images whose detections or rows do not give them."""
    cache: bool
    """Whether Ostend's extractors, and a `Stage`, keep what they find in image files. They do by default."""


def read(data: Any, labels: Iterable[Any] | None = None, **options: "Unpack[ReadOptions]") -> Scenes:
    """Reduces data to scenes of objects, running an extractor on any images.

    `data` is a path as on the command line; a pandas, Polars or Arrow table with one object a row; or a list of image
    paths, of NumPy, PIL or torch images, of scene dicts, of torchvision or `transformers` detections, or of
    `supervision.Detections` or Ultralytics `Results`. `labels` replace any that it has. `ReadOptions` has the options.
    """
    known(options, ReadOptions.__annotations__)
    scenes = Reader(options).read(data)
    return scenes if labels is None else scenes.with_labels(labels)


class Reader:
    """Reads data under one set of options. A rule's or a model's schema and extractor serve where those name none."""

    def __init__(
        self, options: Mapping[str, Any], rule: _ostend.Rule | None = None, model: _ostend.Model | None = None
    ) -> None:
        extractor = options.get("extractor")
        self._steps = steps(extractor)
        if not (extractor is None or self._steps or is_path(extractor)):
            raise InputTypeError(f"the extractor is {describe(extractor)}; give a name, a path or a function")
        self._class_names = options.get("class_names")
        self._size = _size(options.get("image_size")) or (rule.image_size() if rule else None)
        self._files = [name for name in ("annotations", "schema") if options.get(name) is not None]
        columns = words("columns", options.get("columns") or ())
        self._files += ["columns"] if columns else []
        objects = words("objects", options.get("objects") or ())
        if self._steps and (clashing := self._files or (objects and ["objects"])):
            raise SettingError(f"`{clashing[0]}` does not go with a function as the extractor; give one of them")
        kept = {"extractor": extractor if self._steps else None, "class_names": self._class_names}
        self.finder = {name: value for name, value in kept.items() if value is not None}
        given = {**options, "extractor": None, "no_cache": not options.get("cache", True)}
        models = options.get("checkpoint") or ()
        models = [
            os.fspath(it) if is_path(it) else it
            for it in (models if isinstance(models, Iterable) and not is_path(models) else [models])
        ]
        given |= {"objects": objects, "columns": columns, "checkpoint": words("checkpoint", models)}
        self._needs_pixels = bool(options.get("words")) or (rule is not None and rule.reads_photos())
        self.loader = _ostend.Loader(given, os.fspath(extractor) if is_path(extractor) else None, rule, model)

    def assuming(self, size: Size | None) -> "Reader":
        """This reader, with a size for images that have none, unless it has one."""
        reader = copy.copy(self)
        reader._size = self._size or size
        return reader

    def read(self, data: Any, role: Literal["input", "examples", "pool"] = "input") -> Scenes:
        if isinstance(data, Scenes):
            return data
        return Scenes(self._of_path(data, role) if is_path(data) else self._in_memory(data), self.finder)

    def _of_path(self, path: PathLike, role: str) -> _ostend.Dataset:
        listing = self.loader.list_images(path) if self._steps else None
        if listing is not None:
            names, paths, labels = zip(*listing, strict=True)
            return self.extract(paths, names).with_labels(labels, False)
        loader = self.loader
        return {"input": loader.read, "examples": loader.read_examples, "pool": loader.read_pool}[role](path)

    def _in_memory(self, data: Any) -> _ostend.Dataset:
        self._refuse("columns")
        if is_from(data, "polars") and hasattr(data, "collect"):
            data = data.collect()
        if hasattr(data, "columns") or (isinstance(data, Mapping) and not is_scene(data)):
            return self._of_table(data)
        if _is_one(data):
            data = [data]
        if not isinstance(data, Iterable):
            raise InputTypeError(f"scenes cannot be read from {describe(data)}; give {_KINDS}")
        items = list(data)
        forms = [_form(item, at) for at, item in enumerate(items)]
        if other := next((at for at, form in enumerate(forms) if form != forms[0]), 0):
            raise InputTypeError(f"item 0 is {forms[0]} and item {other} is {forms[other]}; give one kind")
        form, names = forms[0] if forms else "a scene", [str(at) for at in range(len(items))]
        if form == "a row":
            return self._of_table(items)
        if form == "a path" and "annotations" in self._files:
            return _ostend.Dataset.concatenate([self.loader.read(path) for path in items])
        if form == "a path":
            return self.extract(items, [os.fspath(path) for path in items])
        if form == "an image":
            self._refuse("annotations")
            return self.extract(items, names)
        self._refuse("annotations", "schema")
        builder = Builder(self._class_names)
        for item, name in zip(items, names, strict=True):
            builder.add(item, name)
        return builder.finish(self._size)

    def _of_table(self, table: Any) -> _ostend.Dataset:
        from . import _tables

        if "objects" in getattr(table, "column_names", getattr(table, "columns", ())):
            if is_from(table, "pandas"):
                return self._in_memory(table.to_dict("records"))
            return self._in_memory(table.to_dicts() if is_from(table, "polars") else table.to_pylist())
        self._refuse("annotations", "schema")
        return _ostend.Dataset.from_columns(_tables.columns(table), self._size)

    def _refuse(self, *options: str) -> None:
        for name in set(options) & set(self._files):
            raise SettingError(f"`{name}` applies to files, not to this data; leave it out")

    def extract(self, images: Sequence[Any], names: Sequence[str]) -> _ostend.Dataset:
        """The scenes of images that are all files or all in memory."""
        from . import _images

        are_files = bool(images) and is_path(images[0])
        rows = itertools.starmap(_images.row, zip(images, names, strict=True))
        if self._steps:
            pipeline = Pipeline(self._steps, self._class_names, images, names)
            found = self.loader.detect(pipeline, pipeline.stages(), images if are_files else None, names)
            if self._needs_pixels and not are_files:
                found = found.with_pixels(list(rows))
            return found.with_labels(pipeline.labels, True)
        if are_files:
            return self.loader.read_files(images, names)
        batches = iter(lambda: list(itertools.islice(rows, _BATCH)), [])
        return _ostend.Dataset.concatenate([self.loader.read_images(batch) for batch in batches])


def _size(size: Any) -> Size | None:
    if size is None:
        return None
    try:
        width, height = map(float, size)
    except (TypeError, ValueError):
        width = height = math.nan
    if not (0 < width < math.inf and 0 < height < math.inf):
        raise SettingError(f"`image_size` is {size!r}; give (width, height) in pixels")
    return width, height


def _is_array(value: Any) -> bool:
    return is_from(value, "torch") or (is_from(value, "numpy") and value.dtype.kind in "biuf")


def _is_one(data: Any) -> bool:
    """Whether this is one scene or image rather than several."""
    if _is_array(data):
        if data.ndim not in (3, 4):
            raise InputError(
                f"the data is {describe(data)}; Ostend learns from objects, not features: give images as "
                "count x height x width x channels, or a table with named columns"
            )
        return bool(data.ndim == 3 and {data.shape[0] if is_from(data, "torch") else 0, data.shape[2]} & {1, 3, 4})
    if isinstance(data, list) and data and is_scene(data):
        # What a pipeline of `transformers` gives for one image.
        return isinstance(data[0]["box"], Mapping)
    return isinstance(data, Mapping | bytes) or any(is_from(data, it) for it in ("PIL", "supervision", "ultralytics"))


def _form(item: Any, position: int) -> str:
    if is_path(item):
        return "a path"
    if isinstance(item, bytes) or is_from(item, "PIL") or _is_array(item):
        return "an image"
    if is_scene(item) or (isinstance(item, list | tuple) and isinstance(item[0], Mapping)):
        return "a scene"
    if isinstance(item, Mapping):
        return "a row"
    raise InputTypeError(f"item {position} is {describe(item)}, which is no image, path or scene; give {_KINDS}")
