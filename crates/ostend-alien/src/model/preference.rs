//! Which figures of a concept people prefer to draw.

use super::Parameter::{DrawCopy, DrawEdge, DrawPart, DrawTurn};
use super::Parameters;
use crate::geometry::{Figure, Kit};
use crate::token::Stimulus;

/// What it takes to draw a figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Effort {
    /// Parts after the first.
    added: u8,
    /// Shared edges beyond one for each added part.
    snug: u8,
    /// Parts that do not stand as in the palette.
    turned: u8,
    /// Whether it is one of the examples.
    copy: bool,
}

impl Effort {
    pub fn new(kit: &Kit, examples: &[Stimulus], figure: Figure) -> Self {
        let added = figure.parts().len() as u8 - 1;
        Self {
            added,
            snug: figure.pairs().filter_map(|[a, b]| kit.shared_edges(a, b)).sum::<u8>() - added,
            turned: figure.parts().iter().filter(|part| part.turn != 0).count() as u8,
            copy: examples.iter().any(|example| example.figure == figure),
        }
    }

    /// The figure's weight against the other figures of a concept. By default all weigh 1.
    pub fn preference(self, values: &Parameters) -> f64 {
        let counts =
            [(DrawPart, self.added), (DrawEdge, self.snug), (DrawTurn, self.turned), (DrawCopy, self.copy.into())];
        counts.iter().map(|&(factor, count)| values[factor].powi(count.into())).product()
    }
}
