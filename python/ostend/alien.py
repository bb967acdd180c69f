"""Alien figures (Zhou and Lake, 2021): which figures people put with a few examples, and which they draw.

    universe = ostend.alien.Universe([0, 4, 6, 7])
    universe.predict(["A+0"], ["A+90", "B+0"])

Figures go in and out as tokens, whose attachment numbers count from 0.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from . import _ostend
from ._checks import PathLike, whole, words
from ._records import record

__all__ = ["Comparison", "Experiment", "Fit", "Model", "Picture", "Program", "Universe", "predict"]

Tokens: TypeAlias = str | Iterable[str]


class Model:
    """A model of people's answers and drawings: the paper's, a bundled one by name, or a model file.

    `parameters` fixes values, and `free` names exactly those that a fit moves.
    """

    def __init__(
        self,
        source: PathLike | None = None,
        parameters: Mapping[str, float] | None = None,
        free: str | Iterable[str] | None = None,
    ) -> None:
        moved = None if free is None else words("free", free)
        self._native = _ostend.AlienModel(source).changed(dict(parameters or {}), moved)

    @staticmethod
    def bundled() -> list[str]:
        """The names of the bundled models."""
        return _ostend.AlienModel.bundled()

    @property
    def name(self) -> str:
        """What tables and plots call it."""
        return self._native.name()

    @property
    def parameters(self) -> dict[str, float]:
        """The value of every parameter that it has."""
        return {name: value for name, value, _ in self._native.parameters()}

    @property
    def free(self) -> list[str]:
        """The parameters that a fit moves."""
        return [name for name, _, free in self._native.parameters() if free]

    def save(self, path: PathLike) -> None:
        """Writes the model file."""
        self._native.save(path)

    def __repr__(self) -> str:
        return f"<alien model {self.name}>"


def _native(model: Model | PathLike | None) -> _ostend.AlienModel:
    return (model if isinstance(model, Model) else Model(model))._native


@dataclass(frozen=True)
class Program:
    """A concept: its posterior probability, how many figures belong to it, and a program for it in three faces."""

    probability: float
    figures: int
    readable: str
    english: str
    term: str


@dataclass(frozen=True)
class Picture:
    """One or more figures. Jupyter shows it."""

    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


class Universe:
    """Every figure of one to three parts, where A, B and so on are the `primitives` of a catalogue.

    The catalogue is the nine of Zhou, Feinman and Lake, or a file of outlines.
    """

    def __init__(self, primitives: Iterable[int], catalogue: PathLike | None = None) -> None:
        self._native = _ostend.Universe([whole("primitives", index) for index in primitives], catalogue)

    def predict(
        self,
        examples: Tokens,
        tests: Tokens,
        *,
        model: Model | PathLike | None = None,
        steps: int | None = None,
        seed: int = 0,
    ) -> dict[str, float]:
        """The probability that a person who saw `examples` says "yes" to each test.

        It is exact, unless `steps` asks for MCMC with so many steps for each chain.
        """
        sampling = None if steps is None else {"steps": whole("steps", steps, 1), "seed": seed}
        found = self._native.predict(words("examples", examples), words("tests", tests), _native(model), 0, sampling)
        return dict(json.loads(found)["probabilities"])

    def programs(self, examples: Tokens, count: int = 5, *, model: Model | PathLike | None = None) -> list[Program]:
        """The most probable concepts behind `examples`, best first."""
        tokens = words("examples", examples)
        found = self._native.predict(tokens, tokens[:1], _native(model), whole("count", count), None)
        return [record(Program, program) for program in json.loads(found)["programs"]]

    def sample(
        self,
        examples: Tokens,
        count: int = 8,
        *,
        model: Model | PathLike | None = None,
        repeats: bool = False,
        seed: int = 0,
    ) -> list[str]:
        """New and distinct figures of the concept behind `examples`; with `repeats`, independent draws."""
        tokens = words("examples", examples)
        return self._native.sample(tokens, _native(model), {"count": count, "repeats": repeats, "seed": seed})

    def figures(self, program: str | None = None) -> list[str]:
        """One token for every figure, or for every figure of a program."""
        return self._native.figures() if program is None else self._native.extension(program)

    def canonical(self, token: str) -> str:
        """The one token that Ostend writes for this figure."""
        return self._native.canonical(token)

    def draw(self, tokens: Tokens, out: PathLike | None = None, *, plain: bool = False) -> Picture:
        """A picture, also written to `out` as SVG or PNG if given. `plain` is black outlines, as people saw them."""
        return Picture(self._native.draw(words("tokens", tokens), plain, out))


def predict(
    primitives: Iterable[int], examples: Tokens, tests: Tokens, *, model: Model | PathLike | None = None
) -> dict[str, float]:
    """What `ostend alien predict --json` prints: each test token's probability of "yes"."""
    return Universe(primitives).predict(examples, tests, model=model)


@dataclass(frozen=True)
class Fit:
    """A fitted model, each free parameter's `name`, `value` and `interval`, and a response's mean log likelihood."""

    model: Model
    estimates: list[dict[str, Any]]
    log_likelihood: float
    responses: int


@dataclass(frozen=True, repr=False)
class Comparison:
    """How some models did: `scores` has a row for each model and condition, and `items` one for each test item."""

    scores: list[dict[str, Any]]
    ceilings: list[dict[str, Any]]
    items: list[dict[str, Any]]
    table: str

    def __repr__(self) -> str:
        return self.table


class Experiment:
    """People's answers or drawings, from a CSV. The options are those of `ostend alien fit`."""

    def __init__(
        self,
        path: PathLike,
        *,
        catalogue: PathLike | None = None,
        conditions: str | Iterable[str] = (),
        count_from_one: str | Iterable[str] = (),
        trials: PathLike | None = None,
        published: bool = False,
    ) -> None:
        listed = words("conditions", conditions), words("count_from_one", count_from_one)
        given = {"catalogue": catalogue, "trials": trials, "published": published}
        self._native = _ostend.Experiment(path, given | dict(zip(("condition", "count_from_one"), listed, strict=True)))

    @property
    def conditions(self) -> list[str]:
        """The names of its conditions."""
        return self._native.conditions()

    def __len__(self) -> int:
        return self._native.responses()

    def fit(
        self,
        model: Model | PathLike | None = None,
        *,
        on: str | Iterable[str] = (),
        mcmc: bool = False,
        intervals: bool = False,
        seed: int = 0,
    ) -> Fit:
        """Fits a model's free parameters to the conditions `on`, or to all; by maximum likelihood unless `mcmc`."""
        fitted = Model()
        given = {"mcmc": mcmc, "no_intervals": not intervals, "seed": seed}
        fitted._native, found = self._native.fit(_native(model), words("on", on), given)
        return record(Fit, json.loads(found), model=fitted)

    def compare(
        self,
        models: Iterable[Model | PathLike],
        *,
        fit_on: str | Iterable[str] = (),
        folds: int | None = None,
        seed: int = 0,
        out: PathLike | None = None,
    ) -> Comparison:
        """Scores each model on each condition: as given, after a fit to `fit_on`, or cross-validated over `folds`.

        Tables and plots are written to the folder `out`, if given.
        """
        natives = [_native(model) for model in models]
        count = None if folds is None else whole("folds", folds)
        given = {"fit_on": words("fit_on", fit_on), "folds": count, "seed": seed}
        found, table = self._native.compare(natives, given, out)
        return record(Comparison, json.loads(found), table=table)
