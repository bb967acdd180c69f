//! The thread that keeps the rule, its predictions and its questions up to date.

use std::sync::Arc;
use std::time::Duration;

use ostend::{Control, Dataset, Label, LearnOptions, Result, Rule, RuleOptions, StopReason};

use crate::session::{Outcome, Snapshot, Verdict, by_label};
use crate::shared::Shared;

/// How long a search may take before its best rule so far is shown.
const GLANCE: Duration = Duration::from_millis(100);
/// How long it then goes on, unless the user set a limit.
const PATIENCE: Duration = Duration::from_secs(20);
const QUESTIONS: usize = 6;

struct Job {
    revision: u64,
    snapshot: Snapshot,
    learning: LearnOptions,
    typed: Option<(String, RuleOptions)>,
    control: Control,
}

pub fn run(shared: &Shared) {
    let mut done = 0;
    while let Some(job) = next_job(shared, done) {
        done = job.revision;
        let (revision, control) = (job.revision, job.control.clone());
        let publish = |outcome: Outcome| {
            shared.change(|session| {
                // Checked under the lock, so that no rule for old labels shows after a newer label.
                if !control.is_cancelled() {
                    session.outcome = Arc::new(Outcome { revision, ..outcome });
                }
                session.revision == revision
            })
        };
        if let Err(error) = job.work(&publish) {
            publish(Outcome { error: Some(error.to_string()), ..Outcome::default() });
        }
    }
}

fn next_job(shared: &Shared, done: u64) -> Option<Job> {
    let mut session = shared.session_when(|session| session.revision > done);
    if shared.life.is_cancelled() {
        return None;
    }
    session.search = Control::new();
    Some(Job {
        revision: session.revision,
        snapshot: session.snapshot(),
        learning: shared.learn_options(&session),
        typed: session.notebook.notes().typed.clone().map(|text| (text, shared.rule_options(&session))),
        control: session.search.clone(),
    })
}

impl Job {
    /// `publish` says whether this job is still the latest.
    fn work(mut self, publish: &dyn Fn(Outcome) -> bool) -> Result<()> {
        let scenes = self.snapshot.dataset()?;
        let (labelled, unlabelled) = by_label(&scenes);
        if let Some((text, options)) = self.typed.as_ref().filter(|_| !scenes.is_empty()) {
            let mut rule = Rule::parse(text, options)?;
            self.learning.score_threshold.map(|threshold| rule.set_score_threshold(threshold)).transpose()?;
            publish(Outcome { verdict: Some(self.judge(rule, &scenes, &Dataset::default())?), ..Outcome::default() });
            return Ok(());
        }
        if !scenes.labels().contains(&Some(Label::Truth(true))) {
            publish(Outcome::default());
            return Ok(());
        }

        let (examples, unlabelled) = (scenes.select(&labelled), scenes.select(&unlabelled));
        if self.learning.pool.is_none() && scenes.detailed_scenes().iter().any(|scene| !scene.objects.is_empty()) {
            self.learning.pool = Some(scenes.clone());
        }
        let limit = self.learning.time_limit.unwrap_or(PATIENCE);
        for time in [GLANCE.min(limit), limit] {
            self.learning.time_limit = Some(time);
            let rule = ostend::learn(&examples, &self.learning, &self.control)?;
            self.control.check()?;
            let verdict = self.judge(rule, &scenes, &unlabelled)?;
            let stop = verdict.summary.diagnosis.as_ref().map(|diagnosis| diagnosis.stop);
            let is_provisional = time < limit && stop == Some(StopReason::TimeLimit);
            let is_latest = publish(Outcome { is_provisional, verdict: Some(verdict), ..Outcome::default() });
            if !(is_provisional && is_latest) {
                break;
            }
        }
        Ok(())
    }

    fn judge(&self, rule: Rule, scenes: &Dataset, unlabelled: &Dataset) -> Result<Verdict> {
        let predictions = rule.classify(scenes, &self.control)?;
        let questions = (!unlabelled.is_empty()).then(|| rule.suggest(unlabelled, QUESTIONS, &self.control));
        Ok(Verdict {
            summary: rule.summary().concepts.swap_remove(0),
            is_typed: self.typed.is_some(),
            positions: self.snapshot.positions.clone(),
            labels: scenes.labels().to_vec(),
            predictions,
            questions: questions.transpose()?.unwrap_or_default(),
            rule,
        })
    }
}
