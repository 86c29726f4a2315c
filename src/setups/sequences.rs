//! Where each of many sequences of letters has just formed, across a market.
//!
//! The places of a sequence are among those of its own ending, so the search starts from the last letter and narrows.

use rustc_hash::FxHashMap;

use super::market::Market;
use crate::patterns::letters::{LETTERS, index};

pub struct Sequences<'a> {
    /// By cell.
    letters: Vec<u8>,
    is_first_bar: Vec<bool>,
    /// Every ending of a listed sequence, with whether it is listed itself.
    endings: FxHashMap<&'a [u8], bool>,
    /// Every sequence of up to this many letters is wanted too.
    window: usize,
    least: usize,
    /// A length, and the cells at which one sequence of that length ends.
    open: Vec<(usize, Vec<u32>)>,
}

impl<'a> Sequences<'a> {
    /// Those that formed fewer than `least` times are left out.
    pub fn new(market: &Market, listed: impl Iterator<Item = &'a [u8]>, window: usize, least: usize) -> Self {
        let mut endings = FxHashMap::default();
        for sequence in listed {
            if endings.insert(sequence, true).is_none() {
                (1..sequence.len()).for_each(|start| _ = endings.entry(&sequence[start..]).or_insert(false));
            }
        }
        let letters: Vec<u8> = market.symbols.iter().flat_map(|symbol| symbol.letters.iter().copied()).collect();
        let mut is_first_bar = vec![false; letters.len()];
        market.symbols.iter().for_each(|symbol| is_first_bar[symbol.first_cell] = true);
        let open = vec![(0, (0..letters.len() as u32).collect())];
        Self { letters, is_first_bar, endings, window, least, open }
    }

    fn ending_at(&self, cell: u32, length: usize) -> &[u8] {
        &self.letters[cell as usize + 1 - length..=cell as usize]
    }

    /// Sorts the cells by the letter before their sequence.
    fn lengthen(&mut self, length: usize, cells: &[u32]) {
        let mut longer: [Vec<u32>; LETTERS] = Default::default();
        for &cell in cells.iter().filter(|&&cell| length == 0 || !self.is_first_bar[cell as usize + 1 - length]) {
            longer[index(self.letters[cell as usize - length])].push(cell);
        }
        for cells in longer.into_iter().rev().filter(|cells| cells.len() >= self.least.max(1)) {
            if length < self.window || self.endings.contains_key(self.ending_at(cells[0], length + 1)) {
                self.open.push((length + 1, cells));
            }
        }
    }
}

impl Iterator for Sequences<'_> {
    /// A sequence, and the cells of its last letter in order.
    type Item = (Vec<u8>, Vec<u32>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (length, cells) = self.open.pop()?;
            self.lengthen(length, &cells);
            if length > 0 {
                let sequence = self.ending_at(cells[0], length);
                if length <= self.window || self.endings[sequence] {
                    return Some((sequence.to_vec(), cells));
                }
            }
        }
    }
}
