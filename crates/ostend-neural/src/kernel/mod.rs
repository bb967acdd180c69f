//! Convolution and attention on the CPU, joined to `burn`'s automatic differentiation.
//!
//! `burn`'s own convolution changes layout and copies every patch on each call, which takes most of its time.

mod attention;
mod backward;
mod convolution;
mod tile;
mod winograd;

use burn_flex::FlexTensor;
use burn_tensor::Tensor;
use rayon::prelude::{IndexedParallelIterator, ParallelIterator, ParallelSliceMut};

use self::backward::traced;
use self::convolution::Geometry;
use self::winograd::{Transform, Winograd};
use crate::backend::{Compute, Infer, Tensor4, Train, Window, finish, plain_attention, tensor};

/// Pairs of a query and a key, in one head, below which a task costs more than it saves.
const HEAD_WORK: usize = 1 << 13;

fn contiguous(tensor: Tensor4<Infer>) -> FlexTensor {
    tensor.into_primitive().tensor().to_contiguous()
}

fn by_squares<const SIDE: usize, const SPAN: usize>(
    squares: Winograd<SIDE, SPAN>,
    factors: [Tensor4<Infer>; 3],
    skip: Option<Tensor4<Infer>>,
    relu: bool,
) -> Tensor4<Infer>
where
    Winograd<SIDE, SPAN>: Transform<SIDE, SPAN>,
{
    let ([images, height, width, _], outputs) = (factors[0].dims(), factors[1].dims()[3]);
    let ([input, kernel, bias], skip) = (factors.map(contiguous), skip.map(contiguous));
    let skip = skip.as_ref().map(FlexTensor::storage);
    let output = squares.forward(input.storage(), kernel.storage(), bias.storage(), skip, relu);
    tensor(output, [images, height, width, outputs])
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
        skip: Option<Tensor4<Self>>,
        window: Window,
    ) -> Tensor4<Self> {
        match Winograd::<2, 4>::new(input.dims(), kernel.dims(), window.stride) {
            Some(squares) => by_squares(squares, [input, kernel, bias], skip, window.relu),
            None => Self::convolve(input, kernel, bias, skip, window),
        }
    }

    fn max_pool(input: Tensor4<Self>) -> Tensor4<Self> {
        let [images, height, width, channels] = input.dims();
        let shape = [images, height.div_ceil(2), width.div_ceil(2), channels];
        let input = contiguous(input);
        let input: &[f32] = input.storage();
        let around = |centre: usize, limit: usize| (2 * centre).saturating_sub(1)..(2 * centre + 2).min(limit);
        let mut output = vec![f32::NEG_INFINITY; shape.iter().product()];
        output.par_chunks_mut(shape[2] * channels).enumerate().for_each(|(row, cells)| {
            let (image, row) = (row / shape[1], row % shape[1]);
            for (column, maxima) in cells.chunks_mut(channels).enumerate() {
                for y in around(row, height) {
                    for x in around(column, width) {
                        let pixel = &input[((image * height + y) * width + x) * channels..];
                        maxima.iter_mut().zip(pixel).for_each(|(most, &value)| *most = most.max(value));
                    }
                }
            }
        });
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
        traced([input, kernel, bias], window, None)
    }

    /// Training can bear the rounding of the larger squares.
    fn convolve_wide(
        input: Tensor4<Self>,
        kernel: Tensor4<Self>,
        bias: Tensor4<Self>,
        skip: Option<Tensor4<Self>>,
        window: Window,
    ) -> Tensor4<Self> {
        let squares = Winograd::new(input.dims(), kernel.dims(), window.stride);
        match skip {
            Some(skip) => traced([input, kernel, bias, skip], window, squares),
            None => traced([input, kernel, bias], window, squares),
        }
    }

    fn attend(factors: [Tensor4<Self>; 3], is_causal: bool) -> Tensor4<Self> {
        let long = factors[0].dims()[2] * factors[1].dims()[2] >= HEAD_WORK;
        if long { attention::attend(factors, is_causal) } else { plain_attention(factors, is_causal) }
    }

    fn max_pool(input: Tensor4<Self>) -> Tensor4<Self> {
        Tensor::from_inner(Infer::max_pool(input.inner()))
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
        assert_convolves(&Train::convolve_wide);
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
                pool.install(|| Infer::convolve_wide(input.clone(), kernel.clone(), bias.clone(), None, window))
            });
            assert_eq!(values(one.clone()), values(three));
            assert_close(one, Infer::convolve(input, kernel, bias, None, window));
        }
    }

    #[test]
    fn a_wide_convolution_has_the_same_gradients_on_any_threads() {
        let shapes = [[3, 29, 30, 32], [3, 3, 32, 64], [1, 1, 1, 64], [3, 29, 30, 64]];
        let gradients = |wide: bool, threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let leaves = [0, 1, 2, 3].map(|at| Tensor::from_inner(random(shapes[at], at as u64)).require_grad());
                let [input, kernel, bias, skip] = leaves.clone();
                let convolve = if wide { Train::convolve_wide } else { Train::convolve };
                let output = convolve(input, kernel, bias, Some(skip), Window { stride: 1, relu: false });
                let gradients = (output * Tensor::from_inner(random(shapes[3], 4))).sum().backward();
                leaves.map(|leaf| leaf.grad(&gradients).unwrap())
            })
        };
        assert_eq!(gradients(true, 1).map(values), gradients(true, 3).map(values));
        gradients(true, 2).into_iter().zip(gradients(false, 2)).for_each(|(wide, plain)| assert_close(wide, plain));
    }

    #[test]
    fn max_pool_matches_burns() {
        let input = random([2, 7, 6, 5], 2);
        assert_close(Infer::max_pool(input.clone()), plain_max_pool(input));
    }
}
