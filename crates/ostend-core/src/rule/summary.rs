//! A rule in words, for showing.

use std::collections::BTreeMap;
use std::fmt;

use ostend_base::words::percent;
use ostend_lang::relational::{English, Formula};
use ostend_search::Confusion;
use serde::Serialize;

use super::{Concept, Diagnosis, Doubt, Expected, Hypothesis, Rule, Separating};
use crate::Vocabulary;

/// How many rivals the text of a summary lists, unless it is printed with `{:#}`.
const FEW_RIVALS: usize = 3;

/// All that there is to say about a rule. It serialises as `ostend explain --json` prints it, and displays as text:
/// with `{:#}`, in full.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The readable form; with several classes, a line for each.
    pub rule: String,
    /// The same in English.
    pub english: String,
    /// How well it should do on new scenes, if it was learnt.
    #[serde(flatten)]
    pub expected: Option<Expected>,
    /// The vocabulary.
    pub vocabulary: Vocabulary,
    /// The extractor's name or path.
    pub extractor: Option<String>,
    /// One, or one for each class.
    pub concepts: Vec<ConceptSummary>,
}

/// The rule for one class, and its rivals.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConceptSummary {
    /// The class, if there are several.
    pub class: Option<String>,
    /// The rule that gives the labels.
    #[serde(flatten)]
    pub shown: Reading,
    /// Its conjuncts, if it is a checklist.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<Check>,
    /// The other rules, from the most probable down.
    pub rivals: Vec<Reading>,
    /// The probability that no short rule is true, if the rule was learnt.
    pub no_short_rule: Option<f64>,
    /// The score card that the probabilities then come from, unless it is the rule shown.
    pub card: Option<String>,
    /// If the rule is a learnt score card, how many times each point multiplies the odds.
    pub odds_per_point: Option<f64>,
    /// The score under which a box is ignored, if one was inferred or set.
    pub score_threshold: Option<f32>,
    /// In its place, that of each name of an object.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub name_thresholds: BTreeMap<String, f32>,
    /// What learning found; `None` for a rule that a person typed.
    pub diagnosis: Option<Diagnosis>,
    /// The reasons not to take the rule as it stands, the gravest first.
    pub doubts: Vec<Doubt>,
}

/// One line of a checklist.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The readable form, in brackets if it needs them beside `and`.
    pub rule: String,
    /// The same in English.
    pub english: String,
}

/// One rule in each of its faces, and how it stands.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The readable form.
    pub rule: String,
    /// The definitions that it calls, in the readable form.
    pub definitions: Vec<String>,
    /// Exact English, with the definitions spelled out.
    pub english: String,
    /// The s-expression.
    pub program: String,
    /// Its posterior probability.
    pub probability: f64,
    /// Its answers on the examples.
    pub confusion: Option<Confusion>,
    /// For a rival, a scene on which it and the shown rule disagree.
    pub separating: Option<Separating>,
    /// For a rival that fits as well as the shown rule, the attributes that it uses in place of that rule's.
    pub shortcut: Vec<String>,
}

impl Rule {
    /// The rule in each of its faces, with its rivals and the doubts about it.
    pub fn summary(&self) -> Summary {
        let style = self.style();
        let by_name =
            Some(&self.photos.memory.thresholds.0).filter(|it| !it.is_empty() && self.score_threshold.is_none());
        let cues =
            |concept: &Concept| concept.hedge.as_ref()?.cues.as_ref().map(|it| (it.card.to_string(), it.slope.exp()));
        let check = |it: &Formula| Check { rule: it.display_as_conjunct(), english: style.rule(it) };
        let checks =
            |concept: &Concept| match concept.shown().program.as_formula().filter(|_| self.inspection.is_some()) {
                Some(Formula::And(checks)) => checks.iter().map(check).collect(),
                only => Vec::from_iter(only.map(check)),
            };
        let concept = |concept: &Concept| ConceptSummary {
            checks: checks(concept),
            class: concept.class.clone(),
            shown: Reading::of(concept.shown(), &style),
            rivals: concept.hypotheses[1..].iter().map(|rival| Reading::of(rival, &style)).collect(),
            score_threshold: self.score_threshold.or(concept.score_threshold).filter(|_| by_name.is_none()),
            name_thresholds: by_name.cloned().unwrap_or_default(),
            no_short_rule: concept.hedge.as_ref().map(|hedge| hedge.no_rule()),
            card: cues(concept).filter(|_| !concept.is_card()).map(|(card, _)| card),
            odds_per_point: cues(concept).filter(|_| concept.is_card()).map(|(_, odds)| odds),
            diagnosis: concept.diagnosis.clone(),
            doubts: concept.doubts(),
        };
        Summary {
            rule: self.to_string(),
            english: self.english(),
            expected: self.expected,
            vocabulary: self.vocabulary(),
            extractor: self.extractor().map(str::to_owned),
            concepts: self.concepts.iter().map(concept).collect(),
        }
    }
}

impl Reading {
    fn of(hypothesis: &Hypothesis, style: &English<'_>) -> Self {
        let Hypothesis { program, probability, confusion, shortcut, separating } = hypothesis.clone();
        let called = program.as_formula().map(|formula| formula.definitions()).unwrap_or_default();
        Self {
            rule: program.to_string(),
            definitions: called.iter().map(ToString::to_string).collect(),
            english: program.english(style),
            program: program.to_term().to_string(),
            probability,
            confusion,
            separating,
            shortcut,
        }
    }
}

