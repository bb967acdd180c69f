//! Watching and stopping long work.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, ErrorKind, Result};

/// How far one stage of work has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done, such as `extracting`.
    pub stage: &'a str,
    /// Steps so far. The stage is over when this reaches `total`.
    pub done: u64,
    /// Steps in all, if known.
    pub total: Option<u64>,
}

/// Something that the user may want to be told while work goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A step is done.
    Progress(Progress<'a>),
    /// A choice that Ostend made for the user.
    Note(&'a str),
    /// A fault that the work went on past.
    Warning(&'a str),
}

type Listener = dyn Fn(Event<'_>) + Send + Sync;

/// Hears of progress and warnings, and cancels work. Clones share both.
///
/// A cancelled search keeps its best rule so far; other work fails with [`ErrorKind::Cancelled`].
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    listener: Option<Arc<Listener>>,
}

impl Control {
    /// A control that tells no one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `listener` with each event, from any thread.
    #[must_use]
    pub fn on_event(self, listener: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Asks the work to stop. It stays cancelled.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether the work was asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// The flag that [`Self::cancel`] sets, for a signal handler.
    pub fn flag(&self) -> &Arc<AtomicBool> {
        &self.cancelled
    }

    /// Fails if the work was asked to stop.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::new(ErrorKind::Cancelled, "interrupted")) } else { Ok(()) }
    }

    /// Tells the listener how far a stage has come.
    pub fn progress(&self, stage: &str, done: u64, total: Option<u64>) {
        self.tell(Event::Progress(Progress { stage, done, total }));
    }

    /// Tells the listener of a choice made for the user.
    pub fn note(&self, note: impl fmt::Display) {
        self.tell(Event::Note(&note.to_string()));
    }

    /// Tells the listener of a fault that the work went on past.
    pub fn warn(&self, warning: impl fmt::Display) {
        self.tell(Event::Warning(&warning.to_string()));
    }

    /// This control for one step of a larger job, whose own progress should stay in view.
    #[must_use]
    pub fn without_progress(&self) -> Self {
        let whole = self.clone();
        self.clone().on_event(move |event| {
            if !matches!(event, Event::Progress(_)) {
                whole.tell(event);
            }
        })
    }

    fn tell(&self, event: Event<'_>) {
        if let Some(listener) = &self.listener {
            listener(event);
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("cancelled", &self.cancelled).finish_non_exhaustive()
    }
}
