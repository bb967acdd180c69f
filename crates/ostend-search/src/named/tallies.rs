//! Clauses about counts: against a number, and against each other.

use ostend_lang::relational::{Comparison, Operator};

use super::clause::{Clause, Noun, Property};
use super::lister::{Counts, Lister};
use crate::columnar::roundest;

/// The most kinds of thing whose counts are compared, and that are counted together.
const COMPARED: usize = 24;
const UNITED: usize = 8;
/// The share of bounds on a count that are exact.
const EXACT: f32 = 0.2;

impl Lister<'_> {
    pub(super) fn numerous(&mut self, chance: f32) {
        for (&kind, groups) in self.kinds {
            self.counted(Some(kind), Property::None, &self.counts(groups, |_, _| true), chance * self.share(kind));
        }
    }

    pub(super) fn crowded(&mut self, chance: f32) {
        self.counted(None, Property::None, &self.tally(None).into_iter().enumerate().collect(), chance);
    }

    /// Exactly k has the chance 1 / (k (k + 1)).
    pub(super) fn counted(&mut self, kind: Option<Noun>, property: Property, counts: &Counts, chance: f32) {
        for number in seen(counts) {
            let exactly = counts.iter().filter(|it| it.1 == number).map(|it| it.0);
            let clause = Clause::Count(kind, property, Comparison::Equal, number);
            self.listing.add(clause, chance * EXACT / (number * (number + 1)) as f32, 0.1, exactly);
        }
        self.at_least(counts, chance * (1.0 - EXACT), &|number| {
            Clause::Count(kind, property, Comparison::AtLeast, number)
        });
    }

    /// At least k has the chance 1 / (k (k - 1)), from 2 up.
    fn at_least(&mut self, counts: &Counts, chance: f32, clause: &dyn Fn(usize) -> Clause) {
        let seen = seen(counts);
        for (&below, &number) in [1].iter().chain(&seen).zip(&seen).filter(|(below, number)| number > below) {
            // Every bound from `below + 1` to `number` answers alike here, so the median of them stands for all.
            let (first, last) = (1.0 / below as f32, 1.0 / number as f32);
            let median = (2.0 / (first + last)).ceil();
            let round = if number - below > 8 { roundest(below as f32 + 1.0, number as f32).ceil() } else { median };
            let reaching = counts.iter().filter(|it| it.1 >= number).map(|it| it.0);
            self.listing.add(
                clause((round as usize).clamp(below + 1, number)),
                chance * (first - last),
                0.15,
                reaching,
            );
        }
    }

    /// For each scene, how many things of a kind it has, or of any.
    fn tally(&self, kind: Option<Noun>) -> Vec<usize> {
        match kind {
            Some(kind) => self.members(kind).into_iter().map(<[_]>::len).collect(),
            None => self.scenes.iter().map(|scene| scene.objects.len()).collect(),
        }
    }

    pub(super) fn compared(&mut self, chance: f32) {
        let counts = Vec::from_iter(self.ranked.iter().take(COMPARED).map(|&kind| (kind, self.tally(Some(kind)))));
        for ((a, first), (b, second)) in counts.iter().flat_map(|a| counts.iter().map(move |b| (a, b))) {
            let more = (0..self.scenes.len()).filter(|&scene| first[scene] > second[scene]);
            self.listing.add(Clause::More(*a, *b), chance * self.share(*a) * self.share(*b), 0.3, more);
        }
    }

    /// Two or three kinds, counted together.
    pub(super) fn several(&mut self, chance: f32) {
        let kinds = &self.ranked[..self.ranked.len().min(UNITED)];
        let tallies = Vec::from_iter(kinds.iter().map(|&kind| self.tally(Some(kind))));
        let sets = (0..1_usize << kinds.len())
            .filter(|set| matches!(set.count_ones(), 2 | 3) && (set.count_ones() as usize) < self.ranked.len());
        let sets = Vec::from_iter(sets.map(|set| Vec::from_iter((0..kinds.len()).filter(|at| set >> at & 1 == 1))));
        for set in &sets {
            let counts =
                (0..self.scenes.len()).map(|scene| (scene, set.iter().map(|&at| tallies[at][scene]).sum())).collect();
            let position = self.listing.words.sets.len();
            self.listing.words.sets.push(set.iter().map(|&at| kinds[at]).collect());
            self.at_least(&counts, chance / sets.len() as f32, &|number| Clause::Several(position, number));
        }
    }

    /// As many of one kind as of another, or at least so many more.
    pub(super) fn outnumbering(&mut self, chance: f32) {
        for (a, b, share) in self.common_pairs().into_iter().filter(|(a, b, _)| a != b) {
            let pairs = self.tally(Some(a)).into_iter().zip(self.tally(Some(b))).enumerate();
            if a < b {
                let equal = pairs.clone().filter(|(_, (a, b))| a == b).map(|it| it.0);
                self.listing.add(Clause::Difference(a, b, (Comparison::Equal, 0.0)), 0.6 * chance * share, 0.3, equal);
            }
            let leads = pairs.map(|(scene, (a, b))| (scene, a.saturating_sub(b))).collect();
            self.at_least(&leads, 0.7 * chance * share, &|lead| {
                Clause::Difference(a, b, (Comparison::AtLeast, lead as f32))
            });
        }
    }

    /// One count against a multiple of another, which unlike a quotient has a value where both are 0.
    pub(super) fn proportioned(&mut self, chance: f32) {
        let pairs = self.common_pairs().into_iter().map(|(a, b, share)| (a, Some(b).filter(|&b| b != a), share));
        let factors = factors();
        for (a, b, share) in pairs {
            let counts = Vec::from_iter(self.tally(Some(a)).into_iter().zip(self.tally(b)));
            for comparison in [Comparison::Greater, Comparison::AtLeast] {
                let holding = |factor: f32| {
                    let holds = move |&(a, b): &(usize, usize)| {
                        comparison.holds(a as f32, Operator::Multiply.of(factor, b as f32))
                    };
                    counts.iter().enumerate().filter(move |(_, it)| holds(it)).map(|it| it.0)
                };
                let mut rest = &factors[..];
                // The factors that answer alike lie together, and the roundest of them stands for all.
                while let Some(&(first, _)) = rest.first() {
                    let size = holding(first).count();
                    let alike;
                    (alike, rest) = rest.split_at(rest.partition_point(|it| holding(it.0).count() == size));
                    let (factor, _) = alike.iter().fold(alike[0], |best, &it| if it.1 > best.1 { it } else { best });
                    let chance = chance * share * alike.iter().map(|it| it.1).sum::<f32>() / 2.0;
                    self.listing.add(Clause::Ratio(a, b, (comparison, factor)), chance, 0.5, holding(factor));
                }
            }
        }
    }
}

