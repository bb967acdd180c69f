//! The families of clauses, their shares of the prior, and what they have in common.

use std::collections::BTreeMap;

use ostend_base::evenly;
use ostend_lang::relational::{Comparison, Feature, holds_of};
use ostend_scene::{Scene, Schema};

use super::Listing;
use super::clause::{Bound, Clause, Noun, Property};
use crate::columnar::{Costs, Symbol, roundest};

/// The most thresholds of one measure for one kind of thing.
const THRESHOLDS: usize = 48;
/// The finer families are listed for this many kinds of thing, each in at least this share of the examples. Of a rarer
/// kind, that it is there says more.
const COMMON: usize = 6;
const USUAL: f32 = 1.0 / 3.0;
/// With less than this of their full odds, they are left out.
const OUT_OF_PLAY: f32 = 0.01;

/// How many objects of each scene have some property, for the scenes where any has.
pub(super) type Counts = Vec<(usize, usize)>;

/// Lists some clauses, which share this chance.
type Family<'a> = fn(&mut Lister<'a>, f32);

/// The objects of one kind in one scene.
pub(super) struct Group {
    pub scene: usize,
    pub objects: Vec<usize>,
}

/// A way for a measure to be bounded.
#[derive(Clone, Copy)]
pub(super) struct Direction {
    pub comparison: Comparison,
    /// What the measure is multiplied by, so that the bound is from below.
    pub sign: f32,
    pub share: f32,
}

pub(super) const DIRECTIONS: [Direction; 2] = [
    Direction { comparison: Comparison::Greater, sign: 1.0, share: 0.65 },
    Direction { comparison: Comparison::Less, sign: -1.0, share: 0.35 },
];

/// How a measure's chance is shared between its thresholds.
#[derive(Clone, Copy)]
pub(super) enum Spacing {
    /// Alike between the gaps in the examples' different values.
    Value,
    /// The same for a length, whose values are equal only because pixels are whole, so that each tie hides a gap.
    Rank,
    /// By the width of those gaps, for a measure with a scale of its own and this much error, such as an angle.
    Width(f32),
}

impl Spacing {
    pub fn of(measure: &Feature) -> Self {
        if measure.is_built_in() { Self::Rank } else { Self::Value }
    }
}

/// The chance that labels follow a measure as it was recorded, error and all.
const LITERAL: f32 = 0.03;

/// How well a threshold can explain labels that follow the true values: as far as each value is clear of it.
fn clarity(sorted: &[f32], threshold: f32, error: f32) -> f32 {
    let near = &sorted[sorted.partition_point(|it| *it < threshold - 3.0 * error)..];
    let near = near.iter().take_while(|it| **it < threshold + 3.0 * error).take(16);
    // The logistic curve is nearly the normal one at this slope.
    let clear: f32 = near.map(|it| 1.0 / (1.0 + (-1.7 * (it - threshold).abs() / error).exp())).product();
    LITERAL + (1.0 - LITERAL) * clear
}

pub(super) struct Lister<'a> {
    pub schema: &'a Schema,
    pub scenes: &'a [&'a Scene],
    pub costs: &'a Costs<'a>,
    pub kinds: &'a BTreeMap<Noun, Vec<Group>>,
    /// All the kinds, the commonest first.
    pub ranked: &'a [Noun],
    /// The first few of those, each with its share among them.
    pub common: &'a [(Noun, f32)],
    pub listing: &'a mut Listing,
}

