//! The objects that give a statement its truth.

use ostend_scene::BoundingBox;

use super::Vacancy;
use crate::relational::prepared::Run;
use crate::relational::{Formula, Layout, Quantifier, Quantity, Range};

pub(super) struct Witnesses {
    pub objects: Vec<usize>,
    pub vacancies: Vec<Vacancy>,
    /// Whether the clause fails, so that each offender is wanted.
    is_broken: bool,
    /// Whether a binder lists all its objects. Inside another binder that would drown the one that matters.
    listing: bool,
}

impl Witnesses {
    pub fn of(run: &mut Run, clause: &Formula, truth: bool) -> Self {
        let mut witnesses = Self { objects: Vec::new(), vacancies: Vec::new(), is_broken: !truth, listing: true };
        witnesses.gather(run, clause, truth);
        witnesses
    }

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
                let mut from = 0;
                while let Some(object) =
                    run.find(*range, body, truth, from).filter(|_| from == 0 || (self.listing && self.is_broken))
                {
                    self.bound(run, &[object], body, truth);
                    from = object + 1;
                }
            }
            Formula::Quantified(Quantifier::Every, range, body) if self.listing => self.every(run, *range, body),
            Formula::Compare(..) => test.sides().for_each(|side| self.counted(run, side)),
            Formula::Matched(premise, body) if self.listing || !truth => {
                let wanted = run.matched(premise, body).into_iter().filter(|(_, own)| own.is_some() == truth);
                self.objects.extend(wanted.flat_map(|(object, own)| [object].into_iter().chain(own)));
            }

            Formula::Pairs(bodies) => {
                for (pair, body) in run.pairs(bodies).into_iter().flatten().zip(bodies) {
                    self.bound(run, &pair, body, true);
                }
            }
            Formula::Holds(feature, objects) => {
                feature.layout().into_iter().filter(|_| !truth).for_each(|layout| self.misplaced(run, layout));
                feature.body().into_iter().for_each(|body| run.calling(objects, |run| self.gather(run, body, truth)));
            }
            Formula::Card(cues, _) => {
                for (_, cue) in cues {
                    if run.holds(cue) {
                        self.gather(run, cue, true);
                    }
                }
            }
            Formula::Quantified(..) | Formula::Matched(..) | Formula::Constant(_) => {}
        }
    }

    fn every(&mut self, run: &mut Run, range: Range, body: &Formula) {
        let concerned = if let Formula::Implies(premise, _) = body { premise } else { &Formula::Constant(true) };
        for object in run.satisfying(range, concerned).collect::<Vec<_>>() {
            self.bound(run, &[object], body, true);
        }
    }

    fn misplaced(&mut self, run: &Run, layout: &Layout) {
        let fit = layout.fit(run.schema, run.scene);
        let Some(pose) = fit.pose else { return };
        for (places, filled) in layout.parts.iter().zip(&fit.filled) {
            let side = 2.0 * places.tolerance * pose.scale();
            for (&centre, _) in places.centres.iter().zip(filled).filter(|(_, part)| part.is_none()) {
                let bounds = BoundingBox::centred(pose.place(centre).into(), side, side);
                self.vacancies.push(Vacancy { kind: places.value.clone(), bounds });
            }
        }
        self.objects.extend(fit.strays);
    }

    fn counted(&mut self, run: &mut Run, side: &Quantity) {
        match side {
            Quantity::Arithmetic(_, operands) if self.listing => operands.iter().for_each(|it| self.counted(run, it)),
            Quantity::Aggregate(_, range, body, _) if self.listing => self.objects.extend(run.satisfying(*range, body)),
            Quantity::Count(range, body) => self.objects.extend(run.satisfying(*range, body)),
            Quantity::Group(feature, body) => self.objects.extend(run.group(feature, body)),
            _ => {}
        }
    }
}
