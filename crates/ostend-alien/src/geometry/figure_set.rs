//! Bitsets over a trial's figures.

use std::ops::Range;

use smallvec::SmallVec;

/// A figure's number. Figures are sorted by part count and primitives, and a shape's figures are consecutive.
pub(crate) type FigureId = u32;

/// A bitset that stores only its non-zero words: most extensions hold a few neighbouring figures.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FigureSet(SmallVec<[(u32, u64); 2]>);

impl FigureSet {
    /// The figures in `ranges`, which must ascend.
    pub fn of_ranges(ranges: impl IntoIterator<Item = Range<FigureId>>) -> Self {
        let mut set = Self::default();
        for Range { mut start, end } in ranges {
            while start < end {
                let count = (end - start).min(64 - start % 64);
                set.append(start / 64, u64::MAX >> (64 - count) << (start % 64));
                start += count;
            }
        }
        set
    }

    fn append(&mut self, index: u32, bits: u64) {
        match self.0.last_mut() {
            Some(last) if last.0 == index => last.1 |= bits,
            _ => self.0.push((index, bits)),
        }
    }

    pub fn union(self, other: &Self) -> Self {
        let mut merged = Self(SmallVec::with_capacity(self.0.len().max(other.0.len())));
        let mut theirs = other.0.iter().peekable();
        for (index, bits) in self.0 {
            while let Some(&(earlier, bits)) = theirs.next_if(|word| word.0 <= index) {
                merged.append(earlier, bits);
            }
            merged.append(index, bits);
        }
        merged.0.extend(theirs.copied());
        merged
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, figure: FigureId) -> bool {
        let word = self.0.binary_search_by_key(&(figure / 64), |word| word.0);
        word.is_ok_and(|word| self.0[word].1 >> (figure % 64) & 1 == 1)
    }

    /// The number of members below `end`.
    pub fn count_below(&self, end: FigureId) -> u32 {
        let words = self.0.iter().take_while(|word| word.0 <= end / 64);
        words
            .map(|&(index, bits)| if index < end / 64 { bits } else { bits & ((1 << (end % 64)) - 1) }.count_ones())
            .sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = FigureId> {
        self.0.iter().flat_map(|&(index, bits)| {
            let remaining = std::iter::successors(Some(bits), |bits| Some(bits & (bits - 1)).filter(|&rest| rest != 0));
            remaining.map(move |bits| 64 * index + bits.trailing_zeros())
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn it_behaves_as_a_set() {
        let mut rng = rand_pcg::Pcg64::seed_from_u64(0);
        let mut random = || {
            let mut cuts: Vec<u32> = (0..2 * rng.random_range(0..5)).map(|_| rng.random_range(0..400)).collect();
            cuts.sort_unstable();
            let ranges = || cuts.chunks(2).map(|cut| cut[0]..cut[1]);
            (FigureSet::of_ranges(ranges()), ranges().flatten().collect::<BTreeSet<_>>())
        };
        for _ in 0..200 {
            let ((a, plain_a), (b, plain_b)) = (random(), random());
            let (union, plain) = (a.union(&b), &plain_a | &plain_b);
            assert_eq!(union, FigureSet::of_ranges(plain.iter().map(|&id| id..id + 1)));
            assert!(union.iter().eq(plain.iter().copied()));
            for id in 0..450 {
                assert_eq!(union.contains(id), plain.contains(&id));
                assert_eq!(union.count_below(id) as usize, plain.range(..id).count());
            }
        }
    }
}