impl<'a> Lister<'a> {
    pub fn list(schema: &Schema, scenes: &[&Scene], noun: usize, costs: &Costs<'_>, listing: &mut Listing) {
        let mut kinds = grouped(scenes, noun);
        let words = &mut listing.words;
        kinds.retain(|&kind, _| costs.allows(&Symbol::Value(words.attribute.clone(), words.nouns[kind].clone())));
        words.lone = kinds.keys().copied().filter(|kind| kinds[kind].iter().all(|it| it.objects.len() == 1)).collect();
        let mut ranked: Vec<Noun> = kinds.keys().copied().collect();
        ostend_base::sort_by_key(&mut ranked, |kind| std::cmp::Reverse(kinds[kind].len()));
        let usual = ranked.iter().take(COMMON).filter(|kind| kinds[kind].len() as f32 >= USUAL * scenes.len() as f32);
        // Where a kind is often absent, a finer clause is mostly a roundabout way to say that it is there.
        let weight = |kind: &Noun| costs.world.shares[*kind] * (kinds[kind].len() as f32 / scenes.len() as f32).powi(2);
        let all: f32 = usual.clone().map(weight).sum();
        let common = Vec::from_iter(usual.map(|kind| (*kind, weight(kind) / all)));
        // Stimuli seldom need the finer families.
        let fine = Some(costs.world.natural * all * all).filter(|it| *it >= OUT_OF_PLAY).unwrap_or(0.0);
        Lister { schema, scenes, costs, kinds: &kinds, ranked: &ranked, common: &common, listing }.families(fine);
    }

    /// `fine` scales the odds of the finer ones.
    fn families(&mut self, fine: f32) {
        let (words, odds_if) = (&self.listing.words, |is_in_play: bool, odds: f32| if is_in_play { odds } else { 0.0 });

        let has_boxes = self.scenes.iter().flat_map(|it| &it.objects).any(|it| !it.bounds.is_none());
        let (geometric, numeric) = (odds_if(has_boxes, fine), odds_if(self.costs.allows(&Symbol::Arithmetic), fine));
        let families: [(f32, Family<'a>); 17] = [
            (0.45, Self::present),
            (0.11, Self::numerous),
            (odds_if(!words.tests.is_empty(), 0.2), Self::tested),
            (odds_if(!words.measures.is_empty(), 0.12), Self::measured),
            (odds_if(!words.relations.is_empty(), 0.28), Self::related),
            (0.01, Self::compared),
            (0.02, Self::crowded),
            (odds_if(!words.scene_tests.is_empty(), 0.3), Self::placed),
            (odds_if(!words.scene_measures.is_empty(), 0.3), Self::rated),
            (odds_if(self.costs.allows(&Symbol::Own), 0.12) * geometric, Self::owned),
            (0.08 * geometric, Self::related_finely),
            (0.08 * geometric, Self::measured_finely),
            (0.06 * geometric, Self::measured_in_pairs),
            (0.08 * numeric, Self::proportioned),
            (0.03 * numeric, Self::outnumbering),
            (0.02 * fine, Self::several),
            (odds_if(self.common.iter().any(|&(kind, _)| self.has_key_points(kind)), 2.0), Self::posed),
        ];
        let all: f32 = families.iter().map(|(odds, _)| odds).sum();
        families.into_iter().filter(|(odds, _)| *odds > 0.0).for_each(|(odds, list)| list(self, odds / all));
    }

    /// The chance that a clause which names a kind of thing names this one.
    pub fn share(&self, kind: Noun) -> f32 {
        self.costs.world.shares[kind]
    }

    /// Each two common kinds, or one twice, with the chance of that pair.
    pub fn common_pairs(&self) -> Vec<(Noun, Noun, f32)> {
        let pairs = self.common.iter().flat_map(|a| self.common.iter().map(move |b| (a, b)));
        pairs.map(|(a, b)| (a.0, b.0, a.1 * b.1 * if a.0 == b.0 { 0.3 } else { 1.0 })).collect()
    }

    /// For each scene, its objects of a kind.
    pub fn members(&self, kind: Noun) -> Vec<&'a [usize]> {
        let mut members = vec![&[][..]; self.scenes.len()];
        self.kinds[&kind].iter().for_each(|group| members[group.scene] = &group.objects);
        members
    }

    pub fn counts(&self, groups: &[Group], passes: impl Fn(&Scene, usize) -> bool) -> Counts {
        let count = |it: &Group| it.objects.iter().filter(|&&object| passes(self.scenes[it.scene], object)).count();
        groups.iter().map(|group| (group.scene, count(group))).filter(|(_, count)| *count > 0).collect()
    }

    pub fn some(&mut self, kind: Noun, property: Property, counts: &Counts, chance: f32, negated: f32) {
        self.listing.add(Clause::Some(kind, property), chance, negated, counts.iter().map(|(scene, _)| *scene));
    }

