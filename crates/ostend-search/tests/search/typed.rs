//! The typed engine.

use std::collections::HashSet;
use std::time::Instant;

use ostend_lang::{Term, pix2code, relational};
use ostend_scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};
use ostend_search::typed::{Grammar, Scenes, Typed};
use ostend_search::{Examples, Limits, StopReason};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

const HAS: &str = "#(lambda (lambda (lambda (eq? (index $2 $0) $1))))";

/// Entries that are partly applied, take functions, call entries, ignore an argument, and use one twice.
const ENTRIES: [&str; 6] = [
    HAS,
    "#(lambda (lambda (forall (#(lambda (lambda (lambda (eq? (index $2 $0) $1)))) $1 $0))))",
    "#(lambda (lambda (count (map $1 $0) true)))",
    "#(lambda (lambda (exists (lambda (forall ($2 $0) $1)) $0)))",
    "#(lambda (lambda (if (gt? $1 4) (+ $0 $0) $1)))",
    "#(lambda (lambda (gt? $1 2)))",
];

fn term(text: &str) -> Term {
    text.parse().unwrap()
}

fn grammar(entries: &[&str]) -> Grammar {
    Grammar::new(pix2code::productions().into_iter().chain(entries.iter().map(|text| term(text))).collect()).unwrap()
}

fn schema() -> Schema {
    Schema::new(vec![Attribute::categorical("color", ["red", "blue", "green"]), Attribute::flag("shiny")])
}

fn scenes(count: usize, rng: &mut Pcg64) -> Vec<Scene> {
    let object = |rng: &mut Pcg64| {
        let [x, y] = [(); 2].map(|()| rng.random_range(0..40) as f32);
        Object::new(BoundingBox::new(x, y, x + 5.0, y + 7.0), [3, 2].map(|n| Value::named(rng.random_range(0..n))))
    };
    let scene = |at: usize| {
        let objects = (0..rng.random_range(1..5)).map(|_| object(rng)).collect();
        Scene::new(at.to_string(), 50.0, 50.0, objects)
    };
    (0..count).map(scene).collect()
}

fn reference(program: &Term, scenes: &[Scene]) -> Option<Vec<bool>> {
    scenes.iter().map(|scene| pix2code::holds(program, &pix2code::rows(&schema(), scene)).ok()).collect()
}

fn budget(work: u64) -> Limits {
    Limits { budget: Some(work), ..Limits::default() }
}

/// Weights that favour variables, so that samples end and look at the scene.
fn lively(grammar: &Grammar) -> Vec<f32> {
    let weight = |production: &Term| if production.integer().is_some() { 0.0 } else { 0.3 };
    grammar.unigram(&grammar.productions().iter().map(weight).chain([2.5]).collect::<Vec<_>>())
}

#[test]
fn programs_come_once_each_in_order_and_none_is_missed() {
    let grammar = Grammar::new(["1", "gt?", "-", "length"].map(term).to_vec()).unwrap();
    let weights = grammar.unigram(&[0.3, 0.0, -0.2, 0.1, 0.0]);
    let programs: Vec<Term> = Typed::new(&grammar, &weights).programs().take(5000).collect();
    assert_eq!(programs.iter().collect::<HashSet<_>>().len(), programs.len());
    let mut most = 0.0_f32;
    for program in &programs {
        let cost = grammar.cost(program, &weights).unwrap();
        assert!(cost > most - 1.01, "{program} comes after a program that costs {most}");
        most = most.max(cost);
    }
    // With n minuses there are Catalan(n + 1) trees, and each leaf is `1` or `(length $0)`.
    for (minuses, trees) in [1, 2, 5, 14].into_iter().enumerate() {
        let found = programs.iter().filter(|program| program.to_string().matches('-').count() == minuses);
        assert_eq!(found.count(), trees << (minuses + 2));
    }
}

