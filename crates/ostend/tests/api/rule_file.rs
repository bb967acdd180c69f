//! Rule files of every version keep their meaning.

use ostend::scene::{Attribute, BoundingBox, Object};
use ostend::{Control, Definitions, DoubtKind, Rule};
use serde_json::{Value, json};

use crate::{dataset, object, truths};

const VERSION_1: &str = include_str!("../golden/rule-v1.json");
const VERSION_2: &str = include_str!("../golden/rule-v2.json");

fn golden() -> Rule {
    Rule::from_json(VERSION_1, &Definitions::default()).unwrap()
}

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn version_1_is_written_whole_as_version_2() {
    let mut expected = parsed(VERSION_1);
    expected["version"] = 2.into();
    assert_eq!(parsed(&golden().to_json().unwrap()), expected);
}

#[test]
fn version_2_is_written_as_it_is_read_and_hedges_by_its_card() {
    let rule = Rule::from_json(VERSION_2, &Definitions::default()).unwrap();
    assert_eq!(parsed(&rule.to_json().unwrap()), parsed(VERSION_2));
    assert_eq!(rule.expected().unwrap().to_string(), "about 85% right on new images (75 to 92)");
    let scenes = dataset(vec![Attribute::categorical("class", ["oven", "sink"])], vec![vec![object(&[0])]]).unwrap();
    // The rules say yes with 0.4 of their 0.5, and the card's 2 points make log odds of 1.
    let expected = 0.5 * (0.8 * 0.9 + 0.2 * 0.05) + 0.4 / (1.0 + (-1.0f64).exp()) + 0.1 / 2.0;
    assert!((rule.classify(&scenes, &Control::new()).unwrap()[0].probability - expected).abs() < 1e-6);
}

#[test]
fn a_rule_about_photos_is_written_as_it_is_read_and_must_be_whole() {
    let text = include_str!("../golden/rule-with-photos.json");
    let rule = Rule::from_json(text, &Definitions::default()).unwrap();
    assert_eq!(parsed(&rule.to_json().unwrap()), parsed(text));
    let answer = rule.classify(&dataset(Vec::new(), vec![Vec::new()]).unwrap(), &Control::new()).unwrap().remove(0);
    assert!(answer.label.is_none() && answer.error.unwrap().contains("no image"));

    for (place, value, cause) in [
        ("/photos/likenesses", json!({}), "holds none"),
        ("/photos/likenesses/true/patches/costs", json!([]), "do not fit"),
        ("/photos/likenesses/true/patches/range", json!([1, 0]), "do not fit"),
        ("/photos/thresholds/bee", json!(1), "do not fit"),
        ("/photos/examples/0/patches/width", json!(3), "whole rows"),
        ("/photos/examples/0/patches/width", json!(0), "whole rows"),
        ("/photos/likenesses/true/weights/0", json!("?"), "Base64"),
    ] {
        let mut damaged = parsed(text);
        *damaged.pointer_mut(place).unwrap() = value;
        let error = Rule::from_json(&damaged.to_string(), &Definitions::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{place}: {error}");
    }
}

#[test]
fn a_checklist_is_written_as_it_is_read_and_keeps_its_operating_point() {
    let text = include_str!("../golden/rule-checklist.json");
    let rule = Rule::from_json(text, &Definitions::default()).unwrap();
    assert_eq!(parsed(&rule.to_json().unwrap()), parsed(text));
    assert_eq!(rule.summary().concepts[0].checks.len(), 3);
    let of_boxes = text.replace(r#" and no x: odd(x, \"true\") > 0.3"#, "");
    let rule = Rule::from_json(&of_boxes, &Definitions::default()).unwrap();
    let part = |class, centre| Object { bounds: BoundingBox::centred(centre, 2.0, 2.0), ..object(&[class]) };
    let scenes =
        [(25.0, 30.0), (45.0, 30.0)].map(|fuse| vec![part(0, (10.0, 10.0)), part(0, (60.0, 10.0)), part(1, fuse)]);
    let scenes = dataset(vec![Attribute::categorical("class", ["screw", "fuse"])], scenes.into()).unwrap();
    assert_eq!(truths(&rule, &scenes), [true, false]);
    assert!(rule.classify(&scenes, &Control::new()).unwrap().iter().map(|it| it.unsure).eq([false, false]));

    for (place, value) in [("/operating_point/unsure", json!(2)), ("/photos/standard/0/columns", json!(0))] {
        let mut damaged = parsed(text);
        *damaged.pointer_mut(place).unwrap() = value;
        assert!(Rule::from_json(&damaged.to_string(), &Definitions::default()).is_err(), "{place}");
    }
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
    let places =
        |text: &'static str| text.char_indices().filter(|(_, it)| !it.is_whitespace()).map(move |(at, _)| (text, at));
    for (text, at) in places(VERSION_1).chain(places(VERSION_2)) {
        for patch in ["", "9", "-"] {
            let damaged = format!("{}{patch}{}", &text[..at], &text[at + 1..]);
            match Rule::from_json(&damaged, &Definitions::default()) {
                Ok(rule) => assert!(format!("{:#}", rule.summary()).contains("English")),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn no_number_is_read_that_could_not_be_written_again() {
    for (text, place) in [
        (VERSION_1, "/concepts/0/rules/1/separating/scene/height"),
        (VERSION_1, "/concepts/0/rules/1/separating/scene/objects/0/box/2"),
        (VERSION_2, "/concepts/0/hedge/cues/slope"),
        (include_str!("../golden/rule-with-photos.json"), "/photos/likenesses/true/offset"),
    ] {
        let mut damaged = parsed(text);
        *damaged.pointer_mut(place).unwrap() = json!(-1e39);
        let error = Rule::from_json(&damaged.to_string(), &Definitions::default()).unwrap_err().to_string();
        assert!(error.contains(place) && error.contains("too large"), "{error}");
    }
    let own_setting = include_str!("../golden/rule-with-stages.json").replace("220", "1e300");
    assert!(Rule::from_json(&own_setting, &Definitions::default()).unwrap().to_json().unwrap().contains("300"));
}
