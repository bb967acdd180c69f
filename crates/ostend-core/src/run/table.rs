//! Predictions as CSV.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use ostend_scene::{Error as FileError, FORMULA_STARTS};

use crate::{Dataset, Prediction, Result};

pub(super) struct Table<'a> {
    path: &'a Path,
    writer: csv::Writer<&'a mut dyn Write>,
}

impl<'a> Table<'a> {
    pub fn new(path: &'a Path, out: &'a mut dyn Write) -> io::Result<Self> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(["id", "label", "probability"])?;
        Ok(Self { path, writer })
    }

    pub fn add(&mut self, dataset: &Dataset, predictions: &[Prediction]) -> Result<()> {
        for (scene, prediction) in dataset.detailed_scenes().iter().zip(predictions) {
            let label = prediction.answer().as_ref().map(ToString::to_string).unwrap_or_default();
            let cells = [&*as_text(&scene.id), &as_text(&label), &format!("{:.4}", prediction.probability)];
            self.writer.write_record(cells).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(error) => FileError::writing(self.path, &error),
                other => FileError::new(self.path, format_args!("cannot write it: {other:?}")),
            })?;
        }
        Ok(())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// A cell that a spreadsheet will not run as a formula.
fn as_text(cell: &str) -> Cow<'_, str> {
    if cell.starts_with(FORMULA_STARTS) { format!("'{cell}").into() } else { cell.into() }
}
