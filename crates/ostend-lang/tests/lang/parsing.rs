//! What people type: other spellings, mistakes and unfinished text.

use ostend_lang::relational::{Environment, Feature, Formula};

use crate::random::{self, Generator};
use crate::{rule, schema};

#[test]
fn other_spellings_give_the_usual_rule() {
    for (typed, usual) in [
        ("\u{feff}EXISTS o: Color(o) == RED && !(size(o) is large)\r\n", "some x: color(x) = red and size(x) != large"),
        ("All a: class(a) <> “teddy bear”", "every x: class(x) != \"teddy bear\""),
        ("∀x: 'teddy bear' = class(x) ⇒ small < size(x)", "every x: class(x) = \"teddy bear\" -> size(x) > small"),
        ("no x: red(x) and no x: occluded(x)", "(no x: color(x) = red) and (no x: occluded(x) = true)"),
        ("some x: red(x) or (every x: blue(x))", "(some x: color(x) = red) or (every x: color(x) = blue)"),
        ("some x, other y: right_of(x, y) and contains(x, y)", "some x: some other y: left_of(y, x) and inside(y, x)"),
        ("some x: occluded(x) = no and \"width\"(x) = 7", "some x: occluded(x) = false and \"width\"(x) = \"7\""),
        ("some x: width(x) ≥ .5 or weight(x)<-1e2;", "some x: width(x) >= 0.5 or weight(x) < -100"),
        ("2 < count(x)", "2 < count(x: true)"),
        ("1 IF cube, +1 if red : At Least 2", "1 for each of (cube, (some x: color(x) = red)): at least 2"),
        ("2 if area(cube) > 0.1: at least 2", "2 if (some x: class(x) = cube and area(x) > 0.1): at least 2"),
        ("some x: red(x) or blue(x) and large(x)", "some x: color(x) = red or color(x) = blue and size(x) = large"),
    ] {
        assert_eq!(rule(typed), rule(usual), "{typed}");
    }
    assert_eq!(
        rule("no x: red(x) and no x: blue(x)").to_string(),
        "(no x: color(x) = red) and (no x: color(x) = blue)"
    );
}

#[test]
fn a_mistake_is_pointed_at_with_its_cure() {
    let schema = schema();
    for (text, at, cure) in [
        ("some x: colour(x) = red", "colour", "did you mean `color`?"),
        ("1.5 if cube: at least 2", "1.5", "whole numbers"),
        ("1 if cueb: at least 1", "cueb", "did you mean `cube`?"),
        ("1 if cube: 2", "2", "at least 2"),
        ("some x: color(x) = rde", "rde", "did you mean `red`?"),
        ("some x: color(x) = mauve", "mauve", "its values are: red, blue, green"),
        ("some x: color(x) = cube", "cube", "a value of `class`"),
        ("some x: class(x) = teddy bear", "teddy bear", "goes in quotes"),
        ("some x: class(x) = teddy_bear", "teddy_bear", "did you mean `\"teddy bear\"`?"),
        ("some x: width(x) = thin", "thin", "goes in quotes: \"width\""),
        ("evry x: red(x)", "evry", "did you mean `every`?"),
        ("some x, y: overlap(x, y)", "overlap", "did you mean `overlaps`?"),
        ("some x: color(y) = red", "y", "the objects here are `x`"),
        ("color(x) = red", "x", "start with `some x:`"),
        ("color = red", "color", "needs an object"),
        ("some x, y: x != y", "x", "some other y"),
        ("some x: color(x) < red", "<", "no order"),
        ("some x: color(x) = class(x)", "color(x) = class(x)", "do not compare"),
        ("some x: weight(x) = red", "red", "is a number"),
        ("some x red(x)", "red", "expected `:`"),
        ("(some x: red(x)", "", "expected `)`"),
        ("some x: red(x))", ")", "never opened"),
        ("some x: class(x) = \"cube", "\"cube", "never closed"),
        ("f(x) = red(x) and f(x); some x: f(x)", "f", "cannot call itself"),
        ("f(x) = red(x); f(x) = blue(x); true", "f", "already defined"),
        ("f(x, value v) = color(x) = v; some x: f(x, bleu)", "f(x, bleu)", "did you mean `blue`?"),
        ("f(x, y) = near(x, y); some x: f(x)", ")", "the definition is `f(x, y)`"),
        ("(lambda (smoe (all $0) (lambda true)))", "smoe", "did you mean `some`?"),
        ("(lambda (not $0))", "(lambda (not $0))", "has the type"),
        ("(lambda (some (all $0) (is :\0a \"b\")))", "\0", "NUL"),
        ("some x: color(x) = \"\0\"", "\0", "NUL"),
        ("", "", "expected a statement"),
    ] {
        let error = Environment::of(&schema).parse(text).expect_err(text);
        assert_eq!(&text[error.span.clone()], at, "{error}");
        assert!(error.message.contains(cure), "{error}");
    }
    let error = Environment::of(&schema).parse("some x:\n  é(x) = red").unwrap_err().to_string();
    assert!(error.starts_with("line 2, column 3: ") && error.ends_with("\n    é(x) = red\n    ^"), "{error}");
}

