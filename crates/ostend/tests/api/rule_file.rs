//! Rule files of every version keep their meaning.

use ostend::scene::{Attribute, Object};
use ostend::{Control, Definitions, DoubtKind, Rule};
use serde_json::Value;

use crate::{dataset, object, truths};

const VERSION_1: &str = include_str!("../golden/rule-v1.json");

fn golden() -> Rule {
    Rule::from_json(VERSION_1, &Definitions::default()).unwrap()
}

#[test]
fn version_1_is_written_as_it_is_read() {
    let parsed = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(parsed(&golden().to_json().unwrap()), parsed(VERSION_1));
}

#[test]
fn version_1_runs_on_another_schema_by_name() {
    let attributes =
        vec![Attribute::categorical("color", ["blue", "red"]), Attribute::categorical("shape", ["square", "circle"])];
    let weak = Object { score: 0.7, ..object(&[1, 1]) };
    let scenes = [object(&[1, 1]), object(&[1, 0]), object(&[0, 1]), weak].map(|only| vec![only]);
    let scenes = dataset(attributes, scenes.into()).unwrap();
    assert_eq!(truths(&golden(), &scenes), [true, false, false, false]);
    let predictions = golden().classify(&scenes, &Control::new()).unwrap();
    let [sure, disputed, no, ignored] = [0, 1, 2, 3].map(|scene| predictions[scene].probability);
    assert!(sure > 0.9 && (0.2..0.3).contains(&disputed) && no < 0.1 && no == ignored, "{predictions:?}");
}

#[test]
fn version_1_keeps_its_doubts() {
    let kinds: Vec<_> = golden().summary().concepts[0].doubts.iter().map(|doubt| doubt.kind).collect();
    assert_eq!(kinds, [DoubtKind::Indistinguishable, DoubtKind::Misses, DoubtKind::WrongLabels, DoubtKind::Shortcut]);
}

#[test]
fn a_damaged_file_is_refused_or_can_be_shown() {
    let mut refused = 0;
    for (at, _) in VERSION_1.char_indices().filter(|(_, character)| !character.is_whitespace()) {
        for patch in ["", "9", "-"] {
            let damaged = format!("{}{patch}{}", &VERSION_1[..at], &VERSION_1[at + 1..]);
            match Rule::from_json(&damaged, &Definitions::default()) {
                Ok(rule) => assert!(format!("{:#}", rule.summary()).contains("English")),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 1000);
}
