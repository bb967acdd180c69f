"""Ray, on a real local cluster of two workers."""

import itertools
import json
import os
import signal
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import ray
from PIL import Image
from world import photos, rows, scenes

import ostend
import ostend.ray


@pytest.fixture(scope="module", autouse=True)
def cluster() -> Iterator[None]:
    ray.init(address="local", num_cpus=2, include_dashboard=False, object_store_memory=200 << 20)
    # Workers cannot import the tests.
    ray.cloudpickle.register_pickle_by_value(sys.modules[__name__])
    yield
    ray.shutdown()


def by_id(answers: Any) -> list[dict[str, Any]]:
    listed = map(asdict, answers) if isinstance(answers, list) else answers.take_all()
    return sorted(listed, key=lambda row: row["id"])


def killer(mark: Path, at_call: int) -> Callable[[], None]:
    """A function that kills the worker that calls it for the `at_call`th time, once in the whole cluster."""
    driver, calls = os.getpid(), itertools.count(1)

    def call() -> None:
        if os.getpid() != driver and next(calls) == at_call:
            try:
                mark.touch(exist_ok=False)
            except FileExistsError:
                return
            os.kill(os.getpid(), signal.SIGKILL)

    return call


def test_a_folder_gives_the_scenes_and_labels_of_one_machine(
    demo: ostend.Demo, demo_rule: ostend.Rule, tmp_path: Path
) -> None:
    expected = by_id(demo_rule.classify(demo.query))
    assert by_id(ostend.ray.classify(demo_rule, demo.query)) == expected
    ostend.ray.extract(demo.query, extractor="shapes").write_parquet(tmp_path)
    stored = ray.data.read_parquet(tmp_path).materialize()
    assert [json.loads(row["scene"]) for row in by_id(stored)] == list(ostend.read(demo.query))
    assert by_id(ostend.ray.classify(demo_rule, stored)) == expected


@pytest.mark.parametrize(("count", "cores"), [(1, 2), (7, 64), (100, 2), (20_000, 2), (300_000, 16)])
def test_tasks_take_every_image_once_and_end_short(count: int, cores: int) -> None:
    blocks = list(ostend.ray._blocks(count, cores))
    assert list(itertools.chain(*blocks)) == list(range(count))
    assert min(count, cores) <= len(blocks) <= 7 * cores + count / 4096
    assert max(map(len, blocks)) <= 4096
    assert max(map(len, blocks[-cores:])) <= 1 + count / cores / 16


def test_images_may_be_bytes_in_parquet_or_arrays(demo: ostend.Demo, demo_rule: ostend.Rule, tmp_path: Path) -> None:
    paths, expected = ostend.read(demo.query).ids, by_id(demo_rule.classify(demo.query))
    cells = [{"bytes": Path(path).read_bytes(), "path": path} for path in paths]
    pq.write_table(pa.table({"image": cells}), tmp_path / "images.parquet")
    arrays = ray.data.from_items(
        [{"id": path, "image": np.asarray(Image.open(path))} for path in paths], override_num_blocks=2
    )
    for images in (ray.data.read_parquet(tmp_path), arrays, demo.query.as_uri()):
        assert by_id(ostend.ray.classify(demo_rule, images)) == expected


def test_objects_may_be_rows_or_lists() -> None:
    listed, rule = scenes(40), ostend.Rule.parse("some x: some y: class(x) = cat and left_of(x, y)")
    mixed = sorted(rows(listed), key=lambda row: row["x0"])
    expected = by_id(rule.classify(listed))
    assert by_id(ostend.ray.classify(rule, ray.data.from_items(mixed, override_num_blocks=3), by="image")) == expected
    assert by_id(ostend.ray.classify(rule, ray.data.from_items(listed, override_num_blocks=3))) == expected


def test_extraction_outlives_a_killed_worker(demo: ostend.Demo, demo_rule: ostend.Rule, tmp_path: Path) -> None:
    kill = killer(tmp_path / "killed", at_call=5)

    def extractor(image: Image.Image) -> Any:
        kill()
        return ostend.read(image, extractor="shapes")[0]

    found = ostend.ray.classify(demo_rule, demo.query, extractor=extractor)
    assert by_id(found) == by_id(demo_rule.classify(demo.query))
    assert (tmp_path / "killed").exists()


def test_evaluation_outlives_a_killed_worker(suite: Path, tmp_path: Path) -> None:
    kill = killer(tmp_path / "killed", at_call=50)

    def wide(x: ostend.Object) -> bool:
        kill()
        return x.width > x.height

    assert ostend.ray.evaluate(suite, predicates=wide) == ostend.evaluate(suite, predicates=wide)
    assert (tmp_path / "killed").exists()


@pytest.mark.parametrize("options", [{"network": False}, {"vocabulary": "pix2code", "budget": 20_000}])
def test_training_gives_the_model_of_one_machine(suite: Path, options: Any) -> None:
    here, there = (train(suite, rounds=2, **options) for train in (ostend.train, ostend.ray.train))
    assert (there.rounds, there.entries, there.weights) == (here.rounds, here.entries, here.weights)


def test_a_failure_in_a_worker_comes_back_as_itself(suite: Path) -> None:
    def broken(x: ostend.Object) -> bool:
        raise ZeroDivisionError

    with pytest.raises(ostend.PredicateError, match="ZeroDivisionError"):
        ostend.ray.evaluate(suite, predicates=broken)


def test_photos_are_classified_from_files_bytes_and_extracted_scenes(checkpoints: list[str], tmp_path: Path) -> None:
    rule = ostend.learn(photos("red", 4) + photos("blue", 4), [True] * 4 + [False] * 4, checkpoint=checkpoints)
    for at, image in enumerate(photos("red", 2, seed=1) + photos("blue", 2, seed=1)):
        image.save(tmp_path / f"{at}.png")
    expected = by_id(rule.classify(tmp_path))
    assert [row["label"] for row in expected] == [True, True, False, False]
    contents = ray.data.from_items([{"id": str(path), "bytes": path.read_bytes()} for path in tmp_path.iterdir()])
    for data in (tmp_path, contents, ostend.ray.extract(tmp_path)):
        assert by_id(ostend.ray.classify(rule, data)) == expected
