//! The atoms that a task's schema, values and prior give, by how many objects they are about.

use ostend_lang::relational::{
    Comparison, Formula, GRID, LINE_TOLERANCE, Measure, Name, Quantity, Range, Relation, Variable,
};
use ostend_scene::{Attribute, Kind, Scene, Schema};

use super::atom::Feature;
use super::bank::Term;
use super::cuts::Cuts;
use super::growth::tally;
use super::prior::Costs;
use super::symbol::{Scope, Symbol};
use super::template::every;
use crate::Examples;

/// The most values of one attribute that become leaves; the commonest are kept.
const MAX_VALUES: usize = 256;
/// Up to this many values, an attribute's are tried alike. Past it, the common ones are tried first.
pub(super) const FEW_VALUES: usize = 10;
/// The greatest constant that a count is first compared with.
pub(super) const MAX_COUNT: usize = 9;

const GRID_MEASURES: [Measure; 2] = [Measure::Column, Measure::Row];

/// For each attribute, the positions of the named values that some object has, each with how many have it.
pub fn values_in_use<'s>(schema: &Schema, scenes: impl IntoIterator<Item = &'s Scene>) -> Vec<Vec<(usize, usize)>> {
    let mut counts: Vec<Vec<usize>> = schema.attributes.iter().map(|each| vec![0; each.values.len()]).collect();
    for object in scenes.into_iter().flat_map(|scene| &scene.objects) {
        for (counts, value) in counts.iter_mut().zip(&object.values) {
            value.position().and_then(|at| counts.get_mut(at)).into_iter().for_each(|count| *count += 1);
        }
    }
    counts.into_iter().map(|counts| counts.into_iter().enumerate().filter(|(_, count)| *count > 0).collect()).collect()
}

/// What the leaves of a task are made from.
pub(super) struct Leaves<'a> {
    pub examples: &'a Examples<'a>,
    pub costs: &'a Costs<'a>,
    pub cuts: &'a Cuts<'a>,
    /// Into how many parts the first thresholds split a feature's values.
    pub parts: usize,
}

