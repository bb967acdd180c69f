//! Where each part lies: the examples are aligned with each other, and the parts that keep their places make a layout.

use ostend_base::evenly;
use ostend_base::words::significant;
use ostend_lang::relational::{Feature, Formula, Layout, MAX_PLACES, Places, Point, Statistic};
use ostend_scene::{BoundingBox, Scene};

use super::Good;

/// The longer side of a layout, in its own units.
const SIDE: f32 = 100.0;
/// How many examples are aligned, and how often.
const LOOKED_AT: usize = 32;
const ROUNDS: usize = 3;
/// Any two places fit any two objects.
const FEWEST_PLACES: usize = 3;
/// A lone part keeps its place if its deviation is under this. Several of a kind lie nearer to their places by chance.
const FIXED: f32 = 0.08 * SIDE;
/// The chance that some part of a good scene strays past its tolerance.
const FALSE_ALARM: f32 = 0.002;
/// How many of a kind's strays the deviation of all parts counts as.
const POOLED: f32 = 4.0;
/// The least tolerance, as a share of a part's shorter side; and where one example shows nothing of how they vary.
const LEAST: [f32; 2] = [0.25, 0.5];

/// A kind of part while its places are estimated.
struct Part {
    places: Places,
    /// Its shorter side, in the layout's units.
    size: f32,
    /// How far each of its objects was from the mean of those in that place.
    strays: Vec<f32>,
}

pub(super) fn learn(good: &Good<'_>, allows: &dyn Fn(&str) -> bool) -> Option<Formula> {
    let scenes = Vec::from_iter(evenly(good.scenes, LOOKED_AT));
    let mut parts = first_guess(good, allows)?;
    for _ in 0..ROUNDS {
        let layout = Layout { parts: parts.iter().map(|it| it.places.clone()).collect() };
        let poses: Vec<_> = scenes.iter().map(|scene| layout.fit(good.schema, scene).pose).collect::<Option<_>>()?;
        for part in &mut parts {
            let found = scenes.iter().map(|scene| part.places.found(good.schema, scene)).zip(&poses);
            part.settle(&Vec::from_iter(
                found.map(|(found, pose)| Vec::from_iter(found.iter().map(|it| pose.unplace(it.0)))),
            ));
        }
        set_tolerances(&mut parts, scenes.len())?;
    }
    let rounded = |point: &Point| point.map(|it| (10.0 * it).round() / 10.0 + 0.0);
    // The examples that were not looked at may need more room.
    let widened = |room: f32| {
        let places = |Part { places, .. }: &Part| Places {
            tolerance: significant(room * places.tolerance, 2),
            centres: places.centres.iter().map(rounded).collect(),
            ..places.clone()
        };
        Formula::holds(&Feature::of_layout(Layout { parts: parts.iter().map(places).collect() }), &[])
    };
    [1.0, 1.25, 1.6].into_iter().map(widened).find(|check| good.all_pass(check))
}

/// The first example's parts, of the kinds whose count never varies.
fn first_guess(good: &Good<'_>, allows: &dyn Fn(&str) -> bool) -> Option<Vec<Part>> {
    let (attribute, first) = (&good.schema.attributes[good.noun], good.scenes.first()?);
    let places = |value: &String| Places {
        attribute: (*attribute.name).into(),
        value: (**value).into(),
        tolerance: 1.0,
        centres: Vec::new(),
    };
    let tallies = good
        .tallies(good.noun)
        .into_iter()
        .zip(&attribute.values)
        .filter(|(counts, value)| !counts.is_empty() && allows(value));
    let is_steady = |it: &Places| {
        let count = |scene: &Scene| it.found(good.schema, scene).len();
        count(first) > 0 && good.scenes.iter().all(|scene| count(scene) == count(first))
    };
    let kinds = Vec::from_iter(
        tallies.map(|(_, value)| places(value)).filter(is_steady).map(|it| (it.found(good.schema, first), it)),
    );
    let all = Vec::from_iter(kinds.iter().flat_map(|(found, _)| found).map(|it| it.0));
    let extent = BoundingBox::around(all.iter().map(|&it| it.into()))
        .filter(|_| (FEWEST_PLACES..=MAX_PLACES).contains(&all.len()))?;
    let scale = Some(SIDE / extent.width().max(extent.height())).filter(|it| it.is_finite())?;
    let nearest = |a: &Point| all.iter().map(|b| distance(*a, *b)).filter(|it| *it > 0.0).fold(f32::MAX, f32::min);
    let tolerance = (scale * Statistic::Median.of(all.iter().map(nearest)) / 2.0).min(FIXED);
    let part = |(found, places): (Vec<(Point, usize)>, Places)| {
        let boxes = found.iter().map(|it| first.objects[it.1].bounds);
        let centres = found.iter().map(|([x, y], _)| [scale * (x - extent.x0), scale * (y - extent.y0)]).collect();
        let size = scale * Statistic::Median.of(boxes.map(|it| it.width().min(it.height())));
        Part { places: Places { tolerance, centres, ..places }, size, strays: Vec::new() }
    };
    Some(kinds.into_iter().map(part).collect())
}

