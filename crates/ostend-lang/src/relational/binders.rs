//! Moving a formula under other binders.

use super::{Formula, Quantity, Range, Variable, Variables};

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
        if let Self::Holds(feature, objects) = self
            && let Some(body) = feature.body()
            && (!body.ranges_over_others() || (0..depth).all(|level| objects.contains(&level)))
        {
            return body.rebind(objects, depth).inlined(depth);
        }
        self.map_parts(&mut |part, bound| part.inlined(depth + bound))
    }

    /// Whether its meaning depends on which objects the enclosing binders hold, even ones that it never names.
    pub fn ranges_over_others(&self) -> bool {
        let mut ranges = matches!(self, Self::Quantified(_, Range::Others, _) | Self::Pairs(_));
        self.each_quantity(&mut |it, _| {
            ranges |= matches!(it, Quantity::Count(Range::Others, _) | Quantity::Aggregate(_, Range::Others, ..));
        });
        ranges || self.parts().into_iter().any(|(part, _)| part.ranges_over_others())
    }

    /// Renames every level, free or bound.
    pub fn map_variables(&self, rename: &impl Fn(Variable) -> Variable) -> Self {
        let changed = |objects: &Variables| objects.iter().copied().map(rename).collect();
        match self {
            Self::Holds(feature, objects) => Self::Holds(feature.clone(), changed(objects)),
            Self::Compare(..) => {
                let renamed = self.map_quantities(&mut |quantity, _| match quantity {
                    Quantity::Of(feature, objects) => Quantity::Of(feature.clone(), changed(objects)),
                    _ => quantity.clone(),
                });
                if self.parts().is_empty() {
                    renamed
                } else {
                    renamed.map_parts(&mut |part, _| part.map_variables(rename))
                }
            }
            _ => self.map_parts(&mut |part, _| part.map_variables(rename)),
        }
    }
}
