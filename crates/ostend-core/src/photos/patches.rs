//! Comparing photos patch by patch, wherever each patch lies.

use ostend_vision::sight::Look;
use rayon::prelude::*;

use crate::{Control, Result};

/// How many of a photo's patches count as its oddest: about one in fifty.
const ODDEST: usize = 12;

/// For each example and each other, how far each patch of the first is from the nearest of the second.
pub(crate) struct Pairs(Vec<Vec<Vec<f32>>>);

impl Pairs {
    pub fn of(looks: &[&Look], control: &Control) -> Result<Self> {
        let rows: Vec<Vec<f32>> = looks.par_iter().map(|it| it.patches().rows()).collect();
        let pairs: Vec<(usize, usize)> = (0..looks.len()).flat_map(|a| (0..a).map(move |b| (a, b))).collect();
        let compare = |&(a, b): &(usize, usize)| {
            control.check().map(|()| Look::nearest(&rows[a], &rows[b], looks[a].patches().width()))
        };
        let mut table = vec![vec![Vec::new(); looks.len()]; looks.len()];
        for (&(a, b), [there, back]) in pairs.iter().zip(pairs.par_iter().map(compare).collect::<Result<Vec<_>>>()?) {
            (table[a][b], table[b][a]) = (there, back);
        }
        Ok(Self(table))
    }

    /// See [`apart`].
    pub fn apart(&self, a: usize, b: usize) -> [f32; 2] {
        if a == b { [0.0; 2] } else { apart([&self.0[a][b], &self.0[b][a]]) }
    }

    /// How far each patch of an example is from the nearest in these others. It is never compared with itself.
    pub fn against(&self, example: usize, others: impl Iterator<Item = usize>) -> Vec<f32> {
        least(others.filter(|&it| it != example).map(|it| &self.0[example][it][..]))
    }
}

/// How unlike two photos are, from the distances of each one's patches: on average, and at their oddest.
pub(super) fn apart(sides: [&[f32]; 2]) -> [f32; 2] {
    [sides.iter().map(|it| it.iter().sum::<f32>() / it.len() as f32).sum(), sides.map(oddest).iter().sum()]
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
