//! What the reader, the learner and the routes share under one lock.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use ostend::{Control, Dataset, Expected, Gallery, GalleryPart, NamedObject, Result, Rule};
use serde::Serialize;

use crate::library::Library;
use crate::notebook::{Labels, Notebook, Stamp};
use crate::verdict::Outcome;

/// The most notices that the page is given.
const NOTICES: usize = 16;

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

pub struct Session {
    /// It only grows, so a position means one image for the whole of a run.
    pub gallery: Arc<Gallery>,
    /// Where each id stands in it.
    pub positions: HashMap<String, usize>,
    pub library: Option<Arc<Library>>,
    pub notebook: Notebook,
    /// One for each image of the gallery.
    pub slots: Vec<Slot>,
    /// Each image's file as it was when it was read, by position.
    pub stamps: HashMap<usize, Stamp>,
    /// How often each one's picture has changed, if it has.
    pub editions: BTreeMap<usize, u32>,
    /// The objects to find in photos, if those are not the loader's.
    pub names: Option<Vec<String>>,
    /// The scenes read so far, corrected, in the order in which they came.
    pub scenes: Arc<Dataset>,
    /// The objects as they were found, for each corrected row.
    pub found: HashMap<usize, Vec<NamedObject>>,
    pub download: Option<Download>,
    /// Why reading stopped.
    pub failure: Option<String>,
    pub notices: Vec<String>,
    /// Counts the changes that call for new answers.
    pub revision: u64,
    /// The last of those that changed what there is to learn from.
    pub lesson: u64,
    pub outcome: Arc<Outcome>,
    /// The last rule that was learnt from photos, which a typed one may draw on.
    pub learnt: Option<Arc<Rule>>,
    /// The accuracy that was expected, by the number of labels.
    pub forecasts: BTreeMap<usize, Expected>,
    /// Stops the search that is running.
    pub search: Control,
}

impl Session {
    pub fn new(notebook: Notebook, gallery: Gallery) -> Self {
        Self {
            // Reversed, so that the first of two images with one name keeps it.
            positions: gallery.ids().iter().enumerate().rev().map(|(at, id)| (id.clone(), at)).collect(),
            slots: vec![Slot::Waiting; gallery.ids().len()],
            gallery: gallery.into(),
            library: None,
            notebook,
            stamps: HashMap::new(),
            editions: BTreeMap::new(),
            names: None,
            scenes: Arc::default(),
            found: HashMap::new(),
            download: None,
            failure: None,
            notices: Vec::new(),
            revision: 0,
            lesson: 0,
            outcome: Arc::default(),
            learnt: None,
            forecasts: BTreeMap::new(),
            search: Control::new(),
        }
    }

    /// Asks for a new rule at once; the one being sought is out of date.
    pub fn invalidate(&mut self) {
        self.revision += 1;
        self.lesson = self.revision;
        self.search.cancel();
    }

    /// The oldest notice makes room.
    pub fn notify(&mut self, notice: String) {
        if !self.notices.contains(&notice) {
            self.notices.drain(..self.notices.len().saturating_sub(NOTICES - 1));
            self.notices.push(notice);
        }
    }

    /// Takes in any edit of the label file from outside.
    pub fn refresh_labels(&mut self) -> Result<()> {
        if self.notebook.refresh()? {
            self.invalidate();
        }
        std::mem::take(&mut self.notebook.notices).into_iter().for_each(|notice| self.notify(notice));
        Ok(())
    }

    pub fn row(&self, position: usize) -> Option<usize> {
        match self.slots.get(position)? {
            Slot::Read(row) => Some(*row),
            _ => None,
        }
    }

    pub fn is_reading(&self) -> bool {
        self.failure.is_none() && self.slots.iter().any(|slot| matches!(slot, Slot::Waiting))
    }

    /// The objects that are found by name; `None` unless the images are read as photos.
    pub fn named_objects(&self) -> Option<Vec<String>> {
        self.names.clone().or_else(|| self.scenes.extractor()?.named_objects())
    }

    /// Has every image read again, for these objects.
    pub fn look_for(&mut self, names: Vec<String>) {
        (self.names, self.scenes, self.failure, self.learnt) = (Some(names), Arc::default(), None, None);
        self.slots.fill(Slot::Waiting);
        self.found.clear();
        self.invalidate();
    }

    /// Takes in scenes that were read, with the corrections that were made to them in earlier runs.
    pub fn add(&mut self, GalleryPart { scenes, positions, faults, .. }: GalleryPart) {
        let first = self.scenes.len();
        if !scenes.is_empty() {
            Arc::make_mut(&mut self.scenes).append(scenes);
        }
        for (row, position) in (first..).zip(positions) {
            self.slots[position] = Slot::Read(row);
            self.recall_correction(row);
        }
        for (position, fault) in faults {
            self.slots[position] = Slot::Broken(fault.to_string());
        }
    }

    fn recall_correction(&mut self, row: usize) {
        let (id, notes) = (self.scenes.detailed_scenes()[row].id.clone(), self.notebook.notes());
        let Some(objects) = notes.corrections.get(&id).cloned() else { return };
        match (notes.digests.get(&id), self.scenes.digest(row)) {
            (Some(then), Some(now)) if *then != now => {
                return self.notify(format!("{id} was replaced, so its corrections are set aside. Check its label."));
            }
            // Version 1 has no digests. If this cannot be saved, the next start tries again.
            (None, Some(now)) => drop(self.notebook.edit(|notes| drop(notes.digests.insert(id, now)))),
            _ => {}
        }
        if let Err(error) = self.replace_objects(row, &objects) {
            self.notify(format!("A correction no longer fits and is not used: {error}"));
        }
    }

    /// Gives a row other objects, or with `None` those that were found.
    pub fn correct(&mut self, row: usize, objects: Option<Vec<NamedObject>>) -> Result<()> {
        let (id, digest) = (self.scenes.detailed_scenes()[row].id.clone(), self.scenes.digest(row));
        // Tried on a copy, so that only what fits is saved, and only what is saved is used.
        self.scenes.select(&[row]).set_objects(0, objects.as_deref().unwrap_or_default())?;
        self.notebook.edit(|notes| {
            notes.digests.remove(&id);
            notes.corrections.remove(&id);
            notes.digests.extend(digest.filter(|_| objects.is_some()).map(|digest| (id.clone(), digest)));
            notes.corrections.extend(objects.clone().map(|objects| (id, objects)));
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
    labels: Labels,
}

impl Snapshot {
    /// Their scenes with their labels, in the gallery's order, so that no rule depends on the order of reading.
    pub fn dataset(&self) -> Result<Dataset> {
        let scenes = self.scenes.select(&self.rows);
        let labels: Vec<_> = scenes.detailed_scenes().iter().map(|it| self.labels.get(&it.id).cloned()).collect();
        scenes.with_labels(labels)
    }
}

/// The positions of the scenes that have a label, and of those that have none.
pub fn by_label(scenes: &Dataset) -> (Vec<usize>, Vec<usize>) {
    (0..scenes.len()).partition(|&at| scenes.labels()[at].is_some())
}
