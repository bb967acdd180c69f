//! `ostend generate`

use std::path::PathBuf;

use ostend::{Benchmark, GenerateOptions, Generated};

use crate::Exit;
use crate::console::Console;
use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend generate relkp --out relkp
  ostend generate curi --split counting --tasks 100,20 --images --out counting
  ostend generate curi --split all --concepts concepts.txt --splits splits.json --out curi
  ostend generate clevr-scenes --count 2000 --out scenes";

/// Make one of the papers' data sets, as task files and as images
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Tasks: relkp, curi, curi-eg or curi-hans. Annotated images: clevr-scenes or relkp-scenes
    #[arg(value_name = "DATA_SET")]
    benchmark: Benchmark,

    /// A new or empty folder
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,

    /// The same seed gives the same files
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The images' width [default: 240 for CLEVR, 640 for RelKP]
    #[arg(long, value_name = "PIXELS")]
    width: Option<u32>,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Draw the tasks' images too
    #[arg(long, help_heading = "Tasks")]
    images: bool,

    /// The most training and test tasks [default: 100,100]
    #[arg(long, value_name = "TRAIN,TEST", value_parser = pair, help_heading = "Tasks")]
    tasks: Option<(usize, usize)>,

    /// The size of a support set [default: 5,20]
    #[arg(long, value_name = "POSITIVES,NEGATIVES", value_parser = pair, help_heading = "Tasks")]
    support: Option<(usize, usize)>,

    /// The size of a query set [default: 20,80; for curi-eg 100,100]
    #[arg(long, value_name = "POSITIVES,NEGATIVES", value_parser = pair, help_heading = "Tasks")]
    query: Option<(usize, usize)>,

    /// Draw other support sets for the same concepts and queries [default: 0]
    #[arg(long, value_name = "N", help_heading = "Tasks")]
    support_draw: Option<usize>,

    /// iid, boolean, counting, extrinsic, intrinsic, binding-color, compositional, binding-shape, complexity, or all
    /// [default: iid]
    #[arg(long, value_name = "NAME", help_heading = "CURI")]
    split: Option<String>,

    /// A list of concepts, one a line in CURI's postfix [default: sampled from its grammar]
    #[arg(long, value_name = "FILE", help_heading = "CURI")]
    concepts: Option<PathBuf>,

    /// A JSON file of the lines that each split trains and tests on [default: by the split's rule]
    #[arg(long, value_name = "FILE", help_heading = "CURI")]
    splits: Option<PathBuf>,

    /// How many images [default: 2000]
    #[arg(long, value_name = "N", help_heading = "Annotated images")]
    count: Option<usize>,

    /// How many objects an image has [default: 2,10]
    #[arg(long, value_name = "LEAST,MOST", value_parser = pair, help_heading = "Annotated images")]
    objects: Option<(usize, usize)>,
}

pub(super) fn pair(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once(',').and_then(|(first, second)| first.parse().ok().zip(second.parse().ok()));
    numbers.ok_or("write two whole numbers with a comma between them, such as 5,20")
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<Exit> {
        let mut options = GenerateOptions::default();
        options.seed = self.seed;
        options.width = self.width;
        options.images = self.images;
        options.tasks = self.tasks;
        options.support = self.support;
        options.query = self.query;
        options.support_draw = self.support_draw;
        options.split = self.split;
        options.concepts = self.concepts;
        options.splits = self.splits;
        options.count = self.count;
        options.objects = self.objects.map(|(least, most)| least..=most);
        for generated in ostend::generate(self.benchmark, &self.out, &options, &console.control()?)? {
            if self.json {
                print_json(&generated)?;
                continue;
            }
            let Generated { folder, tasks, left_out, images, .. } = generated;
            let counts = [("tasks", tasks), ("images", images), ("concepts left out as too rare", left_out)];
            let counts = counts.iter().filter(|(_, count)| *count > 0).map(|(what, count)| format!("{what}: {count}"));
            print(format_args!("{}  {}", folder.display(), counts.collect::<Vec<_>>().join(", ")))?;
        }
        Ok(Exit::Success)
    }
}
