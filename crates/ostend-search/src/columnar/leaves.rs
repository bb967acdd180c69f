//! The atoms of one task and their negations, with constants from its examples and costs from its prior.

use ostend_lang::relational::{Comparison, Feature, Formula, Quantity, Range, Values, Variable};
use ostend_scene::{Attribute, Schema};
use rustc_hash::FxHashMap;

use super::atoms::{Constants, atoms};
use super::cuts::Cuts;
use super::in_use::{FEW_VALUES, InUse};
use super::prior::Costs;
use super::symbol::{Scope, Symbol};

use super::template::tally;
use crate::Examples;

/// Counts are first compared with every number up to this.
const FEW: usize = 9;

/// The numbers that a count of up to `most` is first compared with. Past a few they thin out, and growth refines them.
pub(super) fn tallies(most: usize) -> impl Iterator<Item = usize> {
    let next = |&number: &usize| Some(number + if number < FEW { 1 } else { number / 4 });
    std::iter::successors(Some(1), next).take_while(move |&number| number <= most)
}

/// An atom or its negation.
pub(super) struct Leaf {
    pub formula: Formula,
    pub cost: f32,
    /// Its cost, less a head start for common values.
    pub rank: f32,
}

/// What the leaves of a task are made from.
pub(super) struct Leaves<'a> {
    pub costs: &'a Costs<'a>,
    schema: &'a Schema,
    in_use: InUse<'a>,
    cuts: &'a Cuts,
    /// The most objects in a scene.
    slots: usize,
    /// Into how many parts the first thresholds split a feature's values.
    parts: usize,
}

impl<'a> Leaves<'a> {
    pub fn new(examples: &Examples<'a>, slots: usize, costs: &'a Costs<'a>, cuts: &'a Cuts, parts: usize) -> Self {
        let in_use = InUse::new(examples.schema, examples.scenes);
        Self { costs, schema: examples.schema, in_use, cuts, slots, parts }
    }

    /// What can be said of the scene, of object 0, or of objects 0 and 1 together, where it stands in `scope`.
    pub fn about(&self, objects: Variable, scope: Scope) -> Vec<Leaf> {
        let sizes = tallies(self.slots).filter(|_| objects == 0).flat_map(|number| {
            let comparisons = [Comparison::Equal, Comparison::AtLeast, Comparison::AtMost];
            comparisons.map(|each| tally(Range::All, Formula::Constant(true), each, number))
        });
        let entries: Vec<Feature> = self.costs.entries().filter(|it| it.objects == objects).cloned().collect();
        let (mut terms, mut commoner) = (Vec::new(), FxHashMap::default());
        for atom in sizes.chain(atoms(self.schema, &entries, objects, self)) {
            let head_start = self.head_start(&atom, &mut commoner).unwrap_or(0.0);
            terms.extend([atom.clone(), atom.negated()].map(|formula| {
                let cost = self.costs.within(&formula, scope);
                Leaf { formula, cost, rank: cost - head_start }
            }));
        }
        terms
    }

    /// Of many values the common ones are tried first. `commoner` counts each attribute's values so far.
    fn head_start(&self, atom: &Formula, commoner: &mut FxHashMap<Feature, f32>) -> Option<f32> {
        let Formula::Compare(Comparison::Equal, Quantity::Of(feature, _), Quantity::Value(value)) = atom else {
            return None;
        };
        self.in_use.positions(feature.objects, feature.listed(self.schema)?.0).nth(FEW_VALUES)?;
        let rank = *commoner.entry(feature.clone()).and_modify(|rank| *rank += 1.0).or_default();
        let cost = self.costs.of_symbol(&Symbol::Value(feature.name.clone(), value.clone()));
        Some((cost - (rank + 2.0).ln()).clamp(0.0, 6.0))
    }
}

impl Constants for Leaves<'_> {
    fn named(&self, feature: &Feature, attribute: &Attribute) -> Vec<usize> {
        self.in_use.named(feature, attribute)
    }

    fn numbers(&self, feature: &Feature) -> Vec<(Comparison, f32)> {
        if feature.tolerance().is_some() {
            return tallies(self.slots).skip(2).map(|size| (Comparison::AtLeast, size as f32)).collect();
        }
        let values = self.cuts.values(feature);
        let exact = values.iter().filter(|_| feature.values == Values::Attribute && values.len() <= FEW_VALUES);
        let bounds = |cut| [(Comparison::Less, cut), (Comparison::Greater, cut)];
        let thresholds = self.cuts.coarse(feature, self.parts).into_iter().flat_map(bounds);
        exact.map(|&number| (Comparison::Equal, number)).chain(thresholds).collect()
    }

    fn tolerances(&self) -> &[f32] {
        // Picking a group takes time that grows with the cube of the objects.
        match (self.slots, self.parts) {
            (33.., _) => &[],
            (_, 5..) => &[1.0, 2.0, 0.5, 4.0],
            _ => &[1.0],
        }
    }
}
