//! `ostend completions`

use std::io::{self, Write};

use clap_complete::Shell;

const EXAMPLES: &str = "Examples:
  ostend completions bash > ~/.local/share/bash-completion/completions/ostend
  ostend completions fish > ~/.config/fish/completions/ostend.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, mut command: clap::Command) -> anyhow::Result<()> {
        // Into memory first, because the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "ostend", &mut script);
        Ok(io::stdout().write_all(&script)?)
    }
}
