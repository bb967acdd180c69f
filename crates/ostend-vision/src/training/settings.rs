//! The choices that a training run offers.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use ostend_neural::detector::{Backbone, Head};
use serde::Serialize;

use crate::{Error, Result};

/// The longer sides at which a trained extractor can read images.
pub(crate) const SIZES: RangeInclusive<u32> = 32..=2048;

/// Which mirror images mean the same as the original.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Flip {
    /// None, as for text or arrows.
    None,
    /// Left to right, as for most photos.
    #[default]
    Horizontal,
    /// Also top to bottom, as under a microscope.
    Both,
}

/// What to do about an earlier run in the same folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Earlier {
    /// Stop with an error.
    #[default]
    Refuse,
    /// Go on from its last epoch, if it finished one.
    Resume,
    /// Start again.
    Overwrite,
}

/// How to train an extractor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The network's head.
    pub head: Head,
    /// The network's backbone.
    pub backbone: Backbone,
    /// A folder with the pretrained backbone, in place of the hub's.
    pub pretrained: Option<PathBuf>,
    /// The attributes to learn; if empty, all that have named values and vary.
    pub attributes: Vec<String>,
    /// The longer side at which images are read; by default their own, up to 320.
    pub size: Option<u32>,
    /// Passes over the images.
    pub epochs: u32,
    /// Seconds after which to finish; the learning rate then follows the clock.
    pub time_limit: Option<f64>,
    /// Images in a step.
    pub batch: usize,
    /// Which mirror images to train on.
    pub flip: Flip,
    /// By what share images are scaled up or down at most.
    pub zoom: f32,
    /// Fixes the first weights, the order of images and their augmentation.
    pub seed: u64,
    /// What to do about an earlier run.
    pub earlier: Earlier,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            head: Head::default(),
            backbone: Backbone::default(),
            pretrained: None,
            attributes: Vec::new(),
            size: None,
            epochs: 40,
            time_limit: None,
            batch: 8,
            flip: Flip::default(),
            zoom: 0.15,
            seed: 0,
            earlier: Earlier::default(),
        }
    }
}

impl Settings {
    pub(super) fn check(&self) -> Result<()> {
        let sizes = format!("--size must be from {} to {}", SIZES.start(), SIZES.end());
        let rules = [
            (self.size.is_none_or(|size| SIZES.contains(&size)), sizes.as_str()),
            (self.epochs > 0, "--epochs must be at least 1"),
            (self.time_limit.is_none_or(|limit| limit > 0.0), "--time-limit must be above 0"),
            ((1..=256).contains(&self.batch), "--batch must be from 1 to 256"),
            ((0.0..=0.75).contains(&self.zoom), "--zoom must be from 0 to 0.75"),
            (self.pretrained.is_none() || self.backbone != Backbone::Small, "--pretrained needs --backbone resnet18"),
        ];
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |&(_, rule)| Err(Error::Training(rule.into())))
    }
}
