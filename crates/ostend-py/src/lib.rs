//! `ostend._ostend`: the `ostend` API as the Python package calls it. Records cross as JSON text.

mod alien;
mod audit;
mod dataset;
mod error;
mod learn;
mod loader;
mod model;
mod options;
mod predicate;
mod rows;
mod rule;
mod stages;
mod work;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `ostend` command, and returns its exit code.
#[pyfunction]
fn command(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| ostend_cli::run(args))
}

/// The names of so many key points that have none.
#[pyfunction]
fn point_names(count: usize) -> Vec<String> {
    ostend::scene::detailed::point_names(count)
}

#[pymodule]
mod _ostend {
    #[pymodule_export]
    use super::{
        alien::{AlienModel, Experiment, Universe},
        audit::{audit, audit_report},
        command,
        dataset::Dataset,
        learn::{LearnOptions, Searcher, combine_scores, evaluate_task, learn, suite_tasks, train},
        loader::{Loader, demo},
        model::Model,
        point_names,
        predicate::Definitions,
        rule::Rule,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
