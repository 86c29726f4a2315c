//! One stable sort for all short lists. The library's is compiled anew for each comparison, which cost the download
//! more than any module of ours.

use std::cmp::Ordering;

/// The numbers below `count`, in order.
#[inline(never)]
pub fn places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

pub fn sorted<T>(items: impl IntoIterator<Item = T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    let both = |a: usize, b: usize| items[a].as_ref().zip(items[b].as_ref());
    let places = places(items.len(), &|a, b| both(a, b).map_or(Ordering::Equal, |(a, b)| compare(a, b)));
    places.into_iter().filter_map(|place| items[place].take()).collect()
}

pub fn sorted_by_key<T, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<T> {
    sorted(items, |a, b| key(a).cmp(&key(b)))
}
