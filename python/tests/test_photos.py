"""Photos in every form, seen by tiny models. The real ones are tested through the command line."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from world import photos

import ostend

LABELS = [True] * 6 + [False] * 6
EXAMPLES = photos("red", 6) + photos("blue", 6)
NEW = photos("red", 2, seed=1) + photos("blue", 2, seed=1)
ANSWERS = [True, True, False, False]


def saved(folder: Path, images) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for at, image in enumerate(images):
        image.save(folder / f"{at:02}.png")
    return sorted(folder.iterdir())


@pytest.fixture(scope="module")
def rule(checkpoints):
    return ostend.learn(EXAMPLES, LABELS, checkpoint=checkpoints)


def test_a_likeness_answers_alike_from_memory_from_files_and_when_stored(rule, tmp_path):
    assert str(rule) == 'likeness("true")'
    assert rule.predict(NEW) == ANSWERS
    rule.save(tmp_path / "rule.json")
    for same in (ostend.load(tmp_path / "rule.json"), pickle.loads(pickle.dumps(rule))):
        assert np.array_equal(same.predict_proba(saved(tmp_path / "new", NEW)), rule.predict_proba(NEW))


def test_the_order_of_the_examples_does_not_matter(rule, checkpoints):
    other = ostend.learn(EXAMPLES[::-1], LABELS[::-1], checkpoint=checkpoints)
    assert np.array_equal(other.predict_proba(NEW), rule.predict_proba(NEW))


def test_the_estimator_takes_images_and_paths(checkpoints, tmp_path):
    from sklearn.model_selection import cross_val_score

    classifier = ostend.RuleClassifier(checkpoint=checkpoints, words="rust, mould")
    assert classifier.fit(EXAMPLES, LABELS).predict(NEW).tolist() == ANSWERS
    assert cross_val_score(classifier, saved(tmp_path, EXAMPLES), LABELS, cv=2).tolist() == [1, 1]


@pytest.mark.parametrize("each", [4, 25])
def test_several_classes_with_patches_and_past_their_limit(checkpoints, each):
    colours = ["blue", "green", "red"]
    examples = [image for colour in colours for image in photos(colour, each)]
    rule = ostend.learn(examples, [colour for colour in colours for _ in range(each)], checkpoint=checkpoints)
    assert rule.predict([photos(colour, 1, seed=1)[0] for colour in colours]) == colours
    assert any("pooled" in doubt.message for doubt in rule.doubts) == (each == 25)


def test_positives_alone_reject_an_odd_spot(checkpoints):
    rule = ostend.learn(photos("red", 12), [True] * 12, checkpoint=checkpoints, forbid="shows")
    stained = photos("red", 1)[0]
    stained.paste("blue", (40, 8, 56, 24))
    assert rule.predict([photos("red", 1)[0], stained]) == [True, False]
    assert "odd spot at (4" in rule.why([stained])[0].text
    assert rule.expected is None


def test_a_likeness_is_shown(rule):
    assert rule.why(NEW)[0].text.count("(true)") == 3
    page = rule.report(NEW).html
    assert "The examples that define it" in page and 'class="heat"' in page


def test_suggestions_are_in_doubt(rule):
    between = Image.new("RGB", (64, 64))
    between.paste(NEW[0]), between.paste(NEW[2], (32, 0))
    assert rule.suggest([*NEW, between], 1)[0].position == 4


def test_a_correction_keeps_the_examples(rule):
    assert ostend.Rule.parse('not likeness("true")', based_on=rule).predict(NEW) == [not it for it in ANSWERS]
    assert "examples" not in json.loads(ostend.Rule.parse('shows("cat")', based_on=rule).to_json())["photos"]
    with pytest.raises(ostend.RuleError, match="defined by examples"):
        ostend.Rule.parse('likeness("true")')


def test_a_broken_photo_is_skipped_in_its_place(checkpoints, tmp_path):
    files = saved(tmp_path, [EXAMPLES[0], *EXAMPLES])
    files[0].write_bytes(files[0].read_bytes()[:60])
    with pytest.warns(ostend.OstendWarning, match="00.png is cut off"):
        rule = ostend.learn(files, [False, *LABELS], checkpoint=checkpoints)
        answers = rule.classify(files)
    assert [each.label for each in answers] == [None, *LABELS]
    assert "cut off" in answers[0].error


def test_objects_by_name_have_thresholds_that_are_stored(checkpoints):
    rule = ostend.learn(EXAMPLES, LABELS, checkpoint=checkpoints, objects=["nut", "bolt, nut"])
    stored = json.loads(rule.to_json())
    assert stored["extractor"]["name"] == "photos: nut, bolt"
    assert stored["photos"]["thresholds"].keys() == {"nut", "bolt"}
    assert ostend.Rule.from_json(rule.to_json()).predict(NEW) == rule.predict(NEW) == ANSWERS


def test_a_word_applies_to_the_boxes_of_any_extractor(checkpoints):
    def corner(image):
        return [{"box": [0, 0, 20, 20], "kind": "part"}]

    def framed(images):
        frames = photos("green", len(images))
        for frame, image in zip(frames, images, strict=True):
            frame.paste(image.crop((0, 0, 24, 24)))
        return frames

    rule = ostend.learn(framed(EXAMPLES), LABELS, extractor=corner, words="rust", checkpoint=checkpoints)
    assert '"rust")' in str(rule)
    assert rule.predict(framed(NEW)) == ANSWERS


def test_labels_that_nothing_explains_are_not_put_into_words(checkpoints):
    rule = ostend.learn(photos("red", 20), [True, False] * 10, checkpoint=checkpoints, forbid="objects")
    assert (str(rule), rule.doubts[0].kind) == ('likeness("true")', "untrusted")
    assert rule.concepts[0].shown.probability > 0.5
    assert np.abs(rule.predict_proba(photos("red", 20, seed=1)) - 0.5).mean() < 0.2
