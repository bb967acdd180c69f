//! Comparing photos patch by patch, wherever each patch lies.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ostend_vision::sight::{Directions, Look};
use rayon::prelude::*;

use crate::{Control, Result};

/// How many of a photo's patches count as its oddest: about one in fifty.
const ODDEST: usize = 12;
/// The most examples whose patches are compared and kept. That takes the square of their number, and 0.3 MB each in the rule.
pub(crate) const MOST_COMPARED: usize = 64;

/// A photo's patches, ready to be compared.
#[derive(Clone, Debug)]
pub(crate) struct Patches {
    directions: Directions,
    key: u64,
    rows: OnceLock<Vec<f32>>,
}

/// One photo against another.
#[derive(Debug, Default)]
pub(crate) struct Compared {
    /// How far each of its patches is from the nearest of the other's.
    pub own: Vec<f32>,
    /// How unlike the two are: on average, and at their oddest.
    pub apart: [f32; 2],
}

/// One photo's latest comparisons, each by the key of the other.
#[derive(Debug, Default)]
pub(crate) struct Comparisons(Mutex<VecDeque<(u64, Arc<Compared>)>>);

impl Patches {
    pub fn of(directions: &Directions) -> Self {
        let key = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(directions.bytes());
        Self { directions: directions.clone(), key, rows: OnceLock::new() }
    }

    pub fn width(&self) -> usize {
        self.directions.width()
    }

    /// This against the other, and the other against this.
    pub fn compare(&self, other: &Self) -> [Arc<Compared>; 2] {
        let [left, right] = [self, other].map(|it| it.rows.get_or_init(|| it.directions.rows()));
        let sides = Look::nearest(left, right, self.width());
        let mean = |side: &Vec<f32>| side.iter().sum::<f32>() / side.len() as f32;
        let apart = [sides.iter().map(mean).sum(), sides.iter().map(|it| oddest(it)).sum()];
        sides.map(|own| Arc::new(Compared { own, apart }))
    }
}

impl Comparisons {
    fn all(&self) -> MutexGuard<'_, VecDeque<(u64, Arc<Compared>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn with(&self, other: &Patches) -> Option<Arc<Compared>> {
        self.all().iter().find(|it| it.0 == other.key).map(|it| it.1.clone())
    }

    pub fn keep(&self, other: &Patches, compared: &Arc<Compared>) {
        if self.with(other).is_none() {
            let mut all = self.all();
            all.push_front((other.key, compared.clone()));
            // With room for labels that were taken back.
            all.truncate(MOST_COMPARED + MOST_COMPARED / 4);
        }
    }
}

/// Each example against each other.
pub(crate) struct Pairs(Vec<Vec<Arc<Compared>>>);

impl Pairs {
    /// `kept` has, for each look, what is known of it already.
    pub fn of(looks: &[Look], kept: &[Option<&Comparisons>], control: &Control) -> Result<Self> {
        let patches: Vec<Patches> = looks.par_iter().map(|it| Patches::of(it.patches())).collect();
        let pairs: Vec<(usize, usize)> = (0..looks.len()).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        let compare = |&(a, b): &(usize, usize)| {
            control.check()?;
            if let [Some(there), Some(back)] = [(a, b), (b, a)].map(|(from, to)| kept[from]?.with(&patches[to])) {
                return Ok([there, back]);
            }
            let [there, back] = patches[a].compare(&patches[b]);
            kept[a].inspect(|it| it.keep(&patches[b], &there));
            kept[b].inspect(|it| it.keep(&patches[a], &back));
            Ok([there, back])
        };
        let mut table = vec![vec![Arc::<Compared>::default(); looks.len()]; looks.len()];
        for (&(a, b), [there, back]) in pairs.iter().zip(pairs.par_iter().map(compare).collect::<Result<Vec<_>>>()?) {
            (table[a][b], table[b][a]) = (there, back);
        }
        Ok(Self(table))
    }

    pub fn apart(&self, a: usize, b: usize) -> [f32; 2] {
        self.0[a][b].apart
    }

    /// How far each patch of an example is from the nearest in these others. It is never compared with itself.
    pub fn against(&self, example: usize, others: impl Iterator<Item = usize>) -> Vec<f32> {
        least(others.filter(|&it| it != example).map(|it| &self.0[example][it].own[..]))
    }
}

/// The mean of the greatest few.
pub(crate) fn oddest(distances: &[f32]) -> f32 {
    let mut all = distances.to_vec();
    let count = ODDEST.min(all.len());
    if count < all.len() {
        all.select_nth_unstable_by(count, |a, b| b.total_cmp(a));
    }
    all[..count].iter().sum::<f32>() / count.max(1) as f32
}

/// The least at each position.
pub(super) fn least<'a>(mut lists: impl Iterator<Item = &'a [f32]>) -> Vec<f32> {
    let mut least = lists.next().unwrap_or_default().to_vec();
    lists.for_each(|list| least.iter_mut().zip(list).for_each(|(least, it)| *least = least.min(*it)));
    least
}
