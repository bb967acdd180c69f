//! Measures the typed engine on a suite of task files, on one thread.
//!
//! `cargo run --release -p ostend-search --example typed_speed -- SUITE [TASKS] [BUDGET]`

use std::error::Error;
use std::path::Path;

use cpu_time::ProcessTime;
use ostend_lang::{Term, pix2code};
use ostend_scene::{Label, Suite, TaskNames, read_task};
use ostend_search::typed::{Grammar, Typed};
use ostend_search::{Examples, Limits};

/// Entries of the kind that training finds: an object has a value; some, all or how many objects have it.
const LIBRARY: [&str; 4] = [
    "#(lambda (lambda (lambda (eq? (index $2 $0) $1))))",
    "#(lambda (lambda (exists (lambda (eq? (index $2 $0) $1)))))",
    "#(lambda (lambda (forall (lambda (eq? (index $2 $0) $1)))))",
    "#(lambda (lambda (lambda (count (map (index $2) $0) $1))))",
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let suite = Suite::open(Path::new(&arguments.next().ok_or("usage: typed_speed SUITE [TASKS] [BUDGET]")?))?;
    let count = arguments.next().map_or(Ok(20), |text| text.parse())?;
    let limits =
        Limits { budget: Some(arguments.next().map_or(Ok(2_000_000), |text| text.parse())?), ..Limits::default() };
    let tasks = suite.tasks.iter().take(count).map(|task| read_task(&task.support, TaskNames::default()));
    let tasks = tasks.collect::<Result<Vec<_>, _>>()?;
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;

    println!(
        "| Entries | Merging | Programs a second | Work a second | Solved | Accuracy on the examples |\n|---|---|---|---|---|---|"
    );
    for (library, merging) in [(&[][..], false), (&[], true), (&LIBRARY, false), (&LIBRARY, true)] {
        let entries = library.iter().map(|text| text.parse()).collect::<Result<Vec<Term>, _>>()?;
        let grammar = Grammar::new([pix2code::productions(), entries].concat())?;
        let (start, mut programs, mut work, mut solved, mut accuracy) = (ProcessTime::try_now()?, 0, 0, 0, 0.0);
        for task in &tasks {
            let labels: Vec<bool> = task.labels.iter().map(|label| *label == Some(Label::Truth(true))).collect();
            let engine = Typed::new(&grammar, &grammar.uniform());
            let engine = if merging { engine } else { engine.without_merging() };
            let examples = Examples { schema: &task.schema, scenes: &task.scenes, labels: &labels };
            let (outcome, tested) = engine.search_counting(&examples, &limits);
            let best = outcome.candidates.first().ok_or("no program ran")?.confusion;
            (programs, work) = (programs + tested, work + outcome.work);
            solved += usize::from(best.errors() == 0);
            accuracy += 100.0 * best.balanced_accuracy() / tasks.len() as f64;
        }
        let seconds = start.try_elapsed()?.as_secs_f64();
        let [programs, work] = [programs, work].map(|total| total as f64 / seconds / 1e6);
        let (entries, tasks) = (library.len(), tasks.len());
        println!(
            "| {entries} | {merging} | {programs:.1} million | {work:.1} million | {solved} of {tasks} | {accuracy:.1} |"
        );
    }
    Ok(())
}
