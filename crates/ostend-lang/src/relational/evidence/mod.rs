//! Why a rule holds on a scene, or why it fails.

mod near_miss;
mod witnesses;
mod wording;

use ostend_scene::{BoundingBox, Scene, Schema};

use super::{Formula, Name, Prepared, TooMuchWork};
pub use near_miss::NearMiss;
use witnesses::Witnesses;

/// One clause of a rule that decides its answer on a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    /// The clause.
    pub clause: Formula,
    /// Whether it holds.
    pub holds: bool,
    /// The positions of the objects that make it true, or of all that break it. Each is followed by those that it
    /// involves. None where the cause is that no object fits.
    pub objects: Vec<usize>,
    /// Its points, if it is a cue of a score card.
    pub points: Option<i32>,
    /// The values of its two sides, if it is a comparison.
    pub amounts: Option<[f32; 2]>,
    /// If it fails for want of an object, the one that comes nearest.
    pub near_miss: Option<NearMiss>,
    /// The places of a layout that no part fills.
    pub vacancies: Vec<Vacancy>,
}

/// Where a part should be, and is not.
#[derive(Clone, Debug, PartialEq)]
pub struct Vacancy {
    /// The kind of part.
    pub kind: Name,
    /// Where its centre may lie in the image.
    pub bounds: BoundingBox,
}

/// A rule's answer on a scene, with its grounds.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// Whether the rule holds.
    pub holds: bool,
    /// The rule's clauses that give this answer.
    pub reasons: Vec<Reason>,
    /// The points that the rule needs, if it is a score card. The reasons are then the cues that hold.
    pub least: Option<i32>,
    /// If a card falls short, the cue with the most points that does not hold.
    pub lacking: Option<(i32, Formula)>,
}

/// The objects that make a rule true on a scene, or that break it.
pub fn evidence(rule: &Formula, schema: &Schema, scene: &Scene) -> Result<Evidence, TooMuchWork> {
    let holds = Prepared::new(rule, schema).holds(scene)?;
    let (clauses, least): (Vec<(Option<i32>, &Formula)>, _) = match rule {
        Formula::Card(cues, least) => (cues.iter().map(|(points, cue)| (Some(*points), cue)).collect(), Some(*least)),
        Formula::And(parts) | Formula::Or(parts) => (parts.iter().map(|part| (None, part)).collect(), None),
        _ => (vec![(None, rule)], None),
    };
    let mut found = Evidence { holds, reasons: Vec::new(), least, lacking: None };
    for (points, clause) in clauses {
        let (prepared, holds) = (Prepared::new(clause, schema), holds || least.is_some());
        let mut run = prepared.run(scene);
        if run.holds(&prepared.root) == holds {
            let Witnesses { objects, vacancies, .. } = Witnesses::of(&mut run, &prepared.root, holds);
            let amounts = Vec::from_iter(prepared.root.sides().map(|side| run.amount(side))).try_into().ok();
            let near_miss = if holds { None } else { NearMiss::of(clause, &prepared.root, &mut run) };
            let (clause, objects) = (clause.clone(), distinct(objects));
            found.reasons.push(Reason { clause, holds, objects, points, amounts, near_miss, vacancies });
        } else if let Some(points) =
            points.filter(|&it| !found.holds && it > found.lacking.as_ref().map_or(0, |it| it.0))
        {
            found.lacking = Some((points, clause.clone()));
        }
        run.finish(())?;
    }
    Ok(found)
}

impl Evidence {
    /// The objects of all the reasons, each once.
    pub fn objects(&self) -> Vec<usize> {
        Self::objects_of(&self.reasons)
    }

    /// The same for some reasons.
    pub fn objects_of<'a>(reasons: impl IntoIterator<Item = &'a Reason>) -> Vec<usize> {
        distinct(reasons.into_iter().flat_map(|reason| &reason.objects).copied().collect())
    }
}

fn distinct(mut objects: Vec<usize>) -> Vec<usize> {
    let mut seen = rustc_hash::FxHashSet::default();
    objects.retain(|&object| seen.insert(object));
    objects
}
