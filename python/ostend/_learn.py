"""Learning one rule, training on many, and scoring the learner."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _events, _ostend, _predicates
from ._checks import PathLike, describe, is_path, known, whole, words
from ._model import Model
from ._predicates import Predicate
from ._read import Reader, ReadOptions
from ._records import record
from ._rule import Rule
from ._scenes import Scenes, aligned, written
from .errors import InputTypeError

if TYPE_CHECKING:
    from typing_extensions import Unpack


class LearnOptions(ReadOptions, total=False):
    """What learning assumes, and what may stop it. Each may be `None` for its default."""

    inspect: bool | None
    """Take the examples as good ones, and write a checklist of what always holds of them."""
    pool: Any
    """Unlabelled data like that which the rule will meet. By default the annotations' other images, or made up."""
    no_pool: bool | None
    """Do not take the annotations' other images as the pool."""
    model: Model | PathLike | None
    """What `train` learnt, or its folder."""
    predicates: Predicate | Iterable[Predicate] | None
    """Functions of one object or two that rules may use: see `ostend.predicate`."""
    define: str | Iterable[str] | None
    """Predicates in the rule language, such as `"rests_on(x, y) = above(x, y) and overlaps(x, y)"`."""
    words: str | Iterable[str] | None
    """Words or phrases that photos or their objects may show, such as `"rust, leaf miner"`."""
    forbid: str | Iterable[str] | None
    """Attributes, values, predicates and words that no rule or rival may use; for photos, phrases, `shows`, `likeness`,
    `odd` and `objects`."""
    vocabulary: Literal["relational", "pix2code"] | None
    """The words that rules are made of: the model's, or else `relational`."""
    negatives: Literal["near", "random"] | None
    """How the negative examples were picked: as near misses, by default."""
    noise: float | None
    """The share of wrong labels, from 0 to under a half; estimated by default."""
    score_threshold: float | None
    """The score under which a detector's box is ignored; inferred by default."""
    cheapest: bool | None
    """Give the cheapest rule that fits, which is quicker and less accurate."""
    budget: int | None
    """The work allowed for each task."""
    time_limit: float | None
    """The seconds allowed for each task. A result repeats exactly unless this stops the search."""
    seed: int | None
    """The seed of the made-up scenes."""


@dataclass(frozen=True)
class TaskScore:
    """How the learner did on one task, from 0 to 100; `solved` is whether its rule fits every example."""

    name: str
    rule: str
    balanced_accuracy: float
    solved: bool
    stop: str
    work: int
    cpu_seconds: float = field(compare=False)


@dataclass(frozen=True)
class Evaluation:
    """How the learner did on a suite, as `ostend evaluate --json` prints it. Scores are from 0 to 100."""

    balanced_accuracy: float
    acc_all: float
    acc_solved: float
    solved: float
    calibration_error: float
    cpu_seconds: float = field(compare=False)
    tasks: list[TaskScore] = field(repr=False)


class Demo(NamedTuple):
    """A task of drawings: what the true ones share, and folders of examples and of test images."""

    concept: str
    support: Path
    query: Path


def demo(folder: PathLike, seed: int = 0) -> Demo:
    """Draws a small task into a folder that is new, empty, or an earlier demo's."""
    return Demo(*_ostend.demo(folder, whole("seed", seed)))


class Learner:
    """Checked options, with the pool and the model that they name read once."""

    def __init__(self, options: Mapping[str, Any], like: Scenes | None = None) -> None:
        known(options, LearnOptions.__annotations__)
        self.given = {name: value for name, value in options.items() if value is not None}
        model = self.given.get("model")
        if is_path(model):
            model = self.given["model"] = Model.load(model)
        if not (model is None or isinstance(model, Model)):
            raise InputTypeError(f"`model` is {describe(model)}; give a `Model` or its folder")
        self._model = model._native if model else None
        self.reader = Reader(dict(like._finder or {} if like else {}) | self.given, model=self._model)
        self.predicates = self.given["predicates"] = _predicates.listed(self.given.get("predicates", ()))
        for name in ("define", "forbid", "words"):
            self.given[name] = words(name, self.given.get(name, ()))

    def options(self, like: Scenes | None = None) -> _ostend.LearnOptions:
        """A pool that gives no image size has that of the first scene of `like`."""
        given = self.given
        if "pool" in given:
            reader = self.reader.assuming(like._native.image_size()) if like else self.reader
            given["pool"] = reader.read(given["pool"], "pool")
        return _ostend.LearnOptions(
            {name: value for name, value in given.items() if name not in ("pool", "model")},
            _predicates.definitions(self.predicates, given["define"]),
            given["pool"]._native if "pool" in given else None,
            self._model,
        )

    def tasks(self, suite: PathLike | Mapping[str, Any]) -> list[tuple[str, Scenes]]:
        """The name and the examples of each task."""
        if is_path(suite):
            suite = {name: support for name, support, _ in _ostend.suite_tasks(suite, False)}
        if not isinstance(suite, Mapping):
            raise InputTypeError(f"the suite is {describe(suite)}; give a folder, or a dict of each task's examples")
        return [(str(name), self.reader.read(examples, "examples")) for name, examples in suite.items()]

    def score(self, name: str, support: PathLike, query: PathLike, options: _ostend.LearnOptions) -> str:
        examples, tests = self.reader.read(support, "examples"), self.reader.read(query)
        return _ostend.evaluate_task(name, examples._native, tests._native, options)


