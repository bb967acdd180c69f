//! The `ostend` command as a function, so that the Python package can offer it too.
//!
//! It parses arguments and prints results; the work is the `ostend` crate's.

mod commands;
mod console;
mod options;
mod output;

use std::ffi::OsString;
use std::io;

use clap::Parser;

use crate::commands::Command;
use crate::console::Console;

const EXAMPLES: &str = "Examples:
  ostend demo                                 draw a small task and learn it
  ostend learn examples/ --out rule.json      examples/ holds true/ and false/
  ostend classify rule.json photos/ --why     label new images and say why";

/// Learns a short readable rule from a few labelled images.
#[derive(Parser)]
#[command(name = "ostend", bin_name = "ostend", version, after_help = EXAMPLES, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to use; results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    #[arg(help_heading = "General")]
    threads: Option<u16>,

    /// Show no progress and no notes
    #[arg(long, short, global = true, help_heading = "General")]
    quiet: bool,
}

/// How a command that did its work ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Success = 0,
    /// A scene got the label of `--fail-on`.
    Flagged = 3,
}

const FAILURE: u8 = 1;
const INTERRUPTED: u8 = 130;

/// Runs a command line, whose first word is the program's name, and returns the exit code.
///
/// Call it once in a process: it sets the size of the global thread pool and may handle Ctrl-C.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(error) => {
            // Help that cannot be printed has no one to read it.
            error.print().ok();
            return error.exit_code() as u8;
        }
    };
    let console = Console::new(cli.quiet);
    let outcome = use_threads(cli.threads).and_then(|()| cli.command.run(&console));
    console.clear();
    match outcome {
        Ok(exit) => exit as u8,
        Err(error) if kind_of(&error) == Some(ostend::ErrorKind::Io(io::ErrorKind::BrokenPipe)) => Exit::Success as u8,
        Err(error) => {
            console.say(format_args!("error: {error:#}"));
            if kind_of(&error) == Some(ostend::ErrorKind::Cancelled) { INTERRUPTED } else { FAILURE }
        }
    }
}

fn use_threads(threads: Option<u16>) -> anyhow::Result<()> {
    if let Some(threads) = threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    Ok(())
}

fn kind_of(error: &anyhow::Error) -> Option<ostend::ErrorKind> {
    let of_io = || error.downcast_ref::<io::Error>().map(|error| ostend::ErrorKind::Io(error.kind()));
    error.downcast_ref::<ostend::Error>().map(ostend::Error::kind).or_else(of_io)
}
