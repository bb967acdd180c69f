//! DINOv2 (Oquab et al., 2023), whose patches tell one spot of a photo from another.

use std::path::Path;

use super::checkpoint::Checkpoint;
use super::layers::{Activation, Norm, add};
use super::tower::{Naming, Patcher, Shape, Tower};
use crate::Image;
use crate::error::Result;

const NAMING: Naming = Naming {
    norms: ["norm1", "norm2"],
    attention: [
        "attention.attention.query",
        "attention.attention.key",
        "attention.attention.value",
        "attention.output.dense",
    ],
    scales: Some(["layer_scale1.lambda1", "layer_scale2.lambda1"]),
};

/// A network that describes each patch of an image of any size.
pub struct Dino {
    patcher: Patcher,
    /// The class token, with its place added.
    first: Vec<f32>,
    /// The places of a square of patches, and its side.
    places: (Vec<f32>, usize),
    tower: Tower,
    norm: Norm,
}

/// An image's tokens at one depth of the network.
#[derive(Clone, Debug)]
pub struct Patches {
    /// The token of the whole image.
    pub whole: Vec<f32>,
    /// One as long for each patch, row by row.
    pub each: Vec<f32>,
}

impl Dino {
    /// Reads it from a model's folder. If it `is_quantised`, it multiplies in bytes.
    pub fn load(folder: &Path, is_quantised: bool) -> Result<Self> {
        let file = &Checkpoint::open(folder)?;
        let shape = Shape::read(file, "", 1e-6, Activation::Gelu)?.quantised(is_quantised);
        let (mut first, mut places) = (
            file.vector("embeddings.cls_token", shape.width)?,
            file.rows("embeddings.position_embeddings", shape.width)?,
        );
        add(&mut first, &places);
        places.drain(..shape.width);
        let side = (places.len() / shape.width).isqrt();
        if side == 0 {
            return Err(file.unfit("it has no places for patches"));
        }
        let patch = file.setting("/patch_size", 14.0);
        Ok(Self {
            patcher: Patcher::read(file, "embeddings.patch_embeddings.projection", patch, shape.width)?,
            first,
            places: (places, side),
            tower: Tower::read(file, "encoder.layer", &NAMING, shape)?,
            norm: shape.norm(file, "layernorm")?,
        })
    }

    /// The side of a patch, in pixels.
    pub fn patch(&self) -> u32 {
        self.patcher.side as u32
    }

    /// The tokens of an image after each of these shares of the blocks, which rise.
    pub fn describe(&self, image: &Image, depths: &[f32]) -> Vec<Patches> {
        let Shape { width, depth, .. } = self.tower.shape;
        let [columns, rows] = [image.width(), image.height()].map(|it| it as usize / self.patcher.side);
        let mut patches = self.patcher.tokens(image, Image::MEAN, Image::DEVIATION);
        let (places, side) = &self.places;
        let across: Vec<f32> = places.chunks(side * width).flat_map(|row| resampled(row, *side, columns)).collect();
        add(&mut patches, &resampled(&across, *side, rows));

        let (mut tokens, mut found) = ([&self.first[..], &patches].concat(), Vec::new());
        self.tower.run(&mut tokens, 1 + rows * columns, &mut |done, tokens| {
            for _ in depths.iter().filter(|share| (*share * depth as f32).ceil() as usize == done) {
                let mut whole = tokens.to_vec();
                self.norm.apply(&mut whole);
                found.push(Patches { each: whole.split_off(width), whole });
            }
        });
        found
    }
}

/// `from` equal blocks of numbers as `to` of them, by PyTorch's bicubic interpolation.
fn resampled(blocks: &[f32], from: usize, to: usize) -> Vec<f32> {
    const SHARPNESS: f32 = -0.75;
    let size = blocks.len() / from;
    let mut output = vec![0.0; to * size];
    for (at, sums) in output.chunks_mut(size).enumerate() {
        let centre = (at as f32 + 0.5) * from as f32 / to as f32 - 0.5;
        for tap in (-1..=2).map(|step| centre.floor() + step as f32) {
            let weight = match (centre - tap).abs() {
                near @ ..=1.0 => ((SHARPNESS + 2.0) * near - SHARPNESS - 3.0) * near * near + 1.0,
                far => SHARPNESS * (((far - 5.0) * far + 8.0) * far - 4.0),
            };
            let block = &blocks[(tap as usize).min(from - 1) * size..];
            sums.iter_mut().zip(block).for_each(|(sum, value)| *sum += weight * value);
        }
    }
    output
}
