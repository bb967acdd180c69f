//! One trial reduced to what its predictions need, so that a fit can evaluate it thousands of times.

use std::collections::BTreeMap;

use ostend_bayes::likelihood::Lapse;
use ostend_bayes::weights::normalise;

use super::{Scoring, Space, in_order, number};
use crate::geometry::{Census, FigureId, Kit, MAX_PARTS};
use crate::model::{Effort, Parameter, Parameters};
use crate::program::Form;
use crate::token::Stimulus;

/// The hypotheses that survive a trial's examples, and which of its probes each holds.
#[derive(Debug)]
pub(crate) struct Case {
    slots: usize,
    examples: usize,
    probes: usize,
    forms: Vec<Form>,
    /// The distinct priors, as shares of forms, and the distinct sizes. Each takes one logarithm an evaluation.
    priors: Vec<Vec<(usize, f64)>>,
    sizes: Vec<[u32; MAX_PARTS]>,
    survivors: Vec<Survivor>,
    /// The distinct sets of probes that the survivors hold.
    patterns: Vec<Vec<usize>>,
    /// For drawings: the distinct efforts, how many figures take each, and which each probe takes.
    efforts: Vec<Effort>,
    everything: Vec<(usize, u32)>,
    probe_efforts: Vec<usize>,
}

/// Hypotheses that no prediction can tell apart.
#[derive(Debug)]
struct Survivor {
    prior: usize,
    size: usize,
    pattern: usize,
    /// For drawings: how many of its figures take each effort.
    efforts: Vec<(usize, u32)>,
    log_count: f64,
}

impl Case {
    /// `drawn` says whether the probes are drawings, which need far more of each extension than answers do.
    pub fn new(
        kit: &Kit,
        census: &Census,
        space: &Space,
        examples: &[Stimulus],
        probes: &[FigureId],
        drawn: bool,
    ) -> Self {
        let (mut forms, mut priors, mut sizes, mut patterns, mut efforts) = Default::default();
        let figures = census.figures.iter().filter(|_| drawn);
        let effort_of: Vec<usize> =
            figures.map(|&figure| number(&mut efforts, Effort::new(kit, examples, figure))).collect();
        let tally = |figures: &mut dyn Iterator<Item = FigureId>| -> Vec<(usize, u32)> {
            let mut counts = vec![0; efforts.len()];
            figures.take_while(|_| drawn).for_each(|figure| counts[effort_of[figure as usize]] += 1);
            counts.into_iter().enumerate().filter(|&(_, count)| count > 0).collect()
        };
        let mut merged: BTreeMap<_, f64> = BTreeMap::new();
        let ids: Vec<_> = examples.iter().map(|example| census.id(&example.figure)).collect();
        for hypothesis in space.survivors(&ids) {
            let mut shares: BTreeMap<usize, f64> = BTreeMap::new();
            for source in &hypothesis.sources {
                *shares.entry(number(&mut forms, space.forms[source.form])).or_default() += source.share;
            }
            let shares: Vec<_> = shares.into_iter().map(|(form, share)| (form, share.to_bits())).collect();
            let held: Vec<_> =
                (0..probes.len()).filter(|&probe| hypothesis.extension.contains(probes[probe])).collect();
            let (prior, size) = (number(&mut priors, shares), number(&mut sizes, hypothesis.sizes));
            let key = (prior, size, number(&mut patterns, held), tally(&mut hypothesis.extension.iter()));
            *merged.entry(key).or_default() += 1.0;
        }
        let survivor = |((prior, size, pattern, efforts), count): (_, f64)| Survivor {
            prior,
            size,
            pattern,
            efforts,
            log_count: count.ln(),
        };
        let shares =
            |prior: Vec<(usize, u64)>| prior.into_iter().map(|(form, bits)| (form, f64::from_bits(bits))).collect();
        Self {
            slots: space.slots,
            examples: examples.len(),
            probes: probes.len(),
            forms: in_order(forms),
            priors: in_order(priors).into_iter().map(shares).collect(),
            sizes: in_order(sizes),
            survivors: merged.into_iter().map(survivor).collect(),
            patterns: in_order(patterns),
            everything: tally(&mut (0..census.figures.len() as FigureId)),
            probe_efforts: probes.iter().filter_map(|&probe| effort_of.get(probe as usize).copied()).collect(),
            efforts: in_order(efforts),
        }
    }

    /// For each probe, the posterior mass that holds it; `None` if no program covers the examples.
    pub fn memberships(&self, values: &Parameters) -> Option<Vec<f64>> {
        self.mass_on_probes(values, |_| 1.0)
    }

    /// For each probe, the chance that it is the figure drawn.
    pub fn drawing_chances(&self, values: &Parameters) -> Vec<f64> {
        let preferences: Vec<f64> = self.efforts.iter().map(|effort| effort.preference(values)).collect();
        let total = |counts: &[(usize, u32)]| {
            counts.iter().map(|&(effort, count)| preferences[effort] * f64::from(count)).sum::<f64>()
        };
        let lapse = Lapse { rate: 1.0 - values[Parameter::Alpha], guess: 1.0 / total(&self.everything) };
        let densities = self.mass_on_probes(values, |survivor| 1.0 / total(&survivor.efforts));
        let densities = densities.unwrap_or_else(|| vec![lapse.guess; self.probes]);
        let probes = densities.iter().zip(&self.probe_efforts);
        probes.map(|(&density, &effort)| lapse.apply(density) * preferences[effort]).collect()
    }

    fn mass_on_probes(&self, values: &Parameters, scale: impl Fn(&Survivor) -> f64) -> Option<Vec<f64>> {
        let scoring = Scoring::new(values, self.examples);
        let chances: Vec<f64> = self.forms.iter().map(|form| form.probability(values, self.slots)).collect();
        let prior = |shares: &Vec<(usize, f64)>| shares.iter().map(|&(form, share)| chances[form] * share).sum();
        let log_priors: Vec<f64> = self.priors.iter().map(|shares| scoring.log_prior(prior(shares))).collect();
        let log_likelihoods: Vec<f64> = self.sizes.iter().map(|&sizes| scoring.log_likelihood(sizes)).collect();
        let score =
            |survivor: &Survivor| log_priors[survivor.prior] + log_likelihoods[survivor.size] + survivor.log_count;
        let weights = normalise(&self.survivors.iter().map(score).collect::<Vec<_>>())?;
        let mut by_pattern = vec![0.0; self.patterns.len()];
        for (survivor, weight) in self.survivors.iter().zip(weights) {
            by_pattern[survivor.pattern] += weight * scale(survivor);
        }
        let mut by_probe = vec![0.0; self.probes];
        for (pattern, mass) in self.patterns.iter().zip(by_pattern) {
            pattern.iter().for_each(|&probe| by_probe[probe] += mass);
        }
        Some(by_probe)
    }
}
