//! A likeness: Gaussian-process regression on several ways of comparing photos, each weighed by the labels.

use super::class_means;
use super::matrix::{dot, inverse, times};

/// The share of the labels' variance that no view is expected to explain.
const NOISE: f64 = 0.03;
/// The concentration of the Dirichlet prior on the views' shares. Twenty labels say little of which view is best.
const CONCENTRATION: f64 = 20.0;
const STEPS: usize = 12;

/// One way of comparing the examples.
#[derive(Clone, Debug)]
pub struct View {
    /// The squared distance, or the like, from each example to each, row by row.
    pub distances: Vec<f64>,
    /// Its weight before any label is seen.
    pub prior: f64,
}

/// A score: `offset`, less each view's distance to each example times its coefficient. It is over 0 for `true`.
#[derive(Clone, Debug)]
pub struct Likeness {
    /// For each view, one for each example. They sum to 0.
    pub coefficients: Vec<Vec<f64>>,
    /// The constant.
    pub offset: f64,
    /// Each example's score, had its label not been known. The labels are at 1 and -1.
    pub held_out: Vec<f64>,
    /// The log of how much better it explains the labels than chance does.
    pub evidence: f64,
}

/// Views with the shares that the labels give them.
pub struct Blend<'a> {
    views: &'a [View],
    kernels: Kernels,
    /// Fitted to all the examples; then to all but those at even positions, and at odd ones.
    fits: [Fit; 3],
}

/// Each view as a centred covariance, then the noise's.
struct Kernels {
    size: usize,
    each: Vec<Vec<f64>>,
    /// What each view's distances were divided by.
    scales: Vec<f64>,
    prior: Vec<f64>,
}

struct Fit {
    shares: Vec<f64>,
    /// The inverse of the covariance, for labels of any mean.
    precision: Vec<f64>,
    log_determinant: f64,
}

impl<'a> Blend<'a> {
    /// Weighs the views by the labels of all `classes` at once. There are at least two examples.
    pub fn new(views: &'a [View], classes: &[Vec<bool>]) -> Self {
        let all: Vec<usize> = (0..classes[0].len()).collect();
        let kernels = Kernels::among(views, &all, all.len());
        let fit = |left_out: Option<usize>| {
            let kept: Vec<usize> = all.iter().copied().filter(|at| Some(at % 2) != left_out).collect();
            let targets: Vec<_> = classes.iter().map(|labels| targets(kept.iter().map(|&at| labels[at]))).collect();
            kernels.fit(Kernels::among(views, &kept, all.len()).shares(&targets))
        };
        let (whole, (even, odd)) = rayon::join(|| fit(None), || rayon::join(|| fit(Some(0)), || fit(Some(1))));
        Self { views, kernels, fits: [whole, even, odd] }
    }

    /// The likeness of the examples whose label is true.
    pub fn likeness(&self, labels: &[bool]) -> Likeness {
        let (size, targets) = (labels.len(), targets(labels.iter().copied()));
        let weights = [0, 1, 2].map(|fit| times(&self.fits[fit].precision, &targets));
        let left_out =
            |at: usize| targets[at] - weights[1 + at % 2][at] / self.fits[1 + at % 2].precision[at * (size + 1)];
        let held_out: Vec<f64> = (0..size).map(left_out).collect();
        let (mean, positives) = (targets.iter().sum::<f64>() / size as f64, labels.iter().filter(|&&it| it).count());
        let [no, yes] = class_means(&held_out, labels);
        // Half way between the labels' held-out means is noisy, so it is averaged with where the model expects that to be. A
        // label's only example cannot be held out, and the threshold then lies a little to its side of the mean.
        let is_lone = positives.min(size - positives) < 2;
        let threshold = if is_lone { 0.7 * mean } else { ((no + yes) / 2.0 + mean * (1.0 - (yes - no) / 2.0)) / 2.0 };

        let Fit { shares, log_determinant, .. } = &self.fits[0];
        let scaled = |(share, scale): (&f64, &f64)| Vec::from_iter(weights[0].iter().map(|it| it * share / scale));
        let coefficients: Vec<_> = shares.iter().zip(&self.kernels.scales).map(scaled).collect();
        let usual = |(view, own): (&View, &Vec<f64>)| times(&view.distances, own).iter().sum::<f64>() / size as f64;
        let offset = mean - threshold + self.views.iter().zip(&coefficients).map(usual).sum::<f64>();

        let squares: f64 = targets.iter().map(|it| (it - mean).powi(2)).sum();
        let fit = (size - 1) as f64 * (squares / dot(&targets, &weights[0])).ln() - log_determinant;
        let straying: f64 = self.kernels.prior.iter().zip(shares).map(|(prior, it)| prior * (prior / it).ln()).sum();
        let held_out = held_out.into_iter().map(|it| it - threshold).collect();
        Likeness { coefficients, offset, held_out, evidence: fit / 2.0 - CONCENTRATION * straying }
    }
}

