//! Learning a checklist from good examples alone.

use ostend_base::evenly;
use ostend_base::words::counted;
use ostend_bayes::inspection::checklist;
use ostend_bayes::rules::{Expectation, Record};
use ostend_lang::Program;
use ostend_lang::relational::{Formula, Layout, Percept, Prepared};
use ostend_scene::{Label, Scene, believed};
use ostend_search::Confusion;

use super::photos::{Standard, usual_thresholds};
use super::{Learnt, forbid, relational};
use crate::photos::{BELIEVED, Memory, Photos};
use crate::rule::{Concept, Hypothesis, Inspection};
use crate::{Control, Dataset, Diagnosis, Error, Example, Expected, LearnOptions, Result, Rule, Vocabulary};

/// Into how many parts the examples are split, so that each is checked by a list from the others.
const FOLDS: usize = 5;
/// The most examples that are checked so.
const HELD_OUT: usize = 200;
/// With no bad example, the shares of faults that a checklist may catch, each as likely.
const CAUGHT: [f64; 3] = [0.5, 0.8, 1.0];

const NO_FAULTS: &str = "Good examples alone cannot show how many faults this catches; the forecast allows for anything from half \
     to all. Run it on a few bad ones, and move the line with --threshold.";

pub(super) fn learn(given: &Dataset, options: &LearnOptions, control: &Control) -> Result<Rule> {
    let (good, bad) = split(given).map_err(|cause| Error::input(format!("{}: {cause}", given.name())))?;
    check(given, options)?;
    let (examples, allows) = (given.select(&good), |word: &str| !options.forbid.iter().any(|it| it == word));
    let names = examples.extractor().and_then(|it| it.named_objects());
    let mut memory = Memory::default();
    let (schema, mut scenes) = (examples.detailed_schema(), examples.detailed_scenes().to_vec());
    if let Some(names) = names.as_ref().filter(|_| options.score_threshold.is_none()) {
        memory.thresholds = usual_thresholds(&examples, names);
        memory.thresholds.level(schema, &mut scenes);
    }
    let usual = if memory.thresholds.is_empty() { examples.usual_threshold() } else { BELIEVED };
    let has_scores = examples.objects().any(|it| it.score < 1.0);
    let scenes = believed(scenes.into(), options.score_threshold.unwrap_or(usual));

    let of_objects = |scenes: &[Scene]| checklist(schema, scenes, names.is_some(), &allows);
    let (mut checks, mut passes) = (of_objects(&scenes), vec![true; scenes.len()]);
    let (folds, all) = (FOLDS.min(scenes.len()), Vec::from_iter(0..scenes.len()));
    let tested = Vec::from_iter(evenly(&all, HELD_OUT).copied());
    for fold in (0..folds).filter(|_| folds > 1) {
        control.check()?;
        let (held, kept): (Vec<_>, Vec<_>) = (0..tested.len()).partition(|at| at % folds == fold);
        let rule = Formula::and(of_objects(&Vec::from_iter(kept.iter().map(|&at| scenes[tested[at]].clone()))));
        let rule = Prepared::new(&rule, schema);
        held.into_iter().for_each(|at| passes[tested[at]] = rule.holds(&scenes[tested[at]]) == Ok(true));
    }
    let mut limits = Vec::new();
    if names.is_some() && (allows("odd") || allows("missing")) {
        let standard = Standard::of(&examples, &allows, &mut memory, control)?;
        standard.failing.iter().for_each(|&at| passes[at] = false);
        checks.extend(standard.checks);
        limits.extend(standard.limit);
    }
    if checks.is_empty() {
        let cure = "give photos, or scenes with objects, and forbid less";
        return Err(Error::input(format!("{}: there is nothing to check; {cure}", given.name())));
    }

    let program = Program::Relational(Formula::and(checks));
    let hypotheses =
        vec![Hypothesis { program, probability: 1.0, confusion: None, shortcut: Vec::new(), separating: None }];
    let concept =
        Concept { class: None, score_threshold: has_scores.then_some(usual), hypotheses, diagnosis: None, hedge: None };
    let mut rule = Learnt::new(vec![concept], &[], &examples, schema, options).rule;
    (rule.inspection, rule.photos) =
        (Some(Inspection { examples: good.len() }), Photos::new(memory, &examples.sight()));
    let of_bad = if bad.is_empty() { Vec::new() } else { rule.classify(&given.select(&bad), control)? };
    let answers = tested.iter().map(|&at| (good[at], passes[at], true)).filter(|_| good.len() > 1);
    let answers =
        answers.chain(bad.iter().zip(of_bad).map(|(&at, it)| (at, it.label == Some(Label::Truth(true)), false)));
    record(&mut rule, given, &Vec::from_iter(answers), limits);
    Ok(rule)
}

