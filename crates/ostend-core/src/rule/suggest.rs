//! Choosing what to label next.

use ostend_bayes::rules;
use ostend_scene::{Scene, Schema, believed};

use serde::Serialize;

use super::seen::Seen;
use super::{Concept, Rule};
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
    /// Up to `count` scenes of the pool on which the rule and its rivals disagree, the most telling first. For a rule
    /// about whole photos, they are those that it is least sure of.
    pub fn suggest(&self, pool: &Dataset, count: usize, control: &Control) -> Result<Vec<Suggestion>> {
        self.check_names(pool, control)?;
        let Seen { schema, mut scenes, outcomes } = self.see(pool, control)?;
        let positions: Vec<usize> = (0..outcomes.len()).filter(|&at| outcomes[at].is_ok()).collect();
        if positions.len() < outcomes.len() {
            scenes = positions.iter().map(|&at| scenes[at].clone()).collect();
        }
        let mut all = Vec::new();
        for concept in &self.concepts {
            let scenes = believed((*scenes).into(), self.threshold(concept, pool));
            let found = match self.is_graded() {
                true => self.least_sure(concept, &schema, &scenes, count),
                false => rules::suggest(&concept.posterior(), &schema, &scenes, count),
            };
            let text = |rule: usize| concept.hypotheses[rule].program.to_string();
            all.extend(found.into_iter().map(|each| Suggestion {
                id: scenes[each.scene].id.clone(),
                position: positions[each.scene],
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

    fn least_sure(&self, concept: &Concept, schema: &Schema, scenes: &[Scene], count: usize) -> Vec<rules::Suggestion> {
        let each = |(at, scene)| {
            let (rules::Prediction { probability, .. }, answers) = self.grade(concept, schema, scene, 0.0);
            let [if_true, if_false] =
                [true, false].map(|label| answers.iter().position(|&it| it == label).unwrap_or(0));
            let bits = -[probability, 1.0 - probability].iter().map(|it| it * it.log2()).sum::<f64>();
            rules::Suggestion { scene: at, bits, probability, if_true, if_false }
        };
        let mut all: Vec<_> = scenes.iter().enumerate().map(each).collect();
        ostend_base::sort_by(&mut all, |a, b| b.bits.total_cmp(&a.bits));
        all.truncate(count);
        all
    }
}
