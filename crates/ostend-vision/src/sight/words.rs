//! Phrases, and their places among SigLIP's embeddings.

use ostend_base::Control;

use super::checkpoints::key;
use super::memo::Finding;
use super::{Checkpoints, Directions, Sight};
use crate::Result;
use crate::error::refused;

const LIST: &str = include_str!("../../assets/words.txt");
/// The [`Directions`] of the list's phrases under the usual SigLIP, as `scripts/embed_words` makes them.
const EMBEDDED: &[u8] = include_bytes!("../../assets/words.bin");
/// How many phrases the model reads at once.
const BATCH: usize = 8;

/// The everyday things, states and places that Ostend proposes by itself.
pub fn everyday_phrases() -> impl Iterator<Item = &'static str> {
    LIST.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).flat_map(|line| line.split(", "))
}

/// Phrases, with a row of `directions` for each.
#[derive(Clone, Debug)]
pub struct Lexicon {
    /// The phrases.
    pub phrases: Vec<String>,
    /// Their embeddings.
    pub directions: Directions,
}

impl Sight {
    /// The embedding of any phrase. An everyday one needs no model.
    pub fn phrase(&self, phrase: &str, control: &Control) -> Result<Directions> {
        let width = EMBEDDED.len() / everyday_phrases().count();
        let bundled = everyday_phrases().position(|it| it == phrase).filter(|_| self.is_usual());
        let bundled = bundled.and_then(|at| Directions::from_bytes(width, EMBEDDED[at * width..][..width].to_vec()));
        bundled.map_or_else(|| self.recalled(&[phrase], control), Ok)
    }

    /// The user's phrases, then the everyday ones, but for any that is not `wanted`.
    pub fn lexicon(&self, own: &[String], wanted: &dyn Fn(&str) -> bool, control: &Control) -> Result<Lexicon> {
        let everyday: Vec<&str> = everyday_phrases().collect();
        let embedded =
            if self.is_usual() { EMBEDDED.to_vec() } else { self.recalled(&everyday, control)?.bytes().to_vec() };
        let (width, mut phrases, mut bytes) = (embedded.len() / everyday.len(), Vec::new(), Vec::new());
        for phrase in own.iter().filter(|it| wanted(it)) {
            bytes.extend_from_slice(self.phrase(phrase, control)?.bytes());
            phrases.push(phrase.clone());
        }
        for (&phrase, row) in everyday.iter().zip(embedded.chunks(width)) {
            if wanted(phrase) && !own.iter().any(|it| it == phrase) {
                bytes.extend_from_slice(row);
                phrases.push(phrase.to_owned());
            }
        }
        let directions =
            Directions::from_bytes(width, bytes).ok_or_else(|| refused("the model's embeddings differ in size"))?;
        Ok(Lexicon { phrases, directions })
    }

    /// The embeddings of phrases, from the model itself.
    pub fn embed(&self, phrases: &[&str], control: &Control) -> Result<Directions> {
        let (model, mut rows) = (self.models.siglip_text(control)?, Vec::new());
        for batch in phrases.chunks(BATCH) {
            control.check()?;
            rows.extend(model.embed(&Vec::from_iter(batch.iter().map(|phrase| format!("a photo of {phrase}"))))?);
            control.progress("reading words", rows.len() as u64, Some(phrases.len() as u64));
        }
        Ok(Directions::new(&rows.concat(), rows.first().map_or(1, Vec::len)))
    }

    fn recalled(&self, phrases: &[&str], control: &Control) -> Result<Directions> {
        let find = || Ok(Finding { lists: Vec::new(), directions: self.embed(phrases, control)? });
        let parts = ["phrases", &key(&self.checkpoints().siglip), &phrases.join("\n")];
        Ok(self.memo.recall(&parts, (0, true), control, &find)?.directions.clone())
    }

    fn is_usual(&self) -> bool {
        self.checkpoints().siglip == Checkpoints::default().siglip
    }
}
