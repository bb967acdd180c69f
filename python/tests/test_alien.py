"""Alien figures."""

import json
from pathlib import Path

import pytest
from world import command

import ostend
from ostend import alien

UNIVERSE = alien.Universe([0, 4, 6, 7])


def test_predictions_are_those_of_the_command() -> None:
    printed = command(
        "alien", "predict", "--primitives", "0,4,6,7", "--examples", "A+0", "--tests", "A+90", "B+0", "--json"
    )
    assert alien.predict([0, 4, 6, 7], ["A+0"], ["A+90", "B+0"]) == pytest.approx(json.loads(printed))


def test_samples_are_new_figures_and_programs_hold_their_examples(tmp_path: Path) -> None:
    examples = ["A+0", "A+90"]
    assert {UNIVERSE.canonical(token) for token in examples} <= set(
        UNIVERSE.figures(UNIVERSE.programs(examples)[0].term)
    )
    drawn = UNIVERSE.sample(examples, 3)
    assert len(set(drawn) - set(examples)) == 3
    assert UNIVERSE.draw(drawn, tmp_path / "figures.png").svg.startswith("<svg")
    assert (tmp_path / "figures.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ostend.InputError, match="Z"):
        UNIVERSE.predict("Z+0", "A+0")


def test_a_fit_explains_answers_better_than_the_model_as_given(tmp_path: Path) -> None:
    answers = [("A+90", 1), ("A+90", 0), ("B+0", 1), ("B+0", 0), ("A+180", 1)] * 4
    lines = ["primitives,examples,test,response", *(f"0 4 6 7,A+0,{test},{answer}" for test, answer in answers)]
    (tmp_path / "answers.csv").write_text("\n".join(lines))
    experiment = alien.Experiment(tmp_path / "answers.csv")
    fit = experiment.fit()
    given, fitted = (experiment.compare([model]).scores[0]["log_likelihood"] for model in (alien.Model(), fit.model))
    assert given < fitted == pytest.approx(fit.log_likelihood)
    assert len(experiment) == 20
