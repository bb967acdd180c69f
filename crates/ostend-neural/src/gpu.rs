//! The operations of a GPU. They are ordinary tensor code, so the tests run them on the CPU.
//!
//! `burn` sums a kernel's gradient, and that of a selection, on a handful of the GPU's threads. Here a convolution is a
//! gather and a matrix product, and a gather's gradient is another gather.

use burn_autodiff::checkpoint::base::Checkpointer;
use burn_autodiff::checkpoint::strategy::NoCheckpointing;
use burn_autodiff::grads::Gradients;
use burn_autodiff::ops::{Backward, Ops, OpsKind};
use burn_tensor::backend::Backend;
use burn_tensor::{Tensor, TensorPrimitive};

use crate::backend::{Infer, Tensor4, Train, indices};

/// A backend that can copy cells. Tensors are `[image, 1, cell, channel]`.
trait Gather: Backend {
    /// The same `cells` of each image. The one past the last is all zeros.
    fn gather(tensor: Tensor4<Self>, cells: &[usize]) -> Tensor4<Self>;
}

impl Gather for Infer {
    fn gather(tensor: Tensor4<Self>, cells: &[usize]) -> Tensor4<Self> {
        let [images, _, _, channels] = tensor.dims();
        let zeros = Tensor::zeros([images, 1, 1, channels], &tensor.device());
        Tensor::cat(vec![tensor, zeros], 2).select(2, indices(cells))
    }
}

impl Gather for Train {
    fn gather(tensor: Tensor4<Self>, cells: &[usize]) -> Tensor4<Self> {
        let (node, sources) = (tensor.clone().into_primitive().tensor().node, tensor.dims()[2]);
        let output = Infer::gather(tensor.inner(), cells).into_primitive().tensor();
        let traced = match Gathering.prepare::<NoCheckpointing>([node]).compute_bound().stateful() {
            OpsKind::Tracked(step) => step.finish(Copies::of(cells, sources), output),
            OpsKind::UnTracked(step) => step.finish(output),
        };
        Tensor::from_primitive(TensorPrimitive::Float(traced))
    }
}

/// Where a gather put each cell: `most` places for each, filled up with the place of zeros.
#[derive(Debug, Clone)]
struct Copies {
    places: Vec<usize>,
    most: usize,
}

impl Copies {
    fn of(cells: &[usize], sources: usize) -> Self {
        let copied = || cells.iter().copied().enumerate().filter(|&(_, cell)| cell < sources);
        let mut counts = vec![0; sources];
        copied().for_each(|(_, cell)| counts[cell] += 1);
        let most = counts.iter().copied().fold(1, usize::max);
        let mut places = vec![cells.len(); sources * most];
        for (place, cell) in copied() {
            counts[cell] -= 1;
            places[cell * most + counts[cell]] = place;
        }
        Self { places, most }
    }
}

#[derive(Debug)]
struct Gathering;

impl Backward<Infer, 1> for Gathering {
    type State = Copies;

    fn backward(self, ops: Ops<Copies, 1>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let gradient = Tensor4::<Infer>::from_primitive(TensorPrimitive::Float(gradients.consume::<Infer>(&ops.node)));
        let ([Some(node)], Copies { places, most }) = (ops.parents, ops.state) else { return };
        let ([images, _, _, channels], cells) = (gradient.dims(), places.len() / most);
        let sums = Infer::gather(gradient, &places).reshape([images, cells, most, channels]).sum_dim(2);
        gradients.register::<Infer>(node.id, sums.reshape([images, 1, cells, channels]).into_primitive().tensor());
    }
}

fn convolution<B: Gather>(input: Tensor4<B>, kernel: Tensor4<B>, stride: usize) -> Tensor4<B> {
    let ([images, height, width, inputs], [size, _, _, outputs]) = (input.dims(), kernel.dims());
    let (rows, columns, taps) = (height.div_ceil(stride), width.div_ceil(stride), size * size);
    let mut patches = input.reshape([images, 1, height * width, inputs]);
    if size > 1 || stride > 1 {
        let source = |at: usize| {
            let (cell, tap) = (at / taps, at % taps);
            let y = (cell / columns * stride + tap / size).wrapping_sub(size / 2);
            let x = (cell % columns * stride + tap % size).wrapping_sub(size / 2);
            if y < height && x < width { y * width + x } else { height * width }
        };
        let cells: Vec<usize> = (0..rows * columns * taps).map(source).collect();
        patches = B::gather(patches, &cells).reshape([images, 1, rows * columns, taps * inputs]);
    }
    patches.matmul(kernel.reshape([1, 1, taps * inputs, outputs])).reshape([images, rows, columns, outputs])
}

#[cfg(feature = "cuda")]
mod device {
    use super::{Gather, convolution};
    use crate::backend::{Compute, Tensor4, Window, finish, plain_max_pool};

    impl<B: Gather> Compute for B {
        fn convolve(
            input: Tensor4<Self>,
            kernel: Tensor4<Self>,
            bias: Tensor4<Self>,
            skip: Option<Tensor4<Self>>,
            window: Window,
        ) -> Tensor4<Self> {
            finish(convolution(input, kernel, window.stride) + bias, skip, window.relu)
        }

        fn max_pool(input: Tensor4<Self>) -> Tensor4<Self> {
            plain_max_pool(input)
        }

        fn rows(table: Tensor4<Self>, rows: &[usize]) -> Tensor4<Self> {
            Self::gather(table, rows)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::reference::{assert_convolves, random};
    use crate::backend::{finish, values};

    #[test]
    fn convolution_and_its_gradients_match_burns() {
        assert_convolves(&|input, kernel, bias, skip, window| {
            finish(convolution(input, kernel, window.stride) + bias, skip, window.relu)
        });
    }

    #[test]
    fn a_cells_gradient_is_that_of_all_its_copies() {
        let table = Tensor4::<Train>::from_inner(random([1, 1, 3, 2], 1)).require_grad();
        let gradients = Train::gather(table.clone(), &[2, 0, 3, 2, 2]).sum().backward();
        assert_eq!(values(table.grad(&gradients).unwrap()), [1.0, 1.0, 0.0, 0.0, 3.0, 3.0]);
    }
}
