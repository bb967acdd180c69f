//! What the manual's page on the language shows is what the code does.

use ostend_lang::pix2code::{self, Program};
use ostend_lang::relational::{self, English, Environment};

use crate::{rule, schema};

const PAGE: &str = include_str!("../../../../docs/language.md");

fn block(kind: &str) -> &'static str {
    PAGE.split_once(&format!("```{kind}\n")).unwrap().1.split_once("\n```").unwrap().0
}

fn section(title: &str) -> &'static str {
    PAGE.split("\n## ").find(|section| section.starts_with(title)).unwrap()
}

#[test]
fn the_examples_print_and_read_as_shown() {
    let rows = section("Examples").lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    assert!(rows.clone().count() > 5);
    for (text, english) in rows {
        assert_eq!(rule(text).to_string(), text);
        assert_eq!(format!("{} |", English::of(&schema()).rule(&rule(text))), english);
    }
    assert!(PAGE.contains(&rule("some x: red(x)").to_term().to_string()));
    assert_eq!(rule(block("relational")).definitions().len(), 2);
    let error = Environment::of(&schema()).parse("some x: colour(x) = red").unwrap_err();
    assert_eq!(error.to_string(), block("error"));
    let (indexed, named) = block("pix2code").split_once('\n').unwrap();
    assert_eq!(Program::parse(indexed, &schema()).unwrap().to_string(), named);
}

#[test]
fn every_primitive_is_listed() {
    for (title, vocabulary) in [("S-expr", &relational::vocabulary(&[])), ("The `pix2code`", pix2code::vocabulary())] {
        for (name, _) in vocabulary.primitives() {
            assert!(section(title).contains(&format!("`{name}`")), "{name}");
        }
    }
}
