//! The faults of annotations.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::dataset::Dataset;
use crate::error::to_json;
use crate::work::run;

/// The findings.
#[pyfunction]
pub fn audit(py: Python<'_>, dataset: &Dataset) -> PyResult<String> {
    run(py, |control| to_json(&ostend::audit(&dataset.0, control)?.findings()))
}

/// Their page, which is also written to `path` if there is one.
#[pyfunction]
pub fn audit_report(py: Python<'_>, dataset: &Dataset, path: Option<PathBuf>) -> PyResult<String> {
    run(py, |control| {
        let page = ostend::audit(&dataset.0, control)?.to_html();
        path.map(|path| ostend::write_atomic(path, &page)).transpose()?;
        Ok(page)
    })
}