    /// The thresholds in the gaps between some scenes' values, which have the sign of `direction` already. Each comes with
    /// its share of the direction's chance.
    pub fn thresholds(values: &[(f32, usize)], spacing: Spacing) -> Vec<(f32, f32)> {
        let mut sorted = Vec::from_iter(values.iter().map(|it| it.0).filter(|it| it.is_finite()));
        sorted.sort_unstable_by(f32::total_cmp);
        // Values that differ only by rounding have no gap between them.
        let gaps = Vec::from_iter(sorted.windows(2).filter(|it| it[1] - it[0] > 1e-5 * it[1].abs()));
        let width = |gap: &[f32]| if let Spacing::Width(_) = spacing { gap[1] - gap[0] } else { 1.0 };
        let (count, all) =
            (gaps.len().min(THRESHOLDS) as f32, evenly(&gaps, THRESHOLDS).map(|gap| width(gap)).sum::<f32>());
        let places =
            if let Spacing::Rank = spacing { sorted.len().saturating_sub(1).min(THRESHOLDS) as f32 } else { count };
        let threshold = |gap: &&[f32]| {
            let threshold = roundest(gap[0], gap[1]);
            let clarity = if let Spacing::Width(error) = spacing { clarity(&sorted, threshold, error) } else { 1.0 };
            // Two more gaps lie beyond the examples.
            (threshold, clarity * width(gap) / all * count / (places + 2.0))
        };
        evenly(&gaps, THRESHOLDS).map(threshold).collect()
    }

    /// Adds a clause for each of those. It holds of the scenes whose values are over the threshold.
    pub fn cut(
        &mut self,
        values: &[(f32, usize)],
        (direction, spacing): (Direction, Spacing),
        [chance, negated]: [f32; 2],
        clause: &dyn Fn(Bound) -> Clause,
    ) {
        for (threshold, share) in Self::thresholds(values, spacing) {
            let clause = clause((direction.comparison, direction.sign * threshold + 0.0));
            let beyond = values.iter().filter(|it| it.0 > threshold).map(|it| it.1);
            self.listing.add(clause, chance * direction.share * share, negated, beyond);
        }
    }

    fn present(&mut self, chance: f32) {
        for (&kind, groups) in self.kinds {
            self.some(kind, Property::None, &self.counts(groups, |_, _| true), chance * self.share(kind), 0.2);
        }
    }

    fn tested(&mut self, chance: f32) {
        let tests = self.listing.words.tests.clone();
        for (&kind, groups) in self.kinds {
            for (at, (test, share)) in tests.iter().zip([1.5, 0.5].into_iter().cycle()).enumerate() {
                let counts = self.counts(groups, |scene, object| holds_of(test, self.schema, scene, &[object]));
                let chance = chance * self.share(kind) * share / tests.len() as f32;
                self.some(kind, Property::Passes(at), &counts, 0.85 * chance, 0.35);
                self.counted(Some(kind), Property::Passes(at), &counts, 0.15 * chance);
            }
        }
    }

    fn placed(&mut self, chance: f32) {
        let tests = self.listing.words.scene_tests.clone();
        for (at, test) in tests.iter().enumerate() {
            let passing = (0..self.scenes.len()).filter(|&it| holds_of(test, self.schema, self.scenes[it], &[]));
            self.listing.add(Clause::Scene(at), chance / tests.len() as f32, 0.3, passing);
        }
    }
}

fn grouped(scenes: &[&Scene], noun: usize) -> BTreeMap<Noun, Vec<Group>> {
    let mut kinds: BTreeMap<Noun, Vec<Group>> = BTreeMap::new();
    for (at, scene) in scenes.iter().enumerate() {
        for (object, kind) in scene.objects.iter().map(|it| it.value(noun).position()).enumerate() {
            let Some(groups) = kind.map(|kind| kinds.entry(kind).or_default()) else { continue };
            match groups.last_mut().filter(|last| last.scene == at) {
                Some(last) => last.objects.push(object),
                None => groups.push(Group { scene: at, objects: vec![object] }),
            }
        }
    }
    kinds
}
