//! The device that networks run on, and the few operations that are ours and not `burn`'s.
//!
//! Every tensor has four axes with channels last: `[image, row, column, channel]`, or `[sequence, 1, token, channel]`.

#[cfg(test)]
pub(crate) mod reference;

use std::panic::{catch_unwind, set_hook, take_hook};
use std::sync::LazyLock;

use burn_autodiff::Autodiff;
use burn_tensor::backend::Backend;
use burn_tensor::ops::AttentionModuleOptions;
use burn_tensor::{Int, Tensor, TensorData, activation};

use crate::error::{Result, require};

/// The backend for running a network.
#[cfg(not(feature = "cuda"))]
pub(crate) type Infer = burn_flex::Flex;
#[cfg(feature = "cuda")]
pub(crate) type Infer = burn_cuda::Cuda;

/// The backend for training one. It records every operation until `backward`, so inference must not use it.
pub(crate) type Train = Autodiff<Infer>;

pub(crate) type Tensor4<B> = Tensor<B, 4>;

/// How a convolution slides, and whether a ReLU follows. Padding is half the kernel.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Window {
    pub stride: usize,
    pub relu: bool,
}

/// A backend with channels-last convolution: `kernel` has the CPU's, and `gpu` the GPU's.
pub(crate) trait Compute: Backend {
    /// Convolves with a `[row, column, input, output]` kernel, adds the bias and `skip`, then applies the ReLU.
    fn convolve(
        input: Tensor4<Self>,
        kernel: Tensor4<Self>,
        bias: Tensor4<Self>,
        skip: Option<Tensor4<Self>>,
        window: Window,
    ) -> Tensor4<Self>;

    /// The same but for rounding, by any method that pays only with many channels.
    fn convolve_wide(
        input: Tensor4<Self>,
        kernel: Tensor4<Self>,
        bias: Tensor4<Self>,
        skip: Option<Tensor4<Self>>,
        window: Window,
    ) -> Tensor4<Self> {
        Self::convolve(input, kernel, bias, skip, window)
    }

    /// Attention over queries, keys and values, each `[sequence, head, token, channel]`.
    fn attend(factors: [Tensor4<Self>; 3], is_causal: bool) -> Tensor4<Self> {
        plain_attention(factors, is_causal)
    }

    /// ResNet's 3 x 3 maximum with stride 2. Only frozen layers may come before it.
    fn max_pool(input: Tensor4<Self>) -> Tensor4<Self>;

    /// Some rows of a `[1, 1, row, channel]` table.
    fn rows(table: Tensor4<Self>, rows: &[usize]) -> Tensor4<Self> {
        let [_, _, length, channels] = table.dims();
        table.reshape([length, channels]).select(0, indices(rows)).reshape([1, 1, rows.len(), channels])
    }
}

/// Refuses to go on if networks cannot run here.
pub fn require_device() -> Result<()> {
    // `burn` can only panic when it finds no driver, no device or no compiler for kernels.
    static ADDS: LazyLock<bool> = LazyLock::new(|| {
        let report = take_hook();
        set_hook(Box::new(|_| {}));
        let adds = catch_unwind(|| values(matrix::<Infer>(vec![1.0], 1) + 1.0)).is_ok();
        set_hook(report);
        adds
    });
    require(!cfg!(feature = "cuda") || *ADDS, || {
        "this build runs its networks on an NVIDIA GPU, and cannot use one; install its driver and the CUDA toolkit, \
         or build Ostend without `--features cuda`"
            .into()
    })
}

#[cfg(any(test, feature = "cuda"))]
pub(crate) fn plain_max_pool<B: Backend>(input: Tensor4<B>) -> Tensor4<B> {
    let planes = input.permute([0, 3, 1, 2]);
    burn_tensor::module::max_pool2d(planes, [3; 2], [2; 2], [1; 2], [1; 2], false).permute([0, 2, 3, 1])
}

pub(crate) fn plain_attention<B: Backend>([queries, keys, values]: [Tensor4<B>; 3], is_causal: bool) -> Tensor4<B> {
    let options = AttentionModuleOptions { is_causal, ..Default::default() };
    burn_tensor::module::attention(queries, keys, values, None, None, options)
}

/// What follows a convolution: the skip connection, then the ReLU.
pub(crate) fn finish<B: Backend>(sum: Tensor4<B>, skip: Option<Tensor4<B>>, relu: bool) -> Tensor4<B> {
    let sum = skip.into_iter().fold(sum, Tensor::add);
    if relu { activation::relu(sum) } else { sum }
}

pub(crate) fn tensor<B: Backend>(values: Vec<f32>, shape: [usize; 4]) -> Tensor4<B> {
    Tensor::from_data(TensorData::new(values, shape), &B::Device::default())
}

/// A `[1, 1, row, channel]` tensor of rows that are `width` long.
pub(crate) fn matrix<B: Backend>(values: Vec<f32>, width: usize) -> Tensor4<B> {
    let rows = values.len() / width;
    tensor(values, [1, 1, rows, width])
}

pub(crate) fn values<B: Backend>(tensor: Tensor4<B>) -> Vec<f32> {
    tensor.into_data().into_vec().expect("both backends compute in f32")
}

pub(crate) fn indices<B: Backend>(indices: &[usize]) -> Tensor<B, 1, Int> {
    let data = TensorData::new(indices.iter().map(|&index| index as i32).collect(), [indices.len()]);
    Tensor::from_data(data, &B::Device::default())
}

/// The channel vectors at `rows`, counted over the first three axes, as `[1, 1, row, channel]`.
pub(crate) fn pick<B: Compute>(tensor: Tensor4<B>, rows: &[usize]) -> Tensor4<B> {
    let [images, height, width, channels] = tensor.dims();
    B::rows(tensor.reshape([1, 1, images * height * width, channels]), rows)
}

/// Cross-entropy summed over rows, against target distributions that may carry a weight.
pub(crate) fn cross_entropy<B: Backend>(logits: Tensor4<B>, targets: Vec<f32>) -> Tensor<B, 1> {
    let targets = tensor(targets, logits.dims());
    -(activation::log_softmax(logits, 3) * targets).sum()
}

/// The position and size of the largest value, the first among equals.
pub fn best(values: &[f32]) -> (usize, f32) {
    let larger = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    values.iter().copied().enumerate().fold((0, f32::NEG_INFINITY), larger)
}
