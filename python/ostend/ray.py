"""Ostend on a Ray cluster: `pip install 'ostend[ray]'`.

    images = ostend.ray.read_images("photos/")
    ostend.ray.classify(rule, images).write_parquet("labels/")

Results equal those of one machine. Ray runs again whatever a lost worker was doing. Every path must be one that each
worker can open.
"""

import json
import math
import os
import pickle
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _ostend
from ._checks import PathLike, describe, is_path, known, needs, whole
from ._events import MOST_THREADS, settings
from ._learn import Evaluation, Learner, LearnOptions, TrainOptions, Workers, evaluation, train_with
from ._model import Model
from ._read import Reader, ReadOptions
from ._rule import Rule
from ._scenes import Scenes, written
from .errors import InputError, InputTypeError

with needs("ray"):
    import pyarrow as pa
    import ray
    import ray.cloudpickle
    import ray.data

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["classify", "evaluate", "extract", "read_images", "train"]

_EXTENSIONS = ["png", "jpg", "jpeg", "webp", "bmp", "gif", "tif", "tiff"]
# The most images that one task takes from a folder, and so the most work that a lost worker wastes.
_BLOCK = 4096
# Seconds between looks for Ctrl-C.
_PATIENCE = 0.1


def read_images(source: PathLike) -> Any:
    """A Ray dataset of the images in a folder or label CSV, or under a URI such as `s3://bucket/photos`.

    A local source is listed here, with the ids and labels that `ostend.read` gives; the workers open the files.
    """
    if "://" in os.fspath(source):
        return ray.data.read_binary_files(source, include_paths=True, file_extensions=_EXTENSIONS)
    listing = Reader({}).loader.list_images(source)
    if listing is None:
        raise InputError(f"{source}: holds scenes, not images; read it with `ostend.read`")
    names, paths, labels = zip(*listing, strict=True)
    columns = {"id": names, "path": [os.path.abspath(path) for path in paths]}
    table = pa.table(columns | ({"label": labels} if any(label is not None for label in labels) else {}))
    return ray.data.from_arrow([table.take(list(rows)) for rows in _blocks(len(table), _cores())])


def extract(images: Any, *, cores: int = 1, **options: "Unpack[ReadOptions]") -> Any:
    """A Ray Data stage that finds the objects of images: each gives an `id`, a `scene` and the `extractor`'s name.

    A `scene` is a line of a scene file.

    `images` is a source for `read_images`, or a Ray dataset with `bytes`, `image` or `path`. Each task takes `cores`
    CPUs. With no `extractor`, flat drawings use `shapes`, and other images `photos`, which skips a broken one.
    """
    known(options, ReadOptions.__annotations__)

    def stage(batch: Any, reader: Reader) -> Any:
        scenes = _scenes(batch, reader)
        scenes = Scenes(scenes._native.select(scenes._native.readable()))
        lines = scenes._native.lines().split("\n")[:-1]
        columns = {"id": scenes.ids, "scene": lines, "extractor": [scenes._native.extractor()] * len(scenes)}
        return pa.table({name: pa.array(cells, pa.string()) for name, cells in columns.items()})

    return _map(images, stage, lambda: Reader(options), cores)


def classify(rule: Rule, data: Any, *, by: str | None = None, cores: int = 1, **options: "Unpack[ReadOptions]") -> Any:
    """A Ray Data stage that runs a rule: each scene gives the fields of a `Prediction`.

    `data` is what `extract` takes or gives, or a Ray dataset with a list of `objects` in each row. For one with one
    object a row, `by` names the image's column.
    """
    known(options, ReadOptions.__annotations__)
    if not isinstance(rule, Rule):
        raise InputTypeError(f"the rule is {describe(rule)}; give a `Rule`, as `ostend.load` reads one")
    kind = pa.array(rule.labels).type

    def stage(batch: Any, state: tuple[Rule, Reader]) -> Any:
        rule, reader = state
        scenes = reader.read(batch) if by else _scenes(batch, reader)
        found = rule.classify(scenes)
        kinds = {"id": pa.string(), "label": kind, "probability": pa.float64(), "error": pa.string()}
        kinds["unsure"] = pa.bool_()
        return pa.table({name: pa.array([getattr(each, name) for each in found], kinds[name]) for name in kinds})

    # Sorting puts all the rows of an image in one block.
    return _map(data.sort(by) if by else data, stage, lambda: (rule, rule._reader(options)), cores)


def evaluate(suite: PathLike, *, cores: int = 1, **options: "Unpack[LearnOptions]") -> Evaluation:
    """`ostend.evaluate`, with each task of the suite as a Ray task of `cores` CPUs."""
    tasks, learner = _ostend.suite_tasks(os.path.abspath(suite), True), Learner(options)
    learner.options()
    given = learner.given

    def prepare() -> tuple[Learner, _ostend.LearnOptions]:
        learner = Learner(given)
        return learner, learner.options()

    return evaluation(_Job(prepare, cores).map(lambda task, state: state[0].score(*task, state[1]), tasks))


