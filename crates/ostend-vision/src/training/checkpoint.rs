//! The state of a run after an epoch: a line of JSON, then the trainer's bytes. One file, so one rename saves it all.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use ostend_neural::detector::Trainer;
use ostend_scene::write_atomic_with;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Settings;
use super::data::TrainingData;
use crate::Result;
use crate::error::{reading, unfit};
use crate::extractors::trained::VERSION;

pub const CHECKPOINT: &str = "checkpoint.bin";

/// How many points of the loss curve an epoch gives, at most.
const POINTS: usize = 8;

/// What a run was asked to do, and how far it has come.
#[derive(Serialize, Deserialize)]
pub struct Record {
    version: u64,
    /// What may not change on resuming, by the name of its flag.
    fixed: BTreeMap<String, Value>,
    data: String,
    /// The mean loss of each finished epoch.
    pub losses: Vec<f32>,
    /// Epochs passed, and the loss there.
    pub curve: Vec<(f32, f32)>,
    pub seconds: f64,
}

impl Record {
    pub fn new(settings: &Settings, data: &TrainingData) -> Self {
        let fixed = [
            ("head", json!(settings.head)),
            ("backbone", json!(settings.backbone)),
            ("size", json!(data.size)),
            ("batch", json!(settings.batch)),
            ("flip", json!(settings.flip)),
            ("zoom", json!(settings.zoom.to_string())),
            ("seed", json!(settings.seed)),
        ];
        let fixed = fixed.into_iter().map(|(flag, value)| (flag.to_owned(), value)).collect();
        Self { version: VERSION, fixed, data: data.digest(), losses: Vec::new(), curve: Vec::new(), seconds: 0.0 }
    }

    /// Notes the losses of an epoch's steps, and returns their mean.
    pub fn add_epoch(&mut self, steps: &[f32]) -> f32 {
        let mean = |losses: &[f32]| losses.iter().sum::<f32>() / losses.len() as f32;
        let (before, parts) = (self.losses.len() as f32, steps.chunks(steps.len().div_ceil(POINTS).max(4)));
        let count = parts.len() as f32;
        self.curve.extend(parts.enumerate().map(|(at, part)| (before + (at + 1) as f32 / count, mean(part))));
        self.losses.push(mean(steps));
        mean(steps)
    }

    pub fn save(&self, trainer: &Trainer, path: &Path) -> Result<()> {
        Ok(write_atomic_with(path, |out| {
            serde_json::to_writer(&mut *out, self)?;
            out.write_all(b"\n")?;
            out.write_all(&trainer.checkpoint())
        })?)
    }

    /// The saved run, if it is the one that this record describes.
    pub fn resume(&self, path: &Path) -> Result<(Self, Trainer)> {
        let bytes = fs::read(path).map_err(reading(path))?;
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let saved: Self =
            ostend_scene::parse_versioned(path, parts.next().unwrap_or_default(), VERSION, |error| error)?;
        let differs = |what: String| {
            let error = ostend_scene::Error::new(path, format!("its run had {what}"));
            Err(error.cure("resume with the same, or start again with --overwrite").into())
        };
        if let Some((flag, value)) = saved.fixed.iter().find(|&(flag, value)| self.fixed.get(flag) != Some(value)) {
            return differs(format!("--{flag} {}", value.to_string().trim_matches('"')));
        }
        if saved.data != self.data {
            return differs("other annotations or attributes".into());
        }
        Ok((saved, Trainer::resume(parts.next().unwrap_or_default()).map_err(unfit(path))?))
    }
}
