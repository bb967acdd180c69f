//! The thread that reads every image, the labelled ones first.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ostend::{Event, Loader, Result};
use rayon::ThreadPool;

use crate::notebook::stamp;
use crate::session::{Download, Session, Slot};
use crate::shared::Shared;

/// How long a batch should take: a new label waits for at most one.
const BATCH_TIME: Duration = Duration::from_millis(400);
/// The least time between two rounds of answers that come only because more images were read.
const ANSWER_AFTER: Duration = Duration::from_secs(2);
/// The most in a batch, since a run of cached photos may end anywhere.
const MOST_PHOTOS: usize = 16;

pub fn run(shared: &Arc<Shared>, loader: Loader) {
    let listener = shared.clone();
    let mut loader = loader.with_control(&shared.life.clone().on_event(move |event| hear(&listener, event)));
    // A pool of its own, so that a search never queues behind images.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
    loop {
        let names = shared.session_when(|session| session.is_reading() || shared.life.is_cancelled()).names.clone();
        if shared.life.is_cancelled() {
            return;
        }
        if let Some(names) = &names {
            loader = loader.finding(names);
        }
        let pool = pool.as_ref().map_err(|error| io::Error::other(error.to_string()).into());
        if let Err(error) = pool.and_then(|pool| read_all(shared, &loader, &names, pool)) {
            shared.change(|session| session.failure = (session.names == names).then(|| error.to_string()));
        }
    }
}

/// Goes on until none is left, or other objects are wanted than `names`.
fn read_all(shared: &Shared, loader: &Loader, names: &Option<Vec<String>>, pool: &ThreadPool) -> Result<()> {
    let (threads, gallery) = (pool.current_num_threads(), shared.gallery());
    let has_files = gallery.needs_extraction() || gallery.image(0).is_some();
    let (mut size, mut answered) = (if has_files { threads } else { usize::MAX }, Instant::now());
    loop {
        shared.life.check()?;
        let session = shared.session();
        let most = if session.named_objects().is_some() { MOST_PHOTOS.max(threads) } else { usize::MAX };
        let (batch, gallery) = (next_batch(&session, size.min(most)), session.gallery.clone());
        if batch.is_empty() || session.names != *names {
            return Ok(());
        }
        drop(session);
        let start = Instant::now();
        let stamps = Vec::from_iter(batch.iter().map(|&at| (at, gallery.image(at).and_then(|file| stamp(&file)))));
        let part = pool.install(|| loader.read_gallery(&gallery, &batch))?;
        size = if start.elapsed() < BATCH_TIME / 2 { size.saturating_mul(2).min(most) } else { size };
        size = if start.elapsed() > BATCH_TIME { (size / 2).max(threads) } else { size };
        shared.change(|session| {
            if session.names != *names {
                return;
            }
            let is_first = session.scenes.is_empty();
            session.add(part);
            session.stamps.extend(stamps);
            session.download = None;
            let is_last = !session.is_reading();
            let has_bearing = is_last && (shared.inspects(session) || !session.scenes.are_whole_photos());
            if is_first || has_bearing || batch.iter().any(|&at| is_labelled(session, at)) {
                session.invalidate();
            } else if is_last || answered.elapsed() > ANSWER_AFTER {
                // The running search is still about the right labels, so it may finish.
                session.revision += 1;
                answered = Instant::now();
            }
        });
    }
}

fn is_labelled(session: &Session, position: usize) -> bool {
    session.notebook.labels().contains_key(&session.gallery.ids()[position])
}

fn next_batch(session: &Session, size: usize) -> Vec<usize> {
    let is_waiting = |position: &usize| matches!(session.slots[*position], Slot::Waiting);
    let labelled = session.notebook.labels().keys().filter_map(|id| session.positions.get(id).copied());
    let others = (0..session.slots.len()).filter(is_waiting).filter(|&at| !is_labelled(session, at));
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
