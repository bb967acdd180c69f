//! Predicates that the user's code computes.

use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, Mutex};

use ostend::scene::{Attribute, Object, Value};
use ostend::{Control, Dataset, Definitions, ErrorKind, Label, LearnOptions, ObjectView, Predicate, Rule, learn};

use crate::{dataset, object, truths};

/// Scenes of two numbered objects, true where a number is a multiple of three: no threshold tells that.
fn examples() -> (Dataset, Vec<bool>) {
    let numbers = (1..=40_u16).map(|index| [index * 7 % 41, index * 11 % 43]);
    let labels: Vec<_> = numbers.clone().map(|pair| pair.iter().any(|number| number % 3 == 0)).collect();
    let numbered = |number: u16| Object::new(object(&[]).bounds, [Value::number(number.into())]);
    let scenes = dataset(vec![Attribute::numeric("serial")], numbers.map(|pair| pair.map(numbered).into()).collect());
    (scenes.unwrap().with_labels(labels.iter().map(|&label| Label::Truth(label))).unwrap(), labels)
}

fn options(predicate: impl Predicate + 'static) -> LearnOptions {
    let mut options = LearnOptions::default();
    options.definitions.add_predicate("threefold", 1, predicate).unwrap();
    options
}

#[test]
fn a_predicate_is_searched_and_named_in_the_file() {
    let options =
        options(|objects: &[ObjectView<'_>]| Ok(objects[0].number("serial").is_some_and(|it| it % 3.0 == 0.0)));
    let (examples, labels) = examples();
    let rule = learn(&examples, &options, &Control::new()).unwrap();
    assert_eq!(rule.to_string(), "some x: threefold(x)");

    let file = rule.to_json().unwrap();
    assert_eq!(truths(&Rule::from_json(&file, &options.definitions).unwrap(), &examples), labels);
    let error = Rule::from_json(&file, &Definitions::default()).unwrap_err();
    assert!(error.to_string().contains("needs the predicate `threefold`"), "{error}");
}

#[test]
fn a_predicate_is_asked_once_about_each_object() {
    let asked = Arc::new(Mutex::new(HashSet::new()));
    let mut options = options(move |objects: &[ObjectView<'_>]| {
        let is_new = asked.lock().unwrap().insert(format!("{:?}", objects[0]));
        if is_new { Ok(true) } else { Err("asked again".into()) }
    });
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    options.budget = Some(1_000_000);
    pool.install(|| learn(&examples().0, &options, &Control::new())).unwrap();
}

#[test]
fn a_predicates_own_error_comes_back() {
    let options = options(|_: &[ObjectView<'_>]| Err(fmt::Error.into()));
    let error = learn(&examples().0, &options, &Control::new()).unwrap_err();
    assert_eq!((error.kind(), error.downcast_ref()), (ErrorKind::Predicate, Some(&fmt::Error)));
}

#[test]
fn unusable_names_and_arities_are_refused() {
    for (name, objects) in [("every", 1), ("two words", 1), ("", 1), ("fine", 0), ("fine", 3)] {
        let added = Definitions::default().add_predicate(name, objects, |_: &[ObjectView<'_>]| Ok(true));
        assert_eq!(added.unwrap_err().kind(), ErrorKind::Setting, "{name}");
    }
}
