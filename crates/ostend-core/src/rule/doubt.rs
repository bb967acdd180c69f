//! The reasons not to take a rule as it stands, in words.

use ostend_base::words::{counted, percent, some_of};
use ostend_lang::relational::Percept;
use ostend_search::StopReason;
use serde::Serialize;

use super::{Concept, Diagnosis, Hypothesis};

/// How many examples a message names.
const NAMED: usize = 5;
/// Under this probability, the examples leave the choice of rule open.
const LIKELY: f64 = 0.5;
/// Under this probability, a rival that does without an attribute is not worth a warning.
const PLAUSIBLE: f64 = 0.02;

const WEAK_CUES: &str = "No short rule explains these labels, so this one adds up weak cues. The examples that it gets wrong \
     are no sign of wrong labels. More examples will sharpen it; --forbid card gives the best short rule instead.";

/// A reason not to take a rule as it stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Doubt {
    /// Its kind.
    pub kind: DoubtKind,
    /// What was found, and what to do about it.
    pub message: String,
}

/// The kinds of [`Doubt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DoubtKind {
    /// No rule explains the labels much better than chance.
    Untrusted,
    /// The rule gets some examples wrong.
    Misses,
    /// Some labels are probably wrong.
    WrongLabels,
    /// Examples with opposite labels have the same objects.
    Indistinguishable,
    /// Many examples hold no object.
    NoObjects,
    /// A limit ended the search.
    Unfinished,
    /// A rule about other attributes fits as well.
    Shortcut,
    /// Other rules together are more probable.
    Open,
    /// No short rule explains the labels, so the rule is a score card.
    WeakCues,
    /// The examples are past a limit of the search.
    Limited,
    /// No words do as well as a likeness to the examples, or as their odd spots.
    Unworded,
}

impl Concept {
    /// The doubts about a learnt rule, the gravest first.
    pub(super) fn doubts(&self) -> Vec<Doubt> {
        let Some(found) = &self.diagnosis else { return Vec::new() };
        let examples = self.shown().confusion.map_or(0, |counts| (counts.positives() + counts.negatives()) as usize);
        let is_crisp = found.trusted && !self.is_card() && !found.held_out;
        let messages = [
            (DoubtKind::Untrusted, untrusted(found, examples)),
            (DoubtKind::NoObjects, no_objects(found, examples)),
            (DoubtKind::Indistinguishable, indistinguishable(found)),
            (DoubtKind::Shortcut, (!found.shortcuts.is_empty()).then(|| found.shortcuts.join(" "))),
            (DoubtKind::Unworded, self.unworded()),
            (DoubtKind::WeakCues, self.is_card().then(|| WEAK_CUES.to_owned())),
            (
                DoubtKind::Misses,
                misses(found, examples, self.shown().program.as_formula().is_some()).filter(|_| !self.is_card()),
            ),
            (DoubtKind::WrongLabels, wrong_labels(found)),
            (DoubtKind::Unfinished, unfinished(found)),
            (DoubtKind::Limited, (!found.limits.is_empty()).then(|| found.limits.join(" "))),
            (DoubtKind::Shortcut, self.shortcut().or_else(|| self.needless_attribute()).filter(|_| is_crisp)),
            (DoubtKind::Open, self.open().filter(|_| is_crisp)),
        ];
        messages.into_iter().filter_map(|(kind, message)| Some(Doubt { kind, message: message? })).collect()
    }

    fn unworded(&self) -> Option<String> {
        let percepts = self.shown().program.as_formula()?.percepts();
        percepts.iter().any(|(it, _)| matches!(it, Percept::Likeness(_))).then(|| {
            "No words clearly do as well, so this rule is a likeness: it compares a photo with the examples. --report shows them, the \
             nearest ones to each answer, and the regions that count. Offer your own words with --words, or ask for the best words with \
             --forbid likeness.".to_owned()
        })
    }

    fn shortcut(&self) -> Option<String> {
        let rival = self.hypotheses.iter().find(|rival| !rival.shortcut.is_empty())?;
        let names = some_of(rival.shortcut.iter().map(|name| format!("`{name}`")), NAMED);
        Some(format!(
            "Possible shortcut: `{}` fits as well, by way of {names}. Add an example on which the two differ, or rule \
             one out with --forbid.",
            rival.program
        ))
    }

