//! The learner must not get worse. Tasks and search are seeded, so a figure changes only when the code does.

use ostend::{Benchmark, Control, GenerateOptions, LearnOptions, LoadOptions, Loader};

/// Half a point under release 1's figure on the same tasks is a failure.
fn assert_as_good(benchmark: &str, released: f64) {
    let (folder, control) = (tempfile::tempdir().unwrap(), Control::new());
    let mut options = GenerateOptions::default();
    (options.tasks, options.seed) = (Some((0, 60)), 13);
    let benchmark: Benchmark = benchmark.parse().unwrap();
    ostend::generate(benchmark, folder.path(), &options, &control).unwrap();
    let loader = Loader::new(&LoadOptions::default(), &control).unwrap();
    let scores = ostend::evaluate(folder.path().join("test"), &loader, &LearnOptions::default()).unwrap();
    assert!(scores.balanced_accuracy > released - 0.5, "{} against {released}", scores.balanced_accuracy);
}

#[test]
fn curi_is_learnt_as_well_as_in_release_1() {
    assert_as_good("curi", 98.1);
}

#[test]
fn relkp_is_learnt_as_well_as_in_release_1() {
    assert_as_good("relkp", 93.9);
}
