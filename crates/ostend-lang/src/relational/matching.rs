//! Giving each of some things another of its own.

use std::collections::VecDeque;

/// For each claimant, what it gets among the `choices` that it lists, so that nothing is shared and as many as possible get
/// one. Earlier claimants come first, and each tries its choices in order.
///
/// ```
/// use ostend_lang::relational::matching;
///
/// assert_eq!(matching(&[vec![0, 1], vec![0], vec![1]]), [Some(1), Some(0), None]);
/// ```
pub fn matching(choices: &[Vec<usize>]) -> Vec<Option<usize>> {
    let things = choices.iter().flatten().max().map_or(0, |last| last + 1);
    let (mut owners, mut owned) = (vec![None; things], vec![None; choices.len()]);
    // For each thing, the search that last reached it, and the claimant through which.
    let mut reached = vec![(usize::MAX, 0); things];
    let mut search = 0;
    for claimant in 0..choices.len() {
        let (mut waiting, mut free) = (VecDeque::from([claimant]), None);
        while let Some(asker) = waiting.pop_front().filter(|_| free.is_none()) {
            for &thing in &choices[asker] {
                if free.is_none() && reached[thing].0 != search {
                    reached[thing] = (search, asker);
                    match owners[thing] {
                        Some(owner) => waiting.push_back(owner),
                        None => free = Some(thing),
                    }
                }
            }
        }
        // What a failed search reached leads nowhere until some owner changes.
        search += usize::from(free.is_some());
        while let Some(thing) = free {
            let asker = reached[thing].1;
            owners[thing] = Some(asker);
            free = owned[asker].replace(thing);
        }
    }
    owned
}
