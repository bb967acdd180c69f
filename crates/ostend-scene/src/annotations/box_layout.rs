//! What the four numbers of a box are.

use std::fmt::Display;

use super::draft::{Draft, Size};
use crate::BoundingBox;

/// So many boxes of a corner and a size would hardly all pass for corners.
const TELLING: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Corners,
    CornerAndSize,
    CentreAndSize,
}

impl Layout {
    pub fn bounds(self, [a, b, c, d]: [f32; 4]) -> BoundingBox {
        match self {
            Self::Corners => BoundingBox::new(a, b, c, d),
            Self::CornerAndSize => BoundingBox::new(a, b, a + c, b + d),
            Self::CentreAndSize => BoundingBox::centred((a, b), c, d),
        }
    }
}

/// Settles the boxes from the entry `first` on, which were read as corners though nothing says that they are. Where the numbers
/// do not tell either, `usual` does, with a warning.
pub(super) fn settle(draft: &mut Draft, first: usize, usual: Layout, place: impl Display) {
    let boxes =
        || draft.entries[first..].iter().flat_map(|entry| entry.scene.objects.iter().map(move |it| (entry, it.bounds)));
    let boxes = || boxes().filter(|(_, it)| !it.is_none());
    let is_inverted = boxes().any(|(_, it)| it.x1 < it.x0 || it.y1 < it.y0);
    let overflows = boxes().any(|(entry, it)| {
        entry.size == Size::Given
            && (it.x0 + it.x1 > 1.02 * entry.scene.width || it.y0 + it.y1 > 1.02 * entry.scene.height)
    });
    let count = boxes().count();
    let layout = if is_inverted {
        Layout::CornerAndSize
    } else if overflows || count >= TELLING {
        Layout::Corners
    } else {
        usual
    };
    if count > 0 && (layout != usual || !is_inverted && !overflows && count < TELLING) {
        let what = match layout {
            Layout::Corners => "files that do not say what a box's numbers are, read as left, top, right and bottom",
            _ => "files that do not say what a box's numbers are, read as left, top, width and height",
        };
        draft.warnings.note(what, place);
    }
    let objects = draft.entries[first..].iter_mut().flat_map(|entry| &mut entry.scene.objects);
    objects.for_each(|object| object.bounds = layout.bounds(object.bounds.edges()));
}

/// Takes the boxes from the entry `first` on as fractions of their images, if all of them could be.
pub(super) fn settle_units(draft: &mut Draft, first: usize) {
    let objects = draft.entries[first..].iter().flat_map(|entry| &entry.scene.objects);
    if objects.flat_map(|it| it.bounds.edges()).any(|edge| edge.abs() >= 1.5) {
        return;
    }
    for entry in &mut draft.entries[first..] {
        if entry.size == Size::Unknown {
            entry.size = Size::Fractions;
        }
        // An unknown size is 1 by 1 until the image gives it.
        let (width, height) = (entry.scene.width, entry.scene.height);
        entry.scene.objects.iter_mut().for_each(|object| object.bounds = object.bounds.scaled(width, height));
    }
}
