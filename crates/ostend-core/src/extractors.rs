//! Training an extractor on annotated images, and measuring one.
//!
//! ```no_run
//! use ostend::Control;
//! use ostend::extractors::{AnnotatedImages, Settings};
//!
//! let control = Control::new();
//! let images = AnnotatedImages::read(&["photos".into()], Some("labels".as_ref()), None, &control)?;
//! images.train(&Settings::default(), "cells".as_ref(), &control)?;
//! println!("{:?}", images.evaluate("cells", &control)?.ap50);
//! # Ok::<(), ostend::Error>(())
//! ```

use std::path::{Path, PathBuf};

pub use ostend_vision::evaluation::Evaluation;
pub use ostend_vision::training::{Backbone, Earlier, Flip, Head, Settings, Summary};
use ostend_vision::{Batch, evaluation, training};

use crate::{Cache, Control, Extractor, Result};

/// Image files with their true objects.
#[derive(Clone, Debug)]
pub struct AnnotatedImages(ostend_vision::AnnotatedImages);

impl AnnotatedImages {
    /// Reads annotation files or folders, or folders of images that `annotations` describes. An input named twice
    /// counts twice. `only` is a text file of the image names to keep, one a line, with or without extensions.
    pub fn read(
        inputs: &[PathBuf],
        annotations: Option<&Path>,
        only: Option<&Path>,
        control: &Control,
    ) -> Result<Self> {
        ostend_vision::AnnotatedImages::read(inputs, annotations, only, control).map(Self)
    }

    /// Trains an extractor into `folder`, which is usable, and can be resumed, from the end of the first epoch on.
    pub fn train(&self, settings: &Settings, folder: &Path, control: &Control) -> Result<Summary> {
        training::train(&self.0, settings, folder, control)
    }

    /// Scores an extractor: a built-in name, an ONNX file or a trained extractor's folder.
    pub fn evaluate(&self, extractor: &str, control: &Control) -> Result<Evaluation> {
        self.evaluate_with(&Extractor::open(extractor)?, control)
    }

    /// Like [`Self::evaluate`], for one that is open already or is made of your own stages.
    pub fn evaluate_with(&self, extractor: &Extractor, control: &Control) -> Result<Evaluation> {
        let cache = Cache::open().ok();
        let batch = Batch { cache: cache.as_ref(), control: control.clone(), ..Batch::default() };
        evaluation::evaluate(extractor, &self.0, &batch)
    }
}
