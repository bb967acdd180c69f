//! Clauses about measures: of one object, of all of a kind, of two objects, and of the scene.

use ostend_lang::relational::{Feature, Statistic};

use super::clause::{Clause, Noun, Property};
use super::lister::{DIRECTIONS, Group, Lister, Spacing};
use crate::columnar::Symbol;

/// The share of clauses about a threshold that say the opposite.
const NEGATED: f32 = 0.15;
/// The most pairs of objects, in all the examples, that are measured for two kinds.
const MOST_PAIRS: usize = 200_000;

impl Lister<'_> {
    /// The measures that suit, each with its position and its share among them.
    fn measures(&self, suits: impl Fn(&Feature) -> bool) -> Vec<(usize, Feature, f32)> {
        let measures = self.listing.words.measures.iter().enumerate().filter(|(_, it)| suits(it));
        let all: f32 = measures.clone().map(|(_, it)| it.salience).sum();
        measures.map(|(at, it)| (at, it.resolved(self.schema), it.salience / all)).collect()
    }

    fn values<'s>(
        &'s self,
        measure: &'s Feature,
        scene: usize,
        objects: &'s [usize],
    ) -> impl Iterator<Item = f32> + 's {
        objects.iter().map(move |&object| measure.value(self.schema, self.scenes[scene], &[object]))
    }

    /// For each scene that has the kind, the greatest of its values times `sign`.
    fn extremes(&self, kind: Noun, measure: &Feature, sign: f32) -> Vec<(f32, usize)> {
        let extreme =
            |it: &Group| self.values(measure, it.scene, &it.objects).map(|it| sign * it).fold(f32::NAN, f32::max);
        self.kinds[&kind].iter().map(|it| (extreme(it), it.scene)).collect()
    }

    fn bounded(&mut self, kind: Noun, measures: &[(usize, Feature, f32)], chance: f32) {
        for ((at, measure, share), direction) in
            measures.iter().flat_map(|it| DIRECTIONS.map(|direction| (it, direction)))
        {
            let (values, clause) = (self.extremes(kind, measure, direction.sign), |bound| {
                Clause::Some(kind, Property::Measures(*at, bound))
            });
            self.cut(&values, (direction, Spacing::of(measure)), [chance * share, NEGATED], &clause);
        }
    }

    pub(super) fn measured(&mut self, chance: f32) {
        let measures = self.measures(|it| !it.is_specialised);
        self.kinds.keys().for_each(|&kind| self.bounded(kind, &measures, chance * self.share(kind)));
    }

    /// The specialised measures; totals and means; and sizes against the median of a kind.
    pub(super) fn measured_finely(&mut self, chance: f32) {
        let (own, amounts) = (self.measures(|it| it.is_specialised), self.measures(|it| it.family.adds_up));
        for &(kind, share) in self.common {
            self.bounded(kind, &own, 0.4 * chance * share);
            for (statistic, part) in [(Statistic::Sum, 0.22), (Statistic::Mean, 0.08)] {
                self.overall(kind, statistic, &amounts, part * chance * share);
            }
        }
        if self.costs.allows(&Symbol::Aggregate(Statistic::Median)) && self.costs.allows(&Symbol::Arithmetic) {
            for &(kind, share) in self.common {
                // A thing is mostly measured against its like.
                let others =
                    self.common.iter().map(|&(other, its)| (other, 0.4 * its + if other == kind { 0.6 } else { 0.0 }));
                others.for_each(|(other, its)| self.relative(kind, other, &amounts, 0.3 * chance * share * its));
            }
        }
    }

    fn overall(&mut self, kind: Noun, statistic: Statistic, measures: &[(usize, Feature, f32)], chance: f32) {
        for (at, measure, share) in measures.iter().filter(|_| self.costs.allows(&Symbol::Aggregate(statistic))) {
            let members = self.members(kind).into_iter().enumerate();
            let totals = Vec::from_iter(
                members.map(|(scene, objects)| (statistic.of(self.values(measure, scene, objects)), scene)),
            );
            for direction in DIRECTIONS {
                let values = Vec::from_iter(totals.iter().map(|&(total, scene)| (direction.sign * total, scene)));
                self.cut(&values, (direction, Spacing::of(measure)), [chance * share, 0.0], &|bound| {
                    Clause::Overall(kind, statistic, *at, bound)
                });
            }
        }
    }

    fn relative(&mut self, kind: Noun, other: Noun, measures: &[(usize, Feature, f32)], chance: f32) {
        // An attribute may be negative or 0, and then no multiple of it is a size.
        for (at, measure, share) in measures.iter().filter(|it| it.1.is_built_in()) {
            let members = self.members(other).into_iter().enumerate();
            let medians = Vec::from_iter(
                members.map(|(scene, objects)| Statistic::Median.of(self.values(measure, scene, objects))),
            );
            for direction in DIRECTIONS.into_iter().filter(|_| !medians.contains(&0.0)) {
                let mut values = self.extremes(kind, measure, direction.sign);
                values.iter_mut().for_each(|(value, scene)| *value /= medians[*scene]);
                let clause = |bound| Clause::Some(kind, Property::Relative(*at, other, bound));
                self.cut(&values, (direction, Spacing::of(measure)), [chance * share, 2.0 * NEGATED], &clause);
            }
        }
    }

    /// That some thing of a kind is within a bound of some of another, and that each is.
    pub(super) fn measured_in_pairs(&mut self, chance: f32) {
        let measures = self.listing.words.pair_measures.clone();
        let saliences: f32 = measures.iter().map(|(it, _)| it.salience).sum();
        for (kind, other, share) in self.common_pairs() {
            let (groups, others) = (&self.kinds[&kind], self.members(other));
            if groups.iter().map(|it| it.objects.len() * others[it.scene].len()).sum::<usize>() > MOST_PAIRS {
                continue;
            }
            for (at, (measure, order)) in measures.iter().enumerate() {
                // For each object, the greatest of its values and of their negatives.
                let reach = |scene: usize, x: usize| {
                    let value = |&y: &usize| {
                        measure.value(self.schema, self.scenes[scene], &order.map(|it| [x, y][usize::from(it)]))
                    };
                    let values = others[scene].iter().filter(|&&y| y != x).map(value);
                    values.fold([f32::NEG_INFINITY; 2], |[most, least], it| [most.max(it), least.max(-it)])
                };
                let reaches = Vec::from_iter(
                    groups.iter().map(|it| Vec::from_iter(it.objects.iter().map(|&x| reach(it.scene, x)))),
                );
                for (way, direction) in DIRECTIONS.into_iter().enumerate() {
                    let over = |pick: fn(f32, f32) -> f32| {
                        let picked = reaches.iter().map(|each| each.iter().map(|it| it[way]).fold(f32::NAN, pick));
                        Vec::from_iter(picked.zip(groups.iter().map(|it| it.scene)))
                    };
                    let chance = chance * share * measure.salience / saliences;
                    let clause = |bound, is_linked| Clause::Some(kind, Property::Against(at, other, bound, is_linked));
                    self.cut(&over(f32::max), (direction, Spacing::of(measure)), [0.6 * chance, 0.4], &|bound| {
                        clause(bound, true)
                    });
                    let worst = over(f32::min);
                    for (threshold, share) in Self::thresholds(&worst, Spacing::of(measure)) {
                        let lone = clause((direction.comparison, direction.sign * threshold + 0.0), false);
                        let short = worst.iter().filter(|it| it.0 <= threshold).map(|it| it.1);
                        self.listing.add(lone, 0.4 * chance * direction.share * share, 0.7, short);
                    }
                }
            }
        }
    }

    /// The scenes' own numbers.
    pub(super) fn rated(&mut self, chance: f32) {
        let measures = self.listing.words.scene_measures.clone();
        for ((at, measure), direction) in
            measures.iter().enumerate().flat_map(|it| DIRECTIONS.map(|direction| (it, direction)))
        {
            let values = Vec::from_iter(
                self.scenes.iter().map(|scene| direction.sign * measure.value(self.schema, scene, &[])).zip(0..),
            );
            self.cut(&values, (direction, Spacing::of(measure)), [chance / measures.len() as f32, 0.0], &|bound| {
                Clause::SceneMeasures(at, bound)
            });
        }
    }
}
