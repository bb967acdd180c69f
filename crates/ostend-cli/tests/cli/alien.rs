//! `ostend alien`

use crate::support::Sandbox;

const PREDICT: &str = "alien predict --primitives 0,4,6,7";
const ANSWERS: &str = "participant,primitives,examples,test,response
p1,0 4,A+0,A+90,yes
p1,0 4,A+0,B+0,no
p1,0 4,AB0+0,AB1+0,yes
p2,0 4,A+0,A+90,yes
p2,0 4,A+0,B+0,no
p2,0 4,AB0+0,AB1+0,no
";

#[test]
fn predict_prints_only_each_tests_probability() {
    let answers = Sandbox::new().succeeds(&format!("{PREDICT} --examples A+0 --tests A+0 B+0 --json")).json();
    assert_eq!(answers.as_object().unwrap().len(), 2);
    let [example, other] = ["A+0", "B+0"].map(|token| answers[token].as_f64().unwrap());
    assert!((example - (0.839 + 0.161 * 0.714)).abs() < 1e-9 && other < 0.5, "{answers}");
}

#[test]
fn bad_input_is_named() {
    let sandbox = Sandbox::new();
    sandbox.fails(&format!("{PREDICT} --examples Z+0 --tests A+0"), &["Z+0"]);
    sandbox.fails(&format!("{PREDICT} --examples A+0 --tests AB99+0"), &["AB99+0", "past the list"]);
    sandbox.fails(&format!("{PREDICT} --tests A+0"), &["no examples"]);
    sandbox.fails("alien count --primitives 0,4,4", &["primitive 4 is repeated"]);
    sandbox.fails("alien count --primitives 0,9", &["no primitive 9"]);
    sandbox.write("answers.csv", ANSWERS.replace("response", "verdict"));
    sandbox.fails("alien fit answers.csv", &["answers.csv", "`response`"]);
}

#[test]
fn a_fitted_model_is_saved_and_compared() {
    let sandbox = Sandbox::new();
    sandbox.write("answers.csv", ANSWERS);
    let fit = sandbox.succeeds("alien fit answers.csv --free alpha,beta --out mine.json --json").json();
    let comparison =
        sandbox.succeeds("alien compare answers.csv --model mine.json --out plots --report page.html --json").json();
    let [fitted, scored] = [&fit, &comparison["scores"][0]].map(|it| it["log_likelihood"].as_f64().unwrap());
    assert!((fitted - scored).abs() < 1e-9, "{fitted} and {scored}");
    assert!(sandbox.read("plots/trials.svg").contains("<polygon"));
    assert_eq!(sandbox.read("page.html").matches("<img src=\"data:image/svg+xml").count(), 2);
    assert_eq!(sandbox.read("page.html"), sandbox.read("plots/index.html"));
}

#[test]
fn the_data_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("items.csv", ANSWERS);
    sandbox.fails("alien fit items.csv --out items.csv", &["also reads"]);
    sandbox.fails("alien compare items.csv --out .", &["also reads"]);
    assert_eq!(sandbox.read("items.csv"), ANSWERS);
}

#[test]
fn samples_are_drawn() {
    let sandbox = Sandbox::new();
    let ran =
        sandbox.succeeds("alien sample --primitives 0,4 --program 'rotations(any(A, B))' --count 3 --out new.svg");
    assert_eq!((ran.out.lines().count(), sandbox.read("new.svg").matches("<polygon").count()), (3, 6));
    sandbox.succeeds("alien draw --primitives 0,4 AB1+90 --plain --out one.png");
    assert!(std::fs::read(sandbox.path("one.png")).unwrap().starts_with(b"\x89PNG"));
}
