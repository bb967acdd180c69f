"""Predicates of the user's own."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, TypeVar, overload

from . import _ostend
from ._checks import describe, words
from .errors import InputTypeError, PredicateError

Predicate: TypeAlias = Callable[..., object]
P = TypeVar("P", bound=Predicate)

_NAME = "__ostend_predicate__"


class Box(NamedTuple):
    """A box in pixels; y runs down."""

    x0: float
    y0: float
    x1: float
    y1: float


@dataclass(frozen=True, slots=True)
class Object:
    """What a predicate is asked about. Its colour is `x["color"]` or `x.color`, and `None` if it has none."""

    box: Box
    attributes: dict[str, Any]
    score: float
    image_size: tuple[float, float]

    @property
    def width(self) -> float:
        """The box's width."""
        return self.box.x1 - self.box.x0

    @property
    def height(self) -> float:
        """The box's height."""
        return self.box.y1 - self.box.y0

    @property
    def area(self) -> float:
        """The box's area."""
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        """The box's centre, as (x, y)."""
        return (self.box.x0 + self.box.x1) / 2, (self.box.y0 + self.box.y1) / 2

    center = centre

    def __getitem__(self, name: str) -> Any:
        if name in self.attributes:
            return self.attributes[name]
        # The keys of an object in a scene's dict, so that one function serves for both.
        if name in ("box", "attributes", "score"):
            return getattr(self, name)
        raise KeyError(f"the objects have no `{name}`; their attributes are {list(self.attributes)}")

    def __getattr__(self, name: str) -> Any:
        if name == "attributes":
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None


@overload
def predicate(function: P, /) -> P: ...
@overload
def predicate(*, name: str | None = None) -> Callable[[P], P]: ...
def predicate(function: Any = None, /, *, name: str | None = None) -> Any:
    """Marks a function of one `Object` or two as a word of the rule language, for `predicates=[...]`.

        @ostend.predicate
        def tall(x): return x.height > 2 * x.width

    It must depend only on its objects: it is called once for each object or pair, made-up ones among them, and the
    search then runs on the answers. Rules call it by `name`, or else by the function's name.
    """

    def mark(function: P) -> P:
        _ostend.Definitions([_bound(function, name)], [])
        setattr(function, _NAME, name or function.__name__)
        return function

    return mark if function is None else mark(function)


def listed(predicates: Predicate | Iterable[Predicate]) -> tuple[Predicate, ...]:
    return tuple(predicates) if isinstance(predicates, Iterable) and not isinstance(predicates, str) else (predicates,)


def definitions(predicates: Iterable[Predicate], written: str | Iterable[str] = ()) -> _ostend.Definitions:
    return _ostend.Definitions([_bound(function) for function in predicates], words("define", written))


def _bound(function: Predicate, name: str | None = None) -> tuple[str, int, Predicate]:
    """A predicate's name, its number of objects, and the function that the native module calls."""
    if not callable(function):
        raise InputTypeError(f"a predicate is a function, not {describe(function)}; give text as `define`")
    called = name or str(getattr(function, _NAME, getattr(function, "__name__", function)))
    parameters = inspect.signature(function).parameters.values()
    objects = sum(each.default is each.empty and each.kind < each.VAR_POSITIONAL for each in parameters)

    def holds(*fields: tuple[Any, ...]) -> bool:
        arguments = [Object(Box(*box), *rest) for box, *rest in fields]
        try:
            answer = function(*arguments)
            if answer is None:
                raise TypeError("it returned None; return True or False")
            return bool(answer)
        except Exception as error:
            about = " and ".join(map(repr, arguments))
            raise PredicateError(f"the predicate `{called}` failed on {about}: {error!r}") from error

    return called, objects, holds
