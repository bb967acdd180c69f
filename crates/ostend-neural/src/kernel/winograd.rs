//! A 3 x 3 convolution and its gradients by Winograd's method (Lavin and Gray, 2016). A square of 4 pixels takes 16
//! products where plain sums take 36. One of 16 pixels takes 36 in place of 144, and rounds worse.

use std::array::from_fn;

use rayon::prelude::{
    IndexedParallelIterator, IntoParallelIterator, ParallelIterator, ParallelSlice, ParallelSliceMut,
};

use super::convolution::{accumulate, pack, rectify, transpose};
use super::tile::{COLUMNS, Lanes, ROWS, Steps, multiply};

/// About the most squares that one task takes.
const SQUARE_BLOCK: usize = 96;
/// Squares summed at a time for the kernel's gradient.
const SUM_BLOCK: usize = 100;

type Channels = [f32; COLUMNS];

/// The sizes of one convolution, in squares of `SIDE` pixels a side, each of which reads `SPAN` a side.
#[derive(Debug, Clone, Copy)]
pub(super) struct Winograd<const SIDE: usize, const SPAN: usize> {
    images: usize,
    height: usize,
    width: usize,
    inputs: usize,
    outputs: usize,
}

/// The maps into and out of the terms that are multiplied, along one axis.
pub(super) trait Transform<const SIDE: usize, const SPAN: usize> {
    fn kernel(taps: [f32; 3]) -> [f32; SPAN];
    fn input(pixels: [f32; SPAN]) -> [f32; SPAN];
    fn output(terms: [f32; SPAN]) -> [f32; SIDE];
}

impl Transform<2, 4> for Winograd<2, 4> {
    #[inline(always)]
    fn kernel([a, b, c]: [f32; 3]) -> [f32; 4] {
        [a, (a + c + b) * 0.5, (a + c - b) * 0.5, c]
    }

    #[inline(always)]
    fn input([a, b, c, d]: [f32; 4]) -> [f32; 4] {
        [a - c, b + c, c - b, b - d]
    }

    #[inline(always)]
    fn output([a, b, c, d]: [f32; 4]) -> [f32; 2] {
        [a + b + c, b - c - d]
    }
}

const SIXTH: f32 = 1.0 / 6.0;

impl Transform<4, 6> for Winograd<4, 6> {
    #[inline(always)]
    fn kernel([a, b, c]: [f32; 3]) -> [f32; 6] {
        let (even, odd) = (a * 0.25 + c, b * 0.5);
        [a * 0.25, (a + c + b) * -SIXTH, (a + c - b) * -SIXTH, (even + odd) * SIXTH, (even - odd) * SIXTH, c]
    }

    #[inline(always)]
    fn input([a, b, c, d, e, f]: [f32; 6]) -> [f32; 6] {
        let (p, q, r, s) = (e - 4.0 * c, d - 4.0 * b, e - c, d - b);
        [4.0 * (a - c) + r, p + q, p - q, r + 2.0 * s, r - 2.0 * s, f - d - 4.0 * s]
    }

    #[inline(always)]
    fn output([a, b, c, d, e, f]: [f32; 6]) -> [f32; 4] {
        let (p, q, r, s) = (b + c, b - c, d + e, d - e);
        [a + p + r, q + 2.0 * s, p + 4.0 * r, q + 8.0 * s + f]
    }
}

/// The first pixel of a square: its image, row and column.
type Corner = [usize; 3];

