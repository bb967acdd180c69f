//! `ostend demo`

use std::path::PathBuf;
use std::time::Instant;

use ostend::{Demo, Extractor, LearnOptions, LoadOptions, Loader, Outputs};

use crate::console::Console;
use crate::output::print;

const EXAMPLES: &str = "Examples:
  ostend demo
  ostend demo task --seed 7";

/// Draw a small task into a folder, learn its rule and test it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A new or empty folder
    #[arg(default_value = "ostend-demo")]
    folder: PathBuf,

    /// The seed of the drawings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let control = console.control()?;
        let Demo { concept, support, query, .. } = Demo::draw(&self.folder, self.seed)?;
        let (rule_path, report) = (self.folder.join("rule.json"), self.folder.join("report.html"));
        let mut from = LoadOptions::default();
        (from.extractor, from.no_cache) = (Some(Extractor::open("shapes")?), true);
        let loader = Loader::new(&from, &control)?;

        let start = Instant::now();
        let rule = ostend::learn(&loader.read_examples(&support)?, &LearnOptions::default(), &control)?;
        let seconds = start.elapsed().as_secs_f64();
        rule.save(&rule_path)?;
        let mut outputs = Outputs::default();
        outputs.report = Some(report.clone());
        let tally = rule.classify_path(&loader, &query, &outputs, |_, _| Ok(()))?;

        let [support, query, rule_path, report] = [&support, &query, &rule_path, &report].map(|path| path.display());
        print(format_args!(
            "Drew a task: in the true images, {concept}. Ostend sees only the pixels and the labels.\n\n\
             $ ostend learn {support} --out {rule_path}\n{}\nTime         {seconds:.2} s\n\n\
             $ ostend classify {rule_path} {query} --report {report}\n{tally}\n\n\
             Open {report} to see the objects that decide each image.",
            rule.summary()
        ))?;
        Ok(())
    }
}
