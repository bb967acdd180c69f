//! Walking over a formula: its parts, its size and the names it uses.

use std::collections::BTreeSet;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Argument, Definition, Feature, Formula, Name, Parameter, Places, Quantifier, Quantity, Values, Variable};

/// The names that a formula uses, in itself or through the definitions that it calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    /// Objects' attributes.
    pub attributes: BTreeSet<Name>,
    /// Scenes' own attributes.
    pub scene_attributes: BTreeSet<Name>,
    /// Named values, each after the attribute that it is compared with.
    pub values: BTreeSet<(Name, Name)>,
    /// Built-in features.
    pub built_in: BTreeSet<Name>,
    /// Key points.
    pub points: BTreeSet<Name>,
    /// Definitions and users' predicates.
    pub definitions: BTreeSet<Name>,
    /// The other words of the language: `some`, `count`, `or` and so on.
    pub keywords: BTreeSet<&'static str>,
}

impl Names {
    /// Whether any of them is spelled so.
    pub fn contains(&self, name: &str) -> bool {
        [&self.attributes, &self.scene_attributes, &self.built_in, &self.definitions].iter().any(|it| it.contains(name))
            || self.values.iter().any(|(_, value)| **value == *name)
            || self.points.contains(name)
            || self.keywords.contains(name)
    }

    fn add(&mut self, formula: &Formula) {
        let keyword = match formula {
            Formula::Constant(_) => None,
            Formula::Not(_) => Some("not"),
            Formula::And(_) => Some("and"),
            Formula::Or(_) => Some("or"),
            Formula::Implies(..) => Some("implies"),
            Formula::Quantified(Quantifier::Some, ..) => Some("some"),
            Formula::Quantified(Quantifier::Every, ..) => Some("every"),
            Formula::Pairs(_) => Some("pairs"),
            Formula::Matched(..) => {
                self.keywords.insert("every");
                Some("own")
            }
            Formula::Card(..) => Some("card"),
            Formula::Holds(feature, _) => {
                self.add_feature(feature);
                None
            }
            Formula::Compare(_, left, right) => {
                self.add_side(left, right);
                self.add_side(right, left);
                None
            }
        };
        self.keywords.extend(keyword);
        formula.parts().into_iter().for_each(|(part, _)| self.add(part));
    }

    fn add_side(&mut self, side: &Quantity, other: &Quantity) {
        side.feature().into_iter().for_each(|feature| self.add_feature(feature));
        match (side, other.as_attribute()) {
            (Quantity::Value(value), Some((name, _))) if Parameter::position_of(value).is_none() => {
                self.values.insert((name.clone(), value.clone()));
            }
            (Quantity::Count(..), _) => self.keywords.extend(["count"]),
            (Quantity::Aggregate(statistic, .., measure), _) => {
                self.keywords.insert(statistic.word());
                self.add_side(measure, side);
            }
            (Quantity::Arithmetic(_, operands), _) => {
                self.keywords.insert("arithmetic");
                operands.iter().for_each(|operand| self.add_side(operand, side));
            }
            _ => {}
        }
    }

    fn add_feature(&mut self, feature: &Feature) {
        feature.body().into_iter().for_each(|body| self.add(body));
        self.points.extend(feature.points.iter().cloned());
        for Places { attribute, value, .. } in feature.layout().iter().flat_map(|layout| &layout.parts) {
            self.attributes.insert(attribute.clone());
            self.values.insert((attribute.clone(), value.clone()));
        }
        let names = match (feature.values, feature.objects) {
            _ if feature.is_built_in() => &mut self.built_in,
            (Values::Attribute, 0) => &mut self.scene_attributes,
            (Values::Attribute, _) => &mut self.attributes,
            _ => &mut self.definitions,
        };
        names.extend(Parameter::position_of(&feature.name).is_none().then(|| feature.name.clone()));
    }
}

impl Formula {
    /// The formulas directly inside this one, each with how many more levels are bound there. A call has none.
    pub fn parts(&self) -> SmallVec<[(&Self, Variable); 4]> {
        let mut parts = SmallVec::new();
        self.each_part(|part, bound| parts.push((part, bound)));
        parts
    }

    /// Visits its [`Self::parts`].
    #[inline(always)]
    pub fn each_part<'a>(&'a self, mut visit: impl FnMut(&'a Self, Variable)) {
        match self {
            Self::Constant(_) | Self::Holds(..) => {}
            Self::Not(inner) => visit(inner, 0),
            Self::And(parts) | Self::Or(parts) => parts.iter().for_each(|part| visit(part, 0)),
            Self::Implies(premise, conclusion) => [premise, conclusion].into_iter().for_each(|part| visit(part, 0)),
            Self::Quantified(_, _, body) => visit(body, 1),
            Self::Compare(_, Quantity::Of(..), Quantity::Of(..) | Quantity::Value(_) | Quantity::Number(_)) => {}
            Self::Compare(..) => {
                self.each_quantity(&mut |it, bound| it.body().into_iter().for_each(|body| visit(body, bound + 1)));
            }
            Self::Matched(premise, body) => [(premise, 1), (body, 2)].into_iter().for_each(|it| visit(it.0, it.1)),
            Self::Pairs(bodies) => bodies.iter().for_each(|body| visit(body, 2)),
            Self::Card(cues, _) => cues.iter().for_each(|(_, cue)| visit(cue, 0)),
        }
    }

