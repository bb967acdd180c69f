"""What release 1 promised to Python programs. Later releases may add to it.

`released.json` is what this file printed when run as a script on release 1. It is never made again.
"""

import dataclasses
import functools
import importlib
import inspect
import json
import threading
from collections.abc import Iterator
from inspect import Parameter
from pathlib import Path
from typing import Any, is_typeddict

import numpy as np
import PIL.Image
import pytest

import ostend

MODULES = ["ostend", "ostend.alien", "ostend.errors", "ostend.ray"]
# Public, but left out of `__all__`.
UNLISTED = ["RuleClassifier", "__version__", "errors", "ray"]
PROTOCOLS = ["__add__", "__eq__", "__getitem__", "__hash__", "__iter__", "__len__", "__str__"]
NOTEBOOK_HOOKS = ["_repr_html_", "_repr_mimebundle_", "_repr_svg_"]
POSITIONAL = (Parameter.POSITIONAL_ONLY.name, Parameter.POSITIONAL_OR_KEYWORD.name)
VARIADIC = (Parameter.VAR_POSITIONAL.name, Parameter.VAR_KEYWORD.name)

Facts = dict[str, Any]


def parameters(function: Any) -> list[list[str]]:
    """Each parameter's name and kind, and its default if it has one."""
    return [
        [each.name, each.kind.name, *([] if each.default is each.empty else [repr(each.default)])]
        for each in inspect.signature(function).parameters.values()
    ]


def class_facts(kind: type) -> Facts:
    if is_typeddict(kind):
        return {"kind": "options", "keys": sorted(kind.__optional_keys__), "required": sorted(kind.__required_keys__)}
    bases = [base for base in kind.__mro__[1:-1] if base.__module__ in ("builtins", "ostend.errors", "sklearn.base")]
    facts: Facts = {"kind": "class", "bases": [base.__name__ for base in bases]}
    if dataclasses.is_dataclass(kind):
        facts["fields"] = [field.name for field in dataclasses.fields(kind) if field.name[0] != "_"]
    if issubclass(kind, tuple):
        # Programs unpack it, so it cannot grow.
        facts["items"] = list(kind._fields)
    if not issubclass(kind, BaseException):
        needed = [each for each in inspect.signature(kind).parameters.values() if each.default is each.empty]
        # No user can call a constructor that takes a native object or a private field.
        if not any(each.name[0] == "_" or "_ostend." in str(each.annotation) for each in needed):
            facts["parameters"] = parameters(kind)
    return facts


def members(kind: type) -> Iterator[tuple[str, Facts]]:
    for owner in reversed(kind.__mro__):
        for name, member in vars(owner).items() if owner.__module__.startswith("ostend") else ():
            if name in PROTOCOLS + NOTEBOOK_HOOKS and member is not None:
                yield name, {"kind": "protocol"}
            elif name[0] == "_":
                continue
            elif isinstance(member, property | functools.cached_property):
                yield name, {"kind": "attribute"}
            elif isinstance(member, classmethod | staticmethod):
                yield name, {"kind": "function", "parameters": parameters(getattr(kind, name))}
            # scikit-learn puts methods of its own on an estimator's class.
            elif inspect.isfunction(member) and member.__module__.startswith("ostend"):
                yield name, {"kind": "method", "parameters": parameters(member)[1:]}


@functools.cache
def surface() -> dict[str, Facts]:
    found: dict[str, Facts] = {}
    for module in map(importlib.import_module, MODULES):
        names = getattr(module, "__all__", None) or [name for name in vars(module) if name[0] != "_"]
        for name in names + (UNLISTED if module is ostend else []):
            path, thing = f"{module.__name__}.{name}", getattr(module, name)
            if inspect.isclass(thing):
                found[path] = class_facts(thing)
                found |= {f"{path}.{member}": facts for member, facts in members(thing)}
            elif inspect.isfunction(thing):
                found[path] = {"kind": "function", "parameters": parameters(thing)}
            else:
                found[path] = {"kind": "module" if inspect.ismodule(thing) else "value"}
    return found


def broken_calls(old: list[list[str]], new: list[list[str]]) -> Iterator[str]:
    """How a call that suited `old` could fail, or mean something else, under `new`."""
    now = {name: (at, kind, default) for at, (name, kind, *default) in enumerate(new)}
    for at, (name, kind, *default) in enumerate(old):
        if kind in VARIADIC:
            if kind not in [each[1] for each in new]:
                yield f"no longer takes `{name}`"
        elif name not in now:
            yield f"has lost `{name}`"
        elif now[name][1] not in (kind, Parameter.POSITIONAL_OR_KEYWORD.name):
            yield f"`{name}` is no longer {kind}"
        elif kind in POSITIONAL and now[name][0] != at:
            yield f"`{name}` has moved"
        elif default and now[name][2] != default:
            yield f"`{name}` no longer defaults to {default[0]}"
    for name in now.keys() - {each[0] for each in old}:
        if now[name][1] not in VARIADIC and not now[name][2]:
            yield f"the new `{name}` has no default"


def broken(old: Facts, new: Facts) -> Iterator[str]:
    for fact, was in old.items():
        now = new.get(fact)
        if fact == "parameters" and now is not None:
            yield from broken_calls(was, now)
        elif fact in ("bases", "fields", "keys"):
            yield from (f"its {fact} lack `{name}`" for name in was if name not in (now or []))
        elif now != was:
            yield f"{fact}: {was} is now {now}"