impl Part {
    /// Moves each place to the mean of the objects that fall to it, given those of each example in the layout's units.
    fn settle(&mut self, examples: &[Vec<Point>]) {
        let assigned = Vec::from_iter(examples.iter().map(|found| assigned(&self.places.centres, found)));
        self.strays.clear();
        for (at, centre) in self.places.centres.iter_mut().enumerate() {
            *centre = [0, 1].map(|axis| Statistic::Mean.of(assigned.iter().map(|each| each[at][axis])));
            self.strays.extend(assigned.iter().map(|each| distance(each[at], *centre)));
        }
    }
}

/// The objects in the order of the places, which are as many. The nearest pairs are matched first.
fn assigned(places: &[Point], found: &[Point]) -> Vec<Point> {
    let pairs = (0..places.len()).flat_map(|place| (0..found.len()).map(move |object| (place, object)));
    let mut pairs =
        Vec::from_iter(pairs.map(|(place, object)| (distance(places[place], found[object]).to_bits(), place, object)));
    pairs.sort_unstable();
    let (mut assigned, mut taken) = (vec![None; places.len()], vec![false; found.len()]);
    for (_, place, object) in pairs {
        if assigned[place].is_none() && !std::mem::replace(&mut taken[object], true) {
            assigned[place] = Some(found[object]);
        }
    }
    assigned.into_iter().flatten().collect()
}

/// Drops the parts that do not keep their places, and fails if too few are left.
fn set_tolerances(parts: &mut Vec<Part>, examples: usize) -> Option<()> {
    let places = |parts: &[Part]| parts.iter().map(|it| it.places.centres.len()).sum::<usize>();
    let (all, examples) = (places(parts) as f32, examples as f32);
    // The places are fitted to the strays, and so is each pose, which makes them look smaller than a new example's.
    let (held_out, posed) = ((examples + 1.0) / (examples - 1.0).max(1.0), all / (all - 2.0));
    let variance = |it: &Part| posed * held_out * Statistic::Mean.of(it.strays.iter().map(|stray| stray * stray)) / 2.0;
    let usual = Statistic::Median.of(parts.iter().flat_map(|it| it.places.centres.iter().map(|_| variance(it))));
    parts.retain(|it| variance(it) * (it.places.centres.len() as f32) < FIXED * FIXED);
    for part in parts.iter_mut() {
        let own = part.strays.len() as f32;
        let deviation = ((own * variance(part) + POOLED * usual.min(FIXED * FIXED)) / (own + POOLED)).sqrt();
        let furthest = Statistic::Greatest.of(part.strays.iter().copied()) * held_out.sqrt();
        let least = (part.size * LEAST[usize::from(examples < 2.0)]).clamp(0.005 * SIDE, FIXED);
        part.places.tolerance = (deviation * (2.0 * (all / FALSE_ALARM).ln()).sqrt()).max(1.1 * furthest).max(least);
    }
    (places(parts) >= FEWEST_PLACES).then_some(())
}

fn distance(a: Point, b: Point) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
