#!/usr/bin/env python3
"""Checks that exports of one set of photos, in several formats, give the same classes and boxes.

Usage: check_exports.py COMMAND EXPORT EXPORT...
COMMAND prints an export as a scene file, for example "ostend extract --json".
"""

import json
import shlex
import subprocess
import sys
from pathlib import PureWindowsPath
from typing import Any

Scene = dict[str, Any]


def read(command: str, export: str) -> dict[str, Scene]:
    lines = subprocess.run([*shlex.split(command), export], check=True, stdout=subprocess.PIPE, text=True).stdout
    return {PureWindowsPath(scene["id"]).stem: scene for scene in map(json.loads, lines.splitlines())}


def distance(ours: Scene, theirs: Scene) -> float:
    """The most that an edge differs, in our pixels. YOLO labels without their image know only fractions."""
    if len(ours["objects"]) != len(theirs["objects"]):
        return float("inf")
    scales = [ours[side] / theirs[side] for side in ("width", "height")] * 2

    def gap(a: Scene, b: Scene) -> float:
        if a["attributes"]["class"] != b["attributes"]["class"]:
            return float("inf")
        return max(abs(x - y * scale) for x, y, scale in zip(a["box"], b["box"], scales, strict=False))

    return max((min(gap(a, b) for b in theirs["objects"]) for a in ours["objects"]), default=0.0)


def main() -> int:
    command, first, *others = sys.argv[1:]
    reference = read(command, first)
    failed = not others
    for export in others:
        scenes = read(command, export)
        gaps = {name: distance(reference[name], scenes[name]) for name in reference.keys() & scenes.keys()}
        apart = sorted(name for name, gap in gaps.items() if gap > 1.01)
        print(f"{export}: {len(gaps)} shared images, largest gap {max(gaps.values(), default=0):.2f} px", *apart)
        failed |= bool(apart) or not gaps
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
