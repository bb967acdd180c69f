//! One photo before the models.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use image::{RgbImage, imageops};
use ostend_base::Control;
use ostend_neural::pretrained::{Patches, mean_direction, normalise};
use ostend_scene::BoundingBox;

use super::checkpoints::key;
use super::memo::Finding;
use super::{Directions, Impression, Look, Sight};
use crate::digest::digest;
use crate::extractors::network::network_image;
use crate::resize::pillow::bicubic;
use crate::{Image, Result};

/// About how many patches DINOv2 cuts a photo into, whatever its shape. Thin cracks need this many.
const PATCHES: f64 = 576.0;
/// How far through DINOv2 a photo's texture is read.
const TEXTURE_DEPTH: f32 = 0.75;
/// Those at which a photo is inspected. A stain shows early, and a wrong part late.
const DEPTHS: [f32; 3] = [0.5, 0.75, 1.0];
/// A crop takes in this share of its longer side around the box, since a box is seldom exact.
const MARGIN: f32 = 0.05;
/// SigLIP learnt to pick one caption out of thousands. With odds of 1,000 added, a phrase that fits scores over 0.
const HEAD_START: f32 = 6.9;

/// A photo, which is decoded only if something about it is not in the cache.
pub struct Photo<'a> {
    pub(super) sight: &'a Sight,
    pub(super) control: &'a Control,
    source: Source<'a>,
    content: OnceCell<String>,
    pixels: OnceCell<Cow<'a, RgbImage>>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Read(&'a Image),
    Known(&'a Path, &'a Impression),
}

/// A [`Look`] in three vectors: its texture, then its [pooled](Look::pooled) patches.
#[derive(Clone, Debug)]
pub struct Pooled(Arc<Finding>);

impl Pooled {
    /// The three.
    pub fn vectors(&self) -> &[Vec<f32>] {
        &self.0.lists
    }
}

/// What SigLIP makes of a photo, or of a part of one.
#[derive(Clone, Debug)]
pub struct Gist(Arc<Finding>);

impl Gist {
    /// Its embedding among those of phrases.
    pub fn subject(&self) -> &[f32] {
        &self.0.lists[0]
    }

    /// The mean of its patches, which keeps more of how it looks.
    pub fn parts(&self) -> &[f32] {
        &self.0.lists[1]
    }

    /// The score of a phrase whose embedding has this cosine with its own, in nats: over 0 if the phrase fits.
    pub fn score(&self, cosine: f32) -> f32 {
        self.0.lists[2][0] * cosine + self.0.lists[2][1] + HEAD_START
    }

    /// The mean brightness, then the mean red, green and blue of the border.
    pub fn tones(&self) -> &[f32] {
        &self.0.lists[3]
    }
}

impl<'a> Photo<'a> {
    pub(super) fn new(sight: &'a Sight, image: &'a Image, control: &'a Control) -> Self {
        Self { sight, control, source: Source::Read(image), content: OnceCell::new(), pixels: OnceCell::new() }
    }

    pub(super) fn known(sight: &'a Sight, path: &'a Path, impression: &'a Impression, control: &'a Control) -> Self {
        Self {
            sight,
            control,
            source: Source::Known(path, impression),
            content: OnceCell::new(),
            pixels: OnceCell::new(),
        }
    }

    /// Fails if the work on it has been cancelled.
    pub fn check(&self) -> Result<()> {
        self.control.check()
    }

    /// The gist of the whole.
    pub fn gist(&self) -> Result<Gist> {
        self.gist_of("gist", &|| self.pixels().map(Cow::Borrowed))
    }

    /// The gist of a box whose edges are shares of the photo's sides.
    pub fn crop(&self, bounds: BoundingBox) -> Result<Gist> {
        self.gist_of(&format!("gist {:?}", bounds.edges()), &|| {
            let pixels = self.pixels()?;
            let bounds = bounds.scaled(pixels.width() as f32, pixels.height() as f32);
            let margin = MARGIN * bounds.width().max(bounds.height());
            let span = |from: f32, to: f32, side: u32| {
                let start = ((from - margin) as u32).min(side - 1);
                (start, ((to + margin).ceil() as u32).clamp(start + 1, side) - start)
            };
            let ((x, width), (y, height)) =
                (span(bounds.x0, bounds.x1, pixels.width()), span(bounds.y0, bounds.y1, pixels.height()));
            Ok(Cow::Owned(imageops::crop_imm(pixels, x, y, width, height).to_image()))
        })
    }

