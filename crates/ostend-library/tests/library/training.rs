use std::sync::atomic::Ordering;

use ostend_lang::VocabularyName::{Pix2Code, Relational};
use ostend_library::{Experience, Model, Observer, Revision, Training};
use ostend_scene::{Attribute, Schema};
use ostend_search::Limits;
use ostend_search::columnar::{Costs, Prior, Symbol};

use crate::world::{ALL_ALIKE, RELATIONAL, SCHEMA, SHINY_CUBES, TYPED, examples, task, trained, training};

#[test]
fn the_part_that_tasks_share_becomes_an_entry() {
    let summary = RELATIONAL.summary().unwrap();
    assert_eq!(summary.solved, 8);
    let entry = summary.entries.iter().find(|entry| entry.english.contains("shiny") && entry.english.contains("cube"));
    assert!(entry.is_some_and(|entry| entry.tasks.len() >= 2), "{:#?}", summary.entries);
    let plain = trained(Relational, &SHINY_CUBES, &Training { no_library: true, no_network: true, ..training(1) });
    assert!(RELATIONAL.rounds()[0].description_length < plain.rounds()[0].description_length);
}

#[test]
fn a_kind_of_object_is_contrasted_with_a_second_and_no_entry_repeats_a_condition() {
    let pair = "shape(x) = cube and color(x) = red and shape(y) != cube and color(y) != red";
    let rest = ["true", "finish(x) = finish(y)", "finish(x) != finish(y)", "finish(y) = shiny", "finish(y) = matte"];
    let rules = rest.map(|rest| format!("some x: some other y: {pair} and {rest}"));
    let tasks = Vec::from_iter(rules.iter().zip(0..).map(|(rule, seed)| task(rule, 24, seed)));
    let mut model = Model::new(Relational, SCHEMA.clone());
    model.revise(&Revision::Add("red_cube(x) = color(x) = red and shape(x) = cube".into(), None)).unwrap();
    model.train(&Experience { tasks, pool: Vec::new() }, &Training { no_network: true, ..training(1) }, &()).unwrap();
    let entries = model.summary().unwrap().entries;
    assert!(entries.iter().any(|it| it.name == "red_cube_unlike" && it.tasks.len() >= 3), "{entries:#?}");
    for entry in entries.into_iter().chain(RELATIONAL.summary().unwrap().entries) {
        let conditions = Vec::from_iter(entry.definition.split(" and "));
        assert!(conditions.windows(2).all(|two| !two[0].ends_with(two[1])), "{}", entry.definition);
    }
}

#[test]
fn what_no_task_uses_costs_more_and_the_network_favours_the_task_s_own_value() {
    let (plain, cost) =
        (Prior::default(), |prior: &Prior, symbol: &Symbol| Costs::new(prior, &SCHEMA).of_symbol(symbol));
    let model = trained(Relational, &ALL_ALIKE, &training(1));
    for (wanted, other) in [("red", "blue"), ("blue", "red")] {
        let advice = model.advise(&examples(&task(&format!("every x: color(x) = {wanted}"), 8, 99))).unwrap();
        assert!(cost(&advice.prior, &Symbol::GridIs) > cost(&plain, &Symbol::GridIs));
        let guided = |value: &str| cost(advice.guide.as_ref().unwrap(), &Symbol::Value("color".into(), value.into()));
        assert!(guided(wanted) + 1.0 < guided(other), "{} against {}", guided(wanted), guided(other));
    }
}

#[test]
fn a_typed_model_solves_a_new_task_with_a_tenth_of_the_work() {
    let task = task("every x: color(x) = blue", 8, 99);
    let search = |model: &Model| model.search(&examples(&task), &Limits::default()).unwrap();
    let (before, after) = (search(&Model::new(Pix2Code, SCHEMA.clone())), search(&TYPED));
    assert_eq!(after.candidates[0].confusion.errors(), 0);
    assert!(!TYPED.summary().unwrap().entries.is_empty());
    assert!(10 * after.work < before.work, "{} against {}", after.work, before.work);
}

#[test]
fn resuming_from_a_folder_on_one_thread_gives_what_one_run_does() {
    let folder = tempfile::tempdir().unwrap();
    let training = |rounds| Training { no_network: true, k: Some(2.0), ..training(rounds) };
    trained(Relational, &SHINY_CUBES, &training(1)).save(folder.path()).unwrap();
    let mut resumed = Model::load(folder.path()).unwrap();
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    alone.install(|| resumed.train(&SHINY_CUBES, &training(2), &())).unwrap();
    let whole = trained(Relational, &SHINY_CUBES, &training(2));
    assert_eq!((resumed.summary().unwrap(), resumed.rounds()), (whole.summary().unwrap(), whole.rounds()));
}

#[test]
fn cancelling_keeps_the_last_whole_round() {
    struct Cancel<'a>(&'a Training);
    impl Observer for Cancel<'_> {
        fn progress(&self, stage: &str, _: usize, _: usize) {
            self.0.cancel.fetch_or(stage.starts_with("round 2"), Ordering::Relaxed);
        }
    }
    let (training, mut model) = (Training { no_network: true, ..training(3) }, Model::new(Relational, SCHEMA.clone()));
    model.train(&ALL_ALIKE, &training, &Cancel(&training)).unwrap();
    assert_eq!(model.rounds().len(), 1);
}

#[test]
fn another_schema_is_refused_and_a_wider_one_is_kept() {
    let other = Schema::new(vec![Attribute::categorical("class", ["dog"])]);
    assert!(RELATIONAL.schema_for(&other).unwrap_err().to_string().contains("needs the attribute `color`"));
    let mut wider = Schema::new(SCHEMA.attributes.iter().rev().cloned().collect());
    wider.attributes.insert(0, Attribute::numeric("mass"));
    wider.attributes[3].values.insert(0, "pink".into());
    let schema = RELATIONAL.schema_for(&wider).unwrap();
    assert_eq!(schema.attributes[0].values, ["red", "green", "blue", "gray", "pink"]);
    assert_eq!(schema.attributes[3].name, "mass");
}
