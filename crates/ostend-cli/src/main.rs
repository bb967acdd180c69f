//! The `ostend` command.

/// The search makes and drops many small formulas, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    ostend_cli::run(std::env::args_os()).into()
}