fn targets(labels: impl Iterator<Item = bool>) -> Vec<f64> {
    labels.map(|label| if label { 1.0 } else { -1.0 }).collect()
}

impl Kernels {
    /// Those of some of `all` examples.
    fn among(views: &[View], kept: &[usize], all: usize) -> Self {
        let (size, total) = (kept.len(), views.iter().map(|view| view.prior).sum::<f64>());
        // Identical photos differ by rounding, which must not be blown up.
        let scale = |view: &View| (view.distances.iter().sum::<f64>() / (all * (all - 1)) as f64).max(1e-6);
        let scales: Vec<f64> = views.iter().map(scale).collect();
        let pairs = || (0..size).flat_map(|row| (0..size).map(move |column| (row, column)));
        let centred = |(view, scale): (&View, &f64)| {
            let distance = |row: usize, column: usize| view.distances[kept[row] * all + kept[column]] / scale;
            let means =
                Vec::from_iter((0..size).map(|row| (0..size).map(|it| distance(row, it)).sum::<f64>() / size as f64));
            let mean = means.iter().sum::<f64>() / size as f64;
            pairs().map(|(row, column)| means[row] + means[column] - mean - distance(row, column)).collect()
        };
        let noise = pairs().map(|(row, column)| f64::from(row == column) - 1.0 / size as f64).collect();
        let prior = views.iter().map(|view| (1.0 - NOISE) * view.prior / total).chain([NOISE]).collect();
        Self { size, each: views.iter().zip(&scales).map(centred).chain([noise]).collect(), scales, prior }
    }

    fn fit(&self, mut shares: Vec<f64>) -> Fit {
        // Centred kernels leave the labels' mean out, so it is put in for the inverse and taken out again.
        let of_mean = 1.0 / self.size as f64;
        loop {
            let mut covariance = vec![of_mean; self.size * self.size];
            for (kernel, share) in self.each.iter().zip(&shares) {
                covariance.iter_mut().zip(kernel).for_each(|(sum, it)| *sum += share * it);
            }
            if let Some((mut precision, log_determinant)) = inverse(&covariance, self.size) {
                precision.iter_mut().for_each(|it| *it -= of_mean);
                return Fit { shares, precision, log_determinant };
            }
            // Distances between sets of patches need not be Euclidean, and more noise mends that.
            shares[self.scales.len()] *= 2.0;
        }
    }

    /// The most probable shares, by MacKay's fixed point.
    fn shares(&self, targets: &[Vec<f64>]) -> Vec<f64> {
        let targets: Vec<_> = targets.iter().filter(|own| own.iter().any(|it| *it != own[0])).collect();
        let mut shares = self.prior.clone();
        for _ in 0..if targets.is_empty() { 0 } else { STEPS } {
            let Fit { precision, shares: used, .. } = self.fit(shares);
            // Each view should account for as much of the labels as it has room to.
            let mut accounted = vec![0.0; used.len()];
            for own in &targets {
                let weights = times(&precision, own);
                let scale = (self.size - 1) as f64 / dot(own, &weights);
                for (sum, kernel) in accounted.iter_mut().zip(&self.each) {
                    *sum += scale * dot(&weights, &times(kernel, &weights)).max(0.0);
                }
            }
            let next = |at: usize| {
                let room = targets.len() as f64 * dot(&precision, &self.each[at]).max(0.0);
                (used[at] * accounted[at] + 2.0 * CONCENTRATION * self.prior[at]) / (room + 2.0 * CONCENTRATION)
            };
            shares = (0..used.len()).map(next).collect();
            let total: f64 = shares.iter().sum();
            shares.iter_mut().for_each(|share| *share /= total);
        }
        shares
    }
}
