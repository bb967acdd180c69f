"""Learning and running rules."""

import json
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from html import unescape
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from world import black_cats, command, has, scenes

import ostend


def test_a_folder_gives_the_rule_and_the_answers_of_the_command(
    demo: ostend.Demo, demo_rule: ostend.Rule, tmp_path: Path
) -> None:
    command("learn", demo.support, "--out", tmp_path / "rule.json")
    assert ostend.load(tmp_path / "rule.json") == demo_rule
    printed = [
        json.loads(line) for line in command("classify", tmp_path / "rule.json", demo.query, "--json").splitlines()
    ]
    found = demo_rule.classify(demo.query)
    assert [(each.id, each.label) for each in found] == [(each["id"], each["label"]) for each in printed]
    assert [each.probability for each in found] == pytest.approx([each["probability"] for each in printed], abs=1e-3)
    assert demo_rule.predict(demo.query) == ostend.read(demo.query).labels


def test_the_command_passes_on_its_exit_code() -> None:
    done = subprocess.run([sys.executable, "-m", "ostend", "learn"], capture_output=True, text=True, check=False)
    assert (done.returncode, "Usage: ostend learn" in done.stderr) == (2, True)


@pytest.mark.parametrize("words", [(False, True), (0, 1), (0.0, 1.0), ("fail", "PASS")])
def test_every_way_to_write_truths_gives_one_rule(words: tuple[Any, Any]) -> None:
    examples, tests = scenes(60), scenes(100, 1)
    rule = ostend.learn(examples, np.array([words[label] for label in black_cats(examples)]))
    assert rule.predict(tests) == black_cats(tests)
    assert "black" in rule.english and "cat" in str(rule)


def test_classes_come_back_as_they_were_given() -> None:
    examples, tests = scenes(80), scenes(50, 1)
    labels = [[10 if has(each, "dog") else 2 if has(each, "cat") else 7 for each in part] for part in (examples, tests)]
    rule = pickle.loads(pickle.dumps(ostend.learn(examples, labels[0])))
    assert rule.predict(tests) == labels[1]
    shares = rule.predict_proba(tests)
    assert shares.sum(axis=1) == pytest.approx(1)
    assert [rule.labels[column] for column in shares.argmax(axis=1)] == labels[1]


def test_a_rule_survives_a_file_and_a_pickle(demo: ostend.Demo, demo_rule: ostend.Rule, tmp_path: Path) -> None:
    demo_rule.save(tmp_path / "rule.json")
    for copy in (ostend.Rule.load(tmp_path / "rule.json"), pickle.loads(pickle.dumps(demo_rule))):
        assert copy.classify(demo.query) == demo_rule.classify(demo.query)


def test_few_examples_leave_rivals_and_something_to_label() -> None:
    examples, pool = scenes(8), scenes(60, 1)
    rule = ostend.learn(examples, black_cats(examples))
    assert rule.rivals[0].rule in rule.explain()
    first = rule.suggest(pool, 3)[0]
    assert first.id == pool[first.position]["id"]
    assert ostend.Rule.parse(first.if_true).predict(pool)[first.position] is True
    assert ostend.Rule.parse(first.if_false).predict(pool)[first.position] is False


def test_a_value_that_is_absent_is_warned_of_only_beside_a_strange_one() -> None:
    rule = ostend.Rule.parse("some x: class(x) = cat", scenes(10))
    assert rule.predict([[{"box": [0, 0, 1, 1], "class": "dog"}]], image_size=(9, 9)) == [False]
    with pytest.warns(ostend.OstendWarning, match="`cat`, which is not among"):
        rule.predict([[{"box": [0, 0, 1, 1], "class": "Cat"}]], image_size=(9, 9))


def test_a_forbidden_attribute_is_in_no_rule() -> None:
    examples = scenes(40)
    rule = ostend.learn(examples, black_cats(examples), forbid="color", budget=10**6)
    assert not [each for each in (rule.concepts[0].shown, *rule.rivals) if "color" in each.rule]
    assert rule.doubts


def test_why_points_at_the_deciding_object() -> None:
    scene = {"width": 9, "height": 9, "objects": [{"box": [0, 0, 1, 1], "class": name} for name in ("dog", "cat")]}
    assert ostend.Rule.parse("some x: class(x) = cat").why(scene)[0].objects == [1]


