//! Choosing an extractor: by name, from a rule file, or by looking at the images.

use std::path::Path;
use std::sync::Arc;

use crate::clevr::clevr;
use crate::coco::{CONFIG, Coco};
use crate::onnx::Onnx;
use crate::trained::{MANIFEST, Trained};
use crate::{Error, Extractor, Identity, Result, Shapes, is_flat_drawing, load_image};

/// The choices of extractor, one a line, for help and messages.
pub const CHOICES: &str = "  shapes      flat coloured shapes on a plain background
  clevr       CLEVR's rendered cubes, spheres and cylinders
  coco        photos of COCO's 80 everyday classes (downloads 167 MB once)
  MODEL.onnx  your own YOLO-style or DETR-style detector
  FOLDER      an extractor made by `ostend extractor train`";

const BUILT_IN: [&str; 3] = ["shapes", "clevr", "coco"];

/// How many images [`open_default`] looks at.
const SAMPLE: usize = 5;

/// Opens a built-in extractor, an ONNX file or a trained extractor's folder.
pub fn open(name: &str) -> Result<Arc<dyn Extractor>> {
    let path = Path::new(name);
    Ok(match name {
        "shapes" => Arc::new(Shapes::new()),
        "clevr" => Arc::new(clevr()?),
        "coco" => Arc::new(Coco::from_hub()),
        _ if path.join(MANIFEST).exists() => Arc::new(Trained::from_folder(path)?),
        _ if path.join(CONFIG).exists() => Arc::new(Coco::from_folder(path)?),
        _ if path.is_dir() => {
            let cause = format!("it has no {MANIFEST}, as a trained extractor does, nor DETR's {CONFIG}");
            return Err(ostend_scene::Error::new(path, cause).cure("for an ONNX model, name its file").into());
        }
        _ if path.is_file() && path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("onnx")) => {
            Arc::new(Onnx::open(path)?)
        }
        _ if path.is_file() => {
            let cure = "name a trained extractor's whole folder, or export your model to a .onnx file";
            return Err(ostend_scene::Error::new(path, "this file is not an extractor").cure(cure).into());
        }
        _ => return Err(unknown(name)),
    })
}

fn unknown(name: &str) -> Error {
    let close = BUILT_IN.iter().find(|known| strsim::damerau_levenshtein(known, &name.to_lowercase()) <= 2);
    let hint = close.map_or(", and no such file or folder".to_owned(), |known| format!(" (did you mean `{known}`?)"));
    Error::UnknownExtractor { name: name.to_owned(), hint }
}

/// `shapes` if a sample of the images are mostly flat drawings; else an error that lists the choices.
pub fn open_default(images: &[impl AsRef<Path>]) -> Result<Arc<dyn Extractor>> {
    let sample: Vec<&Path> = images.iter().step_by(images.len().div_ceil(SAMPLE).max(1)).map(AsRef::as_ref).collect();
    let mut others = Vec::new();
    for &path in &sample {
        if !is_flat_drawing(&load_image(path)?) {
            others.push(path);
        }
    }
    match others.first() {
        Some(&path) if 2 * others.len() >= sample.len() => Err(Error::NoDefaultExtractor { path: path.to_owned() }),
        _ => Ok(Arc::new(Shapes::new())),
    }
}

/// The extractor that a rule was made with.
pub struct Reopened {
    /// The extractor.
    pub extractor: Arc<dyn Extractor>,
    /// Says so if a built-in extractor is not the revision that the rule was made with.
    pub warning: Option<String>,
}

/// Opens the extractor that a rule file names. A user's model that is missing or has changed is an error.
pub fn reopen(identity: &Identity) -> Result<Reopened> {
    let name = identity.name.clone();
    let built_in = BUILT_IN.contains(&name.as_str());
    if !built_in && !Path::new(&name).exists() {
        return Err(Error::MissingExtractor { name });
    }
    let extractor = open(&name)?;
    let changed = extractor.identity().fingerprint != identity.fingerprint;
    if changed && !built_in {
        return Err(Error::ChangedExtractor { name });
    }
    let warning = changed.then(|| format!("the `{name}` extractor has changed since the rule was made"));
    Ok(Reopened { extractor, warning })
}
