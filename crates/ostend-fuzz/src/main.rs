//! Runs libFuzzer on the target that `FUZZ_TARGET` names. `scripts/fuzz` builds and starts it.

#![no_main]

use std::sync::LazyLock;

use ostend_fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET is set");
    TARGETS.iter().find(|(known, _)| *known == name).expect("FUZZ_TARGET names a folder of `inputs`").1
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    TARGET(data);
});
