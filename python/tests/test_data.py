"""Data as people hold it."""

import math
import pickle
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from PIL import Image
from world import CLASSES, SIZE, Scene, black_cats, has, rows, scenes

import ostend

TABLES: dict[str, Callable[[Any], Any]] = {
    "rows": list,
    "columns": lambda listed: {name: [row[name] for row in listed] for name in listed[0]},
    "pandas": pd.DataFrame,
    "pandas with objects": lambda listed: pd.DataFrame(listed, dtype=object),
    "pandas with nullable types": lambda listed: pd.DataFrame(listed).convert_dtypes(),
    "pandas by image": lambda listed: pd.DataFrame(listed).set_index("image"),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
    "arrow": pa.Table.from_pylist,
}
each_table = pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
ROW = {"image": "a", "width": 9, "height": 9, "x0": 1.0, "y0": 1.0, "x1": 2.0, "y1": 2.0, "class": "cat"}


def detections(scene: Scene) -> dict[str, Any]:
    """As torchvision's detectors and `post_process_object_detection` give them."""
    return {
        "boxes": np.array([each["box"] for each in scene["objects"]], dtype=np.float32),
        "labels": np.array([CLASSES.index(each["attributes"]["class"]) for each in scene["objects"]]),
        "scores": np.ones(len(scene["objects"])),
    }


def piped(scene: Scene) -> list[dict[str, Any]]:
    """As the `object-detection` pipeline of `transformers` gives them."""
    corners = ("xmin", "ymin", "xmax", "ymax")
    return [
        {"score": 1.0, "label": each["attributes"]["class"], "box": dict(zip(corners, each["box"], strict=True))}
        for each in scene["objects"]
    ]


def test_dicts_read_as_the_scene_file_does(tmp_path: Path) -> None:
    listed = scenes(5)
    listed[0]["objects"][0]["attributes"] |= {"weight": 0.1, "leashed": True, "age": "old"}
    listed = [scene | {"order": {"age": ["young", "old"]}, "label": "a\u2028b"} for scene in listed]
    read = ostend.read(listed)
    read.save(tmp_path / "scenes.jsonl")
    assert (
        list(read) == listed == list(ostend.read(tmp_path / "scenes.jsonl")) == list(pickle.loads(pickle.dumps(read)))
    )


@each_table
def test_a_table_reads_as_its_csv_does(table: Callable[[Any], Any], tmp_path: Path) -> None:
    listed: list[dict[str, Any]] = [
        row | {"weight": None if at % 3 else at / 2, "leashed": at % 2 == 0, "label": row["image"] < "s2"}
        for at, row in enumerate(rows(scenes(6)))
    ]
    listed.sort(key=lambda row: row["x0"])
    listed.append(dict.fromkeys(listed[0]) | {"image": "empty", "width": 5, "height": 5, "label": False})
    pd.DataFrame(listed).to_csv(tmp_path / "objects.csv", index=False)

    def by_id(read: ostend.Scenes) -> dict[str, Scene]:
        return {scene["id"]: scene for scene in read}

    read = ostend.read(table(listed))
    assert by_id(read) == by_id(ostend.read(tmp_path / "objects.csv"))
    assert read.ids == list(dict.fromkeys(row["image"] for row in listed))


@each_table
def test_boxes_may_be_one_column_and_ids_may_be_large(table: Callable[[Any], Any]) -> None:
    listed = [{"image": 2**60 + at, "box": [1, 2, 3, 4 + at], "class": 7} for at in range(2)]
    read = ostend.read(table(listed), image_size=(9, 9))
    assert read.ids == [str(2**60), str(2**60 + 1)]
    assert read[1]["objects"] == [{"box": [1, 2, 3, 5], "attributes": {"class": "7"}, "score": 1}]


def test_centres_and_fractions_become_pixels() -> None:
    table = pd.DataFrame([{"file_name": "a", "cx": 0.5, "cy": 0.5, "w": 0.5, "h": 0.25}])
    assert ostend.read(table, image_size=SIZE)[0]["objects"][0]["box"] == [50, 37.5, 150, 62.5]


def test_ordered_columns_keep_their_order() -> None:
    listed, order = [ROW | {"age": "old"}], ["young", "old"]
    of_pandas = pd.DataFrame(listed).astype({"age": pd.CategoricalDtype(order, ordered=True)})
    for table in (of_pandas, pl.DataFrame(listed).cast({"age": pl.Enum(order)}), pa.Table.from_pandas(of_pandas)):
        assert {"name": "age", "kind": "ordered", "values": order} in ostend.read(table).schema


def test_labels_by_id_need_no_order() -> None:
    listed = scenes(40)
    by_id = pd.Series(black_cats(listed), index=[scene["id"] for scene in listed]).sort_index()
    for labels in (by_id, by_id.to_dict()):
        assert ostend.read(pd.DataFrame(rows(listed)), labels).labels == black_cats(listed)


