"""Checklists, audits, operating points, poses and the values of scenes."""

import json
import pickle

import pytest
from world import photos

import ostend

PARTS = [("screw", 20, 20), ("screw", 120, 20), ("screw", 20, 80), ("fuse", 70, 40), ("plug", 100, 70)]


def board(shift, parts=PARTS):
    objects = [{"class": name, "box": [x + shift, y, x + shift + 10, y + 10]} for name, x, y in parts]
    return {"width": 200, "height": 100, "objects": objects}


def test_a_checklist_names_and_boxes_what_is_missing():
    rule = ostend.learn([board(shift) for shift in range(4)], inspect=True)
    assert ostend.Check("count(x: class(x) = screw) = 3", "There are exactly three screws.") in rule.checks
    batch = [board(40), board(40, PARTS[1:])]
    assert pickle.loads(pickle.dumps(rule)).predict(batch) == [True, False]
    why = rule.why(batch)[1]
    [[left, top, right, bottom]] = why.places
    assert "expected 3 screw, found 2" in why.text
    assert left < 65 < right and top < 25 < bottom


def test_a_checklist_of_photos_is_stored_whole(checkpoints, tmp_path):
    for at, photo in enumerate(photos("red", 8)):
        photo.save(tmp_path / f"{at}.png")
    rule = ostend.learn(tmp_path, inspect=True, checkpoint=checkpoints)
    new = photos("red", 1, seed=1) + photos("blue", 1)
    good, bad = ostend.Rule.from_json(rule.to_json()).classify(new)
    assert [good, bad] == rule.classify(new)
    assert good.probability > bad.probability and bad.label is False


def test_an_audit_finds_a_doubled_box(tmp_path):
    audit = ostend.audit([board(shift) for shift in range(20)] + [board(3, PARTS + PARTS[3:4])])
    first = audit.findings[0]
    assert (first.id, first.position, first.kind, first.objects) == ("20", 20, "doubled", [5, 3])
    assert first.why in audit.report(tmp_path / "audit.html").html == (tmp_path / "audit.html").read_text()


def test_an_operating_point_makes_a_new_rule_that_keeps_it():
    rules = [{"program": f"some x: class(x) = {it}", "probability": p} for it, p in (("fuse", 0.7), ("plug", 0.3))]
    file = {"format": "ostend-rule", "version": 2, "vocabulary": "relational", "concepts": [{"rules": rules}]}
    rule, batch = ostend.Rule.from_json(json.dumps(file)), [board(0), board(0, PARTS[4:])]
    moved = pickle.loads(pickle.dumps(rule.with_operating_point(threshold=0.2).with_operating_point(unsure=0.8)))
    assert (rule.threshold, moved.threshold, moved.unsure) == (None, 0.2, 0.8)
    assert rule.predict(batch) == [True, False]
    assert [(it.label, it.unsure) for it in moved.classify(batch)] == [(True, False), (True, True)]
    with pytest.raises(ostend.SettingError, match="from 0 to 1"):
        rule.with_operating_point(threshold=30)


def test_key_points_and_near_misses():
    leg = {"class": "leg", "points": {"hip": (10, 10), "knee": (10, 50), "ankle": (10, 90)}}
    scenes = [{"width": 100, "height": 100, "objects": [{"class": "cat", "box": [1, 1, 9, 9]}, leg]}]
    assert ostend.Rule.parse("some x: angle(x, hip, knee, ankle) > 179").predict(scenes) == [True]
    [why] = ostend.Rule.parse("some x: class(x) = leg and angle(x, hip, knee, ankle) < 90").why(scenes)
    assert why.near_misses == [1]


def test_named_columns_are_values_of_scenes(tmp_path):
    (tmp_path / "labels.csv").write_text("image,label,heat\n" + "".join(f"{n}.jpg,{n > 9},{n}\n" for n in range(20)))
    (tmp_path / "tags.csv").write_text("image,tags\n" + "".join(f"{n}.jpg,cat\n" for n in range(20)))
    rule = ostend.learn(tmp_path / "labels.csv", annotations=tmp_path / "tags.csv", columns="heat")
    assert str(rule).startswith("scene heat >")
    with pytest.raises(ostend.SettingError, match="columns"):
        ostend.read([board(0)], columns="heat")
