//! What the rule may use, what kind it is, and how it answers.

use axum::Json;
use ostend::OperatingPoint;
use ostend::options::Options;
use serde::Deserialize;
use serde_json::Value;

use super::revise;
use crate::notes::Notes;
use crate::refusal::{Answer, Refusal};
use crate::session::Session;
use crate::shared::Shared;

/// The most words, and the most names of objects.
const MOST_PHRASES: usize = 64;
const LONGEST_PHRASE: usize = 200;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forbidding {
    name: String,
    forbidden: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    /// One phrase, or several with commas.
    text: String,
    offered: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inspecting {
    inspect: bool,
}

fn edit(session: &mut Session, change: impl FnOnce(&mut Notes)) -> Answer<()> {
    session.notebook.edit(change)?;
    session.invalidate();
    Ok(())
}

pub fn forbid(shared: &Shared, Forbidding { name, forbidden }: Forbidding) -> Answer<Json<Value>> {
    revise(shared, |session| {
        if forbidden && !shared.learn_options(session).forbiddable(&session.scenes).contains(&name) {
            return Err(Refusal::invalid(format!("`{name}` is no attribute, value or word of a rule")));
        }
        edit(session, |notes| {
            notes.forbidden.remove(&name);
            notes.forbidden.extend(forbidden.then_some(name));
        })
    })
}

impl Offer {
    /// The list with these phrases, or without them.
    fn applied(&self, mut list: Vec<String>) -> Answer<Vec<String>> {
        let phrases = self.text.split(',').map(|it| Vec::from_iter(it.split_whitespace()).join(" "));
        for phrase in phrases.filter(|it| !it.is_empty()) {
            if phrase.len() > LONGEST_PHRASE || (self.offered && list.len() >= MOST_PHRASES) {
                return Err(Refusal::invalid(format!(
                    "there is room for {MOST_PHRASES} phrases of {LONGEST_PHRASE} letters"
                )));
            }
            list.retain(|it| it.to_lowercase() != phrase.to_lowercase());
            list.extend(self.offered.then_some(phrase));
        }
        Ok(list)
    }
}

pub fn offer(shared: &Shared, offer: Offer) -> Answer<Json<Value>> {
    revise(shared, |session| {
        let words = offer.applied(session.notebook.notes().words.clone())?;
        if offer.offered && !(0..session.slots.len()).any(|position| session.gallery.image(position).is_some()) {
            return Err(Refusal::conflict("a word needs images to look at, and there are none in the folder"));
        }
        edit(session, |notes| {
            notes.forbidden.retain(|name| !(offer.offered && offer.text.trim() == name));
            notes.words = words;
        })
    })
}

pub fn look_for(shared: &Shared, offer: Offer) -> Answer<Json<Value>> {
    revise(shared, |session| {
        let known =
            session.named_objects().ok_or_else(|| Refusal::conflict("objects are found by name only in photos"))?;
        let names = offer.applied(known.clone())?;
        session.notebook.edit(|notes| notes.names.clone_from(&names))?;
        if names != known {
            session.look_for(names);
        }
        Ok(())
    })
}

pub fn inspect(shared: &Shared, Inspecting { inspect }: Inspecting) -> Answer<Json<Value>> {
    revise(shared, |session| {
        if inspect && !session.notebook.notes().classes.is_empty() {
            return Err(Refusal::conflict(
                "a checklist tells good from bad, and there are classes; make them yes and no first",
            ));
        } else if shared.learning.inspect && !inspect {
            return Err(Refusal::conflict("the studio was started with --inspect; start it again without"));
        }
        session.forecasts.clear();
        edit(session, |notes| notes.inspect = inspect)
    })
}

/// The rule stays as it is, since this only turns its probabilities into answers.
pub fn set_point(shared: &Shared, point: OperatingPoint) -> Answer<Json<Value>> {
    point.check()?;
    revise(shared, |session| Ok(session.notebook.edit(|notes| notes.point = point)?))
}
