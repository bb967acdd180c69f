//! Tables with a row for RelKP and for each of CURI's splits.

use ostend_core::Vocabulary;

use super::published::Published;
use super::{
    BEST_POOLING, BOTH, COUNTING, Cell, DataSet, Design, IID, Learning, OTHER_SCENES, Part, Plan, Pooling, Row, SCORES,
    Split, Suite, Training, Trial, measure, rules, score_of, train_and_test, trained, training,
};
use crate::reproduce::trial::pooling_name;

const FROM_PIXELS: &str = "Rules are trained on annotations and tested on the objects that `shapes` or `clevr` finds.";

fn rows(plan: &Plan, cells: impl Fn(DataSet, Published) -> Vec<Cell>) -> Vec<Row> {
    let splits = Split::ALL.map(DataSet::Curi).into_iter().filter(|data| !plan.quick || [IID, COUNTING].contains(data));
    [DataSet::Relkp].into_iter().chain(splits).map(|data| Row::of(data, cells(data, Published::of(data)))).collect()
}

/// The suites to train rules on, to train CURI-B on, and to test on.
fn suites(plan: &Plan, data: DataSet, pixels: bool) -> [Suite; 3] {
    let parts = if pixels {
        [Part::Train, Part::TrainImages, Part::TestImages]
    } else {
        [Part::Train, Part::Train, Part::Test]
    };
    Suite::all(plan, data, parts)
}

pub(super) fn accuracy(plan: &Plan, pixels: bool) -> Design {
    let at = usize::from(pixels);
    let rows = rows(plan, |data, published| {
        let [train, shown, test] = suites(plan, data, pixels);
        vec![
            Cell::new(rules(Vocabulary::Relational, None, &test), measure::ACCURACY),
            Cell::new(trained(Vocabulary::Relational, &train, &test), measure::ACCURACY),
            Cell::new(trained(Vocabulary::Pix2Code, &train, &test), measure::ACC_ALL).beside(published.acc_all[at]),
            Cell::baseline(&shown, &test, None, measure::ACCURACY).beside(published.baseline[at]),
        ]
    });
    let notes = [SCORES, BEST_POOLING, OTHER_SCENES, FROM_PIXELS];
    Design::new(&["relational, untrained", "relational, trained", "pix2code", "CURI-B"], rows, &notes[..3 + at])
}

pub(super) fn solved(plan: &Plan, pixels: bool) -> Design {
    const MEASURES: [&str; 3] = [measure::ACC_ALL, measure::ACC_SOLVED, measure::SOLVED];
    let at = usize::from(pixels);
    let rows = rows(plan, |data, published| {
        let [train, _, test] = suites(plan, data, pixels);
        let figures = [published.acc_all[at], published.acc_solved[at], published.solved()[at]];
        let cell = |words, which: usize| {
            let published = (words == Vocabulary::Pix2Code).then_some(figures[which]);
            Cell::new(trained(words, &train, &test), MEASURES[which]).beside(published)
        };
        BOTH.into_iter().flat_map(|words| [0, 1, 2].map(|which| cell(words, which))).collect()
    });
    let columns = BOTH.map(|words| MEASURES.map(|measure| format!("{words}, {measure}"))).concat();
    let meaning =
        "A task is solved if a rule fits all its examples. Acc@all counts any other as 50; Acc@solved leaves it out.";
    Design::new(&columns, rows, &[meaning, OTHER_SCENES, FROM_PIXELS][..2 + at])
}

pub(super) fn poolings(plan: &Plan, pixels: bool) -> Design {
    let rows = rows(plan, |data, published| {
        let [_, train, test] = suites(plan, data, pixels);
        let cell = |pooling| {
            let trial = Trial::Baseline { train: train.clone(), test: test.clone(), pooling, hidden: None };
            Cell::new(trial, measure::ACCURACY).beside(pixels.then_some(published.poolings[pooling as usize]))
        };
        Pooling::ALL.map(cell).into()
    });
    let note = format!("Balanced accuracy after {} steps.", plan.steps);
    Design::new(&Pooling::ALL.map(pooling_name), rows, &[&note, OTHER_SCENES])
}

pub(super) fn support(plan: &Plan) -> Design {
    let rows = rows(plan, |data, _| {
        let [train, first, second] = Suite::all(plan, data, [Part::Train, Part::Test, Part::Redrawn]);
        let cells = |words| [&first, &second].map(|test| Cell::new(trained(words, &train, test), score_of(words)));
        BOTH.into_iter().flat_map(cells).collect()
    });
    let columns = BOTH.map(|words| ["first", "second"].map(|which| format!("{words}, {which} set"))).concat();
    let note = "The concepts and queries are the same. In the paper, no split moved by more than a point.";
    Design::new(&columns, rows, &[note, SCORES])
}

pub(super) fn ablation(plan: &Plan) -> Design {
    let row = |data, words| {
        let [train, test] = train_and_test(plan, data);
        let stages = [None, Some(Learning::Weights), Some(Learning::Library), Some(Learning::Network)];
        let model = |learning| Training { learning, ..training(words, &train) };
        let cells = stages.map(|stage| Cell::new(rules(words, stage.map(model), &test), score_of(words)));
        Row::new(format!("{data}, {words}"), cells)
    };
    let rows = [DataSet::Relkp, IID].into_iter().flat_map(|data| BOTH.map(|words| row(data, words))).collect();
    let note = "Within a row, every search has the same budget.";
    Design::new(&["no learning", "weights", "with library", "with network"], rows, &[note, SCORES])
}
