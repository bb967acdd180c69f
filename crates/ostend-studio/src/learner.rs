//! The thread that keeps the rule, its predictions and its questions up to date.

use std::sync::Arc;
use std::time::{Duration, Instant};

use ostend::{Control, LearnOptions, Result, Rule, RuleOptions, StopReason};

use crate::lesson::{Lesson, Materials};
use crate::session::{Session, by_label};
use crate::shared::Shared;
use crate::verdict::{Outcome, Verdict, words_of};

/// How long a search may take before its best rule so far is shown.
const GLANCE: Duration = Duration::from_millis(100);
/// How long it then goes on, unless the user set a limit.
const PATIENCE: Duration = Duration::from_secs(20);
/// How often answers are shown while a rule looks at one photo after another.
const INSTALMENT: Duration = Duration::from_millis(500);
const QUESTIONS: usize = 6;
/// What to forbid, in turn, until a learnt rule holds the examples that a typed one refers to.
const TO_KEEP_EXAMPLES: [&[&str]; 3] = [&[], &["shows", "odd"], &["shows", "likeness"]];

struct Job<'a> {
    shared: &'a Shared,
    revision: u64,
    lesson: u64,
    typed: Option<(String, Result<RuleOptions>)>,
    /// The finished rule for the same labels and settings, if only more images have been read since.
    earlier: Option<Arc<Rule>>,
    control: Control,
}

pub fn run(shared: &Shared) {
    let mut done = 0;
    while let Some((job, materials)) = next_job(shared, done) {
        done = job.revision;
        if let Err(error) = materials.lesson().and_then(|lesson| job.work(&lesson)) {
            job.publish(Outcome { error: Some(error.to_string()), ..Outcome::default() });
        }
    }
}

fn next_job(shared: &Shared, done: u64) -> Option<(Job<'_>, Materials)> {
    let mut session = shared.session_when(|session| session.revision > done);
    if shared.life.is_cancelled() {
        return None;
    }
    session.search = Control::new();
    let Session { revision, lesson, outcome, notebook, .. } = &*session;
    let earlier = outcome.verdict.as_ref().filter(|_| outcome.lesson == *lesson && !outcome.is_provisional);
    let typed = notebook.notes().typed.clone().filter(|_| notebook.notes().classes.is_empty());
    let job = Job {
        shared,
        revision: *revision,
        lesson: *lesson,
        typed: typed.map(|text| (text, shared.rule_options(&session))),
        earlier: earlier.map(|it| it.rule.clone()),
        control: session.search.clone(),
    };
    Some((job, shared.materials(&session)))
}