    fn gist_of<'b>(&self, what: &str, pixels: &dyn Fn() -> Result<Cow<'b, RgbImage>>) -> Result<Gist> {
        let find = || {
            let (pixels, model) = (pixels()?, self.sight.models.siglip(self.control)?);
            let small = bicubic(&pixels, model.side(), model.side());
            let (tones, [subject, parts]) = (tones(&small), model.embed(&network_image(small)?));
            Ok(Finding { lists: vec![subject, parts, model.calibration().into(), tones], ..Finding::default() })
        };
        self.recall(what, &self.sight.checkpoints().siglip, 4, &find).map(Gist)
    }

    /// What DINOv2 makes of it.
    pub fn look(&self) -> Result<Look> {
        let find = || {
            let (columns, mut depths) = self.described(&[TEXTURE_DEPTH, 1.0])?;
            let width = depths[0].whole.len();
            depths[0].each.chunks_mut(width).for_each(normalise);
            let lists = vec![vec![columns as f32], mean_direction(&depths[0].each, width)];
            Ok(Finding { lists, directions: Directions::new(&depths[1].each, width) })
        };
        self.recall("look", &self.sight.checkpoints().dinov2, 2, &find).map(Look)
    }

    /// That, without its patches.
    pub fn pooled(&self) -> Result<Pooled> {
        let find = || {
            let look = self.look()?;
            Ok(Finding {
                lists: [look.texture().to_vec()].into_iter().chain(look.pooled()).collect(),
                ..Finding::default()
            })
        };
        match self.source {
            Source::Read(_) => find().map(Arc::new),
            Source::Known(..) => self.recall("pooled", &self.sight.checkpoints().dinov2, 3, &find),
        }
        .map(Pooled)
    }

    /// Its patches at each of several depths of DINOv2, from surfaces to things.
    pub fn looks(&self) -> Result<Vec<Look>> {
        let find = || {
            let (columns, depths) = self.described(&DEPTHS)?;
            let rows = Vec::from_iter(depths.iter().flat_map(|it| &it.each).copied());
            Ok(Finding { lists: vec![vec![columns as f32]], directions: Directions::new(&rows, depths[0].whole.len()) })
        };
        let Finding { lists, directions } = &*self.recall("looks", &self.sight.checkpoints().dinov2, 1, &find)?;
        let look =
            |bytes: &[u8]| Look::of(Directions::from_bytes(directions.width(), bytes.to_vec())?, lists[0][0] as usize);
        Ok(directions.bytes().chunks(directions.bytes().len() / DEPTHS.len()).filter_map(look).collect())
    }

    /// How many patches a row has, and the patches at each depth.
    fn described(&self, depths: &[f32]) -> Result<(u32, Vec<Patches>)> {
        let (pixels, model) = (self.pixels()?, self.sight.models.dino(self.control)?);
        let aspect = (f64::from(pixels.width()) / f64::from(pixels.height())).clamp(1.0 / 36.0, 36.0);
        let [columns, rows] = [PATCHES * aspect, PATCHES / aspect].map(|it| it.sqrt().round() as u32);
        let image = network_image(bicubic(pixels, columns * model.patch(), rows * model.patch()))?;
        Ok((columns, model.describe(&image, depths)))
    }

    pub(super) fn recall(
        &self,
        what: &str,
        model: &str,
        lists: usize,
        find: &dyn Fn() -> Result<Finding>,
    ) -> Result<Arc<Finding>> {
        let recall = |content: &str, lasts| {
            self.sight.memo.recall(&[what, &key(model), content], (lists, lasts), self.control, find)
        };
        let impression = match self.source {
            Source::Read(image) => {
                return recall(self.content.get_or_init(|| self.digest(image)), image.file().is_some());
            }
            Source::Known(_, impression) => impression,
        };
        let name = format!("{what} {model}");
        if let Some(known) = impression.findings().get(&name) {
            return Ok(known.clone());
        }
        let finding = recall(impression.content(), true)?;
        if finding.directions.bytes().is_empty() {
            impression.findings().insert(name, finding.clone());
        }
        Ok(finding)
    }

    fn digest(&self, image: &Image) -> String {
        let of_pixels =
            || self.pixels().map(|it| digest(&[&it.width().to_le_bytes(), it.as_raw()])).unwrap_or_default();
        image.file().map_or_else(of_pixels, |bytes| digest(&[bytes]))
    }

    pub(super) fn pixels(&self) -> Result<&RgbImage> {
        if let Some(pixels) = self.pixels.get() {
            return Ok(pixels);
        }
        let pixels = match self.source {
            Source::Read(image) => image.rgb()?,
            Source::Known(path, impression) => Cow::Owned(impression.pixels(path)?),
        };
        Ok(self.pixels.get_or_init(|| pixels))
    }
}

fn tones(image: &RgbImage) -> Vec<f32> {
    let (side, rim) = (image.width(), image.width().div_ceil(32));
    let is_border = |at: u32| at < rim || at + rim >= side;
    let border: Vec<_> = image.enumerate_pixels().filter(|(x, y, _)| is_border(*x) || is_border(*y)).collect();
    let channel = |at: usize| border.iter().map(|(.., pixel)| f32::from(pixel[at])).sum::<f32>() / border.len() as f32;
    let brightness = image.as_raw().iter().map(|&it| u64::from(it)).sum::<u64>() as f32 / image.as_raw().len() as f32;
    vec![brightness, channel(0), channel(1), channel(2)]
}
