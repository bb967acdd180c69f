//! `ostend serve`

use std::path::PathBuf;

use ostend::Demo;
use ostend_studio::{Project, Server, ServerOptions, Studio};

use crate::console::Console;
use crate::given::Given;
use crate::options::LearnArgs;
use crate::output::print;

const DEMO_FOLDER: &str = "ostend-demo";
const DEMO_IMAGES: usize = 120;

const EXAMPLES: &str = "Examples:
  ostend serve                                      try it on drawings
  ostend serve photos/
  ostend serve photos/ --annotations instances.json --labels mine.csv

Labels are saved as they are made. Ctrl-C stops the server.";

/// Teach a concept by clicking, in a browser
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder of images, or anything else that `classify` reads [default: a demo, drawn into ostend-demo/]
    folder: Option<PathBuf>,

    #[command(flatten)]
    server: Given<ServerOptions>,

    /// The CSV of image,label to keep the labels in [default: FOLDER/ostend-labels.csv]
    #[arg(long, value_name = "CSV")]
    labels: Option<PathBuf>,

    #[command(flatten)]
    learning: LearnArgs,
}

impl Args {
    pub fn run(self, console: &Console) -> anyhow::Result<()> {
        let server = Server::bind(&self.server.options()?)?;

        let control = console.control()?;
        let (loader, learning) = self.learning.open(None, &control)?;
        let is_demo = self.folder.is_none();
        let input = self.folder.map_or_else(|| Demo::draw_unlabelled(DEMO_FOLDER, DEMO_IMAGES), Ok)?;
        if let Some(labels) = &self.labels {
            ostend::check_output(labels, self.learning.paths().chain([input.clone()]))?;
        }
        let mut project = Project::new(input, loader, learning);
        (project.labels, project.model) = (self.labels, self.learning.model());
        project.hint = is_demo.then(|| format!("Try saying yes where {}.", Demo::CONCEPT));
        let studio = Studio::open(project)?;

        print(server.url())?;
        let labels = studio.labels_path().display();
        console.note(format_args!("Open that address in a browser. Labels go to {labels}. Ctrl-C stops."));
        Ok(server.run(studio, &control)?)
    }
}
