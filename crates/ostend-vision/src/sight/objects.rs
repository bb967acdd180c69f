//! Objects by name. What OWL-ViT proposes needs no name, so other names cost no second look.

use std::sync::{Mutex, PoisonError};

use ostend_base::Control;
use ostend_neural::pretrained::mean_direction;
use ostend_scene::{Attribute, Object, Scene, Schema};

use super::checkpoints::key;
use super::memo::Finding;
use super::{Directions, Photo, Sight, dot};
use crate::digest::digest;
use crate::extractors::network::{network_image, object_within};
use crate::resize::pillow::bicubic;
use crate::{Decoder, Encoder, Error, Features, Image, Result, Stage};

/// Raise this when the objects found may change.
const REVISION: &str = "6";
/// OWL-ViT scores some names far lower than other detectors do, so boxes are reported down to this.
pub const LOWEST_SCORE: f32 = 0.01;
/// The score from which its authors show a box.
const USUAL_THRESHOLD: f32 = 0.1;
/// A name's embedding is the mean of these phrasings, which steadies its scores.
const PHRASINGS: [&str; 4] = ["", "a photo of a ", "a photo of the small ", "a photo of the large "];
/// Two boxes of one name that overlap more than this are one object.
const SAME_OBJECT: f32 = 0.5;
/// A box is one around a group if better and smaller ones of its name cover this much of it.
const GROUP: f32 = 0.8;
const MOST_OF_A_NAME: usize = 100;

/// Both stages of the `photos` extractor. With no names it only checks that a photo can be read.
pub(crate) struct NameFinder {
    names: Vec<String>,
    sight: Sight,
    /// Who hears of a download: the batch that was last prepared for.
    control: Mutex<Control>,
}

impl NameFinder {
    pub fn new(names: &[String], sight: &Sight) -> Self {
        Self { names: names.to_vec(), sight: sight.clone(), control: Mutex::default() }
    }

    fn embedding(&self, name: &str, control: &Control) -> Result<Vec<f32>> {
        let find = || {
            let rows = self.sight.models.owl_text(control)?.embed(&PHRASINGS.map(|start| format!("{start}{name}")))?;
            Ok(Finding { lists: vec![mean_direction(&rows.concat(), rows[0].len())], ..Finding::default() })
        };
        let parts = ["name", &key(&self.sight.checkpoints().owlvit), name];
        Ok(self.sight.memo.recall(&parts, (1, true), control, &find)?.lists[0].clone())
    }

    fn find(&self, photo: &Photo<'_>) -> Result<Features> {
        let propose = || {
            let (pixels, model) = (photo.pixels()?, self.sight.models.owl(photo.control)?);
            let found = model.propose(&network_image(bicubic(pixels, model.side(), model.side()))?);
            let directions = Directions::new(&found.embeddings, found.embeddings.len() / found.boxes.len());
            let size = vec![pixels.width() as f32, pixels.height() as f32];
            Ok(Finding { lists: vec![size, found.boxes.concat(), found.shifts, found.scales], directions })
        };
        let Finding { lists, directions } =
            &*photo.recall("proposals", &self.sight.checkpoints().owlvit, 4, &propose)?;
        let (size, rows) = ([lists[0][0], lists[0][1]], directions.rows());
        let mut features = Features::new(size[0] as u32, size[1] as u32);
        for (class, name) in self.names.iter().enumerate() {
            let name = self.embedding(name, photo.control)?;
            let boxed = |(at, row): (usize, &[f32])| {
                let score = 1.0 / (1.0 + (-(dot(row, &name) + lists[2][at]) * lists[3][at]).exp());
                let edges = std::array::from_fn(|side| lists[1][4 * at + side] * size[side % 2]);
                object_within(size, edges, score, [class]).filter(|_| score >= LOWEST_SCORE)
            };
            features
                .detections
                .extend(distinct(rows.chunks(directions.width()).enumerate().filter_map(boxed).collect()));
        }
        Ok(features)
    }
}

/// The best of each group of boxes that are one object.
fn distinct(mut boxes: Vec<Object>) -> Vec<Object> {
    ostend_base::sort_by(&mut boxes, |a, b| b.score.total_cmp(&a.score));
    let mut kept: Vec<Object> = Vec::new();
    for object in boxes {
        let smaller = kept.iter().filter(|it| it.bounds.area() < object.bounds.area());
        let is_group =
            smaller.map(|it| it.bounds.intersection(&object.bounds)).sum::<f32>() > GROUP * object.bounds.area();
        if kept.len() < MOST_OF_A_NAME
            && !is_group
            && kept.iter().all(|it| it.bounds.iou(&object.bounds) <= SAME_OBJECT)
        {
            kept.push(object);
        }
    }
    kept
}

impl Encoder for NameFinder {
    fn stage(&self) -> Stage {
        Stage::new("photos", Some(REVISION))
    }

    fn encode(&self, image: &Image) -> Result<Features> {
        if self.names.is_empty() {
            return image.rgb().map(|pixels| Features::new(pixels.width(), pixels.height()));
        }
        let control = self.control.lock().unwrap_or_else(PoisonError::into_inner).clone();
        self.find(&Photo::new(&self.sight, image, &control))
    }

    fn prepare(&self, control: &Control) -> Result<()> {
        self.control.lock().unwrap_or_else(PoisonError::into_inner).clone_from(control);
        self.names.iter().try_for_each(|name| self.embedding(name, control).map(drop))
    }

    fn key(&self) -> Option<String> {
        let parts = [REVISION, &self.names.join("\n"), &key(&self.sight.checkpoints().owlvit)];
        Some(digest(&parts.map(str::as_bytes)))
    }
}

impl Decoder for NameFinder {
    fn stage(&self) -> Stage {
        Encoder::stage(self)
    }

    fn decode(&self, features: &Features) -> Result<Scene> {
        let scene = Scene::new("", features.width, features.height, features.detections.clone());
        scene.check(&self.schema()).map(|()| scene).map_err(Error::input)
    }

    fn schema(&self) -> Schema {
        Schema::new(Vec::from_iter(
            (!self.names.is_empty()).then(|| Attribute::categorical("class", self.names.clone())),
        ))
    }

    fn threshold(&self) -> f32 {
        USUAL_THRESHOLD
    }
}
