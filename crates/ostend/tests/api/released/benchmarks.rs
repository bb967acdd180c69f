//! Generating data, scoring suites and reproducing tables.

use std::fmt::{Debug, Display};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use ostend::{
    Benchmark, Control, Dataset, Error, Evaluation, GenerateOptions, Generated, LearnOptions, Loader, ReproduceOptions,
    Result, StopReason, SuiteTask, Table, TableCell, TableRow, TaskOutcome, TaskScore,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

fn benchmark_variants(it: Benchmark) -> Benchmark {
    match it {
        Benchmark::Relkp => Benchmark::Relkp,
        Benchmark::Curi => Benchmark::Curi,
        Benchmark::CuriEg => Benchmark::CuriEg,
        Benchmark::CuriHans => Benchmark::CuriHans,
        Benchmark::ClevrScenes => Benchmark::ClevrScenes,
        Benchmark::RelkpScenes => Benchmark::RelkpScenes,
        other => other,
    }
}
implements!(Benchmark: Clone, Copy, Debug, Display, Eq, PartialEq, Send, Sync, FromStr<Err = Error>);

fields!(Evaluation { balanced_accuracy: f64, acc_all: f64, acc_solved: f64, solved: f64, calibration_error: f64, cpu_seconds: f64, tasks: Vec<TaskScore> });
implements!(Evaluation: Clone, Debug, PartialEq, Send, Serialize, Sync);
const _: fn(Vec<TaskOutcome>) -> Evaluation = Evaluation::of;

fields!(GenerateOptions { seed: u64, images: bool, width: Option<u32>, split: Option<String>, concepts: Option<PathBuf>, splits: Option<PathBuf>, tasks: Option<(usize, usize)>, support: Option<(usize, usize)>, query: Option<(usize, usize)>, support_draw: Option<usize>, count: Option<usize>, objects: Option<RangeInclusive<usize>> });
implements!(GenerateOptions: Clone, Debug, Default, Send, Sync);

fields!(Generated { folder: PathBuf, tasks: usize, left_out: usize, images: usize });
implements!(Generated: Clone, Debug, Eq, PartialEq, Send, Serialize, Sync);

fields!(ReproduceOptions { tables: Vec<String>, data: Option<PathBuf>, quick: bool, seeds: Option<u64>, only: Vec<String>, tasks: Option<(usize, usize)>, train_budget: Option<u64>, test_budget: Option<u64>, rounds: Option<usize>, steps: Option<usize> });
implements!(ReproduceOptions: Clone, Debug, Default, Send, Sync);

fields!(Table { name: String, title: String, columns: Vec<String>, rows: Vec<TableRow>, notes: Vec<String> });
implements!(Table: Clone, Debug, Display, PartialEq, Send, Serialize, Sync);

fields!(TableCell { values: Vec<f64>, mean: Option<f64>, deviation: Option<f64>, published: Option<f64> });
implements!(TableCell: Clone, Debug, PartialEq, Send, Serialize, Sync);

fields!(TableRow { name: String, cells: Vec<TableCell> });
implements!(TableRow: Clone, Debug, PartialEq, Send, Serialize, Sync);

implements!(TaskOutcome: Clone, Debug, DeserializeOwned, Send, Serialize, Sync);

fields!(TaskScore {
    name: String,
    rule: String,
    balanced_accuracy: f64,
    chance: f64,
    solved: bool,
    stop: StopReason,
    work: u64,
    cpu_seconds: f64
});
implements!(TaskScore: Clone, Debug, DeserializeOwned, PartialEq, Send, Serialize, Sync);

fn evaluate(suite: impl AsRef<Path>, loader: &Loader, options: &LearnOptions) -> Result<Evaluation> {
    ostend::evaluate(suite, loader, options)
}

const _: fn(&str, &Dataset, &Dataset, &LearnOptions, &Control) -> Result<TaskOutcome> = ostend::evaluate_task;

fn generate(
    benchmark: Benchmark,
    folder: impl AsRef<Path>,
    options: &GenerateOptions,
    control: &Control,
) -> Result<Vec<Generated>> {
    ostend::generate(benchmark, folder, options, control)
}

fn reproduce(folder: impl AsRef<Path>, options: &ReproduceOptions, control: &Control) -> Result<Vec<Table>> {
    ostend::reproduce(folder, options, control)
}

fn suite_tasks(suite: impl AsRef<Path>) -> Result<Vec<SuiteTask>> {
    ostend::suite_tasks(suite)
}

fn tables() -> impl Iterator<Item = (&'static str, &'static str)> {
    ostend::tables()
}
