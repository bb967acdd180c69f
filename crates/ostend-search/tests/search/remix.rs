//! Made-up scenes keep what holds of the whole domain, and nothing else.

use ostend_scene::{Attribute, BoundingBox, Object, Scene, Schema, Value};
use ostend_search::columnar::Remix;
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

/// From scenes of two or three red objects that stand apart, whose `size` goes with their boxes.
fn remixed() -> Vec<Scene> {
    let schema = Schema::new(vec![
        Attribute::ordered("size", ["small", "large"]),
        Attribute::categorical("color", ["red", "blue"]),
        Attribute::flag("hidden"),
    ]);
    let scene = |at: usize| {
        let object = |place: usize| {
            let (size, centre) = ((at + place) % 2, (20.0 + 30.0 * place as f32, 10.0 + 4.0 * at as f32));
            let side = [4.0, 12.0][size];
            Object::new(BoundingBox::centred(centre, side, side), [size, 0, 0].map(Value::named))
        };
        Scene::new("", 100.0, 100.0, (0..2 + at % 2).map(object).collect())
    };
    let scenes: Vec<Scene> = (0..20).map(scene).collect();
    let (remix, mut random) = (Remix::new(&schema, &scenes, true), Pcg64Mcg::seed_from_u64(0));
    let made: Vec<Scene> = scenes.iter().cycle().take(400).map(|frame| remix.scene(frame, &mut random)).collect();
    made.iter().for_each(|scene| scene.check(&schema).unwrap());
    made
}

#[test]
fn objects_stay_apart_and_as_many_and_a_size_stays_with_its_box() {
    for scene in remixed() {
        assert!((2..=3).contains(&scene.objects.len()));
        for (at, object) in scene.objects.iter().enumerate() {
            assert!(scene.objects[..at].iter().all(|other| other.bounds.intersection(&object.bounds) == 0.0));
            assert_eq!(object.value(0), Value::named((object.bounds.width() > 8.0).into()));
        }
    }
}

#[test]
fn values_and_places_that_no_example_has_are_drawn_but_a_flag_stays_rare() {
    let objects: Vec<Object> = remixed().into_iter().flat_map(|scene| scene.objects).collect();
    let share =
        |holds: fn(&Object) -> bool| objects.iter().filter(|it| holds(it)).count() as f32 / objects.len() as f32;
    assert!((0.45..0.55).contains(&share(|it| it.value(1) == Value::named(1))));
    assert!(share(|it| it.bounds.centre().0 < 15.0) > 0.03);
    assert_eq!(share(|it| it.value(2) == Value::named(1)), 0.0);
}

#[test]
fn most_of_a_vocabulary_is_not_drawn_if_even_the_negatives_lack_it() {
    let schema = Schema::new(vec![Attribute::categorical("shape", ["a", "b", "c", "d", "e", "f"])]);
    let object = |at: usize| Object::new(BoundingBox::new(0.0, 0.0, 9.0, 9.0), [Value::named(at % 2)]);
    let scenes: Vec<Scene> = (0..20).map(|at| Scene::new("", 100.0, 100.0, vec![object(at)])).collect();
    let values_drawn = |scenes: &[Scene], has_negatives| {
        let (remix, mut random) = (Remix::new(&schema, scenes, has_negatives), Pcg64Mcg::seed_from_u64(0));
        let drawn = (0..200).map(|_| remix.scene(&scenes[0], &mut random).objects[0].value(0).position());
        drawn.collect::<std::collections::BTreeSet<_>>().len()
    };
    assert_eq!(
        [values_drawn(&scenes, true), values_drawn(&scenes, false), values_drawn(&scenes[..4], true)],
        [2, 6, 6]
    );
}
