//! A person's work, on disk: the labels in their CSV, and all else in a hidden file beside it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ostend::{Error, ErrorKind, Gallery, Label, LabelFile, Result};

use crate::choice::choices;
use crate::notes::Notes;

pub type Labels = BTreeMap<String, Label>;

/// What tells that a file has changed; `None` if there is none.
pub type Stamp = Option<(SystemTime, u64)>;

/// Each change reaches the disk before it shows here, so what was acknowledged survives a kill.
pub struct Notebook {
    file: LabelFile,
    labels: Labels,
    /// The label file as it was last seen, to notice an edit by hand.
    stamp: Stamp,
    notes: Notes,
    lock: Option<File>,
    /// What the person should hear of it.
    pub notices: Vec<String>,
}

impl Notebook {
    /// Reads the work so far. The first time, the labels are those that the input gives.
    pub fn open(file: LabelFile, gallery: &Gallery) -> Result<Self> {
        let lock = lock(&file)?;
        let (stamp, notes, read) = (stamp(file.path()), Notes::read(&beside(&file, "studio"))?, file.read_labels()?);
        let (is_new, notices) = (notes.is_none() && read.is_none(), Vec::new());
        let mut this =
            Self { file, labels: Labels::new(), stamp, notes: notes.unwrap_or_default(), lock: Some(lock), notices };
        if read.is_none() && this.notes.has_labels {
            let path = this.file.path().display();
            this.notices.push(format!(
                "The labels were in {path}, which is gone. Put it back, or name its new place with --labels."
            ));
        }
        let given =
            gallery.ids().iter().enumerate().filter_map(|(at, id)| Some((id.clone(), gallery.label(at)?.clone())));
        this.adopt(if is_new { given.collect() } else { read.unwrap_or_default() });
        let relinked = this.relinked(gallery);
        if let Some(labels) = relinked.or_else(|| is_new.then(|| this.labels.clone())) {
            this.save_labels(labels)?;
        }
        // That there are notes says that a missing label file means no labels.
        let has_labels = !this.labels.is_empty();
        this.edit(|notes| notes.has_labels |= has_labels)?;
        Ok(this)
    }

    /// Lets another studio have the label file.
    pub fn close(&mut self) {
        self.lock = None;
    }

    pub fn labels(&self) -> &Labels {
        &self.labels
    }

    pub fn notes(&self) -> &Notes {
        &self.notes
    }

    pub fn choices(&self) -> Vec<Label> {
        choices(&self.notes.classes)
    }

    /// Takes labels as a file or the input gives them, and lets them say what the choices are.
    fn adopt(&mut self, mut labels: Labels) {
        let choices = self.choices();
        // A file whose only class so far is `pass` reads as truths.
        let as_class = |label: &Label| choices.iter().find(|it| (*it).clone().as_truth_if_any() == *label).cloned();
        labels.values_mut().for_each(|label| *label = as_class(label).unwrap_or(label.clone()));
        let strange = BTreeSet::from_iter(labels.values().filter(|label| !choices.contains(label)));
        if strange.iter().any(|label| matches!(label, Label::Truth(_))) {
            labels.values_mut().for_each(|label| *label = label.clone().as_truth_if_any());
            self.notes.classes.clear();
        } else {
            self.notes.classes.extend(strange.iter().map(ToString::to_string));
        }
        self.labels = labels;
    }

