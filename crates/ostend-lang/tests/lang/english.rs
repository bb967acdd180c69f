//! Rules in English.

use ostend_lang::relational::English;

use crate::{rule, schema};

const SENTENCES: &str = "
every x: person(x) -> some other y: helmet(y) and overlaps(x, y) | Every person overlaps a helmet.
every x: not person(x) or no y: helmet(y) and above(y, x) | Every person is below no helmet.
every x: every y: color(x) = color(y) | All objects have the same color.
not every x, y: color(x) = color(y) and size(x) = size(y) | Not all objects have the same color and size.
every x: cube(x) -> every other y: cube(y) -> not overlaps(x, y) | No two cubes overlap.
some x: some other y: color(x) = color(y) and size(x) != size(y) | Some two objects have the same color and differ in size.
some x: red(x) and every other y: left_of(x, y) | The leftmost object has the color red.
some x: cube(x) and occluded(x) and no y: cube(y) and above(x, y) | A lowest cube is occluded.
count(x: red(x)) = 2 | There are exactly two red objects.
1 < count(x: cube(x) and red(x) and large(x)) | There is more than one large red cube.
count(x: red(x)) > count(x: class(x) = \"teddy bear\") | There are more red objects than teddy bears.
no x: red(x) and column(x) < 3 | There is no red object that is left of column 3.
(some x: helmet(x)) or every x: weight(x) >= 2.5 | There is a helmet, or every object has a weight of at least 2.5.
every x: person(x) -> count(y: helmet(y) and inside(y, x)) = 1 | Every person contains exactly one helmet.
some x: red(x) and some other y: near(x, y) and color(x) != color(y) | There is a red object that is near another object that differs in color from it.
every x: column(x) < row(x) or not cube(x) | Every cube has a column less than its own row.
line(x) >= 5 | At least five objects stand on one line.
pairs(x, y: color(x) = color(y); x, y: red(x) and above(x, y)) | There are two separate pairs of objects: two that have the same color; two x and y such that x has the color red and is above y.
some x: some y: some z: left_of(x, y) and left_of(y, z) and red(z) | There is an object x such that there is an object y such that there is a red object z such that y is right of x and is left of z.
some x: person(x) and some y: helmet(y) | There is a person and a helmet.
(some x: helmet(x)) and no x: person(x) | There is a helmet and no person.
(some x: helmet(x)) or some x: cube(x) | There is a helmet or a cube.
(some x: cube(x) and row(x) = 1) and no x: person(x) | There is a cube that is in row 1, and there is no person.
every x: color(x) != red | There is no red object.
some x: cube(x) and area(x) > 0.07 | There is a cube that covers more than 7% of the image.
2 if person or helmet, -1 for each of (cube, count(helmet) >= 2): at least 1 | The points come to at least 1: 2 for a person or a helmet; minus 1 each for a cube and at least two helmets.
f(x) = red(x) and cube(x); some x: f(x) | There is a red cube.
";

#[test]
fn common_rules_read_naturally() {
    let schema = schema();
    let said = |line: &str| {
        let (text, _) = line.split_once(" | ").unwrap();
        format!("{text} | {}", English::of(&schema).rule(&rule(text)))
    };
    let wrong: Vec<_> =
        SENTENCES.trim().lines().map(said).filter(|line| !SENTENCES.lines().any(|known| known == line)).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_noun_with_no_singular_comes_in_pairs() {
    let rule = ostend_lang::relational::Environment::default().parse("some x: class(x) = pliers").unwrap();
    assert_eq!(English::default().rule(&rule), "There is a pair of pliers.");
}

#[test]
fn definitions_can_be_named_or_explained() {
    let rule = rule(
        "many(attribute a, value v, number n) = count(x: a(x) = v) >= n; f(x) = red(x); many(color, red, 2) and every x: f(x)",
    );
    let english = English { keep_definitions: true, ..English::default() };
    assert_eq!(english.rule(&rule), "Many(color, red, 2) holds, and every object satisfies f.");
    assert_eq!(english.meaning(&rule.definitions()[0]), "there are at least <n> objects that have the <a> <v>");
}

#[test]
fn a_definition_that_would_change_meaning_in_place_gets_its_own_sentence() {
    let rule = rule("f(x) = some other y: near(x, y); some x: some y: above(x, y) and f(y)");
    let expected =
        "There is an object that is above an object that satisfies f. Here f(x) means: x is near another object.";
    assert_eq!(English::default().rule(&rule), expected);
}
