"""`RuleClassifier` in scikit-learn."""

import inspect
import pickle
from typing import Any

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from world import black_cats, has, rows, scenes

import ostend
from ostend import RuleClassifier

X, TESTS = scenes(90), scenes(50, 1)
Y = np.array(black_cats(X))


def test_every_option_of_learning_is_a_parameter() -> None:
    assert set(RuleClassifier().get_params()) == {*ostend.LearnOptions.__annotations__, "pos_label"}
    marked = {name: object() for name in inspect.signature(RuleClassifier).parameters}
    assert RuleClassifier(**marked).get_params() == marked  # type: ignore[arg-type]
    assert is_classifier(clone(RuleClassifier(seed=3)))


@pytest.mark.parametrize("words", [(False, True), (0, 1), (-1, 1), (1.0, 2.0), ("no", "yes"), ("none", "cat")])
def test_it_answers_in_the_labels_that_it_was_given(words: tuple[Any, Any]) -> None:
    fitted = pickle.loads(pickle.dumps(RuleClassifier().fit(X, [words[label] for label in Y.tolist()])))
    expected = [words[label] for label in black_cats(TESTS)]
    assert fitted.classes_.tolist() == sorted(words)
    assert fitted.predict(TESTS).tolist() == expected
    assert fitted.classes_[fitted.predict_proba(TESTS).argmax(axis=1)].tolist() == expected


def test_probabilities_follow_the_order_of_numeric_classes() -> None:
    y = [10 if has(scene, "dog") else 2 if has(scene, "cat") else 7 for scene in X]
    fitted = RuleClassifier().fit(X, y)
    assert fitted.classes_.tolist() == [2, 7, 10]
    assert fitted.classes_[fitted.predict_proba(X).argmax(axis=1)].tolist() == y


def test_pos_label_chooses_the_class_that_the_rule_describes() -> None:
    fitted = RuleClassifier(pos_label="cat").fit(X, np.where(Y, "cat", "none"))
    assert fitted.rule_ == ostend.learn(X, Y)
    assert fitted.predict(X).tolist() == np.where(Y, "cat", "none").tolist()
    with pytest.raises(ostend.SettingError, match="pos_label"):
        RuleClassifier(pos_label="dog").fit(X, Y)


def test_positives_alone_still_give_two_classes() -> None:
    positives = [scene for scene in X if has(scene, "black", "cat")]
    fitted = RuleClassifier().fit(positives, [1] * len(positives))
    assert set(fitted.predict(TESTS).tolist()) == {0, 1}


def test_cross_validation_takes_dicts_and_scenes() -> None:
    for data in (X, ostend.read(pd.DataFrame(rows(X)))):
        assert cross_val_score(RuleClassifier(), data, Y, cv=3, scoring="roc_auc", error_score="raise").min() > 0.95


def test_a_grid_search_over_a_pipeline_finds_that_colour_matters() -> None:
    pipeline = make_pipeline(FunctionTransformer(ostend.read), RuleClassifier())
    grid = GridSearchCV(pipeline, {"ruleclassifier__forbid": ["color", None]}, cv=2, error_score="raise").fit(X, Y)
    assert grid.best_params_ == {"ruleclassifier__forbid": None}
    assert grid.score(TESTS, black_cats(TESTS)) == 1


def test_a_folder_brings_its_own_labels(demo: ostend.Demo) -> None:
    fitted = RuleClassifier().fit(demo.support)
    assert fitted.score(demo.query, ostend.read(demo.query).labels) == 1
    assert "iframe" in fitted._repr_mimebundle_()["text/html"]


def test_misuse_is_named() -> None:
    with pytest.raises(NotFittedError):
        RuleClassifier().predict(X)
    with pytest.raises(ValueError, match="s0 has no label"):
        RuleClassifier().fit(X)
    with pytest.raises(ValueError, match="89 labels for 90 scenes"):
        RuleClassifier().fit(X, Y[1:])
