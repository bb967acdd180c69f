//! The columnar engine's atoms and costs as a grammar, so that they can be refitted and sampled.

use std::sync::Arc;

use ostend_lang::relational::{
    Argument, Comparison, Definition, Environment, Feature, Formula, GRID, MAX_PAIRS, Parameter, Quantity, Range,
    Values, Variable,
};
use ostend_scene::{Attribute, Schema};
use ostend_search::columnar::{Constants, Costs, Symbol, atoms, symbols};
use rand::Rng;

/// A part still to be chosen. It makes no choice itself, so it costs nothing.
const HOLE: Formula = Formula::Constant(true);
/// The most ways to fill a template's arguments.
pub(super) const MAX_FILLINGS: usize = 20_000;
/// The most connectives, binders and atoms of a dream.
const DREAM_SIZE: usize = 9;

/// Where a statement stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Scene,
    Object,
    Nested,
    Pair,
}

impl Slot {
    pub const ALL: [Self; 4] = [Self::Scene, Self::Object, Self::Nested, Self::Pair];

    pub fn name(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Object => "object",
            Self::Nested => "nested",
            Self::Pair => "pair",
        }
    }

    /// The slot under this many more bound objects.
    pub fn under(self, bound: Variable) -> Self {
        match (self, bound) {
            (slot, 0) => slot,
            (_, 2) => Self::Pair,
            (Self::Scene, _) => Self::Object,
            _ => Self::Nested,
        }
    }

    /// The choices that a formula makes here.
    pub fn symbols(self, formula: &Formula) -> Vec<Symbol> {
        let rule = match self {
            Self::Scene => return symbols(formula),
            Self::Pair => Formula::Pairs(vec![formula.clone()]),
            _ => Formula::some(Range::All, formula.clone()),
        };
        symbols(&rule).split_off(1)
    }

    /// Each slot that a formula here fills, with the head of what fills it.
    pub fn heads(self, formula: &Formula, found: &mut Vec<(Self, Symbol)>) {
        let Some(head) = self.symbols(&formula.map_parts(&mut |part, _| shallow(part))).into_iter().next() else {
            return;
        };
        let parts = match formula {
            Formula::Not(inner) if matches!(head, Symbol::No | Symbol::NotEvery) => inner.parts(),
            _ if matches!(head, Symbol::AllSame(_)) => Default::default(),
            _ => formula.parts(),
        };
        let joints = if matches!(formula, Formula::And(_) | Formula::Or(_)) { parts.len() - 1 } else { 1 };
        found.extend(std::iter::repeat_n((self, head), joints));
        parts.into_iter().for_each(|(part, bound)| self.under(bound).heads(part, found));
    }
}

/// As much of a part as decides the head of the formula around it.
fn shallow(part: &Formula) -> Formula {
    if matches!(part, Formula::Quantified(..)) { part.clone() } else { HOLE }
}

/// One way to fill a slot.
pub(super) struct Production {
    formula: Formula,
    /// The first is the head; the others choose its value, its measure or its range.
    pub symbols: Vec<Symbol>,
}

impl Production {
    pub fn weight(&self, cost: impl Fn(&Symbol) -> f32) -> f32 {
        // Either order of the parts makes the same rule.
        let orders = if matches!(self.formula, Formula::And(_) | Formula::Or(_)) { 0.5 } else { 1.0 };
        orders * (-self.symbols.iter().map(cost).sum::<f32>()).exp()
    }
}

/// The productions of each slot.
pub(super) struct Productions([Vec<Production>; 4]);

impl Productions {
    pub fn new(schema: &Schema, entries: &[Feature]) -> Self {
        Self(Slot::ALL.map(|slot| {
            let productions = formulas(slot, schema, entries).into_iter();
            productions.map(|formula| Production { symbols: slot.symbols(&formula), formula }).collect()
        }))
    }

