//! One self-contained page about a rule and its answers.

mod album;
mod comparison;
mod figure;
mod findings;
mod likeness;
mod page;
mod rules;
mod trade;

use std::path::Path;

use maud::{Markup, html};
use ostend_base::words::percent;
use ostend_scene::{Label, write_atomic};

use crate::rule::{Grounds, agree};
use crate::{Dataset, Prediction, Result, Rule, Sketch, Tally};
use album::Album;
pub(crate) use album::mark_pictures;
pub use comparison::comparison_page;
use figure::Role;
pub(crate) use findings::findings;
use trade::Trade;

/// How many scenes a page shows.
const MOST_SCENES: usize = 200;
/// Under this confidence an answer is doubtful.
const SURE: f64 = 0.9;

/// A page with a rule, its rivals, and thumbnails with the deciding objects boxed.
///
/// It keeps the 200 scenes that most need a look: misses first, then the doubtful.
#[derive(Debug)]
pub struct Report<'a> {
    rule: &'a Rule,
    tally: Tally,
    trade: Trade,
    cards: Vec<Card>,
    album: Album,
    notes: Vec<String>,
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
    Unsure,
    /// Those that fail a checklist.
    Faulty,
    Doubtful,
    Others,
}

/// The section, then the place within it.
type Rank = (Section, u64);

impl<'a> Report<'a> {
    /// A report with no scenes yet.
    pub fn new(rule: &'a Rule) -> Self {
        let mut album = Album::default();
        album.search(rule, &Dataset::default());
        Self { rule, tally: Tally::new(rule), trade: Trade::new(), cards: Vec::new(), album, notes: Vec::new() }
    }

    /// Takes from these scenes, such as a pool's, only the pictures of those that the rule names.
    pub fn find_pictures_in(&mut self, dataset: &Dataset) {
        self.album.search(self.rule, dataset);
    }

    /// Adds a warning about the input.
    pub fn warn(&mut self, warning: impl Into<String>) {
        self.notes.push(warning.into());
    }

    /// Adds scenes with their predictions.
    pub fn add(&mut self, dataset: &Dataset, predictions: &[Prediction]) {
        self.find_pictures_in(dataset);
        self.tally.add(dataset, predictions);
        dataset.labels().iter().zip(predictions).for_each(|(given, it)| self.trade.add(given.as_ref(), it));
        let labels = self.rule.labels();
        let ranks = dataset.labels().iter().zip(predictions).map(|(given, prediction)| {
            let comparable = |given: &&Label| labels.iter().any(|label| agree(label, given));
            rank(given.as_ref().filter(comparable), prediction, self.rule.inspection.is_some())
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
        let cards: Vec<Markup> =
            page::cards(&self.cards, &|card| self.card(card)).into_iter().collect::<Result<_>>()?;
        let within = |section| self.cards.iter().zip(&cards).filter(move |(card, _)| card.rank.0 == section);
        let sections = [
            (Section::Misses, "Misses"),
            (Section::Unsure, "Set aside"),
            (Section::Faulty, "Faulty"),
            (Section::Doubtful, "Doubtful"),
            (Section::Others, "Scenes"),
        ];
        let body = html! {
            @if let Some(expected) = summary.expected { p { b { "Expect " (expected) "." } } }
            @for concept in &summary.concepts { (rules::concept(concept, &self.album)) }
            (likeness::examples(&self.rule.photos.memory.examples, &self.album))
            (self.trade.section(self.rule.operating_point()))
            @if self.tally.scenes() > 0 { h2 { "Answers" } p.tally { (self.tally) } }
            @for note in &self.notes { p.doubt { (note) } }
            @if self.tally.scenes() > cards.len() as u64 {
                p { "These are the " (cards.len()) " scenes that most need a look." }
            }
            @for (section, heading) in sections {
                @if within(section).next().is_some() {
                    h3 { (heading) }
                    div.cards { @for (_, card) in within(section) { (card) } }
                }
            }
        };
        Ok(page::page(if self.rule.inspection.is_some() { "a checklist" } else { &summary.english }, &body))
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
            false if why.near_misses.contains(&object) => Role::Near,
            false => Role::Other,
        };
        let overlay = html! { (likeness::heat(&glance, (seen.width, seen.height))) (figure::places(&why.places)) };
        Ok(html! {
            figure.miss[rank.0 == Section::Misses] {
                (figure::draw(&sketch, role, figure::picture(scene, figure::SIDE), &overlay))
                figcaption {
                    @if let Some(label) = &prediction.label {
                        @if prediction.unsure { "unsure, leaning " }
                        b { (label) } ", " (percent(prediction.confidence())) " sure"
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
fn rank(given: Option<&Label>, prediction: &Prediction, is_checklist: bool) -> Rank {
    // The bits of floats from zero up are in their order.
    let (sure, unsure) = (prediction.confidence().to_bits(), (1.0 - prediction.confidence()).to_bits());
    match (&prediction.label, given) {
        (None, _) => (Section::Misses, 0),
        _ if prediction.unsure => (Section::Unsure, sure),
        (Some(label), Some(given)) if !agree(label, given) => (Section::Misses, unsure),
        (Some(Label::Truth(false)), _) if is_checklist => (Section::Faulty, unsure),
        _ if prediction.confidence() < SURE => (Section::Doubtful, sure),
        _ => (Section::Others, sure),
    }
}
