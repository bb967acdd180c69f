//! Cutting an image into connected regions of one colour.
//!
//! Patches of even colour are seeds, and grow over the blended pixels between them. Regions that only noise, blur or
//! an outline made are then dissolved, and their neighbours grow over them in turn.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use image::RgbImage;

use super::background::{FLAT, background};
use super::color::{self, Color, Mean};

/// The region of every pixel in the background's colour, connected or not.
pub const BACKGROUND: u32 = 0;

const UNASSIGNED: u32 = u32::MAX;

/// How far a pixel may be from its seed's mean colour.
const SEED_TOLERANCE: u32 = 26;

const MAX_ROUNDS: usize = 8;

pub struct Regions {
    width: usize,
    height: usize,
    labels: Vec<u32>,
    colors: Vec<Color>,
    extents: Vec<Extent>,
}

/// What a region covers and touches.
#[derive(Clone, Default)]
pub struct Extent {
    pub area: u32,
    /// Its first pixel in reading order.
    pub start: (usize, usize),
    pub columns: (usize, usize),
    pub last_row: usize,
    /// The length of its border with each other region.
    pub borders: BTreeMap<u32, u32>,
}

impl Extent {
    fn perimeter(&self) -> f32 {
        self.borders.values().sum::<u32>().max(1) as f32
    }

    /// About the radius of a compact region, and the width of a band.
    fn thickness(&self) -> f32 {
        2.0 * self.area as f32 / self.perimeter()
    }
}

impl Regions {
    pub fn of(image: &RgbImage) -> Self {
        let pixels = image.as_chunks::<3>().0;
        let plain = background(image);
        let label = |&pixel| if color::within(pixel, plain, FLAT) { BACKGROUND } else { UNASSIGNED };
        let mut regions = Self {
            width: image.width() as usize,
            height: image.height() as usize,
            labels: pixels.iter().map(label).collect(),
            colors: vec![plain],
            extents: Vec::new(),
        };
        regions.seed(pixels);
        for round in 1..=MAX_ROUNDS {
            regions.grow(pixels);
            regions.measure();
            if round == MAX_ROUNDS || !regions.dissolve() {
                break;
            }
        }
        regions
    }

    pub fn color(&self, region: u32) -> Color {
        self.colors[region as usize]
    }

    pub fn extent(&self, region: u32) -> &Extent {
        &self.extents[region as usize]
    }

    /// The region of a pixel; none outside the image.
    pub fn at(&self, x: i64, y: i64) -> Option<u32> {
        let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
        (x < self.width && y < self.height).then(|| self.labels[y * self.width + x])
    }

    /// Every region but the background.
    pub fn largest_first(&self) -> Vec<u32> {
        let mut regions: Vec<u32> = (1..self.colors.len() as u32).filter(|&r| self.extent(r).area > 0).collect();
        regions.sort_by_key(|&region| Reverse(self.extent(region).area));
        regions
    }

    fn neighbours(&self, pixel: usize) -> impl Iterator<Item = usize> + use<> {
        let (width, x) = (self.width, pixel % self.width);
        let down = (pixel + width < self.labels.len()).then_some(pixel + width);
        [(x > 0).then(|| pixel - 1), (x + 1 < width).then_some(pixel + 1), pixel.checked_sub(width), down]
            .into_iter()
            .flatten()
    }

    /// Floods from each even square of 2 x 2 pixels, the most even first. An anti-aliased edge is too thin for one.
    fn seed(&mut self, pixels: &[Color]) {
        let mut stack = Vec::new();
        for evenness in [3, 12, SEED_TOLERANCE + 10] {
            for pixel in 0..pixels.len().saturating_sub(self.width + 1) {
                let even = |other: usize| {
                    self.labels[other] == UNASSIGNED && color::within(pixels[other], pixels[pixel], evenness)
                };
                if self.labels[pixel] != UNASSIGNED
                    || !(even(pixel + 1) && even(pixel + self.width) && even(pixel + self.width + 1))
                    || (pixel + 1).is_multiple_of(self.width)
                {
                    continue;
                }
                let region = self.colors.len() as u32;
                let (mut mean, mut color) = (Mean::default(), pixels[pixel]);
                self.labels[pixel] = region;
                stack.push(pixel);
                while let Some(pixel) = stack.pop() {
                    mean.add(pixels[pixel]);
                    if mean.count.is_power_of_two() {
                        color = mean.color();
                    }
                    for next in self.neighbours(pixel) {
                        if self.labels[next] == UNASSIGNED && color::within(pixels[next], color, SEED_TOLERANCE) {
                            self.labels[next] = region;
                            stack.push(next);
                        }
                    }
                }
                self.colors.push(mean.color());
            }
        }
    }

