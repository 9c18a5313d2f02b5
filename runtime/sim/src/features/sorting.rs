//! One sort for all that features put in order.

/// A stable sort. The standard library's is compiled afresh for each use, and each copy adds about 10 kB to every shipped game.
pub(crate) fn sort_by_key<T: Clone>(items: &mut Vec<T>, key: impl Fn(&T) -> u64) {
    if items.len() > 1 {
        let mut order: Vec<(u64, usize)> = items.iter().map(key).zip(0..).collect();
        order.sort_unstable();
        *items = order.into_iter().map(|(_, place)| items[place].clone()).collect();
    }
}
