//! The objects that a feature is applied to.

use std::fmt;
use std::ops::Deref;

/// An object variable as a de Bruijn level: the outermost binder's is 0.
pub type Variable = u8;

/// How many objects may be bound at once in a rule or in one definition.
pub const MAX_LEVELS: usize = 16;

/// Up to [`MAX_LEVELS`] variables, held with no allocation.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variables([Variable; MAX_LEVELS], u8);

impl FromIterator<Variable> for Variables {
    fn from_iter<I: IntoIterator<Item = Variable>>(variables: I) -> Self {
        let mut all = Self::default();
        for (place, variable) in all.0.iter_mut().zip(variables) {
            (*place, all.1) = (variable, all.1 + 1);
        }
        all
    }
}

impl Deref for Variables {
    type Target = [Variable];

    #[inline]
    fn deref(&self) -> &[Variable] {
        &self.0[..self.1.into()]
    }
}

impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
