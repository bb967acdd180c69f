use ostend_alien::{Model, PredictOptions, SampleOptions, Sampler};

use crate::{UNIVERSE, assert_close, assert_refused, chances, changed, with_model, words};

fn sampled(model: &Model, top_set: Option<usize>) -> PredictOptions {
    let mut sampler = Sampler::default();
    (sampler.steps, sampler.top_set) = (300_000, top_set);
    let mut options = with_model(model);
    options.sampler = Some(sampler);
    options
}

#[test]
fn a_posterior_worked_by_hand() {
    // Only rigid primitives are left. A+0 comes from 1 of A's 4 turns, or from the one program with all 4.
    let model = changed(&[("open", 0.0), ("map", 0.0), ("config", 0.0), ("fix", 0.0), ("orient", 0.8)]);
    let turned: f64 = 0.8 / 4f64.powi(2) / (0.8 / 4f64.powi(2) + 0.2 / 4.0);
    let expected = [1.0, turned, 0.0].map(|belief| 0.839 * belief + 0.161 * 0.714);
    assert_close(&chances(&UNIVERSE, "A+0 A+0", "A+0 A+90 B+0", &with_model(&model)), &expected, 1e-12);
}

#[test]
fn the_sampler_converges_to_the_exact_posterior() {
    // Flat weights and a weak likelihood send the chains through joins, lists and maps alike.
    let roaming = changed(&[("orient", 0.5), ("fix", 0.3), ("third", 0.4), ("more", 0.4), ("tl", 4.0)]);
    let tests = "A+0 A+90 B+0 AA1+0 AB0+90 AB1+0 AC0+0 CD0+0 AB0C0+0 AA0A0+0";
    // Chains seldom cross between the two explanations of the last pair, so it takes far more steps.
    for (model, examples, steps) in
        [(&Model::default(), "A+0", 300_000), (&roaming, "AB0+0", 300_000), (&roaming, "AB0+0 AC1+90", 3_000_000)]
    {
        let exact = chances(&UNIVERSE, examples, tests, &with_model(model));
        let mut by_visits = sampled(model, None);
        by_visits.sampler.as_mut().unwrap().steps = steps;
        assert_close(&chances(&UNIVERSE, examples, tests, &by_visits), &exact, 0.02);
        assert_close(&chances(&UNIVERSE, examples, tests, &sampled(model, Some(50_000))), &exact, 0.02);
    }
}

#[test]
fn short_chains_are_flagged() {
    let mut options = sampled(&Model::default(), None);
    let long = UNIVERSE.predict(&["A+0"], &["B+0"], &options).unwrap();
    assert!(long.diagnostics.unwrap().converged && long.warnings.is_empty());
    options.sampler.as_mut().unwrap().steps = 60;
    let short = UNIVERSE.predict(&["A+0"], &["B+0"], &options).unwrap();
    assert!(short.warnings[0].contains("not converged"), "{short:?}");
}

#[test]
fn examples_that_no_program_covers_give_the_lapse_answer() {
    let closed = changed(&[("open", 0.0)]);
    for options in [with_model(&closed), sampled(&closed, None)] {
        let prediction = UNIVERSE.predict(&["A+0", "BC0+0"], &["A+0"], &options).unwrap();
        assert_close(&[prediction.probabilities[0].1], &[0.714], 1e-12);
        assert!(prediction.warnings[0].contains("no program") && prediction.programs.is_empty());
    }
    assert_refused(UNIVERSE.predict(&[""; 0], &["A+0"], &PredictOptions::default()), &["no examples"]);
}

#[test]
fn many_examples_do_not_underflow() {
    let examples = "A+0 BC0+0 DD0A0+90 ".repeat(300);
    assert_close(&chances(&UNIVERSE, &examples, "A+0", &PredictOptions::default()), &[0.839 + 0.161 * 0.714], 1e-9);
}

#[test]
fn samples_are_new_distinct_and_of_the_concept() {
    let examples = words("AA0+0 BB1+90 CC0+0 AA1+0 BB0+0 DD0+0");
    let sample = UNIVERSE.sample(&examples, &SampleOptions::default()).unwrap();
    let mut tokens: Vec<_> = sample.figures.iter().map(|figure| figure.0.clone()).collect();
    assert!(tokens.iter().all(|token| token[..1] == token[1..2]), "{tokens:?}");
    tokens.extend(examples.iter().map(|token| UNIVERSE.canonical(token).unwrap()));
    tokens.sort();
    tokens.dedup();
    assert_eq!(tokens.len(), 10 + examples.len());
    assert_eq!(sample, UNIVERSE.sample(&examples, &SampleOptions::default()).unwrap());
}

#[test]
fn independent_samples_come_as_often_as_they_say() {
    let mut options = SampleOptions::default();
    (options.count, options.repeats) = (4000, true);
    let figures = UNIVERSE.sample(&["A+0"], &options).unwrap().figures;
    let turned: Vec<_> = figures.iter().filter(|figure| figure.0 == "A+90").collect();
    assert_close(&[turned.len() as f64 / 4000.0], &[turned[0].1], 0.025);
}
