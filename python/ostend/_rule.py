"""A rule: what `learn` gives."""

import html
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _ostend, _predicates
from ._checks import PathLike, known, whole
from ._predicates import Predicate
from ._read import Reader, ReadOptions
from ._records import record
from ._scenes import Finder, Scenes
from ._stages import Stage, restored
from .errors import InputError, RuleError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack


@dataclass(frozen=True, slots=True)
class Prediction:
    """A rule's answer for one scene.

    `probability` is that of `True`; with several classes, of the class in `label`. If the rule failed on the scene,
    `label` is `None` and `error` says why. If it is set aside as `unsure`, `label` is only a leaning.
    """

    id: str
    label: Any
    probability: float
    error: str | None
    unsure: bool = False


@dataclass(frozen=True, slots=True)
class Why:
    """Why a scene got its label. `objects` are the positions of those that make the rule true, or that break it.

    If the rule fails for want of an object, `near_misses` are those that come nearest. `places` are the boxes at fault
    that are no object: where a part is missing, and odd spots.
    """

    id: str
    text: str
    objects: list[int]
    near_misses: list[int] = field(default_factory=list)
    places: list[list[int]] = field(default_factory=list)


@dataclass(frozen=True)
class Check:
    """One line of a checklist, in the readable form and in English."""

    rule: str
    english: str


@dataclass(frozen=True)
class Reading:
    """One rule in each of its faces, with its posterior probability and its four counts on the examples."""

    rule: str
    english: str
    program: str
    definitions: list[str]
    probability: float
    confusion: dict[str, int] | None


@dataclass(frozen=True)
class Doubt:
    """A reason not to take a rule as it stands, and what to do about it."""

    kind: str
    message: str


@dataclass(frozen=True)
class Concept:
    """The rule for one label, and its rivals from the most probable down.

    `diagnosis` holds why the search stopped, the misses and the suspect labels; it is `None` for a typed rule.
    """

    label: Any
    shown: Reading
    rivals: list[Reading]
    doubts: list[Doubt]
    diagnosis: dict[str, Any] | None


@dataclass(frozen=True)
class Expected:
    """The balanced accuracy to expect on new scenes, from 0 to 100, with a 90% interval."""

    accuracy: float
    low: float
    high: float


@dataclass(frozen=True)
class Suggestion:
    """A scene whose label would tell `bits`, and the most probable rule that each label would leave standing.

    With several classes, `label` is the one whose rule it would settle.
    """

    id: str
    position: int
    label: Any
    bits: float
    probability: float
    if_true: str
    if_false: str


@dataclass(frozen=True)
class Report:
    """A page with a rule, its evidence, and the scenes that most need a look. Jupyter shows it."""

    html: str = field(repr=False)
    height: int = 720

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles from the notebook's.
        style = f"width: 100%; height: {self.height}px; border: 0; resize: vertical"
        return f'<iframe sandbox title="Ostend" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'


