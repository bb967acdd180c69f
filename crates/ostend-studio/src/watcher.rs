//! The thread that notices what other programs do to the labels, the model and the images.

use std::time::{Duration, Instant};

use crate::library;
use crate::notebook::stamp;
use crate::session::Slot;
use crate::shared::Shared;

const PAUSE: Duration = Duration::from_millis(300);
/// Looking at the images' files takes at most one part in so many of the time.
const SPARING: u32 = 50;

pub fn run(shared: &Shared) {
    let mut due = Instant::now();
    while !shared.life.is_cancelled() {
        library::refresh(shared);
        // A file that is half written, or wrong, is for the next label to report.
        if shared.session().notebook.is_stale() {
            drop(shared.change(|session| session.refresh_labels()));
        }
        if Instant::now() >= due {
            let start = Instant::now();
            look_at_images(shared);
            due = start + SPARING * start.elapsed();
        }
        drop(shared.session_within(PAUSE, |_| shared.life.is_cancelled()));
    }
}

/// One that is no longer as it was is read again.
fn look_at_images(shared: &Shared) {
    let session = shared.session();
    let (gallery, mut stamps) = (session.gallery.clone(), session.stamps.clone());
    drop(session);
    stamps.retain(|&position, then| gallery.image(position).and_then(|file| stamp(&file)) != *then);
    if !stamps.is_empty() {
        shared.change(|session| {
            for &position in stamps.keys() {
                session.stamps.remove(&position);
                session.slots[position] = Slot::Waiting;
                *session.editions.entry(position).or_default() += 1;
            }
            session.invalidate();
        });
    }
}
