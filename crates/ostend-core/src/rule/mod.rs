//! A rule: what `learn` gives and `classify` runs.

mod classify;
mod compose;
mod diagnosis;
mod doubt;
mod exact;
mod file;
mod heat;
mod hedge;
mod operating_point;
mod seen;
mod sketch;
mod suggest;
mod summary;
mod why;

use std::fmt;

use ostend_lang::Program;
use ostend_lang::relational::{English, Formula};
use ostend_scene::{Label, Schema};
use ostend_search::Confusion;
use ostend_vision::{Identity, Stage};
use serde::{Deserialize, Serialize};

pub use classify::Prediction;
pub use compose::{Completion, RuleOptions};
pub use diagnosis::{Diagnosis, Example, Suspect};
pub use doubt::{Doubt, DoubtKind};
pub use heat::HeatMap;
pub use hedge::Expected;
pub(crate) use hedge::Hedge;
pub use operating_point::{OperatingPoint, UNSURE};
pub(crate) use seen::CROPPED;
pub use sketch::{Separating, Sketch, SketchedObject};
pub use suggest::Suggestion;
pub(crate) use summary::fit;
pub use summary::{Check, ConceptSummary, Reading, Summary};
pub(crate) use why::Grounds;
pub use why::Why;

use crate::photos::Photos;
use crate::{Dataset, Definitions, Error, Result, Vocabulary, scene};

/// The attributes of the bundled extractors whose values read as nouns: "a red cube".
const EXTRACTORS_NOUNS: [&str; 1] = ["shape"];

/// A rule with its rivals, and all else that classifying needs. It prints in the readable form.
///
/// With several classes it holds one rule for each. A label comes from the rule that it prints, unless it is given a
/// [threshold](OperatingPoint), and what it
/// stores gives the same answers when it is loaded.
///
/// ```
/// use ostend::{Definitions, Rule, RuleOptions};
///
/// let rule = Rule::parse("NO x: aspect(x) > 2", &RuleOptions::default())?;
/// let again = Rule::from_json(&rule.to_json()?, &Definitions::default())?;
/// assert_eq!(again.to_string(), "no x: aspect(x) > 2");
/// # Ok::<(), ostend::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rule {
    /// One without a class, or two or more with.
    pub(crate) concepts: Vec<Concept>,
    /// Absent for a rule that was typed with no data at hand.
    pub(crate) schema: Option<Schema>,
    /// The size of the examples' images, if they share one. Task files do not state theirs.
    pub(crate) image_size: Option<(f32, f32)>,
    pub(crate) extractor: Option<Identity>,
    pub(crate) definitions: Definitions,
    /// The threshold that the user set in place of the inferred ones.
    pub(crate) score_threshold: Option<f32>,
    pub(crate) expected: Option<Expected>,
    /// How sharply learnt classes compete. Version 1 of the file has none.
    pub(crate) sharpness: Option<f32>,
    pub(crate) photos: Photos,
    pub(crate) inspection: Option<Inspection>,
    pub(crate) operating_point: OperatingPoint,
}

/// That a rule is a checklist: each of its conjuncts is a check, and `true` is a pass.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Inspection {
    /// How many good examples it was learnt from.
    pub examples: usize,
}

/// The rules for one class. A file holds its programs as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Concept<P = Program> {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score_threshold: Option<f32>,
    /// The rule shown, then its rivals; never empty.
    #[serde(rename = "rules")]
    pub hypotheses: Vec<Hypothesis<P>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diagnosis: Option<Diagnosis>,
    /// Absent for a rule that was typed, or stored in version 1.
    #[serde(default = "Option::default", skip_serializing_if = "Option::is_none")]
    pub hedge: Option<Hedge<P>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Hypothesis<P = Program> {
    pub program: P,
    #[serde(deserialize_with = "crate::rule::exact::number")]
    pub probability: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confusion: Option<Confusion>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shortcut: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub separating: Option<Separating>,
}

impl Concept {
    pub fn shown(&self) -> &Hypothesis {
        &self.hypotheses[0]
    }

    /// Whether the rule shown is the score card that learning made.
    pub fn is_card(&self) -> bool {
        self.hedge.iter().flat_map(|hedge| &hedge.cues).any(|cues| cues.card == self.shown().program)
    }

    /// The label that its rule stands for.
    pub fn label(&self) -> Label {
        self.class.as_deref().map_or(Label::Truth(true), |class| Label::Class(class.into()))
    }
}

impl Rule {
    /// The rule as an exact English sentence; with several classes, a line for each.
    pub fn english(&self) -> String {
        self.lines(|program| program.english(&self.style()))
    }

