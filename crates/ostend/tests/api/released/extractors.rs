//! `ostend::extractors`

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use ostend::extractors::{AnnotatedImages, Backbone, Earlier, Evaluation, Flip, Head, Settings, Summary};
use serde::Serialize;
use serde::de::DeserializeOwned;

implements!(AnnotatedImages: Clone, Debug, Send, Sync);
const _: fn(&[PathBuf], Option<&Path>, Option<&Path>, &ostend::Control) -> ostend::Result<AnnotatedImages> =
    AnnotatedImages::read;
const _: fn(&AnnotatedImages, &Settings, &Path, &ostend::Control) -> ostend::Result<Summary> = AnnotatedImages::train;
const _: fn(&AnnotatedImages, &str, &ostend::Control) -> ostend::Result<Evaluation> = AnnotatedImages::evaluate;

fn backbone_variants(it: Backbone) -> Backbone {
    match it {
        Backbone::Small => Backbone::Small,
        Backbone::ResNet18 => Backbone::ResNet18,
        other => other,
    }
}
implements!(Backbone: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);
const _: &str = Backbone::RESNET18_MODEL;

fn earlier_variants(it: Earlier) -> Earlier {
    match it {
        Earlier::Refuse => Earlier::Refuse,
        Earlier::Resume => Earlier::Resume,
        Earlier::Overwrite => Earlier::Overwrite,
        other => other,
    }
}
implements!(Earlier: Clone, Copy, Debug, Default, Eq, PartialEq, Send, Sync);

fields!(Evaluation { images: usize, objects: usize, ap: Option<f64>, ap50: Option<f64>, ap75: Option<f64>, ap_small: Option<f64>, ap_medium: Option<f64>, ap_large: Option<f64>, categories: BTreeMap<String, f64>, threshold: f32, found: Option<f64>, all_right: Option<f64>, false_objects: Option<f64>, attributes: BTreeMap<String, f64> });
implements!(Evaluation: Clone, Debug, PartialEq, Send, Serialize, Sync);

fn flip_variants(it: Flip) -> Flip {
    match it {
        Flip::None => Flip::None,
        Flip::Horizontal => Flip::Horizontal,
        Flip::Both => Flip::Both,
        other => other,
    }
}
implements!(Flip: Clone, Copy, Debug, Default, Eq, PartialEq, Send, Serialize, Sync);

fn head_variants(it: Head) -> Head {
    match it {
        Head::Dense => Head::Dense,
        Head::Pix2Seq => Head::Pix2Seq,
        other => other,
    }
}
implements!(Head: Clone, Copy, Debug, Default, DeserializeOwned, Eq, PartialEq, Send, Serialize, Sync);

fields!(Settings { head: Head, backbone: Backbone, pretrained: Option<PathBuf>, attributes: Vec<String>, size: Option<u32>, epochs: u32, time_limit: Option<f64>, batch: usize, flip: Flip, zoom: f32, seed: u64, earlier: Earlier });
implements!(Settings: Clone, Debug, Default, PartialEq, Send, Sync);

fields!(Summary { images: usize, attributes: Vec<String>, size: u32, losses: Vec<f32>, threshold: f32, seconds: f64, plot: PathBuf });
implements!(Summary: Clone, Debug, PartialEq, Send, Serialize, Sync);
