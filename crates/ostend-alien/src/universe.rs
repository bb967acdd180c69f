//! The figures that one trial's primitives can make: naming, building and drawing them.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::error::within;
use crate::geometry::{Census, Figure, Kit, MAX_PARTS, Part, Point};
use crate::inference::Space;
use crate::picture::Glyph;
use crate::token::Stimulus;
use crate::{Model, Picture, Primitives, Result, Style};

/// The most tokens in one request.
pub(crate) const MAX_TOKENS: usize = 200_000;

/// Every figure of one to three parts that some primitives make. Figures go in and out as tokens.
///
/// Several tokens may name one figure. Each figure has one canonical token, which is the one that Ostend writes.
///
/// ```
/// use ostend_alien::{Primitives, Universe};
///
/// let universe = Universe::new(&Primitives::default(), &[0, 4])?;
/// assert_eq!(universe.assemble(&universe.parts("BA0+90")?)?, universe.canonical("BA0+90")?);
/// # Ok::<(), ostend_alien::Error>(())
/// ```
#[derive(Debug)]
pub struct Universe {
    pub(crate) kit: Kit,
    pub(crate) census: Census,
    space: OnceLock<Space>,
}

/// One part on a grid of cells, with y running down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// Which of the trial's primitives: 0 is A.
    pub primitive: usize,
    /// Quarter turns anticlockwise.
    pub turns: u8,
    /// The left of its bounding box, once turned.
    pub x: i32,
    /// The top of its bounding box, once turned.
    pub y: i32,
}

impl Placement {
    /// A placement with these fields.
    pub fn new(primitive: usize, turns: u8, x: i32, y: i32) -> Self {
        Self { primitive, turns, x, y }
    }

    fn of(part: Part, [x, y]: Point) -> Self {
        Self::new(part.slot.into(), part.turn, x.saturating_add(part.x.into()), y.saturating_add(part.y.into()))
    }
}

fn raw(placements: &[Placement]) -> Vec<(usize, u8, Point)> {
    placements.iter().map(|placed| (placed.primitive, placed.turns, [placed.x, placed.y])).collect()
}

/// The size of a universe and of its hypothesis space.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Figures up to turns, with one, two and three parts.
    pub shapes: [usize; 3],
    /// Figures with one, two and three parts.
    pub figures: [usize; 3],
    /// The distinct sets of figures that programs denote.
    pub extensions: usize,
    /// The prior mass of the programs that are not empty, too large or past the bound on lists.
    pub mass_kept: f64,
}

impl Universe {
    /// The universe in which A, B and so on are the primitives at `indices` of `catalogue`.
    pub fn new(catalogue: &Primitives, indices: &[usize]) -> Result<Self> {
        let kit = Kit::new(catalogue, indices)?;
        Ok(Self { census: Census::new(&kit)?, kit, space: OnceLock::new() })
    }

    pub(crate) fn space(&self) -> &Space {
        self.space.get_or_init(|| Space::new(&self.census))
    }

    pub(crate) fn read(&self, tokens: &[impl AsRef<str>]) -> Result<Vec<Stimulus>> {
        within("tokens", tokens.len().max(1), MAX_TOKENS)?;
        tokens.iter().map(|token| self.kit.read(token.as_ref(), 0)).collect()
    }

    fn figure(&self, token: &str) -> Result<Figure> {
        Ok(self.kit.read(token, 0)?.figure)
    }

    /// How many shapes, figures and hypotheses there are, under `model`'s weights.
    pub fn counts(&self, model: &Model) -> Counts {
        Counts {
            shapes: [1, 2, 3].map(|parts| self.census.shapes(parts).len()),
            figures: self.census.sizes(&self.census.made_of(|_| true)).map(|size| size as usize),
            extensions: self.space().hypotheses.len(),
            mass_kept: self.space().mass(&model.values),
        }
    }

    /// One token for every figure, the smaller figures first.
    pub fn figures(&self) -> impl Iterator<Item = String> {
        self.census.figures.iter().map(|&figure| self.kit.name(figure).to_string())
    }

    /// The one token that Ostend writes for this figure: two tokens name one figure if these are equal.
    pub fn canonical(&self, token: &str) -> Result<String> {
        Ok(self.kit.name(self.figure(token)?).to_string())
    }

    /// The parts of a figure, with its bounding box at the origin.
    pub fn parts(&self, token: &str) -> Result<Vec<Placement>> {
        Ok(self.figure(token)?.parts().iter().map(|&part| Placement::of(part, [0, 0])).collect())
    }

    /// The corners of a placed part.
    pub fn outline(&self, part: Placement) -> Result<Vec<[i32; 2]>> {
        let corners = self.kit.outline(self.kit.localise(&raw(&[part]))?[0]);
        Ok(corners.into_iter().map(|[x, y]| [x.saturating_add(part.x), y.saturating_add(part.y)]).collect())
    }

    /// The token of the figure that placed parts make, if they neither overlap nor stand apart.
    pub fn assemble(&self, parts: &[Placement]) -> Result<String> {
        Ok(self.kit.name(self.kit.assemble(&raw(parts))?).to_string())
    }

    /// Every way to attach `primitive` to the placed `parts`, the snuggest first; none if the figure is full.
    pub fn attachments(&self, parts: &[Placement], primitive: usize) -> Result<Vec<Placement>> {
        let (base, slot) = (self.kit.localise(&raw(parts))?, self.kit.slot(primitive)?);
        let found = self.kit.placements(&base, slot).into_iter().filter(|_| parts.len() < MAX_PARTS);
        Ok(found.map(|part| Placement::of(part, [parts[0].x, parts[0].y])).collect())
    }

    /// The attachment nearest to where a part was `dropped`, with the same turn; `dropped` itself if it is the first.
    pub fn snap(&self, parts: &[Placement], dropped: Placement) -> Result<Option<Placement>> {
        let turns = self.kit.localise(&raw(&[dropped]))?[0].turn;
        if parts.is_empty() {
            return Ok(Some(dropped));
        }
        let distance =
            |place: &Placement| f64::from(place.x.abs_diff(dropped.x)).hypot(place.y.abs_diff(dropped.y).into());
        let candidates = self.attachments(parts, dropped.primitive)?.into_iter().filter(|place| place.turns == turns);
        Ok(candidates.min_by(|a, b| distance(a).total_cmp(&distance(b))))
    }

    /// A picture of one or more figures.
    pub fn draw(&self, tokens: &[impl AsRef<str>], style: &Style) -> Result<Picture> {
        within("figures to draw", tokens.len(), MAX_TOKENS)?;
        within("pixels for each cell", style.scale as usize, 1000)?;
        let drawn =
            |stimulus: Stimulus| (stimulus.token.to_string(), Glyph::new(&self.kit, stimulus.figure, style.plain));
        Ok(Picture { figures: self.read(tokens)?.into_iter().map(drawn).collect(), style: style.clone() })
    }
}