def test_every_name_is_still_there_and_takes_the_same_calls() -> None:
    released, now = json.loads(Path(__file__).with_name("released.json").read_text()), surface()
    gone = [path for path in released if path not in now]
    changed = [f"{path}: {how}" for path in released if path in now for how in broken(released[path], now[path])]
    assert (gone, changed) == ([], [])


@pytest.mark.parametrize(
    ("later", "faults"),
    [
        (lambda a, b=1, new=None, *, c=2, more=3, **options: None, 0),
        (lambda a, b=1, *, c=2: None, 1),
        (lambda a, b=1, **options: None, 1),
        (lambda a, b=5, *, c=2, **options: None, 1),
        (lambda a, *, b=1, c=2, **options: None, 1),
        (lambda a, new=None, b=1, *, c=2, **options: None, 1),
        (lambda a, b=1, *, c=2, new, **options: None, 1),
    ],
)
def test_only_additions_to_a_signature_pass(later: Any, faults: int) -> None:
    old = parameters(lambda a, b=1, *, c=2, **options: None)
    assert len(list(broken_calls(old, parameters(later)))) == faults


def test_the_errors_are_the_same_classes_under_both_names() -> None:
    shared = [name for name in ostend.__all__ if hasattr(ostend.errors, name)]
    assert len(shared) >= 12
    assert [name for name in shared if getattr(ostend, name) is not getattr(ostend.errors, name)] == []


# As release 1 wrote it, but for its layout.
RULE_WITH_PREDICATES = """
{"format": "ostend-rule", "version": 1, "vocabulary": "relational",
 "concepts": [{"rules": [{"program": "some x: aspect(x) and some y: iou(x, y)", "probability": 1.0}]}],
 "predicates": [{"name": "aspect", "objects": 1}, {"name": "iou", "objects": 2}]}
"""


def test_a_stored_rule_finds_its_predicates_under_names_that_the_language_may_gain() -> None:
    def aspect(x: ostend.Object) -> bool:
        return x.width > x.height

    def iou(x: ostend.Object, y: ostend.Object) -> bool:
        return x.box.x0 < y.box.x0

    rule = ostend.Rule.from_json(RULE_WITH_PREDICATES, [aspect, iou])
    wide, tall, far = ({"box": box, "class": "brick"} for box in ([0, 0, 9, 3], [0, 0, 3, 9], [50, 0, 53, 9]))
    scenes = [{"width": 99, "height": 99, "objects": objects} for objects in ([wide, far], [tall, far], [wide, tall])]
    assert rule.predict(scenes) == [True, False, False]


# More than a batch of images in memory. Each has a width of its own, by which a call tells which it was given.
WIDTHS = range(8, 308)


class Recorder:
    """An extractor that keeps state, as a user's may."""

    def __init__(self) -> None:
        self.calls: list[tuple[int, str, int]] = []

    def __call__(self, image: Any, /) -> list[dict[str, Any]]:
        assert isinstance(image, PIL.Image.Image)
        self.calls.append((image.width, image.mode, threading.get_ident()))
        return [{"box": [0, 0, image.width, 4], "class": "odd" if image.width % 2 else "even"}]


def one_pass() -> list[tuple[int, str, int]]:
    return [(width, "RGB", threading.get_ident()) for width in WIDTHS]


@pytest.fixture(scope="module")
def pictures() -> list[PIL.Image.Image]:
    return [PIL.Image.new(("L", "RGB", "RGBA")[width % 3], (width, 6)) for width in WIDTHS]


@pytest.fixture(scope="module")
def folder(pictures: list[PIL.Image.Image], tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("pictures")
    for picture in pictures:
        picture.save(folder / f"{picture.width:03}.png")
    return folder


@pytest.mark.parametrize("form", ["folder", "paths", "bytes", "pillow", "arrays"])
def test_a_function_sees_each_image_once_a_read_in_order_on_the_calling_thread(
    form: str, folder: Path, pictures: list[PIL.Image.Image]
) -> None:
    paths, recorder = sorted(folder.iterdir()), Recorder()
    data = {
        "folder": folder,
        "paths": paths,
        "bytes": [path.read_bytes() for path in paths],
        "pillow": pictures,
        "arrays": [np.asarray(picture) for picture in pictures],
    }[form]
    scenes = ostend.read(data, extractor=recorder)
    assert recorder.calls == one_pass()
    assert [scene["objects"][0]["box"][2] for scene in scenes] == list(WIDTHS)
    ostend.read(data, extractor=recorder)
    assert recorder.calls == 2 * one_pass()


def test_learning_and_predicting_each_call_the_function_once_an_image(folder: Path) -> None:
    recorder, labels = Recorder(), [width % 2 == 1 for width in WIDTHS]
    rule = ostend.learn(folder, labels, extractor=recorder, budget=100_000)
    assert recorder.calls == one_pass()
    assert len(rule.predict(folder)) == len(WIDTHS)
    assert recorder.calls == 2 * one_pass()


if __name__ == "__main__":
    print("{\n" + ",\n".join(f"{json.dumps(path)}: {json.dumps(facts)}" for path, facts in surface().items()) + "\n}")
