"""Made-up scenes of animals, and concepts about them."""

import json
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

Scene = dict[str, Any]

CLASSES = ["bird", "cat", "dog"]
COLORS = ["black", "brown", "white"]
SIZE = (200, 100)


def scenes(count: int, seed: int = 0) -> list[Scene]:
    rng = random.Random(seed)

    def animal() -> dict[str, Any]:
        x, y = rng.randrange(150), rng.randrange(50)
        attributes = {"class": rng.choice(CLASSES), "color": rng.choice(COLORS)}
        return {"box": [x, y, x + rng.randrange(5, 50), y + rng.randrange(5, 50)], "attributes": attributes, "score": 1}

    return [
        {"id": f"s{at}", "width": SIZE[0], "height": SIZE[1], "objects": [animal() for _ in range(rng.randint(2, 4))]}
        for at in range(count)
    ]


def has(scene: Scene, *values: str) -> bool:
    return any(set(values) <= set(each["attributes"].values()) for each in scene["objects"])


def black_cats(listed: list[Scene]) -> list[bool]:
    return [has(scene, "black", "cat") for scene in listed]


def rows(listed: list[Scene]) -> list[dict[str, Any]]:
    """The scenes with one object a row."""
    return [
        {"image": scene["id"], "width": scene["width"], "height": scene["height"]}
        | dict(zip(("x0", "y0", "x1", "y1"), each["box"], strict=True))
        | each["attributes"]
        for scene in listed
        for each in scene["objects"]
    ]


def write_suite(folder: Path) -> Path:
    """Tasks that share a sub-concept, for a library to find."""
    concepts: dict[str, Callable[[Scene], bool]] = {
        word: lambda scene, word=word: has(scene, "black", "cat") and has(scene, word)  # type: ignore[misc]
        for word in ("bird", "brown", "dog", "white")
    }
    for part_seed, part in enumerate(("support", "query")):
        (folder / part).mkdir()
        for seed, (name, holds) in enumerate(concepts.items()):
            drawn = scenes(400, 2 * seed + part_seed)
            kept = [
                scene | {"label": label}
                for label in (True, False)
                for scene in [s for s in drawn if holds(s) == label][:20]
            ]
            (folder / part / f"{name}.jsonl").write_text("".join(json.dumps(scene) + "\n" for scene in kept))
    return folder


def command(*args: object) -> str:
    """What the `ostend` command prints."""
    return subprocess.check_output([sys.executable, "-m", "ostend", *map(str, args)], text=True)


def photos(colour: str, count: int, seed: int = 0) -> list[Image.Image]:
    """Grainy images of a colour, which pass for photos."""
    ground = np.array(Image.new("RGB", (64, 64), colour), dtype=float)
    grain = np.random.default_rng(seed).uniform(0, 120, (count, 64, 64, 3))
    return [Image.fromarray((ground / 2 + each).astype(np.uint8)) for each in grain]
