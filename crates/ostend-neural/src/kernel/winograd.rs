//! A 3 x 3 convolution by Winograd's F(2 x 2, 3 x 3) (Lavin and Gray, 2016): 16 products for a square of four pixels,
//! where plain sums take 36.

use std::array::from_fn;

use rayon::prelude::{IndexedParallelIterator, ParallelIterator, ParallelSlice, ParallelSliceMut};

use super::convolution::{pack, rectify};
use super::tile::{COLUMNS, Lanes, ROWS, Steps, multiply};

/// The products of one square.
const TERMS: usize = 16;
/// About the most squares that one task takes.
const SQUARE_BLOCK: usize = 96;

type Channels = [f32; COLUMNS];

/// A kernel in the transform's terms.
pub(super) struct Winograd {
    /// By panel, term and input.
    panels: Vec<Lanes>,
    inputs: usize,
    outputs: usize,
}

impl Winograd {
    /// `None` unless the kernel is 3 x 3 and its channels fill whole panels.
    pub fn new(kernel: &[f32], [size, _, inputs, outputs]: [usize; 4]) -> Option<Self> {
        if size != 3 || inputs % COLUMNS != 0 || outputs % COLUMNS != 0 {
            return None;
        }
        let mut panels = vec![Lanes::default(); outputs / COLUMNS * TERMS * inputs];
        let taps = pack(kernel, outputs);
        panels.par_chunks_mut(TERMS * inputs).zip(taps.par_chunks(9 * inputs)).for_each(|(panel, taps)| {
            for input in 0..inputs {
                let taps = from_fn(|y| from_fn(|x| &taps[(3 * y + x) * inputs + input].0));
                let terms = both_ways(taps, |[a, b, c]| [a, (a + c + b) * 0.5, (a + c - b) * 0.5, c]);
                for (term, lanes) in terms.as_flattened().iter().enumerate() {
                    panel[term * inputs + input] = *lanes;
                }
            }
        });
        Some(Self { panels, inputs, outputs })
    }

    pub fn forward(&self, input: &[f32], [images, height, width, _]: [usize; 4], bias: &[f32], relu: bool) -> Vec<f32> {
        let (rows, columns) = (height.div_ceil(2), width.div_ceil(2));
        let tasks = (rows * columns).div_ceil(SQUARE_BLOCK).next_multiple_of(rayon::current_num_threads());
        let band = 2 * rows.div_ceil(tasks);
        let mut output = vec![0.0; images * height * width * self.outputs];
        let inputs = input.par_chunks(height * width * self.inputs);
        output.par_chunks_mut(height * width * self.outputs).zip(inputs).for_each(|(output, image)| {
            output.par_chunks_mut(band * width * self.outputs).enumerate().for_each(|(task, output)| {
                let tops = (0..output.len() / width / self.outputs).step_by(2);
                let corners: Vec<_> = tops.flat_map(|y| (0..width).step_by(2).map(move |x| (y, x))).collect();
                let terms = self.input_terms(image, width, task * band, &corners);
                self.sum(&terms, width, &corners, output);
                for pixel in output.chunks_mut(self.outputs) {
                    pixel.iter_mut().zip(bias).for_each(|(value, bias)| *value = rectify(*value + bias, relu));
                }
            });
        });
        output
    }

    /// The terms of the 4 x 4 pixels about each square, by term, square and input. Corners count rows from `top`.
    fn input_terms(&self, image: &[f32], width: usize, top: usize, corners: &[(usize, usize)]) -> Vec<Channels> {
        let (image, groups) = (image.as_chunks().0, self.inputs / COLUMNS);
        let height = image.len() / groups / width;
        let mut output = vec![[0.0; COLUMNS]; TERMS * corners.len() * groups];
        for (square, &(y, x)) in corners.iter().enumerate() {
            for group in 0..groups {
                let pixel = |down: usize, across: usize| {
                    let (y, x) = ((top + y + down).wrapping_sub(1), (x + across).wrapping_sub(1));
                    if y < height && x < width { &image[(y * width + x) * groups + group] } else { &[0.0; COLUMNS] }
                };
                let pixels = from_fn(|down| from_fn(|across| pixel(down, across)));
                let terms = both_ways(pixels, |[a, b, c, d]| [a - c, b + c, c - b, b - d]);
                for (term, lanes) in terms.as_flattened().iter().enumerate() {
                    output[(term * corners.len() + square) * groups + group] = lanes.0;
                }
            }
        }
        output
    }

    /// Multiplies the input's terms by the kernel's, and turns the sums back into the pixels of `output`.
    fn sum(&self, terms: &[Channels], width: usize, corners: &[(usize, usize)], output: &mut [f32]) {
        let (output, groups) = (output.as_chunks_mut().0, self.outputs / COLUMNS);
        let height = output.len() / groups / width;
        let steps: Steps = (0..self.inputs).collect();
        let starts: Vec<usize> = (0..corners.len()).map(|square| square * self.inputs).collect();
        let padded = corners.len().next_multiple_of(ROWS);
        let mut sums = vec![Lanes::default(); TERMS * padded];
        for (group, panels) in self.panels.chunks(TERMS * self.inputs).enumerate() {
            let factors = terms.as_flattened().chunks(corners.len() * self.inputs).zip(panels.chunks(self.inputs));
            for ((term, panel), sums) in factors.zip(sums.chunks_mut(padded)) {
                for (starts, tile) in starts.chunks(ROWS).zip(sums.as_chunks_mut().0) {
                    *tile = multiply(term, starts, &steps, panel);
                }
            }
            for (square, &(top, left)) in corners.iter().enumerate() {
                let sums = from_fn(|y| from_fn(|x| &sums[(4 * y + x) * padded + square].0));
                for (y, row) in (top..height).zip(&both_ways(sums, |[a, b, c, d]| [a + b + c, b - c - d])) {
                    (left..width).zip(row).for_each(|(x, lanes)| output[(y * width + x) * groups + group] = lanes.0);
                }
            }
        }
    }
}

/// Applies a transform along the rows of a square, then down its columns, in every channel.
#[expect(clippy::needless_range_loop, reason = "one lane of many arrays, which the compiler makes vectors of")]
fn both_ways<const N: usize, const M: usize>(
    square: [[&Channels; N]; N],
    transform: impl Fn([f32; N]) -> [f32; M],
) -> [[Lanes; M]; M] {
    let mut output = [[Lanes::default(); M]; M];
    for lane in 0..COLUMNS {
        let rows: [_; N] = from_fn(|y| transform(from_fn(|x| square[y][x][lane])));
        for x in 0..M {
            for (row, value) in output.iter_mut().zip(transform(from_fn(|y| rows[y][x]))) {
                row[x].0[lane] = value;
            }
        }
    }
    output
}
