//! The parts of a transformer. A matrix is a slice of rows.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{ApproxGelu, Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub, Swish};

use super::checkpoint::Checkpoint;
use super::quantised::Quantised;
use crate::error::Result;

thread_local!(static GEMM: GemmExecutor = GemmExecutor::default());

/// Some columns of a matrix whose rows start `stride` apart.
fn view(values: &[f32], shape: [usize; 2], stride: usize) -> Matrix<'_> {
    Matrix::from_slice_with_strides(shape, values, [stride, 1]).expect("the slice holds every row")
}

fn multiply(output: &mut [f32], left: Matrix, right: GemmInputB<f32>, options: GemmOptions<f32, f32, f32>) {
    GEMM.with(|gemm| gemm.gemm(output, GemmInputA::Unpacked(left), right, options)).expect("the shapes agree");
}

/// For each row of `left`, its dot product with each row of `right`. A row has `width` numbers.
pub fn similarities(left: &[f32], right: &[f32], width: usize) -> Vec<f32> {
    let [rows, columns] = [left, right].map(|it| it.len() / width);
    let mut output = vec![0.0; rows * columns];
    if !output.is_empty() {
        let right = view(right, [columns, width], width);
        let left = view(left, [rows, width], width);
        multiply(&mut output, left, GemmInputB::Unpacked(right.transposed()), GemmOptions::default());
    }
    output
}

pub(super) struct Linear {
    weights: Weights,
    inputs: usize,
    bias: Vec<f32>,
}

enum Weights {
    Floats(PackedBMatrix<f32>),
    Bytes(Quantised),
}

impl Linear {
    /// From a row of weights for each output.
    pub fn new(weights: &[f32], bias: Vec<f32>) -> Self {
        let inputs = weights.len() / bias.len();
        let weights = view(weights, [bias.len(), inputs], inputs);
        Self { weights: Weights::Floats(GEMM.with(|gemm| gemm.prepack_b(weights.transposed()))), inputs, bias }
    }

    /// The same, in bytes.
    pub fn quantised(weights: &[f32], bias: Vec<f32>) -> Self {
        let inputs = weights.len() / bias.len();
        Self { weights: Weights::Bytes(Quantised::new(weights, inputs)), inputs, bias }
    }

    /// The weights and biases of a layer with so many inputs. A convolution's inputs are its whole patch.
    pub fn parts(file: &Checkpoint, name: &str, inputs: usize) -> Result<(Vec<f32>, Vec<f32>)> {
        let (weights, bias) = (file.rows(&format!("{name}.weight"), inputs)?, format!("{name}.bias"));
        let outputs = weights.len() / inputs;
        Ok((weights, if file.has(&bias) { file.vector(&bias, outputs)? } else { vec![0.0; outputs] }))
    }

    pub fn read(file: &Checkpoint, name: &str, inputs: usize) -> Result<Self> {
        Self::parts(file, name, inputs).map(|(weights, bias)| Self::new(&weights, bias))
    }

    /// The layer, if it has so many outputs.
    pub fn giving(self, outputs: usize, file: &Checkpoint) -> Result<Self> {
        if self.outputs() == outputs { Ok(self) } else { Err(file.unfit("its layers do not fit together")) }
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        let mut output = Vec::new();
        self.write(input, &mut output);
        output
    }

    /// As [`Self::apply`], into a buffer that is used again.
    pub fn write(&self, input: &[f32], output: &mut Vec<f32>) {
        output.resize(input.len() / self.inputs * self.outputs(), 0.0);
        self.accumulate(input, output, 0.0);
    }

    /// Adds its output to a residual stream.
    pub fn add(&self, input: &[f32], stream: &mut [f32]) {
        self.accumulate(input, stream, 1.0);
    }

    fn accumulate(&self, input: &[f32], output: &mut [f32], beta: f32) {
        let (inputs, weights) = match &self.weights {
            Weights::Floats(weights) => (self.inputs, weights),
            Weights::Bytes(weights) => return weights.accumulate(input, &self.bias, output, beta),
        };
        let options = GemmOptions { beta, bias: Some(BiasVector::Row(&self.bias)), ..GemmOptions::default() };
        multiply(output, view(input, [input.len() / inputs, inputs], inputs), GemmInputB::Packed(weights), options);
    }
}

pub(super) struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

impl Norm {
    pub fn read(file: &Checkpoint, name: &str, width: usize, epsilon: f32) -> Result<Self> {
        let part = |part| file.vector(&format!("{name}.{part}"), width);
        Ok(Self { gain: part("weight")?, bias: part("bias")?, epsilon })
    }

    pub fn apply(&self, rows: &mut [f32]) {
        let width = self.gain.len();
        for row in rows.chunks_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let scale = (SumSquareSub::new(row, mean).dispatch() / width as f32 + self.epsilon).sqrt().recip();
            let (element_scale, element_bias) = (Some(&self.gain[..]), Some(&self.bias[..]));
            let options = NormalizeOptions { pre_scale_bias: mean, scale, element_scale, bias: 0.0, element_bias };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Activation {
    Gelu,
    TanhGelu,
    QuickGelu,
}

impl Activation {
    pub const QUICK_SLOPE: f32 = 1.702;

    pub fn apply(self, values: &mut [f32]) {
        match self {
            Self::Gelu => Gelu {}.map_mut(values),
            Self::TanhGelu => ApproxGelu {}.map_mut(values),
            Self::QuickGelu => Swish { alpha: Self::QUICK_SLOPE }.map_mut(values),
        }
    }
}

/// Attention within one sequence, whose rows hold a query, a key and a value each. It fills as many rows of `output`
/// as that has, from the first.
pub(super) fn attend(tokens: &[f32], width: usize, heads: usize, is_causal: bool, output: &mut [f32]) {
    let (keys, queries, size) = (tokens.len() / (3 * width), output.len() / width, width / heads);
    let (mut scores, mut mixed) = (vec![0.0; queries * keys], vec![0.0; queries * size]);
    for start in (0..width).step_by(size) {
        let part = |part: usize, rows| view(&tokens[part * width + start..], [rows, size], 3 * width);
        let options = GemmOptions { alpha: (size as f32).sqrt().recip(), ..GemmOptions::default() };
        multiply(&mut scores, part(0, queries), GemmInputB::Unpacked(part(1, keys).transposed()), options);
        for (query, row) in scores.chunks_mut(keys).enumerate() {
            let (seen, later) = row.split_at_mut(if is_causal { query + 1 } else { keys });
            Softmax::new_mut(seen).dispatch();
            later.fill(0.0);
        }
        let scores = view(&scores, [queries, keys], keys);
        multiply(&mut mixed, scores, GemmInputB::Unpacked(part(2, keys)), GemmOptions::default());
        for (row, mixed) in output.chunks_mut(width).zip(mixed.chunks(size)) {
            row[start..start + size].copy_from_slice(mixed);
        }
    }
}

pub(super) fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}
