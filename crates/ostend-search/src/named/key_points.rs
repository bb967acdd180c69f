//! Clauses about the pose of a figure.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use ostend_base::evenly;
use ostend_lang::relational::{Comparison, Feature, Formula, Name, Quantity, Statistic, Values};
use ostend_scene::{Object, Scene, Schema};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::clause::{Bound, Clause, Noun, Property};
use super::lister::{DIRECTIONS, Direction, Group, Lister, Spacing};
use crate::columnar::{Costs, Symbol};

/// The most key points of one kind of figure that are tried, and on how many figures its limbs are found.
const MOST_POINTS: usize = 40;
const FIGURES: usize = 256;
/// On how many examples two joints are compared.
const PROFILED: usize = 64;
/// To how many others each key point is taken to be joined.
const NEIGHBOURS: usize = 4;
/// How much likelier people are to name two points that are joined, or are each other's mirror images, than any two.
const JOINED: f32 = 4.0;
/// And how much less likely to mix points of the two sides in any other way.
const CROSSED: f32 = 0.1;
/// The share of clauses about a figure with two sides that tell left from right.
const ONE_SIDED: f32 = 0.1;
/// How far a key point is from where it should be, as a share of its figure's size.
const ERROR: f32 = 0.035;
/// How data sets mark the two sides in a point's name.
const SIDES: [[&str; 2]; 3] = [["left", "right"], ["Left", "Right"], ["LEFT", "RIGHT"]];
const INITIALS: [[&str; 2]; 3] = [["l_", "r_"], ["L_", "R_"], ["L", "R"]];

/// A feature of key points, on one side of a figure or on both.
#[derive(Clone, Debug)]
pub(super) struct Joint {
    feature: Feature,
    /// Its mirror image, and whether that must be within a bound too, or only one of them.
    mirror: Option<(Feature, bool)>,
    /// The chance that a clause about this kind of figure is about this joint.
    chance: f32,
    /// For each of its [values](Self::values), those of some examples, centred and of length 1.
    pub profiles: [Vec<f32>; 2],
}

impl Joint {
    /// All that `costs` allows for these figures.
    fn all(figures: &[&Object], costs: &Costs<'_>) -> Vec<Self> {
        let skeleton = Skeleton::of(figures, costs);
        let rows = Feature::built_in()
            .iter()
            .filter(|it| it.points_taken() > 0 && costs.allows(&Symbol::BuiltIn((*it).clone())));
        let (saliences, mut joints) = (rows.clone().map(|it| it.salience).sum::<f32>(), Vec::new());
        for row in rows {
            let choices = skeleton.choices(row.points_taken());
            let all: f32 = choices.iter().map(|it| it.1).sum();
            for (points, weight) in &choices {
                let feature =
                    |points: &[usize]| row.with_points(points.iter().map(|&at| skeleton.names[at].clone()).collect());
                let (chance, mirrored) = (
                    row.salience / saliences * weight / all,
                    Vec::from_iter(points.iter().map(|&at| skeleton.mirrors[at])),
                );
                let has_twin = mirrored != *points;
                let joint =
                    |mirror, chance| Self { feature: feature(points), mirror, chance, profiles: Default::default() };
                joints.push(joint(None, chance * if has_twin { ONE_SIDED } else { 1.0 }));
                let is_listed = |points: &[usize]| choices.binary_search_by(|it| it.0[..].cmp(points)).is_ok();
                let twins = [mirrored.clone(), mirrored.iter().rev().copied().collect()];
                let twin = twins.iter().find(|it| is_listed(it));
                if has_twin && twin.is_none_or(|twin| points <= twin) {
                    let chance =
                        chance * (1.0 - ONE_SIDED) * if twin.is_some_and(|it| it != points) { 1.0 } else { 0.5 };
                    joints.extend([true, false].map(|both| joint(Some((feature(&mirrored), both)), chance)));
                }
            }
        }
        joints
    }

    /// That object 0 is within a bound. A truth only holds.
    pub fn formula(&self, (comparison, threshold): Bound) -> Formula {
        let side = |feature: &Feature| match feature.values {
            Values::Truth => Formula::holds(feature, &[0]),
            _ => Formula::against(comparison, Quantity::of(feature, &[0]), threshold),
        };
        match &self.mirror {
            Some((mirror, true)) => Formula::and([&self.feature, mirror].map(side)),
            Some((mirror, false)) => Formula::or([&self.feature, mirror].map(side)),
            None => side(&self.feature),
        }
    }

    /// Whether it holds or does not, with no threshold.
    fn is_truth(&self) -> bool {
        self.feature.values == Values::Truth
    }

