//! Training a detector, one batch at a time.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Backbone, Design, Detector, Example, Network};
use crate::backend::require_device;
use crate::error::{Result, failure, require};
use crate::image::{Target, area};
use crate::import::import;
use crate::optimiser::Optimiser;
use crate::weights::{self, Precision, Stored};

const KIND: &str = "detector checkpoint";
const MOMENTS: [&str; 2] = ["mean.", "square."];

#[derive(Serialize, Deserialize)]
struct Description {
    design: Design,
    steps: u64,
}

/// A detector in training. The same seed and batches give the same weights, at any thread count.
#[derive(Debug, Clone)]
pub struct Trainer {
    detector: Detector,
    optimiser: Optimiser,
}

impl Trainer {
    /// Starts from seeded weights. [`Backbone::ResNet18`] needs the folder of its `pretrained` weights.
    pub fn new(design: Design, seed: u64, pretrained: Option<&Path>) -> Result<Self> {
        let network = Network::new(design)?;
        require_device()?;
        let mut parameters = network.plan.initialise(seed);
        if network.design.backbone == Backbone::ResNet18 {
            let missing = || failure(format!("the ResNet-18 backbone needs {}", Backbone::RESNET18_MODEL));
            let backbone = import(pretrained.ok_or_else(missing)?, &network.plan.specs[..network.backbone_parameters])?;
            parameters.0.splice(..network.backbone_parameters, backbone.0);
        }
        Ok(Self { optimiser: Optimiser::new(&parameters), detector: Detector { network, parameters } })
    }

    /// Learns from images of one size, and returns their loss. `progress` runs from 0 to 1 over the whole training and
    /// sets the learning rate. After an error the trainer is as it was.
    pub fn step(&mut self, batch: &[Example], progress: f32) -> Result<f32> {
        require(!batch.is_empty(), || "a batch needs at least one image".into())?;
        require(progress.is_finite(), || format!("progress runs from 0 to 1, and cannot be {progress}"))?;
        let images: Vec<_> = batch.iter().map(|example| &example.image).collect();
        require(images.iter().all(|image| image.extent() == images[0].extent()), || {
            "the images of a batch must have one size".into()
        })?;
        let objects = batch.iter().map(|example| self.visible(example)).collect::<Result<Vec<_>>>()?;
        let Detector { network, parameters } = &mut self.detector;
        self.optimiser.step(&network.plan, parameters, progress, &|p| network.loss(p, &images, &objects))
    }

    /// The checked objects of an example, cut to the image.
    fn visible(&self, example: &Example) -> Result<Vec<Target>> {
        let attributes = &self.detector.design().attributes;
        let mut visible = Vec::new();
        for Target { bounds, values } in &example.objects {
            require(bounds.iter().all(|side| side.is_finite()), || format!("the box {bounds:?} is not finite"))?;
            let known = values.iter().zip(attributes).all(|(value, &count)| value.is_none_or(|value| value < count));
            require(known && values.len() == attributes.len(), || {
                format!("the values {values:?} do not suit attributes that have {attributes:?} values")
            })?;
            let bounds = example.image.clip(*bounds);
            if area(bounds) > 0.0 {
                visible.push(Target { bounds, values: values.clone() });
            }
        }
        Ok(visible)
    }

    /// The detector as it stands.
    pub fn detector(&self) -> Detector {
        self.detector.clone()
    }

    /// The weights and the optimiser's state, as a safetensors file.
    pub fn checkpoint(&self) -> Vec<u8> {
        let Detector { network, parameters } = &self.detector;
        let description = Description { design: network.design.clone(), steps: self.optimiser.steps };
        let [mean, square] = &self.optimiser.moments;
        let sets = [("", parameters), (MOMENTS[0], mean), (MOMENTS[1], square)];
        weights::write(KIND, &description, &network.plan, &sets, Precision::Single)
    }

    /// Goes on from a [`Trainer::checkpoint`], exactly as if training had not stopped.
    pub fn resume(bytes: &[u8]) -> Result<Self> {
        let (Description { design, steps }, stored) = Stored::read(bytes, KIND)?;
        let network = Network::new(design)?;
        let read = |prefix| stored.parameters(prefix, &network.plan);
        let optimiser = Optimiser { steps, moments: [read(MOMENTS[0])?, read(MOMENTS[1])?] };
        Ok(Self { optimiser, detector: Detector { parameters: read("")?, network } })
    }
}