#[test]
fn a_weight_counts_in_its_own_context_only() {
    let grammar = Grammar::new(["1", "2", "gt?"].map(term).to_vec()).unwrap();
    let second = grammar.contexts().iter().position(|context| *context == Some((2, 1))).unwrap();
    let mut weights = grammar.uniform();
    weights[second * grammar.children()] = f32::NEG_INFINITY;
    let engine = Typed::new(&grammar, &weights);
    let programs: Vec<_> = engine.programs().map(|program| program.to_string()).collect();
    assert_eq!(programs, ["(lambda (gt? 1 2))", "(lambda (gt? 2 2))"]);
    assert_eq!(grammar.cost(&term("(lambda (gt? 1 2))"), &weights), Some(2.0_f32.ln()));
    assert_eq!(grammar.cost(&term("(lambda (gt? 2 1))"), &weights), Some(f32::INFINITY));

    weights[second * grammar.children()] = 3.0_f32.ln();
    let (engine, mut rng) = (Typed::new(&grammar, &weights), Pcg64::seed_from_u64(0));
    let ones = (0..2000).filter(|_| engine.sample(&mut rng, 3).unwrap().to_string().ends_with("1))")).count();
    assert!((1420..1580).contains(&ones), "{ones}");
}

#[test]
fn choices_see_through_partial_application() {
    let grammar = grammar(&[HAS]);
    let choices = grammar.choices(&term(&format!("(exists ({HAS} 4 1))"))).unwrap();
    let long = term(&format!("(lambda (exists (lambda ({HAS} 4 1 $0)) $0))"));
    assert_eq!(grammar.choices(&long).unwrap(), choices);
    let (exists, has, variable) = (33, 34, 35);
    let made: Vec<_> = choices.iter().map(|choice| (grammar.contexts()[choice.context], choice.child)).collect();
    let within = [(Some((has, 0)), 4), (Some((has, 1)), 1), (Some((has, 2)), variable)];
    assert_eq!(
        made,
        [&[(None, exists), (Some((exists, 0)), has)], &within[..], &[(Some((exists, 1)), variable)]].concat()
    );
    assert!(choices.iter().all(|choice| choice.allowed.contains(&choice.child)));
    for outside in ["(lambda (gt? 10 1))", "(lambda ((lambda $0) true))", "(lambda (length $0))", "(lambda $1)"] {
        assert_eq!(grammar.choices(&term(outside)), None, "{outside}");
    }
}

#[test]
fn an_entry_that_stores_a_function_is_refused() {
    let error = Grammar::new(vec![term("#(lambda (car (map + $0)))")]).unwrap_err();
    assert!(error.to_string().contains("more with a function than call it"), "{error}");
    assert!(Grammar::new(vec![term("#(not 1)")]).is_err());
}

#[test]
fn the_fast_evaluator_agrees_with_the_reference() {
    let (grammar, mut rng) = (grammar(&ENTRIES), Pcg64::seed_from_u64(1));
    let engine = Typed::new(&grammar, &lively(&grammar));
    let (mut answered, mut failed, mut used) = (0, 0, HashSet::new());
    while answered < 4000 {
        let Some(program) = engine.sample(&mut rng, 25) else { continue };
        pix2code::vocabulary().check(&program).unwrap();
        assert!(grammar.choices(&program).is_some(), "{program}");
        let scenes = scenes(1, &mut rng);
        let answers = reference(&program, &scenes);
        assert_eq!(Scenes::new(&schema(), &scenes).answers(&program), answers, "{program}");
        if answers.is_some() {
            used.extend(program.subterms().cloned());
        }
        *if answers.is_some() { &mut answered } else { &mut failed } += 1;
    }
    assert!(failed > 100 && grammar.productions().iter().all(|production| used.contains(production)));
}

/// Entries run as routines here, where the test above writes them out.
#[test]
fn a_search_ranks_programs_with_entries_as_the_reference_does() {
    let mut rng = Pcg64::seed_from_u64(2);
    let words = ["1", "4", "5", "gt?", "index", "car"].into_iter().chain(ENTRIES);
    let grammar = Grammar::new(words.map(term).collect()).unwrap();
    let (scenes, labels) = (scenes(24, &mut rng), (0..24).map(|at| at % 2 == 0).collect::<Vec<_>>());
    let engine = Typed::new(&grammar, &lively(&grammar)).without_merging().keeping(usize::MAX);
    let examples = Examples { schema: &schema(), scenes: &scenes, labels: &labels };
    let (outcome, tested) = engine.search_counting(&examples, &budget(20_000));
    let errors: Vec<_> = outcome.candidates.iter().map(|candidate| candidate.confusion.errors()).collect();
    assert!(errors.is_sorted() && errors.first() < errors.last(), "{errors:?}");
    let found: HashSet<_> = outcome.candidates.into_iter().map(|candidate| candidate.program).collect();
    let runs = |program: &Term| reference(program, &scenes).is_some();
    assert_eq!(found, engine.programs().take(tested as usize).filter(runs).collect());
    assert!(ENTRIES.iter().all(|entry| found.iter().any(|program| program.uses(&term(entry)))));
}

