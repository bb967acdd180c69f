//! `ostend generate`

use std::path::PathBuf;

use ostend::{Benchmark, GenerateOptions, Generated};

use crate::console::Console;
use crate::given::Given;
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

    /// A new or empty folder, or one where the same command was cut short
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,

    #[command(flatten)]
    given: Given<GenerateOptions>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let options = self.given.options()?;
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
        Ok(())
    }
}
