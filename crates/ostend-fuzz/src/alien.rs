//! The tokens, programs and files of alien figures.

use std::sync::LazyLock;

use ostend_alien::{DataOptions, Experiment, Model, Primitives, Universe};

use crate::accepted;
use crate::folder::Folder;

static UNIVERSE: LazyLock<Universe> = LazyLock::new(|| Universe::new(&Primitives::default(), &[0, 4, 6, 7]).unwrap());

pub(crate) fn token(data: &[u8]) -> Option<()> {
    let text = str::from_utf8(data).ok()?;
    let canonical = accepted(UNIVERSE.canonical(text))?;
    assert_eq!(UNIVERSE.canonical(&canonical).unwrap(), canonical);
    assert_eq!(UNIVERSE.assemble(&UNIVERSE.parts(text).unwrap()).unwrap(), canonical);
    Some(())
}

pub(crate) fn program(data: &[u8]) -> Option<()> {
    // Listing the figures of the standard primitives would take all the time.
    const OUTLINES: [&[[i32; 2]]; 2] = [&[[0, 0], [1, 0], [0, 1]], &[[0, 0], [1, 0], [1, 1], [0, 1]]];
    static SMALL: LazyLock<Universe> =
        LazyLock::new(|| Universe::new(&Primitives::new(&OUTLINES).unwrap(), &[0, 1]).unwrap());
    accepted(SMALL.extension(str::from_utf8(data).ok()?)).map(drop)
}

pub(crate) fn primitives(data: &[u8]) -> Option<()> {
    let primitives = accepted(Primitives::read(Folder::new(data, &["file"])?.path().join("file")))?;
    assert_eq!(Primitives::new(&primitives.outlines()).unwrap(), primitives);
    Some(())
}

pub(crate) fn model(data: &[u8]) -> Option<()> {
    let folder = Folder::new(data, &["file"])?;
    let path = folder.path().join("file");
    let model = accepted(Model::load(&path))?;
    model.save(&path).unwrap();
    assert_eq!(Model::load(&path).unwrap().settings().len(), model.settings().len());
    Some(())
}

/// The input is the CSV, and perhaps after a form feed the definition of a condition.
pub(crate) fn experiment(data: &[u8]) -> Option<()> {
    let (folder, mut options) = (Folder::new(data, &["data.csv", "condition"])?, DataOptions::default());
    options.conditions.extend(std::fs::read_to_string(folder.path().join("condition")));
    let experiment = accepted(Experiment::read(folder.path().join("data.csv"), &options))?;
    assert_eq!(experiment.select(&experiment.conditions()).unwrap().responses(), experiment.responses());
    Some(())
}
