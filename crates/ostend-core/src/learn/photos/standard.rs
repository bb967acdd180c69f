//! The checks of a photo against good ones: that it has no odd spot, and lacks nothing of theirs.

use ostend_base::evenly;
use ostend_bayes::photos::Spread;
use ostend_lang::relational::{Formula, Percept};
use ostend_scene::Label;
use rayon::prelude::*;

use super::accounts::{has_odd_spot, odd_jitter};
use crate::photos::{Memory, Specimen, worst};
use crate::{Control, Dataset, Error, Result};

/// The most good photos that are kept, at 0.9 MB each; and how many set the thresholds.
const MOST_KEPT: usize = 32;
const MOST_MEASURED: usize = 96;
/// How many standard deviations past the good photos' mean each threshold lies.
const ALLOWANCE: f64 = 2.0;
/// The log odds that one standard deviation is worth.
const SLOPE: f64 = 1.0;

pub(in crate::learn) struct Standard {
    pub checks: Vec<Formula>,
    /// The positions of the photos that fail against the others.
    pub failing: Vec<usize>,
    pub limit: Option<String>,
}

impl Standard {
    /// `memory` gains the photos and the slopes.
    pub fn of(good: &Dataset, allows: &dyn Fn(&str) -> bool, memory: &mut Memory, control: &Control) -> Result<Self> {
        let all = Vec::from_iter(0..good.len());
        let measured = Vec::from_iter(evenly(&all, MOST_MEASURED).copied());
        let seen =
            good.select(&measured).look(&good.sight(), control, &|_, photo| Ok(Specimen::of(&photo.looks()?)))?;
        let specimens = seen.into_iter().collect::<Result<Vec<_>, _>>().map_err(Error::input)?;
        let kept = Vec::from_iter(evenly(&all[..specimens.len()], MOST_KEPT).copied());
        let against_others = |at: usize| {
            let others = Vec::from_iter(kept.iter().filter(|&&it| it != at).map(|&it| &specimens[it]));
            let too_few =
                || Error::input(format!("{}: one photo cannot show how good ones vary; give a few more", good.name()));
            control.check().and_then(|()| specimens[at].blemishes(&others).ok_or_else(too_few))
        };
        let blemishes: Vec<_> = (0..specimens.len()).into_par_iter().map(against_others).collect::<Result<_>>()?;

        let (mut standard, label) =
            (Self { checks: Vec::new(), failing: Vec::new(), limit: None }, Label::Truth(true).to_string());
        for percept in [Percept::Odd(label.clone()), Percept::Missing(label)].into_iter().filter(|it| allows(it.word()))
        {
            let is_odd = matches!(percept, Percept::Odd(_));
            let values =
                Vec::from_iter(blemishes.iter().map(|it| f64::from(worst(if is_odd { &it.odd } else { &it.missing }))));
            let Spread { centre, deviation } = Spread::of(&values, odd_jitter(&values));
            let threshold = centre + ALLOWANCE * deviation;
            standard.checks.push(has_odd_spot(&percept, threshold).negated());
            standard
                .failing
                .extend(measured.iter().zip(values).filter(|(_, value)| *value > threshold).map(|(at, _)| at));
            memory.slopes.insert(percept.to_string(), (SLOPE / deviation) as f32);
        }
        standard.limit = (kept.len() < good.len()).then(|| {
            format!("Photos are compared with {MOST_KEPT} of the {} good ones, which is the limit.", good.len())
        });
        memory.standard = kept.into_iter().map(|at| specimens[at].clone()).collect();
        Ok(standard)
    }
}
