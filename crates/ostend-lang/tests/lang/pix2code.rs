//! The paper's vocabulary.

use ostend_lang::pix2code::{self, Program};
use ostend_lang::relational::Environment;
use ostend_lang::{Term, VocabularyName};
use ostend_scene::{Attribute, Schema};

use crate::scene;

const ALL_CUBES: &str = "(lambda (#(#(lambda (lambda (forall (lambda (eq? (index $2 $0) $1))))) 6 0) $0))";

fn schema() -> Schema {
    Schema::new(vec![
        Attribute::ordered("size", ["small", "large"]),
        Attribute::categorical("color", ["red", "blue", "green", "light gray", "o", "max"]),
        Attribute::categorical("shape", ["cube", "sphere"]),
    ])
}

fn program(text: &str) -> Program {
    Program::parse(text, &schema()).unwrap_or_else(|error| panic!("{error}"))
}

fn run(body: &str) -> Result<bool, String> {
    let rows = [vec![1, 2, 3, 4, 0, 1, 0], vec![5, 6, 7, 8, 1, 1, 0], vec![5, 6, 7, 9, 1, 2, 0]];
    pix2code::holds(program(&format!("(λ (s) {body})")).term(), &rows).map_err(|error| error.to_string())
}

#[test]
fn every_primitive_means_what_the_paper_says() {
    let facts = [
        "(and true (not (and true (not true))))",
        "(or (gt? 1 1) (gt? 2 1))",
        "(eq? (+ (max 2 3) (min 2 3)) (- 9 4))",
        "(if (empty? s) (eq? (car empty) 0) true)",
        "(eq? (length (cons (car s) (cdr (cdr s)))) 2)",
        "(eq? (index 3 (index 2 s)) 9)",
        "(eq? (find 1 (map (index size) s)) 1)",
        "(eq? (find (index 2 s) s) 2)",
        "(eq? (count (map (λ (o) (index color o)) s) blue) 2)",
        "(eq? (fold (cons 9 (cons 4 (cons 1 empty))) 0 -) 6)",
        "(forall (λ (o) (exists (eq? 0) o)) s)",
        "(and (forall (λ (b) b) empty) (not (exists not empty)))",
        "(eq? ((car (map + (car s))) 4) 5)",
        "(#(λ (unused) true) (car empty))",
    ];
    for fact in facts {
        assert_eq!(run(fact), Ok(true), "{fact}");
    }
    let is_used = |production: &Term| facts.iter().any(|fact| fact.contains(&production.to_string()));
    assert!(pix2code::productions()[10..].iter().all(is_used));
}

