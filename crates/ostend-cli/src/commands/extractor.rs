//! `ostend extractor train` and `ostend extractor evaluate`

use std::path::PathBuf;

use ostend::Control;
use ostend::extractors::{AnnotatedImages, Earlier, Evaluation, Settings};

use crate::console::Console;
use crate::given::Given;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend extractor train photos/ --annotations labels/ --only train.txt --out cells --time-limit 600
  ostend extractor evaluate cells photos/ --annotations labels/ --only test.txt
  ostend learn examples/ --extractor cells --out rule.json";

/// Train an extractor on annotated images, or measure one
#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Command {
    Train(Train),
    Evaluate(Evaluate),
}

impl Command {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        match self {
            Self::Train(train) => train.run(console),
            Self::Evaluate(evaluate) => evaluate.run(console),
        }
    }
}

#[derive(clap::Args)]
struct Images {
    /// Annotation files or folders, or folders of images that --annotations describes
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// The images' boxes: COCO, YOLO, VOC, LabelMe, CVAT, CLEVR, CSV or a scene file
    #[arg(long, value_name = "A")]
    annotations: Option<PathBuf>,

    /// Use only the images that this file names, one a line
    #[arg(long, value_name = "LIST")]
    only: Option<PathBuf>,
}

impl Images {
    fn read(&self, control: &Control) -> ostend::Result<AnnotatedImages> {
        AnnotatedImages::read(&self.inputs, self.annotations.as_deref(), self.only.as_deref(), control)
    }
}

/// Train an extractor on images with boxes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Train {
    #[command(flatten)]
    images: Images,

    /// The folder to write; name it later with --extractor
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    given: Given<Settings>,

    /// Go on from the last epoch in --out
    #[arg(long, conflicts_with = "overwrite")]
    resume: bool,

    /// Replace an earlier run in --out
    #[arg(long)]
    overwrite: bool,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Train {
    fn run(self, console: &Console) -> anyhow::Result<()> {
        let (control, mut settings) = (console.control()?, self.given.options()?);
        settings.earlier = match (self.resume, self.overwrite) {
            (true, _) => Earlier::Resume,
            (_, true) => Earlier::Overwrite,
            _ => Earlier::Refuse,
        };
        let summary = self.images.read(&control)?.train(&settings, &self.out, &control)?;
        console.clear();
        if self.json {
            return Ok(print_json(&summary)?);
        }
        let learnt = if summary.attributes.is_empty() { "boxes".into() } else { summary.attributes.join(", ") };
        Ok(print(format_args!(
            "Learnt {learnt} from {} images at size {}, in {} epochs and {:.0} s.\n\
             The loss is plotted in {}. Use the extractor with --extractor {}",
            summary.images,
            summary.size,
            summary.losses.len(),
            summary.seconds,
            summary.plot.display(),
            self.out.display()
        ))?)
    }
}

/// Measure an extractor against annotations: COCO's average precision, and each attribute's accuracy
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Evaluate {
    #[arg(help = format!("The extractor to measure\n{}", ostend::Extractor::choices()))]
    extractor: String,

    #[command(flatten)]
    images: Images,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Evaluate {
    fn run(self, console: &Console) -> anyhow::Result<()> {
        let control = console.control()?;
        let evaluation = self.images.read(&control)?.evaluate(&self.extractor, &control)?;
        console.clear();
        Ok(if self.json { print_json(&evaluation) } else { print(table(&evaluation)) }?)
    }
}

fn table(scores: &Evaluation) -> String {
    let row = |(name, value): (&str, Option<f64>)| {
        format!("  {:>5}  {name}", value.map_or("-".into(), |value| format!("{value:.1}")))
    };
    let precision = [
        ("AP", scores.ap),
        ("AP50", scores.ap50),
        ("AP75", scores.ap75),
        ("AP, small boxes", scores.ap_small),
        ("AP, medium boxes", scores.ap_medium),
        ("AP, large boxes", scores.ap_large),
    ];
    let objects = [
        ("of objects found", scores.found),
        ("found with every attribute right", scores.all_right),
        ("of detections false", scores.false_objects),
    ];
    let mut lines = vec![format!("{} objects in {} images", scores.objects, scores.images)];
    lines.extend(precision.map(row));
    lines.push("AP50 by category".into());
    lines.extend(scores.categories.iter().map(|(name, &value)| row((name, Some(value)))));
    lines.push(format!("Per cent, at IoU 0.5 and a score of {:.2} or more", scores.threshold));
    lines.extend(objects.map(row));
    lines.extend(scores.attributes.iter().map(|(name, &value)| row((&format!("right in {name}"), Some(value)))));
    lines.join("\n")
}
