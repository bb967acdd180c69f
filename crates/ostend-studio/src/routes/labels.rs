//! Giving labels, and naming the classes that they are of.

use std::collections::BTreeMap;

use axum::Json;
use ostend::Label;
use serde::{Deserialize, Deserializer};
use serde_json::{Value, json};

use super::{position_of, revise};
use crate::choice::{Choice, check_classes, choices};
use crate::refusal::{Answer, Refusal};
use crate::session::Slot;
use crate::shared::Shared;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Labelling {
    id: String,
    #[serde(deserialize_with = "Option::deserialize")]
    label: Option<Choice>,
    /// If given, the label that the image must have now.
    #[serde(default, deserialize_with = "present")]
    expected: Option<Option<Choice>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Classes {
    /// None for yes and no.
    classes: Vec<String>,
    /// What becomes of labels, by their names so far: `true`, `false` or a class's.
    #[serde(default)]
    renamed: BTreeMap<String, Choice>,
}

/// Tells a field that is `null` from one that is absent.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<Choice>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

pub fn set(shared: &Shared, Labelling { id, label, expected }: Labelling) -> Answer<Json<Value>> {
    shared.change(|session| {
        let position = position_of(session, &id)?;
        session.refresh_labels()?;
        let previous = session.notebook.labels().get(&id).map(Choice::from);
        // A request whose answer was lost may come again.
        if expected.is_some_and(|expected| expected != previous && label != previous) {
            return Err(Refusal::conflict(format!("the label of {id} was changed elsewhere, so it stays")));
        }
        let (label, choices) = (label.map(Label::from), session.notebook.choices());
        match (&session.slots[position], &label) {
            (Slot::Broken(fault), Some(_)) => return Err(Refusal::invalid(fault)),
            (_, Some(label)) if !choices.contains(label) => {
                let choices = ostend_base::words::some_of(choices.iter().map(Label::to_string), 8);
                return Err(Refusal::invalid(format!("`{label}` is none of the labels, which are {choices}")));
            }
            _ => session.notebook.set_label(&id, label)?,
        }
        session.invalidate();
        Ok(Json(json!({ "revision": session.revision, "previous": previous })))
    })
}

pub fn set_classes(shared: &Shared, Classes { classes, renamed }: Classes) -> Answer<Json<Value>> {
    check_classes(&classes)?;
    revise(shared, |session| {
        session.refresh_labels()?;
        let (mut labels, choices) = (session.notebook.labels().clone(), choices(&classes));
        for label in labels.values_mut() {
            *label = renamed.get(&label.to_string()).cloned().map_or(label.clone(), Label::from);
            if !choices.contains(label) {
                return Err(Refusal::conflict(format!(
                    "some images are labelled `{label}`; label them otherwise first"
                )));
            }
        }
        // The labels may be saved though the classes are not.
        session.invalidate();
        session.forecasts.clear();
        Ok(session.notebook.set_classes(classes, labels)?)
    })
}
