"""Trains on SUITE/train and scores on SUITE/test, with each part of a model in turn.

Usage: benchmark_library.py OSTEND SUITE [--parts none,weights,library,network] [--only PREFIX]
                            [--train 'FLAGS'] [--test 'FLAGS'] [--keep FOLDER]
"""

import argparse
import json
import resource
import shlex
import subprocess
import tempfile
from pathlib import Path
from statistics import mean
from typing import Any

# What `train` leaves out to stop at each part.
PARTS: dict[str, list[str]] = {"weights": ["--no-library", "--no-network"], "library": ["--no-network"], "network": []}


def run(command: list[Any]) -> tuple[dict[str, Any], float]:
    """A command's JSON and its CPU seconds."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    return json.loads(subprocess.check_output([*command, "--json", "--quiet"])), spent() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ostend")
    parser.add_argument("suite", type=Path)
    parser.add_argument("--parts", default="none,weights,library,network")
    parser.add_argument("--only", help="also score the test tasks whose names start so")
    parser.add_argument("--train", type=shlex.split, default=[], help="further flags of `train`")
    parser.add_argument("--test", type=shlex.split, default=[], help="further flags of `evaluate`")
    parser.add_argument("--keep", type=Path, help="a folder to keep the models in")
    args = parser.parse_args()

    print("| Part | Training CPU s | Entries | Tasks | Balanced accuracy | Acc@all | Mean work | CPU ms a task |")
    for part in args.parts.split(","):
        with tempfile.TemporaryDirectory() as scratch:
            folder = str(args.keep / part) if args.keep else scratch
            model: list[str] = []
            trained, seconds = {"entries": 0}, 0.0
            if part != "none":
                train = [args.ostend, "train", args.suite / "train", "--out", folder]
                (trained, seconds), model = run([*train, *PARTS[part], *args.train]), ["--model", folder]
            scores, _ = run([args.ostend, "evaluate", args.suite / "test", *model, *args.test])
        for prefix in ["", *filter(None, [args.only])]:
            tasks = [task for task in scores["tasks"] if task["name"].startswith(prefix)]
            accuracy = mean(task["balanced_accuracy"] for task in tasks)
            acc_all = mean(task["balanced_accuracy" if task["solved"] else "chance"] for task in tasks)
            work, time = (mean(task[field] for task in tasks) for field in ["work", "cpu_seconds"])
            print(
                f"| {part} | {seconds:.0f} | {trained['entries']} | {prefix or 'all'} | {accuracy:.1f} | {acc_all:.1f} "
                f"| {work:.2e} | {1e3 * time:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
