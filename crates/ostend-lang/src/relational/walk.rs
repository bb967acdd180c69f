//! Walking over a formula: its parts, its size and the names it uses.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Argument, Definition, Formula, Measure, Name, Parameter, Quantity, Relation, Variable};

/// The names that a formula uses, in itself or through the definitions that it calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    /// Attributes.
    pub attributes: BTreeSet<Name>,
    /// Named values, each after the attribute that it is compared with.
    pub values: BTreeSet<(Name, Name)>,
    /// Measures of boxes.
    pub measures: BTreeSet<Measure>,
    /// Relations between boxes.
    pub relations: BTreeSet<Relation>,
    /// Definitions and users' predicates.
    pub definitions: BTreeSet<Name>,
    /// The other words of the language: `some`, `count`, `distance`, `or` and so on.
    pub keywords: BTreeSet<&'static str>,
}

impl Names {
    /// Whether any of them is spelled so.
    pub fn contains(&self, name: &str) -> bool {
        self.attributes.contains(name)
            || self.values.iter().any(|(_, value)| **value == *name)
            || Measure::named(name).is_some_and(|measure| self.measures.contains(&measure))
            || Relation::named(name).is_some_and(|relation| self.relations.contains(&relation))
            || self.definitions.contains(name)
            || self.keywords.contains(name)
    }

    fn add(&mut self, formula: &Formula) {
        let keyword = match formula {
            Formula::Constant(_) => None,
            Formula::Not(_) => Some("not"),
            Formula::And(_) => Some("and"),
            Formula::Or(_) => Some("or"),
            Formula::Implies(..) => Some("implies"),
            Formula::Quantified(super::Quantifier::Some, ..) => Some("some"),
            Formula::Quantified(super::Quantifier::Every, ..) => Some("every"),
            Formula::Pairs(_) => Some("pairs"),
            Formula::Relation(relation, ..) => {
                self.relations.insert(*relation);
                None
            }
            Formula::Compare(_, left, right) => {
                self.add_side(left, right);
                self.add_side(right, left);
                None
            }
            Formula::Call(call) => {
                self.definitions.insert(call.definition.name.clone());
                if let super::Meaning::Formula(body) = call.meaning() {
                    self.add(&body);
                }
                None
            }
        };
        self.keywords.extend(keyword);
        formula.parts().into_iter().for_each(|(part, _)| self.add(part));
    }

    fn add_side(&mut self, side: &Quantity, other: &Quantity) {
        let is_real = |name: &Name| Parameter::position_of(name).is_none();
        match (side, other) {
            (Quantity::Attribute(name, _), _) if is_real(name) => self.attributes.insert(name.clone()),
            (Quantity::Value(value), Quantity::Attribute(name, _)) if is_real(value) => {
                self.values.insert((name.clone(), value.clone()))
            }
            (Quantity::Measure(measure, _), _) => self.measures.insert(*measure),
            (Quantity::Distance(..), _) => self.keywords.insert("distance"),
            (Quantity::Count(..), _) => self.keywords.insert("count"),
            (Quantity::Line(..), _) => self.keywords.insert("line"),
            _ => false,
        };
    }
}

impl Quantity {
    /// The body of a count or a line.
    pub fn body(&self) -> Option<&Formula> {
        match self {
            Self::Count(_, body) | Self::Line(_, body) => Some(body),
            _ => None,
        }
    }

    /// The objects that it reads itself, outside any body.
    pub(super) fn objects(&self) -> Vec<Variable> {
        match self {
            Self::Attribute(_, object) | Self::Measure(_, object) => vec![*object],
            Self::Distance(a, b) => vec![*a, *b],
            _ => Vec::new(),
        }
    }
}

impl Formula {
    /// The formulas directly inside this one, each with how many more levels are bound there. A call has none.
    pub fn parts(&self) -> Vec<(&Self, Variable)> {
        match self {
            Self::Constant(_) | Self::Relation(..) | Self::Call(_) => Vec::new(),
            Self::Not(inner) => vec![(inner, 0)],
            Self::And(parts) | Self::Or(parts) => parts.iter().map(|part| (part, 0)).collect(),
            Self::Implies(premise, conclusion) => vec![(premise, 0), (conclusion, 0)],
            Self::Quantified(_, _, body) => vec![(body, 1)],
            Self::Compare(_, left, right) => left.body().into_iter().chain(right.body()).map(|b| (b, 1)).collect(),
            Self::Pairs(bodies) => bodies.iter().map(|body| (body, 2)).collect(),
        }
    }

