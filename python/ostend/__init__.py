"""Learns a short readable rule from a few labelled images.

    rule = ostend.learn("examples/")
    print(rule, rule.english)
    rule.predict("photos/")

`ostend.alien` models people's judgements of alien figures, and `ostend.ray` runs on a cluster.
"""

import importlib
from typing import TYPE_CHECKING, Any

from . import alien
from ._audit import Audit, Finding, audit
from ._events import Progress, settings
from ._learn import Demo, Evaluation, LearnOptions, TaskScore, TrainOptions, demo, evaluate, learn, train
from ._model import Entry, Model, Revised, Round
from ._ostend import VERSION
from ._predicates import Box, Object, predicate
from ._read import ReadOptions, read
from ._rule import Check, Concept, Doubt, Expected, Prediction, Reading, Report, Rule, Suggestion, Why, load
from ._scenes import Label, Scenes
from ._stages import Stage
from .errors import (
    ExtractorError,
    FileError,
    InputError,
    InputTypeError,
    InternalError,
    MissingExtraError,
    MissingFileError,
    OstendError,
    OstendWarning,
    PredicateError,
    RuleError,
    SettingError,
)

__version__: str = VERSION
__all__ = [
    "Audit",
    "Box",
    "Check",
    "Concept",
    "Demo",
    "Doubt",
    "Entry",
    "Evaluation",
    "Expected",
    "ExtractorError",
    "FileError",
    "Finding",
    "InputError",
    "InputTypeError",
    "InternalError",
    "Label",
    "LearnOptions",
    "MissingExtraError",
    "MissingFileError",
    "Model",
    "Object",
    "OstendError",
    "OstendWarning",
    "PredicateError",
    "Prediction",
    "Progress",
    "ReadOptions",
    "Reading",
    "Report",
    "Revised",
    "Round",
    "Rule",
    "RuleError",
    "Scenes",
    "SettingError",
    "Stage",
    "Suggestion",
    "TaskScore",
    "TrainOptions",
    "Why",
    "alien",
    "audit",
    "demo",
    "evaluate",
    "learn",
    "load",
    "predicate",
    "read",
    "settings",
    "train",
]

if TYPE_CHECKING:
    from . import ray as ray
    from ._estimator import RuleClassifier as RuleClassifier
else:

    def __getattr__(name: str) -> Any:
        """Imports what needs an extra only when it is asked for."""
        if name == "RuleClassifier":
            return importlib.import_module("ostend._estimator").RuleClassifier
        if name == "ray":
            return importlib.import_module("ostend.ray")
        raise AttributeError(f"module 'ostend' has no attribute {name!r}")
