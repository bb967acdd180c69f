//! Moving a formula under other binders.

use std::sync::Arc;

use super::{Argument, Call, Formula, Quantity, Variable};

impl Formula {
    /// Moves a formula whose free levels are `0..free.len()` to a place under `depth` binders, where free level `i`
    /// becomes `free[i]`.
    ///
    /// A binder over [`super::Range::Others`] then excludes every object bound at the new place.
    pub fn rebind(&self, free: &[Variable], depth: Variable) -> Self {
        let inner = free.len() as Variable;
        self.map_variables(&|level| free.get(usize::from(level)).copied().unwrap_or_else(|| level - inner + depth))
    }

    /// Renames every level, free or bound.
    pub fn map_variables(&self, rename: &impl Fn(Variable) -> Variable) -> Self {
        let shared = |formula: &Self| Arc::new(formula.map_variables(rename));
        let each = |parts: &[Self]| parts.iter().map(|part| part.map_variables(rename)).collect();
        match self {
            Self::Constant(truth) => Self::Constant(*truth),
            Self::Not(inner) => Self::Not(shared(inner)),
            Self::And(parts) => Self::And(each(parts)),
            Self::Or(parts) => Self::Or(each(parts)),
            Self::Implies(premise, conclusion) => Self::Implies(shared(premise), shared(conclusion)),
            Self::Quantified(quantifier, range, body) => Self::Quantified(*quantifier, *range, shared(body)),
            Self::Compare(comparison, left, right) => {
                Self::Compare(*comparison, left.map_variables(rename), right.map_variables(rename))
            }
            Self::Relation(relation, a, b) => Self::Relation(*relation, rename(*a), rename(*b)),
            Self::Pairs(bodies) => Self::Pairs(each(bodies)),
            Self::Call(call) => {
                let renamed = |argument: &Argument| match argument {
                    Argument::Object(level) => Argument::Object(rename(*level)),
                    other => other.clone(),
                };
                let arguments = call.arguments.iter().map(renamed).collect();
                Self::Call(Arc::new(Call { definition: call.definition.clone(), arguments }))
            }
        }
    }
}

impl Quantity {
    fn map_variables(&self, rename: &impl Fn(Variable) -> Variable) -> Self {
        match self {
            Self::Number(_) | Self::Value(_) => self.clone(),
            Self::Attribute(name, object) => Self::Attribute(name.clone(), rename(*object)),
            Self::Measure(measure, object) => Self::Measure(*measure, rename(*object)),
            Self::Distance(a, b) => Self::Distance(rename(*a), rename(*b)),
            Self::Count(range, body) => Self::Count(*range, Arc::new(body.map_variables(rename))),
            Self::Line(tolerance, body) => Self::Line(*tolerance, Arc::new(body.map_variables(rename))),
        }
    }
}
