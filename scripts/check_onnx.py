"""Exports real detectors to ONNX, and compares Ostend's boxes with those of the library that made them.

    pip install torch torchvision transformers timm ultralytics onnx onnxruntime
    python scripts/check_onnx.py WORK_FOLDER PHOTO_FOLDER [--ostend target/release/ostend]

Two small YOLOs are trained from their YAML on drawn shapes, which takes some minutes. Exports are kept in WORK_FOLDER.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")

import torch
from PIL import Image, ImageDraw
from torchvision.ops import box_iou
from transformers import DetrForObjectDetection, DetrImageProcessor
from ultralytics import YOLO

DETR = "facebook/detr-resnet-50"
NAMES = ["disc", "box, tall", "pilot's wedge"]
SIDE = 128
Detection = tuple[str, list[float], float]


def draw_shapes(folder: Path, count: int, seed: int) -> None:
    """Writes images of several proportions, with YOLO labels."""
    chance = random.Random(seed)
    for part in ("images", "labels"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number in range(count):
        width, height = chance.choice([(256, 192), (160, 240), (200, 200)])
        image = Image.new("RGB", (width, height), (215, 215, 215))
        draw, lines = ImageDraw.Draw(image), []
        for column, row in chance.sample([(0, 0), (0, 1), (1, 0), (1, 1)], chance.randint(1, 4)):
            kind, radius = chance.randrange(3), chance.randint(18, 30)
            x = (column + 0.5) * width / 2 + chance.uniform(-10, 10)
            y = (row + 0.5) * height / 2 + chance.uniform(-10, 10)
            corners = (x - radius, y - radius, x + radius, y + radius)
            if kind == 0:
                draw.ellipse(corners, "red")
            elif kind == 1:
                draw.rectangle(corners, "blue")
            else:
                draw.polygon([(x, y - radius), corners[2:], (x - radius, y + radius)], "green")
            lines.append(f"{kind} {x / width} {y / height} {2 * radius / width} {2 * radius / height}\n")
        image.save(folder / "images" / f"{number}.png")
        (folder / "labels" / f"{number}.txt").write_text("".join(lines))


def export_yolo(work: Path, design: str, variants: dict[str, dict[str, bool]]) -> list[Path]:
    """Trains a YOLO briefly, and exports it with each set of options."""
    weights = work / design / "weights" / "last.pt"
    if not weights.exists():
        data = work / "data.yaml"
        data.write_text(json.dumps({"path": str(work), "train": "train/images", "val": "test/images", "names": NAMES}))
        YOLO(f"{design}.yaml").train(
            data=str(data), imgsz=SIDE, epochs=20, batch=16, nbs=16, mosaic=0.0, warmup_epochs=0, optimizer="AdamW",
            lr0=0.002, workers=0, val=False, plots=False, amp=False, project=str(work), name=design, exist_ok=True,
        )  # fmt: skip
    paths = [work / f"{design}-{name}.onnx" for name in variants]
    for path, options in zip(paths, variants.values(), strict=False):
        if not path.exists():
            shutil.move(YOLO(weights).export(format="onnx", imgsz=SIDE, simplify=False, **options), path)
    return paths


def yolo_reference(model: Path) -> Callable[[Path], list[Detection]]:
    """Ultralytics' own pipeline, on onnxruntime."""
    yolo = YOLO(model, task="detect")

    def detect(image: Path) -> list[Detection]:
        rows = yolo(image, imgsz=SIDE, rect=False)[0].boxes.data.tolist()
        return [(NAMES[int(row[5])], row[:4], row[4]) for row in rows]

    return detect


def export_detr(work: Path) -> tuple[Path, Callable[[Path], list[Detection]]]:
    """DETR with a free input size, and PyTorch's pipeline at the size that Ostend uses."""
    model = DetrForObjectDetection.from_pretrained(DETR, attn_implementation="eager").eval()
    processor = DetrImageProcessor(size={"max_height": 640, "max_width": 640})
    path = work / "detr" / "model.onnx"
    if not path.exists():
        model.config.save_pretrained(path.parent)
        torch.onnx.export(
            model, (torch.rand(1, 3, 480, 640),), path, input_names=["pixel_values"], dynamo=False,
            output_names=["logits", "pred_boxes"], dynamic_axes={"pixel_values": {2: "height", 3: "width"}},
        )  # fmt: skip

    @torch.no_grad()
    def detect(photo: Path) -> list[Detection]:
        image = Image.open(photo).convert("RGB")
        outputs = model(**processor(image, return_tensors="pt"))
        found = processor.post_process_object_detection(outputs, 0.5, [image.size[::-1]])[0]
        names = [model.config.id2label[label] for label in found["labels"].tolist()]
        return list(zip(names, found["boxes"].tolist(), found["scores"].tolist(), strict=False))

    return path, detect


def compare(ostend: str, model: Path, folder: Path, reference: Callable[[Path], list[Detection]], sure: float) -> None:
    """Prints how many of the reference's sure boxes Ostend has, with the same class and an IoU of 0.9."""
    command = [ostend, "extract", str(folder), "--extractor", str(model), "--json"]
    matched = expected = found = offered = 0
    for line in subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines():
        scene = json.loads(line)
        ours = [(entry["attributes"]["class"], entry["box"], entry["score"]) for entry in scene["objects"]]
        theirs = reference(Path(scene["id"]))
        found += sum(score >= sure for _, _, score in ours)
        for name, box, score in theirs:
            boxes = torch.tensor([other for label, other, _ in ours if label == name]).reshape(-1, 4)
            expected += score >= sure
            matched += score >= sure and bool((box_iou(torch.tensor([box]), boxes) >= 0.9).any())
        offered += 1
    print(f"{model}: {matched} of {expected} boxes over {sure} matched in {offered} images; Ostend has {found}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--ostend", default="target/release/ostend")
    arguments = parser.parse_args()
    work = arguments.work.resolve()
    draw_shapes(work / "train", 192, seed=0)
    draw_shapes(work / "test", 40, seed=1)
    yolos = export_yolo(work, "yolov8n", {"plain": {}, "dynamic": {"dynamic": True}, "nms": {"nms": True}})
    yolos += export_yolo(work, "yolov10n", {"end-to-end": {}})
    detr, detr_reference = export_detr(work)
    for yolo in yolos:
        compare(arguments.ostend, yolo, work / "test" / "images", yolo_reference(yolo), sure=0.4)
    compare(arguments.ostend, detr, arguments.photos, detr_reference, sure=0.92)


if __name__ == "__main__":
    main()
