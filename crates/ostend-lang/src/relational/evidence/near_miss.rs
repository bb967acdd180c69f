//! The object that comes nearest to making a false clause true.

use crate::relational::prepared::Run;
use crate::relational::{Comparison, Formula, Quantifier, Quantity};

/// An object that meets some of what a clause asks for, and not all.
#[derive(Clone, Debug, PartialEq)]
pub struct NearMiss {
    /// Its position.
    pub object: usize,
    /// The statements about it that fail, each with the number that it has if that is what falls short.
    pub lacks: Vec<(Formula, Option<f32>)>,
}

impl NearMiss {
    /// `prepared` is the clause as `run` takes it.
    pub(super) fn of(clause: &Formula, prepared: &Formula, run: &mut Run) -> Option<Self> {
        let (written, tests) = (wanted(clause)?, wanted(prepared)?);
        let mut best: Option<(_, Self)> = None;
        for object in 0..run.scene.objects.len() {
            let (mut lacks, mut shortfall) = (Vec::new(), 0.0);
            let passes = run.with(&[object], |run| Vec::from_iter(tests.iter().map(|test| run.holds(test))));
            for at in (0..tests.len()).filter(|&at| !passes[at]) {
                let amounts = run.with(&[object], |run| against_bound(&written[at], &tests[at], run));
                shortfall +=
                    amounts.map_or(1.0, |[has, bound]| (has - bound).abs() / (has.abs() + bound.abs() + f32::EPSILON));
                lacks.push((written[at].clone(), amounts.map(|[has, _]| has)));
            }
            // The first statement is usually the object's kind, and a thing of another kind is no near miss.
            let distance = (!passes[0], lacks.len(), shortfall);
            if (1..tests.len()).contains(&lacks.len()) && best.as_ref().is_none_or(|(least, _)| distance < *least) {
                best = Some((distance, Self { object, lacks }));
            }
        }
        best.map(|(_, near_miss)| near_miss)
    }
}

/// The several statements that a clause wants some object, or more objects, to satisfy.
fn wanted(clause: &Formula) -> Option<&[Formula]> {
    let body = match clause {
        Formula::Quantified(Quantifier::Some, _, body) => body,
        Formula::Compare(Comparison::AtLeast | Comparison::Greater, Quantity::Count(_, body), _) => body,
        _ => return None,
    };
    if let Formula::And(parts) = &**body { Some(parts) } else { None }
}

/// The number that an object has and its bound, if the statement is a threshold.
fn against_bound(written: &Formula, test: &Formula, run: &mut Run) -> Option<[f32; 2]> {
    let (Formula::Compare(_, _, Quantity::Number(bound)), Formula::Compare(_, measure, _)) = (written, test) else {
        return None;
    };
    Some([run.amount(measure), *bound]).filter(|[has, _]| has.is_finite())
}