#[test]
fn merging_loses_no_program() {
    let (grammar, mut rng) = (grammar(&ENTRIES[..3]), Pcg64::seed_from_u64(3));
    let weights = lively(&grammar);
    let (merging, plain) = (Typed::new(&grammar, &weights), Typed::new(&grammar, &weights).without_merging());
    let (scenes, mut tasks, mut tested) = (scenes(20, &mut rng), HashSet::new(), [0, 0]);
    while tasks.len() < 25 {
        let Some(program) = merging.sample(&mut rng, 10) else { continue };
        let cost = grammar.cost(&program, &weights).unwrap();
        let Some(labels) = reference(&program, &scenes).filter(|labels| cost < 13.5 && tasks.insert(labels.clone()))
        else {
            continue;
        };
        let examples = Examples { schema: &schema(), scenes: &scenes, labels: &labels };
        let [with, without] = [&merging, &plain].map(|engine| engine.search_counting(&examples, &Limits::default()));
        let (best, best_without) = (&with.0.candidates[0], &without.0.candidates[0]);
        assert_eq!((best.confusion.errors(), with.0.stop), (0, StopReason::Settled), "{program}");
        assert!(best.cost < cost + 0.01 && (best.cost - best_without.cost).abs() < 0.01, "{program}: {best:?}");
        tested = [tested[0] + with.1, tested[1] + without.1];
    }
    assert!(tested[0] < tested[1], "{tested:?}");
}

#[test]
fn it_learns_a_rule_and_keeps_the_best_miss_when_a_label_is_wrong() {
    let (grammar, mut rng) = (grammar(&[HAS]), Pcg64::seed_from_u64(4));
    let truth = term(&format!("(lambda (exists (lambda ({HAS} 4 2 $0)) $0))"));
    let (scenes, unseen) = (scenes(60, &mut rng), scenes(100, &mut rng));
    let mut labels = reference(&truth, &scenes).unwrap();
    for errors in 0..2 {
        let examples = Examples { schema: &schema(), scenes: &scenes, labels: &labels };
        let outcome = Typed::new(&grammar, &lively(&grammar)).search(&examples, &budget(1_000_000));
        assert_eq!(outcome.candidates[0].confusion.errors(), errors);
        assert_eq!(reference(&outcome.candidates[0].program, &unseen), reference(&truth, &unseen));
        labels[0] = !labels[0];
    }
}

#[test]
fn parts_are_joined_long_before_the_enumeration_reaches_them() {
    let (grammar, schema, scenes) = (grammar(&[HAS]), schema(), scenes(200, &mut Pcg64::seed_from_u64(3)));
    let some = |column: u32, value: u32| format!("(exists ({HAS} {column} {value}) $0)");
    let (red, blue, shiny) = (some(4, 0), some(4, 1), some(5, 1));
    let rules =
        [format!("(and {red} {blue})"), format!("(or {red} {shiny})"), format!("(and {red} (and {blue} {shiny}))")];
    for rule in rules {
        let labels = reference(&term(&format!("(lambda {rule})")), &scenes).unwrap();
        let examples = Examples { schema: &schema, scenes: &scenes[..100], labels: &labels[..100] };
        let outcome = Typed::new(&grammar, &lively(&grammar)).search(&examples, &budget(1_000_000));
        assert_eq!(outcome.stop, StopReason::Budget);
        assert_eq!(reference(&outcome.candidates[0].program, &scenes).unwrap(), labels, "{rule}");
    }
}

