//! The one inner loop of every convolution and linear layer: six rows times 32 columns, held in vector registers.
#![allow(unsafe_code, reason = "vector instructions chosen at run time, with bounds checked once outside the loop")]

pub(super) const ROWS: usize = 6;
pub(super) const COLUMNS: usize = 32;

/// One row of a panel or of a tile.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Lanes(pub [f32; COLUMNS]);

pub(super) type Tile = [Lanes; ROWS];

/// Offsets that know their largest, so that one comparison bounds them all.
pub(super) struct Steps {
    offsets: Vec<usize>,
    largest: usize,
}

impl FromIterator<usize> for Steps {
    fn from_iter<I: IntoIterator<Item = usize>>(offsets: I) -> Self {
        let offsets: Vec<usize> = offsets.into_iter().collect();
        Self { largest: offsets.iter().copied().max().unwrap_or(0), offsets }
    }
}

/// `tile[i][j]` is the sum over `t` of `source[starts[i] + steps[t]] * panel[t][j]`, for one to six starts.
pub(super) fn multiply(source: &[f32], starts: &[usize], steps: &Steps, panel: &[Lanes]) -> Tile {
    let rows: [&[f32]; ROWS] =
        std::array::from_fn(|row| &source[starts[row.min(starts.len() - 1)]..][..=steps.largest]);
    #[cfg(target_arch = "x86_64")]
    {
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the CPU has the feature, and each row was just cut to hold the largest step.
            return unsafe { x86::avx512(rows, &steps.offsets, panel) };
        }
        if is_x86_feature_detected!("fma") {
            // SAFETY: as above.
            return unsafe { x86::fma(rows, &steps.offsets, panel) };
        }
    }
    portable(rows, &steps.offsets, panel)
}

fn portable(rows: [&[f32]; ROWS], steps: &[usize], panel: &[Lanes]) -> Tile {
    rows.map(|row| {
        let mut sums = Lanes::default();
        for (&step, lanes) in steps.iter().zip(panel) {
            let value = row[step];
            sums.0.iter_mut().zip(&lanes.0).for_each(|(sum, weight)| *sum += value * weight);
        }
        sums
    })
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64 as arch;

    use super::{COLUMNS, Lanes, ROWS, Tile};

    macro_rules! kernel {
        ($name:ident, $feature:literal, $width:literal, $splat:ident, $load:ident, $fma:ident, $store:ident) => {
            /// # Safety
            /// The CPU must have the feature, and every step must lie within every row.
            #[target_feature(enable = $feature)]
            pub(super) unsafe fn $name(rows: [&[f32]; ROWS], steps: &[usize], panel: &[Lanes]) -> Tile {
                let mut tile = Tile::default();
                for first in (0..COLUMNS).step_by(2 * $width) {
                    let mut sums = [[arch::$splat(0.0); 2]; ROWS];
                    // SAFETY: two vectors from `first` fit in `Lanes`; the caller answers for the steps.
                    unsafe {
                        for (&step, lanes) in steps.iter().zip(panel) {
                            let left = arch::$load(lanes.0.as_ptr().add(first));
                            let right = arch::$load(lanes.0.as_ptr().add(first + $width));
                            for row in 0..ROWS {
                                let value = arch::$splat(*rows[row].get_unchecked(step));
                                sums[row][0] = arch::$fma(value, left, sums[row][0]);
                                sums[row][1] = arch::$fma(value, right, sums[row][1]);
                            }
                        }
                        for row in 0..ROWS {
                            arch::$store(tile[row].0.as_mut_ptr().add(first), sums[row][0]);
                            arch::$store(tile[row].0.as_mut_ptr().add(first + $width), sums[row][1]);
                        }
                    }
                }
                tile
            }
        };
    }

    kernel!(avx512, "avx512f", 16, _mm512_set1_ps, _mm512_loadu_ps, _mm512_fmadd_ps, _mm512_storeu_ps);
    kernel!(fma, "fma", 8, _mm256_set1_ps, _mm256_loadu_ps, _mm256_fmadd_ps, _mm256_storeu_ps);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_tile() {
        // Small whole numbers, so that rounding cannot differ.
        let source: Vec<f32> = (0..60).map(|i| (i * 7 % 11) as f32 - 5.0).collect();
        let panel: Vec<Lanes> = (0..4).map(|t| Lanes(std::array::from_fn(|j| ((t * 5 + j) % 9) as f32))).collect();
        let (starts, steps) = ([0, 3, 10, 11, 30, 40], [2, 0, 19, 7]);
        let rows = starts.map(|start| &source[start..]);
        let expected = portable(rows, &steps, &panel).map(|lanes| lanes.0);
        assert_eq!(expected[0][0], -2.0 * 0.0 + -5.0 * 5.0 + -4.0 * 1.0 + 0.0 * 6.0);
        assert_eq!(multiply(&source, &starts, &steps.into_iter().collect(), &panel).map(|lanes| lanes.0), expected);
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("fma") {
            // SAFETY: the feature is there, and the last row holds 20 values.
            assert_eq!(unsafe { x86::fma(rows, &steps, &panel) }.map(|lanes| lanes.0), expected);
        }
    }
}
