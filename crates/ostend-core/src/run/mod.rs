//! Classifying a whole input as it is read, and writing the results to files.

mod sorter;
mod table;

use std::path::{Path, PathBuf};

use ostend_base::options::path;
use ostend_scene::write_atomic_with;

use crate::{Dataset, Error, Loader, Prediction, Report, Result, Rule, Tally, check_output};
use sorter::Sorter;
use table::Table;

ostend_base::options! {
    /// The files that [`Rule::classify_path`] writes.
    #[derive(Clone, Debug, Default)]
    #[non_exhaustive]
    pub struct Outputs {
        /// Also write a page with thumbnails, misses and doubtful cases first.
        pub report: Option<PathBuf> = path("HTML"),
        /// Also write a CSV of id,label,probability.
        pub csv: Option<PathBuf> = path("FILE"),
        /// Also copy each image into a folder for its label, under this folder.
        pub copy_to: Option<PathBuf> = path("DIR"),
    }
}

impl Rule {
    /// Classifies an input of any size, calling `each` with every batch and its predictions, in input order.
    pub fn classify_path(
        &self,
        loader: &Loader,
        input: impl AsRef<Path>,
        outputs: &Outputs,
        each: impl FnMut(&Dataset, &[Prediction]) -> Result<()>,
    ) -> Result<Tally> {
        self.classify_paths(loader, &[input.as_ref().to_owned()], outputs, each)
    }

    /// The same for several inputs, one after another.
    pub fn classify_paths(
        &self,
        loader: &Loader,
        inputs: &[PathBuf],
        outputs: &Outputs,
        mut each: impl FnMut(&Dataset, &[Prediction]) -> Result<()>,
    ) -> Result<Tally> {
        let control = &loader.control;
        outputs.csv.iter().chain(&outputs.report).try_for_each(|output| check_output(output, inputs))?;
        let mut sorter =
            outputs.copy_to.as_deref().map(|folder| Sorter::new(folder, inputs, self.labels())).transpose()?;
        let mut report = outputs.report.as_ref().map(|path| (path, Report::new(self)));
        let (mut tally, left_out) = (Tally::new(self), loader.left_out());

        with_table(outputs.csv.as_deref(), |mut table| {
            for batch in loader.batches_of(inputs) {
                let batch = batch?;
                let predictions = self.classify(&batch, control)?;
                tally.add(&batch, &predictions);
                table.as_mut().map(|table| table.add(&batch, &predictions)).transpose()?;
                sorter.as_mut().map(|sorter| sorter.add(&batch, &predictions)).transpose()?;
                report.iter_mut().for_each(|(_, report)| report.add(&batch, &predictions));
                each(&batch, &predictions)?;
            }
            Ok(())
        })?;
        tally.left_out = loader.left_out() - left_out;
        if tally.has_only_foreign_labels() {
            control.note("the input's labels are not the rule's, so the two are not compared");
        }
        sorter.inspect(|sorter| sorter.warn(control));
        report.map(|(path, report)| report.save(path)).transpose()?;
        Ok(tally)
    }
}

/// Writes the CSV of `id,label,probability` that [`Outputs::csv`] holds, for scenes that are in memory.
pub fn write_predictions(dataset: &Dataset, predictions: &[Prediction], mut out: impl std::io::Write) -> Result<()> {
    let mut table = Table::new(Path::new("the predictions"), &mut out)?;
    table.add(dataset, predictions)?;
    Ok(table.flush()?)
}

/// Runs `work` with a table that replaces the file at `path` only if all goes well.
fn with_table(path: Option<&Path>, work: impl FnOnce(Option<&mut Table<'_>>) -> Result<()>) -> Result<()> {
    let Some(path) = path else { return work(None) };
    let mut failure: Option<Error> = None;
    let written = write_atomic_with(path, |out| {
        let mut table = Table::new(path, out)?;
        failure = work(Some(&mut table)).err();
        if failure.is_some() { Err(std::io::ErrorKind::Other.into()) } else { table.flush() }
    });
    failure.map_or_else(|| Ok(written?), Err)
}
