//! The choices that a training run offers.

use std::path::PathBuf;

use ostend_base::options::{number, one_of, path, text};
use ostend_neural::detector::{Backbone, Head};
use serde::Serialize;

use crate::Result;
use crate::extractors::trained::SIZES;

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

ostend_base::options! {
    /// How to train an extractor.
    #[derive(Clone, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Settings {
        /// How objects are read: from a heat map of centres, or by Pix2Code's transformer.
        pub head: Head = one_of("HEAD", &[("dense", Head::Dense), ("pix2seq", Head::Pix2Seq)]),
        /// A small network trained from nothing, or a pretrained one for few images (downloads 47 MB once).
        pub backbone: Backbone = one_of("BACKBONE", &[("small", Backbone::Small), ("resnet18", Backbone::ResNet18)]),
        /// A folder with ResNet-18's model.safetensors, in place of the download.
        pub pretrained: Option<PathBuf> = path("DIR"),
        /// An attribute to learn [default: all that have named values and vary].
        pub attributes: Vec<String> = text("NAME").named("attribute"),
        /// The longer side at which images are read [default: their own, up to 320].
        pub size: Option<u32> = number::<u32>("PIXELS"),
        /// Passes over the images.
        pub epochs: u32 = number("N"),
        /// Finish after this much training, even if epochs are left; the learning rate then follows the clock.
        pub time_limit: Option<f64> = number::<f64>("SECONDS"),
        /// Images in a step.
        pub batch: usize = number("N"),
        /// Which mirror images to train on.
        pub flip: Flip = one_of("FLIP", &[("none", Flip::None), ("horizontal", Flip::Horizontal), ("both", Flip::Both)]),
        /// By what share to scale images up and down; use 0 if size is an attribute.
        pub zoom: f32 = number("SHARE"),
        /// Leave the images that this file names out of training, and choose the score threshold on them.
        pub hold_out: Option<PathBuf> = path("LIST"),
        /// Fixes the first weights, the order of images and their augmentation.
        pub seed: u64 = number("N"),
    }
    {
        /// What to do about an earlier run.
        pub earlier: Earlier,
    }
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
            hold_out: None,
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
        rules.iter().find(|(holds, _)| !holds).map_or(Ok(()), |&(_, rule)| Err(crate::error::refused(rule)))
    }
}