    /// The formula with each of its [`Self::parts`] replaced.
    pub fn map_parts(&self, replace: &mut impl FnMut(&Self, Variable) -> Self) -> Self {
        match self {
            Self::Constant(_) | Self::Relation(..) | Self::Call(_) => self.clone(),
            Self::Not(inner) => Self::Not(Arc::new(replace(inner, 0))),
            Self::And(parts) => Self::and(parts.iter().map(|part| replace(part, 0))),
            Self::Or(parts) => Self::or(parts.iter().map(|part| replace(part, 0))),
            Self::Implies(premise, conclusion) => Self::implies(replace(premise, 0), replace(conclusion, 0)),
            Self::Quantified(quantifier, range, body) => Self::Quantified(*quantifier, *range, replace(body, 1).into()),
            Self::Compare(comparison, left, right) => {
                let mut side = |side: &Quantity| match side {
                    Quantity::Count(range, body) => Quantity::Count(*range, replace(body, 1).into()),
                    Quantity::Line(tolerance, body) => Quantity::Line(*tolerance, replace(body, 1).into()),
                    _ => side.clone(),
                };
                Self::Compare(*comparison, side(left), side(right))
            }
            Self::Pairs(bodies) => Self::Pairs(bodies.iter().map(|body| replace(body, 2)).collect()),
        }
    }

    /// The objects that the top of the formula reads itself.
    pub(super) fn objects(&self) -> Vec<Variable> {
        match self {
            Self::Compare(_, left, right) => [left.objects(), right.objects()].concat(),
            Self::Relation(_, a, b) => vec![*a, *b],
            Self::Call(call) => call.objects().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether the object at this level is named anywhere in the formula.
    pub fn mentions(&self, level: Variable) -> bool {
        self.objects().contains(&level) || self.parts().into_iter().any(|(part, _)| part.mentions(level))
    }

    /// The fewest binders that the formula can stand under; 0 for a rule.
    pub fn free_levels(&self) -> Variable {
        let inner = self.parts().into_iter().map(|(part, bound)| part.free_levels().saturating_sub(bound));
        self.objects().into_iter().map(|level| level + 1).chain(inner).max().unwrap_or(0)
    }

    /// How many connectives, binders and atoms it has with every call replaced by its body.
    pub fn expanded_size(&self) -> usize {
        let own = if let Self::Call(call) = self { call.definition.expanded_size() } else { 0 };
        self.parts().into_iter().fold(own.saturating_add(1), |sum, (part, _)| sum.saturating_add(part.expanded_size()))
    }

    /// The names that it uses.
    pub fn names(&self) -> Names {
        let mut names = Names::default();
        names.add(self);
        names
    }

    /// The definitions that it calls, directly or not; each comes after those that it calls.
    pub fn definitions(&self) -> Vec<Arc<Definition>> {
        let mut found = Vec::new();
        self.collect_definitions(&mut found);
        found
    }

    fn collect_definitions(&self, found: &mut Vec<Arc<Definition>>) {
        if let Self::Call(call) = self
            && !found.iter().any(|known| Arc::ptr_eq(known, &call.definition) || *known == call.definition)
        {
            call.definition.body().into_iter().for_each(|body| body.collect_definitions(found));
            found.push(call.definition.clone());
        }
        self.parts().into_iter().for_each(|(part, _)| part.collect_definitions(found));
    }

    /// A definition's body with the placeholder of parameter `i` replaced by `arguments[i]`.
    pub(super) fn filled(&self, arguments: &[Argument]) -> Self {
        let given = |name: &Name| Parameter::position_of(name).and_then(|position| arguments.get(position));
        let side = |side: Quantity| {
            let (Quantity::Attribute(name, _) | Quantity::Value(name)) = &side else { return side };
            match (&side, given(name)) {
                (Quantity::Attribute(_, object), Some(Argument::Attribute(name))) => {
                    Quantity::Attribute(name.clone(), *object)
                }
                (Quantity::Value(_), Some(Argument::Value(name))) => Quantity::Value(name.clone()),
                (Quantity::Value(_), Some(Argument::Number(number))) => Quantity::Number(*number),
                _ => side,
            }
        };
        match self.map_parts(&mut |part, _| part.filled(arguments)) {
            Self::Compare(comparison, left, right) => Self::Compare(comparison, side(left), side(right)),
            Self::Call(call) => {
                let passed = call.arguments.iter().map(|argument| match argument {
                    Argument::Attribute(name) | Argument::Value(name) => given(name).unwrap_or(argument).clone(),
                    _ => argument.clone(),
                });
                Self::call(&call.definition, passed.collect())
            }
            other => other,
        }
    }
}
