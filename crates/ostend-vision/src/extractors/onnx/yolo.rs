//! YOLO-style models: one table of boxes out. This is how each kind takes its image.

use image::{Rgb, RgbImage, imageops};
use rten::ModelMetadata;

use super::rows::{Decoding, grid};
use super::{Candidate, Levels, Onnx, is_usable, names};
use crate::Result;
use crate::error::unfit;
use crate::resize::opencv::bilinear;

// Ultralytics' defaults, so that users see the boxes that they know.
pub const THRESHOLD: f32 = 0.25;
const PADDING: Rgb<u8> = Rgb([114; 3]);
const SIZE: (u32, u32) = (640, 640);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// The image is centred between bars.
    Letterboxed,
    /// Ultralytics' RT-DETR: it is stretched.
    RtDetr,
    /// It lies at the top left, as blue, green and red from 0 to 255.
    Yolox,
}

#[derive(Debug)]
pub struct Yolo {
    size: (u32, u32),
    /// If the input's size is free, the bars only fill it up to a multiple of this.
    stride: Option<u32>,
    /// YOLOv5 to v7 state no task, and take boxes back to the image as if its scaled sides had not been rounded.
    is_early: bool,
    decoding: Decoding,
}

impl Yolo {
    /// `output` is the name of the model's first, and its number of rows if that is fixed.
    pub fn new(
        metadata: &ModelMetadata,
        fixed: Option<(u32, u32)>,
        output: (&str, Option<usize>),
    ) -> Result<Self, String> {
        let task = metadata.get("task").unwrap_or("detect");
        if !["detect", "segment", "pose"].contains(&task) {
            return Err(format!("its task is `{task}`, which gives no upright boxes; export a detection model"));
        }
        let trained = metadata.get("imgsz").and_then(|text| serde_json::from_str::<[u16; 2]>(text).ok());
        let trained = trained.filter(|&[height, width]| is_usable(width.into(), height.into()));
        let size = fixed.or(trained.map(|[height, width]| (width.into(), height.into()))).unwrap_or(SIZE);
        // Earlier exports name RT-DETR only in their description.
        let is_rt_detr =
            |key| metadata.get(key).is_some_and(|it| it.to_lowercase().replace('-', "").contains("rtdetr"));
        let kind = if is_rt_detr("head") || (metadata.get("head").is_none() && is_rt_detr("description")) {
            Kind::RtDetr
        } else if output == ("output", Some(grid(size).count())) && metadata.get("stride").is_none() {
            Kind::Yolox
        } else {
            Kind::Letterboxed
        };
        let stride = metadata
            .get("stride")
            .and_then(|it| it.parse().ok())
            .filter(|it| (1..=128).contains(it) && fixed.is_none());
        Ok(Self {
            size,
            stride,
            is_early: metadata.get("task").is_none(),
            decoding: Decoding { kind, has_extras: task != "detect", points: names::of_points(metadata) },
        })
    }

    /// What rule files hold a digest of, so it stays as it is.
    pub fn signature(&self) -> String {
        format!("Yolo(Yolo {{ size: {:?}, has_extras: {} }})", self.size, self.decoding.has_extras)
    }

    pub(super) fn detect(&self, onnx: &Onnx, image: &RgbImage) -> Result<Vec<Candidate>> {
        let (kind, (own, most)) =
            (self.decoding.kind, (<[u32; 2]>::from(image.dimensions()), <[u32; 2]>::from(self.size)));
        let scale = (f64::from(most[0]) / f64::from(own[0])).min(f64::from(most[1]) / f64::from(own[1]));
        let inner = [0, 1].map(|axis| match kind {
            Kind::Letterboxed => ((f64::from(own[axis]) * scale).round_ties_even() as u32).clamp(1, most[axis]),
            Kind::Yolox => ((f64::from(own[axis]) * scale) as u32).clamp(1, most[axis]),
            Kind::RtDetr => most[axis],
        });
        let bars = [0, 1].map(|axis| (most[axis] - inner[axis]) % self.stride.unwrap_or(u32::MAX));
        let margins = bars.map(|it| if kind == Kind::Yolox { 0 } else { it / 2 });
        let mut canvas = RgbImage::from_pixel(inner[0] + bars[0], inner[1] + bars[1], PADDING);
        imageops::replace(&mut canvas, &bilinear(image, inner[0], inner[1]), margins[0].into(), margins[1].into());
        let mut levels = Levels { mean: [0.0; 3], deviation: [1.0; 3] };
        if kind == Kind::Yolox {
            canvas.pixels_mut().for_each(|pixel| pixel.0.reverse());
            levels.deviation = [1.0 / 255.0; 3];
        }

        let [table] = onnx.run(&canvas, levels)?;
        let mut found =
            self.decoding.read(table, onnx.classes.ids(), canvas.dimensions()).map_err(unfit(&onnx.path))?;
        let back = |axis: usize, place: f32| {
            let (side, scale) = (own[axis] as f32, scale as f32);
            let place = if kind == Kind::Letterboxed && self.is_early {
                (place - (inner[axis] + bars[axis]) as f32 / 2.0) / scale + side / 2.0
            } else {
                (place - margins[axis] as f32) * side / inner[axis] as f32
            };
            place.clamp(0.0, side)
        };
        for Candidate { bounds, points, .. } in &mut found {
            *bounds = std::array::from_fn(|side| back(side % 2, bounds[side]));
            points.iter_mut().for_each(|(_, (x, y))| (*x, *y) = (back(0, *x), back(1, *y)));
        }
        Ok(found)
    }
}
