//! The words that a listing's clauses are made of.

use ostend_lang::relational::{Feature, Formula, Name, Swapped, Values, Variable};
use ostend_scene::{Kind, Scene, Schema};

use super::clause::Noun;
use super::key_points::Joint;
use crate::columnar::{Costs, InUse, Symbol, atoms};

/// The most tests of an object's other attributes.
const TESTS: usize = 128;

/// What the positions in clauses refer to.
#[derive(Default)]
pub(super) struct Words {
    pub attribute: Name,
    pub nouns: Vec<Name>,
    pub sets: Vec<Vec<Noun>>,
    /// The kinds of which no example has two.
    pub lone: Vec<Noun>,
    /// About object 0. Each is followed by its negation.
    pub tests: Vec<Formula>,
    pub measures: Vec<Feature>,
    pub joints: Vec<Joint>,
    /// About objects 0 and 1.
    pub relations: Vec<Formula>,
    /// Each with the order in which it takes objects 0 and 1.
    pub pair_measures: Vec<(Feature, [Variable; 2])>,
    pub scene_tests: Vec<Formula>,
    pub scene_measures: Vec<Feature>,
}

impl Words {
    /// Those that `costs` allows, but for the sets and joints, which their families add.
    pub fn new(schema: &Schema, scenes: &[&Scene], noun: usize, costs: &Costs<'_>) -> Self {
        let (attribute, in_use) = (&schema.attributes[noun], InUse::new(schema, scenes.iter().copied()));
        let entries: Vec<Feature> = costs.entries().cloned().collect();
        let about =
            |objects| atoms(schema, &entries, objects, &in_use).into_iter().filter(|it| costs.of(it).is_finite());
        let is_test = |atom: &Formula| match atom {
            Formula::Compare(_, left, _) => {
                left.feature().is_some_and(|it| it.values == Values::Attribute && *it.name != attribute.name)
            }
            other => matches!(other, Formula::Holds(..)),
        };
        let is_allowed = |it: &Feature| match it.listed(schema) {
            Some((_, attribute)) => attribute.kind == Kind::Numeric && costs.allows(&Symbol::Is(it.name.clone())),
            None => it.values != Values::Cell && it.tolerance().is_none() && costs.allows(&Symbol::BuiltIn(it.clone())),
        };
        let table = Vec::from_iter(Feature::table(schema).into_iter().filter(is_allowed));
        let of = |objects, is_truth| {
            table.iter().filter(move |it| it.objects == objects && (it.values == Values::Truth) == is_truth)
        };
        let orders = |it: &Feature| [[0, 1], [1, 0]].into_iter().take(if it.swapped == Swapped::Same { 1 } else { 2 });
        let both_ways = |it: &Feature| Vec::from_iter(orders(it).map(|order| (it.clone(), order)));
        let specialised = of(2, true).filter(|it| it.is_specialised).flat_map(both_ways);
        let relations = about(2).filter(|atom| matches!(atom, Formula::Holds(..)));
        let tests = about(1).filter(is_test).take(TESTS / 2);
        Self {
            attribute: attribute.name.as_str().into(),
            nouns: attribute.values.iter().map(|value| value.as_str().into()).collect(),
            tests: tests.flat_map(|test| [test.clone(), test.negated()]).collect(),
            measures: of(1, false).filter(|it| !it.is_specialised || varies(it, schema, scenes)).cloned().collect(),
            relations: relations.chain(specialised.map(|(it, order)| Formula::holds(&it, &order))).collect(),
            pair_measures: of(2, false).flat_map(both_ways).collect(),
            scene_tests: about(0).filter(is_test).collect(),
            scene_measures: of(0, false).cloned().collect(),
            ..Self::default()
        }
    }
}

/// Whether objects differ in a measure. Most data has no scores and no polygons.
fn varies(measure: &Feature, schema: &Schema, scenes: &[&Scene]) -> bool {
    let each = scenes.iter().flat_map(|scene| (0..scene.objects.len()).map(|at| measure.value(schema, scene, &[at])));
    let mut values = each.filter(|value| value.is_finite());
    values.next().is_some_and(|first| values.any(|value| value != first))
}
