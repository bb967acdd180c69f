//! A transformer's blocks on the CPU.

use super::layers::{Linear, Norm, attend};
use super::tower::{BlockWeights, Shape};

pub(super) struct Block {
    norms: [Norm; 2],
    layers: [Linear; 4],
}

impl Block {
    pub fn new(BlockWeights { norms, layers }: BlockWeights, shape: Shape) -> Self {
        let linear = if shape.is_quantised { Linear::quantised } else { Linear::new };
        Self { norms, layers: layers.map(|(weights, bias)| linear(&weights, bias)) }
    }

    pub fn run_all(
        blocks: &[Self],
        shape: Shape,
        tokens: &mut [f32],
        length: usize,
        after: &mut dyn FnMut(usize, &[f32]),
    ) {
        let Shape { width, heads, activation, is_causal, .. } = shape;
        let (mut narrow, mut triples, mut wide) = (tokens.to_vec(), Vec::new(), Vec::new());
        for (done, Self { norms, layers: [attention, mixing, widening, narrowing] }) in blocks.iter().enumerate() {
            narrow.copy_from_slice(tokens);
            norms[0].apply(&mut narrow);
            attention.write(&narrow, &mut triples);
            for (sequence, output) in triples.chunks(3 * width * length).zip(narrow.chunks_mut(width * length)) {
                attend(sequence, width, heads, is_causal, output);
            }
            mixing.add(&narrow, tokens);
            narrow.copy_from_slice(tokens);
            norms[1].apply(&mut narrow);
            widening.write(&narrow, &mut wide);
            activation.apply(&mut wide);
            narrowing.add(&wide, tokens);
            after(done + 1, tokens);
        }
    }
}
