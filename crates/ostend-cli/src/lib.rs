//! The `ostend` command as a function, so that the Python package can offer it too.
//!
//! It parses arguments and prints results; the work is the `ostend` crate's.

mod commands;
mod console;
mod exit;
mod given;
mod options;
mod output;

use std::ffi::OsString;
use std::io;

use clap::Parser;
use ostend::ErrorKind;

use crate::commands::Cli;
use crate::console::Console;
use crate::exit::Exit;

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
    let outcome = cli.run(&console);
    console.clear();
    let exit = outcome.unwrap_or_else(|error| {
        let kind = kind_of(&error);
        if kind == Some(ErrorKind::Io(io::ErrorKind::BrokenPipe)) {
            return Exit::Success;
        }
        console.say(format_args!("error: {error:#}"));
        if kind == Some(ErrorKind::Cancelled) { Exit::Interrupted } else { Exit::Failure }
    });
    exit as u8
}

fn kind_of(error: &anyhow::Error) -> Option<ErrorKind> {
    let of_io = || error.downcast_ref::<io::Error>().map(|error| ErrorKind::Io(error.kind()));
    error.downcast_ref::<ostend::Error>().map(ostend::Error::kind).or_else(of_io)
}
