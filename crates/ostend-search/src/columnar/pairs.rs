//! Disjoint pairs, found in all the scenes of a word at once.

use ostend_lang::relational::{Formula, Range};

use super::table::{Column, Table, combine};
use super::vector::Word;

/// A set of object slots.
type Slots = u64;

/// Some bodies, each to be given a pair of objects of its own.
pub(super) struct Matcher<'t> {
    table: &'t Table<'t>,
    /// Where each body holds of two different objects.
    bodies: Vec<Column<'static>>,
}

impl<'t> Matcher<'t> {
    /// Whether trying every choice of this many pairs is quick.
    pub fn is_quick(slots: usize, pairs: usize) -> bool {
        slots < Slots::BITS as usize && (slots * slots / 2).saturating_pow(pairs as u32) <= 150_000
    }

    pub fn new<'f>(table: &'t Table<'t>, bodies: impl Iterator<Item = &'f Formula>) -> Self {
        let distinct = Self::distinct(table);
        let bodies = bodies.map(|body| combine(table.column(body, 2), &distinct, |a, b| a & b)).collect();
        Self { table, bodies }
    }

    /// Where two slots hold two different objects.
    fn distinct(table: &Table<'_>) -> Column<'static> {
        combine(table.range(Range::All, 0).repeat(table.slots).into(), table.range(Range::Others, 1), |a, b| a & b)
    }

    /// The scenes in which every body has its pair.
    pub fn matched(&self) -> Column<'static> {
        (0..self.table.words).map(|word| self.matching(&self.bodies, word, self.all(), !0)).collect()
    }

    /// For each two objects, the scenes in which every body has its pair without them.
    pub fn leaving_room(&self) -> Column<'static> {
        let mut room = Self::distinct(self.table).into_owned();
        for (a, b) in pairs_in(self.all()) {
            for word in 0..self.table.words {
                let free = self.all() & !(1 << a | 1 << b);
                let lanes = self.matching(&self.bodies, word, free, room[self.index(a, b, word)]);
                (room[self.index(a, b, word)], room[self.index(b, a, word)]) = (lanes, lanes);
            }
        }
        room.into()
    }

    fn all(&self) -> Slots {
        (1 << self.table.slots) - 1
    }

    fn index(&self, first: usize, second: usize, word: usize) -> usize {
        (second * self.table.slots + first) * self.table.words + word
    }

    /// Those of the wanted scenes in which the bodies find their pairs among the free slots.
    fn matching(&self, bodies: &[Column<'_>], word: usize, free: Slots, wanted: Word) -> Word {
        let Some((body, rest)) = bodies.split_first() else { return wanted };
        let mut missing = wanted;
        for (a, b) in pairs_in(free) {
            if missing == 0 {
                break;
            }
            let lanes = (body[self.index(a, b, word)] | body[self.index(b, a, word)]) & missing;
            if lanes != 0 {
                missing &= !self.matching(rest, word, free & !(1 << a | 1 << b), lanes);
            }
        }
        wanted & !missing
    }
}

fn members(mut slots: Slots) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (slots != 0).then(|| slots.trailing_zeros() as usize)?;
        slots &= slots - 1;
        Some(slot)
    })
}

fn pairs_in(slots: Slots) -> impl Iterator<Item = (usize, usize)> {
    members(slots).flat_map(move |a| members(slots & ((1 << a) - 1)).map(move |b| (a, b)))
}
