use std::fmt::Write;

use ostend_alien::{CompareOptions, DataOptions, Model};

use crate::{TESTS, TRIALS, assert_close, chances, changed, read, simulated, universe, with_model};

#[test]
fn the_true_model_wins_where_it_is_held_out() {
    let mut options = CompareOptions::default();
    (options.fit_on, options.restarts) = (vec!["even".into()], 2);
    let models = ["paper", "no-orientation-bias", "string-gcm"].map(|name| Model::load(name).unwrap());
    let comparison = simulated(&changed(&[("alpha", 0.9)])).compare(&models, &options).unwrap();
    let held_out: Vec<_> = comparison.scores.iter().filter(|score| score.basis == "held out").collect();
    assert!(held_out.len() == 3 && held_out.iter().all(|score| score.condition == "odd"));
    assert!(held_out[0].pooled_r.unwrap() > 0.999 && held_out[0].trial_r.unwrap() > 0.999);
    assert!(held_out[1..].iter().all(|rival| rival.log_likelihood < held_out[0].log_likelihood - 0.01), "{held_out:?}");
}

#[test]
fn an_experiment_is_predicted_as_its_trials_are_one_by_one() {
    let model = changed(&[("tp", 2.0), ("tl", 3.0), ("evidence", 0.5), ("growth", 0.2), ("similarity", 0.4)]);
    let comparison = simulated(&model).compare(std::slice::from_ref(&model), &CompareOptions::default()).unwrap();
    let universe = universe(&[0, 4, 6]);
    for (trial, examples) in TRIALS.iter().enumerate() {
        let items = comparison.items.iter().filter(|item| item.trial == trial.to_string());
        let found: Vec<_> = items.map(|item| item.predictions[0]).collect();
        assert_close(&found, &chances(&universe, examples, TESTS, &with_model(&model)), 1e-12);
    }
}

#[test]
fn cross_validation_never_sees_the_trial_that_it_predicts() {
    let mut text = String::from("trial,primitives,examples,test,response\n");
    for person in 0..10 {
        writeln!(text, "1,0 4,A+0,A+0,{}\n2,0 4,B+0,B+0,{}", person < 2, person < 7).unwrap();
    }
    let guesser = changed(&[("alpha", 0.0)]).with_free(&["beta"]).unwrap();
    let mut options = CompareOptions::default();
    options.folds = Some(2);
    let comparison = read(&text, &DataOptions::default()).unwrap().compare(&[guesser], &options).unwrap();
    assert_close(&comparison.items.iter().map(|item| item.predictions[0]).collect::<Vec<_>>(), &[0.7, 0.2], 1e-3);
    let expected = (0.2 * 0.7f64.ln() + 0.8 * 0.3f64.ln() + 0.7 * 0.2f64.ln() + 0.3 * 0.8f64.ln()) / 2.0;
    assert_close(&[comparison.scores[0].log_likelihood], &[expected], 1e-3);
}

#[test]
fn the_ceiling_steps_up_the_agreement_of_two_people() {
    let mut text = String::from("participant,primitives,examples,test,response\n");
    for (test, first, second) in [("A+0", 1, 1), ("A+90", 1, 0), ("B+0", 0, 0)] {
        writeln!(text, "x,0 4,A+0,{test},{first}\ny,0 4,A+0,{test},{second}").unwrap();
    }
    let experiment = read(&text, &DataOptions::default()).unwrap();
    let ceilings = experiment.compare(&[Model::default()], &CompareOptions::default()).unwrap().ceilings;
    assert_close(&[ceilings[0].pooled_r.unwrap()], &[2.0 * 0.5 / 1.5], 1e-9);
}

#[test]
fn the_chances_of_all_drawings_sum_to_one() {
    let mut text = String::from("primitives,examples,drawing\n");
    universe(&[2, 6]).figures().for_each(|token| writeln!(text, "2 6,AB0+0,{token}").unwrap());
    let models = [Model::default(), Model::load("drawing").unwrap()];
    let comparison = read(&text, &DataOptions::default()).unwrap().compare(&models, &CompareOptions::default());
    let items = comparison.unwrap().items;
    assert_close(&[0, 1].map(|model| items.iter().map(|item| item.predictions[model]).sum()), &[1.0; 2], 1e-9);
}

#[test]
fn a_users_names_stay_text_in_plots_and_tables() {
    let text = "condition,primitives,examples,test,response\n=1+1<b>,0 4,A+0 B+0,AB0+0,1\n";
    let experiment = read(text, &DataOptions::default()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    experiment.compare(&[Model::default()], &CompareOptions::default()).unwrap().save(folder.path()).unwrap();
    let saved = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(saved("items.csv").lines().nth(1).unwrap().starts_with("'=1+1<b>,"));
    for plot in [saved("scatter.svg"), saved("trials.svg")] {
        assert!(plot.contains("=1+1&lt;b&gt;") && !plot.contains("<b>") && !plot.contains("NaN"));
    }
    assert_eq!(saved("trials.svg").matches("<polygon").count(), 4);
}
