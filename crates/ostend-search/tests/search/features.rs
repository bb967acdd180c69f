//! Every row of the table of features, through every part that reads the table.

use std::collections::BTreeSet;

use ostend_lang::relational::{Comparison, English, Environment, Feature, Formula, Range, holds};
use ostend_scene::{Attribute, Scene, Schema};
use ostend_search::columnar::{Allowance, Columnar, Constants, Costs, Panel, Prior, atoms};
use ostend_search::{Examples, Limits};

use crate::random::{self, Generator};

struct Steps<'a>(&'a Schema);

impl Constants for Steps<'_> {
    fn named(&self, _: &Feature, attribute: &Attribute) -> Vec<usize> {
        (0..attribute.values.len()).collect()
    }

    fn numbers(&self, feature: &Feature) -> Vec<(Comparison, f32)> {
        let is_named = feature.listed(self.0).is_some_and(|(_, attribute)| !attribute.values.is_empty());
        [0.001, 0.1, 0.3, 1.0, 3.0]
            .into_iter()
            .filter(|_| !is_named)
            .map(|number| (Comparison::AtLeast, number))
            .collect()
    }

    fn is_specialised(&self) -> bool {
        true
    }
}

/// With values of the scenes' own, objects with no box, and outlines.
fn world(count: usize) -> (Schema, Vec<Scene>) {
    let mut schema = random::schema();
    schema.scene.attributes = vec![Attribute::categorical("place", ["yard", "tint"]), Attribute::numeric("hour")];
    let mut generator = Generator::new(&schema, 3);
    (generator.has_tags, generator.has_outlines) = (true, true);
    let scenes = (0..count).map(|_| generator.scene(5)).collect();
    (schema, scenes)
}

fn closed_atoms(schema: &Schema) -> Vec<Formula> {
    let close = |objects| move |atom| (0..objects).fold(atom, |body, _| Formula::some(Range::All, body));
    (0..3).flat_map(|objects| atoms(schema, &[], objects, &Steps(schema)).into_iter().map(close(objects))).collect()
}

#[test]
fn each_feature_prints_parses_reads_and_runs_alike_in_both_evaluators() {
    let (schema, scenes) = world(70);
    let (panel, environment) = (Panel::new(&schema, &scenes), Environment::of(&schema));
    let mut generator = Generator::new(&schema, 4);
    let (mut rules, mut telling) = (closed_atoms(&schema), BTreeSet::new());
    rules.extend((0..500).map(|at| generator.rule(1 + at % 3)));
    for (at, rule) in rules.iter().enumerate() {
        let answers = |rule| panel.select(|at| holds(rule, &schema, &scenes[at]));
        let [readable, term] = [rule.to_string(), rule.to_term().to_string()].map(|it| environment.parse(&it).unwrap());
        let expected = panel.extensions(&[rule]).remove(0);
        assert!([rule, &readable, &term].into_iter().all(|rule| answers(rule) == expected), "{rule}");
        assert!(English::of(&schema).rule(rule).ends_with('.'), "{rule}");
        if at < rules.len() - 500 && (1..70).contains(&expected.size()) {
            telling.extend(Feature::table(&schema).into_iter().filter(|it| rule.names().contains(&it.name)));
        }
    }
    assert_eq!(telling, Feature::table(&schema).into_iter().collect());
}

#[test]
fn the_search_finds_a_rule_about_a_scenes_own_value() {
    let (schema, scenes) = world(120);
    let rule = Environment::of(&schema).parse("scene place = yard and (some x: tint(x) = dark)").unwrap();
    let labels: Vec<bool> = scenes.iter().map(|scene| holds(&rule, &schema, scene)).collect();
    let (examples, prior) = (Examples { schema: &schema, scenes: &scenes, labels: &labels }, Prior::default());
    let best =
        Columnar { prior: &prior, objective: &Allowance(0) }.search(&examples, &Limits::default()).candidates.remove(0);
    assert!(best.confusion.errors() == 0 && best.program.names().contains("place"), "{}", best.program);
    assert!(best.cost <= Costs::for_examples(&prior, &examples).of(&rule) + 1e-3, "{}", best.program);
}
