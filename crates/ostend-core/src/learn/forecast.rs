//! How well the rules of all classes will do together.

use ostend_bayes::rules::{Expectation, Record, fit_sharpness};

use crate::Expected;

/// What one concept's posterior says of its future.
pub(super) struct Forecast {
    pub alone: Expectation,
    /// For each example, its label, and the probability of `true` without the help of that label.
    pub labels: Vec<bool>,
    pub held_out: Vec<f64>,
    /// The balanced error that no example reveals.
    pub unseen_errors: f64,
    /// The log of how much better the labels are explained than by chance. It compares across readings of the images.
    pub evidence: f64,
}

/// How sharply the classes' probabilities compete; `None` for one concept.
pub(super) fn sharpness(concepts: &[Forecast]) -> Option<f32> {
    let [first, _, ..] = concepts else { return None };
    let example = |&at: &usize| {
        Some((concepts.iter().position(|it| it.labels[at])?, concepts.iter().map(|it| it.held_out[at]).collect()))
    };
    let positions: Vec<usize> = (0..first.labels.len()).collect();
    Some(fit_sharpness(&ostend_base::evenly(&positions, 1000).filter_map(example).collect::<Vec<_>>()) as f32)
}

/// With several classes, each example goes to the class that it is likeliest of when held out.
pub(super) fn together(concepts: &[Forecast]) -> Expected {
    if let [only] = concepts {
        return Expected::of(only.alone);
    }
    let record = |own: &Forecast| {
        let members = (0..own.labels.len()).filter(|&at| own.labels[at]);
        let wins = |&at: &usize| concepts.iter().filter(|other| other.held_out[at] >= own.held_out[at]).count() == 1;
        (members.clone().filter(wins).count() as u32, members.count() as u32)
    };
    let Record { accuracy, scenes } = Record::held_out(&concepts.iter().map(record).collect::<Vec<_>>());
    // A rule's balanced error is half its misses and half its false alarms, and each costs a class its answer.
    let unseen = (2.0 * concepts.iter().map(|it| it.unseen_errors).sum::<f64>() / concepts.len() as f64).min(0.5);
    let either = [0.0, 2.0 * unseen].map(|lost| (0.5, Record { accuracy: accuracy * (1.0 - lost), scenes }));
    Expected::of(Expectation::of(&either))
}
