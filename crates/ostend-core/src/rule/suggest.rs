//! Choosing what to label next.

use ostend_bayes::photos::{doubts, most_telling};
use ostend_bayes::rules;
use ostend_scene::{Scene, Schema, believed};

use serde::Serialize;

use super::seen::Seen;
use super::{Concept, Rule};
use crate::{Control, Dataset, Result};

/// How many photos are weighed as questions, and against how many others of the pool.
const WEIGHED: [usize; 2] = [96, 192];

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
    /// about whole photos, they are typical ones that it is unsure of.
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
                true if self.inspection.is_some() => self.least_sure(concept, &schema, &scenes, count),
                true => self.typical(concept, (&schema, &scenes), (pool, &positions), count, control)?,
                false => rules::suggest(&concept.posterior(), &schema, &scenes, count),
            };
            let text = |rule: usize| concept.hypotheses[rule].program.to_string();
            all.extend(found.into_iter().enumerate().map(|(rank, each)| {
                (
                    rank,
                    Suggestion {
                        id: scenes[each.scene].id.clone(),
                        position: positions[each.scene],
                        class: concept.class.clone(),
                        bits: each.bits,
                        probability: each.probability,
                        if_true: text(each.if_true),
                        if_false: text(each.if_false),
                    },
                )
            }));
        }
        self.definitions.check()?;
        let turn = |rank: usize| if self.is_graded() { rank } else { 0 };
        all.sort_by(|a, b| turn(a.0).cmp(&turn(b.0)).then(b.1.bits.total_cmp(&a.1.bits)));
        let mut seen = std::collections::HashSet::new();
        Ok(all.into_iter().map(|it| it.1).filter(|each| seen.insert(each.position)).take(count).collect())
    }

    /// Of the scenes at some positions of a pool, the doubtful ones that tell most of the others.
    fn typical(
        &self,
        concept: &Concept,
        (schema, scenes): (&Schema, &[Scene]),
        (pool, positions): (&Dataset, &[usize]),
        count: usize,
        control: &Control,
    ) -> Result<Vec<rules::Suggestion>> {
        let all = self.least_sure(concept, schema, scenes, usize::MAX);
        // With several classes, each should have as many examples as any other.
        let others = (self.concepts.len() - 1).max(1) as f64;
        let surplus = concept.hypotheses[0]
            .confusion
            .map_or(0.0, |it| f64::from(it.positives()) - f64::from(it.negatives()) / others);
        let log_odds =
            Vec::from_iter(all.iter().map(|it| (it.probability.max(1e-9) / (1.0 - it.probability).max(1e-9)).ln()));
        let mut all = Vec::from_iter(doubts(&log_odds, surplus).into_iter().zip(all));
        ostend_base::sort_by(&mut all, |a, b| b.0.total_cmp(&a.0));
        let (doubts, all): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let (unsure, others) = all.split_at(WEIGHED[0].min(all.len()));
        let compared = unsure.iter().chain(ostend_base::evenly(others, WEIGHED[1])).map(|it| positions[it.scene]);
        let covariances = self.photos.covariances(&pool.select(&Vec::from_iter(compared)), unsure.len(), control)?;
        let chosen = most_telling(&doubts[..unsure.len()], covariances, count);
        Ok(chosen.into_iter().map(|at| &unsure[at]).chain(others).take(count).cloned().collect())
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
