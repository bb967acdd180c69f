//! Training an extractor on annotated images: checks, augmentation, the loop over epochs and its checkpoints.

mod augment;
mod checkpoint;
mod data;
mod plot;
mod settings;

use std::fs;
use std::path::{Path, PathBuf};

use std::time::Instant;

use ostend_base::Control;
use ostend_neural::detector::{Design, Trainer};
use ostend_neural::hub;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64;

use checkpoint::{CHECKPOINT, Record};
use data::TrainingData;
pub use ostend_neural::detector::{Backbone, Head};

pub use settings::{Earlier, Flip, Settings};

use crate::batch::in_order;
use crate::error::{refused, writing};
use crate::evaluation::best_threshold;
use crate::extractors::network::{LOWEST_SCORE, detect_at};
use crate::extractors::trained::{MANIFEST, Manifest, VERSION};
use crate::{AnnotatedImages, Error, Result};

/// The score threshold until training ends and measures a better one.
const EARLY_THRESHOLD: f32 = 0.4;

/// Progress is told in this many steps, since the clock may decide how many batches there are.
const STEPS: u64 = 1000;

/// What a finished run made.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of training images.
    pub images: usize,
    /// The names of the attributes learnt.
    pub attributes: Vec<String>,
    /// The longer side at which images are read.
    pub size: u32,
    /// The mean loss of each epoch.
    pub losses: Vec<f32>,
    /// The score from which the extractor believes an object.
    pub threshold: f32,
    /// The time spent in training, earlier sittings included.
    pub seconds: f64,
    /// The plot of the loss.
    pub plot: PathBuf,
}

/// Trains an extractor into `folder`, which is usable, and can be resumed, from the end of the first epoch on.
pub fn train(images: &AnnotatedImages, settings: &Settings, folder: &Path, control: &Control) -> Result<Summary> {
    settings.check()?;
    let checkpoint = folder.join(CHECKPOINT);
    if settings.earlier == Earlier::Refuse && (checkpoint.exists() || folder.join(MANIFEST).exists()) {
        let error = ostend_scene::Error::new(folder, "it holds an earlier run");
        return Err(error.cure("go on with --resume, replace it with --overwrite, or choose another folder").into());
    }
    let data = TrainingData::check(images, settings, control)?;
    fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).map_err(writing(folder))?;
    let record = Record::new(settings, &data);
    let (record, trainer) = if settings.earlier == Earlier::Resume && checkpoint.exists() {
        record.resume(&checkpoint)?
    } else if settings.earlier == Earlier::Resume && folder.join(MANIFEST).exists() {
        let error = ostend_scene::Error::new(folder, format!("it has no {CHECKPOINT} to resume from"));
        return Err(error.cure("replace its extractor with --overwrite, or choose another folder").into());
    } else {
        (record, new_trainer(settings, &data, control)?)
    };

    let mut run = Run { data: &data, settings, folder, record, trainer };
    while run.share(0.0) < 1.0 {
        let loss = run.epoch(control)?;
        run.save(EARLY_THRESHOLD)?;
        control.note(format_args!("epoch {} is saved, with loss {loss:.3}", run.record.losses.len()));
    }
    let threshold = run.measure_threshold()?;
    run.save(threshold)?;
    Ok(Summary {
        images: data.len(),
        attributes: data.schema.attributes.iter().map(|attribute| attribute.name.clone()).collect(),
        size: data.size,
        losses: run.record.losses,
        threshold,
        seconds: run.record.seconds,
        plot: folder.join(plot::PLOT),
    })
}

fn new_trainer(settings: &Settings, data: &TrainingData, control: &Control) -> Result<Trainer> {
    let pretrained = match (settings.backbone, &settings.pretrained) {
        (Backbone::Small, _) => None,
        (_, Some(folder)) => Some(folder.clone()),
        (_, None) => Some(hub::fetch(Backbone::RESNET18_MODEL, control)?),
    };
    let attributes = data.schema.attributes.iter().map(|attribute| attribute.values.len()).collect();
    let design = Design { head: settings.head, backbone: settings.backbone, attributes };
    Trainer::new(design, settings.seed, pretrained.as_deref())
}

struct Run<'a> {
    data: &'a TrainingData,
    settings: &'a Settings,
    folder: &'a Path,
    record: Record,
    trainer: Trainer,
}

impl Run<'_> {
    /// How much of the run is over, by epochs or by the clock, at this share of the current epoch.
    fn share(&self, of_epoch: f32) -> f32 {
        let by_epochs = (self.record.losses.len() as f32 + of_epoch) / self.settings.epochs as f32;
        by_epochs.max(self.settings.time_limit.map_or(0.0, |limit| (self.record.seconds / limit) as f32))
    }

    fn epoch(&mut self, control: &Control) -> Result<f32> {
        let epoch = self.record.losses.len() as u32 + 1;
        // An epoch's random numbers depend on no earlier ones, so a resumed run repeats an unbroken one.
        let mut random = Pcg64::seed_from_u64(self.settings.seed ^ (u64::from(epoch) << 32));
        let mut order: Vec<(usize, Pcg64)> =
            (0..self.data.len()).map(|at| (at, Pcg64::from_rng(&mut random))).collect();
        order.shuffle(&mut random);
        let steps = order.len().div_ceil(self.settings.batch);
        let (start, before) = (Instant::now(), self.record.seconds);
        let mut losses = Vec::new();
        for (step, batch) in order.chunks(self.settings.batch).enumerate() {
            let share = self.share(step as f32 / steps as f32);
            if share >= 1.0 && step > 0 {
                break;
            }
            let examples = in_order(batch, rayon::current_num_threads(), control, |(at, random)| {
                let (image, objects) = self.data.example(*at)?;
                augment::augment(&image, objects, self.data.canvas, self.settings, &mut random.clone())
            })?;
            let loss = self.trainer.step(&examples, share).map_err(|cause| self.stopped(&cause))?;
            self.record.seconds = before + start.elapsed().as_secs_f64();
            losses.push(loss);
            control.progress("training", (share * STEPS as f32) as u64, Some(STEPS));
        }
        Ok(self.record.add_epoch(&losses))
    }

    fn stopped(&self, cause: &Error) -> Error {
        refused(match self.record.losses.len() {
            0 => cause.to_string(),
            epoch => format!("{cause}. {} keeps the extractor and checkpoint of epoch {epoch}", self.folder.display()),
        })
    }

    fn save(&self, threshold: f32) -> Result<()> {
        self.record.save(&self.trainer, &self.folder.join(CHECKPOINT))?;
        let manifest = Manifest { version: VERSION, size: self.data.size, threshold, schema: self.data.schema.clone() };
        manifest.save(&self.trainer.detector(), self.folder)?;
        plot::save(&self.record.curve, &self.folder.join(plot::PLOT))
    }

    fn measure_threshold(&self) -> Result<f32> {
        let detector = self.trainer.detector();
        let sample = self.data.for_threshold().into_iter().map(|at| {
            let (image, truth) = self.data.example(at)?;
            Ok((truth.to_vec(), detect_at(&image, image.dimensions(), |input| detector.detect(input, LOWEST_SCORE))?))
        });
        Ok(best_threshold(&sample.collect::<Result<Vec<_>>>()?).unwrap_or(EARLY_THRESHOLD))
    }
}
