//! Checks the reading of CURI's concepts against suites made elsewhere: `check_curi SUITE...`.

use std::path::PathBuf;

use ostend_bench::generate::curi::{Concept, traits_of};
use ostend_scene::{Label, TaskNames, read_task, read_text};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut scenes, mut wrong) = (0, 0);
    for suite in std::env::args_os().skip(1).map(PathBuf::from) {
        for line in read_text(&suite.join("concepts.tsv"))?.lines() {
            let (name, text) = line.split_once('\t').ok_or("a line has no tab")?;
            let concept: Concept = text.parse()?;
            let set = read_task(&suite.join(format!("query/{name}.json")), TaskNames::default())?;
            let answers = set.scenes.iter().map(|scene| Some(Label::Truth(concept.holds(&traits_of(scene)))));
            wrong += answers.zip(&set.labels).filter(|(answer, label)| answer != *label).count();
            scenes += set.scenes.len();
        }
    }
    println!("{wrong} of {scenes} labels differ");
    if wrong == 0 && scenes > 0 { Ok(()) } else { Err("the concepts are read otherwise".into()) }
}
