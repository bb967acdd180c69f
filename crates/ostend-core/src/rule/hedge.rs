//! What else may be true than a rule or its rivals, and how well the rule will do.

use std::fmt;

use ostend_bayes::rules::{self, Expectation, Tariff};
use ostend_lang::Program;
use serde::{Deserialize, Serialize};

use super::exact::number;

/// The balanced accuracy to expect on new scenes like the examples, from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Expected {
    /// The best guess.
    #[serde(rename = "expected_accuracy", deserialize_with = "number")]
    pub accuracy: f64,
    /// On a hundred new scenes, the accuracy is under this one time in twenty.
    #[serde(rename = "expected_low", deserialize_with = "number")]
    pub low: f64,
    /// And over this as seldom.
    #[serde(rename = "expected_high", deserialize_with = "number")]
    pub high: f64,
}

impl Expected {
    pub(crate) fn of(Expectation { accuracy, low, high }: Expectation) -> Self {
        Self { accuracy: (1000.0 * accuracy).round() / 10.0, low: (100.0 * low).round(), high: (100.0 * high).round() }
    }
}

/// Such as "about 85% right on new images (75 to 92)".
impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "about {:.0}% right on new images ({} to {})", self.accuracy.min(99.0), self.low, self.high)
    }
}

/// [`rules::Hedge`] as a file holds it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hedge<P = Program> {
    #[serde(deserialize_with = "number")]
    pub missed: f64,
    #[serde(deserialize_with = "number")]
    pub false_alarms: f64,
    #[serde(deserialize_with = "number")]
    pub unexplained: f64,
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    pub cues: Option<Cues<P>>,
}

/// A sum of weak cues, with its probability.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cues<P> {
    pub card: P,
    #[serde(deserialize_with = "number")]
    pub probability: f64,
    #[serde(deserialize_with = "number")]
    pub offset: f64,
    #[serde(deserialize_with = "number")]
    pub slope: f64,
}

impl Hedge {
    pub fn of(rules::Hedge { errors: [missed, false_alarms], unexplained, cues }: rules::Hedge) -> Self {
        let stored = |(probability, Tariff { card, offset, slope })| Cues {
            card: Program::Relational(card),
            probability,
            offset,
            slope,
        };
        Self { missed, false_alarms, unexplained, cues: cues.map(stored) }
    }

    pub fn in_force(&self) -> rules::Hedge {
        let cues = self.cues.as_ref().and_then(|Cues { card, probability, offset, slope }| {
            Some((*probability, Tariff { card: card.as_formula()?.clone(), offset: *offset, slope: *slope }))
        });
        rules::Hedge { errors: [self.missed, self.false_alarms], unexplained: self.unexplained, cues }
    }
}

impl<P> Hedge<P> {
    /// The probability that no short rule is true.
    pub fn no_rule(&self) -> f64 {
        self.unexplained + self.cues.as_ref().map_or(0.0, |cues| cues.probability)
    }

    pub fn map<Q, E>(self, convert: impl Fn(P) -> Result<Q, E>) -> Result<Hedge<Q>, E> {
        let Self { missed, false_alarms, unexplained, cues } = self;
        let each =
            |Cues { card, probability, offset, slope }| Ok(Cues { card: convert(card)?, probability, offset, slope });
        Ok(Hedge { missed, false_alarms, unexplained, cues: cues.map(each).transpose()? })
    }
}
