//! DETR with a ResNet-50 (Carion et al., 2020), for the everyday objects of COCO.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::path::Path;

use burn_tensor::activation::{sigmoid, softmax};
use serde::Deserialize;

use crate::backend::{Infer, best, values};
use crate::error::{Result, bad_download, in_file};
use crate::hub::CONFIG;
use crate::image::{Detection, Image, best_first, stack};
use crate::import::import;
use crate::layers::{Conv, LayerNorm, Role, chain, perceptron};
use crate::parameters::{Id, Parameters, Plan, Start};
use crate::resnet::{Naming, ResNet};
use crate::transformer::{DecoderLayer, Encoder, Sizes, decoder, flatten, grid_positions};

const SIZES: Sizes = Sizes { width: 256, heads: 8, hidden: 2048 };
const DEPTH: usize = 6;
const QUERIES: usize = 100;
/// The longer side at which a photo is read by default.
const LONG_SIDE: u32 = 640;

#[derive(Deserialize)]
struct Config {
    id2label: BTreeMap<usize, String>,
}

/// A pretrained detector of everyday objects.
#[derive(Debug, Clone)]
pub struct Detr {
    classes: Vec<String>,
    backbone: ResNet,
    projection: Conv,
    encoder: Encoder,
    queries: Id,
    decoder: Vec<DecoderLayer>,
    norm: LayerNorm,
    classifier: Conv,
    box_layers: Vec<Conv>,
    box_output: Conv,
    parameters: Parameters<Infer>,
}

impl Detr {
    /// The model's name on the hub.
    pub const MODEL: &str = "facebook/detr-resnet-50";

    /// Reads the model, or one fine-tuned from it, from a folder that holds `config.json` and `model.safetensors`.
    pub fn load(folder: &Path) -> Result<Self> {
        let path = folder.join(CONFIG);
        let text = std::fs::read(&path).map_err(in_file(&path))?;
        let config: Config = serde_json::from_slice(&text)
            .map_err(|error| bad_download(&path, format_args!("not the settings of a DETR model ({error})")))?;
        let classes: Vec<String> = config.id2label.into_values().collect();
        let width = SIZES.width;
        let plan = &mut Plan::default();
        Ok(Self {
            backbone: ResNet::fifty(plan, Naming::Timm("model.backbone.conv_encoder.model.")),
            projection: Conv::linear(plan, "model.input_projection", 2048, width, Role::Projection),
            encoder: Encoder::new(plan, "model.encoder", DEPTH, SIZES),
            queries: plan.table("model.query_position_embeddings.weight".into(), QUERIES, width, Start::Random(1.0)),
            decoder: decoder(plan, "model.decoder", DEPTH, SIZES),
            norm: LayerNorm::new(plan, "model.decoder.layernorm", width),
            // The last class is "no object".
            classifier: Conv::linear(plan, "class_labels_classifier", width, classes.len() + 1, Role::Output),
            box_layers: perceptron(plan, "bbox_predictor.layers", &[width; 3]),
            box_output: Conv::linear(plan, "bbox_predictor.layers.2", width, 4, Role::Output),
            parameters: import(folder, &plan.specs)?,
            classes,
        })
    }

    /// The name of each class, by COCO's category id.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The size to which a photo of this size is scaled by default.
    pub fn input_size(width: u32, height: u32) -> (u32, u32) {
        let scale = f64::from(LONG_SIDE) / f64::from(width.max(height).max(1));
        let scaled = |side: u32| ((f64::from(side) * scale).round() as u32).max(1);
        (scaled(width), scaled(height))
    }

    /// The objects that score at least `min_score`, best first. Each has one value: its class.
    pub fn detect(&self, image: &Image, min_score: f32) -> Vec<Detection> {
        let p = &self.parameters;
        let map = self.projection.apply(p, self.backbone.top(p, stack(&[image])));
        let [_, rows, columns, width] = map.dims();
        let positions = grid_positions([rows, columns], width, TAU, 10_000.0);
        let cells = self.encoder.apply(p, flatten(map), Some(&positions));
        let queries = p.get(self.queries);
        let objects = self.decoder.iter().fold(queries.zeros_like(), |x, layer| {
            let x = layer.own.mix(p, x, Some(&queries));
            let memory = layer.image.remember(p, &cells, Some(&positions));
            layer.feed.apply(p, layer.image.attend(p, x, Some(&queries), memory, false))
        });
        let objects = self.norm.apply(p, objects);
        let classes = values(softmax(self.classifier.apply(p, objects.clone()), 3));
        let boxes = values(sigmoid(self.box_output.apply(p, chain(&self.box_layers, p, objects))));
        let [width, height] = image.extent();
        let read = |(classes, &[x, y, w, h]): (&[f32], &[f32; 4])| {
            let (class, score) = best(&classes[..self.classes.len()]);
            let bounds = [(x - w / 2.0) * width, (y - h / 2.0) * height, (x + w / 2.0) * width, (y + h / 2.0) * height];
            Detection { bounds: image.clip(bounds), score, values: vec![class], probabilities: vec![score] }
        };
        best_first(classes.chunks(self.classes.len() + 1).zip(boxes.as_chunks().0).map(read).collect(), min_score)
    }
}