    /// The formula with each of its [`Self::parts`] replaced.
    pub fn map_parts(&self, replace: &mut impl FnMut(&Self, Variable) -> Self) -> Self {
        match self {
            Self::Constant(_) | Self::Holds(..) => self.clone(),
            Self::Not(inner) => Self::Not(Arc::new(replace(inner, 0))),
            Self::And(parts) => Self::and(parts.iter().map(|part| replace(part, 0))),
            Self::Or(parts) => Self::or(parts.iter().map(|part| replace(part, 0))),
            Self::Implies(premise, conclusion) => Self::implies(replace(premise, 0), replace(conclusion, 0)),
            Self::Quantified(quantifier, range, body) => Self::Quantified(*quantifier, *range, replace(body, 1).into()),
            Self::Compare(..) => self.map_quantities(&mut |quantity, bound| match quantity {
                Quantity::Count(range, body) => Quantity::Count(*range, replace(body, bound + 1).into()),
                Quantity::Group(feature, body) => Quantity::Group(feature.clone(), replace(body, bound + 1).into()),
                Quantity::Aggregate(statistic, range, body, measure) => {
                    Quantity::Aggregate(*statistic, *range, replace(body, bound + 1).into(), measure.clone())
                }
                _ => quantity.clone(),
            }),
            Self::Matched(premise, body) => Self::Matched(replace(premise, 1).into(), replace(body, 2).into()),
            Self::Pairs(bodies) => Self::Pairs(bodies.iter().map(|body| replace(body, 2)).collect()),
            Self::Card(cues, least) => {
                Self::Card(cues.iter().map(|(points, cue)| (*points, replace(cue, 0))).collect(), *least)
            }
        }
    }

    /// The two sides, if it is a comparison.
    pub fn sides(&self) -> impl Iterator<Item = &Quantity> {
        if let Self::Compare(_, left, right) = self { Some([left, right]) } else { None }.into_iter().flatten()
    }

    /// Visits the sides of a comparison and the quantities inside them, each with how many more levels are bound there.
    pub fn each_quantity<'a>(&'a self, visit: &mut dyn FnMut(&'a Quantity, Variable)) {
        self.sides().for_each(|side| side.each(0, visit));
    }

    /// The formula with those replaced.
    #[must_use]
    pub fn map_quantities(&self, replace: &mut dyn FnMut(&Quantity, Variable) -> Quantity) -> Self {
        let Self::Compare(comparison, left, right) = self else { return self.clone() };
        Self::Compare(*comparison, left.mapped(0, replace), right.mapped(0, replace))
    }

    /// The objects that the top of the formula reads itself, each with how many more levels are bound there.
    fn reads(&self) -> SmallVec<[(Variable, Variable); 8]> {
        let mut reads = SmallVec::new();
        match self {
            Self::Holds(_, objects) => reads.extend(objects.iter().map(|&level| (level, 0))),
            _ => self.each_quantity(&mut |it, bound| reads.extend(it.objects().iter().map(|&level| (level, bound)))),
        }
        reads
    }

    /// The objects that the top of the formula reads, outside any aggregate.
    pub(super) fn objects(&self) -> SmallVec<[Variable; 8]> {
        self.reads().into_iter().filter(|(_, bound)| *bound == 0).map(|(level, _)| level).collect()
    }

    /// Whether the object at this level is named anywhere in the formula.
    pub fn mentions(&self, level: Variable) -> bool {
        self.reads().iter().any(|read| read.0 == level)
            || self.parts().into_iter().any(|(part, _)| part.mentions(level))
    }

    /// The fewest binders that the formula can stand under; 0 for a rule.
    pub fn free_levels(&self) -> Variable {
        let inner = self.parts().into_iter().map(|(part, bound)| part.free_levels().saturating_sub(bound));
        self.reads().into_iter().map(|(level, bound)| (level + 1).saturating_sub(bound)).chain(inner).max().unwrap_or(0)
    }

    /// How many connectives, binders and atoms it has with every call replaced by its body.
    pub fn expanded_size(&self) -> usize {
        let mut own = self.as_call().map_or(0, |call| call.definition.expanded_size());
        self.each_quantity(&mut |it, _| own += usize::from(it.is_compound()));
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
        if let Some(call) = self.as_call()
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
        let mut side = |side: &Quantity, _| {
            let name =
                if let Quantity::Value(name) = side { Some(name) } else { side.as_attribute().map(|(name, _)| name) };
            match (name.and_then(given), side.objects()) {
                (Some(Argument::Attribute(name)), &[object]) => Quantity::attribute(name, object),
                (Some(Argument::Value(name)), []) => Quantity::Value(name.clone()),
                (Some(Argument::Number(number)), []) => Quantity::Number(*number),
                _ => side.clone(),
            }
        };
        match self.map_parts(&mut |part, _| part.filled(arguments)) {
            comparison @ Self::Compare(..) => comparison.map_quantities(&mut side),
            Self::Holds(feature, objects) => feature.call().map_or(Self::Holds(feature.clone(), objects), |call| {
                let passed = call.arguments(&objects).map(|argument| match &argument {
                    Argument::Attribute(name) | Argument::Value(name) => given(name).cloned().unwrap_or(argument),
                    _ => argument,
                });
                Self::call(&call.definition, passed.collect())
            }),
            other => other,
        }
    }
}
