use std::collections::HashSet;

use ostend_bench::generate::{Recipe, Sizes, World, relkp, scenes_of};
use ostend_scene::Object;

/// A clause's text, read again without the generator's own types.
fn clause(text: &str, objects: &[&Object]) -> bool {
    let same = |at| objects.iter().all(|object| object.value(at) == objects[0].value(at));
    let count = |test: fn(bool, bool) -> bool| {
        objects.iter().filter(|object| test(object.value(1).as_f32() == 0.0, object.value(2).as_f32() == 0.0)).count()
    };
    let literal = |word: &str| {
        word.starts_with("not ")
            != match word.trim_start_matches("not ") {
                "same_size" => same(0),
                "same_color" => same(1),
                "same_shape" => same(2),
                _ => count(|red, triangle| red && triangle) == 1 && count(|red, triangle| red || triangle) == 1,
            }
    };
    text.split(" or ").any(|part| part.split(" and ").all(literal))
}

fn holds(clauses: &[&str], objects: &[&Object]) -> bool {
    let Some((first, rest)) = clauses.split_first() else { return true };
    let Some(text) = first.strip_prefix("a pair: ") else { return clause(&first["all: ".len()..], objects) };
    (0..objects.len()).any(|a| {
        (0..a).any(|b| {
            let mut others = objects.to_vec();
            clause(text, &[others.remove(a), others.remove(b)]) && holds(rest, &others)
        })
    })
}

#[test]
fn two_hundred_distinct_concepts_label_their_figures() {
    let sizes = Sizes { positives: 2, negatives: 2 };
    let mut concepts = HashSet::new();
    for tasks in relkp::tasks(3, [500, 500], Recipe { support: sizes, query: sizes, support_draw: 0 }) {
        assert_eq!(tasks.count, 100);
        for task in (0..tasks.count).map(|index| tasks.get(index).unwrap()) {
            let parts: Vec<_> = task.concept.split("; ").collect();
            for (scene, example) in scenes_of(World::Relkp, &task.query).scenes.iter().zip(&task.query) {
                assert_eq!(format!("{} objects", scene.objects.len()), parts[0]);
                assert_eq!(holds(&parts[1..], &Vec::from_iter(&scene.objects)), example.label, "{}", task.concept);
            }
            concepts.insert(task.concept);
        }
    }
    assert_eq!(concepts.len(), 200);
}
