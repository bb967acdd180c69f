//! Every clause that holds of some example, with its prior probability and its answers.

use std::collections::BTreeMap;

use ostend_base::evenly;
use ostend_lang::relational::{Comparison, Feature, Formula, Values, holds_of};
use ostend_scene::{Kind, Scene, Schema};
use rustc_hash::FxHashMap;

use super::clause::{Clause, Noun, Property, Words};
use crate::columnar::{Costs, InUse, Symbol, atoms, roundest};

/// The most thresholds of one measure for one kind of thing.
const THRESHOLDS: usize = 48;
/// The most tests of an object's other attributes.
const TESTS: usize = 128;
/// The most kinds of thing whose counts are compared.
const COMPARED: usize = 24;

/// How many objects of each scene have some property, for the scenes where any has.
type Counts = Vec<(usize, usize)>;

/// The objects of one kind in one scene.
struct Group {
    scene: usize,
    objects: Vec<usize>,
}

/// A clause with the probability that a clause is this one, and that it is its opposite.
pub(super) struct Entry {
    pub clause: Clause,
    pub chances: [f32; 2],
}

/// The clauses about the things of some scenes. It knows no labels, so it serves every class.
///
/// A clause is chosen by its family, then its kind of thing, then each word or threshold, and each choice sums to one.
/// A threshold has the share of the examples' values that lie between it and the last.
pub struct Listing {
    pub(super) words: Words,
    pub(super) entries: Vec<Entry>,
    /// For each entry, a bit for each scene.
    answers: Vec<u64>,
    pub(super) scenes: usize,
}

impl Listing {
    /// Lists the clauses that `costs` allows.
    pub fn new(schema: &Schema, scenes: &[&Scene], costs: &Costs<'_>) -> Self {
        let mut listing =
            Self { words: Words::default(), entries: Vec::new(), answers: Vec::new(), scenes: scenes.len() };
        let Some(noun) = costs.world.noun else { return listing };
        listing.words = words(schema, scenes, noun, costs);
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
        let Words { attribute, nouns, .. } = &listing.words;
        kinds.retain(|&kind, _| costs.of_symbol(&Symbol::Value(attribute.clone(), nouns[kind].clone())).is_finite());
        Lister { schema, scenes, kinds: &kinds, shares: &costs.world.shares, listing: &mut listing }.list();
        listing
    }

    /// How much of the prior of a single clause is listed; the rest is that of clauses that hold of no example.
    pub fn mass(&self) -> f32 {
        self.entries.iter().flat_map(|entry| entry.chances).sum()
    }

    pub(super) fn answers(&self, entry: usize) -> &[u64] {
        let words = self.scenes.div_ceil(64);
        &self.answers[entry * words..][..words]
    }

    /// Adds a clause that holds of these scenes. Of its `chance`, the share `negated` goes to its opposite.
    fn add(&mut self, clause: Clause, chance: f32, negated: f32, scenes: impl Iterator<Item = usize>) {
        let start = self.answers.len();
        self.answers.resize(start + self.scenes.div_ceil(64), 0);
        let holding = scenes.inspect(|scene| self.answers[start + scene / 64] |= 1 << (scene % 64)).count();
        // Among many examples, a clause that holds of so few can never pay for itself.
        if holding as f32 * (self.scenes as f32).ln().max(1.0) * 2.0 < -chance.ln() && self.scenes > 256 || holding == 0
        {
            return self.answers.truncate(start);
        }
        self.entries.push(Entry { clause, chances: [chance * (1.0 - negated), chance * negated] });
    }
}

fn words(schema: &Schema, scenes: &[&Scene], noun: usize, costs: &Costs<'_>) -> Words {
    let (attribute, in_use) = (&schema.attributes[noun], InUse::new(schema, scenes.iter().copied()));
    let entries: Vec<Feature> = costs.entries().cloned().collect();
    let about = |objects| atoms(schema, &entries, objects, &in_use).into_iter().filter(|it| costs.of(it).is_finite());
    let is_test = |atom: &Formula| match atom {
        Formula::Compare(_, left, _) => {
            left.feature().is_some_and(|it| it.values == Values::Attribute && *it.name != attribute.name)
        }
        other => matches!(other, Formula::Holds(..)),
    };
    let is_measure = |it: &Feature| match it.listed(schema) {
        Some((_, attribute)) => {
            attribute.kind == Kind::Numeric && costs.of_symbol(&Symbol::Is(it.name.clone())).is_finite()
        }
        None => it.values == Values::Number && costs.of_symbol(&Symbol::BuiltIn(it.clone())).is_finite(),
    };
    let tests = about(1).filter(is_test).take(TESTS / 2);
    Words {
        attribute: attribute.name.as_str().into(),
        nouns: attribute.values.iter().map(|value| value.as_str().into()).collect(),
        tests: tests.flat_map(|test| [test.clone(), test.negated()]).collect(),
        measures: Feature::table(schema).into_iter().filter(|it| it.objects == 1 && is_measure(it)).collect(),
        relations: about(2).filter(|atom| matches!(atom, Formula::Holds(..))).collect(),
        scene_tests: about(0).filter(is_test).collect(),
    }
}

