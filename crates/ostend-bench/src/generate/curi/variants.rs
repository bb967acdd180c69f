//! The Pix2Code paper's two variants of CURI: more objects than were learnt from, and a confounded support set.

use rand::RngCore;

use super::concept::{CONSTANTS, QUESTIONS};
use super::episode::Episode;
use super::{Concept, Curi};
use crate::generate::clevr::{Cubes, Layout, Look};
use crate::generate::{Example, Picture, Random, Recipe, Sizes, Task, Tasks, World, below, random_for};

const COLOR: usize = 1;
const SHAPE: usize = 2;
const MATERIAL: usize = 3;

/// A value that an attribute must have.
type Demand = (usize, &'static str);

/// CURI-EG's concepts: a name, what every object is, and what some object is.
const ENLARGED: [(&str, Demand, Option<Demand>); 2] =
    [("all-cubes", (SHAPE, "cube"), None), ("all-metal-one-gray", (MATERIAL, "metal"), Some((COLOR, "gray")))];
const OBJECT_COUNTS: [usize; 3] = [5, 8, 10];

const HANS_TRAINING: [(&str, &str); 8] = [
    ("all-blue", "S color? blue for-all= lambda S."),
    ("all-spheres", "x shape? sphere = lambda S. for-all="),
    ("metal-in-column-0", "x locationX? 0 = x material? metal = and lambda S. exists="),
    ("a-sphere-and-row-7", "S shape? sphere exists= S locationY? 7 exists= and lambda S."),
    ("a-metal-and-row-6", "S material? metal exists= S locationY? 6 exists= and lambda S."),
    ("all-brown-cylinders", "S color? brown for-all= S shape? cylinder for-all= and lambda S."),
    ("all-cubes-one-red", "S shape? cube for-all= S color? red exists= and lambda S."),
    ("all-rubber-one-yellow", "S material? rubber for-all= S color? yellow exists= and lambda S."),
];
const HANS_TEST: (&str, &str) =
    ("all-metal-one-cube", "S material? metal for-all= S shape? cube exists= and lambda S.");
const HANS_CONFOUNDER: Demand = (COLOR, "cyan");

fn position((at, name): Demand) -> u8 {
    CONSTANTS[at].iter().take_while(|known| *known != name).count() as u8
}

impl Curi {
    /// CURI-EG: two concepts learnt on 2 to 5 objects, each with queries of 5, 8 and 10 objects.
    pub fn enlarged(&self, recipe: Recipe) -> Tasks<'_> {
        Tasks::new(World::Clevr, ENLARGED.len() * OBJECT_COUNTS.len(), move |index| {
            let (which, count) = (index / OBJECT_COUNTS.len(), OBJECT_COUNTS[index % OBJECT_COUNTS.len()]);
            let (name, every, some) = ENLARGED[which];
            let clause = |(at, value): Demand, test| format!("S {} {value} {test}", QUESTIONS[at]);
            let more = some.map(|some| format!(" {} and", clause(some, "exists="))).unwrap_or_default();
            let concept: Concept = format!("{}{more} lambda S.", clause(every, "for-all=")).parse().ok()?;
            let mut random = recipe.support_random(self.seed, name);
            let mut episode = Episode::new(&self.pool, &self.concepts, &concept);
            let support = episode.support(recipe.support, |scene| scene, &mut random)?;

            let mut random = random_for(self.seed, "enlarged", index);
            let Sizes { positives, negatives } = recipe.query;
            let labels = (0..positives + negatives).map(|at| at < positives);
            let query = labels.map(|label| crowded(&concept, (every, some), count, label, &mut random)).collect();
            Some(Task { name: format!("{name}-{count:02}"), concept: concept.to_string(), support, query })
        })
    }

    /// CURI-Hans: eight plain tasks to train on, and one to test on whose support positives are all cyan.
    pub fn confounded(&self, recipe: Recipe) -> [Tasks<'_>; 2] {
        let train = Tasks::new(World::Clevr, HANS_TRAINING.len(), move |index| {
            let (name, text) = HANS_TRAINING[index];
            self.task(name.to_owned(), &text.parse().ok()?, "train", recipe, |scene| scene)
        });
        let test = Tasks::new(World::Clevr, 1, move |_| {
            let (name, text) = HANS_TEST;
            self.task(name.to_owned(), &text.parse().ok()?, "test", recipe, |scene| {
                scene.in_color(position(HANS_CONFOUNDER))
            })
        });
        [train, test]
    }
}

/// A scene of `count` objects that meets the demands or, for a negative, would but for one value of one object.
fn crowded(
    concept: &Concept,
    (every, some): (Demand, Option<Demand>),
    count: usize,
    label: bool,
    random: &mut Random,
) -> Example {
    loop {
        let mut looks: Vec<_> = (0..count).map(|_| Look::random(random)).collect();
        looks.iter_mut().for_each(|look| look.0[every.0] = position(every));
        if let Some(some) = some {
            looks[below(count, random)].0[some.0] = position(some);
        }
        if !label {
            let at = some.filter(|_| below(2, random) == 0).unwrap_or(every).0;
            looks[below(count, random)].0[at] = Look::random(random).0[at];
        }
        let plain: Vec<_> = looks.iter().map(|&Look([a, b, c, d])| [a, b, c, d, 0, 0]).collect();
        if concept.holds(&plain) == label {
            let picture = Picture::Clevr(Layout::arrange(&looks, Cubes::Shrunk, random));
            return Example { id: random.next_u64(), picture, label };
        }
    }
}
