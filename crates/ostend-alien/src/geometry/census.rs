//! Every shape and figure of a trial, enumerated from geometry.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Figure, FigureId, FigureSet, Kit, MAX_PARTS};
use crate::{Error, Result};

/// The most shapes in a trial. Six standard primitives make about 12,000.
const MAX_SHAPES: usize = 50_000;

/// A shape's number, in the same order. A primitive's is its slot.
pub(crate) type ShapeId = u32;

/// The shapes and figures of one trial, indexed for the grammar's operations.
#[derive(Debug)]
pub(crate) struct Census {
    pub figures: Vec<Figure>,
    ids: FxHashMap<Figure, FigureId>,
    /// The first figure of each shape, then the number of figures.
    starts: Vec<FigureId>,
    /// The first shape of each part count, then the number of shapes.
    tiers: [ShapeId; MAX_PARTS + 1],
    /// For each shape of one or two parts and each primitive, the shapes that they make together.
    joins: Vec<Vec<Vec<ShapeId>>>,
    /// The most shapes that any join gives.
    pub widest_join: usize,
    /// The runs of figures that have the same parts.
    runs: Vec<Range<FigureId>>,
}

impl Census {
    pub fn new(kit: &Kit) -> Result<Self> {
        let mut shapes: Vec<Figure> = (0..kit.slots()).map(|slot| Figure::new([kit.part(slot, 0, 0, 0)])).collect();
        let mut tiers = [0, shapes.len(), 0, 0];
        let mut joined: Vec<Vec<Vec<Figure>>> = Vec::new();
        for parts in 1..MAX_PARTS {
            let mut larger = FxHashSet::default();
            for base in &shapes[tiers[parts - 1]..] {
                let with = |slot| {
                    let grown = |part| kit.shape(Figure::new(base.parts().iter().copied().chain([part])));
                    kit.placements(base.parts(), slot).into_iter().map(grown).collect::<Vec<_>>()
                };
                let results: Vec<_> = (0..kit.slots()).map(with).collect();
                larger.extend(results.iter().flatten().copied());
                joined.push(results);
                if shapes.len() + larger.len() > MAX_SHAPES {
                    let cause = format!("these primitives make over {MAX_SHAPES} shapes; use fewer or smaller ones");
                    return Err(Error::Primitives(cause));
                }
            }
            shapes.extend(larger);
            shapes[tiers[parts]..].sort_unstable_by(|a, b| a.slots().cmp(b.slots()).then(a.cmp(b)));
            tiers[parts + 1] = shapes.len();
        }
        Ok(Self::index(kit, &shapes, tiers.map(|tier| tier as ShapeId), &joined))
    }

    fn index(kit: &Kit, shapes: &[Figure], tiers: [ShapeId; MAX_PARTS + 1], joined: &[Vec<Vec<Figure>>]) -> Self {
        let (mut figures, mut starts) = (Vec::new(), vec![0]);
        for &shape in shapes {
            figures.push(shape);
            figures.extend(kit.turns(shape)[1..].iter().take_while(|&&turned| turned != shape));
            starts.push(figures.len() as FigureId);
        }
        let mut runs: Vec<Range<FigureId>> = Vec::new();
        for run in figures.chunk_by(|a: &Figure, b| a.slots().eq(b.slots())) {
            let start = runs.last().map_or(0, |last| last.end);
            runs.push(start..start + run.len() as FigureId);
        }
        let ids = figures.iter().copied().zip(0..).collect();
        let mut census = Self { figures, ids, starts, tiers, joins: Vec::new(), widest_join: 0, runs };
        let number = |results: &Vec<Figure>| {
            let mut shapes: Vec<_> = results.iter().map(|result| census.shape_of(census.id(result))).collect();
            shapes.sort_unstable();
            shapes.dedup();
            shapes
        };
        census.joins = joined.iter().map(|results| results.iter().map(number).collect()).collect();
        census.widest_join = census.joins.iter().flatten().map(Vec::len).max().unwrap_or(0);
        census
    }

    /// The number of a sound figure of this census's kit.
    pub fn id(&self, figure: &Figure) -> FigureId {
        self.ids[figure]
    }

    pub fn shape_of(&self, figure: FigureId) -> ShapeId {
        self.starts.partition_point(|&start| start <= figure) as ShapeId - 1
    }

    /// The turns of `shape`.
    pub fn figures_of(&self, shape: ShapeId) -> Range<FigureId> {
        self.starts[shape as usize]..self.starts[shape as usize + 1]
    }

    /// One figure of `shape`.
    pub fn figure(&self, shape: ShapeId) -> Figure {
        self.figures[self.starts[shape as usize] as usize]
    }

    /// The shapes of exactly `parts` parts.
    pub fn shapes(&self, parts: usize) -> Range<ShapeId> {
        self.tiers[parts - 1]..self.tiers[parts]
    }

    /// One bit for each primitive.
    pub fn every_kind(&self) -> u8 {
        (1 << self.tiers[1]) - 1
    }

    /// The number of parts in `shape`.
    pub fn parts(&self, shape: ShapeId) -> usize {
        self.tiers.partition_point(|&tier| tier <= shape)
    }

    /// The distinct shapes made of `a` and `b`, each kept rigid; none if they would have too many parts.
    pub fn joins(&self, a: ShapeId, b: ShapeId) -> &[ShapeId] {
        let results = self.joins.get(a.max(b) as usize).and_then(|results| results.get(a.min(b) as usize));
        results.map_or(&[], Vec::as_slice)
    }

    /// Every turn of `shapes`, which must ascend.
    pub fn rotations(&self, shapes: &[ShapeId]) -> FigureSet {
        FigureSet::of_ranges(shapes.iter().map(|&shape| self.figures_of(shape)))
    }

    /// The figures that pass `test`, which may look only at which primitives a figure has.
    pub fn made_of(&self, test: impl Fn(&Figure) -> bool) -> FigureSet {
        FigureSet::of_ranges(self.runs.iter().filter(|run| test(&self.figures[run.start as usize])).cloned())
    }

    /// How many of `set` have one, two and three parts.
    pub fn sizes(&self, set: &FigureSet) -> [u32; MAX_PARTS] {
        let below = self.tiers.map(|tier| set.count_below(self.starts[tier as usize]));
        std::array::from_fn(|tier| below[tier + 1] - below[tier])
    }
}
