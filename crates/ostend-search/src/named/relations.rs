//! Clauses about how things of one kind stand to those of another.

use ostend_lang::relational::{Feature, Formula, holds_of, matching};
use ostend_scene::Scene;
use rustc_hash::FxHashMap;

use super::clause::{Clause, Noun, Property};
use super::lister::{Counts, Group, Lister};

impl Lister<'_> {
    /// The relations whose features suit, each with its position and its share among them.
    fn relations(&self, suits: fn(&Feature) -> bool) -> Vec<(usize, Formula, f32)> {
        let salience = |it: &Formula| {
            if let Formula::Holds(feature, _) = it { suits(feature).then_some(feature.salience) } else { None }
        };
        let suited =
            self.listing.words.relations.iter().enumerate().filter_map(|(at, it)| Some((at, it, salience(it)?)));
        let all: f32 = suited.clone().map(|it| it.2).sum();
        suited.map(|(at, relation, salience)| (at, relation.clone(), salience / all)).collect()
    }

    fn links(&self, relation: &Formula, scene: &Scene, pair: [usize; 2]) -> bool {
        match relation {
            Formula::Holds(feature, order) if feature.body().is_none() => {
                feature.value(self.schema, scene, &[pair[usize::from(order[0])], pair[usize::from(order[1])]]) == 1.0
            }
            _ => holds_of(relation, self.schema, scene, &pair),
        }
    }

    pub(super) fn related(&mut self, chance: f32) {
        let kinds = Vec::from_iter(self.kinds.keys().map(|&kind| (kind, self.share(kind))));
        self.linked(&kinds, &self.relations(|it| !it.is_specialised), chance);
    }

    pub(super) fn related_finely(&mut self, chance: f32) {
        self.linked(self.common, &self.relations(|it| it.is_specialised), chance);
    }

    fn linked(&mut self, kinds: &[(Noun, f32)], relations: &[(usize, Formula, f32)], chance: f32) {
        // For each scene, the position among `kinds` of each that it has, with its objects.
        let mut present: Vec<Vec<(usize, &[usize])>> = vec![Vec::new(); self.scenes.len()];
        for (at, (kind, _)) in kinds.iter().enumerate() {
            self.kinds[kind].iter().for_each(|group| present[group.scene].push((at, &group.objects)));
        }
        for (&(kind, share), (at, relation, salience)) in
            kinds.iter().flat_map(|kind| relations.iter().map(move |it| (kind, it)))
        {
            let (groups, mut linked) = (&self.kinds[&kind], FxHashMap::<usize, Counts>::default());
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
            for ((other, its_share), counts) in linked.into_iter().map(|(other, counts)| (kinds[other], counts)) {
                let chance = chance * share * its_share * salience * if other == kind { 0.3 } else { 1.0 };
                self.some(kind, Property::Linked(*at, other, true), &counts, 0.55 * chance, 0.15);
                self.some(kind, Property::Linked(*at, other, false), &unlinked(groups, &counts), 0.4 * chance, 0.45);
                self.counted(Some(kind), Property::Linked(*at, other, true), &counts, 0.05 * chance);
            }
        }
    }

    /// That each thing of a kind has its own of another.
    pub(super) fn owned(&mut self, chance: f32) {
        let relations = self.relations(|it| it.family.binds);
        for (kind, other, share) in self.common_pairs().into_iter().filter(|(kind, other, _)| kind != other) {
            let (owners, others) = (self.members(kind), self.members(other));
            for (at, relation, salience) in &relations {
                let is_matched = |&scene: &usize| {
                    let choices = |&x: &usize| {
                        let linked =
                            others[scene].iter().filter(|&&y| self.links(relation, self.scenes[scene], [x, y]));
                        Some(Vec::from_iter(linked.copied())).filter(|it| !it.is_empty())
                    };
                    let choices = || owners[scene].iter().map(choices).collect::<Option<Vec<_>>>();
                    owners[scene].len() <= others[scene].len()
                        && choices().is_some_and(|it| !matching(&it).contains(&None))
                };
                let matched = Vec::from_iter((0..self.scenes.len()).filter(is_matched));
                // Otherwise it only says that there is no such thing.
                if matched.iter().any(|&scene| !owners[scene].is_empty()) {
                    self.listing.add(
                        Clause::Owns(kind, *at, other),
                        chance * share * salience,
                        0.3,
                        matched.into_iter(),
                    );
                }
            }
        }
    }
}

/// How many objects of each group are not among those counted.
fn unlinked(groups: &[Group], linked: &Counts) -> Counts {
    let mut rest = linked.iter().peekable();
    let unlinked = |it: &Group| it.objects.len() - rest.next_if(|(scene, _)| *scene == it.scene).map_or(0, |it| it.1);
    groups.iter().map(|it| it.scene).zip(groups.iter().map(unlinked)).filter(|it| it.1 > 0).collect()
}
