"""Ostend's exceptions. Each is also the built-in exception that one would expect."""


class OstendError(Exception):
    """Anything that Ostend raises."""


class InputError(OstendError, ValueError):
    """A file or the data given cannot be used."""


class InputTypeError(InputError, TypeError):
    """An argument is of a type that Ostend does not take."""


class FileError(OstendError, OSError):
    """The system refused to read or write."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or folder does not exist."""


class RuleError(OstendError, ValueError):
    """A rule or definition does not parse, cannot run, or needs a predicate that was not given."""


class SettingError(OstendError, ValueError):
    """A setting is out of range, or does not go with another."""


class ExtractorError(OstendError, RuntimeError):
    """An extractor cannot be opened or run. If it is yours, `__cause__` is what it raised."""


class PredicateError(OstendError, RuntimeError):
    """A predicate of yours failed; `__cause__` is what it raised."""


class MissingExtraError(OstendError, ImportError):
    """An optional package is not installed. The message names the extra that brings it."""


class InternalError(OstendError, RuntimeError):
    """A fault in Ostend itself."""


class OstendWarning(UserWarning):
    """A fault in the input that the work went on past."""
