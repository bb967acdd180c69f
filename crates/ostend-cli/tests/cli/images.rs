//! From pixels: the demo, and the commands on its drawings.

use std::fs;

use crate::support::{Sandbox, column};

#[test]
fn the_demo_and_the_commands_that_it_shows_work() {
    let sandbox = Sandbox::new();
    assert!(sandbox.succeeds("demo task").out.contains("20 of 20 right"));
    let page = sandbox.read("task/report.html");
    assert!(page.contains("data:image/jpeg;base64,") && page.contains("class=\"deciding\"") && !page.contains("://"));

    sandbox.write("task/support/true/Thumbs.db", "");
    sandbox.write("task/support/true/notes.txt", "");
    let learnt = sandbox.succeeds("learn task/support --out rule.json --report rule.html");
    assert!(learnt.err.contains("`shapes`") && learnt.err.contains("skipped"), "{}", learnt.err);
    assert_eq!(sandbox.read("rule.json"), sandbox.read("task/rule.json"));
    assert_eq!(sandbox.succeeds("cache --json").json()["entries"], 32);

    let answers = sandbox.succeeds("classify rule.json task/query --json --copy-to sorted --csv labels.csv").lines();
    assert_eq!(answers[0]["id"], "task/query/false/query-false-00.png");
    assert_eq!(column(&answers, "label"), [[false; 10], [true; 10]].concat());
    assert_eq!(fs::read_dir(sandbox.path("sorted/true")).unwrap().count(), 10);
    let several = "task/query/true/query-true-01.png task/query/true/query-true-00.png task/query/false";
    let answers = sandbox.succeeds(&format!("classify rule.json {several} --json")).lines();
    assert_eq!(column(&answers, "label"), [&[true; 2][..], &[false; 10]].concat());
    assert_eq!(answers[0]["id"], "task/query/true/query-true-01.png");
    // Its own table is a label CSV.
    assert!(sandbox.succeeds("classify rule.json labels.csv").err.contains("20 of 20 right"));
    assert_eq!(sandbox.succeeds("evaluate task --json").json()["balanced_accuracy"], 100.0);

    sandbox.succeeds("cache clear");
    assert_eq!(sandbox.succeeds("cache --json").json()["entries"], 0);
}

#[test]
fn faults_in_a_folder_of_images_are_named_and_the_old_rule_stays() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("demo task");
    let image = |name| fs::read(sandbox.path(&format!("task/query/true/query-true-{name}.png"))).unwrap();
    sandbox.write("rule.json", "the old rule");
    sandbox.write("examples/true/a.png", image("00"));
    fs::create_dir(sandbox.path("examples/false")).unwrap();
    let learn = "learn examples --out rule.json";
    sandbox.fails(learn, &["false", "empty"]);
    sandbox.write("examples/false/b.png", image("00"));
    sandbox.fails(learn, &["a.png", "b.png"]);
    sandbox.write("examples/false/b.png", &image("01")[..400]);
    sandbox.fails(learn, &["b.png", "cut off"]);
    sandbox.write("examples/false/b.png", "words");
    sandbox.fails(learn, &["b.png", "not a PNG"]);
    sandbox.fails("learn task/support --out rule.json --extractor shaeps", &["did you mean `shapes`?"]);
    sandbox.fails("learn task/support --out examples/true/a.png", &["a.png", "overwrite an image"]);
    sandbox.fails("classify task/rule.json task/query --copy-to task/query/sorted", &["lies in the input"]);
    sandbox.fails("demo examples", &["holds other files"]);
    assert_eq!(sandbox.read("rule.json"), "the old rule");
}
