//! The part of a report about the rules.

use maud::{Markup, html};
use ostend_base::words::percent;

use super::album::Album;
use super::figure::{self, Role};
use crate::rule::fit;
use crate::{ConceptSummary, Reading};

/// How many rivals a page shows.
pub(super) const MOST_RIVALS: usize = 12;
/// How many of them are in view at first: one row, so that the misses are not far down.
const OPEN_RIVALS: usize = 4;

pub(super) fn concept(concept: &ConceptSummary, album: &Album) -> Markup {
    let ConceptSummary { class, shown, rivals, score_threshold, doubts, no_short_rule, odds_per_point, .. } = concept;
    html! {
        section {
            @if concept.checks.is_empty() {
                h1 { @if let Some(class) = class { (class) ": " } (shown.english) }
            } @else {
                h1 { "A good one passes each of these checks." }
                ol { @for check in &concept.checks { li { (check.english) } } }
            }
            pre { @for definition in &shown.definitions { (definition) ";\n" } (concept.rule_lines().join("\n")) }
            p {
                @if let Some(counts) = &shown.confusion { "Examples, " (concept.counted_as()) ": " (fit(counts)) ". " }
                @if concept.is_weighed() { "That this rule is the true one: " (percent(shown.probability)) ". " }
                @if let Some(odds) = odds_per_point { (format!("Each point multiplies the odds by {odds:.1}. ")) }
                @else if let Some(chance) = no_short_rule { "That no short rule is true: " (percent(*chance)) ". " }
                @if let Some(score) = score_threshold { "Boxes count from a score of " (score) "." }
                @if let Some(each) = concept.boxes_by_name() { "Boxes count: " (each) "." }
            }
            @for doubt in doubts { p.doubt { (with_code(&doubt.message)) } }
            @if !rivals.is_empty() {
                h2 { "Rivals" }
                div.cards { @for each in rivals.iter().take(OPEN_RIVALS) { (rival(each, album)) } }
                @if rivals.len() > OPEN_RIVALS {
                    details {
                        summary { "Less probable rivals" }
                        div.cards { @for each in rivals.iter().take(MOST_RIVALS).skip(OPEN_RIVALS) { (rival(each, album)) } }
                    }
                }
            }
        }
    }
}

/// A message with what it has in backticks set as code.
fn with_code(message: &str) -> Markup {
    html! { @for (index, part) in message.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}

fn rival(rival: &Reading, album: &Album) -> Markup {
    html! {
        figure {
            @if let Some(apart) = &rival.separating {
                @let image = apart.id.as_deref().and_then(|id| album.picture(id, &apart.digest));
                (figure::draw(&apart.scene, |_| Role::Other, image, &html! {}))
            }
            figcaption {
                b { (percent(rival.probability)) " likely to be the true rule:" } " " (rival.english)
                p { code { (rival.rule) } }
                @if let Some(apart) = &rival.separating {
                    small {
                        "On " (apart.id.as_deref().unwrap_or("this made-up scene"))
                        " it says " (!apart.shown) ", and the rule says " (apart.shown) "."
                    }
                }
            }
        }
    }
}
