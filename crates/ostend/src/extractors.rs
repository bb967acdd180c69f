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
use ostend_vision::training::{Event, train};
use ostend_vision::{Batch, Progress, evaluation};

use crate::{Control, Result};

/// Progress in training is told in this many steps, since the clock may decide how many batches there are.
const TRAINING_STEPS: u64 = 1000;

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
        let images = ostend_vision::AnnotatedImages::read(inputs, annotations, only)?;
        images.warnings.iter().for_each(|warning| control.warn(warning));
        Ok(Self(images))
    }

    /// Trains an extractor into `folder`, which is usable, and can be resumed, from the end of the first epoch on.
    pub fn train(&self, settings: &Settings, folder: &Path, control: &Control) -> Result<Summary> {
        let report = |event| match event {
            Event::Warning(warning) => control.warn(warning),
            Event::Checked { done, total } => control.progress("reading", done as u64, Some(total as u64)),
            Event::Download { done, total } => control.progress("downloading", done, (total > 0).then_some(total)),
            Event::Step { share, .. } => {
                control.progress("training", (share * TRAINING_STEPS as f32) as u64, Some(TRAINING_STEPS));
            }
            Event::Epoch { epoch, loss } => control.note(format_args!("epoch {epoch} is saved, with loss {loss:.3}")),
            _ => {}
        };
        Ok(train(&self.0, settings, folder, &report, control.flag())?)
    }

    /// Scores an extractor: a built-in name, an ONNX file or a trained extractor's folder.
    pub fn evaluate(&self, extractor: &str, control: &Control) -> Result<Evaluation> {
        let report = |progress| match progress {
            Progress::Download { done, total } => control.progress("downloading", done, (total > 0).then_some(total)),
            Progress::Images { done, total } => control.progress("extracting", done as u64, Some(total as u64)),
        };
        let cache = ostend_vision::Cache::from_environment();
        let batch = Batch { cache: cache.as_ref(), progress: Some(&report), cancel: Some(control.flag()) };
        Ok(evaluation::evaluate(&*ostend_vision::open(extractor)?, &self.0, &batch)?)
    }
}