#[test]
fn a_run_time_error_names_its_cause() {
    let many = "(fold (car s) (car s) (λ (a b) (fold b b cons)))";
    for (body, cause) in [
        ("(empty? (index 3 s))", "`index` asks for item 3 of a list of 3"),
        ("(empty? (index (- 0 1) s))", "item -1"),
        ("(or true (car empty))", "`car` is given an empty list"),
        ("(empty? (cdr empty))", "`cdr` is given an empty list"),
        ("(eq? (find 9 (car s)) 0)", "`find` finds nothing"),
        (&format!("(eq? 0 (fold {many} 1 (λ (a b) (+ b b))))"), "overflows"),
        (&format!("(empty? (fold {many} (car s) (λ (a b) (fold b b cons))))"), "more than"),
        (&format!("((fold {many} not (λ (a f) (λ (b) (f b)))) true)"), "nests more than"),
    ] {
        let error = run(body).expect_err(body);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn both_notations_parse_back() {
    assert_eq!(program(ALL_CUBES).term().to_string(), ALL_CUBES);
    assert_eq!(program(ALL_CUBES).to_string(), "(λ (s) (forall (λ (o) (eq? (index shape o) cube)) s))");
    for text in [
        "(λ (s) (exists (λ (o) (eq? (index color o) red)) s))",
        "(λ (s) (exists (λ (o) (forall (λ (o2) (gt? (index xmin o) (index xmax o2))) s)) s))",
        r#"(λ (s) (gt? (count (map (index color) s) "light gray") (find "max" (map (index color) s))))"#,
        r#"(exists (λ (o) (eq? "o" (index color o))))"#,
        "(λ (s) (#(λ (v v2) (gt? (length v2) v)) 2 s))",
    ] {
        assert_eq!(pix2code::named(program(text).term(), &schema()), text);
    }
    let entry = pix2code::parse_entry("(λ (v s) (count (map (index color) s) v))", &schema()).unwrap();
    assert_eq!(entry.to_string(), "#(lambda (lambda (count (map (index 5) $0) $1)))");
}

#[test]
fn a_mistake_is_pointed_at() {
    for (text, at, cure) in [
        ("(λ (s) (exist (λ (o) true) s))", "exist", "did you mean `exists`?"),
        ("(λ (s) (eq? (index colour (car s)) 1))", "colour", "did you mean `color`?"),
        ("(λ (s) (eq? 0.5 1))", "0.5", "whole number"),
        ("(λ (s) false)", "false", "(not true)"),
        ("(lambda (not (length $0)))", "(length $0)", "has the type int where bool is needed"),
    ] {
        let error = Program::parse(text, &schema()).expect_err(text);
        assert_eq!(&text[error.span.clone()], at, "{error}");
        assert!(error.message.contains(cure), "{error}");
    }
    let doubling = format!("(lambda {}true{})", "(#(lambda (and $0 $0)) ".repeat(40), ")".repeat(40));
    assert!(Program::parse(&doubling, &schema()).unwrap_err().message.contains("too large"));
}

#[test]
fn a_program_finds_values_by_name_in_another_schema() {
    let own = Schema::new(vec![Attribute::categorical("color", ["green", "blue"])]);
    let text = "(λ (s) (forall (λ (o) (eq? (index color o) green)) s))";
    let program = ostend_lang::Program::parse(VocabularyName::Pix2Code, text, Environment::of(&own)).unwrap();
    let stored = ostend_lang::Program::parse(program.vocabulary(), &program.source(), Environment::of(&own));
    assert_eq!(stored.as_ref(), Ok(&program));
    let schema = crate::schema();
    let runner = program.prepare(&schema);
    assert_eq!(runner.holds(&scene(&[(9., 9., 2, 0)])), Ok(true));
    assert_eq!(runner.holds(&scene(&[(9., 9., 0, 0)])), Ok(false));
}

const SENTENCES: &str = "
(lambda (#(#(lambda (lambda (forall (lambda (eq? (index $2 $0) $1))))) 6 0) $0)) | Every object is a cube.
(λ (s) (exists (λ (o) (and (gt? (index size o) 0) (eq? red (index color o)))) s)) | There is a large red object.
(λ (s) (gt? (count (map (index color) s) blue) 2)) | There are more than two blue objects.
(λ (s) (eq? (length s) (count (map (index shape) s) sphere))) | Every object is a sphere.
(λ (s) (forall (λ (o) (forall (eq? (index color o)) (map (index color) s))) s)) | All objects have the same color.
(λ (s) (not (exists (gt? 2) (map (index color) s)))) | There is no object that has the color red or has the color blue.
(λ (s) (forall (λ (o) (eq? (index color o) (index color (car s)))) (cdr s))) | For every object x among the objects after the first, the color of x is equal to the color of the first object.
(λ (s) (exists (λ (o) (and (eq? (index shape o) cube) (gt? (index ymin o) (+ 9 9)))) s)) | For some object x, x is a cube, and the top edge of x is greater than (9 plus 9).
(λ (s) (not (gt? (fold s 0 (λ (o n) (max n (index xmax o)))) 7))) | (The final n, where n starts as 0 and, for each object x from the last to the first, becomes (the greater of n and the right edge of x)) is at most 7.
(λ (a v) (forall (λ (o) (eq? (index a o) v)))) | Given a number n and a number m: for every object x, the item of x whose position from 0 is (n) is equal to m.
";

#[test]
fn programs_and_entries_read_as_english() {
    let said = |line: &str| {
        let (text, _) = line.split_once(" | ").unwrap();
        let entry = pix2code::parse_entry(text, &schema()).unwrap();
        format!("{text} | {}", pix2code::english(&entry, &schema(), &["shape"]))
    };
    let wrong: Vec<_> =
        SENTENCES.trim().lines().map(said).filter(|line| !SENTENCES.lines().any(|known| known == line)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
