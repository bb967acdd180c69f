"""Runs training and the networks on a CPU build and on a `cuda` build, and fails if their answers differ.

Usage: compare_gpu.py CPU_OSTEND GPU_OSTEND [CHECK...]

Times are by the clock, and include the compiling of the GPU's kernels.
"""

import base64
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

# A rule file holds the patches of at most 64 photos.
IMAGES, PHOTOS = 1000, 64
Row = tuple[str, float, float]
"""What was compared, the greatest gap, and the gap allowed."""


class Builds:
    """The two binaries, and how long their last command took."""

    def __init__(self, binaries: list[str]) -> None:
        self.binaries = [os.path.abspath(binary) for binary in binaries]
        self.seconds = [0.0, 0.0]

    def run(self, *arguments: str | Path) -> list[list[Any]]:
        """Each one's lines of JSON. `{}` in an argument becomes the build's number."""
        outputs = []
        for number, binary in enumerate(self.binaries):
            start = time.perf_counter()
            command = [binary, *(str(it).replace("{}", str(number)) for it in arguments), "--json", "--quiet"]
            text = subprocess.check_output(command, text=True, env=os.environ | {"OSTEND_CACHE_DIR": f"cache{number}"})
            self.seconds[number] = time.perf_counter() - start
            outputs.append([json.loads(line) for line in (text.splitlines() if arguments[0] == "extract" else [text])])
        return outputs


def training(builds: Builds, head: str) -> Iterator[Row]:
    flags = ["--head", head, "--epochs", "3", "--batch", "32", "--out", head + "{}"]
    (cpu,), (gpu,) = builds.run("extractor", "train", "scenes/scenes.jsonl", *flags)
    gaps = [abs(theirs / ours - 1) for ours, theirs in zip(cpu["losses"], gpu["losses"], strict=True)]
    yield f"training `{head}`: an epoch's loss, as a share", max(gaps), 0.1


def detections(builds: Builds, name: str, images: str, *flags: str) -> Iterator[Row]:
    gaps = []
    for ours, theirs in zip(*builds.run("extract", images, *flags), strict=True):
        best = max(ours["objects"], key=lambda it: it["score"])
        match = min(theirs["objects"], key=lambda it: math.dist(it["box"], best["box"]))
        gaps.append((max(abs(a - b) for a, b in zip(match["box"], best["box"], strict=True)), match, best))
    # Two near-equal peaks may swap, so one image in a hundred is let off.
    most = len(gaps) * 99 // 100 - 1
    yield f"{name}: the surest box, in pixels", sorted(it[0] for it in gaps)[most], 2
    yield f"{name}: its score", sorted(abs(match["score"] - best["score"]) for _, match, best in gaps)[most], 0.05


def embeddings(builds: Builds) -> Iterator[Row]:
    def distance(ours: dict[str, Any], theirs: dict[str, Any]) -> float:
        a, b = (array("b", base64.b64decode(it["bytes"])) for it in (ours, theirs))
        return 1 - sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)

    builds.run("learn", "photos", "--extractor", "photos", "--forbid", "shows", "--forbid", "odd", "--out", "{}.json")
    cpu, gpu = (json.loads(Path(f"{number}.json").read_text())["photos"]["examples"] for number in (0, 1))
    for name, field in [("SigLIP", "subject"), ("DINOv2", "patches")]:
        pairs = [(ours[field], theirs[field]) for ours, theirs in zip(cpu, gpu, strict=True) if field in ours]
        apart = min(distance(ours, other) for (ours, _), (other, _) in pairwise(pairs))
        worst = max(distance(*pair) for pair in pairs)
        yield f"{name}: cosine distance, as a share of that between two photos", worst / apart, 0.5


CHECKS: dict[str, Callable[[Builds], Iterator[Row]]] = {
    "dense": lambda builds: training(builds, "dense"),
    "pix2seq": lambda builds: training(builds, "pix2seq"),
    "clevr": lambda builds: detections(builds, "`clevr`", "scenes/images", "--extractor", "clevr"),
    "photos": embeddings,
    "objects": lambda builds: detections(builds, "OWL-ViT", "photos", "--extractor", "photos", "--objects", "cube"),
}


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    builds, failed = Builds(sys.argv[1:3]), False
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        generate = ["generate", "clevr-scenes", "--count", str(IMAGES), "--out", "scenes", "--quiet"]
        subprocess.run([builds.binaries[0], *generate], check=True, stdout=subprocess.DEVNULL)
        for number, image in enumerate(sorted(Path("scenes/images").iterdir())[:PHOTOS]):
            folder = Path("photos", ["true", "false"][number % 2])
            folder.mkdir(parents=True, exist_ok=True)
            (folder / image.name).write_bytes(image.read_bytes())
        print(f"| Compared | Gap | Allowed | {os.cpu_count()} cores | GPU |\n|---|---|---|---|---|")
        for check in sys.argv[3:] or CHECKS:
            for name, gap, allowed in CHECKS[check](builds):
                cpu, gpu = builds.seconds
                print(f"| {name} | {gap:.3f} | {allowed} | {cpu:.1f} s | {gpu:.1f} s |", flush=True)
                failed |= not gap <= allowed
    sys.exit(failed)


if __name__ == "__main__":
    main()
