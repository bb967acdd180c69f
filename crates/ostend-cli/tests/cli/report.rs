//! What a report's cards show.

use std::fs;

use crate::support::{Sandbox, labelled, scene, thing};

/// The cards of the rivals that are parted from the rule by one of the images.
fn rival_pictures(page: &str) -> Vec<Option<&str>> {
    let cards = page.split("<figure").filter(|it| it.contains("likely to be the true rule") && it.contains(".png"));
    cards.map(|card| card.split("data:image/jpeg").nth(1)?.split('"').next()).collect()
}

#[test]
fn a_rival_shows_its_own_picture_and_never_another_of_that_name() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("demo task");
    sandbox.succeeds("learn task/support --pool task/query --out rule.json --report rule.html");
    let first = sandbox.read("rule.html");
    assert!(!rival_pictures(&first).is_empty() && rival_pictures(&first).iter().all(Option::is_some));
    sandbox.succeeds("classify rule.json task/support --report same.html");
    assert_eq!(rival_pictures(&sandbox.read("same.html")), rival_pictures(&first));

    fs::remove_dir_all(sandbox.path("task")).unwrap();
    sandbox.succeeds("demo task --seed 5");
    sandbox.succeeds("classify rule.json task/query --report other.html");
    assert!(rival_pictures(&sandbox.read("other.html")).iter().all(Option::is_none));
}

#[test]
fn names_do_not_overprint_in_a_crowd() {
    let sandbox = Sandbox::new();
    let crowd = (0..18).map(|at| thing("resistor", [400.0 + 9.0 * f64::from(at), 500.0], [60.0, 200.0]));
    sandbox.write_lines("crowd.jsonl", &[labelled(scene("a", crowd.collect()), true)]);
    sandbox.succeeds("rule 'some x: class(x) = resistor' --out rule.json");
    sandbox.succeeds("classify rule.json crowd.jsonl --report page.html");
    let number = |tag: &str, name| tag.split(name).nth(1).unwrap().split('"').nth(1).unwrap().parse::<f64>().unwrap();
    let page = sandbox.read("page.html");
    let names = Vec::from_iter(
        page.split("<text")
            .skip(1)
            .filter(|it| it.contains("textLength"))
            .map(|tag| [" x=", " y=", " textLength="].map(|name| number(tag, name))),
    );
    assert!(names.len() >= 4, "{names:?}");
    for (at, [x, y, length]) in names.iter().enumerate() {
        assert!(
            names[..at].iter().all(|other| (other[1] - y).abs() > 40.0 || (other[0] - x).abs() >= *length),
            "{names:?}"
        );
    }
}
