"""Checks Ostend's pretrained networks against PyTorch. Needs torch, transformers and timm.

golden                     print crates/ostend-neural/tests/golden/pytorch.json
time NEURAL_SPEED          CPU time of DETR at 640 x 480 on one thread, against the built example `neural_speed`
match SCENES REFERENCE     the share of boxes over 0.7 that `ostend extract --json` and a COCO results list agree on
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, DetrForObjectDetection, ResNetModel

DETR = "facebook/detr-resnet-50"
DRAWINGS: list[dict[str, Any]] = [
    {
        "size": [224, 224],
        "ground": [240, 240, 235],
        "discs": [[[110, 115], 70, [250, 140, 20]], [[112, 60], 5, [70, 90, 20]]],
    },
    {
        "size": [173, 301],
        "ground": [140, 190, 240],
        "discs": [
            [[86, y], radius, colour]
            for y, lit in [(70, [250, 30, 30]), (150, [250, 200, 20]), (230, [30, 220, 90])]
            for radius, colour in [(52, [20, 20, 20]), (28, lit)]
        ],
    },
    {
        "size": [320, 131],
        "ground": [60, 130, 50],
        "discs": [[[70, 80], 22, [255, 255, 255]], [[250, 50], 16, [220, 240, 60]]],
    },
]

Box = tuple[str, float, list[float]]


def paint(drawing: dict[str, Any]) -> torch.Tensor:
    width, height = drawing["size"]
    image = torch.tensor(drawing["ground"]).repeat(height, width, 1)
    for (x, y), radius, colour in drawing["discs"]:
        image[(torch.arange(width) - x) ** 2 + (torch.arange(height)[:, None] - y) ** 2 <= radius**2] = torch.tensor(
            colour
        )
    image = (image / 255 - torch.tensor([0.485, 0.456, 0.406])) / torch.tensor([0.229, 0.224, 0.225])
    return image.permute(2, 0, 1)[None].contiguous()


def golden() -> None:
    detr = DetrForObjectDetection.from_pretrained(DETR).eval()
    resnet = ResNetModel.from_pretrained("microsoft/resnet-50").eval()
    entries = []
    for drawing in DRAWINGS:
        output = detr(paint(drawing))
        scores, classes = output.logits[0].softmax(-1)[:, :-1].max(-1)
        centres, sides = output.pred_boxes[0].split(2, -1)
        boxes = torch.cat([centres - sides / 2, centres + sides / 2], -1).clamp(0, 1) * torch.tensor(
            drawing["size"] * 2
        )
        objects = [
            [
                detr.config.id2label[classes[i].item()],
                round(scores[i].item(), 4),
                [round(x, 2) for x in boxes[i].tolist()],
            ]
            for i in scores.topk(2).indices
        ]
        features = resnet(paint(drawing)).pooler_output.reshape(16, 128).sum(-1).tolist()
        entries.append(
            json.dumps({"drawing": drawing, "objects": objects, "features": [round(x, 4) for x in features]})
        )
    print("[\n" + ",\n".join(entries) + "\n]")


def child_seconds(binary: str, runs: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([binary, str(runs)], check=True, env={**os.environ, "RAYON_NUM_THREADS": "1"})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare_times(binary: str, rounds: int = 3, runs: int = 3) -> None:
    torch.set_num_threads(1)
    detr, image = DetrForObjectDetection.from_pretrained(DETR).eval(), torch.randn(1, 3, 480, 640)
    detr(image)
    ours, theirs = [], []
    for _ in range(rounds):
        # The difference leaves out loading and the first run, as for PyTorch.
        ours.append((child_seconds(binary, runs + 1) - child_seconds(binary, 1)) / runs)
        start = time.process_time()
        for _ in range(runs):
            detr(image)
        theirs.append((time.process_time() - start) / runs)
    a, b = statistics.median(ours), statistics.median(theirs)
    print(f"Ostend {a:.2f} s, PyTorch {torch.__version__} {b:.2f} s, ratio {a / b:.2f}")


def iou(a: list[float], b: list[float]) -> float:
    shared = max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
    return shared / (sum((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b)) - shared)


def match(scenes: str, reference: str) -> None:
    names = AutoConfig.from_pretrained(DETR).id2label
    results = json.loads(Path(reference).read_text())
    hits: dict[str, list[bool]] = {"Ostend's": [], "the reference's": []}
    for scene in map(json.loads, Path(scenes).read_text().splitlines()):
        ours: list[Box] = [(o["attributes"]["class"], o["score"], o["box"]) for o in scene["objects"]]
        theirs: list[Box] = []
        for result in (r for r in results if r["image_id"] == int(Path(scene["id"]).stem)):
            x, y, width, height = result["bbox"]
            box = [max(x, 0), max(y, 0), min(x + width, scene["width"]), min(y + height, scene["height"])]
            theirs.append((names[result["category_id"]], result["score"], box))
        for found, boxes, others in zip(hits.values(), (ours, theirs), (theirs, ours), strict=False):
            found += [any(a[0] == b[0] and iou(a[2], b[2]) >= 0.9 for b in others) for a in boxes if a[1] > 0.7]
    for whose, found in hits.items():
        print(f"{sum(found)} of {whose} {len(found)} boxes match: {100 * statistics.mean(found):.1f}%")


if __name__ == "__main__":
    with torch.inference_mode():
        {"golden": golden, "time": compare_times, "match": match}[sys.argv[1]](*sys.argv[2:])
