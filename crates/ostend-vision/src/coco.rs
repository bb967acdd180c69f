//! The `coco` extractor: DETR, from the Hugging Face hub or from a folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use image::RgbImage;
use ostend_neural::Detr;
use ostend_neural::hub::Hub;
use ostend_scene::{Attribute, Object, Schema};

use crate::digest::digest;
use crate::network::{Classes, LOWEST_SCORE, configured_classes, detect_at};
use crate::{Error, Extractor, Identity, Result};

pub(crate) const CONFIG: &str = "config.json";
const WEIGHTS: &str = "model.safetensors";

/// Raise this when the objects found may change: it keys the cache.
const REVISION: &str = "detr-2";

/// DETR is overconfident, and its authors show boxes from this score.
pub(crate) const DETR_THRESHOLD: f32 = 0.9;

const COCO_CLASSES: &str = "person,bicycle,car,motorcycle,airplane,bus,train,truck,boat,traffic light,fire hydrant,\
    stop sign,parking meter,bench,bird,cat,dog,horse,sheep,cow,elephant,bear,zebra,giraffe,backpack,umbrella,handbag,\
    tie,suitcase,frisbee,skis,snowboard,sports ball,kite,baseball bat,baseball glove,skateboard,surfboard,\
    tennis racket,bottle,wine glass,cup,fork,knife,spoon,bowl,banana,apple,sandwich,orange,broccoli,carrot,hot dog,\
    pizza,donut,cake,chair,couch,potted plant,bed,dining table,toilet,tv,laptop,mouse,remote,keyboard,cell phone,\
    microwave,oven,toaster,sink,refrigerator,book,clock,vase,scissors,teddy bear,hair drier,toothbrush";

/// Classes that COCO numbered and never labelled. The hub's configuration names some of them.
const UNLABELLED_CLASSES: [&str; 11] =
    ["street sign", "hat", "shoe", "eye glasses", "plate", "mirror", "window", "desk", "door", "blender", "hair brush"];

pub(crate) struct Coco {
    schema: Schema,
    identity: Identity,
    /// Where the model lies, if not in the hub's cache.
    folder: Option<PathBuf>,
    model: OnceLock<Detr>,
}

impl Coco {
    /// Touches neither the network nor the weights, so that cached images need neither.
    pub(crate) fn from_hub() -> Self {
        let identity = Identity { name: "coco".into(), fingerprint: format!("coco-{REVISION}") };
        Self::new(COCO_CLASSES.split(',').map(String::from).collect(), identity, None)
    }

    /// A copy of the hub's model, or one fine-tuned from it.
    pub(crate) fn from_folder(folder: &Path) -> Result<Self> {
        let mut names = Classes::new(&configured_classes(&folder.join(CONFIG))?).names;
        if COCO_CLASSES.split(',').all(|class| names.iter().any(|name| name == class)) {
            names.retain(|name| !UNLABELLED_CLASSES.contains(&name.as_str()));
        }
        let weights = folder.join(WEIGHTS);
        let weights = fs::read(&weights).map_err(Error::reading(&weights))?;
        let fingerprint = digest(&[REVISION.as_bytes(), names.join("\n").as_bytes(), &weights]);
        Ok(Self::new(names, Identity::of_path(folder, fingerprint)?, Some(folder.to_owned())))
    }

    fn new(names: Vec<String>, identity: Identity, folder: Option<PathBuf>) -> Self {
        let schema = Schema::new(vec![Attribute::categorical("class", names)]);
        Self { schema, identity, folder, model: OnceLock::new() }
    }

    fn model(&self, download: &dyn Fn(u64, u64)) -> Result<&Detr> {
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let folder = match &self.folder {
            Some(folder) => folder.clone(),
            None => Hub::from_env().model(Detr::MODEL, &mut |at| download(at.done, at.total.unwrap_or(0)))?,
        };
        let model = Detr::load(&folder)?;
        Ok(self.model.get_or_init(|| model))
    }
}

impl Extractor for Coco {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn threshold(&self) -> f32 {
        DETR_THRESHOLD
    }

    fn prepare(&self, download: &(dyn Fn(u64, u64) + Sync)) -> Result<()> {
        self.model(download).map(drop)
    }

    fn extract(&self, image: &RgbImage) -> Result<Vec<Object>> {
        let model = self.model(&|_, _| ())?;
        // A small photo keeps its size: enlarging it adds time and no detail.
        let size = Detr::input_size(image.width(), image.height()).min(image.dimensions());
        detect_at(image, size, |input| {
            let named = model.detect(input, LOWEST_SCORE).into_iter().filter_map(|mut found| {
                found.values[0] = self.schema.attributes[0].position(&model.classes()[found.values[0]])?;
                Some(found)
            });
            named.collect()
        })
    }
}
