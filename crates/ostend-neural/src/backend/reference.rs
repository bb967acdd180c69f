//! `burn`'s own convolution, which the tests hold ours against.

use burn_tensor::Tensor;
use burn_tensor::module::conv2d;
use burn_tensor::ops::ConvOptions;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use super::{Compute, Infer, Tensor4, Train, Window, finish, tensor, values};

/// As [`Compute::convolve`].
type Convolve<'a> = &'a dyn Fn(Traced, Traced, Traced, Option<Traced>, Window) -> Traced;
type Traced = Tensor4<Train>;

pub fn random(shape: [usize; 4], seed: u64) -> Tensor4<Infer> {
    let mut rng = Pcg64::seed_from_u64(seed);
    tensor((0..shape.iter().product()).map(|_| rng.random_range(-1.0..1.0)).collect(), shape)
}

pub fn assert_close(ours: Tensor4<Infer>, theirs: Tensor4<Infer>) {
    assert_eq!(ours.dims(), theirs.dims());
    for (a, b) in values(ours).into_iter().zip(values(theirs)) {
        assert!((a - b).abs() <= 1e-3 * (1.0 + b.abs()), "{a} against {b}");
    }
}

fn burns(input: Traced, kernel: Traced, bias: Traced, skip: Option<Traced>, window: Window) -> Traced {
    let options = ConvOptions::new([window.stride; 2], [kernel.dims()[0] / 2; 2], [1; 2], 1);
    let sums = conv2d(input.permute([0, 3, 1, 2]), kernel.permute([3, 2, 0, 1]), None, options);
    finish(sums.permute([0, 2, 3, 1]) + bias, skip, window.relu)
}

/// Compares the output, and the gradients of the input, the kernel and the bias.
pub fn assert_convolves(ours: Convolve<'_>) {
    for (size, stride, [images, height, width, inputs], outputs, relu, skips) in [
        (1, 1, [2, 1, 7, 5], 3, false, false),
        (1, 2, [2, 5, 6, 33], 40, true, false),
        (3, 1, [3, 15, 14, 35], 70, true, true),
        (3, 1, [2, 7, 10, 64], 32, true, true),
        (3, 1, [1, 1, 1, 32], 64, false, false),
        (3, 2, [2, 9, 8, 3], 32, true, false),
        (7, 2, [1, 3, 11, 3], 8, false, true),
    ] {
        let shapes = [[images, height, width, inputs], [size, size, inputs, outputs], [1, 1, 1, outputs]];
        let leaves = [0, 1, 2].map(|at| random(shapes[at], at as u64));
        let shape = [images, height.div_ceil(stride), width.div_ceil(stride), outputs];
        let (skip, weights, window) = (skips.then(|| random(shape, 3)), random(shape, 4), Window { stride, relu });
        let [ours, theirs] = [ours, &burns].map(|convolve| {
            let leaves = leaves.clone().map(|leaf| Traced::from_inner(leaf).require_grad());
            let [input, kernel, bias] = leaves.clone();
            let output = convolve(input, kernel, bias, skip.clone().map(Tensor::from_inner), window);
            let gradients = (output.clone() * Tensor::from_inner(weights.clone())).sum().backward();
            let [a, b, c] = leaves.map(|leaf| leaf.grad(&gradients).unwrap());
            [output.inner(), a, b, c]
        });
        let [input, kernel, bias] = leaves;
        assert_close(Infer::convolve(input, kernel, bias, skip, window), theirs[0].clone());
        ours.into_iter().zip(theirs).for_each(|(ours, theirs)| assert_close(ours, theirs));
    }
}