impl Job<'_> {
    /// Says whether this job is still the latest.
    fn publish(&self, outcome: Outcome) -> bool {
        self.shared.change(|session| {
            // Checked under the lock, so that no rule for old labels shows after a newer label.
            if !self.control.is_cancelled() {
                let labels = outcome.verdict.as_ref().map_or(0, |it| it.examples.len());
                session.forecasts.retain(|&count, _| count < labels);
                session.forecasts.extend(outcome.verdict.as_ref().and_then(|it| Some((labels, it.rule.expected()?))));
                session.outcome = Arc::new(Outcome { revision: self.revision, lesson: self.lesson, ..outcome });
            }
            session.revision == self.revision
        })
    }

    fn work(&self, lesson: &Lesson) -> Result<()> {
        let (scenes, options) = (&lesson.scenes, &lesson.options);
        let given = match (&self.earlier, &self.typed) {
            (Some(rule), _) if options.pool.is_none() => Some(rule.clone()),
            (_, Some((text, reading))) if !scenes.is_empty() => {
                Some(self.parse(text, reading.as_ref().map_err(|it| ostend::Error::input(it.to_string()))?, lesson)?)
            }
            _ => None,
        };
        if given.is_some() || !lesson.can_be_learnt() {
            let verdict = given.map(|rule| self.judge(rule, lesson, self.earlier.is_none())).transpose()?;
            self.publish(Outcome { verdict, ..Outcome::default() });
            return Ok(());
        }

        let limit = options.time_limit.unwrap_or(PATIENCE);
        for is_first in [true, false] {
            let mut options = options.clone();
            options.time_limit = Some(if is_first { GLANCE.min(limit) } else { limit });
            options.hasty = is_first && scenes.are_whole_photos() && !options.inspect;
            let rule = match self.learn(lesson, &options) {
                // Odd spots may be all that is allowed.
                Err(_) if options.hasty => continue,
                rule => rule?,
            };
            let verdict = self.judge(rule, lesson, is_first && !options.hasty)?;
            let mut stops = verdict.summary.concepts.iter().filter_map(|it| Some(it.diagnosis.as_ref()?.stop));
            let is_cut_short = is_first && GLANCE < limit && stops.any(|stop| stop == StopReason::TimeLimit);
            let is_provisional = options.hasty || is_cut_short;
            let is_latest = self.publish(Outcome { is_provisional, verdict: Some(verdict), ..Outcome::default() });
            // With a pool, images that were read meanwhile call for a search of their own.
            if !is_provisional || !(is_latest || options.pool.is_none()) {
                break;
            }
        }
        Ok(())
    }

    fn learn(&self, lesson: &Lesson, options: &LearnOptions) -> Result<Arc<Rule>> {
        let rule = Arc::new(ostend::learn(&lesson.scenes.select(&lesson.examples), options, &self.control)?);
        self.control.check()?;
        if (is_of_photos(lesson) || options.inspect) && !options.hasty {
            self.shared.session().learnt = Some(rule.clone());
        }
        Ok(rule)
    }

    /// A typed rule about photos, or a checklist, is a correction of the learnt one.
    fn parse(&self, text: &str, reading: &RuleOptions, lesson: &Lesson) -> Result<Arc<Rule>> {
        let mut parsed = Rule::parse(text, reading);
        let corrects = (is_of_photos(lesson) || lesson.options.inspect) && lesson.can_be_learnt();
        for forbidden in
            TO_KEEP_EXAMPLES.iter().take(if lesson.scenes.are_whole_photos() { 3 } else { 1 }).filter(|_| corrects)
        {
            let (mut options, mut reading) = (lesson.options.clone(), reading.clone());
            options.forbid.extend(forbidden.iter().map(ToString::to_string));
            options.time_limit = options.time_limit.or(Some(PATIENCE));
            let Ok(learnt) = self.learn(lesson, &options) else { continue };
            reading.from = Some(Rule::clone(&learnt));
            parsed = Rule::parse(text, &reading);
            if parsed.is_ok() {
                break;
            }
        }
        let mut rule = parsed?;
        lesson.options.score_threshold.map(|threshold| rule.set_score_threshold(threshold)).transpose()?;
        Ok(rule.into())
    }

    /// With `by_degrees`, answers that are slow to come are shown as they do.
    fn judge(&self, rule: Arc<Rule>, lesson: &Lesson, by_degrees: bool) -> Result<Verdict> {
        let (scenes, summary) = (&lesson.scenes, rule.summary());
        let mut words = Vec::new();
        for word in summary.concepts.iter().flat_map(|it| words_of(&it.shown.rule)) {
            let known = lesson.forbiddable.iter().find(|it| *it == word && !words.contains(*it));
            words.extend(known.cloned());
        }
        let mut verdict = Verdict {
            rule,
            summary,
            is_typed: self.typed.is_some(),
            words,
            positions: lesson.positions.clone(),
            labels: scenes.labels().to_vec(),
            examples: lesson.examples.clone(),
            predictions: Vec::new(),
            questions: Vec::new(),
        };
        if by_degrees && verdict.rule.reads_photos() {
            let (mut shown, all) = (Instant::now(), Vec::from_iter(0..scenes.len()));
            for few in all.chunks(2 * rayon::current_num_threads()) {
                verdict.predictions.extend(verdict.rule.classify(&scenes.select(few), &self.control)?);
                if shown.elapsed() > INSTALMENT {
                    self.publish(Outcome {
                        is_provisional: true,
                        verdict: Some(verdict.clone()),
                        ..Outcome::default()
                    });
                    shown = Instant::now();
                }
            }
        } else {
            verdict.predictions = verdict.rule.classify(scenes, &self.control)?;
        }

        let mut unlabelled = by_label(scenes).1;
        if lesson.options.inspect {
            // Comparing photos with a checklist's is too slow to do for all again.
            let confidence = |&at: &usize| verdict.predictions[at].confidence();
            ostend_base::sort_by(&mut unlabelled, |a, b| confidence(a).total_cmp(&confidence(b)));
            unlabelled.truncate(QUESTIONS);
        }
        if !unlabelled.is_empty() && !verdict.is_typed {
            verdict.questions = verdict.rule.suggest(&scenes.select(&unlabelled), QUESTIONS, &self.control)?;
            verdict.questions.iter_mut().for_each(|it| it.position = lesson.positions[unlabelled[it.position]]);
        }
        Ok(verdict)
    }
}

fn is_of_photos(lesson: &Lesson) -> bool {
    lesson.scenes.extractor().is_some_and(|it| it.named_objects().is_some())
}
