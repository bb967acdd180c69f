//! Features of a whole image from a pretrained classifier.

use std::path::Path;

use crate::backend::{Infer, values};
use crate::error::Result;
use crate::image::{Image, stack};
use crate::import::import;
use crate::parameters::{Parameters, Plan};
use crate::resnet::{Naming, ResNet};
use crate::transformer::flatten;

/// ResNet-50, trained on ImageNet, without its classifier.
#[derive(Debug, Clone)]
pub struct ImageEncoder {
    network: ResNet,
    parameters: Parameters<Infer>,
}

impl ImageEncoder {
    /// The model's name on the hub.
    pub const MODEL: &str = "microsoft/resnet-50";
    /// The side of the square images that it was trained on.
    pub const SIZE: u32 = 224;

    /// Reads the model from a folder that holds its `model.safetensors`.
    pub fn load(folder: &Path) -> Result<Self> {
        let mut plan = Plan::default();
        let network = ResNet::fifty(&mut plan, Naming::Transformers);
        Ok(Self { network, parameters: import(folder, &plan.specs)? })
    }

    /// The 2,048 channels of the last stage, averaged over the image.
    pub fn features(&self, image: &Image) -> Vec<f32> {
        values(flatten(self.network.top(&self.parameters, stack(&[image]))).mean_dim(2))
    }
}
