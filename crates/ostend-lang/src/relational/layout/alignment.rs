//! Finding where a layout lies, though parts may be missing, added or swapped.
//!
//! Two places and two objects fix a pose. A few pairs of places are tried against each pair of objects of their kinds, and
//! the best poses are refined on all the parts that they bring near their places.

use super::Places;
use super::pose::{Point, Pose, mean, squared_distance};

/// How many pairs of places are tried, so that some pair is sound.
const ANCHORS: usize = 6;
/// How many objects are tried in a place. Of more, the outermost are, since that is where anchors lie.
const CANDIDATES: usize = 24;
/// On how many places a first guess is judged.
const SAMPLED: usize = 48;
/// How many guesses are refined, and in how many steps.
const REFINED: usize = 4;
const STEPS: usize = 4;
/// A part that is further from its place than this many tolerances says nothing of the pose.
const LOST: f32 = 2.0;

/// The position of a kind, and one of its places.
type Place = (usize, Point);

pub(super) struct Aligner<'a> {
    pub parts: &'a [Places],
    /// For each kind, the centres of its objects.
    pub found: &'a [Vec<Point>],
}

impl Aligner<'_> {
    pub fn best(&self) -> Option<Pose> {
        let of_kind = |kind: usize| self.parts[kind].centres.iter().map(move |&centre| (kind, centre));
        let places: Vec<Place> =
            (0..self.parts.len()).filter(|&kind| !self.found[kind].is_empty()).flat_map(of_kind).collect();
        let (sample, candidates) = (Vec::from_iter(ostend_base::evenly(&places, SAMPLED).copied()), self.candidates());
        let &(kind, first) = places.first()?;
        let mut guesses = Vec::from_iter(Pose::fitting(&[(first, self.found[kind][0])]).map(|it| (f32::MAX, it)));
        for [(kind, place), (other, other_place)] in self.anchors(&places) {
            let pairs = candidates[kind].iter().flat_map(|&a| candidates[other].iter().map(move |&b| (a, b)));
            for pose in pairs.filter_map(|(a, b)| Pose::fitting(&[(place, a), (other_place, b)])) {
                let bar = guesses.get(REFINED - 1).map_or(f32::MAX, |it| it.0);
                if let Some(cost) = self.cost(pose, &sample, bar) {
                    guesses.insert(guesses.partition_point(|it| it.0 <= cost), (cost, pose));
                    guesses.truncate(REFINED);
                }
            }
        }
        let refined = guesses.into_iter().map(|(_, pose)| (0..STEPS).fold(pose, |pose, _| self.refined(pose, &places)));
        let judged = refined.filter_map(|pose| Some((self.cost(pose, &places, f32::MAX)?, pose)));
        judged.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pose)| pose)
    }

    fn candidates(&self) -> Vec<Vec<Point>> {
        let middle = mean(self.found.iter().flatten().copied()).unwrap_or_default();
        let outermost = |found: &Vec<Point>| {
            let mut found = found.clone();
            ostend_base::sort_by(&mut found, |a, b| {
                squared_distance(*b, middle).total_cmp(&squared_distance(*a, middle))
            });
            found.truncate(CANDIDATES);
            found
        };
        self.found.iter().map(outermost).collect()
    }

    /// Pairs of places that are far apart and of rare kinds. They share no place, unless there are too few.
    fn anchors(&self, places: &[Place]) -> Vec<[Place; 2]> {
        if places.len() < 2 * ANCHORS {
            return (0..places.len()).flat_map(|a| (0..a).map(move |b| [places[a], places[b]])).collect();
        }
        let (mut left, middle) = (places.to_vec(), mean(places.iter().map(|it| it.1)).unwrap_or_default());
        let mut furthest = |from: Point| {
            let worth = |at: usize| squared_distance(left[at].1, from) / (self.found[left[at].0].len() as f32).sqrt();
            let best = (0..left.len()).max_by(|&a, &b| worth(a).total_cmp(&worth(b)));
            left.swap_remove(best.unwrap_or_default())
        };
        let pair = |_| {
            let first = furthest(middle);
            [first, furthest(first.1)]
        };
        (0..ANCHORS).map(pair).collect()
    }

    /// The object nearest to a place, and its squared distance in tolerances.
    fn nearest(&self, pose: Pose, (kind, place): Place) -> (f32, Point) {
        let (target, unit) = (pose.place(place), (pose.scale() * self.parts[kind].tolerance).powi(2));
        let each = self.found[kind].iter().map(|&centre| (squared_distance(centre, target), centre));
        let (squared, centre) = each.fold((f32::MAX, target), |best, it| if it.0 < best.0 { it } else { best });
        (squared / unit, centre)
    }

    /// How badly a pose fits these places, if that is under `bar`.
    fn cost(&self, pose: Pose, places: &[Place], bar: f32) -> Option<f32> {
        places.iter().try_fold(0.0, |sum, &place| {
            Some(sum + self.nearest(pose, place).0.min(LOST * LOST)).filter(|it| *it < bar)
        })
    }

    fn refined(&self, pose: Pose, places: &[Place]) -> Pose {
        let near = places.iter().map(|&place| (place.1, self.nearest(pose, place))).filter(|it| it.1.0 < LOST * LOST);
        let pairs: Vec<_> = near.map(|(place, (_, centre))| (place, centre)).collect();
        Pose::fitting(&pairs).filter(|_| pairs.len() > 1).unwrap_or(pose)
    }
}