    /// If no label is of an image here, but they would be without the folder that they name, the labels without it.
    fn relinked(&mut self, gallery: &Gallery) -> Option<Labels> {
        let ids = BTreeSet::from_iter(gallery.ids().iter().map(String::as_str));
        if self.labels.keys().any(|id| ids.contains(id.as_str()) || gallery.folder().join(id).exists()) {
            return None;
        }
        let mut matches = HashMap::<&str, usize>::new();
        for id in self.labels.keys() {
            let cuts = id.match_indices(['/', '\\']).map(|(at, _)| id.split_at(at + 1));
            cuts.filter(|(_, rest)| ids.contains(&*rest.replace('\\', "/")))
                .for_each(|(start, _)| *matches.entry(start).or_default() += 1);
        }
        let (start, count) = matches.into_iter().max_by_key(|&(start, count)| (count, std::cmp::Reverse(start)))?;
        let moved = |id: &String| id.strip_prefix(start).map_or_else(|| id.clone(), |rest| rest.replace('\\', "/"));
        let notice = format!(
            "The labels were for images in {start}, which are gone. {count} now go to those of the same names here."
        );
        (2 * count > self.labels.len()).then(|| {
            self.notices.push(notice);
            self.labels.iter().map(|(id, label)| (moved(id), label.clone())).collect()
        })
    }

    pub fn is_stale(&self) -> bool {
        stamp(self.file.path()) != self.stamp
    }

    /// Takes in any edit that was made to the label file from outside, and says whether there was one.
    pub fn refresh(&mut self) -> Result<bool> {
        let now = stamp(self.file.path());
        if now == self.stamp {
            return Ok(false);
        }
        let read = self.file.read_labels()?;
        self.stamp = now;
        let Some(labels) = read else {
            let path = self.file.path().display();
            self.notices
                .push(format!("{path} was moved or removed. The labels are kept, and the next one writes it again."));
            return Ok(false);
        };
        self.adopt(labels);
        Ok(true)
    }

    pub fn set_label(&mut self, id: &str, label: Option<Label>) -> Result<()> {
        let mut labels = self.labels.clone();
        match label {
            Some(label) => labels.insert(id.to_owned(), label),
            None => labels.remove(id),
        };
        self.save_labels(labels)
    }

    /// Gives it other classes, and these labels, which are of those.
    pub fn set_classes(&mut self, classes: Vec<String>, labels: Labels) -> Result<()> {
        self.save_labels(labels.clone())?;
        let saved = self.edit(|notes| notes.classes = classes);
        self.adopt(labels);
        saved
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Notes)) -> Result<()> {
        let mut notes = self.notes.clone();
        change(&mut notes);
        // Once closed, the files may be another studio's.
        self.lock.as_ref().ok_or_else(|| Error::new(ErrorKind::Cancelled, "the studio has closed"))?;
        notes.write(&beside(&self.file, "studio"))?;
        self.notes = notes;
        Ok(())
    }

    fn save_labels(&mut self, labels: Labels) -> Result<()> {
        if labels.is_empty() && self.notes.has_labels {
            self.edit(|notes| notes.has_labels = false)?;
        }
        self.file.write_labels(&labels)?;
        (self.labels, self.stamp) = (labels, stamp(self.file.path()));
        if !self.labels.is_empty() && !self.notes.has_labels {
            // The label is safe. This only serves a later notice, and the next label tries again.
            drop(self.edit(|notes| notes.has_labels = true));
        }
        Ok(())
    }
}

/// A hidden file that belongs to the label file.
fn beside(file: &LabelFile, ending: &str) -> PathBuf {
    let name = file.path().file_name().unwrap_or_default().to_string_lossy();
    file.path().with_file_name(format!(".{name}.{ending}"))
}

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Two servers on one label file would write over each other's labels.
fn lock(file: &LabelFile) -> Result<File> {
    let refuse = |kind, cause: String| {
        let message = format!("{}: {cause} name another file with --labels", file.path().display());
        Error::new(ErrorKind::Io(kind), message)
    };
    let unwritable = |error: io::Error| refuse(error.kind(), format!("cannot keep labels here: {error};"));
    let lock = File::options().append(true).create(true).open(beside(file, "lock")).map_err(unwritable)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::Error(error)) => Err(unwritable(error)),
        Err(TryLockError::WouldBlock) => {
            Err(refuse(io::ErrorKind::ResourceBusy, "another studio is writing to it; use that one, or".to_owned()))
        }
    }
}
