//! YOLO-style models: a letterboxed image in, one table of boxes out.

use image::{Rgb, RgbImage, imageops};
use ostend_base::sort_by;
use ostend_neural::best;
use ostend_scene::BoundingBox;
use rten::ModelMetadata;

use super::{Candidate, Onnx, Table, corners, is_usable};
use crate::Result;
use crate::error::unfit;
use crate::extractors::network::{LOWEST_SCORE, resized};

// Ultralytics' defaults, so that users see the boxes that they know.
pub const THRESHOLD: f32 = 0.25;
const DUPLICATE: f32 = 0.7;
const MAX_OBJECTS: usize = 300;
const PADDING: Rgb<u8> = Rgb([114; 3]);
const SIZE: (u32, u32) = (640, 640);

#[derive(Debug)]
pub struct Yolo {
    size: (u32, u32),
    /// Whether each box is followed by mask coefficients or key points.
    has_extras: bool,
}

/// What the columns of a row are.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// Centre, sides and a score for each class: YOLOv8, v9 and 11.
    Scores,
    /// Centre, sides, objectness and a score for each class: YOLOv5 to v7.
    Objectness,
    /// Corners, score and class, with no duplicates: YOLOv10, and exports with suppression built in.
    Final,
}

impl Yolo {
    pub fn new(metadata: &ModelMetadata, size: Option<(u32, u32)>) -> Result<Self, String> {
        let task = metadata.get("task").unwrap_or("detect");
        if !["detect", "segment", "pose"].contains(&task) {
            return Err(format!("its task is `{task}`, which gives no upright boxes; export a detection model"));
        }
        let trained = metadata.get("imgsz").and_then(|text| serde_json::from_str::<[u16; 2]>(text).ok());
        let trained = trained.filter(|&[height, width]| is_usable(width.into(), height.into()));
        let size = size.or(trained.map(|[height, width]| (width.into(), height.into()))).unwrap_or(SIZE);
        Ok(Self { size, has_extras: task != "detect" })
    }

    pub(super) fn detect(&self, onnx: &Onnx, image: &RgbImage) -> Result<Vec<Candidate>> {
        let (width, height) = self.size;
        let scale = (width as f32 / image.width() as f32).min(height as f32 / image.height() as f32);
        let scaled = |length: u32, most: u32| ((length as f32 * scale).round() as u32).clamp(1, most);
        let inner = (scaled(image.width(), width), scaled(image.height(), height));
        let margins = [(width - inner.0) / 2, (height - inner.1) / 2];
        let mut canvas = RgbImage::from_pixel(width, height, PADDING);
        imageops::replace(&mut canvas, &resized(image, inner), margins[0].into(), margins[1].into());

        let [table] = onnx.run(&canvas, [0.0; 3], [1.0; 3])?;
        let mut found = self.read(table, onnx.classes.ids()).map_err(unfit(&onnx.path))?;
        for Candidate { bounds, .. } in &mut found {
            *bounds = std::array::from_fn(|side| (bounds[side] - margins[side % 2] as f32) / scale);
        }
        Ok(found)
    }

    fn read(&self, table: Table, ids: usize) -> Result<Vec<Candidate>, String> {
        let Table { rows, columns, values } = table;
        let suits = |width: usize, needed: usize| width == needed || self.has_extras && width > needed;
        let is_final = suits(columns, 6) && values.chunks(columns).all(|row| row[5].fract() == 0.0);
        let (layout, width, values) = if is_final {
            (Layout::Final, columns, values)
        } else if suits(rows, 4 + ids) {
            (Layout::Scores, rows, (0..values.len()).map(|at| values[at % rows * columns + at / rows]).collect())
        } else if columns == 4 + ids {
            (Layout::Scores, columns, values)
        } else if columns == 5 + ids {
            (Layout::Objectness, columns, values)
        } else {
            return Err(format!(
                "its output of {rows} x {columns} does not suit a YOLO with {ids} classes; list one name for each class"
            ));
        };
        // Some exporters give boxes in shares of the input.
        let in_shares = values.chunks(width).all(|row| row[..4].iter().all(|&coordinate| coordinate <= 2.0));
        let unit = if in_shares { [self.size.0 as f32, self.size.1 as f32] } else { [1.0; 2] };
        let found = values.chunks(width).map(|row| {
            let (bounds, (id, score)) = match layout {
                Layout::Final => ([row[0], row[1], row[2], row[3]], (row[5] as usize, row[4])),
                Layout::Scores => (corners(row), best(&row[4..][..ids])),
                Layout::Objectness => (corners(row), best(&row[5..])),
            };
            let score = if layout == Layout::Objectness { score * row[4] } else { score };
            Candidate { bounds: std::array::from_fn(|side| bounds[side] * unit[side % 2]), score, id }
        });
        let found: Vec<Candidate> = found.filter(|candidate| candidate.score >= LOWEST_SCORE).collect();
        match found.iter().find(|candidate| candidate.id >= ids) {
            Some(Candidate { id, .. }) => Err(format!("it gives class {id}, but has {ids} names; list them all")),
            None if layout == Layout::Final => Ok(found),
            None => Ok(without_duplicates(found)),
        }
    }
}

/// Non-maximum suppression within each class.
fn without_duplicates(mut found: Vec<Candidate>) -> Vec<Candidate> {
    let rectangle = |candidate: &Candidate| BoundingBox::from(candidate.bounds);
    sort_by(&mut found, |a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<Candidate> = Vec::new();
    for next in found {
        let repeats = |other: &Candidate| other.id == next.id && rectangle(other).iou(&rectangle(&next)) > DUPLICATE;
        if kept.len() < MAX_OBJECTS && !kept.iter().any(repeats) {
            kept.push(next);
        }
    }
    kept
}
