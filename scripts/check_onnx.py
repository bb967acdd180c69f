"""Exports real detectors to ONNX, and compares Ostend's boxes with those of the library that made them.

    pip install torch torchvision transformers timm ultralytics onnx onnxruntime yolov5
    python scripts/check_onnx.py WORK_FOLDER PHOTO_FOLDER [--ostend target/release/ostend] [--only NAME]

DETR is the published one. The others have random weights, with their batch norms set by the photos so that their
answers depend on the pixels. Exports are kept in WORK_FOLDER. It fails unless each sure box has a match within a pixel,
both ways.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")

import numpy as np
import torch
import transformers
import ultralytics
from PIL import Image, ImageOps

NAMES = {0: "disc", 1: "box, tall", 2: "pilot's wedge"}
SIDE = 256
# Boxes this near to a threshold or to each other's score may fall either way.
SURE, LEAST = 0.3, 0.25
Detection = tuple[str, list[float], float]
"""A class; a box, then any key points; and a score."""
Reference = Callable[[Path], list[Detection]]


def liven(
    network: torch.nn.Module, photos: list[Path], scores: Callable[[Any], torch.Tensor], layers: list[Any]
) -> None:
    """Sets the batch norms from the photos, then the weights that score, so that most photos have sure boxes."""
    padded = [ImageOps.pad(Image.open(it), (SIDE, SIDE), color=(114, 114, 114)) for it in photos]
    batch = torch.tensor(np.array(padded)).permute(0, 3, 1, 2) / 255
    network.eval()
    with torch.no_grad():
        for norm in (it for it in network.modules() if isinstance(it, torch.nn.BatchNorm2d)):
            # A small gain keeps a deep random network from being chaotic, and a shift keeps its tails light.
            norm.train().momentum = 1.0
            norm.weight.fill_(0.3)
            norm.bias.fill_(1.0)
        for weight, bias in layers:
            weight.normal_(std=0.01)
            bias.zero_()
        network(batch)
        logits = scores(network.eval()(batch)).logit().flatten(1)
        # Scores that round to 1 would tie.
        high, low = logits.max(), logits.topk(8).values[:, -1].median()
        for weight, bias in layers:
            weight *= 3 / (high - low)
            bias -= 3 * low / (high - low) + 0.5


def first_tensor(outputs: Any) -> Any:
    return outputs if isinstance(outputs, torch.Tensor) else first_tensor(outputs[0])


def of_ultralytics(work: Path, photos: list[Path], design: str, options: dict[str, Any]) -> tuple[Path, Reference]:
    kind = ultralytics.RTDETR if "rtdetr" in design else ultralytics.YOLO
    name = "-".join([design, *options])
    weights, path = work / f"{name}.pt", work / f"{name}.onnx"
    if not path.exists():
        torch.manual_seed(0)
        model = kind(f"{design}.yaml")
        network = model.model = type(model.model)(f"{design}.yaml", nc=len(NAMES), verbose=False)
        network.names, network.args, head = NAMES, {"task": model.task, "data": ""}, network.model[-1]
        layers = [head.dec_score_head[-1]] if "rtdetr" in design else [branch[-1] for branch in head.cv3]
        columns = (..., 4) if "rtdetr" in design else (slice(None), slice(4, 4 + len(NAMES)))
        liven(network, photos, lambda out: first_tensor(out)[columns], [(it.weight, it.bias) for it in layers])
        torch.save({"model": network, "train_args": {"task": model.task}}, weights)
        shutil.move(kind(weights).export(format="onnx", imgsz=SIDE, simplify=False, **options), path)
    model = kind(weights)

    def detect(photo: Path) -> list[Detection]:
        [found] = model(photo, imgsz=SIDE, rect="dynamic" in options, conf=LEAST)
        points = [[]] * len(found) if found.keypoints is None else found.keypoints.data.tolist()
        places = ([it for x, y, sure in own if sure >= 0.5 for it in (x, y)] for own in points)
        rows = zip(found.boxes.data.tolist(), places, strict=True)
        return [(NAMES[int(row[5])], row[:4] + own, row[4]) for row, own in rows]

    return path, detect


def of_yolov5(work: Path, photos: list[Path]) -> tuple[Path, Reference]:
    import yolov5
    from yolov5.export import export_onnx
    from yolov5.models.yolo import DetectionModel
    from yolov5.utils.augmentations import letterbox
    from yolov5.utils.general import non_max_suppression, scale_boxes

    torch.manual_seed(0)
    network = DetectionModel(str(Path(yolov5.__file__).parent / "models/yolov5n.yaml"), nc=len(NAMES))
    network.names, head = NAMES, network.model[-1]
    layers = [(it.weight.data.view(head.na, head.no, -1), it.bias.data.view(head.na, head.no)) for it in head.m]
    for _, bias in layers:
        bias[:, 5:] = 4
    liven(network, photos, lambda out: out[0][..., 4], [(weight[:, 4], bias[:, 4]) for weight, bias in layers])
    path, head.export = work / "yolov5.onnx", True
    if not path.exists():
        export_onnx(network, torch.zeros(1, 3, SIDE, SIDE), path, 17, False, False)

    @torch.no_grad()
    def detect(photo: Path) -> list[Detection]:
        pixels = np.array(Image.open(photo))
        boxed = torch.tensor(letterbox(pixels, SIDE, auto=False)[0]).permute(2, 0, 1)[None] / 255
        [rows] = non_max_suppression(network(boxed), LEAST, 0.7)
        scale_boxes((SIDE, SIDE), rows[:, :4], pixels.shape)
        return [(NAMES[int(row[5])], row[:4], row[4]) for row in rows.tolist()]

    return path, detect


def of_transformers(work: Path, name: str, model: Any, processor: Any) -> tuple[Path, Reference]:
    """An export with a free input size, as Optimum makes."""
    path = work / name / "model.onnx"
    if not path.exists():
        model.config.save_pretrained(path.parent)
        processor.save_pretrained(path.parent)
        torch.onnx.export(
            model, (torch.rand(1, 3, SIDE, SIDE),), path, input_names=["pixel_values"], dynamo=False, opset_version=17,
            output_names=["logits", "pred_boxes"], dynamic_axes={"pixel_values": {2: "height", 3: "width"}},
        )  # fmt: skip

    @torch.no_grad()
    def detect(photo: Path) -> list[Detection]:
        image = Image.open(photo).convert("RGB")
        outputs = model.eval()(**processor(image, return_tensors="pt"))
        [found] = processor.post_process_object_detection(outputs, LEAST, [image.size[::-1]])
        boxes = found["boxes"].clamp(min=torch.zeros(4), max=torch.tensor(image.size * 2)).tolist()
        names = [model.config.id2label[label] for label in found["labels"].tolist()]
        return list(zip(names, boxes, found["scores"].tolist(), strict=True))

    return path, detect


def of_detr(work: Path) -> tuple[Path, Reference]:
    name = "facebook/detr-resnet-50"
    model = transformers.DetrForObjectDetection.from_pretrained(name, attn_implementation="eager").eval()
    return of_transformers(work, "detr", model, transformers.AutoImageProcessor.from_pretrained(name))


def of_rt_detr(work: Path, photos: list[Path]) -> tuple[Path, Reference]:
    torch.manual_seed(0)
    backbone = transformers.RTDetrResNetConfig(depths=[1, 1, 1, 1], out_indices=[2, 3, 4])
    config = transformers.RTDetrConfig(
        backbone_config=backbone, id2label=NAMES, decoder_layers=2, freeze_backbone_batch_norms=False, num_queries=100
    )
    model = transformers.RTDetrForObjectDetection(config)
    layer = model.model.decoder.class_embed[-1]
    liven(model, photos, lambda out: out.logits.sigmoid(), [(layer.weight, layer.bias)])
    return of_transformers(
        work, "rt-detr", model, transformers.RTDetrImageProcessor(size={"height": SIDE, "width": SIDE})
    )


def found_by(ostend: str, model: Path, photos: list[Path]) -> Iterator[list[Detection]]:
    command = [ostend, "extract", *photos, "--extractor", model, "--json", "--no-cache"]
    for line in subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines():
        objects = json.loads(line)["objects"]
        places = ([it for point in each.get("points", {}).values() for it in point] for each in objects)
        yield [
            (it["attributes"]["class"], it["box"] + own, it["score"]) for it, own in zip(objects, places, strict=True)
        ]


def gap_between(one: list[float], other: list[float]) -> float:
    """The greatest difference in an edge, or in the key points' coordinates, which come in any order."""
    if len(one) != len(other):
        return np.inf
    return float(np.abs(np.subtract(one[:4] + sorted(one[4:]), other[:4] + sorted(other[4:]))).max())