/// The different counts over 0, in order.
fn seen(counts: &Counts) -> Vec<usize> {
    let mut seen: Vec<usize> = counts.iter().map(|(_, count)| *count).filter(|&count| count > 0).collect();
    seen.sort_unstable();
    seen.dedup();
    seen
}

/// The numbers of two digits from 0.01 to 99 but for 1, in order, each with its chance. People choose round ones near 1.
fn factors() -> Vec<(f32, f32)> {
    let roundness = |digits: u8| match digits {
        10 => 40.0,
        20 | 50 => 30.0,
        _ if digits.is_multiple_of(10) => 15.0,
        _ if digits.is_multiple_of(5) => 5.0,
        _ => 1.0,
    };
    let of_decade = |(divisor, share): (f32, f32)| {
        (10..100).map(move |digits| (f32::from(digits) / divisor, share * roundness(digits) / f32::from(digits)))
    };
    let decades = [(1000.0, 0.1), (100.0, 0.35), (10.0, 0.4), (1.0, 0.15)];
    let all = Vec::from_iter(decades.into_iter().flat_map(of_decade).filter(|it| it.0 != 1.0));
    let total: f32 = all.iter().map(|it| it.1).sum();
    all.into_iter().map(|(factor, weight)| (factor, weight / total)).collect()
}
