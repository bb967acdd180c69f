//! A stable sort that is compiled once.

use std::cmp::Ordering;

/// Sorts as [`slice::sort_by`] does, for code that is not hot: each use of that one is about 10 kB of machine code.
///
/// ```
/// let mut words = ["ccc", "b", "dd", "a"];
/// ostend_base::sort_by(&mut words, |a, b| a.len().cmp(&b.len()));
/// assert_eq!(words, ["b", "a", "dd", "ccc"]);
/// ```
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    for (place, other) in swaps(items.len(), &|a, b| compare(&items[a], &items[b])).into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// The same, by a key.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

/// For each place in turn, the one to swap it with.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..count {
        // An item from an earlier place has been swapped away from there.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_sort() {
        for count in 0..100_usize {
            let mut ours: Vec<_> = (0..count).map(|at| ((at + count) * 7919 % 23, at)).collect();
            let mut theirs = ours.clone();
            super::sort_by(&mut ours, |a, b| a.0.cmp(&b.0));
            theirs.sort_by_key(|item| item.0);
            assert_eq!(ours, theirs);
        }
    }
}
