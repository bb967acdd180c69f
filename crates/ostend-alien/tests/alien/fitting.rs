use std::fmt::Write;

use ostend_alien::{DataOptions, Fit, FitOptions, Model, SampleOptions};

use crate::{assert_close, assert_refused, changed, read, simulated, universe};

#[track_caller]
fn assert_recovered(fit: &Fit, truth: &[(&str, f64)], tolerance: f64) {
    assert_eq!(fit.estimates.len(), truth.len());
    for (estimate, &(name, value)) in fit.estimates.iter().zip(truth) {
        let [low, high] = estimate.interval.unwrap();
        assert!(estimate.name == name && low < value && value < high && high < low + 0.4, "{estimate:?}");
        assert_close(&[estimate.value], &[value], tolerance);
    }
}

#[test]
fn both_methods_recover_the_parameters_behind_the_answers() {
    let truth = [("orient", 0.8), ("config", 0.6), ("alpha", 0.9), ("beta", 0.3)];
    let experiment = simulated(&changed(&truth));
    let mut options = FitOptions::default();
    let climbed = experiment.fit(&Model::default(), &options).unwrap();
    (options.mcmc, options.sweeps) = (true, 1500);
    let sampled = experiment.fit(&Model::default(), &options).unwrap();
    for fit in [&climbed, &sampled] {
        assert_recovered(fit, &truth, 0.02);
        assert!(fit.warnings.is_empty(), "{fit:?}");
    }
    for (a, b) in climbed.estimates.iter().zip(&sampled.estimates) {
        assert_close(&a.interval.unwrap(), &b.interval.unwrap(), 0.02);
    }
}

#[test]
fn a_fit_moves_only_the_free_parameters() {
    let experiment = simulated(&changed(&[("tl", 2.0)]));
    let fit = experiment.fit(&Model::default().with_free(&["tl"]).unwrap(), &FitOptions::default()).unwrap();
    assert_recovered(&fit, &[("tl", 2.0)], 0.03);
    let moved = fit.model.settings().into_iter().zip(Model::default().settings()).filter(|(a, b)| a.value != b.value);
    assert_eq!(moved.count(), 1);
    let fixed = Model::default().with_free(&[""; 0]).unwrap();
    assert_refused(experiment.fit(&fixed, &FitOptions::default()), &["no free parameter"]);
}

#[test]
fn a_fit_recovers_the_preferences_behind_sampled_drawings() {
    let truth = [("draw-edge", 1.5), ("draw-turn", 0.5)];
    let mut options = SampleOptions::default();
    (options.model, options.count, options.repeats) = (changed(&truth), 3000, true);
    let mut text = String::from("primitives,examples,drawing\n");
    for (token, _) in universe(&[0, 4]).sample(&["AB0+0", "AB1+0"], &options).unwrap().figures {
        writeln!(text, "0 4,AB0+0 AB1+0,{token}").unwrap();
    }
    let model = changed(&[("alpha", 1.0)]).with_free(&["draw-edge", "draw-turn", "beta"]).unwrap();
    let fit = read(&text, &DataOptions::default()).unwrap().fit(&model, &FitOptions::default()).unwrap();
    assert_recovered(&fit, &truth, 0.15);
    assert!(fit.warnings[0].starts_with("beta has no bearing"));
}

#[test]
fn another_thread_can_cancel_a_fit() {
    let experiment = simulated(&Model::default());
    for mcmc in [false, true] {
        let mut options = FitOptions::default();
        (options.mcmc, options.restarts, options.sweeps) = (mcmc, 10_000, 100_000);
        let fit = std::thread::scope(|scope| {
            let fit = scope.spawn(|| experiment.fit(&Model::default(), &options));
            std::thread::sleep(std::time::Duration::from_millis(200));
            options.cancel.store(true, std::sync::atomic::Ordering::Relaxed);
            fit.join().unwrap()
        });
        assert!(matches!(fit, Err(ostend_alien::Error::Cancelled)), "{fit:?}");
    }
}
