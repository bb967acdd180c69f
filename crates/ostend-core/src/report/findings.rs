//! The page of an audit.

use maud::html;
use ostend_base::words::counted;

use super::figure::{self, Role};
use super::{MOST_SCENES, page};
use crate::rule::style;
use crate::{Dataset, Finding, Sketch};

pub(crate) fn findings(dataset: &Dataset, findings: &[Finding]) -> String {
    let (schema, shown) = (dataset.detailed_schema(), &findings[..findings.len().min(MOST_SCENES)]);
    let card = |finding: &Finding| {
        let scene = dataset.select(&[finding.position]);
        let sketch = Sketch::of(&scene.detailed_scenes()[0], schema, &style(Some(schema), false));
        let role = |object| if finding.objects.contains(&object) { Role::Deciding } else { Role::Other };
        html! {
            figure {
                (figure::draw(&sketch, role, figure::picture(&scene, figure::SIDE), &html! {}))
                figcaption { "Suspicion, from 0 to 1: " b { (format!("{:.2}", finding.score)) } p { (finding.why) } small { (finding.id) } }
            }
        }
    };
    let body = html! {
        h1 { (counted(findings.len(), "finding")) " in " (counted(dataset.len(), "image")) }
        @if shown.len() < findings.len() { p { "These are the worst " (shown.len()) "." } }
        div.cards { @for card in page::cards(shown, &card) { (card) } }
    };
    page::page(&format!("audit of {}", dataset.name()), &body)
}
