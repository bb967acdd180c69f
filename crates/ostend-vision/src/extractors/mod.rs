//! Ostend's own extractors, and choosing one: by name, from a rule file, or by looking at the images.

mod coco;
pub(crate) mod network;
mod onnx;
pub(crate) mod photos;
pub(crate) mod shapes;
pub(crate) mod trained;

use std::path::Path;

use ostend_base::Control;

use self::shapes::Shapes;
use crate::error::refused;
use crate::sight::Sight;
use crate::{Extractor, Identity, Input, Result};

type Open = fn() -> Result<Extractor>;

/// Each built-in extractor's name, what it sees, and how it is opened.
const BUILT_IN: &[(&str, &str, Open)] = &[
    (photos::NAME, "any photos, by words, likeness and odd spots (downloads 900 MB once)", || {
        Ok(Extractor::photos(&[], &Sight::default()))
    }),
    ("shapes", "flat coloured shapes on a plain background", || Ok(Shapes::LATEST.extractor())),
    ("clevr", "CLEVR's rendered cubes, spheres and cylinders", trained::clevr),
    ("coco", "photos of COCO's 80 everyday classes (downloads 167 MB once)", || Ok(coco::from_hub())),
];
/// How many images [`default_for`] looks at.
const SAMPLE: usize = 5;

impl Extractor {
    /// Opens a built-in extractor, an ONNX file or a trained extractor's folder: see [`Self::choices`].
    pub fn open(name: &str) -> Result<Self> {
        let (path, manifest, config) = (Path::new(name), trained::MANIFEST, ostend_neural::hub::CONFIG);
        let refuse = |cause: &str, cure| Err(ostend_scene::Error::new(path, cause).cure(cure).into());
        if let Some(objects) = photos::objects_named(name) {
            return Ok(Self::photos(&objects, &Sight::default()));
        }
        match built_in(name) {
            Some(open) => open(),
            _ if path.join(manifest).exists() => trained::from_folder(path),
            _ if path.join(config).exists() => coco::from_folder(path),
            _ if path.is_dir() => {
                let cause = format!("it has no {manifest}, as a trained extractor does, nor DETR's {config}");
                refuse(&cause, "for an ONNX model, name its file")
            }
            _ if path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("onnx")) => {
                onnx::open(path)
            }
            _ if path.is_file() => {
                let cure = "name a trained extractor's whole folder, or export your model to a .onnx file";
                refuse("this file is not an extractor", cure)
            }
            _ => {
                let close = BUILT_IN.iter().find(|it| strsim::damerau_levenshtein(it.0, &name.to_lowercase()) <= 2);
                let hint = close
                    .map_or(", and no such file or folder".to_owned(), |it| format!(" (did you mean `{}`?)", it.0));
                let choices = Self::choices();
                Err(refused(format!(
                    "there is no extractor `{name}`{hint}. The choices for --extractor are:\n{choices}"
                )))
            }
        }
    }

    /// What [`Self::open`] takes, one a line.
    pub fn choices() -> String {
        let own = [
            ("MODEL.onnx", "your own YOLO-style or DETR-style detector"),
            ("FOLDER", "an extractor made by `ostend extractor train`"),
        ];
        let all = BUILT_IN.iter().map(|&(name, sees, _)| (name, sees)).chain(own);
        all.map(|(name, sees)| format!("  {name:12}{sees}")).collect::<Vec<_>>().join("\n")
    }
}

fn built_in(name: &str) -> Option<Open> {
    BUILT_IN.iter().find(|(known, ..)| *known == name).map(|&(.., open)| open)
}

/// `shapes` if those of a sample of the images that can be read are mostly flat drawings; else `photos`.
pub fn default_for(images: &[Input<'_>]) -> Result<Extractor> {
    let sample = images.iter().step_by(images.len().div_ceil(SAMPLE).max(1));
    let is_flat = |input: &Input<'_>| Ok(shapes::is_flat_drawing(&*input.image()?.rgb()?));
    let (read, faults): (Vec<Result<bool>>, Vec<_>) = sample.map(is_flat).partition(Result::is_ok);
    if read.is_empty() {
        faults.into_iter().next().transpose()?;
    }
    let others = read.iter().flatten().filter(|&&is_flat| !is_flat).count();
    Extractor::open(if others > 0 && 2 * others >= read.len() { photos::NAME } else { "shapes" })
}

/// Opens the extractor that a rule file names. A user's model that is missing or has changed is an error.
pub fn reopen(Identity { name, fingerprint, stages }: &Identity, control: &Control) -> Result<Extractor> {
    let refuse = |fault: &str| Err(refused(format!("the rule's extractor {name} {fault}")));
    if !stages.is_empty() {
        return refuse("is your own code; load the rule from Python or Rust and give its stages, or give the objects");
    } else if let Some(objects) = photos::objects_named(name) {
        return Ok(Extractor::photos(&objects, &Sight::default()));
    } else if built_in(name).is_none() && !Path::new(name).exists() {
        return refuse("is missing; put it back, or give its new place with --extractor");
    }
    let first_shapes = Shapes { revision: 1 }.extractor();
    let is_first = first_shapes.identity().is_some_and(|it| it.fingerprint == *fingerprint);
    let extractor = if is_first { first_shapes } else { Extractor::open(name)? };
    if extractor.identity().is_none_or(|now| now.fingerprint != *fingerprint) {
        if built_in(name).is_none() {
            return refuse(
                "has changed since the rule was made; learn the rule again, or name it with --extractor to use it as it is now",
            );
        }
        control.warn(format_args!("the `{name}` extractor has changed since the rule was made"));
    }
    Ok(extractor)
}