impl<const SIDE: usize, const SPAN: usize> Winograd<SIDE, SPAN>
where
    Self: Transform<SIDE, SPAN>,
{
    /// `None` unless the kernel is 3 x 3, takes every pixel, and its channels fill whole panels.
    pub fn new([images, height, width, _]: [usize; 4], kernel: [usize; 4], stride: usize) -> Option<Self> {
        let [size, _, inputs, outputs] = kernel;
        let suits = size == 3 && stride == 1 && inputs % COLUMNS == 0 && outputs % COLUMNS == 0;
        suits.then_some(Self { images, height, width, inputs, outputs })
    }

    /// Every square, by bands of `SIDE` rows.
    fn corners(&self) -> Vec<Corner> {
        let bands = (0..self.images).flat_map(|image| (0..self.height).step_by(SIDE).map(move |y| (image, y)));
        bands.flat_map(|(image, y)| (0..self.width).step_by(SIDE).map(move |x| [image, y, x])).collect()
    }

    pub fn forward(&self, input: &[f32], kernel: &[f32], bias: &[f32], skip: Option<&[f32]>, relu: bool) -> Vec<f32> {
        let (panels, corners, across) = (self.kernel_terms(kernel), self.corners(), self.width.div_ceil(SIDE));
        let row = self.width * self.outputs;
        let mut output = vec![0.0; self.images * self.height * row];
        let mut bands: Vec<_> = output.chunks_mut(self.height * row).flat_map(|it| it.chunks_mut(SIDE * row)).collect();
        let tasks = corners.len().div_ceil(SQUARE_BLOCK).next_multiple_of(rayon::current_num_threads());
        let share = bands.len().div_ceil(tasks);
        bands.par_chunks_mut(share).zip(corners.par_chunks(share * across)).for_each(|(bands, corners)| {
            self.sum(&self.input_terms(input, corners), &panels, bands);
            for (band, [image, top, _]) in bands.iter_mut().zip(corners.iter().step_by(across)) {
                skip.iter().for_each(|skip| accumulate(band, &skip[(image * self.height + top) * row..]));
                for pixel in band.chunks_mut(self.outputs) {
                    pixel.iter_mut().zip(bias).for_each(|(value, bias)| *value = rectify(*value + bias, relu));
                }
            }
        });
        output
    }

    /// By panel, term and input.
    fn kernel_terms(&self, kernel: &[f32]) -> Vec<Vec<Lanes>> {
        let terms = |taps: &[Lanes]| {
            let mut panel = vec![Lanes::default(); SPAN * SPAN * self.inputs];
            for input in 0..self.inputs {
                let put = |y, x, lanes: &Lanes| panel[(SPAN * y + x) * self.inputs + input] = *lanes;
                both_ways(|y, x| &taps[(3 * y + x) * self.inputs + input].0, Self::kernel, put);
            }
            panel
        };
        pack(kernel, self.outputs).par_chunks(9 * self.inputs).map(terms).collect()
    }

    /// One group of the channels of a pixel, which are zero outside the image.
    #[inline]
    fn pixel<'a>(&self, map: &'a [f32], [image, y, x]: Corner, group: usize, groups: usize) -> &'a Channels {
        if y < self.height && x < self.width {
            &map.as_chunks().0[((image * self.height + y) * self.width + x) * groups + group]
        } else {
            &[0.0; COLUMNS]
        }
    }

    /// The terms of the pixels about each square, by term, group of inputs and square.
    fn input_terms(&self, input: &[f32], corners: &[Corner]) -> Vec<Channels> {
        let groups = self.inputs / COLUMNS;
        let mut terms = vec![[0.0; COLUMNS]; SPAN * SPAN * groups * corners.len()];
        for group in 0..groups {
            for (square, &[image, top, left]) in corners.iter().enumerate() {
                let at = |y: usize, x: usize| [image, (top + y).wrapping_sub(1), (left + x).wrapping_sub(1)];
                both_ways(
                    |y, x| self.pixel(input, at(y, x), group, groups),
                    Self::input,
                    |y, x, lanes| terms[((SPAN * y + x) * groups + group) * corners.len() + square] = lanes.0,
                );
            }
        }
        terms
    }

    /// Where each input of the first square, and the first input of each square, lie in one of the input's terms.
    fn offsets(&self, squares: usize) -> [Vec<usize>; 2] {
        let inputs = (0..self.inputs).map(|input| input / COLUMNS * squares * COLUMNS + input % COLUMNS);
        [inputs.collect(), (0..squares).map(|square| square * COLUMNS).collect()]
    }

    /// Multiplies the input's terms by the kernel's, and turns the sums back into the pixels of `bands`.
    fn sum(&self, terms: &[Channels], panels: &[Vec<Lanes>], bands: &mut [&mut [f32]]) {
        let across = self.width.div_ceil(SIDE);
        let squares = bands.len() * across;
        let [steps, starts] = self.offsets(squares);
        let (steps, padded): (Steps, _) = (steps.into_iter().collect(), squares.next_multiple_of(ROWS));
        let mut sums = vec![Lanes::default(); SPAN * SPAN * padded];
        for (group, panel) in panels.iter().enumerate() {
            let factors = terms.as_flattened().chunks(squares * self.inputs).zip(panel.chunks(self.inputs));
            for ((term, panel), sums) in factors.zip(sums.chunks_mut(padded)) {
                for (starts, tile) in starts.chunks(ROWS).zip(sums.as_chunks_mut().0) {
                    *tile = multiply(term, starts, &steps, panel);
                }
            }
            for square in 0..squares {
                let (band, left) = (bands[square / across].as_chunks_mut().0, square % across * SIDE);
                let put = |y: usize, x: usize, lanes: &Lanes| {
                    let pixel = band.get_mut((y * self.width + left + x) * panels.len() + group);
                    if let Some(pixel) = pixel.filter(|_| left + x < self.width) {
                        *pixel = lanes.0;
                    }
                };
                both_ways(|y, x| &sums[(SPAN * y + x) * padded + square].0, Self::output, put);
            }
        }
    }
}

