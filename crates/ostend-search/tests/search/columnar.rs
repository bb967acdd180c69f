//! The columnar engine against the reference interpreter.

use std::sync::atomic::Ordering;

use ostend_lang::relational::{Environment, Formula, Range, holds};
use ostend_scene::{Scene, Schema};
use ostend_search::columnar::{Allowance, Columnar, Costs, InUse, Panel, Prior, atoms};
use ostend_search::{Confusion, Examples, Limits, Outcome, StopReason};

use crate::random::{Generator, schema};

struct Task {
    schema: Schema,
    scenes: Vec<Scene>,
    labels: Vec<bool>,
    rule: Formula,
}

impl Task {
    /// As many random positives as negatives of a rule.
    fn new(rule: &str, each: usize, most_objects: usize) -> Self {
        let schema = schema();
        let rule = Environment::of(&schema).parse(rule).unwrap();
        let mut generator = Generator::new(&schema, 1);
        let labels: Vec<bool> = (0..2 * each).map(|at| at % 2 == 0).collect();
        let mut draw = |label| {
            let mut scenes = (0..100_000).map(|_| generator.scene(most_objects));
            scenes.find(|scene| holds(&rule, &schema, scene) == label).unwrap()
        };
        let scenes = labels.iter().map(|&label| draw(label)).collect();
        Self { schema, scenes, labels, rule }
    }

    fn examples(&self) -> Examples<'_> {
        Examples { schema: &self.schema, scenes: &self.scenes, labels: &self.labels }
    }

    fn search(&self, prior: &Prior, allowance: u32, limits: &Limits) -> Outcome<Formula> {
        Columnar { prior, objective: &Allowance(allowance) }.search(&self.examples(), limits)
    }

    fn best(&self) -> Outcome<Formula> {
        self.search(&Prior::default(), 0, &Limits::default())
    }

    fn confusion(&self, rule: &Formula) -> Confusion {
        Confusion::of(self.scenes.iter().map(|scene| holds(rule, &self.schema, scene)).zip(self.labels.iter().copied()))
    }
}

fn budget(work: u64) -> Limits {
    Limits { budget: Some(work), ..Limits::default() }
}

#[test]
fn a_panel_answers_as_the_interpreter_does() {
    let schema = schema();
    for (seed, most_objects, scenes) in [(0, 0, 3), (1, 4, 70), (2, 7, 33), (3, 12, 9)] {
        let mut generator = Generator::new(&schema, seed);
        (0..3).for_each(|_| drop(generator.define()));
        let scenes: Vec<Scene> = (0..scenes).map(|_| generator.scene(most_objects)).collect();
        let panel = Panel::new(&schema, &scenes);
        for rule in (0..400).map(|at| generator.rule(1 + at % 4)) {
            let expected = panel.select(|at| holds(&rule, &schema, &scenes[at]));
            assert_eq!(panel.extensions(&[&rule])[0], expected, "{rule}");
        }
    }
}

#[test]
fn every_rule_returned_has_the_confusion_and_cost_that_it_claims() {
    let schema = schema();
    for seed in 0..12 {
        let mut generator = Generator::new(&schema, seed);
        let scenes: Vec<Scene> = (0..20 + 4 * seed).map(|_| generator.scene(5)).collect();
        let labels = (0..scenes.len()).map(|at| at % 3 == 0).collect();
        let task = Task { schema: schema.clone(), scenes, labels, rule: Formula::Constant(true) };
        let prior = Prior::default();
        let costs = Costs::for_examples(&prior, &task.examples());
        for found in task.search(&prior, 0, &budget(60_000_000)).candidates {
            assert_eq!(found.confusion, task.confusion(&found.program), "{}", found.program);
            assert!((found.cost - costs.of(&found.program)).abs() < 1e-3, "{}", found.program);
        }
    }
}

#[test]
fn pruning_loses_no_rule_cheaper_than_the_truth() {
    for rule in [
        "some x: class(x) = dog",
        "every x: class(x) = dog -> tint(x) = dark",
        "some x: tint(x) = pale and (some y: class(y) = dog and left_of(x, y))",
        "(some x: class(x) = dog) and (some x: \"width\"(x) = wide) and (some x: tint(x) = dark)",
        "count(x: tint(x) = dark) > count(x: tint(x) = pale)",
        "count(x: tint(x) = dark) = 2",
        "every x: class(x) = dog -> (some y: tint(y) = dark and above(y, x))",
    ] {
        let task = Task::new(rule, 30, 6);
        let best = &task.best().candidates[0];
        let truth = Costs::for_examples(&Prior::default(), &task.examples()).of(&task.rule);
        assert_eq!(task.confusion(&best.program).errors(), 0, "{rule}: {}", best.program);
        assert!(best.cost <= truth + 1e-3, "{rule} costs {truth}; {} costs {}", best.program, best.cost);
    }
}

/// Each rule of one binder and up to two conditions, and of two binders and one, with no pruning at all.
fn all_short_rules(schema: &Schema, scenes: &[Scene]) -> Vec<Formula> {
    let [ones, twos] = [1, 2].map(|objects| atoms(schema, &[], objects, &InUse::new(schema, scenes)));
    let ones: Vec<_> = ones.into_iter().filter(|atom| atom.names().built_in.is_empty()).collect();
    let binders = [Formula::some, Formula::every];
    let joined = |(a, b): (&Formula, &Formula)| {
        [
            Formula::and([a.clone(), b.clone()]),
            Formula::or([a.clone(), b.clone()]),
            Formula::implies(a.clone(), b.clone()),
        ]
    };
    let pairs = ones.iter().flat_map(|a| ones.iter().map(move |b| (a, b))).flat_map(joined);
    let linked = twos.iter().flat_map(|atom| binders.map(|bind| bind(Range::Others, atom.clone())));
    let bodies = ones.iter().cloned().chain(pairs).chain(linked);
    bodies
        .flat_map(|body| binders.map(|bind| bind(Range::All, body.clone())))
        .flat_map(|it| [it.clone().negated(), it])
        .collect()
}

