//! The columnar engine's costs as a grammar, so that they can be refitted and sampled.

use std::sync::Arc;

use ostend_lang::relational::{
    Argument, Comparison, Definition, Environment, Formula, GRID, LINE_TOLERANCE, MAX_PAIRS, Measure, Parameter,
    Quantity, Range, Relation, Variable,
};
use ostend_scene::{Kind, Schema};
use ostend_search::columnar::{Costs, Entry, Symbol, symbols};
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
            _ if matches!(head, Symbol::AllSame(_)) => Vec::new(),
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
    pub fn new(schema: &Schema, entries: &[Entry]) -> Self {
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

fn formulas(slot: Slot, schema: &Schema, entries: &[Entry]) -> Vec<Formula> {
    let both = vec![HOLE, HOLE];
    let mut all = vec![Formula::And(both.clone()), Formula::Or(both), Formula::Not(Arc::new(HOLE))];
    all.push(Formula::implies(HOLE, HOLE));
    let calls = |objects| entries.iter().filter(move |entry| entry.objects == objects).map(|entry| &entry.formula);
    match slot {
        Slot::Scene => {
            all.extend(binders(Range::All));
            all.extend((1..=MAX_PAIRS).map(|pairs| Formula::Pairs(vec![HOLE; pairs])));
            let on_a_line = |count| compare(Comparison::AtLeast, Quantity::Line(LINE_TOLERANCE, HOLE.into()), count);
            all.extend([3.0, 4.0, 5.0].map(on_a_line));
            let alike = schema.attributes.iter().map(|attribute| between(Comparison::Equal, &attribute.name, 0, 1));
            all.extend(alike.map(|alike| Formula::every(Range::All, Formula::every(Range::Others, alike))));
            all.extend(calls(0).cloned());
        }
        Slot::Object => {
            all.extend([Range::Others, Range::All].into_iter().flat_map(binders));
            all.extend(about_one(schema, 0).into_iter().chain(calls(1).cloned()));
        }
        Slot::Nested | Slot::Pair => {
            all.extend(about_one(schema, 1).into_iter().chain(calls(1).map(|call| call.rebind(&[1], 2))));
            all.extend(about_two(schema));
            all.extend(calls(2).flat_map(|call| [call.clone(), call.rebind(&[1, 0], 2)]));
        }
    }
    all
}

fn compare(comparison: Comparison, left: Quantity, number: f32) -> Formula {
    Formula::Compare(comparison, left, Quantity::Number(number))
}

fn between(comparison: Comparison, attribute: &str, a: Variable, b: Variable) -> Formula {
    Formula::Compare(comparison, Quantity::Attribute(attribute.into(), a), Quantity::Attribute(attribute.into(), b))
}

fn binders(range: Range) -> Vec<Formula> {
    let count = || Quantity::Count(range, Arc::new(HOLE));
    let quantified = [Formula::some(range, HOLE), Formula::every(range, HOLE)];
    let mut all: Vec<_> = quantified.iter().flat_map(|each| [each.clone(), each.clone().negated()]).collect();
    for comparison in [Comparison::Equal, Comparison::Greater, Comparison::Less] {
        all.extend([1.0, 2.0, 3.0, 4.0].map(|number| compare(comparison, count(), number)));
    }
    all.extend([Comparison::Equal, Comparison::Greater].map(|each| Formula::Compare(each, count(), count())));
    all
}

fn about_one(schema: &Schema, x: Variable) -> Vec<Formula> {
    let mut all = Vec::new();
    for attribute in schema.attributes.iter().filter(|attribute| attribute.values.len() > 1) {
        all.extend(attribute.values.iter().map(|value| Formula::has(&attribute.name, x, value)));
        for value in attribute.values[1..attribute.values.len() - 1].iter().filter(|_| attribute.kind == Kind::Ordered)
        {
            let (left, right) = (Quantity::Attribute(attribute.name.as_str().into(), x), value.as_str());
            let bound = |comparison| Formula::Compare(comparison, left.clone(), Quantity::Value(right.into()));
            all.extend([Comparison::AtMost, Comparison::AtLeast].map(bound));
        }
    }
    let [column, row] = [Measure::Column, Measure::Row].map(|measure| Quantity::Measure(measure, x));
    for cell in [&column, &row] {
        let against = |comparison| move |number: u8| compare(comparison, cell.clone(), number.into());
        all.extend((0..GRID).map(against(Comparison::Equal)));
        all.extend((2..GRID).map(against(Comparison::Less)).chain((0..GRID - 2).map(against(Comparison::Greater))));
    }
    let diagonal = |comparison| Formula::Compare(comparison, column.clone(), row.clone());
    all.extend([Comparison::Equal, Comparison::Less, Comparison::Greater].map(diagonal));
    for measure in [Measure::X, Measure::Y, Measure::Width, Measure::Height, Measure::Area] {
        for comparison in [Comparison::Less, Comparison::Greater] {
            let shares = [0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7];
            all.extend(shares.map(|share| compare(comparison, Quantity::Measure(measure, x), share)));
        }
    }
    all
}

fn about_two(schema: &Schema) -> Vec<Formula> {
    let mut all = Vec::new();
    for attribute in &schema.attributes {
        all.push(between(Comparison::Equal, &attribute.name, 0, 1));
        if matches!(attribute.kind, Kind::Ordered | Kind::Numeric) {
            all.extend([(0, 1), (1, 0)].map(|(a, b)| between(Comparison::Less, &attribute.name, a, b)));
        }
    }
    for relation in Relation::ALL {
        all.push(Formula::Relation(relation, 0, 1));
        all.extend((!relation.is_symmetric()).then_some(Formula::Relation(relation, 1, 0)));
    }
    for measure in [Measure::Column, Measure::Row] {
        let cells = |each| Formula::Compare(each, Quantity::Measure(measure, 0), Quantity::Measure(measure, 1));
        all.extend([Comparison::Equal, Comparison::Less, Comparison::Greater].map(cells));
    }
    all
}

/// The calls of a definition with each filling of its arguments that the schema allows; `None` if there are too many.
pub(super) fn fillings(definition: &Arc<Definition>, schema: &Schema) -> Option<Vec<Entry>> {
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
    Some(known.map(|formula| Entry { formula, objects }).collect())
}
