//! Score cards: "the points come to at least 2: 2 for an oven; 1 each for a sink and a cup".

use super::Writer;
use super::phrase::{Phrase, list};
use crate::relational::Cue;

impl Writer<'_> {
    pub(super) fn card(&self, cues: &[Cue], least: i32) -> Phrase {
        let clause = |cues: &[Cue]| {
            let points = if cues[0].0 < 0 { format!("minus {}", -cues[0].0) } else { cues[0].0.to_string() };
            let each = if cues.len() > 1 { " each" } else { "" };
            match cues.iter().map(|(_, cue)| self.present(cue, false)).collect::<Option<Vec<_>>>() {
                Some(things) => format!("{points}{each} for {}", super::listed(things, "and")),
                None => {
                    let cases = cues.iter().map(|(_, cue)| format!("if {}", self.operand(cue, false, cues.len() == 1)));
                    format!("{points}{each} {}", list(&cases.collect::<Vec<_>>(), "and"))
                }
            }
        };
        let clauses: Vec<String> = cues.chunk_by(|a, b| a.0 == b.0).map(clause).collect();
        Phrase::open(format!("the points come to at least {least}: {}", clauses.join("; ")))
    }
}
