//! The exit codes, besides the 2 that `clap` gives for a wrong command line.

pub enum Exit {
    Success = 0,
    Failure = 1,
    /// A scene got the label of `--fail-on`.
    Flagged = 3,
    Interrupted = 130,
}

/// Fails, once the rest of the work is done, if some images could not be read.
pub fn all_read(unreadable: u64) -> anyhow::Result<()> {
    anyhow::ensure!(unreadable == 0, "images that could not be read: {unreadable}; the warnings above name each");
    Ok(())
}
