//! The programs of the grammar, what they denote, and their three faces.

mod english;
mod form;
mod grammar;
mod interpreter;
mod readable;
mod term;

use smallvec::SmallVec;

pub(crate) use form::{Form, Head};
pub(crate) use grammar::{grammar, program_of};
pub(crate) use interpreter::interpret;
pub(crate) use readable::{parse, readable};

use crate::geometry::{Census, FigureId, FigureSet, ShapeId};

/// A program's rigid arguments, sorted, so that the primitives come first.
pub(crate) type Items = SmallVec<[ShapeId; 4]>;

/// A program with its joins carried out. Derivations that differ only in order have one `Program`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Program {
    /// One figure, in one orientation.
    Oriented(FigureId),
    /// The shapes made of exactly these items. With one item, that shape.
    Any(Items),
    /// The union of `Any` of `fixed` and `variables` copies of x, for x among the primitives in the bits of `set`.
    Map { variables: usize, fixed: Items, set: u8 },
    /// The shapes that contain one of these items.
    Has(Items),
    /// The shapes built wholly of these items.
    Only(Items),
}

impl Program {
    /// `map(λx. any(x..., fixed...), set)`, which is a plain `Any` if x does not occur.
    pub fn map(variables: usize, fixed: Items, set: u8) -> Self {
        if variables == 0 && set != 0 { Self::Any(fixed) } else { Self::Map { variables, fixed, set } }
    }

    /// The figures of the concept. It is empty if the program needs over three parts.
    pub fn extension(&self, census: &Census) -> FigureSet {
        match self {
            Self::Oriented(figure) => FigureSet::of_ranges(std::iter::once(*figure..figure + 1)),
            Self::Any(items) => any(census, items),
            Self::Map { variables, fixed, set } => members(*set).fold(FigureSet::default(), |all, x| {
                let mut items: Items = fixed.iter().copied().chain(std::iter::repeat_n(x, *variables)).collect();
                items.sort_unstable();
                all.union(&any(census, &items))
            }),
            Self::Has(items) => {
                let (kinds, compounds) = split(census, items);
                grown(census, compounds, census.every_kind())
                    .union(&census.made_of(|figure| figure.kinds() & kinds != 0))
            }
            Self::Only(items) => {
                let (kinds, compounds) = split(census, items);
                grown(census, compounds, kinds).union(&census.made_of(|figure| figure.kinds() & !kinds == 0))
            }
        }
    }
}

/// The primitives in the bits of `set`.
pub(crate) fn members(set: u8) -> impl Iterator<Item = ShapeId> {
    (0..u8::BITS).filter(move |slot| set >> slot & 1 == 1)
}

fn any(census: &Census, items: &[ShapeId]) -> FigureSet {
    match *items {
        [shape] => census.rotations(&[shape]),
        [a, b] => census.rotations(census.joins(a, b)),
        _ => census.made_of(|figure| figure.slots().map(ShapeId::from).eq(items.iter().copied())),
    }
}

/// The primitives among `items` as bits, and the other items.
fn split<'a>(census: &Census, items: &'a [ShapeId]) -> (u8, &'a [ShapeId]) {
    let (primitives, compounds) = items.split_at(items.partition_point(|&item| census.parts(item) == 1));
    (primitives.iter().fold(0, |kinds, slot| kinds | 1 << slot), compounds)
}

/// Each of `compounds`, alone or with one more part from `kinds`.
fn grown(census: &Census, compounds: &[ShapeId], kinds: u8) -> FigureSet {
    let larger = compounds.iter().flat_map(|&item| members(kinds).flat_map(move |slot| census.joins(item, slot)));
    let mut shapes: Vec<ShapeId> = compounds.iter().chain(larger).copied().collect();
    shapes.sort_unstable();
    census.rotations(&shapes)
}
