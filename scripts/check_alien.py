#!/usr/bin/env python3
"""Measures `ostend alien` against an independent implementation's figures, and times it on one core.

Usage: check_alien.py OSTEND CATEGORIZATION_CSV
Exits 1 if a figure is outside its tolerance. Times are only reported.
"""

import ast
import csv
import json
import os
import re
import resource
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

Check = tuple[str, list[float], list[float], float]

# Shapes and figures of one, two and three parts, and distinct extensions.
COUNTS = {
    "0,1,2,3": [4, 104, 3192, 14, 370, 12714, 19808],
    "0,4,6,7": [4, 97, 2751, 14, 342, 10952, 17360],
}
MASS_KEPT = 0.937220
# P(yes) under the paper's parameters for seed 0, by trial and the file's token.
SPOTS = {
    "20": {"A+90": 0.9537, "B+0": 0.3576, "AA1+0": 0.1198},
    "24": {"AB2+0": 0.8462, "AA1+0": 0.2067},
    "4": {"DD0+0": 0.7347},
    "8": {"AA0+0": 0.7334, "AA0A0+0": 0.8966},
}
# Per-trial and pooled r on E1, E2-3 and E2-6.
AS_GIVEN = [0.846, 0.841, 0.816, 0.816, 0.864, 0.838]
REFITTED = {
    "paper": [0.844, 0.842, 0.816, 0.816, 0.864, 0.838],
    "string-gcm": [0.921, 0.861, 0.889, 0.669, 0.925, 0.724],
}


def alien(ostend: str, *arguments: str) -> Any:
    environment = {**os.environ, "RAYON_NUM_THREADS": "1"}
    done = subprocess.run([ostend, "alien", *arguments, "--json"], check=True, stdout=subprocess.PIPE, env=environment)
    return json.loads(done.stdout)


def seconds(ostend: str, *arguments: str) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    alien(ostend, *arguments)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def from_zero(token: str, trial: str) -> str:
    """Experiment 1 counts attachments from 1."""
    return re.sub(r"(?<=[A-D])\d+", lambda number: str(int(number[0]) - (int(trial) >= 20)), token)


def correlations(comparison: Any, model: str) -> list[float]:
    return [score[r] for score in comparison["scores"] if score["model"] == model for r in ("trial_r", "pooled_r")]


def checks(ostend: str, data: str) -> Iterator[Check]:
    for primitives, expected in COUNTS.items():
        counts = alien(ostend, "count", "--primitives", primitives)
        yield f"counts of {primitives}", [*counts["shapes"], *counts["figures"], counts["extensions"]], expected, 0
        yield f"mass kept of {primitives}", [counts["mass_kept"]], [MASS_KEPT], 1e-6
    with open(data, newline="", encoding="utf-8") as file:
        shown = {row["zoo_id"]: row for row in csv.DictReader(file) if row["seed_id"] == "0"}
    for trial, spots in SPOTS.items():
        examples = [from_zero(token, trial) for token in ast.literal_eval(shown[trial]["zoo_type"])]
        tests = [from_zero(token, trial) for token in spots]
        primitives = shown[trial]["prims"].strip("[]")
        answers = alien(ostend, "predict", "--primitives", primitives, "--examples", *examples, "--tests", *tests)
        yield f"spot checks of trial {trial}", [answers[test] for test in tests], [*spots.values()], 0.005
    compare = [ostend, "compare", data, "--published"]
    yield "paper as given", correlations(alien(*compare, "--model=paper"), "paper"), AS_GIVEN, 0.01
    refitted = alien(*compare, "--fit-on=E1", *(f"--model={model}" for model in REFITTED))
    for model, expected in REFITTED.items():
        yield f"{model} fitted to E1", correlations(refitted, model), expected, 0.01


def main(ostend: str, data: str) -> bool:
    passed = True
    for name, found, expected, tolerance in checks(ostend, data):
        gap = max(abs(ours - theirs) for ours, theirs in zip(found, expected, strict=True))
        passed &= gap <= tolerance
        print(f"{'ok' if gap <= tolerance else 'FAILED':7}{name}: differs by {gap:.2g} of {tolerance} allowed")
    predict = [ostend, "predict", "--primitives=0,4,6,7", "--examples=AA0+0,BB1+90,CC0+0", "--tests=DD0+0,AB0+0"]
    print(f"predict: {seconds(*predict):.3f} s")
    print(f"sampler: {3e6 / seconds(*predict, '--mcmc', '--chains=3', '--steps=1000000'):,.0f} steps a second")
    print(f"fit of E1, with intervals: {seconds(ostend, 'fit', data, '--published', '--only=E1'):.1f} s")
    return passed


if __name__ == "__main__":
    sys.exit(__doc__ if len(sys.argv) != 3 else not main(*sys.argv[1:]))
