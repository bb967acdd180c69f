//! Attention in training, a head to a task. `burn` makes a dozen passes over the scores of a batch, on one thread.

use burn_autodiff::checkpoint::base::Checkpointer;
use burn_autodiff::checkpoint::strategy::NoCheckpointing;
use burn_autodiff::grads::Gradients;
use burn_autodiff::ops::{Backward, Ops, OpsKind};
use burn_flex::FlexTensor;
use burn_tensor::{TensorData, TensorPrimitive};
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use super::contiguous;
use super::convolution::{pack, transpose};
use super::tile::{COLUMNS, ROWS, Steps, multiply};
use crate::backend::{Infer, Tensor4, Train};

/// As `Compute::attend`.
pub(super) fn attend(factors: [Tensor4<Train>; 3], causal: bool) -> Tensor4<Train> {
    // Heads are cut from the channels of each token, so this is the order in which they already lie.
    let factors = factors.map(|factor| factor.swap_dims(1, 2));
    let nodes = factors.clone().map(|factor| factor.into_primitive().tensor().node);
    let [sequences, _, heads, width] = factors[0].dims();
    let saved = Heads { sequences, heads, width, causal, factors: factors.map(|factor| contiguous(factor.inner())) };
    let [output] = saved.each(|head| {
        let [queries, keys, values] = saved.factors.each_ref().map(|factor| saved.cut(factor, head));
        [product(&saved.weights(&queries, &keys), &values, width)]
    });
    let traced = match Attention.prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
        OpsKind::Tracked(step) => step.finish(saved, output),
        OpsKind::UnTracked(step) => step.finish(output),
    };
    Tensor4::from_primitive(TensorPrimitive::Float(traced)).swap_dims(1, 2)
}

#[derive(Debug)]
struct Attention;

#[derive(Debug, Clone)]
struct Heads {
    sequences: usize,
    heads: usize,
    width: usize,
    causal: bool,
    /// Queries, keys and values, as `[sequence, token, head, channel]`.
    factors: [FlexTensor; 3],
}

impl Heads {
    /// The tokens of one head, where heads are counted through all sequences.
    fn cut(&self, tensor: &FlexTensor, head: usize) -> Vec<f32> {
        let all: &[f32] = tensor.storage();
        let length = all.len() / self.sequences;
        let tokens = all[head / self.heads * length..][..length].chunks(self.width).skip(head % self.heads);
        tokens.step_by(self.heads).collect::<Vec<_>>().concat()
    }

    /// Joins what `work` makes of each head: the reverse of `cut`.
    fn each<const N: usize>(&self, work: impl Fn(usize) -> [Vec<f32>; N] + Sync) -> [FlexTensor; N] {
        let parts: Vec<_> = (0..self.sequences * self.heads).into_par_iter().map(&work).collect();
        std::array::from_fn(|at| {
            let shape = [self.sequences, parts[0][at].len() / self.width, self.heads, self.width];
            let mut joined = Vec::with_capacity(shape.iter().product());
            for heads in parts.chunks(self.heads) {
                for token in 0..shape[1] {
                    heads
                        .iter()
                        .for_each(|head| joined.extend_from_slice(&head[at][token * self.width..][..self.width]));
                }
            }
            FlexTensor::from_data(TensorData::new(joined, shape))
        })
    }

    fn scale(&self) -> f32 {
        (self.width as f32).sqrt().recip()
    }

    /// How much each query takes of each value.
    fn weights(&self, queries: &[f32], keys: &[f32]) -> Vec<f32> {
        let (asking, count) = (queries.len() / self.width, keys.len() / self.width);
        let queries: Vec<f32> = queries.iter().map(|value| value * self.scale()).collect();
        let mut scores = product(&queries, &transpose(keys, self.width), count);
        for (query, row) in scores.chunks_mut(count).enumerate() {
            let (seen, hidden) = row.split_at_mut(if self.causal { count + query + 1 - asking } else { count });
            Softmax::new_mut(seen).dispatch();
            hidden.fill(0.0);
        }
        scores
    }
}

