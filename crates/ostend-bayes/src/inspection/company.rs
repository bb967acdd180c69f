//! What lies in what, and next to what.

use ostend_base::evenly;
use ostend_lang::relational::{Feature, Formula, Names, Range, Variable};
use ostend_scene::{BoundingBox, Scene};

use super::Good;

/// The most kinds of part that are paired, and the most checks.
const MOST_KINDS: usize = 24;
const MOST_CHECKS: usize = 24;
/// How many examples are looked at; and to how many places across and down a part is moved, to see what chance would give.
const LOOKED_AT: usize = 16;
const STEPS: usize = 6;
/// The chance, over all pairs of kinds, that a check is an accident.
const ACCIDENT: f64 = 0.05;

/// A relation of a part to another, which is checked if every example has it with room to spare.
struct Tie {
    word: &'static str,
    order: [Variable; 2],
    is_clear: fn(&BoundingBox, &BoundingBox) -> bool,
}

const TIES: [Tie; 3] = [
    Tie { word: "mostly_in", order: [0, 1], is_clear: |own, other| own.intersection(other) >= 0.7 * own.area() },
    Tie { word: "mostly_in", order: [1, 0], is_clear: |own, other| own.intersection(other) >= 0.7 * other.area() },
    Tie {
        word: "next_to",
        order: [0, 1],
        is_clear: |own, other| 2.0 * own.gap(other) < shortest(own).min(shortest(other)),
    },
];

fn shortest(bounds: &BoundingBox) -> f32 {
    bounds.width().min(bounds.height())
}

/// The ties that chance does not explain, but for those between two kinds that a layout has `placed`.
pub(super) fn checks(good: &Good<'_>, placed: &Names) -> Vec<Formula> {
    let (tallies, names) = (good.tallies(good.noun), &good.schema.attributes[good.noun].values);
    let mut kinds = Vec::from_iter((0..tallies.len()).filter(|&kind| !tallies[kind].is_empty()));
    ostend_base::sort_by_key(&mut kinds, |&kind| tallies[kind].iter().filter(|count| **count == 0).count());
    kinds.truncate(MOST_KINDS);
    let needed = ((kinds.len().pow(2) * TIES.len()) as f64 / ACCIDENT).ln();
    let pairs = kinds.iter().flat_map(|&a| kinds.iter().map(move |&b| [a, b]));
    let pairs = pairs.filter(|[a, b]| a != b && !(placed.contains(&names[*a]) && placed.contains(&names[*b])));
    let checked = |pair| {
        let surprising = TIES.iter().filter_map(|tie| Some((tie.surprise(good, pair).filter(|it| *it > needed)?, tie)));
        surprising.filter_map(|(surprise, tie)| Some((surprise, tie.check(good, pair)?))).next()
    };
    let mut checks = Vec::from_iter(pairs.filter_map(checked));
    ostend_base::sort_by(&mut checks, |a, b| b.0.total_cmp(&a.0));
    checks.into_iter().take(MOST_CHECKS).map(|(_, check)| check).collect()
}

impl Tie {
    /// In nats, how unlikely the parts are to be so tied if they lay anywhere; `None` unless each clearly is.
    fn surprise(&self, good: &Good<'_>, [kind, other]: [usize; 2]) -> Option<f64> {
        let mut surprise = 0.0;
        for scene in evenly(good.scenes, LOOKED_AT) {
            let (others, extent) = (boxes(good, scene, other), extent(scene));
            let is_tied = |own: &BoundingBox| others.iter().any(|other| (self.is_clear)(own, other));
            let own = Some(boxes(good, scene, kind)).filter(|all| all.iter().all(is_tied))?;
            for part in evenly(&own, LOOKED_AT) {
                let share = |step: usize| (step as f32 + 0.5) / STEPS as f32;
                let place = |at: usize| {
                    (extent.x0 + share(at % STEPS) * extent.width(), extent.y0 + share(at / STEPS) * extent.height())
                };
                let tied = (0..STEPS * STEPS)
                    .filter(|&at| is_tied(&BoundingBox::centred(place(at), part.width(), part.height())));
                surprise -= ((tied.count() + 1) as f64 / (STEPS * STEPS + 1) as f64).ln();
            }
        }
        Some(surprise)
    }

    /// That each part has another of its own, if the examples do; else that it has one.
    fn check(&self, good: &Good<'_>, [kind, other]: [usize; 2]) -> Option<Formula> {
        let body = Formula::and([good.is(other, 1), Formula::holds(Feature::named(self.word)?, &self.order)]);
        let own = Formula::Matched(good.is(kind, 0).into(), body.clone().into());
        let some = Formula::every(Range::All, Formula::implies(good.is(kind, 0), Formula::some(Range::All, body)));
        let is_several = good.scenes.iter().any(|scene| boxes(good, scene, kind).len() > 1);
        is_several.then_some(own).into_iter().chain([some]).find(|check| good.all_pass(check))
    }
}

fn boxes(good: &Good<'_>, scene: &Scene, kind: usize) -> Vec<BoundingBox> {
    scene.objects.iter().filter(|it| it.value(good.noun).position() == Some(kind)).map(|it| it.bounds).collect()
}

/// The box around all of a scene's.
fn extent(scene: &Scene) -> BoundingBox {
    let boxes = scene.objects.iter().map(|it| it.bounds).filter(|it| !it.is_none());
    BoundingBox::around(boxes.flat_map(|it| [(it.x0, it.y0), (it.x1, it.y1)])).unwrap_or_default()
}
