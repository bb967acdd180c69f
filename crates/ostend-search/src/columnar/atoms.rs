//! What can be said with each row of the table of features. The search, the posterior and training all start from here.

use ostend_lang::relational::{Comparison, Feature, Formula, GRID, Quantity, Range, Swapped, Values, Variable};
use ostend_scene::{Attribute, Kind, Schema};

const ORDERS: [Comparison; 3] = [Comparison::Equal, Comparison::Less, Comparison::Greater];

/// The constants that features are compared with.
pub trait Constants {
    /// The named values of an attribute, by position.
    fn named(&self, feature: &Feature, attribute: &Attribute) -> Vec<usize>;

    /// The comparisons of a number, or of the size of a group.
    fn numbers(&self, feature: &Feature) -> Vec<(Comparison, f32)>;

    /// What a group's usual tolerance is multiplied by.
    fn tolerances(&self) -> &[f32] {
        &[1.0]
    }

    /// Whether the specialised features are wanted too.
    fn is_specialised(&self) -> bool {
        false
    }
}

/// The statements with no connective about the scene, about object 0, or about objects 0 and 1 together. `entries` are
/// rows beyond those of the schema's table.
pub fn atoms(schema: &Schema, entries: &[Feature], objects: Variable, constants: &dyn Constants) -> Vec<Formula> {
    let hides = |entry: &Feature, built_in: &Feature| {
        entry.body().is_some_and(|body| body.names().built_in.contains(&built_in.name))
    };
    let mut table = Feature::table(schema);
    table.retain(|it| !it.is_specialised || constants.is_specialised());
    let hidden = Vec::from_iter(Feature::built_in().iter().filter(|it| it.is_hidden(schema)));
    let is_hidden = |entry| hidden.iter().any(|built_in| hides(entry, built_in));
    table.extend(entries.iter().filter(|it| it.objects == objects && !is_hidden(it)).cloned());
    let cells: Vec<&Feature> = table.iter().filter(|it| it.values == Values::Cell).collect();
    let mut atoms = match objects {
        0 => Vec::new(),
        1 => in_cells(&cells),
        _ => between_cells(&cells),
    };
    for feature in &table {
        let attribute = feature.listed(schema).map(|(_, attribute)| attribute);
        match attribute {
            _ if feature.objects == objects => atoms.extend(own(feature, attribute, constants)),
            Some(attribute) if feature.objects == 1 => atoms.extend(shared(feature, attribute, objects)),
            _ => {}
        }
    }
    atoms
}

/// A feature of just the objects in question: as it is, or against constants.
fn own(feature: &Feature, attribute: Option<&Attribute>, constants: &dyn Constants) -> Vec<Formula> {
    let objects = &[0, 1][..feature.objects.into()];
    if feature.values == Values::Truth {
        let swapped =
            (objects.len() == 2 && feature.swapped != Swapped::Same).then(|| Formula::holds(feature, &[1, 0]));
        return [Formula::holds(feature, objects)].into_iter().chain(swapped).collect();
    }
    let sides = match feature.tolerance() {
        None => vec![Quantity::of(feature, objects)],
        Some(usual) => {
            let group =
                |factor| Quantity::Group(feature.with_tolerance(usual * factor), Formula::Constant(true).into());
            constants.tolerances().iter().map(group).collect()
        }
    };
    let mut tests: Vec<_> =
        constants.numbers(feature).into_iter().map(|(each, it)| (each, Quantity::Number(it))).collect();
    if let Some(attribute) = attribute {
        let value = |at: usize| Quantity::Value(attribute.values[at].as_str().into());
        let values = constants.named(feature, attribute).into_iter().map(value);
        tests.extend(values.clone().map(|value| (Comparison::Equal, value)));
        let bounds = |value: Quantity| [(Comparison::AtLeast, value.clone()), (Comparison::AtMost, value)];
        tests.extend(values.filter(|_| attribute.kind == Kind::Ordered).flat_map(bounds));
    }
    let tested = |side| tests.iter().map(move |(each, it)| Formula::Compare(*each, Quantity::clone(side), it.clone()));
    sides.iter().flat_map(tested).collect()
}

/// That all objects are alike in an attribute, or how two compare in it.
fn shared(feature: &Feature, attribute: &Attribute, objects: Variable) -> Vec<Formula> {
    let compared = |&each: &Comparison| between(each, feature, feature);
    match (objects, attribute.kind) {
        (0, _) => vec![Formula::every(Range::All, Formula::every(Range::Others, compared(&Comparison::Equal)))],
        (_, Kind::Ordered | Kind::Numeric) => ORDERS.iter().map(compared).collect(),
        _ => vec![compared(&Comparison::Equal)],
    }
}

fn in_cells(cells: &[&Feature]) -> Vec<Formula> {
    let sides: Vec<Quantity> = cells.iter().map(|cell| Quantity::of(cell, &[0])).collect();
    let mut atoms = Vec::new();
    // A bound nearer the edge would leave one cell or none.
    for (each, numbers) in ORDERS.into_iter().zip([0..GRID, 2..GRID, 0..GRID - 2]) {
        atoms.extend(sides.windows(2).map(|pair| Formula::Compare(each, pair[0].clone(), pair[1].clone())));
        let against = |it: u8| sides.iter().map(move |side| Formula::against(each, side.clone(), it.into()));
        atoms.extend(numbers.flat_map(against));
    }
    atoms
}

fn between_cells(cells: &[&Feature]) -> Vec<Formula> {
    let pairs = cells.iter().flat_map(|&a| cells.iter().map(move |&b| (a, b)));
    pairs.flat_map(|(a, b)| ORDERS[..if a == b { 3 } else { 1 }].iter().map(move |&each| between(each, a, b))).collect()
}

fn between(comparison: Comparison, first: &Feature, second: &Feature) -> Formula {
    Formula::Compare(comparison, Quantity::of(first, &[0]), Quantity::of(second, &[1]))
}
