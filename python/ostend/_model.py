"""What training leaves, and how a person revises it."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _ostend
from ._checks import PathLike
from ._read import ReadOptions, read
from ._records import record

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Entry:
    """One entry of a library, with its log weight, the entries that it calls, and the tasks whose rules use it."""

    name: str
    definition: str
    english: str
    weight: float
    written: bool
    calls: list[str]
    tasks: list[str]


@dataclass(frozen=True)
class Round:
    """How things stood after a round of training. The description length is in nats."""

    round: int
    tasks: int
    solved: int
    entries: int
    description_length: float
    work: int


@dataclass(frozen=True)
class Revised:
    """What a revision took away: entries, and the solutions of tasks."""

    removed_entries: list[str]
    unsolved_tasks: list[str]


class Model:
    """A library with weights, a recognition network and a background. `ostend.train` makes one; `model=` uses it.

    A revision changes this value, fine-tunes the network, and can be undone. Nothing is written until `save`.
    """

    def __init__(self, native: _ostend.Model) -> None:
        """Use `ostend.train`, `Model.load` or `Model.blank`."""
        self._native = native

    @classmethod
    def blank(cls, data: Any, vocabulary: str = "relational", **options: "Unpack[ReadOptions]") -> "Model":
        """A model of the attributes of `data` that has learnt nothing, to add entries to by hand."""
        return cls(_ostend.Model(read(data, **options)._native, vocabulary))

    @classmethod
    def load(cls, folder: PathLike) -> "Model":
        """Reads a model folder."""
        return cls(_ostend.Model.load(folder))

    def save(self, folder: PathLike) -> None:
        """Writes a model folder, which the command line reads too."""
        self._native.save(folder)

    @property
    def entries(self) -> list[Entry]:
        """The library; each entry comes after those that it calls."""
        return [record(Entry, entry) for entry in self._summary()["entries"]]

    @property
    def weights(self) -> dict[str, float]:
        """The log weight of every choice that a rule may make."""
        return {each["name"]: each["weight"] for each in self._summary()["weights"]}

    @property
    def revisions(self) -> list[str]:
        """The revisions that can be undone, oldest first."""
        return list(self._summary()["revisions"])

    @property
    def rounds(self) -> list[Round]:
        """The rounds of its training."""
        return [record(Round, each) for each in json.loads(self._native.rounds())]

    def plot(self) -> str:
        """Those rounds as an SVG picture."""
        return self._native.plot()

    def graph(self) -> str:
        """Which entry calls which, as text."""
        return self._native.graph()

    def remove(self, name: str) -> Revised:
        """Removes a primitive, an attribute, a value or an entry, with all that depends on it."""
        return self._adopt(*self._native.remove(name))

    def add(self, definition: str, weight: float | None = None) -> Revised:
        """Adds the entry `name(x) = ...`, perhaps with a fixed log weight."""
        return self._adopt(*self._native.add(definition, weight))

    def edit(self, name: str, definition: str) -> Revised:
        """Replaces an entry by a definition, which may rename it. Its callers follow."""
        return self._adopt(*self._native.edit(name, definition))

    def weight(self, name: str, weight: float) -> Revised:
        """Fixes the log weight of an entry or another choice; training keeps it."""
        return self._adopt(*self._native.weight(name, weight))

    def undo(self) -> str:
        """Takes back the last revision, and says what it was."""
        self._native, revision = self._native.undo()
        return revision

    def _adopt(self, native: _ostend.Model, revised: str) -> Revised:
        self._native = native
        return record(Revised, json.loads(revised))

    def _summary(self) -> Any:
        return json.loads(self._native.summary())

    def __repr__(self) -> str:
        summary = self._summary()
        heading = f"<{summary['vocabulary']} model: {summary['solved']} of {summary['tasks']} tasks solved"
        return "\n  ".join([heading, *(entry["definition"] for entry in summary["entries"])]) + ">"

    def __deepcopy__(self, memo: object) -> "Model":
        return Model(self._native)

    def __reduce__(self) -> tuple[Any, ...]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(folder)
            files = [path for path in Path(folder).rglob("*") if path.is_file()]
            return _restore, ({path.relative_to(folder).as_posix(): path.read_bytes() for path in files},)


def _restore(files: dict[str, bytes]) -> Model:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return Model.load(folder)
