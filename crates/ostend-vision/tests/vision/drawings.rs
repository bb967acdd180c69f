//! Random drawings with known contents, under the conditions that `shapes` must cope with.

use std::f32::consts::TAU;
use std::ops::Range;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use ostend_base::Result;
use ostend_vision::drawing::{FlatShape, Outline, draw};
use ostend_vision::{Finder, RgbImage, Shapes, decode_image, is_flat_drawing};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

const OUTLINES: [(&str, Outline); 8] = [
    ("circle", Outline::Circle),
    ("square", Outline::Polygon(4)),
    ("triangle", Outline::Polygon(3)),
    ("rectangle", Outline::Rectangle(0.55)),
    ("ellipse", Outline::Ellipse(0.6)),
    ("pentagon", Outline::Polygon(5)),
    ("hexagon", Outline::Polygon(6)),
    ("star", Outline::Star(5)),
];

const COLORS: [(&str, [u8; 3]); 8] = [
    ("red", [173, 35, 35]),
    ("blue", [42, 75, 215]),
    ("yellow", [255, 238, 51]),
    ("green", [40, 160, 60]),
    ("purple", [129, 38, 192]),
    ("orange", [255, 140, 0]),
    ("cyan", [41, 208, 208]),
    ("pink", [255, 130, 190]),
];

const BACKGROUNDS: [[u8; 3]; 5] = [[215; 3], [255; 3], [0; 3], [128; 3], [20, 40, 70]];

#[derive(Clone, Copy)]
enum Damage {
    None,
    Jpeg(u8),
    Noise(i16),
    Blur,
    Jagged,
    Outlined,
}

/// A kind of drawing.
pub struct Condition {
    pub name: &'static str,
    side: u32,
    outlines: usize,
    colors: usize,
    /// If set, each shape lies this share of both radii from the one before it.
    crowding: Option<f32>,
    damage: Damage,
}

const PLAIN: Condition =
    Condition { name: "", side: 400, outlines: 8, colors: 8, crowding: None, damage: Damage::None };
const BASIC: Condition = Condition { outlines: 3, ..PLAIN };

pub const CONDITIONS: [Condition; 16] = [
    Condition { name: "eight shapes, 400 px", ..PLAIN },
    Condition { name: "eight shapes, 128 px", side: 128, ..PLAIN },
    Condition { name: "three shapes, 64 px", side: 64, ..BASIC },
    Condition { name: "no anti-aliasing", damage: Damage::Jagged, ..PLAIN },
    Condition { name: "JPEG quality 75", damage: Damage::Jpeg(75), ..PLAIN },
    Condition { name: "JPEG quality 30", damage: Damage::Jpeg(30), ..PLAIN },
    Condition { name: "three shapes, 128 px, JPEG quality 60", side: 128, damage: Damage::Jpeg(60), ..BASIC },
    Condition { name: "noise of ±25", damage: Damage::Noise(25), ..PLAIN },
    Condition { name: "scaled up threefold", damage: Damage::Blur, ..PLAIN },
    Condition { name: "dark outlines", damage: Damage::Outlined, ..BASIC },
    Condition { name: "three shapes, touching", crowding: Some(0.8), ..BASIC },
    Condition { name: "three shapes, overlapping", crowding: Some(0.6), ..BASIC },
    Condition { name: "three shapes, overlapping, one colour", crowding: Some(0.6), colors: 1, ..BASIC },
    Condition {
        name: "three shapes, overlapping, JPEG quality 60",
        crowding: Some(0.6),
        damage: Damage::Jpeg(60),
        ..BASIC
    },
    Condition { name: "seven shapes, overlapping", crowding: Some(0.65), outlines: 7, ..PLAIN },
    Condition { name: "seven shapes, overlapping, one colour", crowding: Some(0.65), outlines: 7, colors: 1, ..PLAIN },
];

/// An object is right if one was drawn with its shape and colour, and a box that matches to an IoU of 0.7.
#[derive(Debug, Default)]
pub struct Tally {
    pub drawn: usize,
    pub found: usize,
    pub right: usize,
    pub images: usize,
    pub flat: usize,
}

