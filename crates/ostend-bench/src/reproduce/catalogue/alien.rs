//! Models of alien figures (Zhou and Lake, 2021) against people's responses.

use std::path::Path;

use super::{Cell, Design, Plan, Row, Trial, measure};

const ANSWERS: &str = "alien/categorization.csv";
const DRAWINGS: &str = "alien/generation.csv";
const CONDITIONS: [&str; 3] = ["E1", "E2-3", "E2-6"];
/// A bundled model, and whether it is fitted first.
type Entry = (&'static str, bool);
/// Those that a quick run has.
const QUICK: [Entry; 2] = [("paper", false), ("paper", true)];
const LESIONS: [Entry; 2] = [("no-orientation-bias", true), ("no-configuration-bias", true)];
const HELD_OUT: &str = "Fits see E1 alone, so both E2 columns are held out. E2 has more people than in the paper.";

pub(super) fn answers(plan: &Plan) -> Design {
    let Some(file) = plan.given(ANSWERS) else { return Design::needing(&format!("`{ANSWERS}`")) };
    let more = [("string-gcm", true), ("pixel-gcm", true), ("mixture", true)];
    let note = "r is the mean over trials of the correlation with people's yes-rates; ln P is per answer.";
    scores(plan, &file, &more, &[measure::trial_r, measure::log_likelihood], note)
}

pub(super) fn drawings(plan: &Plan) -> Design {
    let (Some(file), Some(_)) = (plan.given(DRAWINGS), plan.given(ANSWERS)) else {
        return Design::needing(&format!("`{DRAWINGS}` and `{ANSWERS}`"));
    };
    scores(plan, &file, &[("drawing", true)], &[measure::log_likelihood], "The mean ln P of a drawn figure.")
}

fn scores(plan: &Plan, file: &Path, more: &[Entry], measures: &[fn(&str) -> String], note: &str) -> Design {
    let columns: Vec<String> = measures.iter().flat_map(|measure| CONDITIONS.map(measure)).collect();
    let row = |&(model, fitted): &Entry| {
        let cells =
            columns.iter().map(|column| Cell::new(Trial::Alien { responses: file.into(), model, fitted }, column));
        Row::new(format!("{model}, {}", if fitted { "fitted" } else { "as published" }), cells)
    };
    let rows = QUICK.iter().chain(LESIONS.iter().chain(more).filter(|_| !plan.quick)).map(row).collect();
    Design { decimals: 3, ..Design::new(&columns, rows, &[note, HELD_OUT]) }
}

pub(super) fn parameters(plan: &Plan) -> Design {
    const PUBLISHED: [(&str, f64); 4] = [("orient", 0.999), ("config", 0.725), ("alpha", 0.839), ("beta", 0.714)];
    let Some(responses) = plan.given(ANSWERS) else { return Design::needing(&format!("`{ANSWERS}`")) };
    let trial = Trial::Alien { responses, model: "paper", fitted: true };
    let rows = PUBLISHED.map(|(name, published)| Row::new(name, [Cell::new(trial.clone(), name).beside(published)]));
    let note =
        "Maximum likelihood on E1. The grammar is not known to equal the paper's, which kept the mode of an MCMC run.";
    Design { decimals: 3, ..Design::new(&["value"], rows.into(), &[note]) }
}
