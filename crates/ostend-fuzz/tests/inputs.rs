//! Every seed is accepted, and no input that once broke a parser does so again.

#![allow(clippy::unwrap_used)]

use std::fs;
use std::path::{Path, PathBuf};

use ostend_fuzz::TARGETS;

fn listed(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn seeds_are_accepted_and_finds_do_no_harm() {
    let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs");
    assert_eq!(listed(&inputs).len(), TARGETS.len());
    let is_seed = |path: &Path| path.file_name().unwrap().to_string_lossy().starts_with("seed-");
    let mut failed = Vec::new();
    for (name, target) in TARGETS {
        let paths = listed(&inputs.join(name));
        assert!(paths.iter().any(|path| is_seed(path)), "{name} has no seed");
        failed.extend(paths.into_iter().filter(|path| {
            let outcome = std::panic::catch_unwind(|| target(&fs::read(path).unwrap()));
            !outcome.is_ok_and(|accepted| accepted.is_some() || !is_seed(path))
        }));
    }
    assert!(failed.is_empty(), "{failed:#?}");
}
