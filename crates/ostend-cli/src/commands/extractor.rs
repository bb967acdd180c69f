//! `ostend extractor train` and `ostend extractor evaluate`

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use ostend::Control;
use ostend::extractors::{AnnotatedImages, Backbone, Earlier, Evaluation, Flip, Head, Settings};

use crate::Exit;
use crate::console::Console;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend extractor train photos/ --annotations labels/ --only train.txt --out cells --time-limit 600
  ostend extractor evaluate cells photos/ --annotations labels/ --only test.txt
  ostend learn examples/ --extractor cells --out rule.json";

/// Train an extractor on annotated images, or measure one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Train(Train),
    Evaluate(Evaluate),
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<Exit> {
        match self.action {
            Action::Train(train) => train.run(console)?,
            Action::Evaluate(evaluate) => evaluate.run(console)?,
        }
        Ok(Exit::Success)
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

/// Parses one of these names into its value.
fn one_of<T: Copy + Send + Sync + 'static>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name))
        .try_map(|given| choices.iter().find(|(name, _)| *name == given).map(|&(_, value)| value).ok_or("unknown"))
}

/// Train an extractor on images with boxes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
struct Train {
    #[command(flatten)]
    images: Images,

    /// The folder to write; name it later with --extractor
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// How objects are read: from a heat map of centres, or by Pix2Code's transformer
    #[arg(long, default_value = "dense", value_parser = one_of(&[("dense", Head::Dense), ("pix2seq", Head::Pix2Seq)]))]
    head: Head,

    /// A small network trained from nothing, or a pretrained one for few images (downloads 47 MB once)
    #[arg(long, default_value = "small")]
    #[arg(value_parser = one_of(&[("small", Backbone::Small), ("resnet18", Backbone::ResNet18)]))]
    backbone: Backbone,

    /// A folder with ResNet-18's model.safetensors, in place of the download
    #[arg(long, value_name = "DIR")]
    pretrained: Option<PathBuf>,

    /// An attribute to learn; repeat it for more [default: all that vary]
    #[arg(long = "attribute", value_name = "NAME")]
    attributes: Vec<String>,

    /// The longer side at which images are read [default: their own, up to 320]
    #[arg(long, value_name = "PIXELS")]
    size: Option<u32>,

    /// Passes over the images
    #[arg(long, value_name = "N", default_value_t = Settings::default().epochs)]
    epochs: u32,

    /// Finish after this much training, even if epochs are left
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<f64>,

    /// Images in a step
    #[arg(long, value_name = "N", default_value_t = Settings::default().batch)]
    batch: usize,

    /// Which mirror images to train on
    #[arg(long, default_value = "horizontal")]
    #[arg(value_parser = one_of(&[("none", Flip::None), ("horizontal", Flip::Horizontal), ("both", Flip::Both)]))]
    flip: Flip,

    /// By what share to scale images up and down; use 0 if size is an attribute
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().zoom)]
    zoom: f32,

    /// Fixes the first weights, the order of images and their augmentation
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,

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
    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.head = self.head;
        settings.backbone = self.backbone;
        settings.pretrained = self.pretrained.clone();
        settings.attributes = self.attributes.clone();
        settings.size = self.size;
        settings.epochs = self.epochs;
        settings.time_limit = self.time_limit;
        settings.batch = self.batch;
        settings.flip = self.flip;
        settings.zoom = self.zoom;
        settings.seed = self.seed;
        settings.earlier = match (self.resume, self.overwrite) {
            (true, _) => Earlier::Resume,
            (_, true) => Earlier::Overwrite,
            _ => Earlier::Refuse,
        };
        settings
    }

    fn run(self, console: &Console) -> anyhow::Result<()> {
        let control = console.control()?;
        let summary = self.images.read(&control)?.train(&self.settings(), &self.out, &control)?;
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
struct Evaluate {
    /// `shapes`, `clevr`, `coco`, an ONNX file or a trained extractor's folder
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