/// Such as "24 of 25 right (5 true positives, 1 false positive, ...)".
pub(crate) fn fit(counts: &Confusion) -> String {
    let Confusion { true_positives, false_positives, false_negatives, true_negatives } = counts;
    let all = counts.positives() + counts.negatives();
    format!(
        "{} of {all} right (true positives {true_positives}, false positives {false_positives}, false negatives \
         {false_negatives}, true negatives {true_negatives})",
        all - counts.errors()
    )
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for concept in &self.concepts {
            if !lines.is_empty() {
                lines.push(String::new());
            }
            lines.extend(concept.lines(f.alternate(), self.expected.filter(|_| concept.class.is_none())));
        }
        if let (Some(expected), [_, _, ..]) = (self.expected, &self.concepts[..]) {
            lines.extend([String::new(), field("Expect", expected)]);
        }
        lines.extend(self.extractor.iter().map(|name| field("Extractor", name)));
        f.write_str(&lines.join("\n"))
    }
}

impl ConceptSummary {
    /// Whether its probability says anything. A rule about whole photos is weighed only against its rivals.
    pub(crate) fn is_weighed(&self) -> bool {
        self.no_short_rule.is_some()
            || !self.rivals.is_empty()
            || self.diagnosis.as_ref().is_some_and(|it| !it.held_out && self.shown.confusion.is_some())
    }

    /// The readable form, with each check of a list on a line of its own.
    pub(crate) fn rule_lines(&self) -> Vec<String> {
        let line = |(at, check): (usize, &Check)| format!("{}{}", if at == 0 { "" } else { "and " }, check.rule);
        if self.checks.is_empty() {
            vec![self.shown.rule.clone()]
        } else {
            self.checks.iter().enumerate().map(line).collect()
        }
    }

    /// What the counts on the examples are.
    pub(crate) fn counted_as(&self) -> &'static str {
        if self.diagnosis.as_ref().is_some_and(|it| it.held_out) { "held out" } else { "fit" }
    }

    /// Such as "person from a score of 0.06, hard hat from a score of 0.03".
    pub(crate) fn boxes_by_name(&self) -> Option<String> {
        let each =
            Vec::from_iter(self.name_thresholds.iter().map(|(name, score)| format!("{name} from a score of {score}")));
        (!each.is_empty()).then(|| each.join(", "))
    }

    fn lines(&self, in_full: bool, expected: Option<Expected>) -> Vec<String> {
        let Reading { definitions, english, program, probability, confusion, .. } = &self.shown;
        let mut lines: Vec<_> = self.class.iter().map(|class| field("Class", class)).collect();
        lines.extend(
            self.rule_lines().iter().enumerate().map(|(at, line)| field(if at == 0 { "Rule" } else { "" }, line)),
        );
        lines.extend(definitions.iter().map(|definition| field("  where", definition)));
        let sentences =
            if self.checks.is_empty() { vec![english] } else { self.checks.iter().map(|it| &it.english).collect() };
        lines.extend(
            sentences.into_iter().enumerate().map(|(at, line)| field(if at == 0 { "English" } else { "" }, line)),
        );
        lines.extend(in_full.then(|| field("Program", program)));
        lines.extend(self.odds_per_point.map(|odds| field("Points", format!("each multiplies the odds by {odds:.1}"))));
        lines.extend(expected.map(|expected| field("Expect", expected)));
        lines.extend(confusion.map(|counts| field("Examples", format!("{}: {}", self.counted_as(), fit(&counts)))));
        lines.extend(self.is_weighed().then(|| field("Probability", percent(*probability))));
        lines.extend(self.score_threshold.map(|score| field("Boxes", format!("with a score of at least {score}"))));

        lines.extend(self.boxes_by_name().map(|it| field("Boxes", it)));

        let listed = if in_full { self.rivals.len() } else { FEW_RIVALS };
        for (index, rival) in self.rivals.iter().take(listed).enumerate() {
            let heading = if index == 0 { "Rivals" } else { "" };
            lines.push(field(heading, format!("{:>4}  {}", percent(rival.probability), rival.rule)));
            if let Some(scene) = rival.separating.as_ref().filter(|scene| in_full || scene.id.is_some()) {
                lines.push(field("", format!("      says {} of {scene}", !scene.shown)));
            }
        }
        if self.rivals.len() > listed {
            lines.push(field("", format!("and {} more; `ostend explain` lists them", self.rivals.len() - listed)));
        }
        if let Some(chance) = self.no_short_rule.filter(|&it| self.odds_per_point.is_none() && (in_full || it >= 0.005))
        {
            lines.push(field("Otherwise", format!("{:>4}  no short rule is true", percent(chance))));
            lines.extend(
                self.card.iter().filter(|_| in_full).map(|card| field("", format!("      weak cues say: {card}"))),
            );
        }
        lines.extend(self.doubts.iter().map(|doubt| field("Doubt", &doubt.message)));
        lines
    }
}

fn field(name: &str, value: impl fmt::Display) -> String {
    format!("{name:<13}{value}")
}
