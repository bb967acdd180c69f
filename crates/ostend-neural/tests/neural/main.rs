//! Tests of the crate through its public API. Those that download a model run with `--include-ignored`.

mod detector;
mod hub;
mod pretrained;
mod prototypical;
mod recognition;

fn with_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("a thread pool").install(work)
}
