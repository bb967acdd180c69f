//! Belonging, arithmetic, key points and layouts.

use ostend_lang::relational::{Environment, Point, holds, matching};
use ostend_scene::{BoundingBox, Object, Outline, Scene, Value};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::{rule, schema};

const PERSON: usize = 0;
const HELMET: usize = 1;
const CUBE: usize = 3;

fn object(class: usize, [x0, y0, x1, y1]: [f32; 4]) -> Object {
    Object::new(BoundingBox::new(x0, y0, x1, y1), [Value::MISSING, Value::MISSING, Value::named(class)])
}

fn answer(text: &str, objects: &[Object]) -> bool {
    holds(&rule(text), &schema(), &Scene::new("", 200.0, 100.0, objects.to_vec()))
}

#[test]
fn two_people_cannot_share_a_helmet() {
    let (own, some) =
        ["own", "some"].map(|it| format!("every x: person(x) -> {it} y: helmet(y) and in_top_third(y, x)")).into();
    let mut objects = vec![
        object(PERSON, [10., 10., 50., 100.]),
        object(PERSON, [30., 10., 70., 100.]),
        object(HELMET, [35., 10., 45., 20.]),
    ];
    assert!(answer(&some, &objects) && !answer(&own, &objects));
    // The first person must leave the shared helmet to the second.
    objects.push(object(HELMET, [15., 10., 25., 20.]));
    assert!(answer(&own, &objects) && answer(&own, &[]));
}

#[test]
fn a_matching_is_as_large_as_any() {
    fn most(choices: &[Vec<usize>], taken: u32) -> usize {
        let Some((first, rest)) = choices.split_first() else { return 0 };
        let free = first.iter().filter(|&it| taken >> it & 1 == 0);
        free.map(|it| 1 + most(rest, taken | 1 << it)).fold(most(rest, taken), usize::max)
    }
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for _ in 0..2000 {
        let choices = Vec::from_iter((0..6).map(|_| Vec::from_iter((0..6).filter(|_| random.random_bool(0.3)))));
        let found = matching(&choices);
        assert!(found.iter().zip(&choices).all(|(it, own)| it.is_none_or(|it| own.contains(&it))));
        let different = std::collections::BTreeSet::from_iter(found.iter().flatten());
        assert_eq!([different.len(), found.iter().flatten().count()], [most(&choices, 0); 2], "{choices:?}");
    }
}

#[test]
fn measures_have_their_values() {
    let triangle = Outline::new(vec![(100., 20.), (140., 20.), (100., 40.)], Vec::new());
    let objects = [
        object(PERSON, [20., 10., 60., 100.]),
        object(HELMET, [50., 10., 70., 30.]).with_score(0.5),
        object(CUBE, [100., 20., 140., 40.]).with_outline(triangle),
        object(CUBE, [100., 50., 110., 60.]),
        object(CUBE, [190., 80., 200., 100.]),
    ];
    let near = |measure: &str, value: f32| format!("abs({measure} - {value}) < 0.0001");
    for (measure, value) in [
        ("count(x: cube(x)) / count(x) * 10 - 1", 5.0),
        ("1 + 2 * (3 - 1) / 8", 1.5),
        ("count(x: class(x) in (person, helmet))", 2.0),
        ("count(x: class(x) not in (person, helmet))", 3.0),
        ("sum(x: cube(x), area(x))", 0.055),
        ("median(x: cube(x), area(x))", 0.01),
        ("least(x, score(x)) + greatest(x, height(x))", 1.4),
        ("mean(x: cube(x), fill(x))", 0.5),
        ("sum(x, polygon_area(x))", 0.02),
        ("sum(x: color(x) = red, area(x))", 0.0),
        ("sum(x: helmet(x), margin(x))", 0.05),
        ("sum(x: helmet(x), sum(y: person(y), share_in(x, y)))", 0.5),
        ("sum(x: helmet(x), sum(y: person(y), iou(x, y)))", 200.0 / 3800.0),
        ("sum(x: helmet(x), least(y: cube(y), gap(x, y)))", 0.15),
        ("count(x: some other y: aligned_left(x, y))", 2.0),
    ] {
        assert!(answer(&near(measure, value), &objects), "{measure}");
    }
    // Nothing has a least, and a missing number makes every comparison false.
    assert!(!answer("least(x, area(x)) >= 0 or least(x, area(x)) < 0 or count(x) / count(x) >= 0", &[]));
    assert!(answer("0.6 * 25 = 15 and count(x)-1 = 4", &objects));
}

