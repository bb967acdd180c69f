use ostend_bayes::rules::{
    Negatives, Noise, Posterior, Settings, infer, infer_with_threshold, resemblance, suggest, weigh,
};
use ostend_lang::Program;
use ostend_lang::relational::holds;
use ostend_scene::{Scene, Value};
use ostend_search::columnar::{Costs, Prior, Symbol};
use ostend_search::{Candidate, Confusion, Limits, Outcome, StopReason};

use crate::world::{Task, agreement, rule, scenes, schema};

const DARK_DOG: &str = "some x: class(x) = dog and tint(x) = dark";

#[test]
fn the_posterior_equals_brute_force_on_a_vocabulary_small_enough_to_list() {
    let (task, pool) = (Task::new(DARK_DOG, 3, 2), Vec::from_iter(scenes(5).take(1200)));
    let classes = ["dog", "cat", "hen", "fox"].map(|class| format!("class(x) = {class}"));
    let tints = ["dark", "pale", "pied"].map(|tint| format!("tint(x) = {tint}"));
    let both = classes.iter().flat_map(|class| tints.iter().map(move |tint| format!("{class} and {tint}")));
    let bodies = both.chain(classes.clone()).chain(tints.clone());
    let rules: Vec<_> =
        bodies.flat_map(|body| ["some", "every"].map(|each| rule(&format!("{each} x: {body}")))).collect();
    let (prior, schema) = (Prior::default(), schema());
    let costs = Costs::for_examples(&prior, &task.examples());
    let confusion =
        |rule| Confusion::of(task.scenes.iter().map(|scene| holds(rule, &schema, scene)).zip(task.labels.clone()));
    let weight = |rule| {
        let background = pool.iter().chain(&task.scenes[..3]);
        let size = (background.filter(|scene| holds(rule, &schema, scene)).count() + 1) as f64 / 1205.0 + 0.005;
        let fits = confusion(rule).errors() == 0;
        f64::from(fits) * f64::from(-costs.of(rule)).exp() / (size.powi(3) * (1.0 - size).max(0.05)).powf(1.1)
    };
    let total: f64 = rules.iter().map(weight).sum();
    assert!(rules.iter().filter(|rule| weight(rule) / total > 0.001).count() > 1);

    let listed =
        rules.iter().map(|rule| Candidate { program: rule.clone(), cost: costs.of(rule), confusion: confusion(rule) });
    let settings =
        Settings { pool: &pool, noise: Noise::Rate(0.0), negatives: Negatives::Worth(1.0), ..Settings::default() };
    let weighed = weigh(
        &task.examples(),
        Outcome { candidates: listed.collect(), stop: StopReason::Settled, work: 0 },
        &settings,
    );
    let queries = Vec::from_iter(scenes(6).take(200));
    let programs =
        Vec::from_iter(weighed.hypotheses.iter().map(|it| (Program::Relational(it.rule.clone()), it.probability)));
    let posterior =
        Posterior { rules: programs.iter().map(|(rule, weight)| (rule, *weight)).collect(), ..Posterior::default() };
    for (scene, prediction) in queries.iter().zip(posterior.predict(&schema, &queries)) {
        let expected: f64 = rules.iter().filter(|rule| holds(rule, &schema, scene)).map(weight).sum::<f64>() / total;
        let prediction = prediction.unwrap();
        assert!((prediction.probability - expected).abs() < 1e-3, "{} against {expected}", prediction.probability);
        assert_eq!(prediction.label, holds(&weighed.shown().rule, &schema, scene));
    }

    // The search's own vocabulary is larger, and it must still keep the best of the listed rules.
    let searched = infer(&task.examples(), &settings, &Limits::default());
    let likeliest = rules.iter().max_by(|a, b| weight(a).total_cmp(&weight(b))).unwrap();
    assert!(searched.hypotheses.iter().any(|each| agreement(&each.rule, likeliest) == 1.0));
}

#[test]
fn positives_alone_give_the_narrow_rule() {
    let pool = Vec::from_iter(scenes(5).take(2000));
    let settings = Settings { pool: &pool, ..Settings::default() };
    let inference = infer(&Task::new(DARK_DOG, 12, 0).examples(), &settings, &Limits::default());
    assert_eq!(agreement(&inference.shown().rule, &rule(DARK_DOG)), 1.0, "{}", inference.shown().rule);
}

#[test]
fn negatives_that_share_a_rare_trait_with_the_positives_are_near_misses() {
    const DOGS: &str = "(every x: class(x) = dog)";
    let nats = |negative: &str| {
        let task = Task::between(&format!("{DOGS} and (some x: tint(x) = dark)"), negative, 5, 12);
        let (schema, pool) = (schema(), Vec::from_iter(scenes(5).take(2000)));
        let size = |rule: &&_| pool.iter().filter(|scene| holds(rule, &schema, scene)).count() as f64 / 2000.0;
        resemblance(&task.examples(), |rules| rules.iter().map(size).collect())
    };
    let (near, random) = (nats(&format!("{DOGS} and (no x: tint(x) = dark)")), nats(&format!("not {DOGS}")));
    assert!(near > 30.0 && random < 3.0, "{near} and {random}");
}