impl Backward<Infer, 3> for Attention {
    type State = Heads;

    fn backward(self, ops: Ops<Heads, 3>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let (saved, gradient) = (ops.state, gradients.consume::<Infer>(&ops.node).to_contiguous());
        let (width, scale) = (saved.width, saved.scale());
        let slopes = saved.each(|head| {
            let [queries, keys, values] = saved.factors.each_ref().map(|factor| saved.cut(factor, head));
            let (gradient, count) = (saved.cut(&gradient, head), keys.len() / width);
            // Made again, since those of a whole batch would not stay in the cache.
            let weights = saved.weights(&queries, &keys);
            let mut scores = product(&gradient, &transpose(&values, width), count);
            let mixed = product(&weights, &values, width);
            let tokens = mixed.chunks(width).zip(gradient.chunks(width));
            for ((scores, weights), (mixed, gradient)) in
                scores.chunks_mut(count).zip(weights.chunks(count)).zip(tokens)
            {
                let mean: f32 = mixed.iter().zip(gradient).map(|(a, b)| a * b).sum();
                scores.iter_mut().zip(weights).for_each(|(score, weight)| *score = (*score - mean) * weight * scale);
            }
            [
                product(&scores, &keys, width),
                transposed_product(&scores, &queries, width),
                transposed_product(&weights, &gradient, width),
            ]
        });
        for (parent, slope) in ops.parents.into_iter().zip(slopes) {
            if let Some(node) = parent {
                gradients.register::<Infer>(node.id, slope);
            }
        }
    }
}

/// The product of row-major matrices, of which `right` is `width` wide.
fn product(left: &[f32], right: &[f32], width: usize) -> Vec<f32> {
    strided_product(left, [right.len() / width, 1], right, width)
}

/// The same, with `left` transposed.
fn transposed_product(left: &[f32], right: &[f32], width: usize) -> Vec<f32> {
    strided_product(left, [1, left.len() / (right.len() / width)], right, width)
}

fn strided_product(left: &[f32], [down, across]: [usize; 2], right: &[f32], width: usize) -> Vec<f32> {
    let depth = right.len() / width;
    let starts: Vec<usize> = (0..left.len() / depth).map(|row| row * down).collect();
    let steps: Steps = (0..depth).map(|step| step * across).collect();
    let (panels, mut output) = (pack(right, width), vec![0.0; starts.len() * width]);
    for (starts, rows) in starts.chunks(ROWS).zip(output.chunks_mut(ROWS * width)) {
        for (index, panel) in panels.chunks(depth).enumerate() {
            for (sums, row) in multiply(left, starts, &steps, panel).iter().zip(rows.chunks_mut(width)) {
                row[index * COLUMNS..].iter_mut().zip(&sums.0).for_each(|(value, sum)| *value = *sum);
            }
        }
    }
    output
}

#[cfg(test)]
mod tests {
    use burn_tensor::Tensor;

    use super::*;
    use crate::backend::plain_attention;
    use crate::backend::reference::{assert_close, random};

    #[test]
    fn attention_and_its_gradients_match_burns() {
        for (queries, keys, width, causal) in
            [(7, 45, 32, false), (37, 37, 32, true), (2, 9, 5, true), (1, 1, 40, false)]
        {
            let [ours, theirs] = [attend, plain_attention].map(|attend| {
                let leaves = [(queries, 0), (keys, 1), (keys, 2)]
                    .map(|(tokens, seed)| Tensor::from_inner(random([2, 3, tokens, width], seed) * 2.0).require_grad());
                let output = attend(leaves.clone(), causal);
                let gradients = (output.clone() * Tensor::from_inner(random(output.dims(), 3))).sum().backward();
                let [a, b, c] = leaves.map(|leaf| leaf.grad(&gradients).unwrap());
                [output.inner(), a, b, c]
            });
            ours.into_iter().zip(theirs).for_each(|(ours, theirs)| assert_close(ours, theirs));
        }
    }
}
