//! Prints any input as a scene file, and its warnings: `read INPUT [ANNOTATIONS]`.

use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use ostend_scene::{Content, ReadOptions, Reader, SceneWriter};

fn main() {
    if let Err(error) = run() {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let path = paths.next().ok_or("usage: read INPUT [ANNOTATIONS]")?;
    let reader = Reader::new(&ReadOptions { annotations: paths.next(), ..ReadOptions::default() })?;
    let input = reader.read(&path)?;
    reader.warnings().iter().chain(input.warnings.iter()).for_each(|warning| eprintln!("warning: {warning}"));
    let mut out = BufWriter::new(stdout().lock());
    match input.content {
        Content::Images(images) => {
            images.iter().try_for_each(|image| writeln!(out, "{} {:?}", image.id, image.label))?;
        }
        Content::Scenes { set, .. } => {
            let mut writer = SceneWriter::new(&mut out, &set.schema);
            set.scenes.iter().zip(&set.labels).try_for_each(|(scene, label)| writer.write(scene, label.as_ref()))?;
        }
    }
    Ok(out.flush()?)
}
