//! Terms and types over a made-up vocabulary.

use ostend_lang::{Term, TermError, Type, Vocabulary};

fn vocabulary() -> Vocabulary {
    let (int, a, b) = (&Type::base("int"), &Type::Variable(0), &Type::Variable(1));
    let map = Type::function(&[&Type::function(&[a], b), &Type::list(a.clone())], &Type::list(b.clone()));
    Vocabulary::new("sums", int.clone())
        .with_numbers(int.clone())
        .with("+", Type::function(&[int, int], int))
        .with("map", map)
}

fn infer(text: &str) -> Result<String, TermError> {
    vocabulary().infer(&text.parse().unwrap()).map(|ty| ty.to_string())
}

#[test]
fn inference_finds_the_most_general_type() {
    assert_eq!(infer("(map (+ 1))").unwrap(), "list(int) -> list(int)");
    assert_eq!(infer("(lambda (map (map $0)))").unwrap(), "(t0 -> t1) -> list(list(t0)) -> list(list(t1))");
    assert_eq!(infer("(#(lambda $0) #(lambda $0) 1)").unwrap(), "int");
    assert_eq!(infer("((lambda $0) 1)").unwrap(), "int");
    assert!(matches!(infer("(lambda ($0 $0))"), Err(TermError::Mismatch { .. })));
    assert_eq!(
        infer("(+ map)").unwrap_err().to_string(),
        "`map` has the type (t0 -> t1) -> list(t0) -> list(t1) where int is needed"
    );
    assert_eq!(infer("(lambda $1)"), Err(TermError::Unbound(1)));
}

#[test]
fn named_variables_become_indices() {
    assert_eq!(
        vocabulary().parse("(λ (a b) (+ a ((λ (a) a) b)))").unwrap().to_string(),
        "(lambda (lambda (+ $1 ((lambda $0) $0))))"
    );
    assert!("#(lambda $1)".parse::<Term>().is_err());
}

#[test]
fn reduction_avoids_capture_and_gives_up_on_a_loop() {
    let term: Term = "(lambda (#(lambda (lambda (+ $1 $0))) $0))".parse().unwrap();
    assert_eq!(term.expanded().unwrap().to_string(), "(lambda (lambda (+ $1 $0)))");
    assert_eq!(term.reduced().unwrap(), term);
    assert_eq!("((lambda ($0 $0)) (lambda ($0 $0)))".parse::<Term>().unwrap().reduced(), None);
}

#[test]
fn a_name_with_a_nul_is_printed_with_its_escape() {
    let text = r#"(@"a\0" :"b\0" "c\0")"#;
    assert_eq!(text.parse::<Term>().unwrap().to_string(), text);
}
