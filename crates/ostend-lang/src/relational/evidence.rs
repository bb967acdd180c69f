//! Why a rule holds on a scene, or why it fails.

use ostend_scene::{Scene, Schema};

use super::prepared::Run;
use super::{English, Formula, Prepared, Quantifier, Quantity, Range, TooMuchWork};

/// One clause of a rule that decides its answer on a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    /// The clause.
    pub clause: Formula,
    /// Whether it holds.
    pub holds: bool,
    /// The positions of the objects that make it true or that break it, the outermost binder's first. None where the
    /// cause is that no object fits.
    pub objects: Vec<usize>,
    /// Its points, if it is a cue of a score card.
    pub points: Option<i32>,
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
}

/// The objects that make a rule true on a scene, or that break it.
pub fn evidence(rule: &Formula, schema: &Schema, scene: &Scene) -> Result<Evidence, TooMuchWork> {
    let holds = Prepared::new(rule, schema).holds(scene)?;
    let (clauses, least): (Vec<(Option<i32>, &Formula)>, _) = match rule {
        Formula::Card(cues, least) => (cues.iter().map(|(points, cue)| (Some(*points), cue)).collect(), Some(*least)),
        Formula::And(parts) | Formula::Or(parts) => (parts.iter().map(|part| (None, part)).collect(), None),
        _ => (vec![(None, rule)], None),
    };
    let mut reasons = Vec::new();
    for (points, clause) in clauses {
        let (prepared, holds) = (Prepared::new(clause, schema), holds || least.is_some());
        let (mut run, mut witnesses) = (prepared.run(scene), Witnesses { objects: Vec::new(), listing: true });
        if run.holds(&prepared.root) == holds {
            witnesses.gather(&mut run, &prepared.root, holds);
            reasons.push(Reason { clause: clause.clone(), holds, objects: distinct(witnesses.objects), points });
        }
        run.finish(())?;
    }
    Ok(Evidence { holds, reasons, least })
}

fn distinct(mut objects: Vec<usize>) -> Vec<usize> {
    let mut seen = rustc_hash::FxHashSet::default();
    objects.retain(|&object| seen.insert(object));
    objects
}

/// How many objects [`Evidence::describe`] names for one clause.
const NAMED: usize = 6;

impl Evidence {
    /// The objects of all the reasons, each once.
    pub fn objects(&self) -> Vec<usize> {
        distinct(self.reasons.iter().flat_map(|reason| &reason.objects).copied().collect())
    }

    /// One line, such as `"every person overlaps a helmet" is broken by the person at (40, 80)`.
    pub fn describe(&self, english: &English, schema: &Schema, scene: &Scene) -> String {
        if let Some(least) = self.least {
            let total: i32 = self.reasons.iter().filter_map(|reason| reason.points).sum();
            let cue = |it: &Reason| format!("; {:+} as {}", it.points.unwrap_or(0), english.clause(&it.clause));
            return format!("it scores {total}, and needs {least}{}", self.reasons.iter().map(cue).collect::<String>());
        }
        let describe = |reason: &Reason| {
            let shown = reason.objects.iter().take(NAMED).map(|&object| english.object(schema, &scene.objects[object]));
            let more = (reason.objects.len() > NAMED).then(|| format!("{} more", reason.objects.len() - NAMED));
            let objects = super::english::list(&shown.chain(more).collect::<Vec<_>>(), "and");
            let is_count = matches!(reason.clause, Formula::Compare(..));
            let verdict = match (reason.holds, reason.objects.is_empty()) {
                (true, true) => "holds".to_owned(),
                (true, false) => format!("holds: {objects}"),
                (false, true) => "does not hold".to_owned(),
                (false, false) if is_count => format!("does not hold; counted: {objects}"),
                (false, false) => format!("is broken by {objects}"),
            };
            format!("\"{}\" {verdict}", english.clause(&reason.clause))
        };
        self.reasons.iter().map(describe).collect::<Vec<_>>().join("; ")
    }
}

struct Witnesses {
    objects: Vec<usize>,
    /// Whether an `every` that holds lists its objects. Inside another binder that would drown the one that matters.
    listing: bool,
}

impl Witnesses {
    fn bound(&mut self, run: &mut Run, objects: &[usize], body: &Formula, truth: bool) {
        self.objects.extend(objects);
        let outer = std::mem::replace(&mut self.listing, false);
        run.with(objects, |run| self.gather(run, body, truth));
        self.listing = outer;
    }

    /// Adds the objects that give `test` its known truth.
    fn gather(&mut self, run: &mut Run, test: &Formula, truth: bool) {
        match test {
            Formula::Not(inner) => self.gather(run, inner, !truth),
            Formula::And(parts) | Formula::Or(parts) => {
                let one_decides = matches!(test, Formula::Or(_)) == truth;
                match one_decides {
                    true => parts.iter().find(|part| run.holds(part) == truth).map_or(&[][..], std::slice::from_ref),
                    false => parts,
                }
                .iter()
                .for_each(|part| self.gather(run, part, truth));
            }
            Formula::Implies(premise, conclusion) => {
                let applies = run.holds(premise);
                self.gather(run, premise, applies);
                if applies {
                    self.gather(run, conclusion, truth);
                }
            }
            Formula::Quantified(quantifier, range, body) if (*quantifier == Quantifier::Some) == truth => {
                if let Some(object) = run.find(*range, body, truth, 0) {
                    self.bound(run, &[object], body, truth);
                }
            }
            Formula::Quantified(Quantifier::Every, range, body) if self.listing => self.every(run, *range, body),
            Formula::Compare(_, left, right) => [left, right].into_iter().for_each(|side| self.counted(run, side)),
            Formula::Pairs(bodies) => {
                for (pair, body) in run.pairs(bodies).into_iter().flatten().zip(bodies) {
                    self.bound(run, &pair, body, true);
                }
            }
            Formula::Holds(feature, objects) => {
                feature.body().into_iter().for_each(|body| run.calling(objects, |run| self.gather(run, body, truth)));
            }
            Formula::Card(cues, _) => {
                for (_, cue) in cues {
                    if run.holds(cue) {
                        self.gather(run, cue, true);
                    }
                }
            }
            Formula::Quantified(..) | Formula::Constant(_) => {}
        }
    }

    fn every(&mut self, run: &mut Run, range: Range, body: &Formula) {
        let concerned = if let Formula::Implies(premise, _) = body { premise } else { &Formula::Constant(true) };
        for object in run.satisfying(range, concerned).collect::<Vec<_>>() {
            self.bound(run, &[object], body, true);
        }
    }

    fn counted(&mut self, run: &mut Run, side: &Quantity) {
        match side {
            Quantity::Count(range, body) => self.objects.extend(run.satisfying(*range, body)),
            Quantity::Group(feature, body) => self.objects.extend(run.group(feature, body)),
            _ => {}
        }
    }
}
