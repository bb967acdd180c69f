//! The `clevr` extractor: a trained one that lies inside the binary. `scripts/train_clevr` makes its files.

use std::path::Path;

use crate::Result;
use crate::trained::Trained;

const MANIFEST: &str = include_str!("../weights/clevr/extractor.json");
const WEIGHTS: &[u8] = include_bytes!("../weights/clevr/weights.safetensors");

const _: () = assert!(WEIGHTS.len() <= 5_000_000, "every user carries these weights");

pub(crate) fn clevr() -> Result<Trained> {
    Trained::from_parts(Path::new("clevr"), MANIFEST, WEIGHTS)
}
