//! CURI's nine ways to part concepts into those for training and those for testing.

use super::concept::Concept;

/// What a split's test concepts have that its training concepts lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Split {
    /// Nothing: any concept can be in both.
    Iid,
    /// Some colours under `and` or `or`.
    Boolean,
    /// Some counts of some colours.
    Counting,
    /// Some colours at some locations.
    Extrinsic,
    /// Some colours in some materials.
    Intrinsic,
    /// Purple, cyan and yellow.
    BindingColor,
    /// A meaning of their own.
    Compositional,
    /// Cylinders.
    BindingShape,
    /// Ten tokens or more.
    Complexity,
}

/// For each colour, the words that it never meets in training.
type Pairs = &'static [(&'static str, &'static [&'static str])];

const BOOLEAN: Pairs = &[("green", &["and", "or"]), ("purple", &["and"]), ("cyan", &["and"]), ("red", &["or"])];
const INTRINSIC: Pairs =
    &[("green", &["rubber", "metal"]), ("purple", &["rubber"]), ("cyan", &["rubber"]), ("red", &["metal"])];
const COUNTING: Pairs = &[
    ("blue", &["2"]),
    ("brown", &["3"]),
    ("cyan", &["1", "2"]),
    ("green", &["3"]),
    ("red", &["3"]),
    ("yellow", &["1", "3"]),
];
const EXTRINSIC: Pairs = &[
    ("blue", &["1", "2", "3", "6"]),
    ("brown", &["3", "4"]),
    ("cyan", &["2", "3", "5", "8"]),
    ("gray", &["7"]),
    ("green", &["5", "7"]),
    ("purple", &["3", "7"]),
    ("red", &["1"]),
    ("yellow", &["1", "3", "5", "8"]),
];

impl Split {
    /// Every split, in the order of the paper's tables.
    pub const ALL: [Self; 9] = [
        Self::Iid,
        Self::Boolean,
        Self::Counting,
        Self::Extrinsic,
        Self::Intrinsic,
        Self::BindingColor,
        Self::Compositional,
        Self::BindingShape,
        Self::Complexity,
    ];

    /// Its name in the paper and in a splits file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Iid => "iid",
            Self::Boolean => "boolean",
            Self::Counting => "counting",
            Self::Extrinsic => "extrinsic",
            Self::Intrinsic => "intrinsic",
            Self::BindingColor => "binding-color",
            Self::Compositional => "compositional",
            Self::BindingShape => "binding-shape",
            Self::Complexity => "complexity",
        }
    }

    /// The split of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|split| split.name() == name)
    }

    /// Whether a concept is kept for testing; `None` if its words do not decide that.
    pub fn holds_out(self, concept: &Concept) -> Option<bool> {
        let any = |words: &[&str]| words.iter().any(|word| concept.mentions(word));
        let pairs = |pairs: Pairs| pairs.iter().any(|(color, words)| concept.mentions(color) && any(words));
        Some(match self {
            Self::Iid | Self::Compositional => return None,
            Self::Boolean => pairs(BOOLEAN),
            Self::Counting => any(&["count="]) && pairs(COUNTING),
            Self::Extrinsic => any(&["locationX?", "locationY?"]) && pairs(EXTRINSIC),
            Self::Intrinsic => pairs(INTRINSIC),
            Self::BindingColor => any(&["purple", "cyan", "yellow"]),
            Self::BindingShape => any(&["cylinder"]),
            Self::Complexity => concept.tokens().count() >= 10,
        })
    }
}
