//! Short sorted lists. Each type that `core` sorts, or keeps in a tree, adds about 4 KB to a device's library.

use alloc::vec::Vec;

/// Puts `item` after all those whose key is not greater.
pub fn insert_by_key<T, K: Ord>(list: &mut Vec<T>, item: T, key: impl Fn(&T) -> K) {
    let own = key(&item);
    list.insert(list.partition_point(|other| key(other) <= own), item);
}

/// A stable sort, in quadratic time: for a few items, or for ones that are nearly in order.
pub fn sort_by_key<T, K: Ord>(list: &mut [T], key: impl Fn(&T) -> K) {
    for end in 1..list.len() {
        let mut at = end;
        while at > 0 && list.get(at - 1).map(&key) > list.get(at).map(&key) {
            list.swap(at - 1, at);
            at -= 1;
        }
    }
}
