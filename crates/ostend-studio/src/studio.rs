//! One open folder, and the threads that work on it.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use ostend::{Control, Gallery, Label, LabelFile, LearnOptions, Loader, Model, Result, RuleOptions, Vocabulary};
use tokio::sync::watch;

use crate::notebook::Notebook;
use crate::session::{Library, Session};
use crate::{learner, reader};

const LABELS: &str = "ostend-labels.csv";

/// What a [`Studio`] opens.
#[derive(Debug)]
#[non_exhaustive]
pub struct Project {
    /// A folder of images, or any other input that the loader reads.
    pub input: PathBuf,
    /// What reads it.
    pub loader: Loader,
    /// How to learn. With no pool, the input is the pool.
    pub learning: LearnOptions,
    /// The CSV to keep the labels in; `ostend-labels.csv` in the folder if not given.
    pub labels: Option<PathBuf>,
    /// The folder of a model to learn with, in place of any in `learning`. The page shows its library and revises it.
    pub model: Option<PathBuf>,
    /// A sentence for the page to show until there is a rule.
    pub hint: Option<String>,
}

impl Project {
    /// A project with its labels in the usual place.
    pub fn new(input: impl Into<PathBuf>, loader: Loader, learning: LearnOptions) -> Self {
        Self { input: input.into(), loader, learning, labels: None, model: None, hint: None }
    }
}

/// An open folder. It finds objects and rules in the background until it is dropped.
pub struct Studio {
    pub(crate) shared: Arc<Shared>,
    learner: Option<JoinHandle<()>>,
}

pub(crate) struct Shared {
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
    /// The options as they were given, before any name is forbidden on the page.
    learning: LearnOptions,
    session: Mutex<Session>,
    changed: Condvar,
}

impl Studio {
    /// Lists the input, reads the work so far, and starts on the images.
    pub fn open(project: Project) -> Result<Self> {
        let Project { input, loader, mut learning, labels, model, hint } = project;
        let gallery = loader.gallery(&input)?;
        let file = LabelFile::new(labels.unwrap_or_else(|| gallery.folder().join(LABELS)), &gallery);
        ostend::check_output(file.path(), [&input])?;
        let labels_path = file.path().to_owned();
        let mut session = Session::new(Notebook::open(file, &gallery)?, gallery.ids().len());
        let opened = learning.model.take();
        let opened = model.as_ref().map(Model::load).or(opened.map(Ok));
        session.library = opened.map(|model| Library::of(model?)).transpose()?.map(Arc::new);
        // Reversed, so that the first of two images with one name keeps it.
        let positions: HashMap<_, _> =
            gallery.ids().iter().enumerate().rev().map(|(at, id)| (id.clone(), at)).collect();

        let mut strays = session.notebook.labels().keys().filter(|id| !positions.contains_key(*id));
        if let Some((first, more)) = strays.next().cloned().map(|first| (first, strays.count())) {
            let all = more + 1;
            session.notify(format!("Labels of images that are not here are kept but not used: {all}, as of {first}."));
        }
        if (0..gallery.ids().len()).any(|position| matches!(gallery.label(position), Some(Label::Class(_)))) {
            session.notify("The studio teaches one yes-or-no concept, so the input's classes are not used.".into());
        }

        let shared = Arc::new(Shared {
            gallery,
            positions,
            labels_path,
            model,
            hint,
            run: random_word()?,
            version: watch::Sender::new(0),
            life: Control::new(),
            learning,
            session: Mutex::new(session),
            changed: Condvar::new(),
        });
        let (for_reader, for_learner) = (shared.clone(), shared.clone());
        // Never joined: it writes nothing of the user's, and one image or download may take long.
        thread::Builder::new().name("reader".into()).spawn(move || reader::run(&for_reader, loader))?;
        let learner = thread::Builder::new().name("learner".into()).spawn(move || learner::run(&for_learner))?;
        Ok(Self { shared, learner: Some(learner) })
    }

    /// The CSV that the labels are kept in.
    pub fn labels_path(&self) -> &Path {
        &self.shared.labels_path
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        self.shared.life.cancel();
        self.shared.change(|session| {
            session.invalidate();
            session.notebook.close();
        });
        // A panic there has been printed, and there is nothing left to protect.
        drop(self.learner.take().map(JoinHandle::join));
    }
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

    /// The names that the command line forbade, which the page cannot allow again.
    pub fn always_forbidden(&self) -> &[String] {
        &self.learning.forbid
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

/// 128 random bits, in hexadecimal.
pub(crate) fn random_word() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