struct Lister<'a> {
    schema: &'a Schema,
    scenes: &'a [&'a Scene],
    kinds: &'a BTreeMap<Noun, Vec<Group>>,
    shares: &'a [f32],
    listing: &'a mut Listing,
}

impl Lister<'_> {
    fn list(&mut self) {
        let words = &self.listing.words;
        let odds = [
            0.45,
            0.11,
            if words.tests.is_empty() { 0.0 } else { 0.2 },
            if words.measures.is_empty() { 0.0 } else { 0.12 },
            if words.relations.is_empty() { 0.0 } else { 0.28 },
            0.01,
            0.02,
            if words.scene_tests.is_empty() { 0.0 } else { 0.3 },
        ];
        let [presence, count, test, measure, relation, more, total, scene] =
            odds.map(|it| it / odds.iter().sum::<f32>());
        for (&kind, groups) in self.kinds {
            let (share, counts) = (self.shares[kind], self.counts(groups, |_, _| true));
            self.some(kind, Property::None, &counts, presence * share, 0.2);
            self.counted(Some(kind), Property::None, &counts, count * share);
            self.tested(kind, groups, test * share);
            self.measured(kind, groups, measure * share);
        }
        self.related(relation);
        self.compared(more);
        let sizes: Counts = self.scenes.iter().map(|scene| scene.objects.len()).enumerate().collect();
        self.counted(None, Property::None, &sizes, total);
        let tests = self.listing.words.scene_tests.clone();
        for (at, test) in tests.iter().enumerate() {
            let passing = (0..self.scenes.len()).filter(|&it| holds_of(test, self.schema, self.scenes[it], &[]));
            self.listing.add(Clause::Scene(at), scene / tests.len() as f32, 0.3, passing);
        }
    }

    fn counts(&self, groups: &[Group], passes: impl Fn(&Scene, usize) -> bool) -> Counts {
        let count = |it: &Group| it.objects.iter().filter(|&&object| passes(self.scenes[it.scene], object)).count();
        groups.iter().map(|group| (group.scene, count(group))).filter(|(_, count)| *count > 0).collect()
    }

    fn some(&mut self, kind: Noun, property: Property, counts: &Counts, chance: f32, negated: f32) {
        self.listing.add(Clause::Some(kind, property), chance, negated, counts.iter().map(|(scene, _)| *scene));
    }

    /// At least k has the chance 1 / (k (k - 1)), and exactly k has 1 / (k (k + 1)).
    fn counted(&mut self, kind: Option<Noun>, property: Property, counts: &Counts, chance: f32) {
        const EXACT: f32 = 0.2;
        let mut seen: Vec<usize> = counts.iter().map(|(_, count)| *count).filter(|&count| count > 0).collect();
        seen.sort_unstable();
        seen.dedup();
        for (below, &number) in [1].iter().chain(&seen).zip(&seen) {
            let with = |passes: fn(&usize, &usize) -> bool| {
                counts.iter().filter(move |(_, count)| passes(count, &number)).map(|(scene, _)| *scene)
            };
            let exactly = Clause::Count(kind, property, Comparison::Equal, number);
            self.listing.add(exactly, chance * EXACT / (number * (number + 1)) as f32, 0.1, with(usize::eq));
            if number > *below {
                // Every bound from `below + 1` to `number` answers alike here, so the median of them stands for all.
                let (first, last) = (1.0 / *below as f32, 1.0 / number as f32);
                let median = (2.0 / (first + last)).ceil();
                let round =
                    if number - below > 8 { roundest(*below as f32 + 1.0, number as f32).ceil() } else { median };
                let at_least =
                    Clause::Count(kind, property, Comparison::AtLeast, (round as usize).clamp(below + 1, number));
                self.listing.add(at_least, chance * (1.0 - EXACT) * (first - last), 0.15, with(usize::ge));
            }
        }
    }

    fn tested(&mut self, kind: Noun, groups: &[Group], chance: f32) {
        let tests = self.listing.words.tests.clone();
        // Each test is followed by its negation.
        for (at, (test, share)) in tests.iter().zip([1.5, 0.5].into_iter().cycle()).enumerate() {
            let counts = self.counts(groups, |scene, object| holds_of(test, self.schema, scene, &[object]));
            let chance = chance * share / tests.len() as f32;
            self.some(kind, Property::Passes(at), &counts, 0.85 * chance, 0.35);
            self.counted(Some(kind), Property::Passes(at), &counts, 0.15 * chance);
        }
    }

    fn measured(&mut self, kind: Noun, groups: &[Group], chance: f32) {
        let measures = self.listing.words.measures.clone();
        let saliences: f32 = measures.iter().map(|it| it.salience).sum();
        for (at, measure) in measures.iter().map(|it| it.resolved(self.schema)).enumerate() {
            let value = |group: &Group, object| measure.value(self.schema, self.scenes[group.scene], &[object]);
            for (comparison, sign, share) in [(Comparison::Greater, 1.0, 0.65), (Comparison::Less, -1.0, 0.35)] {
                let extreme =
                    |it: &Group| it.objects.iter().map(|&object| sign * value(it, object)).fold(f32::NAN, f32::max);
                let mut extremes: Vec<_> =
                    groups.iter().map(|it| (extreme(it), it.scene)).filter(|it| it.0.is_finite()).collect();
                ostend_base::sort_by(&mut extremes, |a, b| a.0.total_cmp(&b.0));
                let gaps: Vec<usize> =
                    (1..extremes.len()).filter(|&gap| extremes[gap - 1].0 < extremes[gap].0).collect();
                let chance = chance * share * measure.salience / saliences / (gaps.len().min(THRESHOLDS) + 2) as f32;
                for &gap in evenly(&gaps, THRESHOLDS) {
                    let threshold = sign * roundest(extremes[gap - 1].0, extremes[gap].0) + 0.0;
                    let clause = Clause::Some(kind, Property::Measures(at, comparison, threshold));
                    let beyond = extremes.iter().filter(|it| it.0 > sign * threshold).map(|it| it.1);
                    self.listing.add(clause, chance, 0.15, beyond);
                }
            }
        }
    }

    fn related(&mut self, chance: f32) {
        let relations = self.listing.words.relations.clone();
        let salience = |it: &Formula| if let Formula::Holds(feature, _) = it { feature.salience } else { 1.0 };
        let saliences: f32 = relations.iter().map(salience).sum();
        let mut present: Vec<Vec<(Noun, &[usize])>> = vec![Vec::new(); self.scenes.len()];
        for (&kind, groups) in self.kinds {
            groups.iter().for_each(|group| present[group.scene].push((kind, &group.objects)));
        }
        for (&kind, groups) in self.kinds {
            for (at, relation) in relations.iter().enumerate() {
                let mut linked: FxHashMap<Noun, Counts> = FxHashMap::default();
                for group in groups {
                    let scene = self.scenes[group.scene];
                    for &(other, objects) in &present[group.scene] {
                        let is_linked =
                            |&&x: &&usize| objects.iter().any(|&y| x != y && self.links(relation, scene, [x, y]));
                        let count = group.objects.iter().filter(is_linked).count();
                        if count > 0 {
                            linked.entry(other).or_default().push((group.scene, count));
                        }
                    }
                }
                let mut linked: Vec<_> = linked.into_iter().collect();
                ostend_base::sort_by_key(&mut linked, |(other, _)| *other);
                for (other, counts) in linked {
                    let chance = chance * self.shares[kind] * self.shares[other] * salience(relation) / saliences;
                    let chance = chance * if other == kind { 0.3 } else { 1.0 };
                    let mut rest = counts.iter().peekable();
                    let unlinked = |it: &Group| {
                        it.objects.len() - rest.next_if(|(scene, _)| *scene == it.scene).map_or(0, |it| it.1)
                    };
                    let lone: Counts = groups
                        .iter()
                        .map(|it| it.scene)
                        .zip(groups.iter().map(unlinked))
                        .filter(|it| it.1 > 0)
                        .collect();
                    self.some(kind, Property::Linked(at, other, true), &counts, 0.55 * chance, 0.15);
                    self.some(kind, Property::Linked(at, other, false), &lone, 0.4 * chance, 0.45);
                    self.counted(Some(kind), Property::Linked(at, other, true), &counts, 0.05 * chance);
                }
            }
        }
    }

    fn links(&self, relation: &Formula, scene: &Scene, pair: [usize; 2]) -> bool {
        match relation {
            Formula::Holds(feature, order) if feature.body().is_none() => {
                feature.value(self.schema, scene, &[pair[usize::from(order[0])], pair[usize::from(order[1])]]) == 1.0
            }
            _ => holds_of(relation, self.schema, scene, &pair),
        }
    }

    fn compared(&mut self, chance: f32) {
        let dense = |(&kind, groups): (&Noun, &Vec<Group>)| {
            let mut counts = vec![0; self.scenes.len()];
            groups.iter().for_each(|group| counts[group.scene] = group.objects.len());
            (kind, counts)
        };
        let mut commonest: Vec<_> = self.kinds.iter().collect();
        ostend_base::sort_by_key(&mut commonest, |(_, groups)| std::cmp::Reverse(groups.len()));
        let counts: Vec<_> = commonest.into_iter().take(COMPARED).map(dense).collect();
        for ((a, first), (b, second)) in counts.iter().flat_map(|a| counts.iter().map(move |b| (a, b))) {
            let more = (0..self.scenes.len()).filter(|&scene| first[scene] > second[scene]);
            self.listing.add(Clause::More(*a, *b), chance * self.shares[*a] * self.shares[*b], 0.3, more);
        }
    }
}
