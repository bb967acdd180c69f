//! The `coco` extractor: DETR, from the Hugging Face hub or from a folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use image::RgbImage;
use ostend_base::Control;
use ostend_neural::Detr;
use ostend_neural::hub::{self, CONFIG, WEIGHTS};
use ostend_scene::{Attribute, Object, Schema};

use crate::digest::digest;
use crate::error::reading;
use crate::extractors::network::{Classes, LOWEST_SCORE, configured_classes, detect_at, read_json};
use crate::{Extractor, Finder, Identity, Result};

/// Raise this when the objects found may change: it keys the cache.
const REVISION: &str = "3";
/// Rule files hold this, so it stays.
const KIND: &str = "detr-2";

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

/// Touches neither the network nor the weights, so that cached images need neither.
pub(crate) fn from_hub() -> Extractor {
    let identity = Identity::new("coco", format!("coco-{KIND}"));
    extractor(COCO_CLASSES.split(',').map(String::from).collect(), identity, None)
}

/// A copy of the hub's model, or one fine-tuned from it.
pub(crate) fn from_folder(folder: &Path) -> Result<Extractor> {
    #[derive(serde::Deserialize)]
    struct Config {
        model_type: Option<String>,
    }
    if let Some(kind) = read_json::<Config>(&folder.join(CONFIG))?.model_type.filter(|it| it != "detr") {
        let cause = format!("holds a model of the architecture `{kind}`, and only DETR runs from a folder");
        return Err(ostend_scene::Error::new(folder, cause).cure("export it to ONNX, and name that file").into());
    }
    let mut names = Classes::new(&configured_classes(&folder.join(CONFIG))?).names;
    if COCO_CLASSES.split(',').all(|class| names.iter().any(|name| name == class)) {
        names.retain(|name| !UNLABELLED_CLASSES.contains(&name.as_str()));
    }
    let weights = folder.join(WEIGHTS);
    let weights = fs::read(&weights).map_err(reading(&weights))?;
    let fingerprint = digest(&[KIND.as_bytes(), names.join("\n").as_bytes(), &weights]);
    Ok(extractor(names, Identity::of_path(folder, fingerprint)?, Some(folder.to_owned())))
}

fn extractor(names: Vec<String>, identity: Identity, folder: Option<PathBuf>) -> Extractor {
    let class = Attribute::categorical("class", names);
    let schema = Schema::new(vec![class.clone()]);
    Extractor::of(identity, schema, DETR_THRESHOLD, Box::new(Coco { class, folder, model: OnceLock::new() }))
}

struct Coco {
    class: Attribute,
    /// Where the model lies, if not in the hub's cache.
    folder: Option<PathBuf>,
    model: OnceLock<Detr>,
}

impl Coco {
    fn model(&self, control: &Control) -> Result<&Detr> {
        if let Some(model) = self.model.get() {
            return Ok(model);
        }
        let model = Detr::load(&self.folder.clone().map_or_else(|| hub::fetch(Detr::MODEL, control), Ok)?)?;
        Ok(self.model.get_or_init(|| model))
    }
}

impl Finder for Coco {
    fn revision(&self) -> String {
        REVISION.to_owned()
    }

    fn prepare(&self, control: &Control) -> Result<()> {
        self.model(control).map(drop)
    }

    fn extract(&self, image: &RgbImage) -> Result<Vec<Object>> {
        let model = self.model(&Control::new())?;
        let size = Detr::input_size(image.width(), image.height());
        detect_at(image, size, |input| {
            let named = model.detect(input, LOWEST_SCORE).into_iter().filter_map(|mut found| {
                found.values[0] = self.class.position(&model.classes()[found.values[0]])?;
                Some(found)
            });
            named.collect()
        })
    }
}