#[test]
fn near_misses_that_are_taken_for_random_ones_make_a_wide_rule_win() {
    const TWO: &str = "count(x: class(x) = dog) = 2";
    let task = Task::between(TWO, "count(x: class(x) = dog) > 2", 5, 20);
    let shown = |negatives| {
        let found = infer(&task.examples(), &Settings { negatives, ..Settings::default() }, &Limits::default());
        agreement(&found.shown().rule, &rule(TWO))
    };
    assert!(shown(Negatives::Worth(32.0)) < 0.5);
    assert_eq!(shown(Negatives::Estimated), 1.0);
    for k in [0.0, 2.0, 8.0, 15.0] {
        assert_eq!(shown(Negatives::fitted(k)), 1.0, "a model's k of {k}");
    }
    assert_eq!(Negatives::fitted(16.0), Negatives::Worth(16.0));
}

#[test]
fn each_rival_comes_with_a_scene_that_separates_it() {
    let task = Task::new(DARK_DOG, 3, 4);
    let inference = task.infer();
    assert!(inference.hypotheses.len() > 3 && inference.shown().separating.is_none());
    for rival in &inference.hypotheses[1..] {
        let separating = rival.separating.as_ref().unwrap();
        let answers = [&inference.shown().rule, &rival.rule].map(|rule| holds(rule, &task.schema, &separating.scene));
        assert_eq!(answers, [separating.shown, !separating.shown]);
    }
}

#[test]
fn degenerate_examples_give_probabilities_that_sum_to_one() {
    let mut empty = Task::new(DARK_DOG, 2, 2);
    empty.scenes.iter_mut().for_each(|scene| scene.objects.clear());
    for task in [Task::new(DARK_DOG, 1, 0), Task::new(DARK_DOG, 1, 1), empty] {
        let inference = task.infer();
        let rules: f64 = inference.hypotheses.iter().map(|each| each.probability).sum();
        assert!((rules + inference.hedge.unexplained - 1.0).abs() < 1e-9);
        assert!(inference.evidence.is_finite() && !inference.trusted, "{}", inference.evidence);
    }
}

#[test]
fn suggestions_split_the_rules_and_do_not_repeat_a_question() {
    let rules =
        ["some x: class(x) = dog", "some x: tint(x) = dark", "some x: class(x) = cat", "some x: class(x) = hen"];
    let programs = rules.map(|text| Program::Relational(rule(text)));
    let posterior = Posterior { rules: programs.iter().map(|it| (it, 0.25)).collect(), ..Posterior::default() };
    let (schema, pool) = (schema(), Vec::from_iter(scenes(2).take(300)));
    let suggestions = suggest(&posterior, &schema, &pool, 3);
    assert_eq!(suggestions.iter().map(|each| each.bits).collect::<Vec<_>>(), [1.0, 1.0, 0.0]);
    for each in suggestions {
        let answers = [each.if_true, each.if_false].map(|at| holds(&rule(rules[at]), &schema, &pool[each.scene]));
        assert_eq!(answers, [true, false]);
    }
    let certain = Posterior { rules: vec![(&programs[0], 1.0)], ..Posterior::default() };
    assert_eq!(suggest(&certain, &schema, &pool, 3), []);
}

#[test]
fn weak_boxes_raise_the_threshold_only_if_they_spoil_the_rule() {
    let with_phantoms = |class: usize| {
        let mut task = Task::new("some x: class(x) = dog", 15, 15);
        let haunt = |scene: &mut Scene| {
            let mut phantom = scene.objects[0].clone();
            phantom.set(0, Value::named(class));
            phantom.score = 0.6;
            scene.objects.push(phantom);
        };
        task.scenes.iter_mut().step_by(2).for_each(haunt);
        infer_with_threshold(&task.examples(), 0.5, &Settings::default(), &Limits::default())
    };
    let (inference, threshold) = with_phantoms(0);
    assert_eq!((threshold, &inference.shown().rule), (0.7, &rule("some x: class(x) = dog")));
    assert_eq!(with_phantoms(1).1, 0.5);
}

#[test]
fn a_flag_that_no_example_raises_stays_out_of_the_rule() {
    let mut task = Task::new(DARK_DOG, 6, 30);
    task.schema.attributes.push(ostend_scene::Attribute::flag("occluded"));
    task.scenes.iter_mut().flat_map(|scene| &mut scene.objects).for_each(|object| object.set(2, Value::named(0)));
    let rule = task.infer().shown().rule.clone();
    assert!(!rule.names().contains("occluded"), "{rule}");
}

#[test]
fn a_place_that_all_the_positives_share_is_found_with_no_negative() {
    for place in ["every x: row(x) = 2", "every x: column(x) = 5", "every x: column(x) = row(x)"] {
        let found = Task::new(place, 5, 0).infer();
        assert!(agreement(&found.hypotheses[0].rule, &rule(place)) > 0.99, "{}", found.hypotheses[0].rule);
    }
}

#[test]
fn a_guide_that_misleads_hides_no_rule() {
    let task = Task::new(DARK_DOG, 5, 5);
    let guide = Some(Prior { costs: [(Symbol::Is("tint".into()), 40.0)].into(), ..Prior::default() });
    let found = infer(&task.examples(), &Settings { guide, ..Settings::default() }, &Limits::default());
    assert_eq!(agreement(&found.hypotheses[0].rule, &rule(DARK_DOG)), 1.0, "{}", found.hypotheses[0].rule);
}
