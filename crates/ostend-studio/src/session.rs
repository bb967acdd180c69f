//! What the reader, the learner and the routes share under one lock.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ostend::{
    ConceptSummary, Control, Dataset, GalleryPart, Label, LibrarySummary, Model, NamedObject, Prediction, Result, Rule,
    Suggestion,
};
use serde::Serialize;

use crate::notebook::Notebook;

/// The most notices that the page is given.
const NOTICES: usize = 8;

/// How far one image has come.
#[derive(Clone, Debug)]
pub enum Slot {
    Waiting,
    /// Its row in [`Session::scenes`].
    Read(usize),
    Broken(String),
}

/// A download that reading waits for.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Download {
    pub done: u64,
    pub total: Option<u64>,
}

/// A model, and its library as people read it.
pub struct Library {
    pub model: Model,
    pub summary: LibrarySummary,
}

impl Library {
    pub fn of(model: Model) -> Result<Self> {
        Ok(Self { summary: model.summary()?, model })
    }
}

/// The learner's answer to one revision.
#[derive(Default)]
pub struct Outcome {
    pub revision: u64,
    /// Whether a longer search is under way.
    pub is_provisional: bool,
    pub verdict: Option<Verdict>,
    /// Why there is no rule, if there should be one.
    pub error: Option<String>,
}

/// A rule, and what it says of the images.
pub struct Verdict {
    pub rule: Rule,
    pub summary: ConceptSummary,
    pub is_typed: bool,
    /// Where each prediction's image stands in the gallery, in rising order.
    pub positions: Vec<usize>,
    pub labels: Vec<Option<Label>>,
    pub predictions: Vec<Prediction>,
    pub questions: Vec<Suggestion>,
}

pub struct Session {
    pub library: Option<Arc<Library>>,
    pub notebook: Notebook,
    /// One for each image of the gallery.
    pub slots: Vec<Slot>,
    /// The scenes read so far, corrected, in the order in which they came.
    pub scenes: Arc<Dataset>,
    /// The objects as they were found, for each corrected row.
    pub found: HashMap<usize, Vec<NamedObject>>,
    pub download: Option<Download>,
    /// Why reading stopped for good.
    pub failure: Option<String>,
    pub notices: Vec<String>,
    /// Counts the changes that call for a new rule.
    pub revision: u64,
    pub outcome: Arc<Outcome>,
    /// Stops the search that is running.
    pub search: Control,
}

impl Session {
    pub fn new(notebook: Notebook, images: usize) -> Self {
        Self {
            library: None,
            notebook,
            slots: vec![Slot::Waiting; images],
            scenes: Arc::default(),
            found: HashMap::new(),
            download: None,
            failure: None,
            notices: Vec::new(),
            revision: 0,
            outcome: Arc::default(),
            search: Control::new(),
        }
    }

    /// Asks for a new rule at once; the one being sought is out of date.
    pub fn invalidate(&mut self) {
        self.revision += 1;
        self.search.cancel();
    }

    pub fn notify(&mut self, notice: String) {
        if self.notices.len() < NOTICES && !self.notices.contains(&notice) {
            self.notices.push(notice);
        }
    }

    pub fn row(&self, position: usize) -> Option<usize> {
        match self.slots.get(position)? {
            Slot::Read(row) => Some(*row),
            _ => None,
        }
    }

    /// Takes in scenes that were read, with the corrections that were made to them in earlier runs.
    pub fn add(&mut self, GalleryPart { scenes, positions, faults, .. }: GalleryPart) {
        let first = self.scenes.len();
        if !scenes.is_empty() {
            Arc::make_mut(&mut self.scenes).append(scenes);
        }
        for (row, position) in (first..).zip(positions) {
            self.slots[position] = Slot::Read(row);
            let correction = self.notebook.notes().corrections.get(&self.scenes.detailed_scenes()[row].id).cloned();
            if let Some(Err(error)) = correction.map(|objects| self.replace_objects(row, &objects)) {
                self.notify(format!("A correction no longer fits and is not used: {error}"));
            }
        }
        for (position, fault) in faults {
            self.slots[position] = Slot::Broken(fault.to_string());
        }
    }

    /// Gives a row other objects, or with `None` those that were found.
    pub fn correct(&mut self, row: usize, objects: Option<Vec<NamedObject>>) -> Result<()> {
        let id = self.scenes.detailed_scenes()[row].id.clone();
        // Tried on a copy, so that only what fits is saved, and only what is saved is used.
        self.scenes.select(&[row]).set_objects(0, objects.as_deref().unwrap_or_default())?;
        self.notebook.edit(|notes| match &objects {
            Some(objects) => drop(notes.corrections.insert(id, objects.clone())),
            None => drop(notes.corrections.remove(&id)),
        })?;
        self.invalidate();
        if let Some(objects) = objects {
            return self.replace_objects(row, &objects);
        }
        self.found.remove(&row).map_or(Ok(()), |found| Arc::make_mut(&mut self.scenes).set_objects(row, &found))
    }

    fn replace_objects(&mut self, row: usize, objects: &[NamedObject]) -> Result<()> {
        let before = self.scenes.named_objects(row);
        Arc::make_mut(&mut self.scenes).set_objects(row, objects)?;
        self.found.entry(row).or_insert(before);
        Ok(())
    }

    /// The scenes and labels as they stand, to work on without the lock.
    pub fn snapshot(&self) -> Snapshot {
        let read = (0..self.slots.len()).filter_map(|position| Some((position, self.row(position)?)));
        let (positions, rows) = read.unzip();
        Snapshot { scenes: self.scenes.clone(), rows, positions, labels: self.notebook.labels().clone() }
    }
}

/// The images that have been read.
pub struct Snapshot {
    scenes: Arc<Dataset>,
    rows: Vec<usize>,
    /// Where each stands in the gallery.
    pub positions: Vec<usize>,
    labels: BTreeMap<String, bool>,
}

impl Snapshot {
    /// Their scenes with their labels, in the gallery's order, so that no rule depends on the order of reading.
    pub fn dataset(&self) -> Result<Dataset> {
        let scenes = self.scenes.select(&self.rows);
        let label =
            |scene: &ostend::scene::detailed::Scene| self.labels.get(&scene.id).map(|&truth| Label::Truth(truth));
        let labels: Vec<_> = scenes.detailed_scenes().iter().map(label).collect();
        scenes.with_labels(labels)
    }
}

/// The positions of the scenes that have a label, and of those that have none.
pub fn by_label(scenes: &Dataset) -> (Vec<usize>, Vec<usize>) {
    (0..scenes.len()).partition(|&at| scenes.labels()[at].is_some())
}
