//! The parts of a rule that an entry could stand for.
//!
//! Conjuncts come in any order and objects under any name, which abstraction over terms cannot see. So a fragment is any
//! choice of a connective's parts, put in a normal form, perhaps with a value, an attribute or a number left open.

use std::sync::Arc;

use ostend_lang::relational::{Argument, Definition, Formula, Name, Parameter, Quantity, Variable};

use super::normal::{exchanges, key, sorted};
use super::productions::Slot;

/// The most parts of a connective among which every choice is tried.
const MAX_PARTS: usize = 6;

/// A would-be definition, and the arguments that make it say what some part of a rule says.
#[derive(Clone, Debug)]
pub(super) struct Fragment {
    /// Equal for equal definitions.
    pub key: String,
    pub body: Formula,
    pub arguments: Vec<Argument>,
}

impl Fragment {
    pub fn definition(&self, name: &str) -> Definition {
        let parameter = |argument: &Argument| match argument {
            Argument::Object(_) => Parameter::Object,
            Argument::Attribute(_) => Parameter::Attribute,
            Argument::Value(_) => Parameter::Value,
            Argument::Number(_) => Parameter::Number,
        };
        Definition::template(name, self.arguments.iter().map(parameter).collect(), self.body.clone())
    }
}

/// Each fragment of a formula that stands in a slot under `depth` binders, with the slot where it stands itself.
pub(super) fn fragments(formula: &Formula, slot: Slot, depth: Variable, found: &mut Vec<(Slot, Fragment)>) {
    for form in forms(formula, depth) {
        found.extend(selections(&form).iter().flat_map(|(chosen, _)| abstractions(chosen, depth)).map(|it| (slot, it)));
        form.parts().into_iter().for_each(|(part, bound)| fragments(part, slot.under(bound), depth + bound, found));
    }
}

/// The formula with as much as can be replaced by calls of `definition`, which is that of `fragment`.
pub(super) fn rewrite(
    formula: &Formula,
    depth: Variable,
    fragment: &Fragment,
    definition: &Arc<Definition>,
) -> Formula {
    let rewritten = forms(formula, depth).into_iter().map(|form| {
        let alike = selections(&form).into_iter().filter(|(chosen, _)| length(chosen) == length(&fragment.body));
        let mut matches = alike.filter_map(|(chosen, rest)| {
            Some((abstractions(&chosen, depth).into_iter().find(|each| each.key == fragment.key)?, rest))
        });
        let Some((found, rest)) = matches.next() else {
            return form.map_parts(&mut |part, bound| rewrite(part, depth + bound, fragment, definition));
        };
        let join = if matches!(form, Formula::Or(_)) { Formula::or } else { Formula::and };
        let call = Formula::call(definition, found.arguments);
        if rest.is_empty() { call } else { join(vec![call, rewrite(&join(rest), depth, fragment, definition)]) }
    });
    rewritten.min_by_key(length).unwrap_or_else(|| formula.clone())
}

/// How many connectives, binders, atoms and calls a formula has.
fn length(formula: &Formula) -> usize {
    1 + formula.parts().into_iter().map(|(part, _)| length(part)).sum::<usize>()
}

fn forms(formula: &Formula, depth: Variable) -> Vec<Formula> {
    std::iter::once(formula.clone()).chain(if depth == 0 { exchanges(formula) } else { Vec::new() }).collect()
}

/// The formula, and each choice of two or more of its conjuncts or disjuncts, with the parts left over.
fn selections(formula: &Formula) -> Vec<(Formula, Vec<Formula>)> {
    let (parts, join): (_, fn(_) -> _) = match formula {
        Formula::And(parts) if parts.len() <= MAX_PARTS => (parts, Formula::And),
        Formula::Or(parts) if parts.len() <= MAX_PARTS => (parts, Formula::Or),
        _ if formula.parts().is_empty() => return Vec::new(),
        _ => return vec![(formula.clone(), Vec::new())],
    };
    let pick = |mask: u32| (0..).zip(parts).filter(|(at, _)| mask >> at & 1 == 1).map(|(_, p)| p.clone()).collect();
    (1..1u32 << parts.len()).filter(|mask| mask.count_ones() > 1).map(|mask| (join(pick(mask)), pick(!mask))).collect()
}

