//! Loading each half of each model once.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use ostend_base::{Control, ErrorKind};
use ostend_neural::hub::{CONFIG, WEIGHTS};
use ostend_neural::pretrained::{Dino, OwlText, OwlVision, SiglipText, SiglipVision};

use super::checkpoints::{Checkpoints, locate};
use crate::Result;
use crate::error::refused;

type Place<T> = Mutex<Option<Arc<T>>>;

#[derive(Default)]
pub(super) struct Models {
    pub checkpoints: Checkpoints,
    in_floats: bool,
    siglip: Place<SiglipVision>,
    siglip_text: Place<SiglipText>,
    dino: Place<Dino>,
    owl: Place<OwlVision>,
    owl_text: Place<OwlText>,
}

impl Models {
    pub fn new(checkpoints: Checkpoints, in_floats: bool) -> Self {
        Self { checkpoints, in_floats, ..Self::default() }
    }

    pub fn siglip(&self, control: &Control) -> Result<Arc<SiglipVision>> {
        loaded(
            &self.siglip,
            &self.checkpoints.siglip,
            &[SiglipText::TOKENIZER],
            &|it| SiglipVision::load(it, !self.in_floats),
            control,
        )
    }

    pub fn siglip_text(&self, control: &Control) -> Result<Arc<SiglipText>> {
        loaded(&self.siglip_text, &self.checkpoints.siglip, &[SiglipText::TOKENIZER], &SiglipText::load, control)
    }

    pub fn dino(&self, control: &Control) -> Result<Arc<Dino>> {
        loaded(&self.dino, &self.checkpoints.dinov2, &[], &|it| Dino::load(it, !self.in_floats), control)
    }

    pub fn owl(&self, control: &Control) -> Result<Arc<OwlVision>> {
        loaded(
            &self.owl,
            &self.checkpoints.owlvit,
            &OwlText::TOKENIZER,
            &|it| OwlVision::load(it, !self.in_floats),
            control,
        )
    }

    pub fn owl_text(&self, control: &Control) -> Result<Arc<OwlText>> {
        loaded(&self.owl_text, &self.checkpoints.owlvit, &OwlText::TOKENIZER, &OwlText::load, control)
    }
}

/// Either half fetches the files of both, so that one run with a network is enough.
fn loaded<T>(
    place: &Place<T>,
    name: &str,
    further: &[&'static str],
    load: &dyn Fn(&Path) -> Result<T>,
    control: &Control,
) -> Result<Arc<T>> {
    let mut place = place.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(model) = &*place {
        return Ok(model.clone());
    }
    let model = locate(name, &[&[CONFIG, WEIGHTS], further].concat(), control).and_then(|folder| load(&folder));
    // A model's unreadable file must not pass for a photo's.
    let model = model.map_err(|it| if it.kind() == ErrorKind::Cancelled { it } else { refused(it.to_string()) })?;
    Ok(place.insert(Arc::new(model)).clone())
}
