//! What PACC and weighted PACC call at each close.

use crate::series::Direction;

/// A byte for each bar, with one call in each half. The page takes in millions of them without looking at any.
pub struct RivalCalls(pub Vec<u8>);

impl RivalCalls {
    pub fn new(pacc: &[Direction], weighted: &[Direction]) -> Self {
        let half = |call: &Direction| (call.sign() + 1) as u8;
        Self(pacc.iter().zip(weighted).map(|(pacc, weighted)| half(pacc) << 4 | half(weighted)).collect())
    }

    pub fn bar_count(&self) -> usize {
        self.0.len()
    }

    pub fn at(&self, bar: usize) -> Option<[Direction; 2]> {
        let both = self.0.get(bar)?;
        Some([both >> 4, both & 0xf].map(|half| Direction::from_sign(half as i8 - 1)))
    }
}
