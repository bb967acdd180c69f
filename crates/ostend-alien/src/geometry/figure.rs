//! Parts and the canonical form of a figure.

/// The most parts in a figure.
pub(crate) const MAX_PARTS: usize = 3;

/// A primitive, turned and moved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Part {
    /// Which of the trial's primitives: 0 is A.
    pub slot: u8,
    /// The fewest turns that give this pose.
    pub turn: u8,
    /// The left of its bounding box.
    pub x: i8,
    /// The top of its bounding box.
    pub y: i8,
}

/// Parts in canonical form: sorted, with their bounding box at the origin. Equal figures look the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Figure {
    count: u8,
    parts: [Part; MAX_PARTS],
}

impl Figure {
    /// The figure of the first [`MAX_PARTS`] of `parts`, wherever they stand and in any order.
    pub fn new(parts: impl IntoIterator<Item = Part>) -> Self {
        let mut figure = Self { count: 0, parts: Default::default() };
        for (place, part) in figure.parts.iter_mut().zip(parts) {
            *place = part;
            figure.count += 1;
        }
        let parts = &mut figure.parts[..usize::from(figure.count)];
        let (left, top) =
            parts.iter().fold((i8::MAX, i8::MAX), |least, part| (least.0.min(part.x), least.1.min(part.y)));
        for part in parts.iter_mut() {
            (part.x, part.y) = (part.x - left, part.y - top);
        }
        parts.sort_unstable();
        figure
    }

    pub fn parts(&self) -> &[Part] {
        &self.parts[..usize::from(self.count)]
    }

    /// Each part's primitive, in order.
    pub fn slots(&self) -> impl Iterator<Item = u8> {
        self.parts().iter().map(|part| part.slot)
    }

    /// One bit for each primitive that it uses.
    pub fn kinds(&self) -> u8 {
        self.slots().fold(0, |kinds, slot| kinds | 1 << slot)
    }

    /// Each two of its parts, attached or not.
    pub fn pairs(&self) -> impl Iterator<Item = [Part; 2]> {
        let parts = self.parts();
        (0..parts.len()).flat_map(move |second| (0..second).map(move |first| [parts[first], parts[second]]))
    }
}
