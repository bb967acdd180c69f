//! The evidence against a rule: every object that breaks it, and the one that comes nearest.

use ostend_lang::relational::{English, evidence};

use crate::{rule, scene, schema};

/// The objects, and what is said.
fn told(text: &str, objects: &[(f32, f32, usize, usize)]) -> (Vec<usize>, String) {
    let (schema, scene) = (schema(), scene(objects));
    let found = evidence(&rule(text), &schema, &scene).unwrap();
    assert!(!found.holds, "{text}");
    (found.objects(), found.describe(&English::of(&schema), &schema, &scene))
}

#[test]
fn each_object_that_breaks_a_rule_is_named() {
    let objects = [(10., 10., 0, 0), (12., 8., 1, 1), (50., 50., 0, 0), (80., 20., 2, 0)];
    for text in [
        "every x: person(x) -> some y: helmet(y) and overlaps(x, y)",
        "every x: person(x) -> own y: helmet(y) and overlaps(x, y)",
        "no x: person(x) and center_x(x) > 0.3",
    ] {
        let (at_fault, said) = told(text, &objects);
        assert_eq!(at_fault, [2, 3], "{text}");
        assert!(said.contains("(50, 50)") && said.contains("(80, 20)") && !said.contains("(10, 10)"), "{said}");
    }
}

#[test]
fn the_nearest_miss_is_named_with_what_it_lacks() {
    let objects = [(10., 10., 1, 1), (80., 20., 1, 3), (20., 50., 2, 3)];
    let (at_fault, said) = told("some x: cube(x) and red(x) and center_x(x) > 0.5", &objects);
    assert!(at_fault.is_empty() && said.contains("(80, 20)") && !said.contains("(20, 50)"), "{said}");
    assert!(said.split_once("(80, 20)").unwrap().1.contains("red"), "{said}");
}
