//! Times the readers on large made-up files: `read_speed write FOLDER`, then `read_speed FILE` for each.

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use ostend_scene::{Content, Opened, Reader, write_atomic_with};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// The counts of COCO's `instances_train2017.json`.
const IMAGES: u32 = 118_287;
const ANNOTATIONS: u32 = 860_001;
const CLASSES: u32 = 80;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.as_slice() {
        [verb, folder] if verb == "write" => {
            let mut random = Pcg64Mcg::seed_from_u64(0);
            write_atomic_with(Path::new(folder).join("instances.json"), |out| write_coco(out, &mut random))?;
            write_atomic_with(Path::new(folder).join("scenes.jsonl"), |out| write_scenes(out, &mut random))?;
        }
        [file] => {
            let start = Instant::now();
            let scenes = match Reader::default().stream(Path::new(file))? {
                Opened::Stream(mut scenes) => scenes.try_fold(0, |count, scene| scene.map(|_| count + 1))?,
                Opened::Whole(input) => match input.content {
                    Content::Scenes { set, .. } => set.scenes.len(),
                    Content::Images(images) => images.len(),
                },
            };
            println!("{scenes} scenes in {:.2?}", start.elapsed());
        }
        _ => return Err("usage: read_speed write FOLDER, or read_speed FILE".into()),
    }
    Ok(())
}

fn list(count: u32, item: impl FnMut(u32) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

fn write_coco(out: &mut dyn Write, random: &mut Pcg64Mcg) -> io::Result<()> {
    let images = list(IMAGES, |id| format!(r#"{{"file_name":"{id:012}.jpg","height":480,"width":640,"id":{id}}}"#));
    write!(out, r#"{{"images":[{images}],"annotations":["#)?;
    for id in 0..ANNOTATIONS {
        let (image, class) = (random.random_range(0..IMAGES), random.random_range(0..CLASSES));
        let mut numbers = |count, most: f32| list(count, |_| format!("{:.2}", random.random_range(1.0..most)));
        let (polygon, bounds) = (numbers(60, 480.0), numbers(4, 240.0));
        write!(
            out,
            r#"{}{{"segmentation":[[{polygon}]],"iscrowd":{},"#,
            if id == 0 { "" } else { "," },
            u8::from(id % 100 == 0)
        )?;
        write!(out, r#""image_id":{image},"bbox":[{bounds}],"category_id":{class},"id":{id}}}"#)?;
    }
    write!(out, r#"],"categories":[{}]}}"#, list(CLASSES, |id| format!(r#"{{"id":{id},"name":"class {id}"}}"#)))
}

/// Half a million scenes of five objects with four attributes.
fn write_scenes(out: &mut dyn Write, random: &mut Pcg64Mcg) -> io::Result<()> {
    for id in 0..500_000 {
        let objects = list(5, |_| {
            let [x, y] = [(); 2].map(|()| random.random_range(0..200));
            let attributes = ["size", "color", "shape", "material"]
                .map(|name| format!(r#""{name}":"kind{}""#, random.random_range(0..8)));
            format!(r#"{{"box":[{x}.5,{y}.5,240,240],"attributes":{{{}}},"score":0.98}}"#, attributes.join(","))
        });
        writeln!(out, r#"{{"id":"{id}.png","width":480,"height":320,"objects":[{objects}]}}"#)?;
    }
    Ok(())
}
