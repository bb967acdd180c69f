//! The value of an attribute.

/// An object's value for one attribute: a position among the named values, a number, or missing.
///
/// Missing is NaN, so that every comparison with it is false and a value takes four bytes.
#[derive(Clone, Copy, Debug)]
pub struct Value(f32);

impl Value {
    /// No value.
    pub const MISSING: Self = Self(f32::NAN);

    /// The named value at this position in its attribute.
    #[inline]
    pub fn named(position: usize) -> Self {
        Self(position as f32)
    }

    /// The value of a numeric attribute.
    #[inline]
    pub fn number(number: f32) -> Self {
        Self(number)
    }

    /// The finite number that `text` spells.
    pub(crate) fn parse_number(text: &str) -> Option<Self> {
        text.parse().ok().filter(|number: &f32| number.is_finite()).map(Self)
    }

    /// Whether there is no value.
    #[inline]
    pub fn is_missing(self) -> bool {
        self.0.is_nan()
    }

    /// The position of a named value.
    #[inline]
    pub fn position(self) -> Option<usize> {
        (!self.is_missing()).then_some(self.0 as usize)
    }

    /// The number or position; NaN if missing.
    #[inline]
    pub fn as_f32(self) -> f32 {
        self.0
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || (self.is_missing() && other.is_missing())
    }
}
