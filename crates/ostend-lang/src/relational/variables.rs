//! Moving a formula under other binders.

use std::sync::Arc;

use super::{Argument, Call, Formula, Meaning, Quantity, Range, Variable};

impl Formula {
    /// Moves a formula whose free levels are `0..free.len()` to a place under `depth` binders, where free level `i`
    /// becomes `free[i]`.
    ///
    /// A binder over [`super::Range::Others`] then excludes every object bound at the new place.
    pub fn rebind(&self, free: &[Variable], depth: Variable) -> Self {
        let inner = free.len() as Variable;
        self.map_variables(&|level| free.get(usize::from(level)).copied().unwrap_or_else(|| level - inner + depth))
    }

    /// The formula, which stands under `depth` binders, with each call replaced by its body. A call stays if it is to
    /// a user's code, or if its binders over the others would exclude more objects once they stood in the caller.
    pub fn inlined(&self, depth: Variable) -> Self {
        if let Self::Call(call) = self
            && let Meaning::Formula(body) = call.meaning()
        {
            let objects: Vec<Variable> = call.objects().collect();
            if !body.ranges_over_others() || (0..depth).all(|level| objects.contains(&level)) {
                return body.rebind(&objects, depth).inlined(depth);
            }
        }
        self.map_parts(&mut |part, bound| part.inlined(depth + bound))
    }

    /// Whether its meaning depends on which objects the enclosing binders hold, even ones that it never names.
    pub fn ranges_over_others(&self) -> bool {
        let counts_others = |side: &Quantity| matches!(side, Quantity::Count(Range::Others, _));
        match self {
            Self::Quantified(_, Range::Others, _) | Self::Pairs(_) => true,
            Self::Compare(_, left, right) if counts_others(left) || counts_others(right) => true,
            _ => self.parts().into_iter().any(|(part, _)| part.ranges_over_others()),
        }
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