def test_a_series_by_numeric_id_is_matched_by_id() -> None:
    table = pd.DataFrame([ROW | {"image": 5, "good": True}, ROW | {"image": 3, "good": False}])
    assert ostend.read(table, table.groupby("image")["good"].first()).labels == [True, False]


@pytest.mark.parametrize("form", [detections, piped])
def test_a_rule_learnt_from_detections_keeps_their_names_and_size(form: Callable[[Scene], Any]) -> None:
    examples, tests = scenes(40), scenes(40, 1)
    labels = [has(scene, "dog") for scene in examples]
    rule = ostend.learn(map(form, examples), labels, class_names=CLASSES, image_size=SIZE)
    assert "dog" in str(rule)
    assert (
        rule.predict([form(scene) for scene in tests]) == [has(scene, "dog") for scene in tests] == rule.predict(tests)
    )


def test_one_images_detections_are_one_scene() -> None:
    for form in (detections, piped):
        assert len(ostend.read(form(scenes(1)[0]), image_size=SIZE)) == 1


def test_an_unknown_size_is_warned_of_at_the_callers_line() -> None:
    with pytest.warns(ostend.OstendWarning, match="taken to be 30 by 40") as warned:
        ostend.read([{"boxes": [[0, 0, 30, 40]]}, {"boxes": np.zeros((0, 4))}])
    assert warned[0].filename == __file__


@pytest.mark.parametrize(
    "form",
    [
        lambda path: path,
        Path.read_bytes,
        lambda path: Image.open(path).copy(),
        lambda path: Image.open(path).convert("RGBA"),
        lambda path: np.asarray(Image.open(path)),
        lambda path: np.asarray(Image.open(path)).transpose(2, 0, 1) / 255,
    ],
)
def test_images_in_memory_give_the_objects_of_their_files(demo: ostend.Demo, form: Callable[[Path], Any]) -> None:
    files = ostend.read(demo.query)[:3]
    found = ostend.read([form(Path(path)) for path in files.ids])
    assert [scene["objects"] for scene in found] == [scene["objects"] for scene in files]


def test_an_array_is_one_image_or_several(demo: ostend.Demo, demo_rule: ostend.Rule) -> None:
    query = ostend.read(demo.query)
    stack = np.stack([np.asarray(Image.open(path)) for path in query.ids])
    assert demo_rule.predict(stack) == query.labels
    assert demo_rule.predict(stack[-1]) == query.labels[-1:]


def by_shapes(image: Image.Image) -> list[dict[str, Any]]:
    return list(ostend.read(image, extractor="shapes")[0]["objects"])


def test_any_function_can_be_the_extractor(demo: ostend.Demo) -> None:
    rule = pickle.loads(pickle.dumps(ostend.learn(demo.support, extractor=by_shapes)))
    assert [(each.id, each.label) for each in rule.classify(demo.query)] == [
        (scene["id"], scene["label"]) for scene in ostend.read(demo.query)
    ]
    assert "data:image" in rule.report(demo.query).html


def test_an_extractor_that_raises_keeps_its_traceback(demo: ostend.Demo) -> None:
    def broken(image: Image.Image) -> None:
        raise ZeroDivisionError

    with pytest.raises(ostend.ExtractorError, match=r"image .*\.png: ZeroDivisionError") as raised:
        ostend.learn(demo.support, extractor=broken)
    assert "in broken" in "".join(traceback.format_exception(raised.value))
    with pytest.raises(ostend.InputTypeError, match=r"\.png: its objects cannot be read from `int`"):
        ostend.read(demo.support, extractor=lambda image: 3)


def test_scenes_split_as_an_array_does() -> None:
    read = ostend.read(scenes(4), [1, 0, 0, 1])
    assert read[-1]["id"] == "s3"
    assert (read[1:3] + read[[0]]).ids == ["s1", "s2", "s0"]
    assert read[np.array(read.labels)].ids == ["s0", "s3"]
    with pytest.raises(IndexError):
        read[4]