@contextmanager
def _keeping(wrap: Callable[[Any], object]) -> Iterator[None]:
    """Turns the native result so far, on the exception that interrupts work, into the package's."""
    try:
        yield
    except BaseException as interruption:
        if "best" in vars(interruption):
            vars(interruption)["best"] = wrap(vars(interruption)["best"])
        raise


def learn(examples: Any, labels: Iterable[Any] | None = None, **options: "Unpack[LearnOptions]") -> Rule:
    """Finds the rule that separates the examples, with its rivals and the doubts about it.

    `examples` is anything that `ostend.read` takes, and `labels` replace any that it has: `True` and `False` (or 1 and
    0, `"yes"` and `"no"` and the like), or several classes, which get a rule each. `LearnOptions` lists the options.
    With `inspect=True`, the examples are good ones and need no labels.

    If no rule fits exactly, the result is the best one found, and `Rule.doubts` says so. Ctrl-C during the search
    raises `KeyboardInterrupt` with the best rule so far as its `best`.
    """
    learner = Learner(options, examples if isinstance(examples, Scenes) else None)
    scenes = learner.reader.read(examples, "examples" if labels is None and not options.get("inspect") else "input")
    classes = {}
    if labels is not None:
        given = aligned(labels, scenes)
        scenes = scenes.with_labels(given)
        classes = {str(written(label, 0)): label for label in given if not isinstance(label, str | bool)}

    def wrap(native: _ostend.Rule) -> Rule:
        return Rule(native, learner.predicates, learner.reader.finder, classes)

    settings = learner.options(scenes)
    with _keeping(wrap):
        return wrap(_ostend.learn(scenes._native, settings))


def evaluate(suite: PathLike, **options: "Unpack[LearnOptions]") -> Evaluation:
    """Learns each task of a suite from `support/`, and scores its rule on `query/`."""
    learner = Learner(options)
    tasks, settings = _ostend.suite_tasks(suite, True), learner.options()
    outcomes = []
    for task in tasks:
        outcomes.append(learner.score(*task, settings))
        _events.tell("progress", "evaluating", len(outcomes), len(tasks))
    return evaluation(outcomes)


def evaluation(outcomes: Sequence[str]) -> Evaluation:
    fields = json.loads(_ostend.combine_scores(outcomes))
    return record(Evaluation, fields, tasks=[record(TaskScore, task) for task in fields["tasks"]])


class TrainOptions(LearnOptions, total=False):
    """How training works, beyond how it learns each task."""

    out: PathLike | None
    """The folder to save the model in after each round."""
    resume: bool
    """Go on from the model in that folder, if there is one."""
    rounds: int | None
    """How many rounds the model will have had in all."""
    total_time: float | None
    """The seconds for all rounds."""
    library: bool
    """Whether to learn entries; by default it does."""
    network: bool
    """Whether to train the recognition network; by default it does."""


Workers = tuple[int, Callable[[str, Callable[[], bool]], str]]
"""How many searches run at once, and a function from an order, and a test for Ctrl-C, to its answer."""


def train(suite: PathLike | Mapping[str, Any], **options: "Unpack[TrainOptions]") -> Model:
    """Runs wake-sleep: solves the tasks, compresses their rules into a library, and trains the recognition network.

    `suite` is a folder with `support/`, or a dict from each task's name to its labelled examples. `TrainOptions` lists
    the options. Ctrl-C raises `KeyboardInterrupt` with the model of the last whole round, if any, as its `best`.
    """
    return train_with(suite, options, lambda learner, tasks: None)


def train_with(
    suite: PathLike | Mapping[str, Any],
    options: Mapping[str, Any],
    hire: Callable[[Learner, list[tuple[str, Scenes]]], Workers | None],
) -> Model:
    known(options, TrainOptions.__annotations__)
    given = {name: value for name, value in options.items() if value is not None}
    learner = Learner({name: value for name, value in given.items() if name in LearnOptions.__annotations__})
    tasks = learner.tasks(suite)
    settings = learner.options()
    given |= {f"no_{part}": not given.get(part, True) for part in ("library", "network")}
    with _keeping(Model):
        named = [(name, examples._native) for name, examples in tasks]
        return Model(_ostend.train(named, settings, given, hire(learner, tasks)))
