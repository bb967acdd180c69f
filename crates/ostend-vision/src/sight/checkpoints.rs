//! Which model of each family to use.

use std::path::{self, Path, PathBuf};

use ostend_base::Control;
use ostend_neural::hub::{self, CONFIG, WEIGHTS};
use ostend_neural::pretrained::family;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::{reading, refused};

/// Each is a name on the Hugging Face hub, or the absolute path of a folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoints {
    /// The SigLIP that matches photos with phrases.
    pub siglip: String,
    /// The DINOv2 that describes patches.
    pub dinov2: String,
    /// The OWL-ViT that finds objects by name.
    pub owlvit: String,
}

impl Default for Checkpoints {
    fn default() -> Self {
        Self {
            siglip: "google/siglip-base-patch16-224".into(),
            dinov2: "facebook/dinov2-small".into(),
            owlvit: "google/owlvit-base-patch32".into(),
        }
    }
}

impl Checkpoints {
    /// Puts a model, by its folder or its name on the hub, in the place of its family's.
    pub fn choose(&mut self, name: &str, control: &Control) -> Result<()> {
        let path = Path::new(name);
        let name = if path.is_dir() {
            path::absolute(path).map_err(reading(path))?.display().to_string()
        } else {
            name.into()
        };
        let place = match &*family(&locate(&name, &[CONFIG], control)?)? {
            "siglip" => &mut self.siglip,
            "dinov2" => &mut self.dinov2,
            "owlvit" => &mut self.owlvit,
            other => {
                return Err(refused(format!("{name} is a `{other}` model; give a SigLIP, a DINOv2 or an OWL-ViT")));
            }
        };
        *place = name;
        Ok(())
    }
}

/// The folder that holds these files of a model.
pub(super) fn locate(name: &str, files: &[&'static str], control: &Control) -> Result<PathBuf> {
    let folder = Path::new(name);
    if !folder.is_absolute() {
        return hub::fetch_files(name, files, control);
    }
    match files.iter().find(|file| !folder.join(file).is_file()) {
        Some(file) => {
            Err(refused(format!("{name} has no {file}; put it there, or name the model's folder with --checkpoint")))
        }
        None => Ok(folder.to_owned()),
    }
}

/// What stands for a model in the cache. A folder's weights may be replaced.
pub(super) fn key(name: &str) -> String {
    let weights = Some(Path::new(name)).filter(|it| it.is_absolute()).and_then(|it| it.join(WEIGHTS).metadata().ok());
    format!("{name} {:?}", weights.map(|it| (it.len(), it.modified().ok())))
}