#[test]
fn rules_past_a_limit_are_refused() {
    let doubling: String = (1..40).map(|n| format!("f{n}() = f{0}() and not f{0}();", n - 1)).collect();
    let chain: String = (1..900).map(|n| format!("f{n}() = f{}();", n - 1)).collect();
    for (text, limit) in [
        ("(".repeat(100_000), "depth limit"),
        ("not ".repeat(100_000), "depth limit"),
        ("true -> ".repeat(100_000), "depth limit"),
        (format!("{}true", "not ".repeat(60)), "depth limit"),
        ((0..20).map(|n| format!("some x{n}: ")).collect(), "depth limit"),
        (format!("(lambda {}", "(not ".repeat(100_000)), "depth limit"),
        (format!("(lambda {}true{})", "(not ".repeat(480), ")".repeat(480)), "depth limit"),
        (format!("(lambda (and{}))", " true".repeat(100_000)), "depth limit"),
        (format!("(lambda {}true)", "#".repeat(990)), "within the limits"),
        (format!("f0() = true; {chain} f899()"), "depth limit"),
        (format!("f0() = true; {doubling} f39()"), "too large"),
        ("true and ".repeat(200_000), "longer than"),
    ] {
        let error = Environment::default().parse(&text).unwrap_err();
        assert!(error.message.contains(limit) && error.to_string().len() < 500, "{error}");
    }
}

#[test]
fn damaged_text_is_refused_or_read_as_a_rule_that_prints() {
    let (schema, mut refused) = (random::schema(), 0);
    // With no schema, a word such as `aspect` reads as an attribute that the built-in feature stands in for.
    let built_in = |term: String, it: &Feature| term.replace(&format!("(get :{} ", it.name), &format!("({} ", it.name));
    let stand_ins = Vec::from_iter(Feature::built_in().iter().filter_map(|it| Feature::stand_in(&it.name)));
    let term = |rule: &Formula| stand_ins.iter().copied().fold(rule.to_term().to_string(), built_in);
    for seed in 0..60 {
        let mut generator = Generator::new(&schema, seed);
        generator.define();
        let rule = generator.rule(2);
        for text in [rule.with_definitions(), rule.to_term().to_string()] {
            for (at, c) in text.char_indices() {
                let damaged = format!("{}{}", &text[..at], &text[at + c.len_utf8()..]);
                assert!(Environment::of(&schema).complete(&damaged, at).start <= at);
                match Environment::default().parse(&damaged) {
                    Ok(read) => {
                        assert_eq!(term(&Environment::default().parse(&read.with_definitions()).unwrap()), term(&read))
                    }
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn completions_follow_the_place() {
    let schema = schema();
    let offered = |text: &str| {
        let found = Environment::of(&schema).complete(&format!("{text} and more"), text.len());
        (found.start, found.candidates.into_iter().map(|candidate| candidate.text).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(offered("ev"), (0, "every".into()));
    assert_eq!(offered("some x: co"), (8, "color count column".into()));
    assert_eq!(offered("some x: color(x) = "), (19, "red blue green color".into()));
    assert_eq!(offered("some x: class(x) = \"teddy b"), (19, "\"teddy bear\"".into()));
    assert_eq!(offered("some a: some b: near(a, "), (24, "a b".into()));
    assert_eq!(offered("some x: red(x) "), (15, "and or ->".into()));
    assert_eq!(offered("some x: bogus(x) = ").1, "");
}