def compare(ostend: str, model: Path, photos: list[Path], reference: Reference) -> bool:
    """Prints how far each sure box is from the nearest of its class on the other side."""
    gaps = []
    for photo, ours in zip(photos, found_by(ostend, model, photos), strict=True):
        theirs = [it for it in reference(photo) if it[1][2] > it[1][0] and it[1][3] > it[1][1]]
        for own, other in ((theirs, ours), (ours, theirs)):
            for name, box, _ in (it for it in own if it[2] >= SURE):
                alike = (gap_between(box, it[1]) for it in other if it[0] == name)
                gaps.append(min(alike, default=np.inf))
    near = sum(gap <= 1 for gap in gaps)
    print(
        f"| {model.stem.replace('model', model.parent.name)} | {near} of {len(gaps)} | {max(gaps, default=0):.2f} |",
        flush=True,
    )
    return 0 < near == len(gaps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--ostend", default="target/release/ostend")
    parser.add_argument("--only", default="")
    arguments = parser.parse_args()
    work, photos = arguments.work.resolve(), []
    work.mkdir(exist_ok=True)
    # Decoders of JPEG differ by a level here and there.
    for at, photo in enumerate(sorted(arguments.photos.glob("*.jpg"))[:8]):
        photos.append(work / f"{at}.png")
        Image.open(photo).convert("RGB").save(photos[-1])
    cases: dict[str, Callable[[], tuple[Path, Reference]]] = {
        "yolov5": lambda: of_yolov5(work, photos),
        "yolov8": lambda: of_ultralytics(work, photos, "yolov8n", {}),
        "yolov8-dynamic": lambda: of_ultralytics(work, photos, "yolov8n", {"dynamic": True}),
        "yolov8-nms": lambda: of_ultralytics(work, photos, "yolov8n", {"nms": True}),
        "yolov8-pose": lambda: of_ultralytics(work, photos, "yolov8n-pose", {}),
        "yolov8-pose-nms": lambda: of_ultralytics(work, photos, "yolov8n-pose", {"nms": True}),
        "yolov8-seg": lambda: of_ultralytics(work, photos, "yolov8n-seg", {}),
        "rtdetr": lambda: of_ultralytics(work, photos, "rtdetr-l", {}),
        "rt-detr": lambda: of_rt_detr(work, photos),
        "detr": lambda: of_detr(work),
    }
    print("| Export | Sure boxes within a pixel | Greatest gap |\n|---|---|---|")
    chosen = (case() for name, case in cases.items() if arguments.only in ("", name))
    sys.exit(not min(compare(arguments.ostend, path, photos, reference) for path, reference in chosen))


if __name__ == "__main__":
    main()
