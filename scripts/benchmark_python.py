"""Measures the Python package.

Usage: benchmark_python.py learn OSTEND EXAMPLES...   against the command line's binary
       benchmark_python.py table                      a million objects into scenes
       benchmark_python.py predicates EXAMPLES        learning with functions as predicates
       benchmark_python.py rates IMAGES EXTRACTOR     images a second on one core
       benchmark_python.py ray OSTEND IMAGES EXTRACTOR COUNT
                                                      COUNT images, on one and two workers and processes
"""

import importlib
import itertools
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import ostend

REPEATS = 3
CLUSTER_REPEATS = 5


def cpu() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def timed(work: Callable[[], object]) -> tuple[float, float]:
    """CPU seconds and wall seconds."""
    start = cpu(), time.perf_counter()
    work()
    return cpu() - start[0], time.perf_counter() - start[1]


def least(*works: Callable[[], object]) -> list[float]:
    """The least CPU time of each, taken in turns."""
    return [min(times) for times in zip(*([timed(work)[0] for work in works] for _ in range(REPEATS)), strict=True)]


def learn(binary: str, *tasks: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = os.path.join(folder, "rule.json")
        for task in tasks:
            command = [binary, "learn", task, "--out", out, "--no-cache", "--quiet"]
            theirs, ours = least(
                partial(subprocess.check_output, command), lambda task=task: ostend.learn(task, cache=False).save(out)
            )
            print(f"{task}: command {theirs:.3f} s, Python {ours:.3f} s, ratio {ours / theirs:.2f}")
    bare, loaded = least(
        *(partial(subprocess.check_call, [sys.executable, "-c", code]) for code in ("", "import ostend"))
    )
    print(f"starting Python {bare:.3f} s, importing ostend {loaded - bare:.3f} s")


def table() -> None:
    import numpy as np
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    rng, count = np.random.default_rng(0), 1_000_000
    x, y = rng.uniform(0, 400, (2, count))
    columns = {"image": [f"photos/{at // 5:07}.jpg" for at in range(count)], "width": 640, "height": 480}
    columns |= {"x0": x, "y0": y, "x1": x + 40, "y1": y + 40, "score": rng.random(count)}
    columns |= {
        name: rng.choice([f"{name}{at}" for at in range(values)], count)
        for name, values in [("class", 80), ("color", 8)]
    }
    frame = pd.DataFrame(columns)
    tables = {"pandas": frame, "Polars": pl.from_pandas(frame), "Arrow": pa.Table.from_pandas(frame)}
    tables["pandas, shuffled"] = frame.sample(frac=1, random_state=0)
    for name, each in tables.items():
        print(f"{name}: {least(partial(ostend.read, each))[0]:.2f} s")


def predicates(task: str) -> None:
    calls = itertools.count()

    def tall(x: ostend.Object) -> bool:
        next(calls)
        return x.height > x.width

    def twice(x: ostend.Object, y: ostend.Object) -> bool:
        next(calls)
        return x.area > 2 * y.area

    examples = ostend.read(task)
    plain, own = least(partial(ostend.learn, examples), partial(ostend.learn, examples, predicates=[tall, twice]))
    print(f"without {plain:.3f} s, with {own:.3f} s, {next(calls) // REPEATS} calls")


def rates(folder: str, extractor: str) -> None:
    paths = [path for path in sorted(Path(folder).rglob("*")) if path.suffix in (".png", ".jpg")]
    scenes = ostend.read(paths, extractor=extractor, cache=False)
    rule = ostend.learn(ostend.read(folder, extractor=extractor, cache=False))
    dicts = list(scenes) * 100
    extracting, classifying = least(
        partial(ostend.read, paths, extractor=extractor, cache=False), partial(rule.classify, dicts)
    )
    print(f"a core and second: {len(paths) / extracting:.1f} images, {len(dicts) / classifying:.0f} dicts")


def copies(images: list[Path], count: int, folder: Path) -> Path:
    folder.mkdir()
    for number, image in enumerate(itertools.islice(itertools.cycle(images), count)):
        shutil.copyfile(image, folder / f"{number}{image.suffix}")
    return folder


def cluster(binary: str, folder: str, extractor: str, count: str) -> None:
    sys.path.append(os.fspath(Path(__file__).parents[1] / "python/tests"))
    home = tempfile.TemporaryDirectory()
    importlib.import_module("local_ray").isolate(Path(home.name))
    import ray

    images = [path for path in sorted(Path(folder).rglob("*")) if path.suffix in (".png", ".jpg")]
    many, few = (copies(images, size, Path(home.name, str(size))) for size in (int(count), int(count) // 5))

    def on_ray(workers: int) -> float:
        def extract(source: Path) -> None:
            ostend.ray.extract(source, extractor=extractor, cache=False).materialize()

        ray.init(address="local", num_cpus=workers, include_dashboard=False, logging_level="ERROR")
        # A job this long makes every worker start and import its modules.
        extract(few)
        seconds = timed(partial(extract, many))[1]
        ray.shutdown()
        return int(count) / seconds

    def on_processes(processes: int) -> float:
        command = [binary, "extract", os.fspath(many), "--extractor", extractor, "--no-cache", "--threads", "1", "-q"]
        extract = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
        with ThreadPoolExecutor(processes) as pool:
            return processes * int(count) / timed(lambda: list(pool.map(extract, [command] * processes)))[1]

    shares = []
    for _ in range(CLUSTER_REPEATS):
        rates = [on_ray(1), on_ray(2), on_processes(2), on_processes(1)]
        shares.append(rates[1] / rates[0] / (rates[2] / rates[3]))
        print("images a second: one worker {:.0f}, two {:.0f}; two processes {:.0f}, one {:.0f}".format(*rates))
    print(f"share of the processes' gain: {statistics.median(shares):.0%}, from {min(shares):.0%} to {max(shares):.0%}")


if __name__ == "__main__":
    commands: dict[str, Callable[..., None]] = {
        "learn": learn,
        "table": table,
        "predicates": predicates,
        "rates": rates,
        "ray": cluster,
    }
    commands[sys.argv[1]](*sys.argv[2:])
