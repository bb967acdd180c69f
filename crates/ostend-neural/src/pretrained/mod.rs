//! The three pretrained transformers that see any photo. They only run forwards, so they are plain matrix products,
//! and their sizes come from their own files.

#[cfg_attr(feature = "cuda", allow(dead_code))]
mod block;
mod checkpoint;
mod dino;
#[cfg(any(test, feature = "cuda"))]
mod gpu_block;
mod layers;
mod owl;
mod quantised;
mod siglip;
mod tokens;
mod tower;

pub use checkpoint::family;
pub use dino::{Dino, Patches};
pub use layers::similarities;
pub use owl::{OwlText, OwlVision, Proposals};
pub use siglip::{SiglipText, SiglipVision};

/// Scales a vector to length 1, unless it is zero.
pub fn normalise(vector: &mut [f32]) {
    let length = vector.iter().map(|it| it * it).sum::<f32>().sqrt().max(1e-12);
    vector.iter_mut().for_each(|it| *it /= length);
}

/// The mean of some rows, scaled to length 1.
pub fn mean_direction(rows: &[f32], width: usize) -> Vec<f32> {
    let mut sum = vec![0.0; width];
    rows.chunks(width).for_each(|row| layers::add(&mut sum, row));
    normalise(&mut sum);
    sum
}
