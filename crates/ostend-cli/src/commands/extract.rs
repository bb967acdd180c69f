//! `ostend extract`

use std::io::{self, Write};
use std::path::PathBuf;

use ostend::scene::{Kind, Schema, Value};
use ostend::{Dataset, Loader};

use crate::console::Console;
use crate::exit::all_read;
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
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let (loader, mut unreadable) = (Loader::new(&self.source.given.options()?, &console.control()?)?.going_on(), 0);
        for batch in loader.batches_of(&self.inputs) {
            let mut batch = batch?;
            let readable = batch.readable();
            if readable.len() < batch.len() {
                unreadable += (batch.len() - readable.len()) as u64;
                batch = batch.select(&readable);
            }
            batch.drop_weak_objects(self.score_threshold.unwrap_or(0.0));
            console.suspend(|| {
                let mut out = io::BufWriter::new(io::stdout().lock());
                if self.json { batch.write_scenes(&mut out) } else { write_text(&mut out, &batch) }?;
                out.flush()
            })?;
        }
        all_read(unreadable)
    }
}

fn write_text(out: &mut impl Write, dataset: &Dataset) -> io::Result<()> {
    let schema = dataset.detailed_schema();
    for (scene, label) in dataset.detailed_scenes().iter().zip(dataset.labels()) {
        let label = label.as_ref().map(|label| format!(", labelled {label}")).unwrap_or_default();
        let own = values(&schema.scene, &scene.values);
        writeln!(out, "{}", printable(&format!("{} ({} x {}{label}){own}", scene.id, scene.width, scene.height)))?;
        for object in &scene.objects {
            let place = Some(object.bounds)
                .filter(|it| !it.is_none())
                .map(|it| format!("{:4.0} {:4.0} {:4.0} {:4.0}", it.x0, it.y0, it.x1, it.y1));
            let mut line =
                format!("  [{:^19}]{}", place.as_deref().unwrap_or("no box"), values(&schema.objects, &object.values));
            line.extend((object.score < 1.0).then(|| format!("  (score {:.2})", object.score)));
            writeln!(out, "{}", printable(&line))?;
        }
    }
    Ok(())
}

fn values(schema: &Schema, values: &[Value]) -> String {
    let known = schema.attributes.iter().zip(values).filter_map(|(attribute, value)| {
        let text = match attribute.kind {
            Kind::Numeric => value.position().map(|_| value.as_f32().to_string()),
            _ => value.position().and_then(|position| attribute.values.get(position).cloned()),
        };
        Some(format!("  {} = {}", attribute.name, text?))
    });
    known.collect()
}
