//! Choosing the figures that account for a blob at the least cost, which is measured as a length of contour.
//!
//! A greedy choice often takes a circle that follows parts of two figures. So each figure and each pair is then given
//! up in turn, and the gap filled again, for as long as that pays.

use super::figure::Figure;

/// What a basic figure and any other cost, in tolerances.
const PRICES: [f64; 2] = [14.0, 20.0];

/// A strip of bare area that is this many tolerances wide costs as much as an edge that no figure follows.
const STRIP: f64 = 6.0;

/// Bounds the work on a blob of very many figures.
const MAX_REVISED: usize = 12;

/// Points of contour and of the interior.
pub struct Samples {
    /// For each point of contour, how surely it is on an edge of this colour's own objects.
    pub weights: Vec<f64>,
    /// How many points the interior has.
    pub inside: usize,
    pub tolerance: f64,
    /// The length that a point of contour stands for.
    pub stride: f64,
    /// The area that a point of the interior stands for.
    pub cell: f64,
}

pub struct Candidate {
    pub figure: Figure,
    /// Points of contour, each with how well it fits.
    pub explains: Vec<(usize, f64)>,
    /// Points of the interior.
    pub covers: Vec<usize>,
}

pub struct Cover {
    pub figures: Vec<Figure>,
    /// The share of the contour that no figure's edge follows.
    pub unexplained: f64,
    /// The share of the area in no figure.
    pub uncovered: f64,
}

/// Some candidates, and what they leave.
struct Choice<'a> {
    chosen: Vec<&'a Candidate>,
    /// The best fit of each point of contour.
    fits: Vec<f64>,
    bare: Vec<bool>,
    /// How much less this costs than no figure at all.
    saving: f64,
}

impl Samples {
    pub fn cover(&self, candidates: &[Candidate]) -> Cover {
        let mut best = self.completed(&[], candidates);
        while let Some(better) = self.revised(&best, candidates) {
            best = better;
        }
        // What is left of an edge shared with an unexplained region may well be that region's.
        let open = self.weights.iter().zip(&best.fits).filter(|&(&weight, &fit)| weight == 1.0 && fit == 0.0);
        Cover {
            figures: best.chosen.iter().map(|it| it.figure).collect(),
            unexplained: open.count() as f64 / self.weights.iter().sum::<f64>().max(1.0),
            uncovered: best.bare.iter().filter(|&&bare| bare).count() as f64 / self.inside as f64,
        }
    }

    fn revised<'a>(&self, old: &Choice<'a>, candidates: &'a [Candidate]) -> Option<Choice<'a>> {
        let count = old.chosen.len().min(MAX_REVISED);
        let pairs = (0..count).flat_map(|gap| (gap..count).map(move |second| [second - gap, second]));
        let tried = pairs.map(|given_up| {
            let kept = old.chosen.iter().enumerate().filter(|(at, _)| !given_up.contains(at));
            self.completed(&kept.map(|(_, &it)| it).collect::<Vec<_>>(), candidates)
        });
        tried.into_iter().find(|new| new.saving > old.saving + 0.1)
    }

    /// `kept`, and then the candidate that saves most while any does.
    fn completed<'a>(&self, kept: &[&'a Candidate], candidates: &'a [Candidate]) -> Choice<'a> {
        let (fits, bare) = (vec![0.0; self.weights.len()], vec![true; self.inside]);
        let mut choice = Choice { chosen: Vec::new(), fits, bare, saving: 0.0 };
        kept.iter().for_each(|it| self.add(&mut choice, it));
        loop {
            let savings = candidates.iter().map(|it| (self.saving(&choice, it), it));
            match savings.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((saving, best)) if saving > 0.0 || choice.chosen.is_empty() => self.add(&mut choice, best),
                _ => return choice,
            }
        }
    }

    fn add<'a>(&self, choice: &mut Choice<'a>, candidate: &'a Candidate) {
        choice.saving += self.saving(choice, candidate);
        candidate.explains.iter().for_each(|&(at, fit)| choice.fits[at] = choice.fits[at].max(fit));
        candidate.covers.iter().for_each(|&at| choice.bare[at] = false);
        choice.chosen.push(candidate);
    }

    fn saving(&self, choice: &Choice<'_>, Candidate { figure, explains, covers }: &Candidate) -> f64 {
        let gains = explains.iter().map(|&(at, fit)| self.weights[at] * (fit - choice.fits[at]).max(0.0));
        let area = self.cell * covers.iter().filter(|&&at| choice.bare[at]).count() as f64;
        // Of two figures that account for the same, the smaller assumes less.
        let price = self.tolerance * PRICES[usize::from(!figure.form.is_basic())] + 0.1 * figure.area().sqrt();
        self.stride * gains.sum::<f64>() + area / (STRIP * self.tolerance) - price
    }
}