#[test]
fn a_late_program_may_read_the_order_of_objects_only_if_chance_cannot_explain_its_fit() {
    let (grammar, schema) = (grammar(&[HAS]), schema());
    let scenes: Vec<_> =
        scenes(200, &mut Pcg64::seed_from_u64(4)).into_iter().filter(|it| it.objects.len() > 2).collect();
    let labels = reference(&term(&format!("(lambda ({HAS} 4 (index 5 (car $0)) (index 2 $0)))")), &scenes).unwrap();
    let mut reversed = scenes.clone();
    reversed.iter_mut().for_each(|scene| scene.objects.reverse());
    let reads_order = |count: usize| {
        let examples = Examples { schema: &schema, scenes: &scenes[..count], labels: &labels[..count] };
        let best = Typed::new(&grammar, &lively(&grammar)).search(&examples, &budget(20_000_000)).candidates.remove(0);
        best.confusion.errors() == 0 && reference(&best.program, &scenes) != reference(&best.program, &reversed)
    };
    assert!(reads_order(60) && !reads_order(18));
}

#[test]
fn limits_stop_it_and_threads_change_nothing() {
    let (grammar, mut rng) = (grammar(&ENTRIES), Pcg64::seed_from_u64(5));
    let (scenes, labels) = (scenes(80, &mut rng), (0..80).map(|_| rng.random()).collect::<Vec<_>>());
    let examples = Examples { schema: &schema(), scenes: &scenes, labels: &labels };
    let engine = Typed::new(&grammar, &grammar.uniform());
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| engine.search(&examples, &budget(600_000)))
    });
    assert_eq!(one, three);
    assert!(one.stop == StopReason::Budget && (600_000..660_000).contains(&one.work), "{one:?}");

    let late = engine.search(&examples, &Limits { deadline: Some(Instant::now()), ..Limits::default() });
    assert!(late.stop == StopReason::TimeLimit && late.work < 1000 && !late.candidates.is_empty(), "{late:?}");
    let cancelled = Limits { cancel: std::sync::Arc::new(true.into()), ..Limits::default() };
    assert_eq!(engine.search(&examples, &cancelled).stop, StopReason::Cancelled);
}

#[test]
fn extreme_weights_and_huge_lists_do_no_harm() {
    let (grammar, mut rng) = (grammar(&[]), Pcg64::seed_from_u64(6));
    let (scenes, labels) = (scenes(30, &mut rng), (0..30).map(|_| rng.random()).collect::<Vec<_>>());
    let examples = Examples { schema: &schema(), scenes: &scenes, labels: &labels };
    for spread in [5.0, 50.0, 1e30] {
        let mut weights: Vec<f32> = grammar.uniform().iter().map(|_| rng.random_range(-spread..spread)).collect();
        weights[1] = f32::NAN;
        let work = Typed::new(&grammar, &weights).search(&examples, &budget(100_000)).work;
        assert!(work < 200_000, "{work} at a spread of {spread}");
    }
    let banned = Typed::new(&grammar, &grammar.unigram(&vec![f32::NEG_INFINITY; grammar.children()]));
    assert_eq!((banned.search(&examples, &Limits::default()).candidates, banned.sample(&mut rng, 9)), (vec![], None));

    let doubled = |list: &str| format!("(fold {list} (car $0) (lambda (lambda (fold $0 $0 cons))))");
    let huge = term(&format!("(lambda (empty? {}))", doubled(&doubled("(car $0)"))));
    assert_eq!(Scenes::new(&schema(), &scenes).answers(&huge), None);
}

/// The grammar is the source of random programs, so their faces are tested here.
#[test]
fn random_programs_parse_back_and_mean_what_their_formulas_do() {
    let (grammar, schema, mut rng) = (grammar(&ENTRIES), schema(), Pcg64::seed_from_u64(7));
    let (engine, scenes) = (Typed::new(&grammar, &lively(&grammar)), scenes(12, &mut rng));
    let mut translated = HashSet::new();
    for program in (0..6000).filter_map(|_| engine.sample(&mut rng, 14)) {
        for face in [program.to_string(), pix2code::named(&program, &schema)] {
            assert_eq!(pix2code::Program::parse(&face, &schema).unwrap().term(), &program, "{face}");
        }
        assert!(pix2code::english(&program, &schema, &[]).ends_with('.'), "{program}");
        if let Some(formula) = pix2code::formula(&program, &schema) {
            let answers = scenes.iter().map(|scene| relational::holds(&formula, &schema, scene)).collect();
            assert_eq!(Some(answers), reference(&program, &scenes), "{program}: {formula}");
            translated.insert(formula.to_string());
        }
    }
    assert!(translated.len() > 25, "{}", translated.len());
}
