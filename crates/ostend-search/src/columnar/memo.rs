//! A map that only grows, so that threads read it with no lock and borrow what it holds.

use std::sync::OnceLock;

/// How many bits of a hash pick a branch.
const BITS: u32 = 3;

/// A trie on the keys' hashes.
pub(super) struct Memo<K, V>([OnceLock<Box<Node<K, V>>>; 1 << BITS]);

struct Node<K, V> {
    hash: u64,
    key: K,
    value: V,
    below: Memo<K, V>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    #[inline]
    pub fn get(&self, hash: u64, is_key: impl Fn(&K) -> bool) -> Option<&V> {
        let (mut level, mut path) = (self, hash);
        loop {
            let node = level.0[path as usize % level.0.len()].get()?;
            if node.hash == hash && is_key(&node.key) {
                return Some(&node.value);
            }
            (level, path) = (&node.below, path.rotate_right(BITS));
        }
    }

    /// The value that the key then has: this one, unless another thread came first.
    pub fn insert(&self, hash: u64, key: K, value: V) -> &V {
        let (mut level, mut path, mut new) = (self, hash, Box::new(Node { hash, key, value, below: Self::default() }));
        loop {
            let branch = &level.0[path as usize % level.0.len()];
            let (refused, node) = (branch.set(new).err(), branch.wait());
            match refused.filter(|new| node.hash != hash || node.key != new.key) {
                Some(refused) => (level, path, new) = (&node.below, path.rotate_right(BITS), refused),
                None => return &node.value,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_with_one_hash_stay_apart_and_the_first_value_stands() {
        let memo = Memo::default();
        for key in 0..100 {
            assert_eq!([*memo.insert(key % 7, key, key), *memo.insert(key % 7, key, 0)], [key; 2]);
        }
        assert!((0..101).all(|key| memo.get(key % 7, |it| *it == key).copied() == (key < 100).then_some(key)));
    }
}
