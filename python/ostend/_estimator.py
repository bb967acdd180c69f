"""The scikit-learn estimator."""

from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._checks import known, needs
from ._learn import LearnOptions, learn
from ._read import Reader, ReadOptions
from ._scenes import aligned
from .errors import InputError, SettingError

with needs("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.validation import check_is_fitted

if TYPE_CHECKING:
    from typing_extensions import Unpack

_DEFAULTS = dict.fromkeys([*LearnOptions.__annotations__, "pos_label"]) | {"cache": True, "cheapest": False, "seed": 0}


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies scenes by a short readable rule, which `fit` leaves in `rule_`.

    `X` is anything that `ostend.read` takes. scikit-learn splits `X` by its items, so pass a folder, or a table with
    one object a row, through `ostend.read` before cross-validation.

    The parameters are those of `ostend.LearnOptions`, and `pos_label`: the class, of two, that the rule describes. By
    default that is the true or greater one; two other names get a rule each, as three or more classes do.
    """

    def __init__(self, *, pos_label: Any = None, **options: "Unpack[LearnOptions]") -> None:
        known(options, _DEFAULTS)
        for name, value in (_DEFAULTS | options).items():
            setattr(self, name, value)
        self.pos_label = pos_label

    # scikit-learn finds an estimator's parameters in this signature.
    __init__.__signature__ = Signature(  # type: ignore[attr-defined]
        [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)]
        + [Parameter(name, Parameter.KEYWORD_ONLY, default=default) for name, default in _DEFAULTS.items()]
    )

    def __setstate__(self, state: dict[str, Any]) -> None:
        # An earlier release's pickle lacks the later options.
        super().__setstate__(_DEFAULTS | state)

    def fit(self, X: Any, y: Any = None) -> "RuleClassifier":
        """Learns the rule. With no `y`, the labels are those that `X` has."""
        scenes = Reader(self.get_params(deep=False)).read(X)
        y = scenes.labels if y is None else aligned(y, scenes)
        given = scenes.with_labels(y).labels
        if None in given:
            raise InputError(f"scene {scenes.ids[given.index(None)]} has no label; give `y` with one for each scene")
        classes = np.unique(y)
        positive = self._positive(classes)
        if positive is not None:
            given = [bool(label == positive) for label in y]
        options = self.get_params(deep=False)
        del options["pos_label"]
        self.rule_ = learn(scenes, given, **options)

        own = dict(zip(given, y, strict=True))
        if len(own) != len(classes):
            raise InputError(f"the classes {classes.tolist()} name one truth in two ways; give each class one label")
        if len(own) == 1:
            # Positives alone: the rule still says no to some scenes.
            own[False] = "false" if isinstance(own[True], str) else type(own[True])(0)
        self.classes_ = np.unique(list(own.values()))
        # Where each of the rule's labels stands in `classes_`.
        self._columns = {label: self.classes_.tolist().index(own[label]) for label in self.rule_.labels}
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """One of `classes_` for each scene, from the rule shown. The rivals may together find another more probable."""
        check_is_fitted(self)
        return np.asarray(self.classes_[[self._columns[label] for label in self.rule_.predict(X, **self._reading())]])

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The posterior probabilities: a row for each scene, and a column for each of `classes_`."""
        check_is_fitted(self)
        return self.rule_.predict_proba(X, **self._reading())[:, np.argsort(list(self._columns.values()))]

    def _positive(self, classes: NDArray[Any]) -> Any:
        """The class that the one rule describes, unless the labels already say or each class gets a rule."""
        if self.pos_label is None:
            return classes[1] if len(classes) == 2 and classes.dtype.kind in "iuf" else None
        if len(classes) != 2 or self.pos_label not in classes.tolist():
            raise SettingError(f"`pos_label` is {self.pos_label!r}; give one of two classes, not of {classes.tolist()}")
        return self.pos_label

    def _reading(self) -> Any:
        return {name: getattr(self, name) for name in ReadOptions.__annotations__}

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        """A fitted classifier shows its rule and the evidence."""
        if hasattr(self, "rule_"):
            return {"text/plain": f"{self!r}\n{self.rule_}", "text/html": self.rule_._repr_html_()}
        return dict(super()._repr_mimebundle_())