impl Winograd<4, 6> {
    /// The convolution of the output's gradient with the kernel turned about, from outputs to inputs.
    pub fn input_gradient(&self, kernel: &[f32], gradient: &[f32]) -> Vec<f32> {
        let taps = kernel.par_chunks(self.inputs * self.outputs).rev();
        let turned = taps.map(|tap| transpose(tap, self.outputs)).collect::<Vec<_>>().concat();
        let back = Self { inputs: self.outputs, outputs: self.inputs, ..*self };
        back.forward(gradient, &turned, &vec![0.0; self.inputs], None, false)
    }

    pub fn kernel_gradient(&self, input: &[f32], gradient: &[f32]) -> Vec<f32> {
        let corners = self.corners();
        let blocks: Vec<_> = corners.par_chunks(SUM_BLOCK).map(|it| (it, self.input_terms(input, it))).collect();
        let panel = |group| {
            let mut sums = vec![Lanes::default(); 36 * self.inputs];
            for (corners, terms) in &blocks {
                let [starts, steps] = self.offsets(corners.len());
                let steps: Steps = steps.into_iter().collect();
                let slopes = self.gradient_terms(gradient, corners, group);
                let factors =
                    terms.as_flattened().chunks(corners.len() * self.inputs).zip(slopes.chunks(corners.len()));
                for ((term, panel), sums) in factors.zip(sums.chunks_mut(self.inputs)) {
                    for (starts, sums) in starts.chunks(ROWS).zip(sums.chunks_mut(ROWS)) {
                        let tile = multiply(term, starts, &steps, panel);
                        sums.iter_mut().zip(&tile).for_each(|(sum, more)| accumulate(&mut sum.0, &more.0));
                    }
                }
            }
            let mut taps = vec![[0.0; COLUMNS]; 9 * self.inputs];
            for input in 0..self.inputs {
                let put = |y, x, lanes: &Lanes| taps[(3 * y + x) * self.inputs + input] = lanes.0;
                both_ways(|y, x| &sums[(6 * y + x) * self.inputs + input].0, Self::kernel_transposed, put);
            }
            taps
        };
        let panels: Vec<Vec<Channels>> = (0..self.outputs / COLUMNS).into_par_iter().map(panel).collect();
        let rows = (0..9 * self.inputs).flat_map(|row| panels.iter().map(move |panel| panel[row]));
        rows.collect::<Vec<_>>().into_flattened()
    }

    /// The terms of the gradient of one group of outputs, by term and square.
    fn gradient_terms(&self, gradient: &[f32], corners: &[Corner], group: usize) -> Vec<Lanes> {
        let mut terms = vec![Lanes::default(); 36 * corners.len()];
        for (square, &[image, top, left]) in corners.iter().enumerate() {
            both_ways(
                |y, x| self.pixel(gradient, [image, top + y, left + x], group, self.outputs / COLUMNS),
                Self::output_transposed,
                |y, x, lanes| terms[(6 * y + x) * corners.len() + square] = *lanes,
            );
        }
        terms
    }

    #[inline(always)]
    fn output_transposed([a, b, c, d]: [f32; 4]) -> [f32; 6] {
        let (p, q, r, s) = (a + c, b + d, a + 4.0 * c, 2.0 * b + 8.0 * d);
        [a, p + q, p - q, r + s, r - s, d]
    }

    #[inline(always)]
    fn kernel_transposed([a, b, c, d, e, f]: [f32; 6]) -> [f32; 3] {
        let (p, r) = ((b + c) * SIXTH, (d + e) * SIXTH);
        [(a + r) * 0.25 - p, (c - b + (d - e) * 0.5) * SIXTH, r - p + f]
    }
}

/// Applies a transform along the rows of a square, then down its columns, in every channel.
#[expect(clippy::needless_range_loop, reason = "a column of the rows, not a row")]
#[inline]
fn both_ways<'a, const N: usize, const M: usize>(
    get: impl Fn(usize, usize) -> &'a Channels,
    transform: impl Fn([f32; N]) -> [f32; M] + Copy,
    mut put: impl FnMut(usize, usize, &Lanes),
) {
    let (mut rows, mut column) = ([[Lanes::default(); M]; N], [Lanes::default(); M]);
    for (y, row) in rows.iter_mut().enumerate() {
        one_way(from_fn(|x| get(y, x)), transform, row);
    }
    for x in 0..M {
        one_way(from_fn(|y| &rows[y][x].0), transform, &mut column);
        column.iter().enumerate().for_each(|(y, lanes)| put(y, x, lanes));
    }
}

#[expect(clippy::needless_range_loop, reason = "one lane of many arrays, which the compiler makes vectors of")]
#[inline(never)]
fn one_way<const N: usize, const M: usize>(
    line: [&Channels; N],
    transform: impl Fn([f32; N]) -> [f32; M],
    output: &mut [Lanes; M],
) {
    for lane in 0..COLUMNS {
        let mut values = [0.0; N];
        for at in 0..N {
            values[at] = line[at][lane];
        }
        let values = transform(values);
        for at in 0..M {
            output[at].0[lane] = values[at];
        }
    }
}
