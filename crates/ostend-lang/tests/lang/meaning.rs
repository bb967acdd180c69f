//! What rules mean, and the evidence for it.

use ostend_lang::relational::{English, Formula, Prepared, evidence, holds};
use ostend_scene::{Attribute, Schema};

use crate::random::{self, Generator};
use crate::{rule, scene, schema};

#[test]
fn rules_mean_what_they_say() {
    let scene = scene(&[(10., 10., 0, 0), (14., 14., 1, 1), (50., 50., 0, 0), (90., 20., 1, 3)]);
    for (text, expected) in [
        ("every x: class(x) = person -> some y: class(y) = helmet and overlaps(x, y)", false),
        ("some x: class(x) = person and some y: class(y) = helmet and overlaps(x, y)", true),
        ("some x: class(x) = cube and some y: class(y) = cube", true),
        ("some x: class(x) = cube and some other y: class(y) = cube", false),
        ("count(x: color(x) = red) = count(x: color(x) = blue)", true),
        ("every x: count(other y: color(x) = color(y)) = 1", true),
        ("some x: size(x) = small or size(x) = size(x) or size(x) > small", false),
        ("every x: size(x) != small", true),
        ("line(x) = 3 and line(x: color(x) = red) = 2 and line(x, 0.9) = 4", true),
        ("pairs(x, y: color(x) = color(y); x, y: color(x) = color(y))", true),
        ("pairs(x, y: class(x) = class(y); x, y: overlaps(x, y))", false),
        ("some x: column(x) = 7 and row(x) = 1 and area(x) = 0.01 and center_x(x) = 0.9", true),
        ("some x: some other y: distance(x, y) < 0.05", false),
        (
            "twin(x) = some other y: class(x) = class(y); some x: some other y: person(x) and person(y) and twin(x)",
            true,
        ),
    ] {
        assert_eq!(holds(&rule(text), &schema(), &scene), expected, "{text}");
    }
    assert!(holds(&rule("every x: false"), &schema(), &crate::scene(&[])));
}

#[test]
fn names_resolve_in_the_scenes_own_schema() {
    let other = Schema::new(vec![Attribute::numeric("age"), Attribute::categorical("class", ["helmet", "person"])]);
    let scene = scene(&[(10., 10., 1, 0)]);
    assert!(holds(&rule("some x: class(x) = person"), &other, &scene));
    assert!(!holds(&rule("some x: class(x) = cube or color(x) = blue"), &other, &scene));
}

#[test]
fn prepared_and_inlined_rules_agree_with_the_interpreter_in_any_object_order() {
    let (schema, mut truths) = (random::schema(), 0);
    for seed in 0..1500 {
        let mut generator = Generator::new(&schema, seed);
        generator.has_outlines = true;
        (0..seed % 3).for_each(|_| drop(generator.define()));
        let rule = generator.rule(4);
        for _ in 0..4 {
            let mut scene = generator.scene(6);
            let expected = holds(&rule, &schema, &scene);
            truths += usize::from(expected);
            scene.objects.reverse();
            assert_eq!(Prepared::new(&rule, &schema).holds(&scene), Ok(expected), "{rule}");
            assert_eq!(holds(&rule.inlined(0), &schema, &scene), expected, "{}", rule.with_definitions());
            let evidence = evidence(&rule, &schema, &scene).unwrap();
            assert!(evidence.holds == expected && (evidence.least.is_some() || !evidence.reasons.is_empty()), "{rule}");
        }
    }
    assert!((1500..4500).contains(&truths), "{truths}");
}

#[test]
fn of_equal_boxes_neither_is_larger_wherever_they_lie() {
    use ostend_scene::{BoundingBox, Object, Scene};
    let larger = crate::rule("some x, y: larger(x, y)");
    let at = |left: f32, side: f32| Object::new(BoundingBox::new(left, left, left + side, left + 33.3), []);
    let holds = |objects| holds(&larger, &crate::schema(), &Scene::new("", 1000.0, 1000.0, objects));
    assert!(!holds((0..90).map(|step| at(step as f32 * 10.1, 20.7)).collect()));
    assert!(holds(vec![at(900.1, 20.7), at(0.3, 20.71)]));
}

#[test]
fn the_bounded_search_for_pairs_misses_none() {
    let schema = random::schema();
    for seed in 0..1500 {
        let mut generator = Generator::new(&schema, seed);
        let (rule, scene) = (Formula::Pairs((0..3).map(|_| generator.formula(2, 0)).collect()), generator.scene(8));
        assert_eq!(Prepared::new(&rule, &schema).holds(&scene), Ok(holds(&rule, &schema, &scene)), "{rule}");
    }
}

#[test]
fn work_on_a_crowded_scene_is_bounded() {
    let (schema, crowd) = (schema(), scene(&[(10., 10., 0, 0); 150]));
    let pairs = rule("pairs(x, y: near(x, y); x, y: near(x, y); x, y: left_of(x, y))");
    assert_eq!(Prepared::new(&pairs, &schema).holds(&crowd), Ok(false));
    let error = Prepared::new(&rule("some a, b, c, d, e, f: false"), &schema).holds(&crowd).unwrap_err();
    assert!(error.to_string().contains("150 objects"), "{error}");
}

#[test]
fn evidence_points_at_the_objects_that_decide() {
    let (schema, scene) = (schema(), scene(&[(10., 10., 0, 0), (14., 14., 1, 1), (50., 50., 0, 0), (90., 20., 1, 3)]));
    let helmets = "every x: class(x) = person -> some y: class(y) = helmet and overlaps(x, y)";
    for (text, expected) in [
        (helmets, &[2][..]),
        ("every x: class(x) = helmet -> some y: class(y) = person and overlaps(x, y)", &[1, 0]),
        ("some x: color(x) = blue and every other y: left_of(y, x)", &[3]),
        ("(some x: class(x) = helmet) and no x: class(x) = cube", &[3]),
        ("count(x: color(x) = blue) > 2", &[1, 3]),
        ("line(x) >= 3", &[0, 1, 2]),
        ("pairs(x, y: cube(x) and helmet(y); x, y: left_of(y, x))", &[3, 1, 2, 0]),
        ("some x: color(x) = green", &[]),
    ] {
        assert_eq!(evidence(&rule(text), &schema, &scene).unwrap().objects(), expected, "{text}");
    }
    let said = evidence(&rule(helmets), &schema, &scene).unwrap().describe(&English::of(&schema), &schema, &scene);
    assert_eq!(said, "\"every person overlaps a helmet\" is broken by the red person at (50, 50)");
}
