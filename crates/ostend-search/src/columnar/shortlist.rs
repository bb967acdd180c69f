//! The best few of many scored things, one for each fingerprint.

use rustc_hash::FxHashMap;

pub(super) struct Shortlist<T> {
    capacity: usize,
    floor: f32,
    items: FxHashMap<u64, (f32, T)>,
}

impl<T> Shortlist<T> {
    pub fn new(capacity: usize, floor: f32) -> Self {
        Self { capacity, floor, items: FxHashMap::default() }
    }

    /// One that takes nothing.
    pub fn closed() -> Self {
        Self::new(0, f32::INFINITY)
    }

    /// The score that a newcomer must beat.
    #[inline(always)]
    pub fn floor(&self) -> f32 {
        self.floor
    }

    #[inline]
    pub fn wants(&self, fingerprint: u64, score: f32) -> bool {
        /// Sums of the same costs in another order differ by less than this.
        const TIE: f32 = 1e-3;
        score > self.floor && self.items.get(&fingerprint).is_none_or(|(held, _)| score > held + TIE)
    }

    #[inline(always)]
    pub fn offer(&mut self, fingerprint: u64, score: f32, item: impl FnOnce() -> T) {
        if score > self.floor && self.wants(fingerprint, score) {
            self.insert(fingerprint, score, item());
        }
    }

    fn insert(&mut self, fingerprint: u64, score: f32, item: T) {
        if self.items.is_empty() {
            self.items.reserve(self.capacity + self.capacity / 2 + 1);
        }
        self.items.insert(fingerprint, (score, item));
        if self.items.len() > self.capacity + self.capacity / 2 {
            let mut scores: Vec<f32> = self.items.values().map(|(score, _)| *score).collect();
            let floor = *scores.select_nth_unstable_by(self.capacity, |a, b| b.total_cmp(a)).1;
            // Many can tie at the floor, and the list must not lose them all.
            let mut room = self.capacity - scores.iter().filter(|&&score| score > floor).count();
            self.items.retain(|_, (score, _)| {
                let takes_room = *score == floor && room > 0;
                room -= usize::from(takes_room);
                *score > floor || takes_room
            });
            self.floor = floor;
        }
    }

    /// The things kept, the best first.
    pub fn ranked(&self) -> impl Iterator<Item = &T> {
        let mut all: Vec<_> = self.items.iter().collect();
        all.sort_unstable_by(|(a, (first, _)), (b, (second, _))| second.total_cmp(first).then(a.cmp(b)));
        all.into_iter().take(self.capacity).map(|(_, (_, item))| item)
    }
}
