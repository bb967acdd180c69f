//! Extractors, photos and times.

use ostend_core::Vocabulary;

use super::{
    BOTH, Cell, DataSet, Design, Detector, IID, OTHER_SCENES, Part, Plan, Pooling, Row, SCORES, Suite, Trial, measure,
    score_of, train_and_test, trained, training,
};
use crate::generate::World;

const HEADS: [fn(World) -> Detector; 3] = [Detector::Bundled, Detector::Dense, Detector::Pix2Seq];

pub(super) fn extractors(plan: &Plan) -> Design {
    const PUBLISHED: [(World, [f64; 6]); 2] =
        [(World::Relkp, [89.7, 97.8, 96.4, 75.4, 91.8, 96.3]), (World::Clevr, [96.5, 98.8, 98.7, 91.1, 96.7, 99.2])];
    let row = |detector: Detector, published: [f64; 6]| {
        let is_papers = matches!(detector, Detector::Pix2Seq(_));
        let cell = |(name, figure)| Cell::new(Trial::Extractor(detector), name).beside(is_papers.then_some(figure));
        Row::new(detector, measure::AP.into_iter().zip(published).map(cell))
    };
    let rows = PUBLISHED.iter().flat_map(|&(world, published)| HEADS.map(|head| row(head(world), published))).collect();
    let (train, test, epochs) = plan.extractor_sizes();
    let start = if plan.quick { "random weights" } else { "a pretrained ResNet-18" };
    let note = format!(
        "On {test} generated images. `shapes` and `clevr` come with Ostend; the others are trained (images: {train}, \
         epochs: {epochs}), Pix2Seq from {start}. The paper fine-tuned a pretrained ResNet-50."
    );
    Design::new(&measure::AP, rows, &[&note, OTHER_SCENES])
}

pub(super) fn pipeline(plan: &Plan) -> Design {
    let [train, test] = Suite::all(plan, DataSet::Relkp, [Part::Train, Part::TestImages]);
    let row = |detector: Detector| {
        let cell = |words| {
            let model = Some(training(words, &train));
            let is_papers = matches!((words, detector), (Vocabulary::Pix2Code, Detector::Pix2Seq(_)));
            Cell::new(Trial::Rules { words, model, test: test.clone(), detector: Some(detector) }, score_of(words))
                .beside(is_papers.then_some(90.1))
        };
        Row::new(detector, BOTH.map(cell))
    };
    let note = "Rules are trained on annotations. The paper's own route is `pix2code` on Pix2Seq's objects.";
    Design::new(&BOTH, HEADS.map(|head| row(head(World::Relkp))).into(), &[note, SCORES, OTHER_SCENES])
}

pub(super) fn coco(plan: &Plan) -> Design {
    const TASKS: [(&str, f64); 7] = [
        ("dog", 89.4),
        ("cat", 92.1),
        ("dog-and-person", 92.9),
        ("dog-or-cat", 93.2),
        ("three-persons", 68.1),
        ("two-dogs", 50.0),
        ("book-or-teddy-bear", 50.0),
    ];
    let (Some(tasks), Some(instances)) = (plan.given("coco/tasks"), plan.given("coco/instances.json")) else {
        return Design::needing("`coco/tasks` and `coco/instances.json`");
    };
    let row = |name: &str, measure: &str, published: f64| {
        let cell = |annotations| Cell::new(Trial::Coco { tasks: tasks.clone(), annotations }, measure);
        // DETR takes a download and minutes.
        let pixels = if plan.quick { Cell::default() } else { cell(None) };
        Row::new(name, [cell(Some(instances.clone())), pixels.beside(published)])
    };
    let mean = TASKS.iter().map(|(_, published)| published).sum::<f64>() / TASKS.len() as f64;
    let rows = TASKS.iter().map(|&(task, published)| row(task, task, published));
    let notes = [
        "Balanced accuracy of `relational`, untrained. A task for which the paper found no program stands at 50.",
        OTHER_SCENES,
    ];
    Design::new(&["annotations", "pixels"], rows.chain([row("mean", measure::ACCURACY, mean)]).collect(), &notes)
}

pub(super) fn times(plan: &Plan) -> Design {
    let [train, test] = train_and_test(plan, IID);
    let row = |name: &str, trial: Trial, published: [Option<f64>; 2]| {
        let measures = [measure::TRAINING_SECONDS, measure::TASK_MILLISECONDS].into_iter().zip(published);
        Row::new(name, measures.map(|(measure, published)| Cell::new(trial.clone(), measure).beside(published)))
    };
    let baseline =
        Trial::Baseline { train: train.clone(), test: test.clone(), pooling: Pooling::Transformer, hidden: None };
    let rows = vec![
        row("relational", trained(Vocabulary::Relational, &train, &test), [None; 2]),
        row("pix2code", trained(Vocabulary::Pix2Code, &train, &test), [Some(31_328.0), None]),
        row("CURI-B, transformer", baseline, [Some(1_094.0), None]),
        row("extractor, dense", Trial::Extractor(Detector::Dense(World::Clevr)), [None; 2]),
        row("extractor, Pix2Seq", Trial::Extractor(Detector::Pix2Seq(World::Clevr)), [Some(17_247.0), None]),
    ];
    let note = "CPU time over all threads, on `curi-iid` and on CLEVR images. The published times are by the clock, on \
                other hardware: 96 cores for Pix2Code.";
    Design::new(&["training, s", "a test task, ms"], rows, &[note])
}