impl Leaves<'_> {
    /// Whole rules that no gap leads to, and their negations.
    pub fn closed(&self, slots: usize) -> Vec<Term> {
        let mut atoms = Vec::new();
        for name in self.attributes().map(|(_, name, _)| name) {
            atoms.push(every(Formula::every(Range::Others, between(Comparison::Equal, &name, 0, 1))));
        }
        for number in 1..=slots.min(100) {
            let comparisons = [Comparison::Equal, Comparison::AtLeast, Comparison::AtMost];
            atoms.extend(comparisons.map(|each| tally(Range::All, Formula::Constant(true), each, number)));
        }
        // Finding a line takes time that grows with the cube of the objects.
        let tolerances: &[f32] = if slots > 32 {
            &[]
        } else if self.parts > 4 {
            &[1.0, 2.0, 0.5, 4.0]
        } else {
            &[1.0]
        };
        for factor in tolerances {
            let line = Quantity::Line(LINE_TOLERANCE * factor, Formula::Constant(true).into());
            atoms.extend((3..=slots.min(MAX_COUNT)).map(|number| against(Comparison::AtLeast, &line, number as f32)));
        }
        self.literals(atoms.into_iter().chain(self.entries(0)), Scope::Scene)
    }

    /// What can be said of object 0.
    pub fn unary(&self) -> Vec<Term> {
        let in_use = values_in_use(self.examples.schema, self.examples.scenes);
        let (mut terms, mut atoms) = (Vec::new(), Vec::new());
        for (at, name, attribute) in self.attributes() {
            terms.extend(self.values(attribute, in_use[at].clone()));
            let side = Quantity::Attribute(name, 0);
            if attribute.kind == Kind::Ordered {
                let values = in_use[at].iter().take(MAX_VALUES).map(|&(at, _)| attribute.values[at].as_str());
                let bound = |value: &str, each| Formula::Compare(each, side.clone(), Quantity::Value(value.into()));
                atoms.extend(
                    values.flat_map(|value| [Comparison::AtLeast, Comparison::AtMost].map(|each| bound(value, each))),
                );
            }
            let numbers = self.cuts.values(Feature::Attribute(at));
            if numbers.len() <= FEW_VALUES {
                atoms.extend(numbers.iter().map(|&number| against(Comparison::Equal, &side, number)));
            }
            atoms.extend(self.thresholds(Feature::Attribute(at), side));
        }
        let [column, row] = GRID_MEASURES.map(|measure| Quantity::Measure(measure, 0));
        for comparison in [Comparison::Equal, Comparison::Less, Comparison::Greater] {
            atoms.push(Formula::Compare(comparison, column.clone(), row.clone()));
            atoms.extend((0..GRID).flat_map(|cell| [&column, &row].map(|side| against(comparison, side, cell.into()))));
        }
        for measure in Measure::ALL {
            atoms.extend(self.thresholds(Feature::Measure(measure), Quantity::Measure(measure, 0)));
        }
        terms.extend(self.literals(atoms.into_iter().chain(self.entries(1)), Scope::Object));
        terms
    }

    /// What can be said of objects 0 and 1 together.
    pub fn binary(&self, scope: Scope) -> Vec<Term> {
        let mut atoms = Vec::new();
        for (_, name, attribute) in self.attributes() {
            atoms.push(between(Comparison::Equal, &name, 0, 1));
            if matches!(attribute.kind, Kind::Ordered | Kind::Numeric) {
                atoms.extend([Comparison::Less, Comparison::Greater].map(|each| between(each, &name, 0, 1)));
            }
        }
        for relation in Relation::ALL {
            atoms.push(Formula::Relation(relation, 0, 1));
            atoms.extend((!relation.is_symmetric()).then_some(Formula::Relation(relation, 1, 0)));
        }
        for (a, b) in GRID_MEASURES.into_iter().flat_map(|a| GRID_MEASURES.map(|b| (a, b))) {
            let comparisons = [Comparison::Equal, Comparison::Less, Comparison::Greater].into_iter();
            let wanted = comparisons.filter(|each| a == b || *each == Comparison::Equal);
            atoms.extend(wanted.map(|each| Formula::Compare(each, Quantity::Measure(a, 0), Quantity::Measure(b, 1))));
        }
        atoms.extend(self.thresholds(Feature::Distance, Quantity::Distance(0, 1)));
        atoms.extend(self.entries(2).flat_map(|entry| [entry.rebind(&[0, 1], 2), entry.rebind(&[1, 0], 2)]));
        self.literals(atoms.into_iter(), scope)
    }

    fn attributes(&self) -> impl Iterator<Item = (usize, Name, &Attribute)> {
        self.examples.schema.attributes.iter().enumerate().map(|(at, each)| (at, each.name.as_str().into(), each))
    }

    fn entries(&self, objects: Variable) -> impl Iterator<Item = Formula> {
        self.costs.entries().filter(move |entry| entry.objects == objects).map(|entry| entry.formula.clone())
    }

    /// `attribute = value` and its negation, for the values in use.
    fn values(&self, attribute: &Attribute, mut in_use: Vec<(usize, usize)>) -> Vec<Term> {
        let many = in_use.len() > FEW_VALUES;
        in_use.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut terms = Vec::new();
        for (rank, &(at, _)) in in_use.iter().take(MAX_VALUES).enumerate() {
            let value = attribute.values[at].as_str();
            let cost = self.costs.of_symbol(&Symbol::Value(attribute.name.as_str().into(), value.into()));
            let head_start = if many { (cost - (rank as f32 + 2.0).ln()).clamp(0.0, 6.0) } else { 0.0 };
            let literals = self.literals([Formula::has(&attribute.name, 0, value)].into_iter(), Scope::Object);
            terms.extend(literals.into_iter().map(|term| Term { rank: term.cost - head_start, ..term }));
        }
        terms
    }

    fn thresholds(&self, feature: Feature, side: Quantity) -> impl Iterator<Item = Formula> {
        let both = move |cut| [Comparison::Less, Comparison::Greater].map(|each| against(each, &side, cut));
        self.cuts.coarse(feature, self.parts).into_iter().flat_map(both)
    }

    fn literals(&self, atoms: impl Iterator<Item = Formula>, scope: Scope) -> Vec<Term> {
        let both = atoms.flat_map(|atom| [atom.clone(), atom.negated()]);
        both.map(|formula| Term::new(self.costs.within(&formula, scope), formula)).collect()
    }
}

fn against(comparison: Comparison, side: &Quantity, number: f32) -> Formula {
    Formula::Compare(comparison, side.clone(), Quantity::Number(number))
}

fn between(comparison: Comparison, attribute: &Name, a: Variable, b: Variable) -> Formula {
    Formula::Compare(comparison, Quantity::Attribute(attribute.clone(), a), Quantity::Attribute(attribute.clone(), b))
}
