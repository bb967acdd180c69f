//! Scoring the learner on a suite.

use std::borrow::Cow;
use std::path::Path;

use cpu_time::ProcessTime;
use ostend_scene::{Suite, SuiteTask};
use ostend_search::StopReason;
use serde::{Deserialize, Serialize};

use crate::rule::agree;
use crate::{Control, Dataset, Error, LearnOptions, Loader, Result, Tally, learn};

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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    let tasks = suite_tasks(suite)?;
    tasks.iter().try_for_each(|task| task.query().map(drop))?;
    let (control, total) = (&loader.control, tasks.len() as u64);
    let mut outcomes = Vec::new();
    for task in &tasks {
        control.progress("evaluating", outcomes.len() as u64, Some(total));
        let (examples, query) = (loader.read_examples(&task.support)?, loader.read(task.query()?)?);
        outcomes.push(evaluate_task(&task.name, &examples, &query, options, &control.without_progress())?);
    }
    control.progress("evaluating", total, Some(total));
    Ok(Evaluation::of(outcomes))
}

/// The tasks of a suite, in order of name.
pub fn suite_tasks(suite: impl AsRef<Path>) -> Result<Vec<SuiteTask>> {
    Ok(Suite::open(suite.as_ref())?.tasks)
}

/// One task's part in an [`Evaluation`]. It serialises, to pass between machines that run one version of Ostend.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TaskOutcome {
    score: TaskScore,
    calibration: Calibration,
}

impl Evaluation {
    /// The evaluation of tasks that [`evaluate_task`] scored.
    pub fn of(outcomes: Vec<TaskOutcome>) -> Self {
        let mut calibration = Calibration::default();
        outcomes.iter().for_each(|outcome| calibration.merge(&outcome.calibration));
        let tasks: Vec<_> = outcomes.into_iter().map(|outcome| outcome.score).collect();
        let solved = || tasks.iter().filter(|task| task.solved);
        Self {
            balanced_accuracy: mean(tasks.iter().map(|task| task.balanced_accuracy)),
            acc_all: mean(tasks.iter().map(|task| if task.solved { task.balanced_accuracy } else { task.chance })),
            acc_solved: mean(solved().map(|task| task.balanced_accuracy)),
            solved: 100.0 * solved().count() as f64 / tasks.len().max(1) as f64,
            calibration_error: calibration.error(),
            cpu_seconds: mean(tasks.iter().map(|task| task.cpu_seconds)),
            tasks,
        }
    }
}

/// Learns one task from `examples`, and scores its rule on `query`, which is never part of a default pool.
pub fn evaluate_task(
    name: &str,
    examples: &Dataset,
    query: &Dataset,
    options: &LearnOptions,
    control: &Control,
) -> Result<TaskOutcome> {
    let mut examples = Cow::Borrowed(examples);
    if let Some(source) = examples.source.clone() {
        examples.to_mut().source = Some(source.without(query).into());
    }
    let start = ProcessTime::try_now()?;
    let rule = learn(&examples, options, control)?;
    let cpu_seconds = start.try_elapsed()?.as_secs_f64();
    control.check()?;

    let predictions = rule.classify(query, control)?;
    let mut calibration = Calibration::default();
    let mut tally = Tally::new(&rule);
    tally.add(query, &predictions);
    let unlabelled =
        || Error::input(format!("{}: has none of the task's labels, so it cannot be scored", query.name()));
    let accuracy = tally.balanced_accuracy().filter(|_| !tally.has_only_foreign_labels()).ok_or_else(unlabelled)?;
    for (prediction, given) in predictions.iter().zip(query.labels()) {
        let Some(given) = given else { continue };
        let subject = if rule.has_classes() { prediction.label.clone() } else { Some(rule.concepts[0].label()) };
        calibration.add(prediction.probability, subject.is_some_and(|label| agree(&label, given)));
    }

    let diagnoses = || rule.concepts.iter().filter_map(|concept| concept.diagnosis.as_ref());
    let score = TaskScore {
        name: name.to_owned(),
        rule: rule.to_string(),
        balanced_accuracy: 100.0 * accuracy,
        chance: 100.0 / rule.labels().len() as f64,
        solved: diagnoses().all(|found| found.misses.is_empty()),
        stop: diagnoses().map(|it| it.stop).find(|&stop| stop != StopReason::Settled).unwrap_or(StopReason::Settled),
        work: diagnoses().map(|found| found.work).sum(),
        cpu_seconds,
    };
    Ok(TaskOutcome { score, calibration })
}

fn mean(numbers: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = numbers.fold((0.0, 0.0), |(sum, count), number| (sum + number, count + 1.0));
    sum / f64::max(count, 1.0)
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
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

    fn merge(&mut self, other: &Self) {
        self.gaps.iter_mut().zip(other.gaps).for_each(|(gap, other)| *gap += other);
        self.scenes += other.scenes;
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
