//! Convolution and its two gradients, as tile products that read patches in place.
//!
//! Each output value is summed by one thread in a fixed order, so the thread count never changes a result.

use std::borrow::Cow;

use rayon::prelude::{IndexedParallelIterator, ParallelIterator, ParallelSliceMut};

use super::tile::{COLUMNS, Lanes, ROWS, Steps, multiply};

/// Pixels whose patches stay in the second-level cache while every panel passes over them.
const PIXEL_BLOCK: usize = 96;
/// Pixels summed at a time for the kernel's gradient.
const SUM_BLOCK: usize = 192;
/// Multiplications below which a second thread costs more than it saves.
const TASK_WORK: usize = 1 << 22;

/// The sizes of one convolution.
#[derive(Debug, Clone, Copy)]
pub(super) struct Geometry {
    images: usize,
    height: usize,
    width: usize,
    inputs: usize,
    outputs: usize,
    size: usize,
    stride: usize,
}

impl Geometry {
    pub fn new([images, height, width, inputs]: [usize; 4], kernel: [usize; 4], stride: usize) -> Self {
        let [size, _, expected, outputs] = kernel;
        assert_eq!(inputs, expected, "a layer was given the wrong number of channels");
        if size == 1 && stride == 1 {
            // With no neighbours each pixel stands alone, and work can be split anywhere.
            return Self { images: images * height * width, height: 1, width: 1, inputs, outputs, size, stride };
        }
        Self { images, height, width, inputs, outputs, size, stride }
    }

    fn image_pixels(&self) -> usize {
        self.height.div_ceil(self.stride) * self.width.div_ceil(self.stride)
    }

    fn pixels(&self) -> usize {
        self.images * self.image_pixels()
    }

    fn patch(&self) -> usize {
        self.size * self.size * self.inputs
    }

    fn padded_row(&self) -> usize {
        (self.width + self.size - 1) * self.inputs
    }

    fn padded_image(&self) -> usize {
        (self.height + self.size - 1) * self.padded_row()
    }

    /// Where the patch of an output pixel starts in the padded input.
    fn pixel_offset(&self, pixel: usize) -> usize {
        let (image, cell) = (pixel / self.image_pixels(), pixel % self.image_pixels());
        let columns = self.width.div_ceil(self.stride);
        image * self.padded_image() + self.stride * (cell / columns * self.padded_row() + cell % columns * self.inputs)
    }

    /// Where each value of a patch lies from the patch's start.
    fn patch_offsets(&self) -> impl Iterator<Item = usize> {
        (0..self.size).flat_map(|row| (row * self.padded_row()..).take(self.size * self.inputs))
    }

    /// Where each row of the input starts in the padded input.
    fn row_offsets(&self) -> impl Iterator<Item = usize> {
        let corner = self.size / 2 * (self.padded_row() + self.inputs);
        (0..self.images * self.height)
            .map(move |row| corner + row / self.height * self.padded_image() + row % self.height * self.padded_row())
    }

