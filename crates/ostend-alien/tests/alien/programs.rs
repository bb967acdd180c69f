use ostend_alien::{PredictOptions, SampleOptions};

use crate::{UNIVERSE, assert_refused, universe, words};

#[test]
fn the_best_program_has_three_faces() {
    let examples = words("AB0+0 AC0+0 AD1+0 AB2+90 AC3+0 AD0+0 AB1+0 AC1+0 AD2+0 AB3+0");
    let best = UNIVERSE.predict(&examples, &["A+0"], &PredictOptions::default()).unwrap().programs.remove(0);
    assert_eq!(best.readable, "rotations(map(λx. any(x, A), without(primitives, A)))");
    assert_eq!(best.english, "A with one of B, C and D, attached any way");
    assert_eq!(best.term, "(rotations (map (lambda (any (cons $0 (cons A nil)))) (without primitives A)))");
}

#[test]
fn every_program_shown_reads_back_as_its_concept() {
    let universe = universe(&[2, 6]);
    let mut options = PredictOptions::default();
    options.programs = usize::MAX;
    for example in ["A+90", "AB1+90", "AB0A0+0"] {
        let programs = universe.predict(&[example], &[example], &options).unwrap().programs;
        assert!((programs.iter().map(|program| program.probability).sum::<f64>() - 1.0).abs() < 1e-9);
        for program in programs {
            let figures = universe.extension(&program.readable).unwrap();
            assert_eq!(figures.len(), program.figures, "{program:?}");
            assert!(figures.contains(&universe.canonical(example).unwrap()), "{program:?}");
            assert_eq!(figures, universe.extension(&program.term).unwrap());
        }
    }
}

#[test]
fn a_small_concept_says_that_it_has_run_out() {
    let sample = UNIVERSE.sample_program("rotations(A)", &SampleOptions::default()).unwrap();
    assert_eq!(sample.figures.len(), 4);
    assert!(sample.warnings[0].contains("only 4 figures"));
}

#[test]
fn bad_programs_are_explained() {
    assert_refused(UNIVERSE.extension("rotations(has(A)"), &["ends where"]);
    assert_refused(UNIVERSE.extension("has(A)"), &["has(A)", "write one like"]);
    assert_refused(UNIVERSE.extension("rotations(has(Z))"), &["Z"]);
    assert_refused(UNIVERSE.extension("rotations(join(A, B, 99))"), &["past the list"]);
    assert_refused(UNIVERSE.extension(&"any(".repeat(5000)), &["bytes long"]);
}