    pub fn of(&self, slot: Slot) -> &[Production] {
        &self.0[slot as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Production> {
        self.0.iter().flatten()
    }

    /// The productions with no parts that are about the last object bound.
    pub fn atoms(&self, slot: Slot) -> impl Iterator<Item = &Formula> {
        self.0[slot as usize].iter().map(|each| &each.formula).filter(|formula| formula.parts().is_empty())
    }

    /// The running total of the weights in each slot.
    pub fn cumulative(&self, costs: &Costs<'_>) -> [Vec<f32>; 4] {
        let add = |total: &mut f32, production: &Production| {
            *total += production.weight(|symbol| costs.of_symbol(symbol));
            Some(*total)
        };
        self.0.each_ref().map(|productions| productions.iter().scan(0.0, add).collect())
    }

    /// A rule from the prior; `None` if it grows too large.
    pub fn sample(&self, cumulative: &[Vec<f32>; 4], rng: &mut impl Rng) -> Option<Formula> {
        let mut room = Some(DREAM_SIZE);
        let rule = self.draw(Slot::Scene, cumulative, rng, &mut room);
        room.map(|_| rule)
    }

    fn draw(&self, slot: Slot, cumulative: &[Vec<f32>; 4], rng: &mut impl Rng, room: &mut Option<usize>) -> Formula {
        let totals = &cumulative[slot as usize];
        let point = rng.random::<f32>() * totals.last().unwrap_or(&0.0);
        let production = self.0[slot as usize].get(totals.partition_point(|&total| total <= point));
        *room = room.and_then(|room| room.checked_sub(1)).filter(|_| production.is_some());
        let Some(production) = production.filter(|_| room.is_some()) else { return HOLE };
        fill(&production.formula, slot, &mut |slot| self.draw(slot, cumulative, rng, room))
    }
}

fn fill(formula: &Formula, slot: Slot, draw: &mut impl FnMut(Slot) -> Formula) -> Formula {
    if *formula == HOLE {
        draw(slot)
    } else {
        formula.map_parts(&mut |part, bound| fill(part, slot.under(bound), draw))
    }
}

fn formulas(slot: Slot, schema: &Schema, entries: &[Feature]) -> Vec<Formula> {
    let both = vec![HOLE, HOLE];
    let mut all = vec![Formula::And(both.clone()), Formula::Or(both), Formula::Not(Arc::new(HOLE))];
    all.push(Formula::implies(HOLE, HOLE));
    let about = |objects| atoms(schema, entries, objects, &AnyTask);
    match slot {
        Slot::Scene => {
            all.extend(binders(Range::All));
            all.extend((1..=MAX_PAIRS).map(|pairs| Formula::Pairs(vec![HOLE; pairs])).chain(about(0)));
        }
        Slot::Object => all.extend([Range::Others, Range::All].into_iter().flat_map(binders).chain(about(1))),
        Slot::Nested | Slot::Pair => all.extend(about(1).iter().map(|atom| atom.rebind(&[1], 2)).chain(about(2))),
    }
    all
}

/// The constants of a task whose examples are not known: the schema's values, and some shares of an image.
struct AnyTask;

impl Constants for AnyTask {
    fn named(&self, _: &Feature, attribute: &Attribute) -> Vec<usize> {
        (0..attribute.values.len()).filter(|_| attribute.values.len() > 1).collect()
    }

    fn numbers(&self, feature: &Feature) -> Vec<(Comparison, f32)> {
        let bounds = |each| [0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7].map(|share| (each, share));
        match (feature.tolerance(), feature.values, feature.objects) {
            (Some(_), ..) => [3.0, 4.0, 5.0].map(|size| (Comparison::AtLeast, size)).into(),
            (_, Values::Number, 1) => [Comparison::Less, Comparison::Greater].map(bounds).concat(),
            _ => Vec::new(),
        }
    }
}

fn binders(range: Range) -> Vec<Formula> {
    let count = || Quantity::Count(range, Arc::new(HOLE));
    let quantified = [Formula::some(range, HOLE), Formula::every(range, HOLE)];
    let mut all: Vec<_> = quantified.iter().flat_map(|each| [each.clone(), each.clone().negated()]).collect();
    for comparison in [Comparison::Equal, Comparison::Greater, Comparison::Less] {
        all.extend([1.0, 2.0, 3.0, 4.0].map(|number| Formula::against(comparison, count(), number)));
    }
    all.extend([Comparison::Equal, Comparison::Greater].map(|each| Formula::Compare(each, count(), count())));
    all
}

/// The features that a definition gives with each filling of its arguments that the schema allows; `None` if there are too many.
pub(super) fn fillings(definition: &Arc<Definition>, schema: &Schema) -> Option<Vec<Feature>> {
    let mut values: Vec<&str> = schema.attributes.iter().flat_map(|each| &each.values).map(String::as_str).collect();
    values.sort_unstable();
    values.dedup();
    let (mut lists, mut objects): (Vec<Vec<Argument>>, Variable) = (vec![Vec::new()], 0);
    for parameter in definition.parameters() {
        let options: Vec<Argument> = match parameter {
            Parameter::Object => vec![Argument::Object(objects)],
            Parameter::Attribute => schema.attributes.iter().map(|at| Argument::Attribute((*at.name).into())).collect(),
            Parameter::Value => values.iter().map(|&value| Argument::Value(value.into())).collect(),
            Parameter::Number => (0..GRID).map(|number| Argument::Number(number.into())).collect(),
        };
        objects += Variable::from(*parameter == Parameter::Object);
        if lists.len() * options.len() > MAX_FILLINGS {
            return None;
        }
        let longer = |list: &Vec<_>| options.iter().map(|last| [list, &vec![last.clone()][..]].concat()).collect();
        lists = lists.iter().flat_map::<Vec<_>, _>(longer).collect();
    }
    let calls = lists.into_iter().map(|arguments| Formula::call(definition, arguments));
    let known = calls.filter(|call| Environment::of(schema).check(call).is_ok());
    Some(known.filter_map(Formula::into_feature).collect())
}