impl Condition {
    pub fn tally(&self, seeds: Range<u64>) -> Result<Tally> {
        let (extractor, schema) = (Shapes::LATEST, Shapes::schema());
        let mut tally = Tally::default();
        for seed in seeds {
            let mut random = Pcg64::seed_from_u64(seed);
            let shapes = self.scatter(&mut random);
            let image = self.render(&shapes, &mut random)?;
            let objects = extractor.extract(&image)?;
            let is_found = |shape: &&FlatShape| {
                objects.iter().any(|object| {
                    let name =
                        |at: usize| object.value(at).position().map(|value| &*schema.attributes[at].values[value]);
                    name(0).is_some_and(|name| OUTLINES.contains(&(name, shape.outline)))
                        && name(1).is_some_and(|name| COLORS.contains(&(name, shape.color)))
                        && object.bounds.iou(&shape.bounds()) > 0.7
                })
            };
            let right = shapes.iter().filter(is_found).count();
            tally.right += right.min(objects.len());
            tally.drawn += shapes.len();
            tally.found += objects.len();
            tally.images += 1;
            tally.flat += usize::from(is_flat_drawing(&image));
        }
        Ok(tally)
    }

    fn scatter(&self, random: &mut Pcg64) -> Vec<FlatShape> {
        let side = self.side as f32;
        let mut shapes: Vec<FlatShape> = Vec::new();
        for _ in 0..200 {
            let radius = side * random.random_range(0.07..0.14);
            let (x, y) = match (self.crowding, shapes.last()) {
                (Some(share), Some(last)) => {
                    let (distance, (sin, cos)) =
                        (share * (radius + last.radius), random.random_range(0.0..TAU).sin_cos());
                    (last.centre.0 + distance * cos, last.centre.1 + distance * sin)
                }
                _ => (random.random_range(0.0..side), random.random_range(0.0..side)),
            };
            let least = self.crowding.map_or(1.15, |share| share - 0.01);
            let apart =
                |other: &FlatShape| (other.centre.0 - x).hypot(other.centre.1 - y) > least * (radius + other.radius);
            if shapes.len() < 5 && x.min(y) > radius + 2.0 && x.max(y) < side - radius - 2.0 && shapes.iter().all(apart)
            {
                let outline = OUTLINES[random.random_range(0..self.outlines)].1;
                let color = COLORS[random.random_range(0..self.colors)].1;
                let rotation = if random.random_bool(0.3) { 0.0 } else { random.random_range(0.0..TAU) };
                shapes.push(FlatShape { outline, centre: (x, y), radius, rotation, color });
            }
        }
        shapes
    }

    fn render(&self, shapes: &[FlatShape], random: &mut Pcg64) -> Result<RgbImage> {
        let (side, background) = (self.side, BACKGROUNDS.choose(random).copied().unwrap_or_default());
        let mut image = draw(side, side, background, shapes);
        match self.damage {
            Damage::None => {}
            Damage::Jpeg(quality) => {
                let mut jpeg = Vec::new();
                JpegEncoder::new_with_quality(&mut jpeg, quality).encode_image(&image).expect("a JPEG in memory");
                image = decode_image(&jpeg, Path::new("drawing"))?;
            }
            Damage::Noise(most) => {
                for channel in image.iter_mut() {
                    *channel = (i16::from(*channel) + random.random_range(-most..=most)).clamp(0, 255) as u8;
                }
            }
            Damage::Blur => {
                let small = imageops::resize(&image, side / 3, side / 3, FilterType::Triangle);
                image = imageops::resize(&small, side, side, FilterType::Triangle);
            }
            Damage::Jagged => {
                let tripled = |shape: &FlatShape| FlatShape {
                    centre: (3.0 * shape.centre.0, 3.0 * shape.centre.1),
                    radius: 3.0 * shape.radius,
                    ..*shape
                };
                let large = draw(3 * side, 3 * side, background, &shapes.iter().map(tripled).collect::<Vec<_>>());
                image = RgbImage::from_fn(side, side, |x, y| large[(3 * x + 1, 3 * y + 1)]);
            }
            Damage::Outlined => {
                let outlined =
                    |&shape: &FlatShape| [FlatShape { radius: shape.radius + 3.0, color: [30; 3], ..shape }, shape];
                image = draw(side, side, background, &shapes.iter().flat_map(outlined).collect::<Vec<_>>());
            }
        }
        Ok(image)
    }
}