def test_a_learnt_rule_says_how_well_it_will_do() -> None:
    examples = scenes(30)
    expected = ostend.learn(examples, [has(scene, "cat") for scene in examples]).expected
    assert expected is not None and 80 < expected.low <= expected.accuracy <= expected.high <= 100
    assert ostend.Rule.parse("some x: class(x) = cat").expected is None


def test_jupyter_shows_the_evidence_and_keeps_names_as_text() -> None:
    examples = scenes(30)
    for each in (each for scene in examples for each in scene["objects"] if each["attributes"]["class"] == "cat"):
        each["attributes"]["class"] = "<script>cat"
    rule = ostend.learn(examples, [has(scene, "<script>cat") for scene in examples])
    page = unescape(rule._repr_html_())
    assert "30 of 30 right" in page and "&lt;script&gt;cat" in page and "<script>" not in page


def test_results_do_not_depend_on_threads_and_progress_comes_on_this_thread() -> None:
    examples, heard = scenes(40), []
    with ostend.settings(threads=3, progress=lambda at: heard.append((at.stage, threading.current_thread()))):
        rule = ostend.learn(examples, black_cats(examples))
    with ostend.settings(threads=1):
        assert ostend.learn(examples, black_cats(examples)) == rule
    assert ("searching", threading.main_thread()) in heard


def test_another_thread_runs_during_a_search_and_its_ctrl_c_keeps_the_best_rule() -> None:
    examples = scenes(200)
    noise = [at * at % 7 < 3 for at in range(len(examples))]
    # The timer's thread needs the GIL to raise the signal.
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])

    def start(at: ostend.Progress) -> None:
        if at.done == 0:
            timer.start()

    with ostend.settings(progress=start), pytest.raises(KeyboardInterrupt) as raised:
        ostend.learn(examples, noise, budget=2**62, time_limit=120)
    assert vars(raised.value)["best"].concepts[0].diagnosis["stop"] == "cancelled"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_work(demo: ostend.Demo, demo_rule: ostend.Rule) -> None:
    expected = demo_rule.predict(demo.query)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(demo_rule.predict, [demo.query]).get(120) == expected


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"budget": -1}, ostend.SettingError, "`budget` is -1"),
        ({"seed": 1.5}, ostend.SettingError, "`seed` is 1.5"),
        ({"noise": 0.7}, ostend.SettingError, "noise"),
        ({"noise": "low"}, ostend.SettingError, "`noise` is 'low'"),
        ({"time_limit": float("nan")}, ostend.SettingError, "`time_limit`"),
        ({"negatives": "hard"}, ostend.SettingError, "`near` or `random`"),
        ({"vocabulary": "lisp"}, ostend.SettingError, "lisp"),
        ({"forbid": [3]}, TypeError, "`forbid`"),
        ({"forbid": "colour"}, ValueError, "colour"),
        ({"budgets": 3}, TypeError, "no option `budgets`"),
        ({"model": 3}, TypeError, "`model`"),
        ({"extractor": 3}, TypeError, "extractor"),
        ({"image_size": (0, 5)}, ostend.SettingError, "`image_size`"),
        ({"define": "big(x) ="}, ostend.RuleError, "definition 1"),
    ],
)
def test_a_bad_option_is_named(options: Any, error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words) as raised:
        ostend.learn(scenes(10), black_cats(scenes(10)), **options)
    assert isinstance(raised.value, ostend.OstendError)


def test_bad_files_and_texts_are_named(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="nowhere"):
        ostend.learn(tmp_path / "nowhere")
    with pytest.raises(ostend.RuleError):
        ostend.Rule.parse("some x:")
    with pytest.raises(ostend.InputError, match="not a rule file"):
        ostend.Rule.from_json("{}")


@pytest.mark.parametrize(
    ("package", "use", "extra"),
    [
        ("sklearn", "ostend.RuleClassifier", "sklearn"),
        ("ray", "ostend.ray", "ray"),
        ("PIL", "ostend.read([b''], extractor=list)", "pillow"),
    ],
)
def test_a_missing_package_names_its_extra(package: str, use: str, extra: str) -> None:
    script = f"import sys; sys.modules['{package}'] = None; import ostend; {use}"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "MissingExtraError" in done.stderr and f"pip install 'ostend[{extra}]'" in done.stderr
