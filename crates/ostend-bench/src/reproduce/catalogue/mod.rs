//! Every table: which trial fills each cell, and what the paper has there.

mod alien;
mod published;
mod revision;
mod suites;
mod vision;

use ostend_core::Vocabulary;

use super::data::{DataSet, Part};
use super::trial::{Detector, Learning, Training, measure};
use super::{Plan, Suite, Trial};
use crate::baseline::Pooling;
use crate::generate::curi::Split;

/// A table that can be reproduced.
#[derive(Clone, Copy, Debug)]
pub struct Experiment {
    /// Its name on the command line, and that of its files.
    pub name: &'static str,
    /// What it shows.
    pub title: &'static str,
    pub(super) design: fn(&Plan) -> Design,
}

const fn experiment(name: &'static str, title: &'static str, design: fn(&Plan) -> Design) -> Experiment {
    Experiment { name, title, design }
}

/// Every table, in the order in which they run.
pub const EXPERIMENTS: [Experiment; 18] = [
    experiment("annotations", "RelKP and CURI's splits from annotations", |plan| suites::accuracy(plan, false)),
    experiment("solved", "Acc@all, Acc@solved and tasks solved, from annotations", |plan| suites::solved(plan, false)),
    experiment("poolings", "CURI-B's four poolings, from annotations", |plan| suites::poolings(plan, false)),
    experiment("curi-eg", "CURI-EG: more objects than were learnt from", revision::enlarged),
    experiment("curi-hans", "CURI-Hans: a confounder, and its removal", revision::confounded),
    experiment("counting", "CURI's counting split, before and after adding counts", revision::counting),
    experiment("support", "The effect of another support set", suites::support),
    experiment("ablation", "What each part of wake-sleep adds, at equal work", suites::ablation),
    experiment("pixels", "RelKP and CURI's splits from pixels", |plan| suites::accuracy(plan, true)),
    experiment("solved-pixels", "Acc@all, Acc@solved and tasks solved, from pixels", |plan| suites::solved(plan, true)),
    experiment("poolings-pixels", "CURI-B's four poolings, from pixels", |plan| suites::poolings(plan, true)),
    experiment("extractors", "The extractors' average precision", vision::extractors),
    experiment("pipeline", "RelKP through each extractor", vision::pipeline),
    experiment("coco", "Concepts about COCO's photos", vision::coco),
    experiment("times", "Training and test times", vision::times),
    experiment("alien", "Alien figures: people's answers", alien::answers),
    experiment("alien-parameters", "Alien figures: the fitted parameters", alien::parameters),
    experiment("alien-drawings", "Alien figures: people's drawings", alien::drawings),
];

/// A table before it is measured. With no rows, its notes say what it needs.
pub(super) struct Design {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    pub notes: Vec<String>,
    pub decimals: usize,
}

impl Design {
    fn new(columns: &[impl ToString], rows: Vec<Row>, notes: &[&str]) -> Self {
        let columns = columns.iter().map(ToString::to_string).collect();
        Self { columns, rows, notes: notes.iter().map(ToString::to_string).collect(), decimals: 1 }
    }

    fn needing(data: &str) -> Self {
        Self::new(&[""; 0], Vec::new(), &[&format!("Not run: this needs {data} in the folder of `--data`.")])
    }
}

pub(super) struct Row {
    pub name: String,
    /// It counts towards the median over CURI's splits.
    pub is_split: bool,
    pub cells: Vec<Cell>,
}

impl Row {
    fn new(name: impl ToString, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { name: name.to_string(), is_split: false, cells: cells.into_iter().collect() }
    }

    fn of(data: DataSet, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { is_split: matches!(data, DataSet::Curi(_)), ..Self::new(data, cells) }
    }
}

/// One figure of the trial that has the highest mean of it. With no trials, the cell is blank.
#[derive(Default)]
pub(super) struct Cell {
    pub trials: Vec<Trial>,
    pub measure: String,
    pub published: Option<f64>,
}

impl Cell {
    fn new(trial: Trial, measure: impl ToString) -> Self {
        Self { trials: vec![trial], measure: measure.to_string(), published: None }
    }

    /// CURI-B with its best pooling, as the paper reports it.
    fn baseline(train: &Suite, test: &Suite, hidden: Option<&'static str>, measure: &str) -> Self {
        let trial = |pooling| Trial::Baseline { train: train.clone(), test: test.clone(), pooling, hidden };
        Self { trials: Pooling::ALL.map(trial).into(), measure: measure.to_owned(), published: None }
    }

    fn beside(self, published: impl Into<Option<f64>>) -> Self {
        Self { published: published.into(), ..self }
    }
}

const IID: DataSet = DataSet::Curi(Split::Iid);
const COUNTING: DataSet = DataSet::Curi(Split::Counting);
const BOTH: [Vocabulary; 2] = [Vocabulary::Relational, Vocabulary::Pix2Code];

const SCORES: &str = "`relational` is scored by balanced accuracy; `pix2code` by Acc@all, as in the paper.";
const BEST_POOLING: &str = "CURI-B has the pooling that does best on the test tasks, which favours it.";
const OTHER_SCENES: &str =
    "The paper's scenes are not these, so a figure stands beside a published one and is not the same test.";

/// The figure by which a vocabulary is judged.
fn score_of(words: Vocabulary) -> &'static str {
    if words == Vocabulary::Pix2Code { measure::ACC_ALL } else { measure::ACCURACY }
}

fn training(words: Vocabulary, suite: &Suite) -> Training {
    Training { words, suite: suite.clone(), learning: Learning::Network, change: None }
}

fn rules(words: Vocabulary, model: Option<Training>, test: &Suite) -> Trial {
    let detector = test.part.is_images().then_some(Detector::Bundled(test.data.world()));
    Trial::Rules { words, model, test: test.clone(), detector }
}

fn trained(words: Vocabulary, train: &Suite, test: &Suite) -> Trial {
    rules(words, Some(training(words, train)), test)
}

fn train_and_test(plan: &Plan, data: DataSet) -> [Suite; 2] {
    Suite::all(plan, data, [Part::Train, Part::Test])
}
