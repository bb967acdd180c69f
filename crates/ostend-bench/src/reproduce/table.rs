//! A measured table, as data and as Markdown.

use std::fmt;

use serde::Serialize;

use super::catalogue::{Cell, Design, Experiment};
use super::journal::Journal;
use super::trial::Trial;

const VERSION: u64 = 1;
const MEDIAN: &str = "median of CURI's splits";

/// One of the papers' tables, measured again. It prints as Markdown.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Table {
    version: u64,
    /// Its name on the command line, and that of its files.
    pub name: String,
    /// What it shows.
    pub title: String,
    /// The headings of the figures in a row.
    pub columns: Vec<String>,
    /// Its rows; none if its data is missing.
    pub rows: Vec<TableRow>,
    /// How to read it, and where it differs from the paper.
    pub notes: Vec<String>,
    #[serde(skip)]
    decimals: usize,
}

/// A row of a [`Table`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TableRow {
    /// Its heading.
    pub name: String,
    /// One for each column.
    pub cells: Vec<TableCell>,
}

/// A figure over seeds, with the paper's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TableCell {
    /// The figure of each seed that has one.
    pub values: Vec<f64>,
    /// Their mean, if there are any.
    pub mean: Option<f64>,
    /// Their sample standard deviation, if there are several.
    pub deviation: Option<f64>,
    /// The paper's figure, if it has one.
    pub published: Option<f64>,
}

impl TableCell {
    fn new(values: Vec<f64>, published: Option<f64>) -> Self {
        let count = values.len() as f64;
        let mean = (!values.is_empty()).then(|| values.iter().sum::<f64>() / count);
        let spread =
            |mean: f64| (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
        Self { deviation: mean.filter(|_| values.len() > 1).map(spread), mean, values, published }
    }

    /// A cell stays blank until all its trials have run for all seeds, so that no mean is over fewer than it says.
    fn measured(cell: &Cell, journal: &Journal, seeds: u64) -> Self {
        let over_seeds = |trial: &Trial| {
            let runs: Vec<_> = (0..seeds).map(|seed| journal.get(trial, seed)).collect::<Option<_>>()?;
            Some(Self::new(runs.iter().filter_map(|run| run.get(&cell.measure).copied()).collect(), cell.published))
        };
        let candidates: Vec<Self> = cell.trials.iter().map(over_seeds).collect::<Option<_>>().unwrap_or_default();
        let best = candidates.into_iter().reduce(|best, next| if next.mean > best.mean { next } else { best });
        best.unwrap_or_else(|| Self::new(Vec::new(), cell.published))
    }

    /// For each seed, the median over the cells.
    fn median(cells: &[&Self], seeds: u64) -> Self {
        let is_whole = cells.iter().all(|cell| cell.values.len() as u64 == seeds);
        let of_seed = |seed: u64| median(cells.iter().map(|cell| cell.values[seed as usize]).collect());
        let published = cells.iter().map(|cell| cell.published).collect::<Option<_>>().map(median);
        Self::new((0..seeds).filter(|_| is_whole).map(of_seed).collect(), published)
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    ostend_base::sort_by(&mut values, f64::total_cmp);
    f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
}

impl Table {
    pub(super) fn new(experiment: &Experiment, design: &Design, journal: &Journal, seeds: u64) -> Self {
        let measured = |cells: &[Cell]| cells.iter().map(|cell| TableCell::measured(cell, journal, seeds)).collect();
        let mut rows: Vec<_> =
            design.rows.iter().map(|row| TableRow { name: row.name.clone(), cells: measured(&row.cells) }).collect();
        let splits: Vec<_> =
            rows.iter().zip(&design.rows).filter(|(_, row)| row.is_split).map(|(row, _)| row).collect();
        if splits.len() > 1 {
            let median = |at| TableCell::median(&splits.iter().map(|row| &row.cells[at]).collect::<Vec<_>>(), seeds);
            let cells = (0..design.columns.len()).map(median).collect();
            rows.push(TableRow { name: MEDIAN.to_owned(), cells });
        }

        let spread =
            if seeds > 1 { format!("Mean ± standard deviation over {seeds} seeds") } else { "One seed".into() };
        let has_published = rows.iter().flat_map(|row| &row.cells).any(|cell| cell.published.is_some());
        let key = format!("{spread}{}.", if has_published { "; published figures in brackets" } else { "" });
        let notes = (!rows.is_empty()).then_some(key).into_iter().chain(design.notes.iter().cloned()).collect();
        let (name, title, columns) = (experiment.name.into(), experiment.title.into(), design.columns.clone());
        Self { version: VERSION, name, title, columns, rows, notes, decimals: design.decimals }
    }

    fn text(&self, cell: &TableCell) -> String {
        let decimals = self.decimals;
        let mean = cell.mean.map_or("–".to_owned(), |mean| format!("{mean:.decimals$}"));
        let deviation = cell.deviation.map(|deviation| format!(" ± {deviation:.decimals$}"));
        let published = cell.published.map(|published| format!(" ({published:.decimals$})"));
        [Some(mean), deviation, published].into_iter().flatten().collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "## {}\n", self.title)?;
        if !self.rows.is_empty() {
            let mut lines = vec![[String::new()].into_iter().chain(self.columns.iter().cloned()).collect::<Vec<_>>()];
            for row in &self.rows {
                lines.push([row.name.clone()].into_iter().chain(row.cells.iter().map(|it| self.text(it))).collect());
            }
            let width = |at: usize| lines.iter().map(|line| line[at].chars().count()).max().unwrap_or_default();
            let widths: Vec<usize> = (0..=self.columns.len()).map(width).collect();
            lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
            for line in lines {
                line.iter().zip(&widths).try_for_each(|(text, width)| write!(f, "| {text:width$} "))?;
                writeln!(f, "|")?;
            }
            writeln!(f)?;
        }
        writeln!(f, "{}", self.notes.join("\n"))
    }
}
