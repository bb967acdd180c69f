//! Rules about objects that are found by name.

use ostend_base::ErrorKind;
use ostend_bayes::statistics::quantile;
use ostend_lang::relational::Percept;
use ostend_scene::SceneSet;
use ostend_vision::Batch;
use ostend_vision::sight::{LOWEST_SCORE, dot};

use super::searched::{finish, own_percepts, perceive, perceived};
use super::{Allowed, Study};
use crate::learn::{Learnt, search};
use crate::photos::{BELIEVED, Memory, Thresholds};
use crate::rule::CROPPED;
use crate::{Control, Dataset, Extractor, LearnOptions, Result, Vocabulary};

/// Before the labels are asked, a name's threshold is this share of what its clear boxes score.
const USUAL_SHARE: f32 = 0.2;
/// What a name's threshold is multiplied by, in the order of trying.
const FACTORS: [f32; 3] = [0.6, 1.6, 2.5];
/// By how many nats another threshold must explain the labels better.
const PREFERENCE: f64 = 1.0;
/// Up to this many names, each box is also asked whether it shows one of them rather than another.
const MOST_CONTRASTED: usize = 4;

/// Objects are tried unasked if whole photos promise less than this, and there are this many examples of each label.
const POOR: f64 = 75.0;
const ENOUGH: usize = 5;
/// How many names are tried then, and from which cosine two phrases are names of one thing.
const TRIED: usize = 3;
const SYNONYMS: f32 = 0.87;
/// What having tried them costs, in nats.
const UNASKED: f64 = 2.0;

pub(in crate::learn) fn with_objects(
    examples: &Dataset,
    names: &[String],
    options: &LearnOptions,
    control: &Control,
) -> Result<Learnt> {
    let (mut percepts, allowed) = (own_percepts(examples, options)?, Allowed::of(options));
    // OWL-ViT misses small things, which SigLIP still sees on the crop of what carries them.
    let is_relational = options.vocabulary_with(options.model.as_ref())? == Vocabulary::Relational;
    if names.len() <= MOST_CONTRASTED && allowed.allows("shows") && is_relational {
        let names: Vec<&String> = names.iter().filter(|it| allowed.allows(it)).collect();
        let pairs = (0..names.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier)));
        percepts.extend(
            pairs.map(|(a, b)| {
                (Percept::Shows { phrases: vec![names[a].clone()], against: vec![names[b].clone()] }, true)
            }),
        );
    }
    with_percepts(examples, names, &percepts, f64::NEG_INFINITY, options, control)
}

/// Other thresholds are tried only if the usual ones have more evidence than `to_beat`.
fn with_percepts(
    examples: &Dataset,
    names: &[String],
    percepts: &[(Percept, bool)],
    to_beat: f64,
    options: &LearnOptions,
    control: &Control,
) -> Result<Learnt> {
    if let Some(threshold) = options.score_threshold {
        let (seen, options) = perceived(examples, options, &|it| perceive(it, percepts, CROPPED * threshold, control))?;
        return finish(search::search(&seen, &options, false, control)?, Memory::default(), examples, control);
    }
    let usual = usual_thresholds(examples, names);
    // Cropped once, down to the lowest threshold that is tried, and then put back on the detector's own scale.
    let back = Thresholds(usual.0.iter().map(|(name, it)| (name.clone(), 1.0 - it)).collect());
    let crop =
        |it: &Dataset| Ok(levelled(&perceive(&levelled(it, &usual), percepts, CROPPED * BELIEVED, control)?, &back));
    let (seen, mut options) = perceived(examples, options, &crop)?;
    let tries = 1 + names.len() * FACTORS.len();
    options.budget = options.budget.map(|it| it.div_ceil(tries as u64));
    options.time_limit = options.time_limit.map(|it| it / tries as u32);
    let attempt = |thresholds: Thresholds, done: usize| {
        control.progress("searching", done as u64, Some(tries as u64));
        let options =
            LearnOptions { pool: options.pool.as_ref().map(|it| levelled(it, &thresholds)), ..options.clone() };
        search::search(&levelled(&seen, &thresholds), &options, true, &control.without_progress())
            .map(|it| (it, thresholds))
    };
    let mut best = attempt(usual.clone(), 0)?;
    let tuned = if best.0.evidence > to_beat { names } else { &[] };
    let changes = tuned.iter().flat_map(|name| FACTORS.map(|factor| (name, factor)));
    for (done, (name, factor)) in changes.enumerate().take_while(|_| !control.is_cancelled()) {
        let mut thresholds = best.1.clone();
        thresholds.0.insert(name.clone(), rounded(usual.0[name] * factor));
        let other = attempt(thresholds, done + 1)?;
        if other.0.evidence > best.0.evidence + PREFERENCE {
            best = other;
        }
    }
    control.progress("searching", tries as u64, Some(tries as u64));
    finish(best.0, Memory { thresholds: best.1, ..Memory::default() }, examples, control)
}