    /// How well it should do on new scenes; `None` for a rule that was typed, or stored by release 1.
    pub fn expected(&self) -> Option<Expected> {
        self.expected
    }

    /// The vocabulary that it is written in.
    pub fn vocabulary(&self) -> Vocabulary {
        self.concepts[0].shown().program.vocabulary()
    }

    /// The attributes that it was learnt or checked with.
    pub fn schema(&self) -> Option<&scene::Schema> {
        self.schema.as_deref()
    }

    /// The stages of its extractor, if those are your own: make them again from these, and give the extractor in
    /// [`LoadOptions`](crate::LoadOptions) to run the rule on images.
    pub fn stages(&self) -> &[Stage] {
        self.extractor.as_ref().map_or(&[], |identity| &identity.stages)
    }

    /// The name or path of the extractor that it runs on images with.
    pub fn extractor(&self) -> Option<&str> {
        self.extractor.as_ref().map(|identity| identity.name.as_str())
    }

    /// The width and height of its examples' images, if they shared one.
    pub fn image_size(&self) -> Option<(f32, f32)> {
        self.image_size
    }

    /// The labels that it can give: `false` and `true`, or the classes in order of name.
    pub fn labels(&self) -> Vec<Label> {
        if self.has_classes() {
            self.concepts.iter().map(Concept::label).collect()
        } else {
            vec![Label::Truth(false), Label::Truth(true)]
        }
    }

    /// The one of [`Self::labels`] that a word names. `fail`, `no` and `0` all name `false`.
    pub fn label_named(&self, word: &str) -> Result<Label> {
        let labels = self.labels();
        if let Some(label) = find_label(&labels, &Label::Class(word.into())) {
            return Ok(labels[label].clone());
        }
        let names: Vec<_> = labels.iter().map(|label| format!("`{label}`")).collect();
        let message = format!("the rule never gives the label `{word}`; its labels are {}", names.join(", "));
        Err(Error::setting(message))
    }

    /// Ignores the objects that score less than `threshold`, in place of the inferred or usual threshold.
    pub fn set_score_threshold(&mut self, threshold: f32) -> Result<()> {
        if !(0.0..=1.0).contains(&threshold) {
            return Err(Error::setting(format!("the score threshold is {threshold}; give one from 0 to 1")));
        }
        self.score_threshold = Some(threshold);
        Ok(())
    }

    /// Every rule, rival and score card that is a formula.
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let cards = self.concepts.iter().filter_map(|it| Some(&it.hedge.as_ref()?.cues.as_ref()?.card));
        self.concepts
            .iter()
            .flat_map(|it| &it.hypotheses)
            .map(|it| &it.program)
            .chain(cards)
            .filter_map(Program::as_formula)
    }

    /// That of a class, or else the first.
    fn concept_of(&self, label: Option<&Label>) -> &Concept {
        self.concepts.iter().find(|it| Some(&it.label()) == label).unwrap_or(&self.concepts[0])
    }

    pub(crate) fn has_classes(&self) -> bool {
        self.concepts.len() > 1
    }

    pub(crate) fn style(&self) -> English<'_> {
        style(self.schema.as_ref(), self.extractor.is_some())
    }

    /// The style for speaking of these scenes, which an extractor may have found though the rule names none.
    pub(crate) fn style_for(&self, dataset: &Dataset) -> English<'_> {
        style(self.schema.as_ref(), self.extractor.is_some() || dataset.extractor().is_some())
    }

    fn lines(&self, face: impl Fn(&Program) -> String) -> String {
        let line = |concept: &Concept| {
            let text = face(&concept.shown().program);
            concept.class.as_ref().map_or_else(|| text.clone(), |class| format!("{class}: {text}"))
        };
        self.concepts.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines(Program::to_string))
    }
}

pub(crate) fn style(schema: Option<&Schema>, is_extracted: bool) -> English<'_> {
    English { schema, nouns: if is_extracted { &EXTRACTORS_NOUNS } else { &[] }, keep_definitions: false }
}

/// Whether two labels say the same. A file that holds only the classes `pass`, or `0` and `1`, reads as truths.
pub(crate) fn agree(a: &Label, b: &Label) -> bool {
    match (a, b) {
        (Label::Class(a), Label::Class(b)) => a == b,
        _ => a.clone().as_truth_if_any() == b.clone().as_truth_if_any(),
    }
}

/// Where `given` stands among a rule's labels.
pub(crate) fn find_label(labels: &[Label], given: &Label) -> Option<usize> {
    labels.iter().position(|label| label == given).or_else(|| labels.iter().position(|label| agree(label, given)))
}
