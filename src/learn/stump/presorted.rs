//! Labelled rows in the order of each feature. Rows come and go at the ends, as in a walk forward, so most of the
//! sorting is done only once.

use super::sort_key;

#[derive(Clone)]
pub struct Presorted<const N: usize> {
    pub(super) rows: Vec<[f32; N]>,
    pub(super) are_up: Vec<bool>,
    /// For each feature, every row as its sort key in the high half and its number in the low half.
    pub(super) orders: [Vec<u64>; N],
}

#[inline(always)]
pub(super) fn row_of(entry: u64) -> usize {
    entry as u32 as usize
}

#[inline(always)]
pub(super) fn are_equal(entry: u64, other: u64) -> bool {
    entry >> 32 == other >> 32
}

impl<const N: usize> Default for Presorted<N> {
    fn default() -> Self {
        Self { rows: Vec::new(), are_up: Vec::new(), orders: std::array::from_fn(|_| Vec::new()) }
    }
}

impl<const N: usize> Presorted<N> {
    pub fn rows(&self) -> &[[f32; N]] {
        &self.rows
    }

    pub fn are_up(&self) -> &[bool] {
        &self.are_up
    }

    pub fn drop_first(&mut self, count: usize) {
        self.rows.drain(..count);
        self.are_up.drain(..count);
        for order in self.orders.iter_mut().filter(|_| count > 0) {
            order.retain(|&entry| row_of(entry) >= count);
            order.iter_mut().for_each(|entry| *entry -= count as u64);
        }
    }

    pub fn extend(&mut self, labelled: impl Iterator<Item = ([f32; N], bool)>) {
        let first = self.rows.len();
        for (row, is_up) in labelled {
            self.rows.push(row);
            self.are_up.push(is_up);
        }
        for (feature, order) in self.orders.iter_mut().enumerate() {
            let entry = |row: usize| u64::from(sort_key(self.rows[row][feature])) << 32 | row as u64;
            order.extend((first..self.rows.len()).map(entry));
            // The stable sort sees that the earlier rows are in order, and only merges the new ones in.
            order.sort();
        }
    }
}