fn levelled(dataset: &Dataset, thresholds: &Thresholds) -> Dataset {
    let mut levelled = dataset.clone();
    let SceneSet { schema, scenes, .. } = levelled.set_mut();
    thresholds.level(schema, scenes);
    levelled
}

pub(in crate::learn) fn usual_thresholds(examples: &Dataset, names: &[String]) -> Thresholds {
    Thresholds(names.iter().map(|name| (name.clone(), usual_threshold(examples, name))).collect())
}

/// What a name's clear boxes score is the upper quartile of its best score in each photo.
fn usual_threshold(examples: &Dataset, name: &str) -> f32 {
    let place =
        examples.schema().position("class").and_then(|at| Some((at, examples.schema().attributes[at].position(name)?)));
    let of_name = |it: &&ostend_scene::Object| place.is_some_and(|(at, value)| it.value(at).position() == Some(value));
    let best = examples
        .detailed_scenes()
        .iter()
        .map(|it| it.objects.iter().filter(of_name).map(|it| it.score).fold(0.0, f32::max));
    let mut best: Vec<f64> = best.map(f64::from).collect();
    ostend_base::sort_by(&mut best, f64::total_cmp);
    rounded((USUAL_SHARE * quantile(&best, 0.75).unwrap_or(0.0) as f32).max(2.0 * LOWEST_SCORE))
}

fn rounded(threshold: f32) -> f32 {
    (1000.0 * threshold).round() / 1000.0
}

pub(super) fn are_worth_trying(whole: &Learnt, study: &Study<'_>) -> bool {
    let is_enough = study.labels.chunk_by(|a, b| a == b).all(|group| group.len() >= ENOUGH);
    is_enough && study.has_phrases() && whole.rule.expected.is_some_and(|it| it.accuracy < POOR)
}

/// The rule about the things that the examples show most; `None` if OWL-ViT cannot be had.
pub(super) fn tried(
    study: &Study<'_>,
    whole: &Learnt,
    options: &LearnOptions,
    control: &Control,
) -> Result<Option<Learnt>> {
    let names = things(study);
    control.note(format_args!(
        "whole photos explain the labels poorly, so objects are tried too: {}; --forbid objects leaves that out",
        names.join(", ")
    ));
    let (mut examples, sight) = (study.examples.select(&study.positions), study.examples.sight());
    let extractor = Extractor::photos(&names, &sight);
    let batch = Batch { cache: sight.cache(), control: control.clone(), ..Batch::default() };
    // The study has looked at each of these, so each has an image.
    let found = match examples.on_images(|all| batch.extract(&extractor, &Vec::from_iter(all.into_iter().flatten()))) {
        Err(error) if error.kind() == ErrorKind::Extractor => {
            control.warn(format_args!("objects are not tried: {error}"));
            return Ok(None);
        }
        found => found?.set,
    };
    let SceneSet { schema, scenes, .. } = examples.set_mut();
    *schema = found.schema;
    scenes.iter_mut().zip(found.scenes).for_each(|(scene, found)| scene.objects = found.objects);
    let options = LearnOptions { pool: None, ..options.clone() };
    let mut learnt =
        with_percepts(&examples.with_extractor(extractor), &names, &[], whole.evidence, &options, control)?;
    learnt.rule.concepts.iter_mut().flat_map(|it| &mut it.diagnosis).for_each(|it| it.renumber(&study.positions));
    Ok(Some(Learnt { evidence: learnt.evidence - UNASKED, ..learnt }))
}

/// The phrases that describe the examples best, with one for each group of near-synonyms.
fn things(study: &Study<'_>) -> Vec<String> {
    let (fits, width) = (study.scores.descriptions(), study.lexicon.directions.width());
    let row = |at: usize| &study.embeddings[at * width..][..width];
    let (mut ranked, mut chosen): (Vec<usize>, Vec<usize>) = ((0..fits.len()).collect(), Vec::new());
    ostend_base::sort_by(&mut ranked, |&a, &b| fits[b].total_cmp(&fits[a]));
    for at in ranked {
        if chosen.len() < TRIED && chosen.iter().all(|&other| dot(row(at), row(other)) < SYNONYMS) {
            chosen.push(at);
        }
    }
    chosen.into_iter().map(|at| study.lexicon.phrases[at].clone()).collect()
}
