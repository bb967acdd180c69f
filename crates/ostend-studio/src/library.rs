//! The model that the studio learns with, kept in step with its folder.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::{Arc, PoisonError};

use ostend::{LibrarySummary, Model, Result, Revised, Revision};

use crate::refusal::{Answer, Refusal};
use crate::shared::Shared;

/// A model, and its library as people read it.
pub struct Library {
    pub model: Model,
    pub summary: LibrarySummary,
    /// Differs whenever the model on disk does.
    pub stamp: String,
    /// Each revision that was undone here since the last other change, with the model that held it.
    pub undone: Vec<(String, Model)>,
}

pub enum Change {
    Revise(Revision),
    Undo,
    Redo,
}

impl Library {
    pub fn of(model: Model, stamp: String) -> Result<Self> {
        Ok(Self { summary: model.summary()?, model, stamp, undone: Vec::new() })
    }

    pub fn load(folder: &Path) -> Result<Self> {
        let stamp = stamp(folder);
        Self::of(Model::load(folder)?, stamp)
    }
}

/// `model.json` names every other file by its contents.
fn stamp(folder: &Path) -> String {
    let manifest = std::fs::read(folder.join("model.json")).unwrap_or_default();
    format!("{:016x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(manifest))
}

fn open(shared: &Shared, library: Library) -> Arc<Library> {
    shared.change(|session| {
        session.invalidate();
        session.library.insert(Arc::new(library)).clone()
    })
}

/// Takes in a change that was made elsewhere. A model that cannot be read leaves the last one in use.
pub fn refresh(shared: &Shared) {
    let (Some(folder), Ok(_turn)) = (&shared.model, shared.revising.try_lock()) else { return };
    let known = shared.session().library.clone();
    if known.is_some_and(|it| it.stamp != stamp(folder)) {
        Library::load(folder).into_iter().for_each(|library| drop(open(shared, library)));
    }
}

/// Makes a change, unless the model is no longer the one with the `expected` stamp.
pub fn change(shared: &Shared, change: Change, expected: Option<String>) -> Answer<(Arc<Library>, Revised)> {
    let folder = shared.model.as_ref().ok_or_else(|| Refusal::conflict("no library is open; give --model"))?;
    let _turn = shared.revising.lock().unwrap_or_else(PoisonError::into_inner);
    let known = shared.session().library.clone();
    // Read afresh, so that a revision made on the command line meanwhile is kept.
    let (revised, model, undone) = Model::change(folder, |model| {
        let (now, mut revised) = (stamp(folder), Revised::default());
        let mut undone = known.filter(|it| it.stamp == now).map(|it| it.undone.clone()).unwrap_or_default();
        match change {
            _ if expected.is_some_and(|it| it != now) => {
                return Ok(Err(Refusal::conflict(
                    "the library was changed elsewhere, so nothing was done; look at it again",
                )));
            }
            Change::Revise(revision) => (revised, undone) = (model.revise(&revision)?, Vec::new()),
            Change::Undo => {
                let before = model.clone();
                undone.push((model.undo()?, before));
            }
            Change::Redo => match undone.pop() {
                Some((_, before)) => *model = before,
                None => return Ok(Err(Refusal::conflict("there is nothing to redo"))),
            },
        }
        Ok(Ok((revised, model.clone(), undone)))
    })??;
    Ok((open(shared, Library { undone, ..Library::of(model, stamp(folder))? }), revised))
}
