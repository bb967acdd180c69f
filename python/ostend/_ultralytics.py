"""Ultralytics' `Results`, as a scene."""

from typing import Any

from . import _ostend

# The confidence from which Ultralytics takes a key point as found.
_FOUND = 0.5


def scene(results: Any) -> dict[str, Any]:
    """Its boxes with their polygons and key points. A turned box is a polygon."""
    found, masks, keypoints = results.boxes if results.obb is None else results.obb, results.masks, results.keypoints
    columns = () if found is None else (found.xyxy.tolist(), found.conf.tolist(), found.cls.tolist())
    objects = [
        {"box": box, "score": score, "class": results.names[int(kind)]}
        for box, score, kind in zip(*columns, strict=True)
    ]
    polygons = masks.xy if masks is not None else found.xyxyxyxy if results.obb is not None else ()
    for each, polygon in zip(objects, polygons, strict=False):
        each["polygon"] = polygon.tolist() if len(polygon) > 2 else []
    for each, points in zip(objects, () if keypoints is None else keypoints.data.tolist(), strict=False):
        named = zip(_ostend.point_names(len(points)), points, strict=True)
        each["points"] = {name: (x, y) for name, (x, y, *sure) in named if min(sure, default=1) >= _FOUND}
    height, width = results.orig_shape
    return {"id": results.path, "width": width, "height": height, "objects": objects}
