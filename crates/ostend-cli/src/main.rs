//! The `ostend` command.

fn main() -> std::process::ExitCode {
    ostend_cli::run(std::env::args_os()).into()
}
