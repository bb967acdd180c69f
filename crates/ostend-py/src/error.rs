//! From Rust's errors to the package's exceptions.

use std::io;

use ostend::{Error, ErrorKind};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use serde::Serialize;

/// The exception of this name in `ostend.errors`.
pub fn exception(py: Python<'_>, class: &str, message: String) -> PyErr {
    let made = py.import("ostend.errors").and_then(|errors| errors.call_method1(class, (message,)));
    made.map_or_else(|error| error, PyErr::from_value)
}

/// An exception that Python code raised on the way comes back as it was.
pub fn raise(py: Python<'_>, error: &Error) -> PyErr {
    if let Some(raised) = error.downcast_ref::<PyErr>() {
        return raised.clone_ref(py);
    }
    let class = match error.kind() {
        ErrorKind::Cancelled => return PyKeyboardInterrupt::new_err(()),
        ErrorKind::Io(io::ErrorKind::NotFound) => "MissingFileError",
        ErrorKind::Io(_) => "FileError",
        ErrorKind::Input => "InputError",
        ErrorKind::Rule => "RuleError",
        ErrorKind::Extractor => "ExtractorError",
        ErrorKind::Predicate => "PredicateError",
        ErrorKind::Setting => "SettingError",
        _ => "OstendError",
    };
    exception(py, class, error.to_string())
}

pub fn to_json(record: &impl Serialize) -> ostend::Result<String> {
    serde_json::to_string(record).map_err(|error| Error::new(ErrorKind::Input, error))
}

pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> ostend::Result<T> {
    serde_json::from_str(text).map_err(|error| Error::new(ErrorKind::Input, error))
}
