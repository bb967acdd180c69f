//! Faults that reading went on past, counted by kind.

use std::fmt;

const PLACES_KEPT: usize = 3;
const UNMENTIONED: &str = "images that the annotations never mention, left out";

/// One kind of fault, how often it came up, and where first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    /// What was found and what was done about it.
    pub what: &'static str,
    /// How many times.
    pub count: usize,
    /// The first few places.
    pub places: Vec<String>,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let more = if self.count > self.places.len() { "; ..." } else { "" };
        write!(f, "{}: {} ({}{more})", self.what, self.count, self.places.join("; "))
    }
}

/// The warnings about one input, in the order that each kind first came up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Warnings(Vec<Warning>);

impl Warnings {
    /// Counts one fault.
    pub fn note(&mut self, what: &'static str, place: impl fmt::Display) {
        let at = self.0.iter().position(|warning| warning.what == what).unwrap_or_else(|| {
            self.0.push(Warning { what, count: 0, places: Vec::new() });
            self.0.len() - 1
        });
        let warning = &mut self.0[at];
        warning.count += 1;
        if warning.places.len() < PLACES_KEPT {
            warning.places.push(place.to_string());
        }
    }

    /// Each kind of fault.
    pub fn iter(&self) -> impl Iterator<Item = &Warning> {
        self.0.iter()
    }

    /// Counts an image that is left out, since the annotations say nothing of it.
    pub(crate) fn note_unmentioned(&mut self, place: impl fmt::Display) {
        self.note(UNMENTIONED, place);
    }

    /// How many images were left out so.
    pub fn unmentioned(&self) -> usize {
        self.0.iter().filter(|it| it.what == UNMENTIONED).map(|it| it.count).sum()
    }

    /// Whether there was no fault.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