    fn pad<'a>(&self, input: &'a [f32]) -> Cow<'a, [f32]> {
        if self.size == 1 {
            return Cow::Borrowed(input);
        }
        let mut padded = Vec::with_capacity(self.images * self.padded_image());
        for (start, row) in self.row_offsets().zip(input.chunks(self.width * self.inputs)) {
            padded.resize(start, 0.0);
            padded.extend_from_slice(row);
        }
        padded.resize(self.images * self.padded_image(), 0.0);
        Cow::Owned(padded)
    }

    /// How many of `items` each task takes: at most about `most`, and in shares that keep every thread busy.
    fn share(&self, items: usize, most: usize) -> usize {
        let worthwhile = (self.pixels() * self.patch() * self.outputs / TASK_WORK).max(1);
        let tasks = items.div_ceil(most).next_multiple_of(rayon::current_num_threads()).min(worthwhile);
        items.div_ceil(tasks)
    }

    pub fn forward(&self, input: &[f32], kernel: &[f32], bias: &[f32], skip: Option<&[f32]>, relu: bool) -> Vec<f32> {
        let input = self.pad(input);
        let steps: Steps = self.patch_offsets().collect();
        let panels = pack(kernel, self.outputs);
        let block = self.share(self.pixels(), PIXEL_BLOCK).next_multiple_of(ROWS);
        let mut output = skip.map_or_else(|| vec![0.0; self.pixels() * self.outputs], <[f32]>::to_vec);
        output.par_chunks_mut(block * self.outputs).enumerate().for_each(|(task, output)| {
            let pixels = (task * block..).take(output.len() / self.outputs);
            let starts: Vec<usize> = pixels.map(|pixel| self.pixel_offset(pixel)).collect();
            for (index, (panel, bias)) in panels.chunks(self.patch()).zip(bias.chunks(COLUMNS)).enumerate() {
                for (starts, output) in starts.chunks(ROWS).zip(output.chunks_mut(ROWS * self.outputs)) {
                    let tile = multiply(&input, starts, &steps, panel);
                    for (sums, pixel) in tile.iter().zip(output.chunks_mut(self.outputs)) {
                        for ((value, sum), bias) in pixel[index * COLUMNS..].iter_mut().zip(&sums.0).zip(bias) {
                            *value = rectify(*value + sum + bias, relu);
                        }
                    }
                }
            }
        });
        output
    }

    pub fn kernel_gradient(&self, input: &[f32], gradient: &[f32]) -> Vec<f32> {
        let input = self.pad(input);
        let patch: Vec<usize> = self.patch_offsets().collect();
        let share = self.share(patch.len(), patch.len()).next_multiple_of(ROWS);
        let mut output = vec![0.0; patch.len() * self.outputs];
        output.par_chunks_mut(share * self.outputs).enumerate().for_each(|(task, output)| {
            for (block, gradient) in gradient.chunks(SUM_BLOCK * self.outputs).enumerate() {
                let count = gradient.len() / self.outputs;
                let steps: Steps = (block * SUM_BLOCK..).take(count).map(|pixel| self.pixel_offset(pixel)).collect();
                for (index, panel) in pack(gradient, self.outputs).chunks(count).enumerate() {
                    for (starts, output) in
                        patch[task * share..].chunks(ROWS).zip(output.chunks_mut(ROWS * self.outputs))
                    {
                        let tile = multiply(&input, starts, &steps, panel);
                        for (sums, row) in tile.iter().zip(output.chunks_mut(self.outputs)) {
                            accumulate(&mut row[index * COLUMNS..], &sums.0);
                        }
                    }
                }
            }
        });
        output
    }

    pub fn input_gradient(&self, kernel: &[f32], gradient: &[f32]) -> Vec<f32> {
        // A row of a patch is contiguous in the input, so a panel of the transposed kernel never crosses one.
        let run = self.size * self.inputs;
        let mut panels = Vec::new();
        for (row, taps) in kernel.chunks(run * self.outputs).enumerate() {
            for (index, taps) in taps.chunks(COLUMNS * self.outputs).enumerate() {
                let mut panel = vec![Lanes::default(); self.outputs];
                for (column, tap) in taps.chunks(self.outputs).enumerate() {
                    panel.iter_mut().zip(tap).for_each(|(lanes, &weight)| lanes.0[column] = weight);
                }
                panels.push((row * self.padded_row() + index * COLUMNS, taps.len() / self.outputs, panel));
            }
        }
        let steps: Steps = (0..self.outputs).collect();
        let share = self.share(self.images, self.images);
        let mut padded = vec![0.0; self.images * self.padded_image()];
        padded.par_chunks_mut(share * self.padded_image()).enumerate().for_each(|(task, padded)| {
            let pixels = padded.len() / self.padded_image() * self.image_pixels();
            let gradient = &gradient[task * share * self.image_pixels() * self.outputs..];
            // Blocks start afresh at each image that has neighbouring patches, to fix the order of their sums.
            let group = if self.size == 1 { pixels } else { self.image_pixels() };
            let all: Vec<usize> = (0..pixels).collect();
            for block in all.chunks(group).flat_map(|group| group.chunks(PIXEL_BLOCK)) {
                let starts: Vec<usize> = block.iter().map(|pixel| pixel * self.outputs).collect();
                let targets: Vec<usize> = block.iter().map(|&pixel| self.pixel_offset(pixel)).collect();
                for (offset, width, panel) in &panels {
                    for (starts, targets) in starts.chunks(ROWS).zip(targets.chunks(ROWS)) {
                        for (sums, target) in multiply(gradient, starts, &steps, panel).iter().zip(targets) {
                            accumulate(&mut padded[target + offset..][..*width], &sums.0);
                        }
                    }
                }
            }
        });
        if self.size == 1 {
            return padded;
        }
        let rows: Vec<&[f32]> = self.row_offsets().map(|start| &padded[start..][..self.width * self.inputs]).collect();
        rows.concat()
    }
}

/// The ReLU, if there is one. Unlike `max`, this lets a NaN through to the loss, where it is reported.
pub(super) fn rectify(value: f32, relu: bool) -> f32 {
    let floor = if relu { 0.0 } else { f32::NEG_INFINITY };
    if value < floor { floor } else { value }
}

pub(super) fn accumulate(totals: &mut [f32], values: &[f32]) {
    totals.iter_mut().zip(values).for_each(|(total, value)| *total += value);
}

/// Cuts a row-major matrix into panels of 32 columns, each contiguous, the last filled out with zeros.
pub(super) fn pack(matrix: &[f32], width: usize) -> Vec<Lanes> {
    let mut panels = Vec::with_capacity(matrix.len() / width * width.div_ceil(COLUMNS));
    for first in (0..width).step_by(COLUMNS) {
        panels.extend(matrix.chunks(width).map(|row| match row[first..].first_chunk() {
            Some(whole) => Lanes(*whole),
            None => Lanes(std::array::from_fn(|column| row.get(first + column).copied().unwrap_or(0.0))),
        }));
    }
    panels
}

/// The transpose of a row-major matrix that is `width` wide.
pub(super) fn transpose(matrix: &[f32], width: usize) -> Vec<f32> {
    // A cache line of each row at a time: whole columns would evict one another.
    const LINE: usize = 16;
    let (height, mut output) = (matrix.len() / width, vec![0.0; matrix.len()]);
    for (block, rows) in matrix.chunks(LINE * width).enumerate() {
        for (column, line) in output.chunks_mut(height).enumerate() {
            line[block * LINE..].iter_mut().zip(rows.chunks(width)).for_each(|(value, row)| *value = row[column]);
        }
    }
    output
}
