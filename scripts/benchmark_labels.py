"""Scores Ostend's answers and its doubt on a suite of label CSVs, beside logistic regression and a random forest.

Usage: benchmark_labels.py OSTEND SUITE ANNOTATIONS [--pool COUNT] [--flip]
"""

import argparse
import csv
import json
import math
import random
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline

Scene = dict[str, Any]


def ask(*command: Any) -> list[dict[str, Any]]:
    """The JSON that a command prints: one object, or one on each line."""
    text = subprocess.check_output([*map(str, command), "--json", "--quiet"], text=True)
    return [json.loads(text)] if command[1] == "learn" else [json.loads(line) for line in text.splitlines()]


def features(scene: Scene) -> dict[str, float]:
    """For each class: that it occurs, the log of its count, and the root of its largest box's share of the image."""
    found: dict[str, float] = Counter()
    for each in scene["objects"]:
        name, (left, top, right, bottom) = each["attributes"]["class"], each["box"]
        side = ((right - left) * (bottom - top) / scene["width"] / scene["height"]) ** 0.5
        found[f"has {name}"], found[f"size {name}"] = 1, max(side, found[f"size {name}"])
        found[f"count {name}"] += 1
    return {key: math.log1p(value) if key.startswith("count ") else value for key, value in found.items()}


def labelled(path: Path, scenes: dict[str, Scene]) -> list[Scene]:
    rows = csv.DictReader(path.read_text().splitlines())
    return [scenes[row["image"]] | {"label": row["label"]} for row in rows]


def stored(path: Path, scenes: list[Scene]) -> Path:
    path.write_text("".join(json.dumps(scene) + "\n" for scene in scenes))
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ostend")
    parser.add_argument("suite", type=Path)
    parser.add_argument("annotations")
    parser.add_argument("--pool", type=int, default=0, help="give each task so many other scenes")
    parser.add_argument("--flip", action="store_true", help="turn one true or false label of each task")
    options = parser.parse_args()
    scenes = {scene["id"]: scene for scene in ask(options.ostend, "extract", options.annotations) if "id" in scene}
    chance = random.Random(0)
    figures: dict[str, list[float]] = defaultdict(list)
    # For each tenth of stated probability, by how much it exceeds being right.
    excess: dict[int, list[float]] = defaultdict(list)
    for path in sorted((options.suite / "support").glob("*.csv")):
        support, query = (labelled(options.suite / part / path.name, scenes) for part in ("support", "query"))
        truth, turned = [scene["label"] for scene in query], chance.choice(support) if options.flip else None
        if turned:
            turned["label"] = "false" if turned["label"] == "true" else "true"
        with tempfile.TemporaryDirectory() as name:
            folder, used = Path(name), {scene["id"] for scene in support + query}
            others = chance.sample([scene for key, scene in scenes.items() if key not in used], options.pool)
            flags = ["--out", folder / "rule", *(["--pool", stored(folder / "pool.jsonl", others)] if others else [])]
            [learnt] = ask(options.ostend, "learn", stored(folder / "support.jsonl", support), *flags)
            answers = ask(options.ostend, "classify", folder / "rule", stored(folder / "query.jsonl", query))

        said = [json.dumps(each["label"]).strip('"') for each in answers]
        for answer, given, label in zip(answers, said, truth, strict=True):
            sure = 1 - answer["probability"] if answer["label"] is False else answer["probability"]
            excess[min(int(10 * sure), 9)].append(sure - (given == label))
            figures["right at 0.99 or more"] += [100.0 * (given == label)] * (sure >= 0.99)
        accuracy = 100 * balanced_accuracy_score(truth, said)
        blamed = {each["id"] for concept in learnt["concepts"] for each in concept["diagnosis"]["suspects"]}
        figures["Ostend"].append(accuracy)
        figures["inside the interval"].append(100.0 * (learnt["expected_low"] <= accuracy <= learnt["expected_high"]))
        figures["width of the interval"].append(learnt["expected_high"] - learnt["expected_low"])
        figures["labels blamed"].append(100 * len(blamed - {turned and turned["id"]}) / len(support))
        figures["turned label found"] += [100.0 * (turned["id"] in blamed)] if turned else []
        for peer in LogisticRegression(C=10, max_iter=1000), RandomForestClassifier(100, random_state=0):
            model = make_pipeline(DictVectorizer(), peer)
            model.fit([features(scene) for scene in support], [scene["label"] for scene in support])
            predicted = model.predict([features(scene) for scene in query])
            figures[type(peer).__name__].append(100 * balanced_accuracy_score(truth, predicted))

    for figure, values in figures.items():
        if values:
            print(f"{figure:<24}{mean(values):6.1f}")
    gap = sum(abs(sum(each)) for each in excess.values()) / sum(map(len, excess.values()))
    print(f"{'calibration error':<24}{gap:6.3f}")


if __name__ == "__main__":
    main()
