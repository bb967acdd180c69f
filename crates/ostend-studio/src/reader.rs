//! The thread that finds the objects of every image, the labelled ones first.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ostend::{Event, Loader, Result};

use crate::session::{Download, Session, Slot};
use crate::shared::Shared;

/// How long a batch should take: a new label waits for at most one.
const BATCH_TIME: Duration = Duration::from_millis(400);
/// The least time between two rules that are learnt only because more images were read.
const RELEARN_AFTER: Duration = Duration::from_secs(2);

pub fn run(shared: &Arc<Shared>, loader: Loader) {
    let listener = shared.clone();
    let control = shared.life.clone().on_event(move |event| hear(&listener, event));
    if let Err(error) = read_all(shared, &loader.with_control(&control)) {
        shared.change(|session| session.failure = Some(error.to_string()));
    }
}

fn read_all(shared: &Shared, loader: &Loader) -> Result<()> {
    // A pool of its own, so that a search never queues behind images.
    let threads = rayon::current_num_threads();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
    let mut size = if shared.gallery.needs_extraction() { threads } else { usize::MAX };
    let mut relearnt = Instant::now();
    loop {
        shared.life.check()?;
        let batch = next_batch(shared, &shared.session(), size);
        if batch.is_empty() {
            return Ok(());
        }
        let start = Instant::now();
        let part = pool.install(|| loader.read_gallery(&shared.gallery, &batch))?;
        size = if start.elapsed() < BATCH_TIME / 2 { size.saturating_mul(2) } else { size };
        size = if start.elapsed() > BATCH_TIME { (size / 2).max(threads) } else { size };
        shared.change(|session| {
            let is_first = session.scenes.is_empty();
            session.add(part);
            session.download = None;
            let is_last = !session.slots.iter().any(|slot| matches!(slot, Slot::Waiting));
            if is_first || is_last || batch.iter().any(|&at| is_labelled(shared, session, at)) {
                session.invalidate();
            } else if relearnt.elapsed() > RELEARN_AFTER {
                // The running search is still about the right labels, so it may finish.
                session.revision += 1;
                relearnt = Instant::now();
            }
        });
    }
}

fn is_labelled(shared: &Shared, session: &Session, position: usize) -> bool {
    session.notebook.labels().contains_key(&shared.gallery.ids()[position])
}

fn next_batch(shared: &Shared, session: &Session, size: usize) -> Vec<usize> {
    let is_waiting = |position: &usize| matches!(session.slots[*position], Slot::Waiting);
    let labelled = session.notebook.labels().keys().filter_map(|id| shared.positions.get(id).copied());
    let others = (0..session.slots.len()).filter(is_waiting).filter(|&at| !is_labelled(shared, session, at));
    labelled.filter(is_waiting).chain(others).take(size).collect()
}

fn hear(shared: &Shared, event: Event<'_>) {
    match event {
        Event::Progress(progress) if progress.stage == "downloading" => {
            let download = Download { done: progress.done, total: progress.total };
            let megabytes = |download: Download| download.done >> 20;
            if shared.session().download.map(megabytes) != Some(megabytes(download)) {
                shared.change(|session| session.download = Some(download));
            }
        }
        Event::Warning(warning) => shared.change(|session| session.notify(warning.to_owned())),
        _ => {}
    }
}
