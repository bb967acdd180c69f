//! Building alien figures, and what the model makes of them.

use std::sync::{Arc, Mutex, PoisonError};

use axum::Json;
use axum::response::Response;
use ostend::alien::{Explanation, Placement, PredictOptions, Primitives, SampleOptions, Universe};
use serde::{Deserialize, Serialize};

use super::{Studio, aside};
use crate::notes::Board;
use crate::refusal::{Answer, Refusal};
use crate::shared::Shared;

/// The most examples, and the most test figures.
const MOST_FIGURES: usize = 48;
const SAMPLES: usize = 8;
/// How many test figures are offered from the concept, and how many from all figures.
const OFFERED_TESTS: usize = 4;

/// The last universe, which is slow to make, and its primitives.
static LAST: Mutex<Option<(Vec<usize>, Arc<Universe>)>> = Mutex::new(None);

/// One change to the board. Each names only what it changes, so that two tabs keep each other's figures.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    /// Starts afresh with these primitives.
    Primitives(Vec<usize>),
    /// Swaps the board with the one that starting afresh took away.
    Restore,
    AddExample(String),
    RemoveExample(String),
    AddTest(String),
    RemoveTest(String),
    Seed(u32),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Building {
    parts: Vec<Placement>,
    /// The primitive to attach next.
    next: Option<usize>,
}

#[derive(Serialize)]
pub struct Built {
    token: Option<String>,
    /// Everywhere that the next primitive can go.
    places: Vec<Part>,
}

#[derive(Serialize)]
struct Part {
    placement: Placement,
    outline: Vec<[i32; 2]>,
}

#[derive(Serialize)]
struct Figure {
    token: String,
    parts: Vec<Part>,
    /// For a test figure, the probability of yes.
    probability: Option<f64>,
}

#[derive(Default, Serialize)]
pub struct View {
    catalogue: Vec<Vec<[i32; 2]>>,
    primitives: Vec<usize>,
    seed: u32,
    examples: Vec<Figure>,
    tests: Vec<Figure>,
    /// Test figures that the user did not build.
    offered: Vec<Figure>,
    samples: Vec<Figure>,
    programs: Vec<Explanation>,
    warnings: Vec<String>,
    /// How many figures `restore` would bring back.
    earlier: usize,
}

pub async fn board(studio: Studio) -> Answer<Response> {
    aside(move || {
        let (board, earlier) = boards(&studio);
        view(&board, earlier.as_ref()).map(Json)
    })
    .await
}

pub fn change(shared: &Shared, change: Change) -> Answer<Json<View>> {
    /// Changes take turns here, so that the session is not locked while the model thinks.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let (mut board, mut earlier) = boards(shared);
    match change {
        Change::Primitives(primitives) => {
            let old = std::mem::replace(&mut board, Board { primitives, ..Board::default() });
            earlier = Some(old).filter(|it| figures(it) > 0).or(earlier);
        }
        Change::Restore => {
            std::mem::swap(
                &mut board,
                earlier.as_mut().ok_or_else(|| Refusal::conflict("there are no earlier figures"))?,
            );
            earlier.take_if(|it| figures(it) == 0);
        }
        Change::AddExample(token) => add(&mut board.examples, universe(&board.primitives)?.canonical(&token)?)?,
        Change::AddTest(token) => add(&mut board.tests, universe(&board.primitives)?.canonical(&token)?)?,
        Change::RemoveExample(token) => board.examples.retain(|kept| *kept != token),
        Change::RemoveTest(token) => board.tests.retain(|kept| *kept != token),
        Change::Seed(seed) => board.seed = seed,
    }
    let view = view(&board, earlier.as_ref())?;
    shared.session().notebook.edit(|notes| (notes.alien, notes.earlier_alien) = (board, earlier))?;
    Ok(Json(view))
}

pub fn build(shared: &Shared, Building { parts, next }: Building) -> Answer<Json<Built>> {
    let primitives = shared.session().notebook.notes().alien.primitives.clone();
    let universe = universe(&primitives)?;
    let token = (!parts.is_empty()).then(|| universe.assemble(&parts)).transpose()?;
    let places = match next {
        None => Vec::new(),
        Some(next) if parts.is_empty() => (0..4).map(|turns| Placement::new(next, turns, 0, 0)).collect(),
        Some(next) => universe.attachments(&parts, next)?,
    };
    Ok(Json(Built { token, places: outlined(&universe, places)? }))
}

fn boards(shared: &Shared) -> (Board, Option<Board>) {
    let session = shared.session();
    (session.notebook.notes().alien.clone(), session.notebook.notes().earlier_alien.clone())
}

fn figures(board: &Board) -> usize {
    board.examples.len() + board.tests.len()
}

fn add(tokens: &mut Vec<String>, token: String) -> Answer<()> {
    if tokens.len() >= MOST_FIGURES {
        return Err(Refusal::invalid(format!("there is room for {MOST_FIGURES} figures; remove one first")));
    }
    if !tokens.contains(&token) {
        tokens.push(token);
    }
    Ok(())
}

fn universe(primitives: &[usize]) -> Answer<Arc<Universe>> {
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, universe)) = last.as_ref().filter(|(known, _)| known == primitives) {
        return Ok(universe.clone());
    }
    let universe = Arc::new(Universe::new(&Primitives::default(), primitives)?);
    *last = Some((primitives.to_vec(), universe.clone()));
    Ok(universe)
}

fn outlined(universe: &Universe, placements: Vec<Placement>) -> Answer<Vec<Part>> {
    placements.into_iter().map(|placement| Ok(Part { placement, outline: universe.outline(placement)? })).collect()
}

fn view(board: &Board, earlier: Option<&Board>) -> Answer<View> {
    let universe = universe(&board.primitives)?;
    let figure = |token: &str, probability| -> Answer<Figure> {
        Ok(Figure { token: token.to_owned(), parts: outlined(&universe, universe.parts(token)?)?, probability })
    };
    let plain = |tokens: &[String]| tokens.iter().map(|token| figure(token, None)).collect::<Answer<Vec<_>>>();
    let view = View {
        catalogue: Primitives::default().outlines(),
        primitives: board.primitives.clone(),
        seed: board.seed,
        earlier: earlier.map_or(0, figures),
        examples: plain(&board.examples)?,
        ..View::default()
    };
    if board.examples.is_empty() {
        return Ok(View { tests: plain(&board.tests)?, ..view });
    }

    let mut options = SampleOptions::default();
    (options.count, options.seed) = (SAMPLES, board.seed.into());
    let sample = universe.sample(&board.examples, &options)?;
    let samples: Vec<_> = sample.figures.into_iter().map(|it| it.0).collect();
    let all: Vec<_> = universe.figures().collect();
    let spread = all.iter().step_by(all.len().div_ceil(OFFERED_TESTS).max(1));
    let mut tests = board.tests.clone();
    for token in samples.iter().take(OFFERED_TESTS).chain(spread) {
        if !tests.contains(token) && !board.examples.contains(token) {
            tests.push(token.clone());
        }
    }
    let prediction = universe.predict(&board.examples, &tests, &PredictOptions::default())?;
    let answered = prediction.probabilities.iter().map(|(token, probability)| figure(token, Some(*probability)));
    let mut tests = answered.collect::<Answer<Vec<_>>>()?;
    let offered = tests.split_off(board.tests.len());
    // The prediction's own warnings would also be about the offered figures, which the user did not choose.
    let (programs, warnings) = (prediction.programs, sample.warnings);
    Ok(View { tests, offered, samples: plain(&samples)?, programs, warnings, ..view })
}
