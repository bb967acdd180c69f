//! Words side by side, and the run-time choice of the instructions that work on them.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// One bit for each of 32 scenes.
pub(super) type Word = u32;
/// How many scenes a word holds.
pub(super) const LANES: usize = Word::BITS as usize;
/// How many terms are tested at once: four AVX2 registers, or two of AVX-512.
pub(super) const CHUNK: usize = 32;

/// The same word of each term in a chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Vector(pub [Word; CHUNK]);

/// What bit-sliced arithmetic works on: a word, or a vector of them.
pub(super) trait Bits:
    Copy + Default + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// The word, as often as it fits.
    fn splat(word: Word) -> Self;
}

impl Bits for Word {
    #[inline(always)]
    fn splat(word: Word) -> Self {
        word
    }
}

impl Bits for Vector {
    #[inline(always)]
    fn splat(word: Word) -> Self {
        Self([word; CHUNK])
    }
}

macro_rules! elementwise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Vector {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for at in 0..CHUNK {
                    self.0[at] = self.0[at].$method(other.0[at]);
                }
                self
            }
        }
    )*};
}
elementwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Vector {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::splat(!0)
    }
}

/// The word whose bit `lane` is `test(lane)`.
#[inline(always)]
pub(super) fn pack(test: impl Fn(usize) -> bool) -> Word {
    let mut bits: [Word; LANES] = [0; LANES];
    for (lane, bit) in bits.iter_mut().enumerate() {
        *bit = Word::from(test(lane)) << lane;
    }
    bits.iter().fold(0, |word, bit| word | bit)
}

/// The positions of the bits that are set, the lowest first.
#[inline(always)]
pub(super) fn set_bits(mut word: Word) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let at = (word != 0).then_some(word.trailing_zeros() as usize % LANES)?;
            word &= word - 1;
            Some(at)
        },
    )
}

/// Runs a kernel with the widest instructions that the processor has. The kernel must be `#[inline(always)]`, so that
/// it is compiled once for each.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn vectorised<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vpopcntdq") && is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "avx512vpopcntdq,popcnt")]
        fn avx512<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: the processor has both features, as just detected.
        return unsafe { avx512(kernel) };
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        #[target_feature(enable = "avx2,popcnt")]
        fn avx2<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: the processor has both features, as just detected.
        return unsafe { avx2(kernel) };
    }
    kernel()
}
