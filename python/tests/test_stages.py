"""Extractors of the user's own: the cache, the rule file, and the one loop."""

import json
import pickle
import threading
import uuid

import numpy as np
import pytest
from PIL import Image

import ostend

calls = []


def mean(image):
    calls.append(threading.current_thread())
    return {"mean": np.asarray(image).mean(axis=(0, 1)), "mode": image.mode}


def like(features, prototype):
    assert features["mode"] == "RGB"
    return {"objects": [], "scene": {"warm": bool(np.abs(features["mean"] - prototype).max() < 50)}}


def patch(image, name="patch"):
    calls.append(threading.current_thread())
    return {"boxes": np.array([[0, 0, 2, 2]]), "labels": [name], "scores": np.array([0.75]), "masks": object()}


@pytest.fixture
def folder(tmp_path):
    for at in range(8):
        label, colour = ("true", (200 + at, 0, 0)) if at % 2 else ("false", (0, 0, 200 + at))
        (tmp_path / label).mkdir(exist_ok=True)
        Image.new("RGB", (4, 4), colour).save(tmp_path / label / f"{at}.png")
    calls.clear()
    return tmp_path


def fresh():
    return uuid.uuid4().hex


def test_a_stage_is_cached_by_its_version_and_settings_and_a_plain_function_is_not(folder):
    version, heard = fresh(), []
    with ostend.settings(progress=heard.append):
        first = ostend.read(folder, extractor=ostend.Stage(patch, version))
    assert calls == [threading.current_thread()] * 8
    assert heard[-1] == ("extracting", 8, 8)
    for extractor, cache, more in [
        (ostend.Stage(patch, version), True, 0),
        (ostend.Stage(patch, version), False, 8),
        (ostend.Stage(patch, fresh()), True, 8),
        (ostend.Stage(patch, version, {"name": "patch"}), True, 8),
        (patch, True, 8),
        (patch, True, 8),
    ]:
        calls.clear()
        assert list(ostend.read(folder, extractor=extractor, cache=cache)) == list(first)
        assert len(calls) == more


def test_another_second_stage_reads_no_image_again(folder):
    first = ostend.Stage(mean, fresh())
    for prototype, warm in [((220, 0, 0), [False] * 4 + [True] * 4), ((0, 0, 220), [True] * 4 + [False] * 4)]:
        scenes = ostend.read(folder, extractor=(first, ostend.Stage(like, "1", {"prototype": np.array(prototype)})))
        assert [scene["scene"]["warm"] for scene in scenes] == warm
    assert len(calls) == 8


def test_a_rule_file_holds_the_settings_and_asks_for_the_code(folder):
    stages = ostend.Stage(mean, "1"), ostend.Stage(like, "1", {"prototype": [220, 0, 0]})
    scenes = pickle.loads(pickle.dumps(ostend.read(folder, extractor=stages)))
    text = ostend.learn(scenes).to_json()
    assert json.loads(text)["extractor"]["stages"][1]["settings"] == {"prototype": [220, 0, 0]}
    rule = ostend.Rule.from_json(text, stages=[ostend.Stage(like, "1"), stages[0]])
    assert rule.predict(folder) == pickle.loads(pickle.dumps(rule)).predict(folder) == scenes.labels
    assert rule.predict([Image.new("RGB", (2, 2), "#d00000")]) == [True]
    with pytest.raises(ostend.ExtractorError, match="your own code"):
        ostend.Rule.from_json(text).predict(folder)
    with pytest.raises(ostend.ExtractorError, match="version 1 of the stage `like`"):
        ostend.Rule.from_json(text, stages=[stages[0], ostend.Stage(like, "2")])


def test_faults_of_a_stage_are_named(folder):
    with pytest.raises(ostend.SettingError, match="give a `name`"):
        ostend.Stage(lambda image: [], "1")
    with pytest.raises(ostend.SettingError, match="JSON"):
        ostend.Stage(patch, "1", {"name": object()})
    with pytest.raises(ostend.ExtractorError, match=r"0\.png cannot be kept.*dict of features"):
        ostend.read(folder, extractor=(ostend.Stage(np.asarray, fresh()), like))
    with pytest.raises(ostend.ExtractorError, match=r"0\.png") as failure:
        ostend.read(folder, extractor=(ostend.Stage(mean, fresh()), like))
    assert isinstance(failure.value.__cause__, TypeError)


def test_ctrl_c_in_a_stage_stops_the_loop(folder):
    def interrupted(image):
        calls.append(image)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ostend.read(folder, extractor=interrupted)
    assert len(calls) == 1


def test_scene_values_outlines_and_objects_with_no_box_go_in_and_come_out():
    dog = {"class": "dog", "polygon": [[1, 2], [5, 2], [3, 6]], "points": {"nose": [3, 3]}}
    given = {"width": 9, "height": 9, "scene": {"hour": 9.5}, "objects": [dog, {"box": None, "class": "rain"}]}
    scenes = ostend.read([given])
    line = scenes[0]
    assert (line["objects"][0]["box"], line["objects"][0]["points"]) == ([1, 2, 5, 6], {"nose": [3, 3]})
    assert ("box" in line["objects"][1], line["scene"], scenes.scene_schema[0]["name"]) == (
        False,
        {"hour": 9.5},
        "hour",
    )
    assert ostend.read([line])[0] == pickle.loads(pickle.dumps(scenes))[0] == line
    assert ostend.Rule.parse("scene hour > 9 and some x: class(x) = rain", scenes).predict(scenes) == [True]
