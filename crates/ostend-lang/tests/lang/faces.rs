//! The readable form and the s-expression say the same.

use std::collections::HashMap;
use std::sync::Arc;

use ostend_lang::Term;
use ostend_lang::relational::{Definition, English, Environment, Feature, Predicate, holds, vocabulary};
use ostend_scene::{Scene, Schema};

use crate::random::{self, Generator};
use crate::{rule, scene, schema};

#[test]
fn both_faces_parse_back_to_the_same_term() {
    let schema = random::schema();
    for seed in 0..1500 {
        let mut generator = Generator::new(&schema, seed);
        (0..seed % 3).for_each(|_| drop(generator.define()));
        let rule = generator.rule(5);
        let (text, term) = (rule.with_definitions(), rule.to_term());
        for environment in [Environment::of(&schema), Environment::default()] {
            let parsed = environment.parse(&text).unwrap_or_else(|e| panic!("{text}\n{e}"));
            // With no schema, a word that an attribute may hide is looked up only when the rule runs.
            if environment.schema.is_none() && rule.names().built_in.iter().any(|it| Feature::stand_in(it).is_some()) {
                let scenes = [(); 20].map(|()| generator.scene(3));
                assert!(scenes.iter().all(|it| holds(&parsed, &schema, it) == holds(&rule, &schema, it)), "{text}");
            } else {
                assert_eq!(parsed, rule, "{text}");
            }
            assert_eq!(
                environment.parse(&term.to_string()).unwrap_or_else(|e| panic!("{text}\n{e}")).to_term(),
                term,
                "{text}"
            );
        }
        let known = Environment { schema: Some(&schema), definitions: &generator.definitions };
        assert_eq!(known.parse(&rule.to_string()).unwrap(), rule);
        assert_eq!(known.formula(&term).unwrap().to_term(), term);
        assert_eq!(term.to_string().parse::<Term>().unwrap(), term);
        let english = English::of(&schema).rule(&rule);
        assert!(english.ends_with('.') && !english.contains('\0') && !english.contains("  "), "{english}");
    }
}

#[test]
fn a_term_spells_out_the_scene_and_the_others() {
    let rule = rule(r#"some x: class(x) = "teddy bear" and no other y: left_of(y, x)"#);
    let expected = r#"(lambda (some (all $0) (lambda (and (is :class "teddy bear" $0) (not (some (without $0 (all $1)) (lambda (left_of $0 $1))))))))"#;
    assert_eq!(rule.to_term().to_string(), expected);
}

#[test]
fn an_entry_may_take_its_arguments_in_any_order_and_be_partly_applied() {
    let entry = "#(lambda (lambda (lambda (every (all $0) (is $1 $2)))))";
    let definition = Environment::default().definition("all_are", &entry.parse().unwrap()).unwrap();
    assert_eq!(definition.to_string(), "all_are(value v, attribute a) = every x: a(x) = v");
    let known = Environment { schema: None, definitions: &[Arc::new(definition)] };
    assert_eq!(known.parse(&format!("({entry} \"red\" :color)")).unwrap().to_string(), "all_are(red, color)");
    let error = known.definition("f", &"#(lambda (not $0))".parse().unwrap()).unwrap_err();
    assert!(error.to_string().contains("takes bool"), "{error}");
}

#[test]
fn a_template_passes_its_parameters_on() {
    let rule = rule(
        "has(x, attribute a, value v) = a(x) = v
         many(attribute a, value v, number n) = count(x: has(x, a, v)) >= n  # a comment
         twice(number n) = many(color, red, n)
         twice(2)",
    );
    assert_eq!(rule.inlined(0).to_string(), "count(x: color(x) = red) >= 2");
    assert_eq!(Environment::default().formula(&rule.to_term()).unwrap().to_term(), rule.to_term());
    let names = rule.names();
    assert!(
        ["color", "red", "has", "many", "count"].iter().all(|name| names.contains(name)) && !names.contains("size")
    );
}

#[test]
fn a_users_predicate_is_a_primitive() {
    struct First;
    impl Predicate for First {
        fn holds(&self, _: &Schema, _: &Scene, objects: &[usize]) -> bool {
            objects == [0]
        }
    }
    let definitions = [Arc::new(Definition::external("comes first", 1, Arc::new(First)))];
    let environment = Environment { schema: None, definitions: &definitions };
    let rule = environment.parse(r#"some x: "comes first"(x) and color(x) = red"#).unwrap();
    vocabulary(&definitions).check(&rule.to_term()).unwrap();
    assert_eq!(environment.parse(&rule.to_term().to_string()).unwrap(), rule);
    assert!(holds(&rule, &schema(), &scene(&[(9., 9., 0, 0), (9., 9., 1, 0)])));
    assert!(!holds(&rule, &schema(), &scene(&[(9., 9., 1, 0), (9., 9., 0, 0)])));
}

#[test]
fn a_long_list_of_alternatives_survives_both_faces() {
    let rule =
        rule(&format!("some x: {}", (0..3000).map(|n| format!("weight(x) = {n}")).collect::<Vec<_>>().join(" or ")));
    assert_eq!(crate::rule(&rule.to_term().to_string()), rule);
}

/// English is not parsed, so this is the check that it drops nothing.
#[test]
fn rules_with_the_same_english_mean_the_same() {
    let schema = random::schema();
    let mut scenes: Vec<Scene> = (0..40).map(|seed| Generator::new(&schema, seed).scene(6)).collect();
    scenes.iter_mut().for_each(|scene| scene.objects.retain(|it| !it.values.iter().any(|value| value.is_missing())));
    let (mut said, mut shared) = (HashMap::new(), 0);
    for seed in 0..20_000 {
        let rule = Generator::new(&schema, seed).rule(2 + seed as usize % 2);
        let english = English::of(&schema).rule(&rule);
        let first = said.entry(english.clone()).or_insert_with(|| rule.clone());
        if *first != rule {
            shared += 1;
            let agree = |scene| holds(first, &schema, scene) == holds(&rule, &schema, scene);
            assert!(scenes.iter().all(agree), "{english}\n{first}\n{rule}");
        }
    }
    assert!(shared > 40, "{shared}");
}
