//! One open folder, and the threads that work on it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex};
use std::thread::{self, JoinHandle};

use ostend::{Control, LabelFile, LearnOptions, Loader, Result, RuleOptions};
use tokio::sync::watch;

use crate::library::Library;
use crate::notebook::Notebook;
use crate::session::Session;
use crate::shared::Shared;
use crate::{learner, reader, watcher};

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

impl Studio {
    /// Lists the input, reads the work so far, and starts on the images.
    pub fn open(project: Project) -> Result<Self> {
        let Project { input, loader, mut learning, labels, model, hint } = project;
        let gallery = loader.gallery(&input)?;
        let file = LabelFile::new(labels.unwrap_or_else(|| gallery.folder().join(LABELS)), &gallery);
        ostend::check_output(file.path(), [&input])?;
        let labels_path = file.path().to_owned();
        let mut session = Session::new(Notebook::open(file, &gallery)?, gallery);
        let given = learning.model.take().map(|model| Library::of(model, String::new()));
        session.library = model.as_deref().map(Library::load).or(given).transpose()?.map(Arc::new);
        // What the loader was told to find comes before what the page was.
        let extractor = RuleOptions::for_loader(&loader).extractor;
        let is_free =
            session.gallery.needs_extraction() && extractor.is_none_or(|it| it.named_objects() == Some(Vec::new()));
        session.names = Some(session.notebook.notes().names.clone()).filter(|names| is_free && !names.is_empty());

        session.gallery.clone().warnings().iter().for_each(|warning| session.notify(warning.clone()));
        session.refresh_labels()?;
        let mut strays = session.notebook.labels().keys().filter(|id| !session.positions.contains_key(*id));
        if let Some((first, more)) = strays.next().cloned().map(|first| (first, strays.count())) {
            let all = more + 1;
            session.notify(format!("Labels of images that are not here are kept but not used: {all}, as of {first}."));
        }

        let shared = Arc::new(Shared {
            labels_path,
            model,
            revising: Mutex::default(),
            adding: Mutex::default(),
            hint,
            run: random_word()?,
            version: watch::Sender::new(0),
            life: Control::new(),
            learning,
            session: Mutex::new(session),
            changed: Condvar::new(),
        });
        let [for_reader, for_watcher, for_learner] = [(); 3].map(|()| shared.clone());
        // Never joined, since one image or download may take long.
        thread::Builder::new().name("reader".into()).spawn(move || reader::run(&for_reader, loader))?;
        thread::Builder::new().name("watcher".into()).spawn(move || watcher::run(&for_watcher))?;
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

/// 128 random bits, in hexadecimal.
pub(crate) fn random_word() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
