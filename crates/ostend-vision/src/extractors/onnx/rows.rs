//! The rows of a YOLO-style model's table, as boxes in the pixels of its input.

use ostend_base::sort_by;
use ostend_neural::best;
use ostend_scene::BoundingBox;

use super::yolo::Kind;
use super::{Candidate, Table, corners};
use crate::extractors::network::LOWEST_SCORE;

/// The overlap from which two boxes are one: Ultralytics', and YOLOX's.
const DUPLICATE: [f32; 2] = [0.7, 0.45];
const MAX_OBJECTS: usize = 300;
/// The coefficients of a mask that follow a box.
const MASK: usize = 32;
/// The confidence from which a key point is found.
const FOUND: f32 = 0.5;
/// No offset in a grid, nor logarithm of a side, is greater; and some box in pixels is.
const OFFSETS: f32 = 12.0;

#[derive(Debug)]
pub(super) struct Decoding {
    pub kind: Kind,
    /// Whether each box is followed by mask coefficients or key points.
    pub has_extras: bool,
    /// The names of the key points, and the numbers of each.
    pub points: (Vec<String>, usize),
}

/// What the columns of a row are.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// Centre, sides and a score for each class: YOLOv8, v9 and 11.
    Scores,
    /// Centre, sides, objectness and a score for each class: YOLOv5 to v7, and YOLOX.
    Objectness,
    /// A box, score and class, with no duplicates: YOLOv10, RT-DETR, and exports with suppression built in.
    Final,
}

/// The column, row and stride of each cell of YOLOX's three maps.
pub(super) fn grid((width, height): (u32, u32)) -> impl Iterator<Item = [f32; 3]> {
    let cells = move |stride: u32| {
        (0..height / stride).flat_map(move |y| (0..width / stride).map(move |x| [x, y, stride].map(|it| it as f32)))
    };
    [8, 16, 32].into_iter().flat_map(cells)
}

impl Decoding {
    pub fn read(
        &self,
        Table { rows, columns, values }: Table,
        ids: usize,
        size: (u32, u32),
    ) -> Result<Vec<Candidate>, String> {
        let suits = |width: usize, needed: usize| {
            width == needed || width == needed + MASK || self.has_extras && width > needed
        };
        let is_final = suits(columns, 6)
            && self.kind != Kind::Yolox
            && values.chunks(columns).all(|row| row[5].fract() == 0.0 && row[5] >= 0.0);
        let (layout, width, mut values) = if is_final {
            (Layout::Final, columns, values)
        } else if suits(rows, 4 + ids) && self.kind == Kind::Letterboxed && (rows < columns || columns != 5 + ids) {
            (Layout::Scores, rows, (0..values.len()).map(|at| values[at % rows * columns + at / rows]).collect())
        } else if [4 + ids, 4 + ids + MASK].contains(&columns) {
            (Layout::Scores, columns, values)
        } else if [5 + ids, 5 + ids + MASK].contains(&columns) {
            (Layout::Objectness, columns, values)
        } else {
            return Err(format!(
                "its output of {rows} x {columns} does not suit a YOLO with {ids} classes; list one name for each class"
            ));
        };
        let greatest = values.chunks(width).flat_map(|row| &row[..4]).fold(0.0_f32, |most, it| most.max(it.abs()));
        let mut unit = [1.0; 2];
        if self.kind == Kind::Yolox && greatest < OFFSETS {
            for (row, [x, y, stride]) in values.chunks_mut(width).zip(grid(size)) {
                let decoded = [row[0] + x, row[1] + y, row[2].exp(), row[3].exp()].map(|it| it * stride);
                row[..4].copy_from_slice(&decoded);
            }
        } else if self.kind == Kind::RtDetr || greatest <= 2.0 {
            // Some exporters give boxes in shares of the input.
            unit = [size.0 as f32, size.1 as f32];
        } else if greatest < OFFSETS && layout == Layout::Objectness {
            return Err(
                "its boxes are offsets in a grid, but not in YOLOX's; export it with its decoding built in".to_owned()
            );
        }
        let found = values.chunks(width).filter_map(|row| {
            let (bounds, (id, score), rest) = match layout {
                Layout::Final if self.kind == Kind::RtDetr => (corners(row), (row[5] as usize, row[4]), 6),
                Layout::Final => ([row[0], row[1], row[2], row[3]], (row[5] as usize, row[4]), 6),
                Layout::Scores => (corners(row), best(&row[4..][..ids]), 4 + ids),
                Layout::Objectness => (corners(row), best(&row[5..][..ids]), 5 + ids),
            };
            let score = if layout == Layout::Objectness { score * row[4] } else { score };
            let bounds = std::array::from_fn(|side| bounds[side] * unit[side % 2]);
            (score >= LOWEST_SCORE).then(|| Candidate { bounds, score, id, points: self.points(&row[rest..], unit) })
        });
        let found = Vec::from_iter(found);
        match found.iter().find(|candidate| candidate.id >= ids) {
            Some(Candidate { id, .. }) => Err(format!("it gives class {id}, but has {ids} names; list them all")),
            None if layout == Layout::Final || self.kind == Kind::RtDetr => Ok(found),
            None => Ok(without_duplicates(found, DUPLICATE[usize::from(self.kind == Kind::Yolox)])),
        }
    }

    fn points(&self, numbers: &[f32], unit: [f32; 2]) -> Vec<(String, (f32, f32))> {
        let (names, width) = &self.points;
        let found =
            names.iter().zip(numbers.chunks_exact(*width)).filter(|(_, it)| it.get(2).is_none_or(|&it| it >= FOUND));
        found.map(|(name, it)| (name.clone(), (it[0] * unit[0], it[1] * unit[1]))).collect()
    }
}

/// Non-maximum suppression within each class.
fn without_duplicates(mut found: Vec<Candidate>, overlap: f32) -> Vec<Candidate> {
    let rectangle = |candidate: &Candidate| BoundingBox::from(candidate.bounds);
    sort_by(&mut found, |a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<Candidate> = Vec::new();
    for next in found {
        let repeats = |other: &Candidate| other.id == next.id && rectangle(other).iou(&rectangle(&next)) > overlap;
        if kept.len() < MAX_OBJECTS && !kept.iter().any(repeats) {
            kept.push(next);
        }
    }
    kept
}
