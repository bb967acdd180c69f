//! RelKP's 200 concepts, and their examples.

use rand::RngCore;

use super::concept::Concept;
use super::figure::{Figure, Look};
use crate::generate::{Example, Picture, Random, Recipe, Sizes, Task, Tasks, World, random_for, shuffled};

/// How many of the 200 concepts have each number of shapes and of pairs; 0 pairs is a clause on all the shapes.
const FORMS: [(usize, usize, usize); 10] = [
    (20, 2, 0),
    (20, 3, 0),
    (20, 4, 0),
    (20, 5, 0),
    (20, 6, 0),
    (16, 4, 1),
    (24, 4, 2),
    (16, 6, 1),
    (22, 6, 2),
    (22, 6, 3),
];
/// A concept must hold, and fail, within this many random figures.
const PROBES: usize = 20_000;
/// So wide a margin over [`PROBES`] that a concept which passed them all but never runs out.
const TRIES_A_FIGURE: usize = 100 * PROBES;

/// RelKP's training and test tasks, at most as many as `counts` says, and at most 100 each.
pub fn tasks(seed: u64, counts: [usize; 2], recipe: Recipe) -> [Tasks<'static>; 2] {
    let mut random = random_for(seed, "relkp", 0);
    let mut train = shuffled(concepts(&mut random).into_iter().enumerate().collect(), &mut random);
    let test = train.split_off(train.len() / 2);
    [(train, counts[0]), (test, counts[1])].map(|(concepts, count)| {
        Tasks::new(World::Relkp, concepts.len().min(count), move |index| {
            let (id, concept) = &concepts[index];
            let name = format!("task_{id}");
            let support = examples(concept, recipe.support, &mut recipe.support_random(seed, &name))?;
            let query = examples(concept, recipe.query, &mut random_for(seed, &name, 0))?;
            Some(Task { name, concept: concept.to_string(), support, query })
        })
    })
}

fn concepts(random: &mut Random) -> Vec<Concept> {
    let mut concepts = Vec::new();
    for (count, objects, pairs) in FORMS {
        let end = concepts.len() + count;
        while concepts.len() < end {
            let concept = Concept::random(objects, pairs, random);
            let is_new = !concepts.contains(&concept);
            if is_new && [true, false].into_iter().all(|label| looks(&concept, label, PROBES, random).is_some()) {
                concepts.push(concept);
            }
        }
    }
    concepts
}

/// Random looks to which the concept gives this label.
fn looks(concept: &Concept, label: bool, tries: usize, random: &mut Random) -> Option<Vec<Look>> {
    let mut looks = Vec::with_capacity(concept.objects);
    let found = (0..tries).any(|_| {
        looks.clear();
        looks.extend((0..concept.objects).map(|_| Look::random(random)));
        concept.holds(&looks) == label
    });
    found.then_some(looks)
}

fn examples(concept: &Concept, Sizes { positives, negatives }: Sizes, random: &mut Random) -> Option<Vec<Example>> {
    let example = |label| {
        let figure = Figure::arrange(&looks(concept, label, TRIES_A_FIGURE, random)?, random);
        Some(Example { id: random.next_u64(), picture: Picture::Relkp(figure), label })
    };
    (0..positives + negatives).map(|at| at < positives).map(example).collect()
}
