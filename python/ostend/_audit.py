"""Finding the faults of annotations, with no labels."""

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from . import _ostend
from ._checks import PathLike
from ._read import ReadOptions, read
from ._records import record
from ._rule import Report
from ._scenes import Scenes

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, slots=True)
class Finding:
    """An exception to what nearly always holds, in the scene at `position`. The first of `objects` is at fault.

    `kind` is `doubled`, `size`, `place`, `class`, `alone`, `count` or `value`. `score`, from 0 to 1, ranks the findings
    and has not been calibrated.
    """

    id: str
    objects: list[int]
    why: str
    score: float
    kind: str
    position: int


@dataclass(frozen=True)
class Audit:
    """The findings about some scenes, the worst first."""

    findings: list[Finding]
    scenes: Scenes = field(repr=False, compare=False)

    def report(self, out: PathLike | None = None) -> Report:
        """A self-contained page with a picture of each of the worst 200. It is written to `out`, if given."""
        return Report(_ostend.audit_report(self.scenes._native, out))

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()


def audit(data: Any, **options: "Unpack[ReadOptions]") -> Audit:
    """Finds what nearly always holds of some annotations, and lists the exceptions.

    `data` is anything that `ostend.read` takes.
    """
    scenes = read(data, **options)
    return Audit([record(Finding, each) for each in json.loads(_ostend.audit(scenes._native))], scenes)