def one(**fields: Any) -> list[Scene]:
    return [{"width": 9, "height": 9, "objects": [{"box": [0, 0, 1, 1]} | fields]}]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (one(box=[0, 0, math.nan, 1]), "scene 0: object 0: the box .*NaN"),
        (one(box=[5, 0, 1, 1]), "inverted"),
        (one(box=[0, 0, 1]), "four numbers"),
        (one(box=["a", 0, 1, 1]), "give a number"),
        (one(box=[0, 0, 10**400, 1]), "too large"),
        ([{"objects": [], "order": 3}], "`order` is 3"),
        (one(score=7), "score is 7"),
        (one(color=["red"]), "`color` is `list`"),
        (one(size=3) + one(size="big"), "scene 1: `size` is 'big', but it is numeric"),
        ([{"width": -1, "height": 9, "objects": []}], "-1 by 9"),
        ([{"objects": 3}], "cannot be read from `int`"),
        ([{"objects": [{"class": "cat"}]}], '"box"'),
        ([{"boxes": np.zeros((2, 4)), "labels": [1]}], "1 `labels` for 2 boxes"),
        ([{"boxes": np.zeros((2, 5))}], "four numbers"),
        ([*one(), "a.png"], "item 0 is a scene and item 1 is a path"),
        ([3], "item 0 is `int`"),
        (None, "`NoneType`"),
        (np.zeros((5, 3)), "not features"),
        ([np.zeros((9, 9, 2))], r"shape \(9, 9, 2\)"),
        ([np.full((9, 9, 3), 200.0)], "floats from 0 to 1"),
        ([np.full((9, 9, 3), math.nan)], "nan"),
        ([b"no image"], "image"),
        (pd.DataFrame([ROW, ROW | {"x1": math.nan}]), "row 1.*NaN"),
        (pd.DataFrame([ROW | {"x1": "wide"}]), "`x1` is `wide`"),
        (pd.DataFrame([ROW | {"image": None}]), "names no image"),
        (pd.DataFrame([ROW | {"label": True}, ROW | {"label": False}]), "one label"),
        (pd.DataFrame([ROW | {"mask": [1]}]), "`mask`"),
        (pl.DataFrame([ROW | {"mask": [1]}]), "`mask`"),
        (pd.DataFrame([ROW | {"weight": math.inf}]), "`weight`"),
        (pd.DataFrame({"a": [1]}), "no columns for an image and a box"),
        ({name: [cell] for name, cell in ROW.items()} | {"age": [1, 2]}, "`age` has 2 rows"),
    ],
)
def test_bad_data_is_named(data: Any, words: str) -> None:
    with pytest.raises(ostend.InputError, match=words):
        ostend.read(data)


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ([True], "1 labels for 3 scenes"),
        (np.zeros((3, 2)), "flat list"),
        ("abc", "flat list"),
        ([0.5, 1, 0], "label 0 is 0.5"),
        (["true", "false", "ture"], "`ture`"),
        ({"s0": True}, "`s1`"),
        ([True, math.nan, False], "label"),
        ([False] * 3, "true"),
        (None, "label"),
    ],
)
def test_bad_labels_are_named(labels: Any, words: str) -> None:
    with pytest.raises(ostend.InputError, match=words):
        ostend.learn(scenes(3), labels)


def test_decimals_and_missing_values_of_any_kind_are_read():
    from decimal import Decimal

    objects = [
        {"box": [Decimal(1), 1, 9, 9], "score": float("nan"), "class": "cat", "weight": Decimal("2.5")},
        {"box": [1, 1, 9, 9], "score": pd.NA, "class": float("nan"), "weight": pd.NA},
    ]
    rows = [{"image": "0"} | each for each in objects]
    for data in ([{"id": np.nan, "objects": objects}], rows, pd.DataFrame(rows)):
        [scene] = ostend.read(data, image_size=(20, 20))
        assert [each["attributes"] for each in scene["objects"]] == [{"class": "cat", "weight": 2.5}, {}]
        assert (scene["id"], scene["objects"][0]["box"]) == ("0", [1, 1, 9, 9])
    assert ostend.read([[], []], [Decimal(1), pd.NA], image_size=(9, 9)).labels == [True, None]


def test_owlv2_without_text_labels_has_numbered_classes():
    found = {"boxes": [[1, 1, 9, 9]], "scores": [0.9], "labels": [1], "text_labels": None}
    [scene] = ostend.read([found], class_names=["cat", "dog"], image_size=(20, 20))
    assert scene["objects"][0]["attributes"] == {"class": "dog"}


def test_ultralytics_results_give_their_size_names_and_key_points():
    from types import SimpleNamespace

    boxes = SimpleNamespace(xyxy=np.array([[1.0, 1, 9, 9]]), conf=np.array([0.5]), cls=np.array([1.0]))
    fields = {"boxes": boxes, "obb": None, "masks": None, "names": {1: "dog"}, "orig_shape": (10, 20), "path": "a.jpg"}
    fields |= {"keypoints": SimpleNamespace(data=np.array([[[2.0, 3, 0.9], [4, 5, 0.1]]]))}
    [scene] = ostend.read(type("Results", (), fields | {"__module__": "ultralytics.engine.results"})())
    assert (scene["id"], scene["width"], scene["height"]) == ("a.jpg", 20, 10)
    expected = {"box": [1, 1, 9, 9], "attributes": {"class": "dog"}, "score": 0.5, "points": {"point_0": [2, 3]}}
    assert scene["objects"] == [expected | {"polygon": []}]


def test_a_pil_image_is_turned_as_its_file_would_be(tmp_path):
    from PIL import Image

    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (40, 20), "white").save(tmp_path / "a.jpg", exif=exif)
    with Image.open(tmp_path / "a.jpg") as image:
        for extractor in ("shapes", lambda image: []):
            [scene] = ostend.read([image], extractor=extractor)
            assert (scene["width"], scene["height"]) == (20, 40)
