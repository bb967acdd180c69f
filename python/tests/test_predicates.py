"""Predicates of the user's own."""

import collections
import pickle
import signal
import time
import traceback
from pathlib import Path
from typing import Any

import pytest
from world import Scene, black_cats, scenes

import ostend


@ostend.predicate
def odd(x: ostend.Object) -> bool:
    return bool(x.width % 2 == 1 and x["class"] != "bird")


@ostend.predicate(name="rhymes")
def _rhymes(x: ostend.Object, y: ostend.Object) -> bool:
    return (x.box.x0 - y.box.x0) % 5 == 1


def odd_and_white(listed: list[Scene]) -> list[bool]:
    def holds(box: list[int], attributes: dict[str, str]) -> bool:
        return (box[2] - box[0]) % 2 == 1 and attributes["class"] != "bird" and attributes["color"] == "white"

    return [any(holds(each["box"], each["attributes"]) for each in scene["objects"]) for scene in listed]


def test_a_rule_uses_a_predicate_and_needs_it_again(tmp_path: Path) -> None:
    examples, tests = scenes(80), scenes(80, 1)
    rule = ostend.learn(examples, odd_and_white(examples), predicates=[odd])
    rule.save(tmp_path / "rule.json")
    for copy in (rule, ostend.load(tmp_path / "rule.json", [odd]), pickle.loads(pickle.dumps(rule))):
        assert copy.predict(tests) == odd_and_white(tests)
    with pytest.raises(ostend.RuleError, match="needs the predicate `odd`"):
        ostend.load(tmp_path / "rule.json")


def test_a_relation_is_learnt_under_its_given_name() -> None:
    examples, tests = scenes(60), scenes(60, 1)
    truth = ostend.Rule.parse("some x: some y: rhymes(x, y)", predicates=_rhymes)
    rule = ostend.learn(examples, truth.predict(examples), predicates=_rhymes)
    assert rule.predict(tests) == truth.predict(tests)
    assert len(set(truth.predict(tests))) == 2


def test_each_object_and_pair_is_asked_about_once() -> None:
    asked: collections.Counter[str] = collections.Counter()

    def single(x: ostend.Object) -> bool:
        asked.update([repr(x)])
        return x.width > 20

    def larger_by_far(x: ostend.Object, y: ostend.Object) -> bool:
        asked.update([repr((x, y))])
        return x.area > 2 * y.area

    with ostend.settings(threads=4):
        ostend.learn(scenes(30), black_cats(scenes(30)), predicates=[single, larger_by_far])
    assert set(asked.values()) == {1}


def test_a_predicate_sees_plain_values() -> None:
    seen = []

    def look(x: ostend.Object) -> bool:
        seen.append(x)
        return True

    objects = [{"box": [0, 1, 4, 7], "weight": 0.1, "leashed": False, "score": 0.9}, {"box": [0, 0, 1, 1], "name": "a"}]
    ostend.Rule.parse("every x: look(x)", predicates=look).predict({"width": 8, "height": 9, "objects": objects})
    x = next(x for x in seen if x.height == 6)
    assert (x.weight, x["leashed"], x.name, x.score, x.centre, x.image_size) == (0.1, False, None, 0.9, (2, 4), (8, 9))


def test_a_definition_may_call_a_function() -> None:
    rule = ostend.Rule.parse("some x: both(x)", predicates=odd, define="both(x) = odd(x) and color(x) = white")
    assert rule.predict(scenes(30)) == odd_and_white(scenes(30))


def test_a_predicate_that_raises_keeps_its_traceback() -> None:
    def mistaken(x: ostend.Object) -> bool:
        return bool(x.colour == "red")

    with pytest.raises(ostend.PredicateError, match=r"`mistaken` failed on .*no `colour`") as raised:
        ostend.learn(scenes(10), black_cats(scenes(10)), predicates=mistaken)
    assert isinstance(raised.value.__cause__, AttributeError)
    assert 'x.colour == "red"' in "".join(traceback.format_exception(raised.value))


def test_ctrl_c_stops_a_slow_predicate() -> None:
    calls = []

    def slow(x: ostend.Object) -> bool:
        calls.append(x)
        if len(calls) == 1:
            signal.raise_signal(signal.SIGINT)
        time.sleep(0.01)
        return True

    with pytest.raises(KeyboardInterrupt):
        ostend.Rule.parse("every x: slow(x)", predicates=slow).predict(scenes(1000))
    assert len(calls) < 2000


def three(x: ostend.Object, y: ostend.Object, z: ostend.Object) -> bool:
    return True


def silent(x: ostend.Object) -> None:
    pass


@pytest.mark.parametrize(
    ("predicates", "words"),
    [
        (three, "3 objects"),
        (lambda x: True, "needs a name"),
        ([odd, odd], "taken"),
        ("odd", "define"),
        (silent, "None"),
    ],
)
def test_a_bad_predicate_is_named(predicates: Any, words: str) -> None:
    with pytest.raises(ostend.OstendError, match=words):
        ostend.learn(scenes(10), black_cats(scenes(10)), predicates=predicates)
