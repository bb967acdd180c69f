//! Generalisation, confounders, and what a person's revision does.

use ostend_core::Vocabulary;

use super::{
    BEST_POOLING, BOTH, COUNTING, Cell, DataSet, Design, IID, OTHER_SCENES, Part, Plan, Row, SCORES, Suite, Training,
    measure, rules, score_of, train_and_test, trained, training,
};
use crate::reproduce::trial::Change;

const OWN_SUPPORT: &str = "Balanced accuracy. Each seed has its own support sets.";

pub(super) fn enlarged(plan: &Plan) -> Design {
    /// For 5, 8 and 10 objects: the published figures of Pix2Code and of CURI-B.
    const CONCEPTS: [(&str, [(f64, f64); 3]); 2] = [
        ("all-cubes", [(100.0, 70.3), (100.0, 57.8), (100.0, 56.0)]),
        ("all-metal-one-gray", [(100.0, 52.5), (89.0, 52.2), (89.2, 54.2)]),
    ];
    let ([train, _], [test]) = (train_and_test(plan, IID), Suite::all(plan, DataSet::Enlarged, [Part::Test]));
    let row = |concept: &str, objects: usize, (pix2code, baseline): (f64, f64)| {
        let task = format!("{concept}-{objects:02}");
        let cells = [
            Cell::new(rules(Vocabulary::Relational, None, &test), &task),
            Cell::new(trained(Vocabulary::Relational, &train, &test), &task),
            Cell::new(trained(Vocabulary::Pix2Code, &train, &test), &task).beside(pix2code),
            Cell::baseline(&train, &test, None, &task).beside(baseline),
        ];
        Row::new(format!("{concept}, {objects} objects"), cells)
    };
    let rows = CONCEPTS.iter().flat_map(|(concept, published)| {
        [5, 8, 10].into_iter().zip(*published).map(|(objects, published)| row(concept, objects, published))
    });
    let note = "Training is on `curi-iid`. A support scene has 2 to 5 objects; a query negative has one wrong object.";
    let columns = ["relational, untrained", "relational, trained", "pix2code", "CURI-B"];
    Design::new(&columns, rows.collect(), &[OWN_SUPPORT, note, BEST_POOLING, OTHER_SCENES])
}

pub(super) fn confounded(plan: &Plan) -> Design {
    const CONFOUNDER: &str = "color";
    let [train, test] = train_and_test(plan, DataSet::Confounded);
    let row = |name, removed: Option<&'static str>| {
        let cell = |words| {
            let model = Training { change: removed.map(Change::Remove), ..training(words, &train) };
            let published = removed.filter(|_| words == Vocabulary::Pix2Code).map(|_| 100.0);
            Cell::new(rules(words, Some(model), &test), measure::ACCURACY).beside(published)
        };
        Row::new(name, BOTH.map(cell).into_iter().chain([Cell::baseline(&train, &test, removed, measure::ACCURACY)]))
    };
    let rows = vec![row("confounded", None), row("colour removed", Some(CONFOUNDER))];
    let note = "Training is on eight plain tasks. The test concept is \"all are metal and one is a cube\", and its support \
                positives are all cyan. Colour is removed from the trained library; CURI-B is trained again without it.";
    Design::new(&["relational", "pix2code", "CURI-B"], rows, &[OWN_SUPPORT, note, BEST_POOLING, OTHER_SCENES])
}

pub(super) fn counting(plan: &Plan) -> Design {
    let [train, test] = train_and_test(plan, COUNTING);
    let cell = |words, change| {
        Cell::new(rules(words, Some(Training { change, ..training(words, &train) }), &test), score_of(words))
    };
    let rows = vec![
        Row::new("trained", [cell(Vocabulary::Relational, None), cell(Vocabulary::Pix2Code, None).beside(56.0)]),
        Row::new("one more round", BOTH.map(|words| cell(words, Some(Change::Round)))),
        Row::new(
            "counts added, one more round",
            [
                cell(Vocabulary::Relational, Some(Change::AddCounts)),
                cell(Vocabulary::Pix2Code, Some(Change::AddCounts)).beside(90.0),
            ],
        ),
    ];
    let note = "The revision adds \"how many objects have this value\" for each attribute, at log weight -0.3. \
                `relational` can count from the start. The paper's figures are approximate.";
    Design::new(&BOTH, rows, &[note, SCORES, OTHER_SCENES])
}
