//! `ostend extract`

use std::io::{self, Write};
use std::path::PathBuf;

use ostend::scene::{BoundingBox, Kind};
use ostend::{Dataset, Loader};

use crate::Exit;
use crate::console::Console;
use crate::options::{InputArgs, input_path, score};
use crate::output::printable;

const EXAMPLES: &str = "Examples:
  ostend extract drawing.png
  ostend extract photos/ --extractor coco --json > scenes.jsonl
  ostend extract instances.json --json";

/// List the objects of images or annotations
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Images, folders of images, annotations, a CSV of images, a task file or a scene file; - is standard input
    #[arg(required = true, value_name = "INPUT", value_parser = input_path())]
    inputs: Vec<PathBuf>,

    /// Leave out a detector's boxes under this score [default: list all]
    #[arg(long, value_name = "SCORE", value_parser = score)]
    score_threshold: Option<f32>,

    /// Print a scene file, which every command takes as input
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    source: InputArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<Exit> {
        let loader = Loader::new(&self.source.options()?, &console.control()?)?;
        for batch in loader.batches_of(&self.inputs) {
            let mut batch = batch?;
            batch.drop_weak_objects(self.score_threshold.unwrap_or(0.0));
            console.suspend(|| {
                let mut out = io::BufWriter::new(io::stdout().lock());
                if self.json { batch.write_scenes(&mut out) } else { write_text(&mut out, &batch) }?;
                out.flush()
            })?;
        }
        Ok(Exit::Success)
    }
}

fn write_text(out: &mut impl Write, dataset: &Dataset) -> io::Result<()> {
    for (scene, label) in dataset.scenes().iter().zip(dataset.labels()) {
        let label = label.as_ref().map(|label| format!(", labelled {label}")).unwrap_or_default();
        writeln!(out, "{}", printable(&format!("{} ({} x {}{label})", scene.id, scene.width, scene.height)))?;
        for object in &scene.objects {
            let BoundingBox { x0, y0, x1, y1 } = object.bounds;
            let mut line = format!("  [{x0:4.0} {y0:4.0} {x1:4.0} {y1:4.0}]");
            for (attribute, value) in dataset.schema().attributes.iter().zip(&object.values) {
                let text = match attribute.kind {
                    Kind::Numeric => value.position().map(|_| value.as_f32().to_string()),
                    _ => value.position().and_then(|position| attribute.values.get(position).cloned()),
                };
                line.extend(text.map(|text| format!("  {} = {text}", attribute.name)));
            }
            line.extend((object.score < 1.0).then(|| format!("  (score {:.2})", object.score)));
            writeln!(out, "{}", printable(&line))?;
        }
    }
    Ok(())
}
