//! Matrix products in bytes, which take half the time of those in floats or less.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

thread_local!(static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::default());

/// Without VNNI, x86 adds two products in 16 bits. Weights up to this never overflow that, so every processor agrees.
const GREATEST_WEIGHT: f32 = 64.0;

/// A layer's weights, with a scale for each output.
pub(super) struct Quantised {
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    sums: Vec<i32>,
}

impl Quantised {
    /// From a row of `inputs` weights for each output.
    pub fn new(weights: &[f32], inputs: usize) -> Self {
        let (mut bytes, mut scales, mut sums) = (Vec::with_capacity(weights.len()), Vec::new(), Vec::new());
        for row in weights.chunks(inputs) {
            let (least, most) = MinMax::new(row).dispatch();
            let scale = most.max(-least).max(1e-12) / GREATEST_WEIGHT;
            bytes.extend(row.iter().map(|it| low_byte(it / scale).cast_signed()));
            sums.push(bytes[bytes.len() - inputs..].iter().map(|&it| i32::from(it)).sum());
            scales.push(scale);
        }
        let matrix = Matrix::from_data([scales.len(), inputs], &bytes[..]);
        Self { weights: GEMM.with(|gemm| gemm.prepack_b(matrix.transposed())), scales, sums }
    }

    /// Sets `output` to `kept` times itself, plus the product and the bias. Each row of the input gets a range of its own.
    pub fn accumulate(&self, input: &[f32], bias: &[f32], output: &mut [f32], kept: f32) {
        let (inputs, outputs) = (self.weights.rows(), self.scales.len());
        let (mut bytes, mut ranges) = (Vec::with_capacity(input.len()), Vec::new());
        for row in input.chunks(inputs) {
            let (least, most) = MinMax::new(row).dispatch();
            let step = (most - least).max(1e-12) / 254.0;
            // Zero must be one of the steps: beside an outlier most values round to it, and would all be off alike.
            let (least, per_step) = ((least / step).floor() * step, step.recip());
            bytes.extend(row.iter().map(|it| low_byte((it - least) * per_step)));
            ranges.push((least, step));
        }
        let (left, mut products) = (Matrix::from_data([ranges.len(), inputs], &bytes[..]), vec![0; output.len()]);
        let (left, right) = (GemmInputA::Unpacked(left), GemmInputB::Packed(&self.weights));
        GEMM.with(|gemm| gemm.gemm(&mut products, left, right, GemmOptions::default())).expect("the shapes agree");
        for ((output, products), (least, step)) in output.chunks_mut(outputs).zip(products.chunks(outputs)).zip(ranges)
        {
            let columns = self.scales.iter().zip(&self.sums).zip(bias);
            for ((output, &product), ((scale, &sum), bias)) in output.iter_mut().zip(products).zip(columns) {
                *output = kept * *output + scale * (step * product as f32 + least * sum as f32) + bias;
            }
        }
    }
}

/// That of the nearest whole number. Adding this constant leaves it in the mantissa, which vectorises as a cast does not.
#[inline]
fn low_byte(number: f32) -> u8 {
    (number + 12_582_912.0).to_bits() as u8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pretrained::similarities;

    #[test]
    fn products_are_near_those_of_floats_for_one_row_or_many() {
        let (inputs, outputs) = (1100, 70);
        let numbers =
            |count: usize, seed| Vec::from_iter((0..count).map(|at| ((at * at + seed) % 1009) as f32 / 400.0 - 1.0));
        for rows in [1, 75] {
            let (weights, input, mut output) =
                (numbers(outputs * inputs, 5), numbers(rows * inputs, 0), vec![2.0; rows * outputs]);
            Quantised::new(&weights, inputs).accumulate(&input, &vec![30.0; outputs], &mut output, 10.0);
            let errors = output
                .iter()
                .zip(similarities(&input, &weights, inputs))
                .map(|(got, exact)| (got - 50.0 - exact).abs());
            assert!(errors.fold(0.0, f32::max) < 1.0);
        }
    }
}