    /// Gives each unassigned pixel to a neighbouring region, the closest colours first.
    fn grow(&mut self, pixels: &[Color]) {
        let mut offers: Vec<Vec<(usize, u32)>> = vec![Vec::new(); 128];
        let rank =
            |pixel: usize, region: u32| color::distance(pixels[pixel], self.colors[region as usize]) as usize / 4;
        for pixel in (0..pixels.len()).filter(|&pixel| self.labels[pixel] == UNASSIGNED) {
            let around = self.neighbours(pixel).map(|next| self.labels[next]).filter(|&region| region != UNASSIGNED);
            if let Some((rank, region)) = around.map(|region| (rank(pixel, region), region)).min() {
                offers[rank].push((pixel, region));
            }
        }
        let mut lowest = 0;
        while let Some(bucket) = offers.get_mut(lowest) {
            match bucket.pop() {
                None => lowest += 1,
                Some((pixel, region)) if self.labels[pixel] == UNASSIGNED => {
                    self.labels[pixel] = region;
                    for next in self.neighbours(pixel).filter(|&next| self.labels[next] == UNASSIGNED) {
                        let rank = rank(next, region);
                        offers[rank].push((next, region));
                        lowest = lowest.min(rank);
                    }
                }
                Some(_) => {}
            }
        }
        if self.labels[0] == UNASSIGNED {
            self.labels.fill(BACKGROUND);
        }
    }

    fn measure(&mut self) {
        let mut extents = vec![Extent::default(); self.colors.len()];
        let mut borders = Vec::new();
        let mut above: &[u32] = &[];
        for (y, row) in self.labels.chunks(self.width).enumerate() {
            let mut x = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let (extent, end) = (&mut extents[run[0] as usize], x + run.len());
                if extent.area == 0 {
                    (extent.start, extent.columns) = ((x, y), (x, end - 1));
                }
                extent.area += run.len() as u32;
                extent.columns = (extent.columns.0.min(x), extent.columns.1.max(end - 1));
                extent.last_row = y;
                borders.extend(row.get(end).map(|&next| (run[0], next)));
                x = end;
            }
            borders.extend(row.iter().zip(above).filter(|(a, b)| a != b).map(|(&a, &b)| (a, b)));
            above = row;
        }
        for (a, b) in borders {
            *extents[a as usize].borders.entry(b).or_default() += 1;
            *extents[b as usize].borders.entry(a).or_default() += 1;
        }
        self.extents = extents;
    }

    /// Unassigns the regions that are no objects, and says whether there were any.
    fn dissolve(&mut self) -> bool {
        let mut fates: Vec<u32> = (0..self.colors.len() as u32).collect();
        let mut changed = false;
        for region in self.largest_first().into_iter().rev() {
            // Only a neighbour that stays can take a region's place.
            let staying = self.extent(region).borders.iter().filter(|&(&other, _)| fates[other as usize] == other);
            let staying: Vec<(u32, f32)> = staying.map(|(&other, &length)| (other, length as f32)).collect();
            if self.is_frame(region) {
                fates[region as usize] = BACKGROUND;
            } else if self.is_noise(region, &staying)
                || self.is_blend(region, &staying)
                || self.is_stroke(region, &staying)
            {
                fates[region as usize] = UNASSIGNED;
            }
            changed |= fates[region as usize] != region;
        }
        if changed {
            self.labels.iter_mut().for_each(|label| *label = fates[*label as usize]);
        }
        changed
    }

    /// A line around the whole picture.
    fn is_frame(&self, region: u32) -> bool {
        let Extent { area, start, columns, last_row, .. } = *self.extent(region);
        let spans = |from: usize, to: usize, length: usize| 100 * (to + 1 - from) >= 97 * length;
        spans(columns.0, columns.1, self.width)
            && spans(start.1, last_row, self.height)
            && 5 * (area as usize) < self.labels.len()
    }

    /// A speck, or a patch close in colour to a larger neighbour. The thinner it is, the more noise can shift it.
    fn is_noise(&self, region: u32, neighbours: &[(u32, f32)]) -> bool {
        let extent = self.extent(region);
        let speck = (extent.area as usize) < (self.labels.len() / 40_000).max(8);
        let shift = match extent.thickness() {
            ..1.3 => 100,
            ..2.5 => 65,
            ..5.0 => 45,
            _ => FLAT,
        };
        neighbours.iter().any(|&(other, _)| {
            let (larger, plain) = (self.extent(other).area >= extent.area, other == BACKGROUND);
            let shift = if plain { shift } else { shift.max(SEED_TOLERANCE + 8) };
            let alone = extent.borders.len() == 1;
            (speck && (alone || (larger && !plain)))
                || ((larger || plain) && color::within(self.color(region), self.color(other), shift))
        })
    }

    /// A band between two regions, in a mix of their colours.
    fn is_blend(&self, region: u32, neighbours: &[(u32, f32)]) -> bool {
        let (extent, own) = (self.extent(region), self.color(region));
        let long = neighbours.iter().filter(|&&(_, length)| length >= 0.1 * extent.perimeter());
        let sides: Vec<Color> = long.map(|&(other, _)| self.color(other)).collect();
        let between = |a: Color, b: Color| {
            let (to_a, to_b, across) = (color::distance(own, a), color::distance(own, b), color::distance(a, b));
            to_a.max(to_b) < across && to_a + to_b < 1.35 * across
        };
        let band = extent.thickness() < 3.0 || extent.thickness() < (extent.perimeter() / 40.0).min(8.0);
        band && sides.iter().any(|&a| sides.iter().any(|&b| between(a, b)))
    }

    /// The outline drawn around a filled shape, or a scrap of it.
    fn is_stroke(&self, region: u32, neighbours: &[(u32, f32)]) -> bool {
        let thickness = self.extent(region).thickness();
        neighbours.iter().filter(|&&(other, _)| other != BACKGROUND).any(|&(other, length)| {
            let fill = self.extent(other);
            3.0 * thickness < fill.thickness() && (thickness < 1.8 || length > 0.7 * fill.perimeter())
        })
    }
}
