//! SigLIP (Zhai et al., 2023), which puts images and phrases in one space.

use std::path::Path;

use super::checkpoint::Checkpoint;
use super::layers::{Activation, Linear, Norm, add, attend};
use super::tokens::{self, Lexicon};
use super::tower::{CLIP, Patcher, Shape, Tower};
use super::{mean_direction, normalise};
use crate::Image;
use crate::error::Result;

const EPSILON: f64 = 1e-6;

/// The half of SigLIP that sees.
pub struct SiglipVision {
    side: u32,
    patcher: Patcher,
    places: Vec<f32>,
    tower: Tower,
    norm: Norm,
    pool: Pool,
    calibration: [f32; 2],
}

/// Attention from one learnt probe to all the patches.
struct Pool {
    probe: Vec<f32>,
    attention: Linear,
    mixing: Linear,
    norm: Norm,
    widening: Linear,
    narrowing: Linear,
}

impl SiglipVision {
    /// Reads it from a model's folder. If it `is_quantised`, it multiplies in bytes.
    pub fn load(folder: &Path, is_quantised: bool) -> Result<Self> {
        let file = &Checkpoint::open(folder)?;
        let shape = Shape::read(file, "/vision_config", EPSILON, Activation::TanhGelu)?.quantised(is_quantised);
        let (name, width) = (|part| format!("vision_model.{part}"), shape.width);
        let (side, patch) =
            (file.setting("/vision_config/image_size", 224.0), file.setting("/vision_config/patch_size", 16.0));
        let patcher = Patcher::read(file, &name("embeddings.patch_embedding"), patch, width)?;
        let (side, weights) =
            (side.clamp(1.0, 2048.0) as usize, file.vector(&name("head.attention.in_proj_weight"), 3 * width * width)?);
        let attention = Linear::new(&weights, file.vector(&name("head.attention.in_proj_bias"), 3 * width)?);
        let widening = Linear::read(file, &name("head.mlp.fc1"), width)?;
        Ok(Self {
            side: side as u32,
            calibration: [file.vector("logit_scale", 1)?[0].exp(), file.vector("logit_bias", 1)?[0]],
            places: file.vector(&name("embeddings.position_embedding.weight"), (side / patcher.side).pow(2) * width)?,
            patcher,
            tower: Tower::read(file, &name("encoder.layers"), &CLIP, shape)?,
            norm: shape.norm(file, &name("post_layernorm"))?,
            pool: Pool {
                probe: attention.apply(&file.vector(&name("head.probe"), width)?),
                attention,
                mixing: Linear::read(file, &name("head.attention.out_proj"), width)?.giving(width, file)?,
                norm: shape.norm(file, &name("head.layernorm"))?,
                narrowing: Linear::read(file, &name("head.mlp.fc2"), widening.outputs())?.giving(width, file)?,
                widening,
            },
        })
    }

    /// The side of the square that it sees.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// What to multiply the cosine of an image and a phrase by, and then add, for the log odds that they match.
    pub fn calibration(&self) -> [f32; 2] {
        self.calibration
    }

    /// The embedding of an image of [that size](Self::side), and the mean of its patches; both of length 1.
    pub fn embed(&self, image: &Image) -> [Vec<f32>; 2] {
        let (Shape { width, heads, activation, .. }, pool) = (self.tower.shape, &self.pool);
        let mut tokens = self.patcher.tokens(image, [0.5; 3], [0.5; 3]);
        add(&mut tokens, &self.places);
        self.tower.run(&mut tokens, self.places.len() / width, &mut |_, _| {});
        self.norm.apply(&mut tokens);

        let (mut triples, mut pooled) = (pool.attention.apply(&tokens), vec![0.0; width]);
        triples[..width].copy_from_slice(&pool.probe[..width]);
        attend(&triples, width, heads, false, &mut pooled);
        let mut embedding = pool.mixing.apply(&pooled);
        pooled.copy_from_slice(&embedding);
        pool.norm.apply(&mut pooled);
        let mut wide = pool.widening.apply(&pooled);
        activation.apply(&mut wide);
        pool.narrowing.add(&wide, &mut embedding);
        normalise(&mut embedding);
        [embedding, mean_direction(&tokens, width)]
    }
}

/// The half of SigLIP that reads.
pub struct SiglipText {
    lexicon: Lexicon,
    tower: Tower,
    norm: Norm,
    head: Linear,
}

impl SiglipText {
    /// The file that it needs beside the settings and the weights.
    pub const TOKENIZER: &str = "tokenizer.json";

    /// Reads it from a model's folder.
    pub fn load(folder: &Path) -> Result<Self> {
        let file = &Checkpoint::open(folder)?;
        let shape = Shape::read(file, "/text_config", EPSILON, Activation::TanhGelu)?;
        Ok(Self {
            lexicon: Lexicon::read(file, "text_model", shape.width, tokens::from_file(&folder.join(Self::TOKENIZER))?)?,
            tower: Tower::read(file, "text_model.encoder.layers", &CLIP, shape)?,
            norm: shape.norm(file, "text_model.final_layer_norm")?,
            head: Linear::read(file, "text_model.head", shape.width)?,
        })
    }

    /// The embedding of each phrase, of length 1. A few at once are quicker than one by one.
    pub fn embed(&self, phrases: &[String]) -> Result<Vec<Vec<f32>>> {
        let (length, width, mut tokens) = (self.lexicon.length(), self.tower.shape.width, Vec::new());
        for phrase in phrases {
            let mut ids = self.lexicon.ids(phrase, 1)?;
            // It was trained with no mask, and reads its answer from the last place, so every place must be filled.
            ids.resize(length, self.lexicon.mark("</s>")?);
            tokens.extend(self.lexicon.tokens(&ids)?);
        }
        self.tower.run(&mut tokens, length, &mut |_, _| {});
        let embedding = |sequence: &mut [f32]| {
            let last = &mut sequence[(length - 1) * width..];
            self.norm.apply(last);
            let mut embedding = self.head.apply(last);
            normalise(&mut embedding);
            embedding
        };
        Ok(tokens.chunks_mut(length * width).map(embedding).collect())
    }
}
