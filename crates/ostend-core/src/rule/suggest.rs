//! Choosing what to label next.

use ostend_bayes::rules;
use ostend_scene::believed;

use serde::Serialize;

use super::Rule;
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
        let (schema, scenes) = self.restate(pool.detailed_schema(), pool.detailed_scenes());
        let mut all = Vec::new();
        for concept in &self.concepts {
            let scenes = believed((*scenes).into(), self.threshold(concept, pool));
            let found = rules::suggest(&concept.posterior(), &schema, &scenes, count);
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
