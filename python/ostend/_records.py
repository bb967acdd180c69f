"""Frozen records from the native module's JSON."""

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar

R = TypeVar("R")


def record(kind: type[R], fields: Mapping[str, Any], **made: Any) -> R:
    """The dataclass with those of `fields` that it has; `made` gives the ones that need more than copying."""
    names = [field.name for field in dataclasses.fields(kind)]  # type: ignore[arg-type]
    return kind(**{name: made[name] if name in made else fields[name] for name in names})
