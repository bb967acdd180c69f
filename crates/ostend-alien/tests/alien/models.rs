use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ostend_alien::{Encoder, Model, SampleOptions};

use crate::{UNIVERSE, assert_close, assert_refused, chances, changed, with_model};

fn under(model: &str, examples: &str, test: &str) -> f64 {
    chances(&UNIVERSE, examples, test, &with_model(&Model::load(model).unwrap()))[0]
}

#[test]
fn the_string_gcm_averages_similarity_over_examples() {
    let similarity = ((-0.124f64 - 0.030).exp() + (-1.557f64 - 0.124).exp()) / 2.0;
    assert_close(&[under("string-gcm", "AB1+90 A+0", "AB2+0")], &[0.912 * similarity + 0.088 * 0.999], 1e-12);
}

#[test]
fn each_lesion_removes_its_bias() {
    let gap = |lesion, examples, test| under("paper", examples, test) - under(lesion, examples, test);
    assert!(gap("no-orientation-bias", "A+0 A+0", "A+90") > 0.3);
    assert!(gap("no-configuration-bias", "AB0+0 AB0+90", "AB1+0") > 0.07);
}

/// From one example, the paper's `config` of 0.725 can gain at most 0.076 over the lesion, whatever the primitives.
#[test]
fn the_configuration_bias_worked_by_hand() {
    // any(A, B) has n times the figures of one join, and a join's prior is 1/n of that of all joins, so n cancels.
    let answer = |config: f64| {
        let odds = config * (10.0 / 11.0) / ((1.0 - config) / 6.0);
        0.839 * odds / (1.0 + odds) + 0.161 * 0.714
    };
    for config in [0.725, 0.5] {
        let model = changed(&[("open", 0.0), ("map", 0.0), ("config", config)]);
        assert_close(&chances(&UNIVERSE, "AB0+0", "AB1+0", &with_model(&model)), &[answer(config)], 1e-9);
    }
    let gap = under("paper", "AB0+0", "AB1+0") - under("no-configuration-bias", "AB0+0", "AB1+0");
    assert!(0.03 < gap && gap < answer(0.725) - answer(0.5), "{gap}");
}

#[test]
fn the_mixture_accepts_a_repeated_part() {
    assert!(under("paper", "A+0", "AA0+0") < 0.15);
    assert!(under("mixture", "A+0", "AA0+0") > 0.5);
    assert!(under("mixture", "A+0", "B+0") < 0.15);
}

#[test]
fn similarity_takes_over_only_where_the_programs_give_up() {
    let answers = |values: &[(&str, f64)]| {
        let model = changed(&[values, &[("alpha", 1.0)]].concat());
        chances(&UNIVERSE, "AA0+0 BB0+0 CC0+0", "AA0+0 A+0 DD0+0", &with_model(&model))
    };
    let [_, smaller, novel] = answers(&[])[..] else { panic!("three tests have three answers") };
    // A+0 has one part fewer than AA0+0; DD0+0 has a novel primitive and lacks the example's.
    let expected = [1.0, smaller + (1.0 - smaller) * 0.5 / 1f64.exp(), novel + (1.0 - novel) * 0.5 / 2f64.exp()];
    assert_close(&answers(&[("fallback", 0.5)]), &expected, 1e-9);
    assert_close(&answers(&[("caution", 0.25)]), &[1.0, smaller, 0.75 * novel], 1e-9);
}

#[test]
fn the_pixel_gcm_takes_the_cosine_distance_and_encodes_each_figure_once() {
    let (calls, folder) = (Arc::new(AtomicUsize::new(0)), tempfile::tempdir().unwrap());
    let predict = || {
        let calls = calls.clone();
        let encoder = Encoder::new(move |image| {
            assert_eq!(image.len(), 3 * 224 * 224);
            assert!(image[0] == 255 && image.contains(&0));
            Ok(if calls.fetch_add(1, Ordering::Relaxed) == 0 { vec![2.0, 0.0] } else { vec![3.0, 4.0] })
        });
        let model = Model::load("pixel-gcm").unwrap().with_encoder(&encoder.cached_in(folder.path()));
        let model = model.with("w-pixel", 2.0).unwrap().with("alpha", 1.0).unwrap();
        chances(&UNIVERSE, "C+0", "C+180 A+0 A+0", &with_model(&model))
    };
    for _ in 0..2 {
        assert_close(&predict(), &[1.0, (-0.8f64).exp(), (-0.8f64).exp()], 1e-9);
        assert_eq!(calls.load(Ordering::Relaxed), 2);
    }
}

#[test]
fn features_with_no_direction_are_refused() {
    let model = Model::load("pixel-gcm").unwrap().with_encoder(&Encoder::new(|_| Ok(vec![0.0])));
    assert_refused(UNIVERSE.predict(&["A+0"], &["B+0"], &with_model(&model)), &["not all zero"]);
}

#[test]
fn the_model_file_keeps_its_format() {
    let golden = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/alien/golden/model-v1.json");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.json");
    let built = changed(&[("orient", 0.9), ("tl", 2.0)]).with_shrinkage(0.5).unwrap().named("mine");
    for model in [built, Model::load(golden).unwrap()] {
        model.save(&path).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), std::fs::read_to_string(golden).unwrap());
    }
    std::fs::write(&path, r#"{"version": 2, "kind": "new"}"#).unwrap();
    assert_refused(Model::load(&path), &["model.json", "version 2"]);
    assert!(Model::bundled().all(|name| Model::load(name).unwrap().name() == name));
}

#[test]
fn bad_settings_are_named() {
    assert_refused(Model::load("papre"), &["papre", "string-gcm"]);
    assert_refused(Model::default().with("w-pixel", 1.0), &["w-pixel", "orient"]);
    assert_refused(Model::default().with("alpha", f64::NAN), &["alpha", "0 to 1"]);
    assert_refused(Model::default().with("more", 1.0), &["more", "0.999"]);
    let mut options = SampleOptions::default();
    options.model = Model::load("string-gcm").unwrap();
    assert_refused(UNIVERSE.sample(&["A+0"], &options), &["string-gcm has no programs"]);
}
