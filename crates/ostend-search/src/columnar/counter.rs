//! Counting in many scenes at once: a count is a list of bit planes, the least significant first.

use ostend_lang::relational::Comparison;

use super::vector::Bits;

/// The most planes that a count has.
pub(super) const MAX_PLANES: usize = 12;

/// How many planes hold every number up to `most`.
pub(super) fn planes_for(most: usize) -> usize {
    (usize::BITS - most.leading_zeros()) as usize
}

/// Adds one wherever `carry` is set.
#[inline(always)]
pub(super) fn increment<T: Bits>(count: &mut [T], mut carry: T) {
    for plane in count {
        (*plane, carry) = (*plane ^ carry, *plane & carry);
    }
}

/// Where `left` stands in this comparison to `right`.
#[inline(always)]
pub(super) fn compare<T: Bits>(comparison: Comparison, left: &[T], right: &[u32]) -> T {
    let (mut less, mut greater) = (T::default(), T::default());
    for (&a, &b) in left.iter().zip(right) {
        let b = T::splat(b);
        let same = !(a ^ b);
        (less, greater) = ((less & same) | (!a & b), (greater & same) | (a & !b));
    }
    match comparison {
        Comparison::Equal => !(less | greater),
        Comparison::Less => less,
        Comparison::AtMost => !greater,
        Comparison::Greater => greater,
        Comparison::AtLeast => !less,
    }
}