#[test]
fn the_pruned_search_fits_whatever_an_unpruned_list_does_within_a_nat() {
    let (schema, prior) = (schema(), Prior::default());
    let mut generator = Generator::new(&schema, 7);
    let scenes: Vec<Scene> = (0..40).map(|_| generator.scene(5)).collect();
    let rules = all_short_rules(&schema, &scenes);
    let answers = |rule| scenes.iter().map(|scene| holds(rule, &schema, scene)).collect::<Vec<_>>();
    let all: Vec<Vec<bool>> = rules.iter().map(answers).collect();
    let balanced: Vec<_> = all.iter().filter(|it| (8..=32).contains(&it.iter().filter(|&&it| it).count())).collect();
    assert!(rules.len() > 2000 && balanced.len() > 500);
    let mut excess = Vec::new();
    for labels in balanced.iter().step_by(balanced.len() / 60) {
        let examples = Examples { schema: &schema, scenes: &scenes, labels };
        let costs = Costs::for_examples(&prior, &examples);
        let fitting = rules.iter().zip(&all).filter(|(_, answers)| answers == labels).map(|(rule, _)| rule);
        let listed = fitting.min_by(|a, b| costs.of(a).total_cmp(&costs.of(b))).unwrap();
        let found = Columnar { prior: &prior, objective: &Allowance(0) }.search(&examples, &Limits::default());
        let best = &found.candidates[0];
        assert_eq!(best.confusion.errors(), 0, "{} for {listed}", best.program);
        excess.extend(Some(best.cost - costs.of(listed)).filter(|nats| *nats > 1e-3));
    }
    // A search that is settled early may miss a cheaper spelling.
    assert!(excess.len() <= 12 && excess.iter().all(|nats| *nats < 1.01), "{excess:?}");
}

#[test]
fn the_outcome_is_the_same_at_any_thread_count_and_object_order() {
    let mut task = Task::new("some x: tint(x) = pale and (some y: class(y) = dog and left_of(x, y))", 20, 6);
    let on = |threads, task: &Task| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| task.search(&Prior::default(), 0, &budget(40_000_000)))
    };
    let expected = on(1, &task);
    assert_eq!(on(3, &task), expected);
    task.scenes.iter_mut().for_each(|scene| scene.objects.reverse());
    assert_eq!(on(2, &task), expected);
}

#[test]
fn an_allowance_forgives_a_wrong_label() {
    let mut task = Task::new("some x: class(x) = dog", 30, 5);
    task.labels[0] = false;
    let best = &task.search(&Prior::default(), 1, &Limits::default()).candidates[0];
    assert_eq!((&best.program, best.confusion.errors()), (&task.rule, 1));
}

#[test]
fn no_rule_uses_a_forbidden_word() {
    let task = Task::new("some x: class(x) = dog and tint(x) = dark", 15, 5);
    let prior = Prior { forbidden: vec!["tint".into(), "left_of".into()], ..Prior::default() };
    for found in task.search(&prior, 0, &budget(50_000_000)).candidates {
        let names = found.program.names();
        assert!(!names.contains("tint") && !names.contains("left_of"), "{}", found.program);
    }
}

#[test]
fn an_entry_is_a_cheap_leaf() {
    let task = Task::new("some x: class(x) = dog and tint(x) = dark", 15, 5);
    let definitions = Environment::of(&task.schema).parse_definitions("murky(x) = class(x) = dog and tint(x) = dark");
    let definitions = definitions.unwrap();
    let expected =
        Environment { schema: Some(&task.schema), definitions: &definitions }.parse("some x: murky(x)").unwrap();
    let prior = Prior { entries: vec![expected.parts()[0].0.clone().into_feature().unwrap()], ..Prior::default() };
    assert_eq!(task.search(&prior, 0, &Limits::default()).candidates[0].program, expected);
}

#[test]
fn many_examples_are_all_counted() {
    let task = Task::new("every x: class(x) = dog -> (some y: tint(y) = dark and above(y, x))", 1500, 6);
    assert_eq!(task.best().candidates[0].confusion, task.confusion(&task.rule));
}

#[test]
fn scenes_may_hold_no_object_or_more_than_a_hundred() {
    let mut task = Task::new("some x: class(x) = dog and tint(x) = dark and \"width\"(x) = wide", 10, 130);
    task.scenes[1].objects.clear();
    assert!(task.scenes.iter().any(|scene| scene.objects.len() > 100));
    let best = &task.best().candidates[0];
    assert_eq!((best.confusion.errors(), task.confusion(&best.program).errors()), (0, 0));
}

#[test]
fn a_stopped_search_says_why_and_still_has_a_rule() {
    let task = Task::new("some x: tint(x) = pale and (some y: class(y) = dog and left_of(x, y))", 20, 6);
    let (late, cancelled) =
        (Limits { deadline: Some(std::time::Instant::now()), ..Limits::default() }, Limits::default());
    cancelled.cancel.store(true, Ordering::Relaxed);
    for (limits, stop) in
        [(budget(1), StopReason::Budget), (late, StopReason::TimeLimit), (cancelled, StopReason::Cancelled)]
    {
        let outcome = task.search(&Prior::default(), 0, &limits);
        assert_eq!((outcome.stop, outcome.candidates.is_empty()), (stop, false));
    }
}
