//! What the manual's page on the language shows is what the code does.

use ostend_lang::pix2code::{self, Program};
use ostend_lang::relational::{self, English, Environment, Feature, Swapped};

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
            let is_feature = title == "S-expr" && Feature::named(name).is_some();
            assert!(is_feature || section(title).contains(&format!("`{name}`")), "{name}");
        }
    }
}

/// `OSTEND_WRITE_DOCS=1` writes the table into the page.
#[test]
fn the_table_of_features_is_the_codes() {
    let row = |it: &Feature| {
        let objects = if it.tolerance().is_some() { "x: A" } else { ["", "x", "x, y"][usize::from(it.objects)] };
        let arguments = [objects, "a", "b", "c"][..=it.points_taken()].join(", ");
        let converse = if let Swapped::Converse(word, _) = it.swapped { format!("`{word}` ") } else { String::new() };
        let kind = if it.values == relational::Values::Truth { "truth" } else { "number" };
        format!("| `{}({arguments})` | {kind} | {} | {converse}|\n", it.name, it.meaning)
    };
    let table: String = Feature::built_in().iter().map(row).collect();
    let shown =
        section("Geometry").split_once("|---|\n").unwrap().1.split_inclusive('\n').take_while(|it| it.starts_with('|'));
    let shown: String = shown.collect();
    if std::env::var_os("OSTEND_WRITE_DOCS").is_some() {
        return std::fs::write("../../docs/language.md", PAGE.replace(&shown, &table)).unwrap();
    }
    assert_eq!(shown, table, "run this test with OSTEND_WRITE_DOCS=1");
}
