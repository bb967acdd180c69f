//! Writes annotated images and times it: `render clevr|relkp FOLDER COUNT [WIDTH] [SEED]`.

use std::path::Path;
use std::time::Instant;

use ostend_bench::generate::{AnnotatedScenes, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [world, folder, count, rest @ ..] = arguments.as_slice() else {
        return Err("usage: render clevr|relkp FOLDER COUNT [WIDTH] [SEED]".into());
    };
    let mut scenes = AnnotatedScenes::new(if world == "relkp" { World::Relkp } else { World::Clevr }, 0);
    scenes.width = rest.first().map_or(Ok(scenes.width), |width| width.parse())?;
    scenes.seed = rest.get(1).map_or(Ok(0), |seed| seed.parse())?;
    let count: usize = count.parse()?;
    let start = Instant::now();
    scenes.write(Path::new(folder), count, &|_, _| true)?;
    println!(
        "{:.0} images a second on {} threads",
        count as f64 / start.elapsed().as_secs_f64(),
        rayon::current_num_threads()
    );
    Ok(())
}
