//! Convolution on the CPU, joined to `burn`'s automatic differentiation.
//!
//! `burn`'s own convolution changes layout and copies every patch on each call, which takes most of its time.

mod convolution;
mod tile;
mod winograd;

use burn_autodiff::checkpoint::base::Checkpointer;
use burn_autodiff::checkpoint::strategy::NoCheckpointing;
use burn_autodiff::grads::Gradients;
use burn_autodiff::ops::{Backward, Ops, OpsKind};
use burn_flex::FlexTensor;
use burn_tensor::{Tensor, TensorData, TensorPrimitive};

use self::convolution::{Geometry, accumulate};
use self::winograd::Winograd;
use crate::backend::{Compute, Infer, Tensor4, Train, Window, finish, tensor};

fn contiguous(tensor: Tensor4<Infer>) -> FlexTensor {
    tensor.into_primitive().tensor().to_contiguous()
}

impl Compute for Infer {
    fn convolve(
        input: Tensor4<Self>,
        kernel: Tensor4<Self>,
        bias: Tensor4<Self>,
        skip: Option<Tensor4<Self>>,
        Window { stride, relu }: Window,
    ) -> Tensor4<Self> {
        let [images, height, width, _] = input.dims();
        let shape = [images, height.div_ceil(stride), width.div_ceil(stride), kernel.dims()[3]];
        let geometry = Geometry::new(input.dims(), kernel.dims(), stride);
        let [input, kernel, bias] = [input, kernel, bias].map(contiguous);
        let skip = skip.map(contiguous);
        let skip = skip.as_ref().map(FlexTensor::storage);
        tensor(geometry.forward(input.storage(), kernel.storage(), bias.storage(), skip, relu), shape)
    }

    fn convolve_wide(
        input: Tensor4<Self>,
        kernel: Tensor4<Self>,
        bias: Tensor4<Self>,
        window: Window,
    ) -> Tensor4<Self> {
        let transform = || Winograd::new(contiguous(kernel.clone()).storage(), kernel.dims());
        let Some(winograd) = (window.stride == 1).then(transform).flatten() else {
            return Self::convolve(input, kernel, bias, None, window);
        };
        let shape @ [images, height, width, _] = input.dims();
        let output = winograd.forward(contiguous(input).storage(), shape, contiguous(bias).storage(), window.relu);
        tensor(output, [images, height, width, kernel.dims()[3]])
    }

    fn max_pool(input: Tensor4<Self>) -> Tensor4<Self> {
        let [images, height, width, channels] = input.dims();
        let shape = [images, height.div_ceil(2), width.div_ceil(2), channels];
        let input = contiguous(input);
        let input: &[f32] = input.storage();
        let around = |centre: usize, limit: usize| (2 * centre).saturating_sub(1)..(2 * centre + 2).min(limit);
        let mut output = vec![f32::NEG_INFINITY; shape.iter().product()];
        for (cell, maxima) in output.chunks_mut(channels).enumerate() {
            let (image, row, column) = (cell / shape[2] / shape[1], cell / shape[2] % shape[1], cell % shape[2]);
            for y in around(row, height) {
                for x in around(column, width) {
                    let pixel = &input[((image * height + y) * width + x) * channels..];
                    maxima.iter_mut().zip(pixel).for_each(|(most, &value)| *most = most.max(value));
                }
            }
        }
        tensor(output, shape)
    }
}

