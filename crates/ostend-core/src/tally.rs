//! Counting predictions against labels.

use std::collections::BTreeMap;
use std::fmt;

use ostend_scene::Label;

use crate::rule::{UNSURE, find_label, fit};
use crate::{Confusion, Dataset, Prediction, Rule};

/// How many scenes got each label, and how that stands to the labels that they came with.
#[derive(Clone, Debug)]
pub struct Tally {
    labels: Vec<Label>,
    /// How often each of `labels` was predicted.
    predicted: Vec<u64>,
    failed: u64,
    unsure: u64,
    unreadable: u64,
    pub(crate) left_out: u64,
    /// For each given label, how many scenes got it and how many had it.
    recalls: BTreeMap<Label, (u64, u64)>,
    /// The counts of (given, predicted) where they differ.
    mistakes: BTreeMap<(Label, Label), u64>,
}

impl Tally {
    /// An empty tally for the labels that `rule` gives.
    pub fn new(rule: &Rule) -> Self {
        let labels = rule.labels();
        Self {
            predicted: vec![0; labels.len()],
            labels,
            failed: 0,
            unsure: 0,
            unreadable: 0,
            left_out: 0,
            recalls: BTreeMap::new(),
            mistakes: BTreeMap::new(),
        }
    }

    /// How many of the scenes with no answer are of images that could not be read.
    pub fn unreadable(&self) -> u64 {
        self.unreadable
    }

    /// How many images were not classified at all, because the annotations never mention them.
    pub fn left_out(&self) -> u64 {
        self.left_out
    }

    /// Counts the predictions for these scenes. A scene on which the rule failed counts as a wrong answer, and one that
    /// is set aside as neither right nor wrong.
    pub fn add(&mut self, dataset: &Dataset, predictions: &[Prediction]) {
        self.unreadable += (dataset.len() - dataset.readable().len()) as u64;
        for (given, prediction) in dataset.labels().iter().zip(predictions) {
            if prediction.unsure {
                self.unsure += 1;
                continue;
            }
            match prediction.label.as_ref().and_then(|label| find_label(&self.labels, label)) {
                Some(position) => self.predicted[position] += 1,
                None => self.failed += 1,
            }
            let Some(given) = given else { continue };
            let given = find_label(&self.labels, given).map_or(given, |position| &self.labels[position]);
            let (right, all) = self.recalls.entry(given.clone()).or_default();
            *all += 1;
            match &prediction.label {
                Some(label) if label == given => *right += 1,
                Some(label) => *self.mistakes.entry((given.clone(), label.clone())).or_default() += 1,
                None => {}
            }
        }
    }

    /// How many scenes there were.
    pub fn scenes(&self) -> u64 {
        self.predicted.iter().sum::<u64>() + self.failed + self.unsure
    }

    /// How many scenes got this label.
    pub fn count(&self, label: &Label) -> u64 {
        find_label(&self.labels, label).map_or(0, |position| self.predicted[position])
    }

    /// How many scenes were set aside.
    pub fn unsure(&self) -> u64 {
        self.unsure
    }

    /// On how many scenes the rule failed.
    pub fn failed(&self) -> u64 {
        self.failed
    }

    /// How many scenes came with a label.
    pub fn labelled(&self) -> u64 {
        self.recalls.values().map(|(_, all)| all).sum()
    }

    /// The mean share of right answers over the given labels, from 0 to 1; `None` if there were none.
    pub fn balanced_accuracy(&self) -> Option<f64> {
        let recalls = self.recalls.values().map(|&(right, all)| right as f64 / all as f64);
        (!self.recalls.is_empty()).then(|| recalls.sum::<f64>() / self.recalls.len() as f64)
    }

    /// The four counts, if some scenes were labelled and all labels are truths.
    pub fn confusion(&self) -> Option<Confusion> {
        let is_truth = |label: &Label| matches!(label, Label::Truth(_));
        let counts = |truth| {
            let (right, all) = self.recalls.get(&Label::Truth(truth)).copied().unwrap_or_default();
            (right as u32, (all - right) as u32)
        };
        let ((true_positives, false_negatives), (true_negatives, false_positives)) = (counts(true), counts(false));
        let are_truths = !self.recalls.is_empty() && self.labels.iter().chain(self.recalls.keys()).all(is_truth);
        are_truths.then_some(Confusion { true_positives, false_positives, false_negatives, true_negatives })
    }

    /// Whether scenes came with labels, none of which the rule can give.
    pub(crate) fn has_only_foreign_labels(&self) -> bool {
        !self.recalls.is_empty() && !self.recalls.keys().any(|label| self.labels.contains(label))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = self.labels.iter().zip(&self.predicted).map(|(label, count)| format!("{count} {label}"));
        let unsure = (self.unsure > 0).then(|| format!("{} {UNSURE}", self.unsure));
        let failed = (self.failed > 0).then(|| format!("{} with no answer", self.failed));
        let scenes = ostend_base::words::counted(self.scenes() as usize, "scene");
        write!(f, "{scenes}: {}", counts.chain(unsure).chain(failed).collect::<Vec<_>>().join(", "))?;
        let Some(accuracy) = self.balanced_accuracy().filter(|_| !self.has_only_foreign_labels()) else {
            return Ok(());
        };
        if let Some(confusion) = self.confusion() {
            write!(f, "\n{}", fit(&confusion))?;
        } else {
            for (label, (right, all)) in &self.recalls {
                write!(f, "\n{label}: {right} of {all} right")?;
                for ((_, predicted), count) in self.mistakes.iter().filter(|((given, _), _)| given == label) {
                    write!(f, ", {count} taken for {predicted}")?;
                }
            }
        }
        write!(f, "\nbalanced accuracy {:.1}", 100.0 * accuracy)
    }
}
