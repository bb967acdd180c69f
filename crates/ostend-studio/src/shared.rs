//! What the reader, the learner and the routes all hold, and how they hear of each other's changes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ostend::{Control, Gallery, LearnOptions, RuleOptions, Vocabulary};
use tokio::sync::watch;

use crate::session::Session;

pub struct Shared {
    pub gallery: Gallery,
    /// Where each id stands in the gallery.
    pub positions: HashMap<String, usize>,
    pub labels_path: PathBuf,
    pub model: Option<PathBuf>,
    pub hint: Option<String>,
    /// Tells this run from others, in which a position may mean another image.
    pub run: String,
    /// Counts the changes that a page should hear of.
    pub version: watch::Sender<u64>,
    /// Cancelled when the studio closes.
    pub life: Control,
    /// The options as they were given. The page may forbid more names, but cannot allow these again.
    pub learning: LearnOptions,
    pub session: Mutex<Session>,
    pub changed: Condvar,
}

impl Shared {
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change, and tells the pages and the learner.
    pub fn change<T>(&self, change: impl FnOnce(&mut Session) -> T) -> T {
        let mut session = self.session();
        let result = change(&mut session);
        self.version.send_modify(|version| *version += 1);
        self.changed.notify_all();
        result
    }

    pub fn session_when(&self, is_ready: impl Fn(&Session) -> bool) -> MutexGuard<'_, Session> {
        self.changed.wait_while(self.session(), |session| !is_ready(session)).unwrap_or_else(PoisonError::into_inner)
    }

    /// The session once it is ready, or as it is when the time is up.
    pub fn session_within(&self, time: Duration, is_ready: impl Fn(&Session) -> bool) -> MutexGuard<'_, Session> {
        let waited = self.changed.wait_timeout_while(self.session(), time, |session| !is_ready(session));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    pub fn learn_options(&self, session: &Session) -> LearnOptions {
        let mut options = self.learning.clone();
        options.model = session.library.as_ref().map(|library| library.model.clone());
        // A name from a run with other attributes would fail every search.
        let is_known = |name: &&String| session.scenes.schema().position(name).is_some();
        options.forbid.extend(session.notebook.notes().forbidden.iter().filter(is_known).cloned());
        options
    }

    pub fn rule_options(&self, session: &Session) -> RuleOptions {
        let mut options = RuleOptions::for_dataset(&session.scenes);
        options.vocabulary = self.learning.vocabulary;
        options.definitions = self.learning.definitions.clone();
        if let Some(library) = &session.library {
            options.vocabulary = library.model.vocabulary();
            // A `pix2code` program spells its entries out.
            if options.vocabulary == Vocabulary::Relational {
                library.summary.entries.iter().for_each(|entry| options.definitions.define(&entry.definition));
            }
        }
        options
    }
}