    /// The numbers that decide it for an object: against a bound from below, and negated, against one from above.
    fn values(&self, schema: &Schema, scene: &Scene, object: usize) -> [f32; 2] {
        let own = self.feature.value(schema, scene, &[object]);
        let Some((mirror, both)) = &self.mirror else { return [own, -own] };
        let other = mirror.value(schema, scene, &[object]);
        match both {
            true if own.is_nan() || other.is_nan() => [f32::NAN; 2],
            true => [own.min(other), -own.max(other)],
            false => [own.max(other), -own.min(other)],
        }
    }
}

/// Moves each of an object's key points as far as another labeller, or another frame, might.
pub fn shake(object: &mut Object, random: &mut impl Rng) {
    // The sum of three even draws from -1 to 1 is nearly normal, with a deviation of 1.
    let error = ERROR * object.bounds.width().max(object.bounds.height());
    let mut noise = || error * (0..3).map(|_| random.random_range(-1.0..1.0)).sum::<f32>();
    if let Some(outline) = object.outline.as_mut().filter(|it| !it.points.is_empty()).map(Arc::make_mut) {
        outline.points.iter_mut().for_each(|(_, (x, y))| (*x, *y) = (*x + noise(), *y + noise()));
    }
}

/// The key points of a kind of figure.
struct Skeleton {
    names: Vec<Name>,
    /// For each, its mirror image, or itself.
    mirrors: Vec<usize>,
    /// For each two, whether they are joined.
    limbs: Vec<Vec<bool>>,
}

impl Skeleton {
    fn of(figures: &[&Object], costs: &Costs<'_>) -> Self {
        let mut first_seen = BTreeMap::new();
        for (at, (name, _)) in
            figures.iter().flat_map(|it| it.outline.iter().flat_map(|it| it.points.iter().enumerate()))
        {
            first_seen.entry(name.as_str()).and_modify(|known: &mut usize| *known = at.max(*known)).or_insert(at);
        }
        // In the data's own order, which is from head to foot as a rule.
        let mut names = Vec::from_iter(
            first_seen.into_iter().filter(|(name, _)| costs.allows(&Symbol::Value("".into(), (*name).into()))),
        );
        ostend_base::sort_by_key(&mut names, |it| it.1);
        let names = Vec::from_iter(names.into_iter().take(MOST_POINTS).map(|(name, _)| Name::from(name)));
        let mirror =
            |at: usize| mirrored(&names[at]).find_map(|other| names.iter().position(|it| **it == other)).unwrap_or(at);
        let mirrors = Vec::from_iter((0..names.len()).map(mirror));
        let mut limbs = vec![vec![false; names.len()]; names.len()];
        for a in 0..names.len() {
            let mut others = Vec::from_iter(
                (0..names.len()).filter(|&b| b != a).map(|b| (slack(figures, [&names[a], &names[b]]), b)),
            );
            ostend_base::sort_by(&mut others, |a, b| a.0.total_cmp(&b.0));
            for (a, b) in others.iter().take(NEIGHBOURS).flat_map(|&(_, b)| [(a, b), (mirrors[a], mirrors[b])]) {
                (limbs[a][b], limbs[b][a]) = (true, true);
            }
        }
        Self { names, mirrors, limbs }
    }

    /// The lists of so many points that a feature may name, in order, each with its weight. An angle is between two limbs.
    fn choices(&self, count: usize) -> Vec<(Vec<usize>, f32)> {
        let all = 0..self.names.len();
        let pairs = all.clone().flat_map(|a| (a + 1..all.end).map(move |b| (a, b)));
        let mut choices: Vec<(Vec<usize>, f32)> = match count {
            1 => all.map(|a| (vec![a], 1.0)).collect(),
            2 => pairs
                .map(|(a, b)| (vec![a, b], if self.limbs[a][b] || self.mirrors[a] == b { JOINED } else { 1.0 }))
                .collect(),
            _ => pairs
                .flat_map(|(a, c)| {
                    all.clone()
                        .filter(move |&b| self.limbs[a][b] && self.limbs[b][c])
                        .map(move |b| (vec![a, b, c], 1.0))
                })
                .collect(),
        };
        for (points, weight) in &mut choices {
            let has = |side| points.iter().any(|&at| self.mirrors[at].cmp(&at) == side);
            let is_symmetric = self.mirrors[points[0]] == points[points.len() - 1];
            *weight *= if has(Ordering::Less) && has(Ordering::Greater) && !is_symmetric { CROSSED } else { 1.0 };
        }
        ostend_base::sort_by(&mut choices, |a, b| a.0.cmp(&b.0));
        choices
    }
}