def train(suite: PathLike | Mapping[str, Any], *, cores: int = 1, **options: "Unpack[TrainOptions]") -> Model:
    """`ostend.train`, with each search of the wake phase as a Ray task of `cores` CPUs. The rest runs here."""

    def hire(learner: Learner, tasks: list[tuple[str, Scenes]]) -> Workers:
        given = learner.given

        def prepare() -> _ostend.Searcher:
            return _ostend.Searcher([(name, examples._native) for name, examples in tasks], Learner(given).options())

        job = _Job(prepare, cores)
        count = min(max(1, _cores() // cores), MOST_THREADS)
        return count, lambda order, is_cancelled: job.map(_search, [order], is_cancelled)[0]

    return train_with(suite, options, hire)


def _blocks(count: int, cores: int) -> Iterator[range]:
    """The rows of each task, by guided self-scheduling.

    Ray Data leaves a worker idle for a tenth of a second or two between tasks, so the first are long. The last are
    short, so that the workers end together.
    """
    start = 0
    while start < count:
        size = min(_BLOCK, math.ceil(max(count - start, count / 8) / (2 * cores)))
        yield range(start, min(start + size, count))
        start += size


def _search(order: str, searcher: _ostend.Searcher) -> str:
    return searcher.search(order)


def _cores() -> int:
    if not ray.is_initialized():
        ray.init()
    return max(1, int(ray.cluster_resources().get("CPU", 1)))


# What the last few jobs prepared in this worker, such as a network's weights or a suite's scenes.
_prepared: dict[str, Any] = {}
_MOST_PREPARED = 4


class _Job:
    """Work on a state that each worker prepares once. The state's makings cross the network once for each node."""

    def __init__(self, prepare: Callable[[], Any], cores: int) -> None:
        self.cores = whole("cores", cores, 1)
        self._key = uuid.uuid4().hex
        self._prepare = ray.put(ray.cloudpickle.dumps(prepare))

    def run(self, work: Callable[[Any, Any], Any], item: Any) -> Any:
        with settings(threads=self.cores):
            if self._key not in _prepared:
                if len(_prepared) >= _MOST_PREPARED:
                    del _prepared[next(iter(_prepared))]
                _prepared[self._key] = pickle.loads(ray.get(self._prepare))()
            return work(item, _prepared[self._key])

    def map(
        self, work: Callable[[Any, Any], Any], items: Iterable[Any], is_cancelled: Callable[[], bool] = lambda: False
    ) -> list[Any]:
        task = _run.options(num_cpus=self.cores)
        results = waiting = [task.remote(self, work, item) for item in items]
        try:
            while waiting:
                if is_cancelled():
                    raise KeyboardInterrupt
                done, waiting = ray.wait(waiting, num_returns=len(waiting), timeout=_PATIENCE)
                # The first failure ends the job.
                ray.get(done)
            return list(ray.get(results))
        finally:
            for each in waiting:
                ray.cancel(each)


_run = ray.remote(_Job.run)


def _map(data: Any, stage: Callable[[Any, Any], Any], prepare: Callable[[], Any], cores: int) -> Any:
    dataset = read_images(data) if is_path(data) else data
    if not isinstance(dataset, ray.data.Dataset):
        raise InputTypeError(f"the data is {describe(data)}; give a path or a Ray dataset")
    # Faults in the options show here, not in a worker.
    prepare()
    job = _Job(prepare, cores)

    def ostend(batch: Any) -> Any:
        return job.run(stage, batch) if len(batch) else pa.table({})

    return dataset.map_batches(ostend, batch_size=None, batch_format="pyarrow", num_cpus=job.cores)


def _scenes(batch: Any, reader: Reader) -> Scenes:
    """The scenes of a block with one in each row."""
    present = batch.column_names
    if "scene" in present:
        found = reader.read([json.loads(line) for line in batch["scene"].to_pylist()])._native
        # Its scores mean what they mean for the extractor that gave them.
        extractor = batch["extractor"][0].as_py() if "extractor" in present else None
        # A rule that looks at photos finds them by their ids.
        files = [Path(name) if os.path.isfile(name) else None for name in found.ids()]
        return Scenes(found.with_sources(files, extractor))
    source = next((name for name in ("objects", "bytes", "image", "path") if name in present), None)
    if source is None:
        raise InputError(
            f"the dataset has only {present}; give `bytes`, `image`, `path`, `scene` or `objects` in each row, or `by` "
            "for one object a row"
        )
    cells = _cells(batch[source])
    if key := next((name for name in ("id", "path") if name in present), None):
        names = [str(name) for name in batch[key].to_pylist()]
    elif all(isinstance(cell, str) or (isinstance(cell, dict) and cell.get("path")) for cell in cells):
        names = [cell if isinstance(cell, str) else cell["path"] for cell in cells]
    else:
        raise InputError("the dataset has no `id` or `path`, and rows may come back in any order; add one")
    if source == "objects":
        return reader.read([row | {"id": name} for row, name in zip(batch.to_pylist(), names, strict=True)])
    # Hugging Face's Parquet files hold each image as its bytes and its path.
    images = [cell["bytes"] or cell["path"] if isinstance(cell, dict) else cell for cell in cells]
    found = reader.extract(images, names)
    labels = batch["label"].to_pylist() if "label" in present else [None] * len(found)
    return Scenes(found.with_labels([written(label, at) for at, label in enumerate(labels)], False))


def _cells(column: Any) -> Sequence[Any]:
    if isinstance(column.type, pa.ExtensionType):
        return [image for chunk in column.chunks for image in chunk.to_numpy(zero_copy_only=False)]
    return list(column.to_pylist())