/// The definitions that the whole of a formula is an instance of.
fn abstractions(formula: &Formula, depth: Variable) -> Vec<Fragment> {
    // Inside a definition, "the others" are those besides its own objects; so it must take all that are bound here.
    let takes_all = formula.ranges_over_others();
    let objects: Vec<Variable> = (0..depth).filter(|&level| takes_all || formula.mentions(level)).collect();
    if objects.len() > 2 {
        return Vec::new();
    }
    let normal = |open: &[Argument]| {
        let each = orders(&objects)
            .into_iter()
            .flat_map(|objects| orders(open).into_iter().map(move |open| opened(formula, depth, &objects, &open)));
        each.min_by(|a, b| a.key.cmp(&b.key))
    };
    openings(formula).iter().filter_map(|open| normal(open)).collect()
}

fn orders<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let reversed = (items.len() > 1).then(|| items.iter().rev().cloned().collect());
    std::iter::once(items.to_vec()).chain(reversed).collect()
}

/// The sets of constants that may be left open: none, any one, or an attribute with its value.
fn openings(formula: &Formula) -> Vec<Vec<Argument>> {
    let mut constants = Vec::new();
    collect_constants(formula, &mut constants);
    let mut openings = vec![Vec::new()];
    for (attribute, constant) in &constants {
        let opening = match attribute {
            None => vec![constant.clone()],
            Some(attribute) => {
                openings.push(vec![constant.clone()]);
                vec![Argument::Attribute(attribute.clone()), constant.clone()]
            }
        };
        // An open attribute cannot be compared with a value of its own.
        let owns = |(owner, value): &(Option<Name>, Argument)| {
            owner.as_ref().is_some_and(|owner| opening[0] == Argument::Attribute(owner.clone()))
                && !opening.contains(value)
        };
        if !constants.iter().any(owns) {
            openings.push(opening);
        }
    }
    openings
}

/// Each value with its attribute, and each whole number and attribute that is compared with anything but a value.
fn collect_constants(formula: &Formula, constants: &mut Vec<(Option<Name>, Argument)>) {
    let found = if let Formula::Compare(_, left, right) = formula {
        let attribute = left.as_attribute().map(|(name, _)| name.clone());
        let is_whole = attribute.is_none() && (left.objects().len() == 1 || matches!(left, Quantity::Count(..)));
        match (attribute, right) {
            (Some(name), Quantity::Value(value)) => Some((Some(name), Argument::Value(value.clone()))),
            (Some(name), _) => right.as_attribute().map(|_| (None, Argument::Attribute(name))),
            (_, Quantity::Number(number)) if is_whole && number.fract() == 0.0 => {
                Some((None, Argument::Number(*number)))
            }
            _ => None,
        }
    } else {
        None
    };
    if let Some(found) = found.filter(|found| !constants.contains(found)) {
        constants.push(found);
    }
    formula.parts().into_iter().for_each(|(part, _)| collect_constants(part, constants));
}

fn opened(formula: &Formula, depth: Variable, objects: &[Variable], open: &[Argument]) -> Fragment {
    let arguments: Vec<_> = objects.iter().copied().map(Argument::Object).chain(open.iter().cloned()).collect();
    let inner = |level: Variable| (level + objects.len() as Variable).saturating_sub(depth);
    let level = |level| objects.iter().position(|&known| known == level).map_or(inner(level), |at| at as Variable);
    let body = sorted(&with_placeholders(&formula.map_variables(&level), &arguments));
    Fragment { key: format!("{} {}", objects.len(), key(&body)), body, arguments }
}

fn with_placeholders(formula: &Formula, arguments: &[Argument]) -> Formula {
    let open = |constant: Argument| arguments.iter().position(|each| *each == constant).map(Parameter::placeholder);
    let side = |side: Quantity| {
        let opened = match &side {
            Quantity::Value(name) => open(Argument::Value(name.clone())).map(Quantity::Value),
            Quantity::Number(number) => open(Argument::Number(*number)).map(Quantity::Value),
            other => other
                .as_attribute()
                .and_then(|(name, x)| open(Argument::Attribute(name.clone())).map(|to| Quantity::attribute(&to, x))),
        };
        opened.unwrap_or(side)
    };
    match formula.map_parts(&mut |part, _| with_placeholders(part, arguments)) {
        Formula::Compare(comparison, left, right) => Formula::Compare(comparison, side(left), side(right)),
        other => other,
    }
}
