//! A small task to try Ostend on.

use std::fs;
use std::path::Path;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::Result;
use crate::drawing::{FlatShape, Outline, draw, save_png};
use crate::error::writing;

/// What the task's true images have in common.
pub const CONCEPT: &str = "a triangle and a circle have the same colour";

const SIDE: u32 = 320;
const BACKGROUND: [u8; 3] = [245, 245, 240];
const COLORS: [[u8; 3]; 4] = [[214, 48, 49], [38, 96, 214], [250, 214, 30], [40, 160, 70]];
const TRIANGLE: Outline = Outline::Polygon(3);
const OUTLINES: [Outline; 3] = [Outline::Circle, TRIANGLE, Outline::Polygon(4)];

/// Draws the task into `support/` (16 images a class) and `query/` (10 a class), each with `true/` and `false/`.
pub fn draw_task(folder: &Path, seed: u64) -> Result<()> {
    let mut random = Pcg64::seed_from_u64(seed);
    for (part, count) in [("support", 16), ("query", 10)] {
        for label in [true, false] {
            let class = folder.join(part).join(label.to_string());
            fs::create_dir_all(&class).map_err(writing(&class))?;
            for number in 0..count {
                let path = class.join(format!("{part}-{label}-{number:02}.png"));
                save_png(&draw(SIDE, SIDE, BACKGROUND, &example(label, &mut random)), &path)?;
            }
        }
    }
    Ok(())
}

/// Draws `count` images, about half of them true, under names that do not tell which. Images that are there stay.
pub fn draw_unlabelled(folder: &Path, count: usize, seed: u64) -> Result<()> {
    let mut random = Pcg64::seed_from_u64(seed);
    fs::create_dir_all(folder).map_err(writing(folder))?;
    for number in 1..=count {
        let (shapes, path) = (example(random.random(), &mut random), folder.join(format!("{number:03}.png")));
        if !path.exists() {
            save_png(&draw(SIDE, SIDE, BACKGROUND, &shapes), &path)?;
        }
    }
    Ok(())
}

fn example(label: bool, random: &mut Pcg64) -> Vec<FlatShape> {
    loop {
        let shapes = scatter(random);
        let colors = |outline| shapes.iter().filter(move |shape| shape.outline == outline).map(|shape| shape.color);
        if label == colors(TRIANGLE).any(|color| colors(Outline::Circle).any(|other| other == color)) {
            return shapes;
        }
    }
}

fn scatter(random: &mut Pcg64) -> Vec<FlatShape> {
    let count = random.random_range(3..=5_u32) as usize;
    let mut shapes: Vec<FlatShape> = Vec::new();
    while shapes.len() < count {
        let radius = random.random_range(20.0..42.0);
        let [x, y] = [(); 2].map(|()| random.random_range(radius + 4.0..SIDE as f32 - radius - 4.0));
        if shapes.iter().all(|other| (other.centre.0 - x).hypot(other.centre.1 - y) > other.radius + radius + 6.0) {
            let outline = OUTLINES[random.random_range(0..OUTLINES.len())];
            let color = COLORS[random.random_range(0..COLORS.len())];
            shapes.push(FlatShape { outline, centre: (x, y), radius, rotation: random.random_range(-0.4..0.4), color });
        }
    }
    shapes
}