impl Compute for Train {
    fn convolve(
        input: Tensor4<Self>,
        kernel: Tensor4<Self>,
        bias: Tensor4<Self>,
        skip: Option<Tensor4<Self>>,
        window: Window,
    ) -> Tensor4<Self> {
        if skip.is_some() {
            return finish(
                Self::convolve(input, kernel, bias, None, Window { relu: false, ..window }),
                skip,
                window.relu,
            );
        }
        let nodes = [&input, &kernel, &bias].map(|tensor| tensor.clone().into_primitive().tensor().node);
        let (input, kernel) = (input.inner(), kernel.inner());
        let input = Tensor::from_primitive(TensorPrimitive::Float(contiguous(input)));
        let output = contiguous(Infer::convolve(input.clone(), kernel.clone(), bias.inner(), None, window));
        let traced = match Convolution.prepare::<NoCheckpointing>(nodes).compute_bound().stateful() {
            OpsKind::Tracked(step) => {
                let rectified = window.relu.then(|| output.clone());
                step.finish(Saved { input, kernel, rectified, stride: window.stride }, output)
            }
            OpsKind::UnTracked(step) => step.finish(output),
        };
        Tensor::from_primitive(TensorPrimitive::Float(traced))
    }

    fn max_pool(input: Tensor4<Self>) -> Tensor4<Self> {
        Tensor::from_inner(Infer::max_pool(input.inner()))
    }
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
}

impl Backward<Infer, 3> for Convolution {
    type State = Saved;

    fn backward(self, ops: Ops<Saved, 3>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let Saved { input, kernel, rectified, stride } = ops.state;
        let (input_shape, kernel_shape) = (input.dims(), kernel.dims());
        let geometry = Geometry::new(input_shape, kernel_shape, stride);
        let mut gradient = gradients.consume::<Infer>(&ops.node).to_contiguous();
        if let Some(output) = rectified {
            for (slope, &value) in gradient.storage_mut::<f32>().iter_mut().zip(output.storage::<f32>()) {
                *slope = if value > 0.0 { *slope } else { 0.0 };
            }
        }
        let gradient: &[f32] = gradient.storage();
        let mut register = |node, values: Vec<f32>, shape: [usize; 4]| {
            gradients.register::<Infer>(node, FlexTensor::from_data(TensorData::new(values, shape)));
        };
        let [input_node, kernel_node, bias_node] = ops.parents;
        if let Some(node) = input_node {
            register(node.id, geometry.input_gradient(contiguous(kernel).storage(), gradient), input_shape);
        }
        if let Some(node) = kernel_node {
            register(node.id, geometry.kernel_gradient(contiguous(input).storage(), gradient), kernel_shape);
        }
        if let Some(node) = bias_node {
            let mut totals = vec![0.0; kernel_shape[3]];
            gradient.chunks(kernel_shape[3]).for_each(|pixel| accumulate(&mut totals, pixel));
            register(node.id, totals, [1, 1, 1, kernel_shape[3]]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::reference::{assert_close, assert_convolves, random};
    use crate::backend::{plain_max_pool, values};

    #[test]
    fn convolution_and_its_gradients_match_burns() {
        assert_convolves(&Train::convolve);
    }

    #[test]
    fn a_wide_convolution_matches_the_plain_one_on_any_threads() {
        for (size, stride, shape @ [.., inputs], outputs, relu) in [
            (3, 1, [2, 15, 21, 64], 96, true),
            (3, 1, [1, 40, 30, 32], 32, false),
            (3, 1, [1, 1, 1, 32], 64, false),
            (3, 2, [1, 6, 5, 32], 32, true),
            (3, 1, [1, 6, 5, 20], 32, true),
            (1, 1, [1, 6, 5, 32], 32, true),
        ] {
            let (input, kernel) = (random(shape, 1), random([size, size, inputs, outputs], 2));
            let (bias, window) = (random([1, 1, 1, outputs], 3), Window { stride, relu });
            let [one, three] = [1, 3].map(|threads| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| Infer::convolve_wide(input.clone(), kernel.clone(), bias.clone(), window))
            });
            assert_eq!(values(one.clone()), values(three));
            assert_close(one, Infer::convolve(input, kernel, bias, None, window));
        }
    }

    #[test]
    fn max_pool_matches_burns() {
        let input = random([2, 7, 6, 5], 2);
        assert_close(Infer::max_pool(input.clone()), plain_max_pool(input));
    }
}
