//! Object detectors that users train: two heads on one backbone, with any number of attributes an object.

mod dense;
mod pix2seq;
mod trainer;

use burn_tensor::Tensor;
use serde::{Deserialize, Serialize};

use self::dense::Dense;
use self::pix2seq::Pix2Seq;
pub use self::trainer::Trainer;
use crate::backend::{Infer, Train};
use crate::error::{Result, require};
pub use crate::image::Target;
use crate::image::{Detection, Image, area, best_first, stack};
use crate::parameters::{Parameters, Plan};
use crate::resnet::ResNet;
use crate::weights::{self, Precision, Stored};

const KIND: &str = "detector";
/// The most values that all attributes together may have.
const MAX_VALUES: usize = 20_000;

/// How objects are read from the backbone's maps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Head {
    /// A heat map of centres; at each peak, a box and one classifier for each attribute.
    #[default]
    Dense,
    /// A transformer that writes a quantised box and a class for each attribute of each object.
    Pix2Seq,
}

/// What turns pixels into maps.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Backbone {
    /// A small residual network, trained from nothing.
    #[default]
    Small,
    /// ResNet-18, pretrained on ImageNet.
    ResNet18,
}

impl Backbone {
    /// The name on the hub of the weights for [`Backbone::ResNet18`].
    pub const RESNET18_MODEL: &str = "timm/resnet18.a1_in1k";
}

/// All that fixes the shape of a detector.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Design {
    /// Its head.
    pub head: Head,
    /// Its backbone.
    pub backbone: Backbone,
    /// How many values each attribute has.
    pub attributes: Vec<usize>,
}

/// An image with all its objects.
#[derive(Debug, Clone, PartialEq)]
pub struct Example {
    /// The image.
    pub image: Image,
    /// Its objects.
    pub objects: Vec<Target>,
}

#[derive(Debug, Clone)]
enum HeadLayers {
    Dense(Dense),
    Pix2Seq(Pix2Seq),
}

#[derive(Debug, Clone)]
struct Network {
    design: Design,
    plan: Plan,
    /// How many of the plan's parameters, from the first, are the backbone's.
    backbone_parameters: usize,
    backbone: ResNet,
    head: HeadLayers,
}

impl Network {
    fn new(design: Design) -> Result<Self> {
        let values = design.attributes.iter().fold(0, |total: usize, &values| total.saturating_add(values));
        require(!design.attributes.contains(&0), || "each attribute of a detector needs at least one value".into())?;
        require(values <= MAX_VALUES, || {
            format!("a detector learns at most {MAX_VALUES} values, not {values}; leave out attributes such as ids")
        })?;
        let mut plan = Plan::default();
        let backbone = match design.backbone {
            Backbone::Small => ResNet::small(&mut plan, [0, 2, 2]),
            Backbone::ResNet18 => ResNet::eighteen(&mut plan),
        };
        let backbone_parameters = plan.specs.len();
        let head = match design.head {
            Head::Dense => HeadLayers::Dense(Dense::new(&mut plan, &backbone.widths, &design.attributes)),
            Head::Pix2Seq => HeadLayers::Pix2Seq(Pix2Seq::new(&mut plan, &backbone.widths, &design.attributes)),
        };
        Ok(Self { design, plan, backbone_parameters, backbone, head })
    }

    fn loss(&self, p: &Parameters<Train>, images: &[&Image], objects: &[Vec<Target>]) -> Tensor<Train, 1> {
        let maps = self.backbone.maps(p, stack(images));
        match &self.head {
            HeadLayers::Dense(head) => head.loss(p, &maps, objects),
            HeadLayers::Pix2Seq(head) => head.loss(p, &maps, images[0].extent(), objects),
        }
    }
}

/// A trained detector.
#[derive(Debug, Clone)]
pub struct Detector {
    network: Network,
    parameters: Parameters<Infer>,
}

impl Detector {
    /// Its shape.
    pub fn design(&self) -> &Design {
        &self.network.design
    }

    /// The objects that score at least `min_score`, best first.
    pub fn detect(&self, image: &Image, min_score: f32) -> Vec<Detection> {
        let p = &self.parameters;
        let maps = self.network.backbone.maps(p, stack(&[image]));
        let mut found = match &self.network.head {
            HeadLayers::Dense(head) => head.detect(p, &maps, min_score),
            HeadLayers::Pix2Seq(head) => head.detect(p, &maps, image.extent()),
        };
        found.iter_mut().for_each(|object| object.bounds = image.clip(object.bounds));
        found.retain(|object| area(object.bounds) > 0.0);
        best_first(found, min_score)
    }

    /// The detector as a safetensors file, at half precision.
    pub fn to_bytes(&self) -> Vec<u8> {
        weights::write(KIND, self.design(), &self.network.plan, &[("", &self.parameters)], Precision::Half)
    }

    /// Reads what [`Detector::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (design, stored) = Stored::read(bytes, KIND)?;
        let network = Network::new(design)?;
        Ok(Self { parameters: stored.parameters("", &network.plan)?, network })
    }
}
