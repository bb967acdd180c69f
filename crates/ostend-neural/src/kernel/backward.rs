//! A convolution as one step of `burn`'s automatic differentiation.

use burn_autodiff::checkpoint::base::Checkpointer;
use burn_autodiff::checkpoint::strategy::NoCheckpointing;
use burn_autodiff::grads::Gradients;
use burn_autodiff::ops::{Backward, Ops, OpsKind};
use burn_flex::FlexTensor;
use burn_tensor::{Tensor, TensorData, TensorPrimitive};
use rayon::prelude::{IndexedParallelIterator, ParallelIterator, ParallelSlice, ParallelSliceMut};

use super::convolution::{Geometry, accumulate};
use super::winograd::Winograd;
use super::{by_squares, contiguous};
use crate::backend::{Compute, Infer, Tensor4, Train, Window};

/// Values that one task passes over.
const PASS: usize = 1 << 17;

/// Convolves an input, a kernel, a bias and perhaps a skip connection, and records that for the backward pass.
pub(super) fn traced<const N: usize>(
    parents: [Tensor4<Train>; N],
    window: Window,
    squares: Option<Winograd<4, 6>>,
) -> Tensor4<Train> {
    let nodes = parents.clone().map(|tensor| tensor.into_primitive().tensor().node);
    let parents = parents.map(|tensor| Tensor::from_primitive(TensorPrimitive::Float(contiguous(tensor.inner()))));
    let ([input, kernel, bias], skip) = ([0, 1, 2].map(|at| parents[at].clone()), parents.get(3).cloned());
    let output = contiguous(match squares {
        Some(squares) => by_squares(squares, [input.clone(), kernel.clone(), bias], skip, window.relu),
        None => Infer::convolve(input.clone(), kernel.clone(), bias, skip, window),
    });
    let traced = match Convolution.prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
        OpsKind::Tracked(step) => {
            let rectified = window.relu.then(|| output.clone());
            step.finish(Saved { input, kernel, rectified, stride: window.stride, squares }, output)
        }
        OpsKind::UnTracked(step) => step.finish(output),
    };
    Tensor::from_primitive(TensorPrimitive::Float(traced))
}

#[derive(Debug)]
struct Convolution;

/// What the backward pass needs from the forward pass.
#[derive(Debug, Clone)]
struct Saved {
    input: Tensor4<Infer>,
    kernel: Tensor4<Infer>,
    /// The output, if a ReLU made it.
    rectified: Option<FlexTensor>,
    stride: usize,
    squares: Option<Winograd<4, 6>>,
}

impl<const N: usize> Backward<Infer, N> for Convolution {
    type State = Saved;

    fn backward(self, ops: Ops<Saved, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let Saved { input, kernel, rectified, stride, squares } = ops.state;
        let shapes = [input.dims(), kernel.dims(), [1, 1, 1, kernel.dims()[3]]];
        let (geometry, outputs) = (Geometry::new(shapes[0], shapes[1], stride), shapes[1][3]);
        let mut gradient = gradients.consume::<Infer>(&ops.node).to_contiguous();
        if let Some(output) = rectified {
            let parts =
                gradient.storage_mut::<f32>().par_chunks_mut(PASS).zip(output.storage::<f32>().par_chunks(PASS));
            parts.for_each(|(slopes, values)| {
                slopes
                    .iter_mut()
                    .zip(values)
                    .for_each(|(slope, &value)| *slope = if value > 0.0 { *slope } else { 0.0 });
            });
        }
        let (input, kernel) = (contiguous(input), contiguous(kernel));
        let (input, kernel, slopes) = (input.storage(), kernel.storage(), gradient.storage());
        for (parent, node) in ops.parents.into_iter().enumerate() {
            let Some(node) = node else { continue };
            let values = match (parent, squares) {
                (0, Some(squares)) => squares.input_gradient(kernel, slopes),
                (0, None) => geometry.input_gradient(kernel, slopes),
                (1, Some(squares)) => squares.kernel_gradient(input, slopes),
                (1, None) => geometry.kernel_gradient(input, slopes),
                (2, _) => {
                    let mut totals = vec![0.0; outputs];
                    slopes.chunks(outputs).for_each(|pixel| accumulate(&mut totals, pixel));
                    totals
                }
                _ => {
                    gradients.register::<Infer>(node.id, gradient.clone());
                    continue;
                }
            };
            gradients.register::<Infer>(node.id, FlexTensor::from_data(TensorData::new(values, shapes[parent])));
        }
    }
}
