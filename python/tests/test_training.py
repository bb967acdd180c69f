"""Suites, training and revision."""

import json
import pickle
from pathlib import Path

import pytest
from world import black_cats, command, scenes

import ostend


def test_evaluate_gives_the_figures_of_the_command(suite: Path) -> None:
    printed, found = json.loads(command("evaluate", suite, "--json")), ostend.evaluate(suite)
    assert (found.balanced_accuracy, found.calibration_error) == pytest.approx(
        (printed["balanced_accuracy"], printed["calibration_error"])
    )
    assert [task.rule for task in found.tasks] == [task["rule"] for task in printed["tasks"]]


def test_a_model_trains_from_a_folder_or_a_dict_and_survives_a_pickle(suite: Path, tmp_path: Path) -> None:
    model = ostend.train(suite, rounds=1, network=False, out=tmp_path / "model")
    tasks = {path.stem: ostend.read(path) for path in sorted((suite / "support").iterdir())}
    others = ostend.train(tasks, rounds=1, network=False), pickle.loads(pickle.dumps(model))
    for other in (*others, ostend.Model.load(tmp_path / "model")):
        assert (other.rounds, other.entries, other.weights) == (model.rounds, model.entries, model.weights)
    assert model.rounds[0].solved == 4
    assert ostend.evaluate(suite, model=tmp_path / "model").balanced_accuracy > 95


def test_revisions_change_what_is_learnt_and_can_be_undone() -> None:
    examples = scenes(60)
    model = ostend.Model.blank(examples)
    model.add("panther(x) = class(x) = cat and color(x) = black", weight=-0.5)
    assert "panther" in str(ostend.learn(examples, black_cats(examples), model=model))
    model.edit("panther", "shadow(x) = class(x) = cat and color(x) = black")
    model.weight("shadow", -1)
    assert model.weights["shadow"] == -1
    assert model.remove("color").removed_entries == ["shadow"]
    assert model.undo() == "remove color"
    assert [entry.name for entry in model.entries] == ["shadow"]
    with pytest.raises(ostend.OstendError, match="unicorn"):
        model.remove("unicorn")
