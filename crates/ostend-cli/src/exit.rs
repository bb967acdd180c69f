//! The exit codes, besides the 2 that `clap` gives for a wrong command line.

pub enum Exit {
    Success = 0,
    Failure = 1,
    /// A scene got the label of `--fail-on`.
    Flagged = 3,
    Interrupted = 130,
}