    /// If every dog among the examples is tan, the narrower "tan dog" wins, though only "dog" may be meant.
    fn needless_attribute(&self) -> Option<String> {
        let facts = |it: &Hypothesis| Some((it.program.as_formula()?.names().attributes, it.confusion?.errors()));
        let (own, errors) = facts(self.shown())?;
        self.hypotheses.iter().filter(|rival| rival.probability >= PLAUSIBLE).find_map(|rival| {
            let (used, _) = facts(rival).filter(|(_, of_rival)| *of_rival <= errors)?;
            let dropped = some_of(own.difference(&used).map(|name| format!("`{name}`")), NAMED);
            (!dropped.is_empty()).then(|| {
                format!(
                    "Possible shortcut: `{}` fits as well without {dropped}. Add an example on which the two differ, \
                     or --forbid what should not matter.",
                    rival.program
                )
            })
        })
    }

    fn open(&self) -> Option<String> {
        let probability = self.shown().probability;
        (probability < LIKELY).then(|| {
            format!(
                "The examples leave room for other rules: this one has a probability of {}. `ostend suggest` finds \
                 the images whose labels would settle it.",
                percent(probability)
            )
        })
    }
}

fn untrusted(found: &Diagnosis, examples: usize) -> Option<String> {
    (!found.trusted).then(|| {
        let cure = if found.misses.is_empty() { "Add more examples." } else { "Check the labels, or add examples." };
        format!(
            "Found no rule worth trusting: on {}, chance could do as well as this one. {cure}",
            counted(examples, "example")
        )
    })
}

fn no_objects(found: &Diagnosis, examples: usize) -> Option<String> {
    (2 * found.empty_scenes > examples).then(|| {
        format!(
            "{} of {examples} examples hold no object. See what was found with `ostend extract`; another --extractor \
             or --annotations may find more.",
            found.empty_scenes
        )
    })
}

fn indistinguishable(found: &Diagnosis) -> Option<String> {
    let pairs = found.indistinguishable.iter().map(|(a, b)| format!("{} = {}", a.id, b.id));
    (!found.indistinguishable.is_empty()).then(|| {
        format!(
            "Examples with opposite labels have the same objects, so no rule can tell them apart: {}. Correct a \
             label, or use an extractor or annotations that record the difference.",
            some_of(pairs, NAMED)
        )
    })
}

fn misses(found: &Diagnosis, examples: usize, is_relational: bool) -> Option<String> {
    let (wrong, ids) = (found.misses.len(), found.misses.iter().map(|example| &example.id));
    if found.held_out {
        return (wrong > 0).then(|| format!("When each is left out in turn, the others get {wrong} of {examples} examples wrong: {}. More examples like those will help most.", some_of(ids, NAMED)));
    }
    let is_explained = found.suspects.len() >= wrong;
    let time = if found.stop == StopReason::Settled { " More time is unlikely to help." } else { "" };
    let cure = if is_explained {
        String::new()
    } else if is_relational {
        format!("{time} Look at them with --report; if the rule needs a word that is missing, add it with --define.")
    } else {
        " Longer programs are within reach of a trained --model, or of the relational vocabulary.".to_owned()
    };
    (wrong > 0).then(|| {
        format!("No rule fits exactly: the best gets {wrong} of {examples} wrong: {}.{cure}", some_of(ids, NAMED))
    })
}

fn wrong_labels(found: &Diagnosis) -> Option<String> {
    let suspects = found.suspects.iter().map(|each| format!("{} ({})", each.example.id, percent(each.probability)));
    (!found.suspects.is_empty()).then(|| {
        format!("{} probably mislabelled: {}.", counted(found.suspects.len(), "example"), some_of(suspects, NAMED))
    })
}

fn unfinished(found: &Diagnosis) -> Option<String> {
    let cause = match found.stop {
        StopReason::Settled => return None,
        StopReason::Budget => {
            let (spent, larger) = (found.work, found.work.saturating_mul(10).max(1_000_000));
            format!("spent its budget ({spent}); more may help: try --budget {larger}")
        }
        StopReason::TimeLimit => "reached its time limit; a longer --time-limit may help".to_owned(),
        StopReason::Cancelled => "was interrupted".to_owned(),
    };
    Some(format!("This is only the best rule found so far. The search {cause}."))
}
