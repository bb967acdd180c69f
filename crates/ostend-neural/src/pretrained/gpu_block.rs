//! A transformer's blocks on a GPU.

use burn_tensor::activation::{gelu, gelu_approximate, sigmoid};
use burn_tensor::module::attention;
use burn_tensor::ops::AttentionModuleOptions;

use super::layers::Activation;
use super::tower::{BlockWeights, Shape};
use crate::backend::{Infer, Tensor4, matrix, tensor, values};

/// Something to multiply by, and something to add.
type Affine = [Tensor4<Infer>; 2];

pub(super) struct Block {
    norms: [Affine; 2],
    layers: [Affine; 4],
}

impl Block {
    pub fn new(BlockWeights { norms, layers }: BlockWeights, shape: Shape) -> Self {
        let linear = |(weights, bias): (Vec<f32>, Vec<f32>)| {
            let (inputs, outputs) = (weights.len() / bias.len(), bias.len());
            [matrix(weights, inputs).transpose(), matrix(bias, outputs)]
        };
        Self { norms: norms.map(|it| [it.gain, it.bias].map(|it| matrix(it, shape.width))), layers: layers.map(linear) }
    }

    pub fn run_all(
        blocks: &[Self],
        shape: Shape,
        tokens: &mut [f32],
        length: usize,
        after: &mut dyn FnMut(usize, &[f32]),
    ) {
        let mut stream = tensor(tokens.to_vec(), [tokens.len() / (length * shape.width), 1, length, shape.width]);
        for (done, block) in blocks.iter().enumerate() {
            stream = block.apply(stream, shape);
            tokens.copy_from_slice(&values(stream.clone()));
            after(done + 1, tokens);
        }
    }

    fn apply(&self, stream: Tensor4<Infer>, shape: Shape) -> Tensor4<Infer> {
        let (Shape { width, heads, is_causal, .. }, [sequences, _, length, _]) = (shape, stream.dims());
        let linear = |at: usize, x: Tensor4<Infer>| x.matmul(self.layers[at][0].clone()) + self.layers[at][1].clone();
        let norm = |at: usize, x: &Tensor4<Infer>| {
            let centred = x.clone() - x.clone().mean_dim(3);
            let deviation = ((centred.clone() * centred.clone()).mean_dim(3) + shape.epsilon).sqrt();
            centred / deviation * self.norms[at][0].clone() + self.norms[at][1].clone()
        };
        let triples = linear(0, norm(0, &stream)).reshape([sequences, length, 3 * heads, width / heads]);
        let [queries, keys, values] = [0, 1, 2].map(|at| triples.clone().narrow(2, at * heads, heads).swap_dims(1, 2));
        let options = AttentionModuleOptions { is_causal, ..Default::default() };
        let mixed = attention(queries, keys, values, None, None, options).swap_dims(1, 2).reshape(stream.dims());
        let stream = stream + linear(1, mixed);
        let wide = linear(2, norm(1, &stream));
        let wide = match shape.activation {
            Activation::Gelu => gelu(wide),
            Activation::TanhGelu => gelu_approximate(wide),
            Activation::QuickGelu => sigmoid(wide.clone() * Activation::QUICK_SLOPE) * wide,
        };
        stream + linear(3, wide)
    }
}

#[cfg(all(test, not(feature = "cuda")))]
mod tests {
    use super::*;
    use crate::backend::reference::{assert_close, random};
    use crate::pretrained::block;
    use crate::pretrained::layers::Norm;

    #[test]
    fn blocks_agree_with_those_of_the_cpu() {
        let (width, epsilon) = (12, 1e-5);
        let numbers = |count: usize, seed: usize| values(random([1, 1, 1, count], seed as u64));
        let weights = || BlockWeights {
            norms: [1, 3].map(|seed| Norm { gain: numbers(width, seed), bias: numbers(width, seed + 1), epsilon }),
            layers: [(12, 36), (12, 12), (12, 20), (20, 12)]
                .map(|(from, to)| (numbers(from * to, from), numbers(to, to))),
        };
        for (activation, is_causal) in
            [(Activation::Gelu, false), (Activation::TanhGelu, false), (Activation::QuickGelu, true)]
        {
            let shape = Shape { width, heads: 3, depth: 2, epsilon, activation, is_causal, is_quantised: false };
            let [mut ours, mut theirs] = [0; 2].map(|seed| numbers(2 * 5 * width, seed));
            let mut seen = [Vec::new(), Vec::new()];
            let blocks = [0; 2].map(|_| Block::new(weights(), shape));
            Block::run_all(&blocks, shape, &mut ours, 5, &mut |_, it| seen[0].extend(it));
            let blocks = [0; 2].map(|_| block::Block::new(weights(), shape));
            block::Block::run_all(&blocks, shape, &mut theirs, 5, &mut |_, it| seen[1].extend(it));
            let [first, second] = seen;
            assert_close(matrix([first, ours].concat(), width), matrix([second, theirs].concat(), width));
        }
    }
}