class Rule:
    """A rule with its rivals, and all else that classifying needs. It prints in the readable form, and pickles.

    Each method that takes `data` takes what `ostend.read` does, with the same options.
    """

    def __init__(
        self,
        native: _ostend.Rule,
        predicates: tuple[Predicate, ...] = (),
        finder: Finder | None = None,
        classes: Mapping[str, Any] | None = None,
    ) -> None:
        """Use `ostend.learn`, `Rule.parse` or `Rule.load`."""
        self._native = native
        self._predicates = predicates
        self._finder = dict(finder or {})
        # The user's own value for each class that was not given as a string.
        self._classes = dict(classes or {})

    @classmethod
    def parse(
        cls,
        text: str,
        data: Any = None,
        *,
        predicates: Predicate | Iterable[Predicate] = (),
        define: str | Iterable[str] = (),
        vocabulary: str = "relational",
        based_on: "Rule | None" = None,
        **options: "Unpack[ReadOptions]",
    ) -> "Rule":
        """Reads a rule in the readable form or as an s-expression.

        Its names are checked against `data`, or a `schema`, `annotations` or `extractor`; else when it runs. A
        correction is `based_on` a learnt rule, and keeps its extractor, its thresholds, and the examples behind
        `likeness` and `odd`.
        """
        known(options, ReadOptions.__annotations__)
        reader, functions = Reader(options), _predicates.listed(predicates)
        about = None if data is None else reader.read(data)
        definitions = _predicates.definitions(functions, define)
        scenes, base = about._native if about else None, based_on._native if based_on else None
        native = _ostend.Rule.parse(text, vocabulary, definitions, reader.loader, scenes, base)
        finder = about._finder if about else reader.finder
        return cls(native, functions, finder or (based_on._finder if based_on else None))

    @classmethod
    def load(
        cls, path: PathLike, predicates: Predicate | Iterable[Predicate] = (), stages: Stage | Iterable[Stage] = ()
    ) -> "Rule":
        """Reads a rule file. It holds no code, so give your predicates and stages again; their settings are its own."""
        functions = _predicates.listed(predicates)
        native = _ostend.Rule.load(path, _predicates.definitions(functions))
        return cls(native, functions, restored(native.stages(), stages))

    @classmethod
    def from_json(
        cls, text: str, predicates: Predicate | Iterable[Predicate] = (), stages: Stage | Iterable[Stage] = ()
    ) -> "Rule":
        """Reads the text of a rule file."""
        functions = _predicates.listed(predicates)
        native = _ostend.Rule.from_json(text, _predicates.definitions(functions))
        return cls(native, functions, restored(native.stages(), stages))

    def save(self, path: PathLike) -> None:
        """Writes the rule file, which the command line reads too."""
        self._native.save(path)

    def to_json(self) -> str:
        """The text of the rule file."""
        return self._native.to_json()

    @property
    def english(self) -> str:
        """The rule as an exact English sentence; with several classes, a line for each."""
        return self._native.english()

    @property
    def labels(self) -> list[Any]:
        """The labels that it gives: `False` and `True`, or the classes in order of name."""
        return [self._own(label) for label in self._native.labels()]

    @cached_property
    def concepts(self) -> list[Concept]:
        """The evidence: one entry, or one for each of several classes."""
        return [
            record(
                Concept,
                each,
                label=self._own(each["class"] or True),
                shown=record(Reading, each),
                rivals=[record(Reading, rival) for rival in each["rivals"]],
                doubts=[record(Doubt, doubt) for doubt in each["doubts"]],
            )
            for each in json.loads(self._native.summary())["concepts"]
        ]

    @property
    def expected(self) -> Expected | None:
        """How well it should do on new scenes; `None` for a rule that was typed, or stored by release 1."""
        summary = json.loads(self._native.summary())
        figures = [summary.get(f"expected_{name}") for name in ("accuracy", "low", "high")]
        return None if None in figures else Expected(*figures)

    @property
    def rivals(self) -> list[Reading]:
        """The other rules that the examples allow, class by class, from the most probable down."""
        return [rival for concept in self.concepts for rival in concept.rivals]

    @property
    def doubts(self) -> list[Doubt]:
        """The reasons not to take the rule as it stands."""
        return [doubt for concept in self.concepts for doubt in concept.doubts]

    @property
    def checks(self) -> list[Check]:
        """The lines of a checklist; none for any other rule."""
        return [record(Check, each) for each in json.loads(self._native.summary())["concepts"][0].get("checks", ())]

    @property
    def threshold(self) -> float | None:
        """The probability from which it answers `True`; `None` if the rule shown decides."""
        return self._native.operating_point()[0]

    @property
    def unsure(self) -> float | None:
        """How likely an answer must be not to be set aside; `None` if none is."""
        return self._native.operating_point()[1]

    def explain(self) -> str:
        """The rule, its fit, its rivals and the doubts, as text."""
        return self._native.explain()

    def with_score_threshold(self, threshold: float) -> "Rule":
        """This rule, but ignoring the objects that score less than `threshold`."""
        return Rule(self._native.with_score_threshold(threshold), self._predicates, self._finder, self._classes)

    def with_operating_point(self, *, threshold: float | None = None, unsure: float | None = None) -> "Rule":
        """This rule, but answering `True` from the probability `threshold` up, and marking as `unsure` each answer that
        is less likely than that to be right. What is left out stays as it is."""
        native = self._native.with_operating_point({"threshold": threshold, "unsure": unsure})
        return Rule(native, self._predicates, self._finder, self._classes)

    def predict(self, data: Any, **options: "Unpack[ReadOptions]") -> list[Any]:
        """One label for each scene, from the rule shown or its `threshold`. `classify` gives ids and doubts too."""
        scenes = self._read(data, options)
        predictions = self.classify(scenes)
        for position, each in enumerate(predictions):
            if each.error is not None and position not in scenes._native.readable():
                raise InputError(f"{each.error}; `classify` goes on past that")
            if each.error is not None:
                raise RuleError(f"the rule failed on scene {each.id}: {each.error}; `classify` goes on past that")
        return [each.label for each in predictions]

    def predict_proba(self, data: Any, **options: "Unpack[ReadOptions]") -> "NDArray[np.float64]":
        """The posterior probabilities: a row for each scene, and a column for each of `labels`."""
        import numpy as np

        rows = self._native.classify(self._read(data, options)._native)
        shares = [of_classes or [1 - probability, probability] for _, probability, of_classes, *_ in rows]
        return np.array(shares, dtype=np.float64).reshape(len(rows), len(self.labels))

    def classify(self, data: Any, **options: "Unpack[ReadOptions]") -> list[Prediction]:
        """Each scene's id, label and probability."""
        scenes = self._read(data, options)
        rows = zip(scenes.ids, self._native.classify(scenes._native), strict=True)
        return [
            Prediction(name, self._own(label), share, error, unsure) for name, (label, share, _, error, unsure) in rows
        ]

    def why(self, data: Any, **options: "Unpack[ReadOptions]") -> list[Why]:
        """Why each scene gets its label."""
        scenes = self._read(data, options)
        return [Why(name, *why) for name, why in zip(scenes.ids, self._native.why(scenes._native), strict=True)]

    def suggest(self, pool: Any, count: int = 5, **options: "Unpack[ReadOptions]") -> list[Suggestion]:
        """What to label next: up to `count` scenes on which the rule and its rivals disagree, the best first."""
        found = json.loads(self._native.suggest(self._read(pool, options)._native, whole("count", count)))
        return [record(Suggestion, each, label=self._own(each["class"] or True)) for each in found]

    def report(self, data: Any = None, out: PathLike | None = None, **options: "Unpack[ReadOptions]") -> Report:
        """A self-contained page, with the deciding objects of `data` boxed. It is written to `out`, if given."""
        if data is None:
            return Report(self._native.report(None, out), height=360)
        return Report(self._native.report(self._read(data, options)._native, out))

    def _read(self, data: Any, options: Mapping[str, Any]) -> Scenes:
        return self._reader(options).read(data)

    def _reader(self, options: Mapping[str, Any]) -> Reader:
        known(options, ReadOptions.__annotations__)
        given = {name: value for name, value in options.items() if value is not None}
        kept = {} if given.keys() & {"annotations", "schema"} else self._finder
        return Reader(kept | given, rule=self._native)

    def _own(self, label: Any) -> Any:
        return self._classes.get(label, label)

    def __str__(self) -> str:
        return self._native.text()

    def __repr__(self) -> str:
        return f"<Rule {self}>"

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()

    def __eq__(self, other: object) -> bool:
        return self.to_json() == other.to_json() if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self.to_json(), self._predicates, self._finder, self._classes)


def _restore(text: str, predicates: tuple[Predicate, ...], finder: Finder, classes: Mapping[str, Any]) -> Rule:
    return Rule(Rule.from_json(text, predicates)._native, predicates, finder, classes)


def load(
    path: PathLike, predicates: Predicate | Iterable[Predicate] = (), stages: Stage | Iterable[Stage] = ()
) -> Rule:
    """The same as `Rule.load`."""
    return Rule.load(path, predicates, stages)
