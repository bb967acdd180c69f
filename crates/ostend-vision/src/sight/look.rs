//! A photo as patches, and the spots of it that others lack.

use std::sync::Arc;

use ostend_neural::pretrained::{mean_direction, normalise, similarities};
use ostend_scene::BoundingBox;

use super::Directions;
use super::memo::Finding;

/// How many patches a spot reaches to each side of its oddest.
const REACH: usize = 2;
/// How many of those make its value. One alone may be a speck or a highlight.
const COUNTED: usize = 6;
const MOST_SPOTS: usize = 3;

/// What DINOv2 makes of a photo.
#[derive(Clone, Debug)]
pub struct Look(pub(super) Arc<Finding>);

/// A region whose patches are far from those of other photos.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    /// Its edges, as shares of the photo's sides.
    pub bounds: BoundingBox,
    /// How far its oddest patches are from their nearest.
    pub distance: f32,
}

impl Look {
    /// From what [`Self::patches`] gave, and [`Self::columns`], unless those make no whole rows. It has no texture.
    pub fn of(patches: Directions, columns: usize) -> Option<Self> {
        let is_whole = !patches.bytes().is_empty()
            && patches.bytes().len().is_multiple_of(patches.width().saturating_mul(columns));
        is_whole.then(|| Self(Arc::new(Finding { lists: vec![vec![columns as f32], Vec::new()], directions: patches })))
    }

    /// A direction for each patch, row by row.
    pub fn patches(&self) -> &Directions {
        &self.0.directions
    }

    /// The mean patch at a shallower layer, which knows surfaces better than things.
    pub fn texture(&self) -> &[f32] {
        &self.0.lists[1]
    }

    /// The mean patch; and each feature's greatest and least values, which a small defect can move. Both have length 1.
    pub fn pooled(&self) -> [Vec<f32>; 2] {
        let (rows, width) = (self.patches().rows(), self.patches().width());
        let mut extremes = [vec![-1.0_f32; width], vec![1.0; width]];
        for row in rows.chunks(width) {
            extremes[0].iter_mut().zip(row).for_each(|(most, it)| *most = most.max(*it));
            extremes[1].iter_mut().zip(row).for_each(|(least, it)| *least = least.min(*it));
        }
        let mut extremes = extremes.concat();
        normalise(&mut extremes);
        [mean_direction(&rows, width), extremes]
    }

    /// For each patch of either photo, 1 less its cosine with the nearest of the other's. Each is given as its rows.
    pub fn nearest(left: &[f32], right: &[f32], width: usize) -> [Vec<f32>; 2] {
        // Not `max`, whose care for NaN keeps it from being vectorised.
        let greater = |a: f32, b: f32| if a > b { a } else { b };
        let (mut of_left, mut of_right) = (Vec::new(), vec![-1.0; right.len() / width]);
        for row in similarities(left, right, width).chunks(of_right.len()) {
            of_right.iter_mut().zip(row).for_each(|(best, it)| *best = greater(*best, *it));
            let ((chunks, rest), mut lanes) = (row.as_chunks::<8>(), [-1.0; 8]);
            chunks.iter().for_each(|chunk| (0..8).for_each(|lane| lanes[lane] = greater(lanes[lane], chunk[lane])));
            of_left.push(lanes.iter().chain(rest).copied().fold(-1.0, greater));
        }
        [of_left, of_right].map(|cosines| cosines.into_iter().map(|it| 1.0 - it).collect())
    }

    /// The edges of a patch, as shares of the photo's sides.
    pub fn cell(&self, patch: usize) -> BoundingBox {
        let columns = self.columns();
        let rows = self.patches().bytes().len() / self.patches().width() / columns;
        let (x, y) = ((patch % columns) as f32, (patch / columns) as f32);
        BoundingBox::new(x / columns as f32, y / rows as f32, (x + 1.0) / columns as f32, (y + 1.0) / rows as f32)
    }

    /// How many patches a row has.
    pub fn columns(&self) -> usize {
        self.0.lists[0][0] as usize
    }

    /// The few regions around the greatest of these distances, of which there is one for each patch.
    pub fn spots(&self, distances: &[f32]) -> Vec<Spot> {
        let (columns, mut spots) = (self.columns(), Vec::new());
        let mut left: Vec<usize> = (0..distances.len()).collect();
        ostend_base::sort_by(&mut left, |&a, &b| distances[b].total_cmp(&distances[a]));
        while let Some(&peak) = left.first().filter(|_| spots.len() < MOST_SPOTS) {
            let apart =
                |at: usize| (at % columns).abs_diff(peak % columns).max((at / columns).abs_diff(peak / columns));
            let own: Vec<usize> = left.iter().copied().filter(|&at| apart(at) <= REACH).take(COUNTED).collect();
            let corners = own.iter().map(|&at| self.cell(at)).flat_map(|it| [(it.x0, it.y0), (it.x1, it.y1)]);
            let distance = own.iter().map(|&at| distances[at]).sum::<f32>() / own.len() as f32;
            spots.push(Spot { bounds: BoundingBox::around(corners).unwrap_or_default(), distance });
            left.retain(|&at| apart(at) > 2 * REACH);
        }
        spots
    }
}
