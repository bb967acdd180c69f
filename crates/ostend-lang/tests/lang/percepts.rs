//! What is asked of a photo.

use ostend_lang::relational::{English, Environment, Percept};

use crate::{rule, schema};

#[test]
fn each_face_gives_the_rule_back() {
    for text in [
        r#"shows("bee")"#,
        r#"shows("a \"big\" bee, resting", "wasp" over "ant") > -1.5"#,
        r#"not likeness("cracked (badly)") or shows("x\" over \"y")"#,
        r#"no x: odd(x, "true") > 0.4"#,
        r#"every x: class(x) = person -> shows(x, "wearing a mask")"#,
    ] {
        let formula = rule(text);
        assert_eq!(formula.to_string(), text);
        assert_eq!(rule(&formula.to_term().to_string()), formula);
        assert!(formula.percepts().iter().all(|(it, _)| Percept::named(&it.to_string()).as_ref() == Some(it)));
    }
    assert_eq!(rule(r#"SHOWS("bee") > 0"#), rule(r#"shows("bee")"#));
}

#[test]
fn the_english_names_every_phrase_and_threshold() {
    for (text, english) in [
        (r#"not shows("bee")"#, r#"The photo does not show "bee"."#),
        (r#"shows("bee" over "ant") > 2"#, r#"The photo shows "bee" rather than "ant" (its score is greater than 2)."#),
        (r#"every x: class(x) = person -> shows(x, "a mask")"#, r#"Every person shows "a mask"."#),
    ] {
        assert_eq!(English::of(&schema()).rule(&rule(text)), english);
    }
}

#[test]
fn a_wrong_form_is_refused() {
    for text in [
        r#"shows("")"#,
        r#"odd("true")"#,
        r#"some x: likeness(x, "a")"#,
        r#"likeness("a", "b")"#,
        r#"shows("a") = red"#,
        r#"shows("a" over)"#,
    ] {
        assert!(Environment::of(&schema()).parse(text).is_err(), "{text}");
    }
}
