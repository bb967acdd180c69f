//! Rules about named things against the reference interpreter, and both priors as distributions.

use ostend_lang::relational::{Environment, Formula, holds};
use ostend_scene::Scene;
use ostend_search::columnar::{Allowance, Columnar, Costs, Lengths, Prior};
use ostend_search::named::Listing;
use ostend_search::{Candidate, Confusion, Examples, Limits};

use crate::random::{Generator, schema};

fn mass(costs: impl Iterator<Item = f32>) -> f32 {
    costs.map(|cost| (-cost).exp()).sum()
}

#[test]
fn listed_rules_answer_as_the_interpreter_does_and_their_chances_sum_to_under_one() {
    let (schema, prior) = (schema(), Prior::default());
    for seed in 0..12 {
        let mut generator = Generator::new(&schema, seed);
        let scenes: Vec<Scene> = (0..70).map(|_| generator.scene(6)).collect();
        let labels: Vec<bool> = (0..70).map(|at| at % 3 == 0).collect();
        let costs = Costs::for_examples(&prior, &Examples { schema: &schema, scenes: &scenes, labels: &labels });
        let listing = Listing::new(&schema, &Vec::from_iter(&scenes), &costs);
        assert!((0.7..=1.0).contains(&listing.mass()), "{}", listing.mass());
        let rules = listing.rules(&labels, &Allowance(70));
        assert!(rules.len() > 100 && mass(rules.iter().map(|rule| rule.cost)) < 1.0);
        for Candidate { program, confusion, .. } in rules {
            let answers = scenes.iter().map(|scene| holds(&program, &schema, scene));
            assert_eq!(confusion, Confusion::of(answers.zip(labels.iter().copied())), "{program}");
        }
    }
}

#[test]
fn the_cheapest_open_rules_have_chances_that_sum_to_under_one() {
    let (schema, prior) = (schema(), Prior::default());
    let mut generator = Generator::new(&schema, 0);
    let scenes: Vec<Scene> = (0..40).map(|_| generator.scene(5)).collect();
    let examples = Examples { schema: &schema, scenes: &scenes, labels: &[[true, false]; 20].concat() };
    let costs = Costs::for_examples(&prior, &examples);
    let lengths = Lengths::new(&examples, &costs);
    let limits = Limits { budget: Some(30_000_000), ..Limits::default() };
    let found = Columnar { prior: &prior, objective: &Allowance(40) }.search(&examples, &limits).candidates;
    let total = mass(found.iter().map(|rule| lengths.surprise(&rule.program)));
    assert!((0.01..1.0).contains(&total), "{total}");

    let rule = |text| Environment::of(&schema).parse(text).unwrap();
    let plain = lengths.surprise(&rule("some x: tint(x) = dark"));
    assert!(
        plain < lengths.surprise(&rule("some x: row(x) = 1")) && plain < lengths.surprise(&Formula::Constant(true))
    );
}
