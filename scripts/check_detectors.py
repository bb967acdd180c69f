"""Checks that Ostend reads what real torchvision, transformers and supervision detectors give.

Usage: check_detectors.py PHOTO
It needs ostend, torch, torchvision, transformers, timm and supervision, and downloads facebook/detr-resnet-50.
"""

import sys
from typing import Any

import numpy as np
import supervision
import torch
import torchvision
import transformers
from PIL import Image

import ostend


def check(name: str, scenes: ostend.Scenes, boxes: Any, classes: list[str]) -> None:
    objects = scenes[0]["objects"]
    assert classes, f"{name} found nothing, so there is nothing to compare"
    assert [each["attributes"]["class"] for each in objects] == classes, name
    np.testing.assert_allclose([each["box"] for each in objects], boxes, atol=0.01, err_msg=name)
    print(f"{name}: {len(objects)} objects agree")


def main(path: str) -> None:
    photo = Image.open(path).convert("RGB")
    tensor = torchvision.transforms.functional.to_tensor(photo)
    seen: list[Image.Image] = []
    ostend.read(tensor, extractor=lambda image: seen.append(image) or [])
    assert seen[0].tobytes() == photo.tobytes()

    # Random weights give the form of the output, with no download.
    network = torchvision.models.detection.ssdlite320_mobilenet_v3_large(weights=None, weights_backbone=None).eval()
    found = network([tensor])
    classes = [str(label) for label in found[0]["labels"].tolist()]
    check("torchvision", ostend.read(found, image_size=photo.size), found[0]["boxes"].detach(), classes)
    check(
        "torchvision as the extractor",
        ostend.read(photo, extractor=lambda _: found),
        found[0]["boxes"].detach(),
        classes,
    )

    pipeline = transformers.pipeline("object-detection", model="facebook/detr-resnet-50")
    with torch.no_grad():
        outputs = pipeline.model(**pipeline.image_processor(photo, return_tensors="pt"))
    found = pipeline.image_processor.post_process_object_detection(outputs, target_sizes=[photo.size[::-1]])
    names, boxes = pipeline.model.config.id2label, found[0]["boxes"]
    classes = [names[label] for label in found[0]["labels"].tolist()]
    check("transformers", ostend.read(found, class_names=names, image_size=photo.size), boxes, classes)
    check("the pipeline as the extractor", ostend.read([path], extractor=pipeline), boxes.int(), classes)
    detections = supervision.Detections.from_transformers(found[0], id2label=names)
    check("supervision", ostend.read([detections], image_size=photo.size), boxes, classes)
    assert ostend.read(supervision.Detections.empty(), image_size=photo.size)[0]["objects"] == []


if __name__ == "__main__":
    main(*sys.argv[1:])
