//! Choosing what to label next.

use ostend_bayes::rules;
use ostend_scene::{Scene, Schema};
use serde::Serialize;

use super::{Concept, Rule};
use crate::input::believed;
use crate::{Control, Dataset, Result};

/// A scene whose label would tell much.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// Its id.
    pub id: String,
    /// Its position in the pool.
    pub position: usize,
    /// With several classes, the one whose rule it would settle; `true` then means that it is of this class.
    pub class: Option<String>,
    /// What its label is expected to tell, in bits.
    pub bits: f64,
    /// The posterior probability of `true`.
    pub probability: f64,
    /// The most probable rule that a label of `true` would leave standing.
    pub if_true: String,
    /// The same for a label of `false`.
    pub if_false: String,
}

impl Rule {
    /// Up to `count` scenes of the pool on which the rule and its rivals disagree, the most telling first.
    pub fn suggest(&self, pool: &Dataset, count: usize, control: &Control) -> Result<Vec<Suggestion>> {
        self.check_names(pool, control)?;
        let (schema, scenes) = self.restate(pool.schema(), pool.scenes());
        let mut all = Vec::new();
        for concept in &self.concepts {
            let scenes = believed((*scenes).into(), self.threshold(concept, pool));
            let found = match concept.posterior() {
                Some(posterior) => rules::suggest(&posterior, &schema, &scenes, count),
                None => most_disputed(concept, &schema, &scenes),
            };
            let text = |rule: usize| concept.hypotheses[rule].program.to_string();
            all.extend(found.into_iter().map(|each| Suggestion {
                id: scenes[each.scene].id.clone(),
                position: each.scene,
                class: concept.class.clone(),
                bits: each.bits,
                probability: each.probability,
                if_true: text(each.if_true),
                if_false: text(each.if_false),
            }));
        }
        self.definitions.check()?;
        all.sort_by(|a, b| b.bits.total_cmp(&a.bits));
        let mut seen = std::collections::HashSet::new();
        Ok(all.into_iter().filter(|each| seen.insert(each.position)).take(count).collect())
    }
}

/// For programs that are not formulas: each scene on which they disagree, with the entropy of its label.
fn most_disputed(concept: &Concept, schema: &Schema, scenes: &[Scene]) -> Vec<rules::Suggestion> {
    let runners: Vec<_> = concept.hypotheses.iter().map(|each| each.program.prepare(schema)).collect();
    let suggest = |(scene, answer): (usize, Result<(bool, f64), String>)| {
        let probability = answer.ok()?.1;
        let first_to_say = |label| runners.iter().position(|runner| runner.holds(&scenes[scene]).ok() == Some(label));
        let bits: f64 = [probability, 1.0 - probability].iter().map(|share| -share * share.log2()).sum();
        (bits > 0.0).then_some(())?;
        Some(rules::Suggestion {
            scene,
            bits,
            probability,
            if_true: first_to_say(true)?,
            if_false: first_to_say(false)?,
        })
    };
    concept.answer_in_turn(schema, scenes).into_iter().enumerate().filter_map(suggest).collect()
}
