use ostend_lang::{Term, Type, Vocabulary};
use ostend_library::compression::{Program, Settings, compress, propose};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

fn sums() -> Vocabulary {
    let int = Type::base("int");
    let (operator, step) = (Type::function(&[&int, &int], &int), Type::arrow(int.clone(), int.clone()));
    let twice = Type::function(&[&step, &int], &int);
    Vocabulary::new("sums", step).with_numbers(int).with("+", operator.clone()).with("*", operator).with("twice", twice)
}

fn expression(rng: &mut Pcg64, depth: usize, bound: usize) -> Term {
    match rng.random_range(if depth == 0 { 0..2 } else { 0..8 }) {
        0 => Term::number(rng.random_range(1..3u8).into()),
        1 => Term::index(rng.random_range(0..bound)),
        2 | 3 => {
            let step = Term::lambda(expression(rng, depth - 1, bound + 1));
            Term::apply(Term::primitive("twice"), [step, expression(rng, depth - 1, bound)])
        }
        operator => {
            let name = if operator < 7 { "+" } else { "*" };
            Term::apply(Term::primitive(name), [(); 2].map(|()| expression(rng, depth - 1, bound)))
        }
    }
}

fn corpus(seed: u64, size: usize) -> Vec<Program> {
    let mut rng = Pcg64::seed_from_u64(seed);
    (0..size).map(|task| Program { term: Term::lambda(expression(&mut rng, 3, 1)), task, weight: 1.0 }).collect()
}

fn length(programs: &[Program]) -> usize {
    programs.iter().map(|program| program.term.size()).sum()
}

#[test]
fn pruning_never_loses_the_best_abstraction() {
    for seed in 0..20 {
        let best = |prune| propose(&sums(), &corpus(seed, 12), &Settings { prune, ..Settings::default() }).pop();
        assert_eq!(best(true).map(|each| each.utility), best(false).map(|each| each.utility), "seed {seed}");
    }
}

#[test]
fn rewriting_keeps_meaning_and_type_and_saves_what_was_promised() {
    for seed in 0..10 {
        let (original, settings) = (corpus(seed, 40), Settings::default());
        let mut programs = original.clone();
        let found = compress(&sums(), &mut programs, &settings, 4);
        assert!(!found.is_empty());
        for (old, new) in original.iter().zip(&programs) {
            assert_eq!(new.term.expanded().as_ref(), Some(&old.term));
            assert_eq!(sums().check(&new.term), Ok(()));
        }
        let promised: f32 = found.iter().map(|each| each.utility + settings.penalty * each.body.size() as f32).sum();
        assert_eq!((length(&original) - length(&programs)) as f32, promised, "seed {seed}");
    }
}

#[test]
fn a_part_that_serves_one_task_is_no_entry() {
    let term = sums().parse("(lambda (+ (* 2 (+ 1 (* 2 2))) (* 2 (+ 1 (* 2 2)))))").unwrap();
    let programs = |tasks: [usize; 2]| tasks.map(|task| Program { term: term.clone(), task, weight: 1.0 });
    assert_eq!(propose(&sums(), &programs([0, 0]), &Settings::default()), []);
    assert_eq!(propose(&sums(), &programs([0, 1]), &Settings::default()).len(), 1);
}
