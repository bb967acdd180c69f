//! `ostend library`

use std::fmt::Write;
use std::path::{Path, PathBuf};

use ostend::{EntrySummary, LibrarySummary, Model, Revision};
use serde_json::json;

use crate::output::{print, print_json};

const EXAMPLES: &str = "Examples:
  ostend library show model/
  ostend library remove model/ color
  ostend library add model/ 'twins(x, y) = color(x) = color(y) and shape(x) = shape(y)'
  ostend library weight model/ twins -1
  ostend library undo model/";

/// How many of an entry's tasks are named.
const NAMED_TASKS: usize = 6;

/// Read or revise what a trained model has learnt
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Args)]
struct Folder {
    /// A folder that `ostend train` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the entries, what each means and the tasks that use it
    Show {
        #[command(flatten)]
        model: Folder,
        /// Draw which entry calls which
        #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
        #[arg(conflicts_with_all = ["json", "weights"])]
        graph: Option<Graph>,
        /// Also list the log weight of every choice
        #[arg(long)]
        weights: bool,
    },
    /// Remove a primitive, attribute, value or entry, with all that depends on it
    Remove {
        #[command(flatten)]
        model: Folder,
        /// What to remove
        #[arg(allow_hyphen_values = true)]
        name: String,
    },
    /// Add an entry
    Add {
        #[command(flatten)]
        model: Folder,
        /// `name(x) = ...`, or for `pix2code`, `name = (λ (s) ...)`
        definition: String,
        /// Fix its log weight
        #[arg(long, value_name = "W", allow_negative_numbers = true)]
        weight: Option<f32>,
    },
    /// Change or rename an entry; its callers follow
    Edit {
        #[command(flatten)]
        model: Folder,
        /// The entry
        name: String,
        /// Its new definition, as for `add`
        definition: String,
    },
    /// Fix the log weight of an entry or another choice; training keeps it
    Weight {
        #[command(flatten)]
        model: Folder,
        /// A name that `show --weights` lists
        #[arg(allow_hyphen_values = true)]
        name: String,
        /// The log weight; greater is more probable
        #[arg(allow_negative_numbers = true)]
        weight: f32,
    },
    /// Take back the last revision
    Undo {
        #[command(flatten)]
        model: Folder,
    },
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Graph {
    /// A tree of text
    Text,
    /// Graphviz's DOT language
    Dot,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let revised = |model: Folder, revision| revise(&model.folder, &revision, self.json);
        match self.action {
            Action::Show { model, graph, weights } => {
                let summary = Model::load(model.folder)?.summary()?;
                match graph {
                    Some(Graph::Dot) => print(summary.dot().trim_end())?,
                    Some(Graph::Text) if summary.entries.is_empty() => print("The library has no entries.")?,
                    Some(Graph::Text) => print(summary.graph().trim_end())?,
                    None if self.json => print_json(&summary)?,
                    None => print(describe(&summary, weights)?)?,
                }
            }
            Action::Remove { model, name } => revised(model, Revision::Remove(name))?,
            Action::Add { model, definition, weight } => revised(model, Revision::Add(definition, weight))?,
            Action::Edit { model, name, definition } => revised(model, Revision::Edit(name, definition))?,
            Action::Weight { model, name, weight } => revised(model, Revision::Weight(name, weight))?,
            Action::Undo { model: Folder { folder } } => {
                let undone = Model::change(folder, Model::undo)?;
                let text = format!("undone: {undone}");
                if self.json { print_json(&json!({"undone": undone})) } else { print(text) }?;
            }
        }
        Ok(())
    }
}

fn revise(folder: &Path, revision: &Revision, json: bool) -> anyhow::Result<()> {
    let revised = Model::change(folder, |model| model.revise(revision))?;
    if json {
        return Ok(print_json(&revised)?);
    }
    print(format_args!("done: {revision}"))?;
    if !revised.removed_entries.is_empty() {
        print(format_args!("entries removed: {}", revised.removed_entries.join(", ")))?;
    }
    if !revised.unsolved_tasks.is_empty() {
        let tasks = some_tasks(&revised.unsolved_tasks);
        print(format_args!("no longer solved: {tasks}; `ostend train --resume` searches for them again"))?;
    }
    Ok(())
}

fn describe(summary: &LibrarySummary, weights: bool) -> Result<String, std::fmt::Error> {
    let LibrarySummary { vocabulary, solved, tasks, k, .. } = summary;
    let mut text =
        format!("{vocabulary} library of size {}; {solved} of {tasks} tasks solved; k = {k}", summary.entries.len());
    for EntrySummary { definition, english, weight, written, tasks, .. } in &summary.entries {
        let origin = if *written { "written" } else { "learnt" };
        let users = some_tasks(tasks);
        write!(text, "\n\n{definition}\n  {english}\n  {origin}, log weight {weight:.2}, used by {users}")?;
    }
    if !summary.removed.is_empty() {
        write!(text, "\n\nremoved: {}", summary.removed.join(", "))?;
    }
    if !summary.revisions.is_empty() {
        write!(text, "\n\nrevisions that can be undone, newest last:\n  {}", summary.revisions.join("\n  "))?;
    }
    if weights {
        text.push_str("\n\nlog weights:");
        for each in &summary.weights {
            write!(text, "\n  {:7.2}  {}{}", each.weight, each.name, if each.fixed { " (fixed)" } else { "" })?;
        }
    }
    Ok(text)
}

fn some_tasks(tasks: &[String]) -> String {
    match tasks.len() {
        0 => "no task".to_owned(),
        1..=NAMED_TASKS => tasks.join(", "),
        all => format!("{} and {} more", tasks[..NAMED_TASKS].join(", "), all - NAMED_TASKS),
    }
}
