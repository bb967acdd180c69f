//! Tokens such as `AB1+90`, and the figures that they name.

mod numbering;

use std::fmt;

use crate::error::excerpt;
use crate::geometry::{Figure, MAX_PARTS, letter};
use crate::{Error, Result};

/// A figure's name: its primitives, how each after the first is attached, and the turn of the whole.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Token {
    pub slots: Vec<u8>,
    /// One fewer than the slots, counted from 0.
    pub attachments: Vec<usize>,
    pub turns: u8,
}

impl Token {
    /// Reads `text`, whose attachment numbers count from `origin`. Letter case and spaces do not matter.
    pub fn parse(text: &str, origin: usize) -> Result<Self> {
        let malformed = || fault(text, "is not a figure; write one like A+0, AB1+90 or AA0C3+270");
        let tidy = text.to_ascii_uppercase().replace(char::is_whitespace, "");
        let (mut rest, angle) = tidy.split_once('+').ok_or_else(malformed)?;
        let mut token = Self { slots: Vec::new(), attachments: Vec::new(), turns: 0 };
        while token.slots.is_empty() || !rest.is_empty() {
            let slot = rest.bytes().next().filter(u8::is_ascii_uppercase).ok_or_else(malformed)? - b'A';
            let digits = rest[1..].bytes().take_while(u8::is_ascii_digit).count();
            if token.slots.is_empty() != (digits == 0) {
                return Err(malformed());
            }
            if digits > 0 {
                // A number too long to hold is past the end of any list, which the caller reports.
                let number = rest[1..=digits].parse().unwrap_or(usize::MAX).checked_sub(origin);
                token
                    .attachments
                    .push(number.ok_or_else(|| fault(text, "has attachment 0, but here they count from 1"))?);
            }
            if token.slots.len() == MAX_PARTS {
                return Err(fault(text, format!("has over {MAX_PARTS} parts, the most in a figure")));
            }
            token.slots.push(slot);
            rest = &rest[1 + digits..];
        }
        let turns = ["0", "90", "180", "270"].iter().position(|&known| known == angle);
        token.turns = turns.ok_or_else(|| fault(text, "has an unknown angle; use +0, +90, +180 or +270"))? as u8;
        Ok(token)
    }

    /// The token without its angle, which names a shape.
    pub fn shape_name(&self) -> String {
        let joined =
            self.slots[1..].iter().zip(&self.attachments).map(|(&slot, number)| format!("{}{number}", letter(slot)));
        std::iter::once(letter(self.slots[0]).to_string()).chain(joined).collect()
    }

    pub fn degrees(&self) -> u32 {
        90 * u32::from(self.turns)
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.shape_name(), self.degrees())
    }
}

/// A figure as an experimenter wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stimulus {
    pub token: Token,
    pub figure: Figure,
    /// Whether the token joins standard primitives by a number that the published lists lack.
    pub unpublished: bool,
}

impl Stimulus {
    /// What to tell a user whose tokens may come from the original experiment's software: one warning or none.
    pub fn warnings<'a>(stimuli: impl IntoIterator<Item = &'a Self>) -> Vec<String> {
        let unpublished = stimuli.into_iter().filter(|stimulus| stimulus.unpublished);
        let mut shapes: Vec<String> = unpublished.map(|stimulus| stimulus.token.shape_name()).collect();
        shapes.sort_unstable();
        shapes.dedup();
        let named = excerpt(&shapes.join(", "));
        let warning = format!("the published attachment lists lack {named}, so Ostend's own numbering is used");
        shapes.first().map(|_| warning).into_iter().collect()
    }
}

fn fault(text: &str, cause: impl Into<String>) -> Error {
    Error::Token { token: excerpt(text), cause: cause.into() }
}
