//! OWL-ViT (Minderer et al., 2022), which finds objects by name. Its image half needs no name, so what it finds can be
//! kept and asked about later.

use std::path::Path;

use super::checkpoint::Checkpoint;
use super::layers::{Activation, Linear, Norm, add};
use super::normalise;
use super::tokens::{self, Lexicon};
use super::tower::{CLIP, Patcher, Shape, Tower};
use crate::Image;
use crate::error::Result;

const EPSILON: f64 = 1e-5;
const MEAN: [f32; 3] = [0.481_454_66, 0.457_827_5, 0.408_210_73];
const DEVIATION: [f32; 3] = [0.268_629_54, 0.261_302_6, 0.275_777_1];

/// The half of OWL-ViT that sees.
pub struct OwlVision {
    side: u32,
    patcher: Patcher,
    first: Vec<f32>,
    places: Vec<f32>,
    tower: Tower,
    /// Before the tower, after it, and after the class token is merged into the patches.
    norms: [Norm; 3],
    boxes: [Linear; 3],
    embedding: Linear,
    shift: Linear,
    scale: Linear,
}

/// A box for each patch. The log odds that one holds a thing are `(embedding · name + shift) * scale`.
#[derive(Clone, Debug)]
pub struct Proposals {
    /// Left, top, right and bottom, as shares of the image.
    pub boxes: Vec<[f32; 4]>,
    /// A row of length 1 for each box.
    pub embeddings: Vec<f32>,
    /// One for each box.
    pub shifts: Vec<f32>,
    /// One for each box.
    pub scales: Vec<f32>,
}

impl OwlVision {
    /// Reads it from a model's folder. If it `is_quantised`, it multiplies in bytes.
    pub fn load(folder: &Path, is_quantised: bool) -> Result<Self> {
        let file = &Checkpoint::open(folder)?;

        let shape = Shape::read(file, "/vision_config", EPSILON, Activation::QuickGelu)?.quantised(is_quantised);
        let (name, width) = (|part| format!("owlvit.vision_model.{part}"), shape.width);
        let side = file.setting("/vision_config/image_size", 768.0).clamp(1.0, 2048.0) as usize;
        let patch = file.setting("/vision_config/patch_size", 32.0).min(side as f64);
        let patcher = Patcher::read(file, &name("embeddings.patch_embedding"), patch, width)?;
        let linear = |name, outputs| Linear::read(file, name, width)?.giving(outputs, file);
        Ok(Self {
            side: side as u32,
            first: file.vector(&name("embeddings.class_embedding"), width)?,
            places: file
                .vector(&name("embeddings.position_embedding.weight"), (1 + (side / patcher.side).pow(2)) * width)?,
            patcher,
            tower: Tower::read(file, &name("encoder.layers"), &CLIP, shape)?,
            norms: [
                shape.norm(file, &name("pre_layernorm"))?,
                shape.norm(file, &name("post_layernorm"))?,
                shape.norm(file, "layer_norm")?,
            ],
            boxes: [
                linear("box_head.dense0", width)?,
                linear("box_head.dense1", width)?,
                linear("box_head.dense2", 4)?,
            ],
            embedding: Linear::read(file, "class_head.dense0", width)?,
            shift: linear("class_head.logit_shift", 1)?,
            scale: linear("class_head.logit_scale", 1)?,
        })
    }

    /// The side of the square that it sees.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// What may be objects in an image of [that size](Self::side).
    pub fn propose(&self, image: &Image) -> Proposals {
        let width = self.tower.shape.width;
        let mut tokens = [&self.first[..], &self.patcher.tokens(image, MEAN, DEVIATION)].concat();
        add(&mut tokens, &self.places);
        self.norms[0].apply(&mut tokens);
        self.tower.run(&mut tokens, self.places.len() / width, &mut |_, _| {});
        self.norms[1].apply(&mut tokens);
        let (whole, patches) = tokens.split_at_mut(width);
        patches.iter_mut().zip(whole.iter().cycle()).for_each(|(value, factor)| *value *= factor);
        self.norms[2].apply(patches);

        let mut embeddings = self.embedding.apply(patches);
        embeddings.chunks_mut(self.embedding.outputs()).for_each(normalise);
        let scales = self.scale.apply(patches).into_iter().map(|it| if it > 0.0 { it + 1.0 } else { it.exp() });
        Proposals {
            boxes: self.boxes(patches),
            embeddings,
            shifts: self.shift.apply(patches),
            scales: scales.collect(),
        }
    }

    /// The head gives each box as a change, in log odds, to one of a patch's size at that patch's far corner.
    fn boxes(&self, patches: &[f32]) -> Vec<[f32; 4]> {
        let mut hidden = patches.to_vec();
        for layer in &self.boxes[..2] {
            hidden = layer.apply(&hidden);
            Activation::Gelu.apply(&mut hidden);
        }
        let across = self.side as usize / self.patcher.side;
        let bounds = |(at, changes): (usize, &[f32])| {
            let usual = [at % across + 1, at / across + 1, 1, 1].map(|it| it as f32 / across as f32);
            let [x, y, width, height] = std::array::from_fn(|part| {
                let log_odds = changes[part] + (usual[part] + 1e-4).ln() - (1e-4 - usual[part]).ln_1p();
                1.0 / (1.0 + (-log_odds).exp())
            });
            [x - width / 2.0, y - height / 2.0, x + width / 2.0, y + height / 2.0]
        };
        self.boxes[2].apply(&hidden).chunks(4).enumerate().map(bounds).collect()
    }
}

/// The half of OWL-ViT that reads.
pub struct OwlText {
    lexicon: Lexicon,
    tower: Tower,
    norm: Norm,
    head: Linear,
}

impl OwlText {
    /// The files that it needs beside the settings and the weights.
    pub const TOKENIZER: [&str; 2] = ["vocab.json", "merges.txt"];

    /// Reads it from a model's folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let file = &Checkpoint::open(folder)?;
        let shape = Shape { is_causal: true, ..Shape::read(file, "/text_config", EPSILON, Activation::QuickGelu)? };
        let tokenizer = tokens::from_lists(&folder.join(Self::TOKENIZER[0]), &folder.join(Self::TOKENIZER[1]))?;
        Ok(Self {
            lexicon: Lexicon::read(file, "owlvit.text_model", shape.width, tokenizer)?,
            tower: Tower::read(file, "owlvit.text_model.encoder.layers", &CLIP, shape)?,
            norm: shape.norm(file, "owlvit.text_model.final_layer_norm")?,
            head: Linear::read(file, "owlvit.text_projection", shape.width)?,
        })
    }

    /// The embedding of each phrase, of length 1.
    pub fn embed(&self, phrases: &[String]) -> Result<Vec<Vec<f32>>> {
        let (start, end) = (self.lexicon.mark("<|startoftext|>")?, self.lexicon.mark("<|endoftext|>")?);
        let embedding = |phrase: &String| {
            // No token sees those after it, so padding would change nothing.
            let ids = [&[start], &self.lexicon.ids(phrase, 2)?[..], &[end]].concat();
            let mut tokens = self.lexicon.tokens(&ids)?;
            self.tower.run(&mut tokens, ids.len(), &mut |_, _| {});
            let last = &mut tokens[(ids.len() - 1) * self.tower.shape.width..];
            self.norm.apply(last);
            let mut embedding = self.head.apply(last);
            normalise(&mut embedding);
            Ok(embedding)
        };
        phrases.iter().map(embedding).collect()
    }
}