/// The names that the point on the other side may have.
fn mirrored(name: &str) -> impl Iterator<Item = String> {
    let both_ways = |[a, b]: [&'static str; 2]| [(a, b), (b, a)];
    let words = SIDES.into_iter().flat_map(both_ways).filter(|(own, _)| name.contains(own));
    let initials = INITIALS.into_iter().flat_map(both_ways).filter(|(own, _)| name.starts_with(own));
    words.chain(initials).map(|(own, other)| name.replacen(own, other, 1))
}

/// How unlike a limb two points are: the ends of one are near, and keep their distance from figure to figure.
fn slack(figures: &[&Object], [a, b]: [&str; 2]) -> f32 {
    let length = |figure: &&Object| {
        let (outline, size) = (figure.outline.as_ref()?, figure.bounds.width().max(figure.bounds.height()));
        let (a, b) = outline.point(a).zip(outline.point(b))?;
        Some((a.0 - b.0).hypot(a.1 - b.1) / size).filter(|it| it.is_finite())
    };
    let lengths = Vec::from_iter(evenly(figures, FIGURES).filter_map(length));
    let mean = |of: &dyn Fn(f32) -> f32| lengths.iter().map(|&it| of(it)).sum::<f32>() / lengths.len() as f32;
    // Points that nearly coincide differ by their labelling alone.
    let log = |length: f32| (length + 0.02).ln();
    let centre = mean(&log);
    Some(mean(&|it| it) + mean(&|it| (log(it) - centre).powi(2)).sqrt()).filter(|it| !it.is_nan()).unwrap_or(f32::MAX)
}

/// Numbers less their mean, at length 1. A missing one is at the mean.
fn profile(mut numbers: Vec<f32>) -> Vec<f32> {
    let mean = Statistic::Mean.of(numbers.iter().copied());
    numbers.iter_mut().for_each(|it| *it = if it.is_nan() { 0.0 } else { *it - mean });
    let length = numbers.iter().map(|it| it * it).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
    numbers.into_iter().map(|it| it / length).collect()
}

impl<'a> Lister<'a> {
    fn figures(&self, kind: Noun) -> impl Iterator<Item = &'a Object> + use<'a> {
        let scenes = self.scenes;
        let objects = self.kinds[&kind]
            .iter()
            .flat_map(move |it| it.objects.iter().map(move |&at| &scenes[it.scene].objects[at]));
        objects.filter(|it| it.has_key_points())
    }

    pub(super) fn has_key_points(&self, kind: Noun) -> bool {
        self.figures(kind).next().is_some()
    }

    pub(super) fn posed(&mut self, chance: f32) {
        let kinds = Vec::from_iter(self.common.iter().map(|it| it.0).filter(|&kind| self.has_key_points(kind)));
        for &kind in &kinds {
            let figures = Vec::from_iter(self.figures(kind));
            let sample = Scene::new("", 1.0, 1.0, evenly(&figures, FIGURES).map(|&it| it.clone()).collect());
            let (mut shaken, mut random) = (sample.clone(), Pcg64Mcg::seed_from_u64(0));
            shaken.objects.iter_mut().for_each(|figure| shake(figure, &mut random));
            for joint in Joint::all(&figures, self.costs) {
                let change =
                    |at| (joint.values(self.schema, &sample, at)[0] - joint.values(self.schema, &shaken, at)[0]).abs();
                // Half of a normal's draws are within two thirds of its deviation.
                let spacing = Spacing::Width(1.5 * Statistic::Median.of((0..sample.objects.len()).map(change)));
                let greatest = |group: &Group| {
                    let values =
                        group.objects.iter().map(|&object| joint.values(self.schema, self.scenes[group.scene], object));
                    (values.fold([f32::NAN; 2], |most, it| [most[0].max(it[0]), most[1].max(it[1])]), group.scene)
                };
                let (values, chance) = (
                    Vec::from_iter(self.kinds[&kind].iter().map(greatest)),
                    chance * joint.chance / kinds.len() as f32,
                );
                let at = self.listing.words.joints.len();
                let clause = |bound| Clause::Some(kind, Property::Posed(at, bound));
                if joint.is_truth() {
                    let holding = values.iter().filter(|it| it.0[0] == 1.0).map(|it| it.1);
                    self.listing.add(clause((Comparison::Equal, 1.0)), chance, 0.5, holding);
                }
                for (way, direction) in DIRECTIONS.into_iter().enumerate().filter(|_| !joint.is_truth()) {
                    let values = Vec::from_iter(values.iter().map(|(values, scene)| (values[way], *scene)));
                    let negated = if self.listing.words.lone.contains(&kind) { 0.0 } else { 0.3 };
                    self.cut(&values, (Direction { share: 0.5, ..direction }, spacing), [chance, negated], &clause);
                }
                let profiles = [0, 1].map(|way| profile(evenly(&values, PROFILED).map(|it| it.0[way]).collect()));
                self.listing.words.joints.push(Joint { profiles, ..joint });
            }
        }
    }
}
