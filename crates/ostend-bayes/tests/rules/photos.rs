//! Graded accounts, on made-up points and scores.

use ostend_bayes::photos::{Blend, Cut, View, WordScores, probability, slope};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

fn labels(each: usize) -> Vec<bool> {
    (0..2 * each).map(|at| at < each).collect()
}

/// Points of 30 dimensions, with the positives moved along the first.
fn view(labels: &[bool], shift: f64, seed: u64) -> View {
    let mut random = Pcg64::seed_from_u64(seed);
    let mut point =
        |label| Vec::from_iter((0..30).map(|at| random.random::<f64>() + if label && at == 0 { shift } else { 0.0 }));
    let points: Vec<_> = labels.iter().map(|&label| point(label)).collect();
    let distance = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum();
    View { distances: points.iter().flat_map(|a| points.iter().map(|b| distance(a, b))).collect(), prior: 1.0 }
}

fn right(margins: &[f64], labels: &[bool]) -> usize {
    margins.iter().zip(labels).filter(|(margin, label)| (**margin > 0.0) == **label).count()
}

#[test]
fn a_likeness_fits_any_labels_but_is_credited_only_with_real_ones() {
    let labels = labels(10);
    let fit = |shift, seed| {
        let views = [view(&labels, shift, seed), view(&labels, 0.0, seed + 100)];
        let found = Blend::new(&views, std::slice::from_ref(&labels)).likeness(&labels);
        let cost = |at: usize, (view, own): (&View, &Vec<f64>)| {
            (0..20).map(|it| own[it] * view.distances[20 * at + it]).sum::<f64>()
        };
        let fitted =
            (0..20).map(|at| found.offset - views.iter().zip(&found.coefficients).map(|it| cost(at, it)).sum::<f64>());
        assert_eq!(right(&Vec::from_iter(fitted), &labels), 20);
        (right(&found.held_out, &labels), found.evidence)
    };
    let (held_out, evidence) = fit(3.0, 0);
    assert!(held_out == 20 && evidence > 5.0, "{held_out} {evidence}");
    let (held_out, evidence): (Vec<_>, Vec<_>) = (0..20).map(|seed| fit(0.0, seed)).unzip();
    assert!(held_out.iter().sum::<usize>() < 220 && evidence.iter().sum::<f64>() < 0.0, "{held_out:?} {evidence:?}");
}

#[test]
fn identical_examples_give_finite_numbers() {
    let (labels, views) = (labels(1), [View { distances: vec![0.0; 4], prior: 1.0 }]);
    let found = Blend::new(&views, std::slice::from_ref(&labels)).likeness(&labels);
    assert!(found.offset.abs() < 1e-9 && found.evidence.abs() < 1e-6, "{found:?}");
}

#[test]
fn a_phrase_that_describes_the_examples_beats_one_that_only_sorts_them() {
    let labels = labels(10);
    // One that sorts them perfectly and fits none, one that fits all, and one that fits the positives.
    let row = |(at, &label): (usize, &bool)| {
        vec![if label { -6.0 } else { -16.0 }, 3.0, if label { 5.0 } else { -3.0 } + (at % 3) as f32]
    };
    let mut scores = WordScores { rows: labels.iter().enumerate().map(row).collect(), own: 0 };
    let wording = scores.wording(&labels);
    assert_eq!((&wording.phrasings[0].sides[0][..], right(&wording.held_out, &labels)), (&[2][..], 20));
    scores.own = 1;
    assert!(scores.wording(&labels).phrasings[0].sides[0].contains(&0));
}

#[test]
fn a_cut_lies_between_the_means_and_is_of_no_use_backwards() {
    let (values, labels) = ([5.0, 3.0, 1.0, -1.0], labels(2));
    let cut = Cut::of(&values, &labels, 0.0);
    assert_eq!((cut.threshold, cut.margin(4.0), cut.evidence), (2.0, 1.0, 1.5 * 4_f64.ln_1p()));
    assert_eq!(Cut::held_out(&values, &labels)[1], 0.2);
    assert_eq!(Cut::of(&values, &[false, false, true, true], 0.0).margin(9.0), 0.0);
}

#[test]
fn held_out_errors_flatten_the_probabilities() {
    let labels = labels(50);
    let sure = |wrong: fn(usize) -> bool| {
        let margins = Vec::from_iter((0..100).map(|at| if labels[at] == wrong(at) { -1.0 } else { 1.0 }));
        probability(slope(&margins, &labels, 3.0))
    };
    assert!(sure(|_| false) > 0.98 && (0.75..0.82).contains(&sure(|at| at % 4 == 0)));
}
