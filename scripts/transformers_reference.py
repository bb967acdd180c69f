"""Checks the three models that see photos against `transformers`. Needs torch, transformers, sentencepiece and pillow.

golden                      print crates/ostend-vision/tests/golden/transformers.json
time SIGHT_SPEED PHOTO...   CPU time of each for a photo on one thread, against the built example `sight_speed`
"""

import json
import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torch.nn.functional import normalize
from transformers import AutoModel, AutoProcessor, OwlViTForObjectDetection

SIGLIP, DINO, OWL = "google/siglip-base-patch16-224", "facebook/dinov2-small", "google/owlvit-base-patch32"
PHOTOS = Path(__file__).parents[1] / "crates/ostend-vision/tests/photos"
PHRASES = ["cat", "espresso", "A smiling astronaut, in orange!", "café crème"]
NAMES = {"cat.jpg": "cat", "coffee.jpg": "cup", "astronaut.jpg": "person's face"}
PHRASINGS = ["", "a photo of a ", "a photo of the small ", "a photo of the large "]


@cache
def load(name: str) -> tuple[Any, Any]:
    kind = OwlViTForObjectDetection if name == OWL else AutoModel
    return kind.from_pretrained(name).eval(), AutoProcessor.from_pretrained(name)


def gist(path: Path) -> torch.Tensor:
    model, processor = load(SIGLIP)
    pixels = processor(images=Image.open(path).convert("RGB"), return_tensors="pt").pixel_values
    return normalize(model.vision_model(pixels).pooler_output[0], dim=0)


def patches(path: Path) -> torch.Tensor:
    """Of the whole photo, in about 576 patches."""
    (model, processor), image = load(DINO), Image.open(path).convert("RGB")
    width, height = (14 * round(math.sqrt(576 * a / b)) for a, b in (image.size, image.size[::-1]))
    inputs = processor(image, size={"width": width, "height": height}, do_center_crop=False, return_tensors="pt")
    return normalize(model(**inputs).last_hidden_state[0, 1:], dim=1)


def proposals(path: Path) -> tuple[torch.Tensor, torch.Tensor]:
    model, processor = load(OWL)
    pixels = processor(images=Image.open(path).convert("RGB"), return_tensors="pt").pixel_values
    grid = model.image_embedder(pixels)[0]
    return grid.flatten(1, 2), model.box_predictor(grid.flatten(1, 2), grid)[0]


def scores(path: Path) -> list[float]:
    model, processor = load(SIGLIP)
    texts = [f"a photo of {phrase}" for phrase in PHRASES]
    ids = processor(text=texts, padding="max_length", max_length=64, return_tensors="pt").input_ids
    cosines = normalize(model.text_model(ids).pooler_output, dim=1) @ gist(path)
    return rounded(cosines * model.logit_scale.exp() + model.logit_bias + 6.9)


def best_box(path: Path, name: str) -> dict[str, Any]:
    (model, processor), (features, boxes) = load(OWL), proposals(path)
    inputs = processor(text=[start + name for start in PHRASINGS], return_tensors="pt")
    query = normalize(model.owlvit.text_projection(model.owlvit.text_model(**inputs).pooler_output), dim=1).mean(0)
    score, at = model.class_predictor(features, query[None, None])[0].flatten().sigmoid().max(0)
    centre, sides = boxes[at].split(2)
    edges = torch.cat([centre - sides / 2, centre + sides / 2]).clamp(0, 1) * torch.tensor(Image.open(path).size * 2)
    return {"name": name, "score": round(score.item(), 3), "box": rounded(edges)}


def rounded(numbers: torch.Tensor) -> list[float]:
    return [round(each, 3) for each in numbers.tolist()]


def golden() -> None:
    photos = []
    for file, name in NAMES.items():
        each = patches(PHOTOS / file)
        found = {"file": file, "scores": scores(PHOTOS / file), "object": best_box(PHOTOS / file, name)}
        photos.append(
            json.dumps(found | {"patches": len(each), "every_50th_with_first": rounded(each[::50] @ each[0])})
        )
    print(f'{{"phrases": {json.dumps(PHRASES)}, "photos": [\n' + ",\n".join(photos) + "\n]}")


def compare_times(binary: str, *photos: str, rounds: int = 5) -> None:
    """Both times are from the file to the features, and leave out loading and a first photo."""
    torch.set_num_threads(1)
    runs: dict[str, Callable[[Path], object]] = {"siglip": gist, "dinov2": patches, "owlvit": proposals}
    for family, run in runs.items():
        ours, theirs = [], []
        run(Path(photos[0]))
        for _ in range(rounds):
            printed = subprocess.check_output([binary, family, *photos], env=os.environ | {"RAYON_NUM_THREADS": "1"})
            ours.append(float(printed))
            start = time.process_time()
            for photo in photos[1:]:
                run(Path(photo))
            theirs.append((time.process_time() - start) / len(photos[1:]))
        a, b = statistics.median(ours), statistics.median(theirs)
        print(f"{family}: Ostend {a:.2f} s, PyTorch {torch.__version__} {b:.2f} s, ratio {a / b:.2f}")


if __name__ == "__main__":
    with torch.inference_mode():
        {"golden": golden, "time": compare_times}[sys.argv[1]](*sys.argv[2:])