#[test]
fn a_pose_is_the_same_wherever_and_however_large_the_figure_is() {
    let text = "some x: abs(angle(x, hip, knee, ankle) - 90) < 0.01 and abs(tilt(x, knee, hip)) < 0.01 \
        and abs(span(x, hip, ankle) - 1.25) < 0.001 and abs(rise(x, hip, knee) - 1) < 0.001 \
        and point_above(x, hip, knee) and point_left_of(x, knee, ankle) and not has_point(x, nose) \
        and not angle(x, nose, hip, knee) >= 0";
    for (x, y, scale) in [(0.0, 0.0, 1.0), (120.0, 30.0, 9.0)] {
        let points = [("hip", 0.0, 0.0), ("knee", 0.0, 4.0), ("ankle", 3.0, 4.0)];
        let points = points.map(|(name, across, down)| (name.to_owned(), (x + scale * across, y + scale * down)));
        assert!(answer(
            text,
            &[Object::new(BoundingBox::NONE, []).with_outline(Outline::new(Vec::new(), points.into()))]
        ));
    }
}

#[test]
fn a_layout_is_found_in_any_pose_and_not_with_a_part_moved() {
    let mut random = Pcg64Mcg::seed_from_u64(2);
    for round in 0..200 {
        let mut cells: Vec<Point> = (0..36_u8).map(|at| [at % 6, at / 6].map(|it| 20.0 * f32::from(it))).collect();
        cells.shuffle(&mut random);
        cells.truncate(random.random_range(5..20));
        let listed = |places: &[Point]| Vec::from_iter(places.iter().map(|[x, y]| format!("({x}, {y})"))).join(", ");
        let text =
            format!("layout(helmet within 2 of {}; cube within 2 of {})", listed(&cells[..2]), listed(&cells[2..]));
        let (scale, (sin, cos)) = (random.random_range(0.2..5.0), random.random_range(0.0..6.3_f32).sin_cos());
        let part = |(at, [x, y]): (usize, &Point)| {
            let (x, y) = (x + random.random_range(-0.3..0.3), y + random.random_range(-0.3..0.3));
            let (x, y) = (700.0 + scale * (x * cos - y * sin), 700.0 + scale * (x * sin + y * cos));
            object(if at < 2 { HELMET } else { CUBE }, [x - 1.0, y - 1.0, x + 1.0, y + 1.0])
        };
        let mut objects = Vec::from_iter(cells.iter().enumerate().map(part));
        objects.shuffle(&mut random);
        assert!(answer(&text, &objects), "{round}: {text}");
        objects[0].bounds = BoundingBox::centred((5000.0, 5000.0), 2.0, 2.0);
        assert!(!answer(&text, &objects), "{round}: {text}");
    }
}

#[test]
fn the_new_forms_survive_both_faces() {
    for text in [
        "layout(helmet within 2.5 of (0, 0), (-10, 4); color = red within 3 of (5, 5))",
        "every x: class(x) = person -> own y: class(y) = helmet and mostly_in(y, x)",
        "some x: class(x) in (person, helmet, \"teddy bear\")",
        "count(x: true) - (count(x: occluded(x) = true) - 1) > 2 * (1 + count(x: true))",
        "some x: angle(x, \"left hip\", knee, ankle) < 90",
    ] {
        assert_eq!(rule(text).to_string(), text);
        assert_eq!(rule(&rule(text).to_term().to_string()), rule(text));
    }
}

#[test]
fn slips_in_them_are_named() {
    for (text, said) in [
        ("some x: own y: near(x, y)", "every"),
        ("some x: color(x) + 1 > 2", "is no number"),
        ("sum(x: red(x)) > 1", "a measure after a comma"),
        ("some x: class(x) in (person, helmit)", "helmet"),
        ("layout(helmet within 0 of (0, 0))", "a tolerance over 0"),
        ("layout(helmit within 1 of (0, 0))", "helmet"),
        ("some x: angle(x, hip, knee) > 1", "key point"),
        (&format!("count(x){} > 1", " + 1".repeat(5000)), "50"),
        (&format!("layout(cube within 1 of (0, 0){})", ", (1, 1)".repeat(2000)), "2000 places"),
    ] {
        let error = Environment::of(&schema()).parse(text).unwrap_err().to_string();
        assert!(error.lines().next().unwrap().contains(said), "{error}");
    }
}
