//! The subsequence and placement rules: the records that the window contains compete by their score times the weight
//! of their match. Under the subsequence rule every match weighs 1.

use std::rc::Rc;

use super::matching::{Leaders, Search};
use crate::patterns::mine::Mined;
use crate::patterns::placement::{Decay, Placer, matched_positions};
use crate::patterns::trie::Walk;

pub struct BySubsequence {
    mined: Rc<Mined>,
    /// For each pattern, the number and score of its record for each trend.
    records: Vec<[Option<(usize, f64)>; 2]>,
    decay: Decay,
    walk: Walk,
}

impl BySubsequence {
    pub fn new(mined: Rc<Mined>, scores: &[f64], decay: Decay) -> Self {
        let mut records = vec![[None; 2]; mined.patterns.len()];
        for (index, (record, &score)) in mined.records.iter().zip(scores).enumerate() {
            records[record.pattern][usize::from(record.trend.is_up())] = Some((index, score));
        }
        Self { mined, records, decay, walk: Walk::default() }
    }
}

impl Search for BySubsequence {
    fn search(&mut self, window: &[u8], leaders: &mut Leaders) -> u64 {
        self.walk.start(&self.mined.trie, window);
        self.walk.advance(&self.mined.trie, u64::MAX, |pattern, slacks| {
            let weight = self.decay.best_weight(slacks);
            for &(record, score) in self.records[pattern as usize].iter().flatten() {
                leaders.offer(record, score * weight);
            }
        })
    }

    fn matched(&self, window: &[u8], pattern: &[u8]) -> Vec<usize> {
        let mut placer = Placer::default();
        placer.load(window);
        let Some((span, _)) = placer.best(pattern, self.decay, &mut Vec::new()) else { return Vec::new() };
        let first = span.first as usize;
        matched_positions(&window[first..=span.last as usize], pattern).map(|position| first + position).collect()
    }
}
