//! Scoring the learner on a suite.

use std::path::Path;

use cpu_time::ProcessTime;
use ostend_scene::{Suite, SuiteTask};
use ostend_search::StopReason;
use serde::Serialize;

use crate::rule::agree;
use crate::{Control, Error, LearnOptions, Loader, Result, Tally, learn};

/// How many bins of equal width the calibration error is taken over.
const BINS: usize = 10;

/// How the learner did on a suite. Scores are means over its tasks, from 0 to 100.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The balanced accuracy of each task's best rule, fitting or not.
    pub balanced_accuracy: f64,
    /// The same, with chance for a task whose rule does not fit its examples.
    pub acc_all: f64,
    /// The same, over the tasks whose rules fit; 0 if none does.
    pub acc_solved: f64,
    /// The share of tasks whose rules fit.
    pub solved: f64,
    /// The expected calibration error of `probability` over all query scenes, in 10 bins, from 0 to 1.
    pub calibration_error: f64,
    /// The mean CPU time of learning a task, on all threads, without reading or extraction.
    pub cpu_seconds: f64,
    /// Each task, in order of name.
    pub tasks: Vec<TaskScore>,
}

/// How the learner did on one task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TaskScore {
    /// The task's name.
    pub name: String,
    /// The rule in the readable form.
    pub rule: String,
    /// Its balanced accuracy on the query scenes, from 0 to 100.
    pub balanced_accuracy: f64,
    /// What guessing would score.
    pub chance: f64,
    /// Whether it fits every example.
    pub solved: bool,
    /// Why the search ended.
    pub stop: StopReason,
    /// The work spent, in the units of the budget.
    pub work: u64,
    /// The CPU time of learning it.
    pub cpu_seconds: f64,
}

/// Learns each task of a suite from `support/`, and scores its rule on `query/`.
///
/// Tasks run one after another, so that each has its own time limit and CPU time. The loader's [`Control`] hears of
/// progress.
pub fn evaluate(suite: impl AsRef<Path>, loader: &Loader, options: &LearnOptions) -> Result<Evaluation> {
    let suite = Suite::open(suite.as_ref())?;
    suite.tasks.iter().try_for_each(|task| task.query().map(drop))?;
    let (control, total) = (&loader.control, suite.tasks.len() as u64);
    let mut calibration = Calibration::default();
    let mut tasks = Vec::new();
    for task in &suite.tasks {
        control.progress("evaluating", tasks.len() as u64, Some(total));
        tasks.push(score(task, loader, options, &control.without_progress(), &mut calibration)?);
    }
    control.progress("evaluating", total, Some(total));

    let solved = || tasks.iter().filter(|task| task.solved);
    Ok(Evaluation {
        balanced_accuracy: mean(tasks.iter().map(|task| task.balanced_accuracy)),
        acc_all: mean(tasks.iter().map(|task| if task.solved { task.balanced_accuracy } else { task.chance })),
        acc_solved: mean(solved().map(|task| task.balanced_accuracy)),
        solved: 100.0 * solved().count() as f64 / tasks.len() as f64,
        calibration_error: calibration.error(),
        cpu_seconds: mean(tasks.iter().map(|task| task.cpu_seconds)),
        tasks,
    })
}

fn score(
    task: &SuiteTask,
    loader: &Loader,
    options: &LearnOptions,
    control: &Control,
    calibration: &mut Calibration,
) -> Result<TaskScore> {
    let examples = loader.read_examples(&task.support)?;
    let start = ProcessTime::try_now()?;
    let rule = learn(&examples, options, control)?;
    let cpu_seconds = start.try_elapsed()?.as_secs_f64();
    control.check()?;

    let query = loader.read(task.query()?)?;
    let predictions = rule.classify(&query, control)?;
    let mut tally = Tally::new(&rule);
    tally.add(&query, &predictions);
    let unlabelled =
        || Error::input(format!("{}: has none of the task's labels, so it cannot be scored", query.name()));
    let accuracy = tally.balanced_accuracy().filter(|_| !tally.has_only_foreign_labels()).ok_or_else(unlabelled)?;
    for (prediction, given) in predictions.iter().zip(query.labels()) {
        let Some(given) = given else { continue };
        let subject = if rule.has_classes() { prediction.label.clone() } else { Some(rule.concepts[0].label()) };
        calibration.add(prediction.probability, subject.is_some_and(|label| agree(&label, given)));
    }

    let diagnoses = || rule.concepts.iter().filter_map(|concept| concept.diagnosis.as_ref());
    Ok(TaskScore {
        name: task.name.clone(),
        rule: rule.to_string(),
        balanced_accuracy: 100.0 * accuracy,
        chance: 100.0 / rule.labels().len() as f64,
        solved: diagnoses().all(|found| found.misses.is_empty()),
        stop: diagnoses().map(|it| it.stop).find(|&stop| stop != StopReason::Settled).unwrap_or(StopReason::Settled),
        work: diagnoses().map(|found| found.work).sum(),
        cpu_seconds,
    })
}

fn mean(numbers: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = numbers.fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0));
    sum / f64::max(count, 1.0)
}

#[derive(Default)]
struct Calibration {
    /// For each bin, the sum of probability less outcome.
    gaps: [f64; BINS],
    scenes: u64,
}

impl Calibration {
    fn add(&mut self, probability: f64, came_true: bool) {
        self.gaps[((probability * BINS as f64) as usize).min(BINS - 1)] += probability - f64::from(came_true);
        self.scenes += 1;
    }

    fn error(&self) -> f64 {
        self.gaps.iter().map(|gap| gap.abs()).sum::<f64>() / self.scenes.max(1) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::Calibration;

    #[test]
    fn calibration_weighs_each_bins_gap_by_its_scenes() {
        let mut calibration = Calibration::default();
        // Right on average in one bin, and a half off in the other.
        [true, true, true, false].into_iter().for_each(|outcome| calibration.add(0.75, outcome));
        [true, false, true, false].into_iter().for_each(|outcome| calibration.add(1.0, outcome));
        assert_eq!(calibration.error(), 0.25);
    }
}