/// The positions of the good examples, and of any that are labelled `false`.
fn split(examples: &Dataset) -> Result<(Vec<usize>, Vec<usize>), String> {
    let labels = Vec::from_iter(examples.labels().iter().map(|it| it.clone().map(Label::as_truth_if_any)));
    let mut classes = labels.iter().flatten().filter(|it| matches!(it, Label::Class(_)));
    if let Some((first, other)) = classes.next().and_then(|first| Some((first, classes.find(|it| *it != first)?))) {
        return Err(format!(
            "--inspect takes good examples, and these are of the classes `{first}` and `{other}`; give the good ones alone"
        ));
    }
    match (0..labels.len()).partition(|&at| labels[at] != Some(Label::Truth(false))) {
        (good, _) if Vec::is_empty(&good) => {
            Err("there is no good example; leave some unlabelled, or label them true".to_owned())
        }
        both => Ok(both),
    }
}

fn check(examples: &Dataset, options: &LearnOptions) -> Result<()> {
    if options.model.is_some() || options.vocabulary != Vocabulary::Relational || !options.words.is_empty() {
        return Err(Error::setting("--inspect has no use for --model, --vocabulary or --words; leave them out"));
    }
    let words = relational::words().chain(Percept::WORDS).chain([Layout::WORD]).map(|word| -> &str { word });
    forbid::check(&options.forbid, examples.detailed_schema(), words)
}

/// Gives a rule its record and its forecast, from each example's position, its answer when held out, and its label.
fn record(rule: &mut Rule, examples: &Dataset, answers: &[(usize, bool, bool)], mut limits: Vec<String>) {
    let counts = Confusion::of(answers.iter().map(|&(_, answer, label)| (answer, label)));
    let passed = Record::held_out(&[(counts.true_positives, counts.positives())]);
    let passed = Record { accuracy: (passed.accuracy * passed.scenes - 0.5) / passed.scenes, ..passed };
    let records = match counts.negatives() {
        0 => CAUGHT
            .map(|caught| (1.0, Record { accuracy: passed.accuracy.midpoint(caught), scenes: 2.0 * passed.scenes }))
            .to_vec(),
        bad => {
            vec![(1.0, Record::held_out(&[(counts.true_positives, counts.positives()), (counts.true_negatives, bad)]))]
        }
    };
    rule.expected = Some(Expected::of(Expectation::of(&records)));
    if counts.positives() == 0 {
        limits.push(format!("{} shows nothing of how good ones vary; add a few more.", counted(1, "example")));
    }
    limits.extend((counts.negatives() == 0).then(|| NO_FAULTS.to_owned()));
    let example = |&(position, ..): &(usize, bool, bool)| Example {
        position,
        id: examples.detailed_scenes()[position].id.clone(),
    };
    let misses = answers.iter().filter(|(_, answer, label)| answer != label).map(example).collect();
    rule.concepts[0].hypotheses[0].confusion = (!answers.is_empty()).then_some(counts);
    rule.concepts[0].diagnosis = Some(Diagnosis { misses, limits, held_out: true, ..Diagnosis::sound() });
}
