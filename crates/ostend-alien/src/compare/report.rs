//! A comparison as a table to read, and as files.

use std::fmt;
use std::path::Path;

use super::Comparison;
use crate::Result;

impl Comparison {
    /// Writes `scatter.svg`, `trials.svg` and `items.csv` into `folder`, which is made if need be.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).map_err(|error| ostend_scene::Error::writing(folder, &error))?;
        ostend_scene::write_atomic(folder.join("scatter.svg"), self.scatter_plot())?;
        ostend_scene::write_atomic(folder.join("trials.svg"), self.trial_plot())?;
        Ok(ostend_scene::write_atomic_with(folder.join("items.csv"), |out| {
            let mut table = csv::Writer::from_writer(out);
            let headings = ["condition", "trial", "token", "responses", "people"].map(String::from);
            table.write_record(headings.into_iter().chain(self.models.iter().map(|model| inert(model.name()))))?;
            for item in &self.items {
                let names =
                    [inert(&item.condition), inert(&item.trial), item.token.clone(), item.responses.to_string()];
                let shares = std::iter::once(&item.rate).chain(&item.predictions).map(f64::to_string);
                table.write_record(names.into_iter().chain(shares))?;
            }
            table.flush()
        })?)
    }
}

/// A name that a spreadsheet will not run as a formula.
fn inert(name: &str) -> String {
    if name.starts_with(ostend_scene::FORMULA_STARTS) { format!("'{name}") } else { name.to_owned() }
}

/// The scores and ceilings, condition by condition.
impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CEILING: &str = "noise ceiling";
        let shown = |name: &str| name.replace(char::is_control, " ");
        let width = self.models.iter().map(|model| model.name().chars().count()).fold(CEILING.len(), usize::max);
        let row = |f: &mut fmt::Formatter<'_>, name: &str, rs: [&str; 2], likelihood: &str, basis: &str| {
            let rs = if self.experiment.drawn { String::new() } else { format!("{:>13}{:>10}", rs[0], rs[1]) };
            writeln!(f, "{}", format!("  {:width$}{rs}{likelihood:>11}  {basis}", shown(name)).trim_end())
        };
        let figure = |r: Option<f64>| r.map_or("-".into(), |r| format!("{r:.3}"));
        for condition in self.experiment.conditions() {
            let mut scores = self.scores.iter().filter(|score| score.condition == condition).peekable();
            let responses = scores.peek().map_or(0, |score| score.responses);
            let kind = if self.experiment.drawn { "drawings" } else { "answers" };
            writeln!(f, "{} ({responses} {kind})", shown(condition))?;
            row(f, "model", ["per-trial r", "pooled r"], "mean ln P", "")?;
            for score in scores {
                let likelihood = figure(Some(score.log_likelihood));
                row(f, &score.model, [&figure(score.trial_r), &figure(score.pooled_r)], &likelihood, score.basis)?;
            }
            for ceiling in self.ceilings.iter().filter(|ceiling| ceiling.condition == condition) {
                let basis = format!("split-half, {} people", ceiling.people);
                row(f, CEILING, [&figure(ceiling.trial_r), &figure(ceiling.pooled_r)], "", &basis)?;
            }
        }
        Ok(())
    }
}
