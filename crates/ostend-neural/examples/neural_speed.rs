//! Runs DETR on a 640 x 480 image a given number of times, for `scripts/pytorch_reference.py` to time.

use ostend_neural::hub::Hub;
use ostend_neural::{Detr, Image};

/// The command's own.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let runs: usize = std::env::args().nth(1).ok_or("usage: neural_speed RUNS")?.parse()?;
    let detr = Detr::load(&Hub::from_env().model(Detr::MODEL, &mut |_| Ok(()))?)?;
    let noise = (0..3 * 640 * 480_u32).map(|at| (at.wrapping_mul(2_654_435_761) >> 24) as u8);
    let image = Image::new(640, 480, noise.collect())?;
    (0..runs).for_each(|_| drop(std::hint::black_box(detr.detect(&image, 0.5))));
    Ok(())
}
