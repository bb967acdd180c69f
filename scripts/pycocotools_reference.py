"""Prints crates/ostend-vision/tests/golden/pycocotools.json: random boxes, and their average precisions."""

import contextlib
import json
import random
import sys
from typing import Any

from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

# Corners; class and crowd flag; score.
Row = tuple[list[int], list[int], float]
CLASSES = 4
chance = random.Random(0)


def random_box() -> list[int]:
    x, y, side = chance.randrange(300), chance.randrange(300), chance.choice([24, 60, 150])
    return [x, y, x + chance.randint(side // 2, side * 3 // 2), y + chance.randint(side // 2, side * 3 // 2)]


def detections(truth: list[Row]) -> list[Row]:
    """Each box missed, found or found twice, a little off and at times misnamed; and some strays."""
    found = [(random_box(), chance.randrange(CLASSES)) for _ in range(chance.randrange(3))]
    for box, (kind, _), _ in truth:
        play = min(box[2] - box[0], box[3] - box[1]) // 5
        for _ in range(chance.choice([0, 1, 1, 1, 2])):
            found.append(([edge + chance.randint(-play, play) for edge in box], chance.choice([kind] * 6 + [0])))
    return [(box, [kind, 0], round(chance.random(), 2)) for box, kind in found]


def annotations(images: list[list[Row]]) -> list[dict[str, Any]]:
    rows = [(image, *row) for image, rows in enumerate(images) for row in rows]
    return [
        {"id": number + 1, "image_id": image, "category_id": kind, "iscrowd": crowd, "score": score}
        | {"bbox": [x0, y0, x1 - x0, y1 - y0], "area": (x1 - x0) * (y1 - y0)}
        for number, (image, (x0, y0, x1, y1), (kind, crowd), score) in enumerate(rows)
    ]


def main() -> None:
    # The last class is never true.
    truth: list[list[Row]] = [
        [(random_box(), [chance.randrange(CLASSES - 1), int(chance.random() < 0.1)], 1) for _ in range(count)]
        for count in chance.choices(range(9), k=20)
    ]
    found = [detections(rows) for rows in truth]
    with contextlib.redirect_stdout(sys.stderr):
        coco = COCO()
        images, categories = ([{"id": number} for number in range(count)] for count in (len(truth), CLASSES))
        coco.dataset = {"info": {}, "images": images, "categories": categories, "annotations": annotations(truth)}
        coco.createIndex()
        evaluation = COCOeval(coco, coco.loadRes(annotations(found)), "bbox")
        evaluation.evaluate()
        evaluation.accumulate()
        evaluation.summarize()
    precisions = [round(100 * value, 5) for value in evaluation.stats[:6]]
    print(json.dumps({"precisions": precisions, "truth": truth, "found": found}, separators=(",", ":")))


if __name__ == "__main__":
    main()
