//! How large a rule may be, and how long it may run.

use super::{Formula, MAX_LEVELS, Quantity};

/// How deeply connectives, binders and calls may nest.
pub const MAX_DEPTH: usize = 50;
/// How many disjoint pairs one `pairs` may ask for.
pub const MAX_PAIRS: usize = 3;
/// The most places of a layout.
pub const MAX_PLACES: usize = 2000;
/// The most points, either way, of a score card's cue or threshold.
pub const MAX_POINTS: i32 = 100_000;
/// The greatest [`Formula::expanded_size`].
pub const MAX_SIZE: usize = 10_000;
/// How many connectives, binders and atoms may be evaluated on one scene.
pub const MAX_STEPS: u64 = 100_000_000;

/// A rule needed more than [`MAX_STEPS`] on one scene.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the rule needs more than {MAX_STEPS} steps on the {objects} objects of scene {scene}; nest fewer quantifiers, or \
     test each object straight after the quantifier that binds it"
)]
pub struct TooMuchWork {
    /// The scene's id.
    pub scene: String,
    /// How many objects it has.
    pub objects: usize,
}

/// Says which limit of size a formula passes, if any.
pub(super) fn check(formula: &Formula) -> Result<(), String> {
    if formula.expanded_size() > MAX_SIZE {
        Err(format!("the rule is too large: the limit is {MAX_SIZE} parts, with each definition written out"))
    } else if depth(formula) > MAX_DEPTH {
        Err(format!("the rule is nested too deeply: the depth limit is {MAX_DEPTH}"))
    } else {
        Ok(())
    }
}

/// A number as a score card's points.
pub(super) fn points(number: f32) -> Result<i32, String> {
    let is_whole = number.fract() == 0.0 && number.abs() <= MAX_POINTS as f32;
    is_whole.then_some(number as i32).ok_or_else(|| format!("points are whole numbers, up to {MAX_POINTS} either way"))
}

/// The message for a binder past [`MAX_LEVELS`].
pub(super) fn too_many_levels() -> String {
    format!("the rule is nested too deeply: the depth limit is {MAX_LEVELS} objects bound at once")
}

fn depth(formula: &Formula) -> usize {
    let called = formula.as_call().and_then(|call| call.definition.body());
    let inner = formula.parts().into_iter().map(|(part, _)| part).chain(called).map(depth).max().unwrap_or(0);
    1 + inner + formula.sides().map(nesting).max().unwrap_or(0)
}

/// How deeply arithmetic and aggregates nest.
pub(super) fn nesting(quantity: &Quantity) -> usize {
    match quantity {
        Quantity::Aggregate(.., measure) => 1 + nesting(measure),
        Quantity::Arithmetic(_, operands) => 1 + operands.iter().map(nesting).max().unwrap_or(0),
        _ => 0,
    }
}
