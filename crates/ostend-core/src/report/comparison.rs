//! The page of a comparison of models of alien figures.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::html;

use super::page;
use crate::alien::Comparison;

/// One self-contained page with a comparison's scores and plots.
pub fn comparison_page(comparison: &Comparison) -> String {
    let plot = |svg: String, what: &str| {
        html! { p { img src={ "data:image/svg+xml;base64," (BASE64_STANDARD.encode(svg)) } alt=(what); } }
    };
    let body = html! {
        h1 { "How well each model predicts people" }
        @for warning in &comparison.warnings { p.doubt { (warning) } }
        pre { (comparison) }
        p {
            "r is the correlation of a model's predictions with people's rates, within each trial or pooled over all items. "
            "Mean ln P is the log likelihood of a response; nearer 0 is better."
        }
        h2 { "Predictions against people" }
        (plot(comparison.scatter_plot(), "Each item's predicted rate against people's, for each model"))
        h2 { "Trial by trial" }
        (plot(comparison.trial_plot(), "People's rates and the models' predictions in each trial"))
    };
    page::page("models of alien figures", &body)
}
