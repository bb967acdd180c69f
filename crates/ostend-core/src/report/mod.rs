//! One self-contained page about a rule and its answers.

mod figure;
mod likeness;
mod rules;

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use ostend_base::words::percent;
use ostend_scene::{Label, write_atomic};
use rayon::prelude::*;

use crate::rule::{Grounds, agree};
use crate::{Dataset, Prediction, Result, Rule, Sketch, Tally};
use figure::Role;

/// How many scenes a page shows.
const MOST_SCENES: usize = 200;
/// Under this confidence an answer is doubtful.
const SURE: f64 = 0.9;
const STYLE: &str = include_str!("style.css");
/// The page needs no script and nothing from elsewhere.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// A page with a rule, its rivals, and thumbnails with the deciding objects boxed.
///
/// It keeps the 200 scenes that most need a look: misses first, then the doubtful.
#[derive(Debug)]
pub struct Report<'a> {
    rule: &'a Rule,
    tally: Tally,
    cards: Vec<Card>,
}

#[derive(Debug)]
struct Card {
    /// This scene alone.
    scene: Dataset,
    prediction: Prediction,
    rank: Rank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Misses,
    Doubtful,
    Others,
}

/// The section, then the place within it.
type Rank = (Section, u64);

impl<'a> Report<'a> {
    /// A report with no scenes yet.
    pub fn new(rule: &'a Rule) -> Self {
        Self { rule, tally: Tally::new(rule), cards: Vec::new() }
    }

    /// Adds scenes with their predictions.
    pub fn add(&mut self, dataset: &Dataset, predictions: &[Prediction]) {
        self.tally.add(dataset, predictions);
        let labels = self.rule.labels();
        let ranks = dataset.labels().iter().zip(predictions).map(|(given, prediction)| {
            let comparable = |given: &&Label| labels.iter().any(|label| agree(label, given));
            rank(given.as_ref().filter(comparable), prediction)
        });
        let last = self.cards.get(MOST_SCENES - 1).map(|card| card.rank);
        let mut ranked: Vec<_> = ranks.zip(0..).filter(|(rank, _)| last.is_none_or(|last| *rank < last)).collect();
        ranked.sort_unstable();
        self.cards.extend(ranked.into_iter().take(MOST_SCENES).map(|(rank, position)| Card {
            scene: dataset.select(&[position]),
            prediction: predictions[position].clone(),
            rank,
        }));
        self.cards.sort_by_key(|card| card.rank);
        self.cards.truncate(MOST_SCENES);
    }

    /// Writes the page, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(write_atomic(path, self.to_html()?)?)
    }

    /// The page.
    pub fn to_html(&self) -> Result<String> {
        let summary = self.rule.summary();
        // A thread that waits inside a model takes up further cards, so only a few are open to it.
        let mut cards: Vec<Markup> = Vec::new();
        for few in self.cards.chunks(4 * rayon::current_num_threads()) {
            cards.extend(few.par_iter().map(|card| self.card(card)).collect::<Result<Vec<_>>>()?);
        }
        let within = |section| self.cards.iter().zip(&cards).filter(move |(card, _)| card.rank.0 == section);
        let sections = [(Section::Misses, "Misses"), (Section::Doubtful, "Doubtful"), (Section::Others, "Scenes")];
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { "Ostend: " (summary.english) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    @if let Some(expected) = summary.expected { p { b { "Expect " (expected) "." } } }
                    @for concept in &summary.concepts { (rules::concept(concept)) }
                    (likeness::examples(&self.rule.photos.memory.examples))
                    @if self.tally.scenes() > 0 { h2 { "Answers" } p.tally { (self.tally) } }
                    @if self.tally.scenes() > cards.len() as u64 {
                        p { "These are the " (cards.len()) " scenes that most need a look." }
                    }
                    @for (section, heading) in sections {
                        @if within(section).next().is_some() {
                            h3 { (heading) }
                            div.cards { @for (_, card) in within(section) { (card) } }
                        }
                    }
                }
            }
        };
        Ok(page.into_string())
    }

    fn card(&self, Card { scene, prediction, rank }: &Card) -> Result<Markup> {
        let Grounds { why, scene: seen, schema, glance } = self.rule.grounds(scene, 0, prediction.label.as_ref())?;
        let sketch = Sketch::of(&seen, &schema, &self.rule.style_for(scene));
        let threshold = self.rule.lowest_threshold(scene);
        let role = |object: usize| match why.objects.contains(&object) {
            true => Role::Deciding,
            // A spot that decides nothing is not odd.
            false if seen.objects[object].score < threshold || object >= scene.detailed_scenes()[0].objects.len() => {
                Role::Ignored
            }
            false => Role::Other,
        };
        Ok(html! {
            figure.miss[rank.0 == Section::Misses] {
                (figure::draw(&sketch, role, figure::picture(scene), &likeness::heat(&glance, (seen.width, seen.height))))
                figcaption {
                    @if let Some(label) = &prediction.label {
                        b { (label) } " " (percent(prediction.confidence()))
                    } @else {
                        b { "no answer" }
                    }
                    @if let (Some(given), Section::Misses) = (&scene.labels()[0], rank.0) { ", labelled " b { (given) } }
                    p { (prediction.error.as_ref().unwrap_or(&why.text)) }
                    (likeness::nearest(&glance, &self.rule.photos.memory.examples))
                    small { (seen.id) }
                }
            }
        })
    }
}

/// A miss that the rule is sure of is the likeliest wrong label, so those come first; elsewhere the least sure do.
fn rank(given: Option<&Label>, prediction: &Prediction) -> Rank {
    // The bits of floats from zero up are in their order.
    let (sure, unsure) = (prediction.confidence().to_bits(), (1.0 - prediction.confidence()).to_bits());
    match (&prediction.label, given) {
        (None, _) => (Section::Misses, 0),
        (Some(label), Some(given)) if !agree(label, given) => (Section::Misses, unsure),
        _ if prediction.confidence() < SURE => (Section::Doubtful, sure),
        _ => (Section::Others, sure),
    }
}
