//! What the reader, the learner and the routes all hold, and how they hear of each other's changes.

use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ostend::{Control, Gallery, LearnOptions, Result, RuleOptions};
use tokio::sync::watch;

use crate::session::Session;

pub struct Shared {
    pub labels_path: PathBuf,
    pub model: Option<PathBuf>,
    /// Revisions of the model take turns here, so that labelling goes on while its network is fine-tuned.
    pub revising: Mutex<()>,
    /// The same for images that are being added.
    pub adding: Mutex<()>,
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

    pub fn gallery(&self) -> Arc<Gallery> {
        self.session().gallery.clone()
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

    /// Whether the rule is a checklist.
    pub fn inspects(&self, session: &Session) -> bool {
        let notes = session.notebook.notes();
        (self.learning.inspect || notes.inspect) && notes.classes.is_empty()
    }

    /// The options with the page's words, and without what it forbids.
    pub fn learn_options(&self, session: &Session) -> LearnOptions {
        let mut options = self.learning.clone();
        options.inspect = self.inspects(session);
        options.model = session.library.as_ref().map(|library| library.model.clone()).filter(|_| !options.inspect);
        options.words.extend(session.notebook.notes().words.iter().cloned());
        options.words.retain(|_| !options.inspect);
        options
    }

    pub fn rule_options(&self, session: &Session) -> Result<RuleOptions> {
        let mut options = RuleOptions::for_dataset(&session.scenes);
        options.vocabulary = self.learning.vocabulary;
        options.definitions = self.learning.definitions.clone();
        session.library.iter().try_fold(options, |options, library| options.with_model(&library.model))
    }
}
