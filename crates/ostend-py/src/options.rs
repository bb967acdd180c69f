//! Keyword arguments, read by the table of a struct of options.

use std::ffi::OsString;
use std::path::PathBuf;

use ostend::options::{Options, Setting, Takes};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{exception, raise};

/// The options that `given` names. An option that repeats takes a list.
pub fn options<O: Options>(given: &Bound<'_, PyDict>) -> PyResult<O> {
    let mut options = O::default();
    for setting in O::settings() {
        let Some(value) = given.get_item(setting.name)?.filter(|value| !value.is_none()) else { continue };
        for value in if setting.repeats { value.extract()? } else { vec![value] } {
            setting.set(&mut options, &text(&setting, &value)?).map_err(|error| raise(given.py(), &error))?;
        }
    }
    Ok(options)
}

fn text<O>(setting: &Setting<O>, value: &Bound<'_, PyAny>) -> PyResult<OsString> {
    let text = match setting.about.takes {
        Takes::Switch => Ok(value.is_truthy()?.to_string()),
        Takes::Path => return Ok(value.extract::<PathBuf>()?.into()),
        // A command line refuses a time of 0 as a slip; a program may well have none left.
        Takes::Number if setting.about.placeholder == "SECONDS" && value.extract().ok() == Some(0.0) => {
            Ok("1e-9".into())
        }
        Takes::Number => {
            value.extract().map(|it: u64| it.to_string()).or_else(|_| value.extract().map(|it: f64| it.to_string()))
        }
        _ => value.extract(),
    };
    let refuse =
        |_| exception(value.py(), "SettingError", format!("`{}` is {value:?}; give {}", setting.name, setting.cure()));
    text.map(Into::into).map_err(refuse)
}
