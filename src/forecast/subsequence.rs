//! The subsequence and placement rules: the records that the window contains compete by their score times the weight
//! of their match. Under the subsequence rule every match weighs 1.

use std::rc::Rc;

use super::matching::{Leaders, Search};
use crate::patterns::mine::Mined;
use crate::patterns::placement::{Decay, Placer, Slack, Span, matched_positions};

/// Visiting a pattern takes about as long as this many of the similarity rule's steps.
const STEPS_PER_VISIT: u64 = 3;

pub struct BySubsequence {
    mined: Rc<Mined>,
    /// For each pattern, the number and score of its record for each trend. The score is 0 where there is none.
    records: Vec<[(u32, f64); 2]>,
    decay: Decay,
    /// For each length of tail, the weight of a match with no gap and with one.
    weights: Vec<[f64; 2]>,
    placer: Placer,
    spans: Vec<Span>,
}

impl BySubsequence {
    pub fn new(mined: Rc<Mined>, scores: &[f64], decay: Decay, window: usize) -> Self {
        let mut records = vec![[(0, 0.0); 2]; mined.patterns.len()];
        for (index, (record, &score)) in (0..).zip(mined.records.iter().zip(scores)) {
            records[record.pattern][usize::from(record.trend.is_up())] = (index, score);
        }
        let weights = (0..window as u32).map(|tail| [0, 1].map(|gaps| decay.weight(Slack { gaps, tail }))).collect();
        Self { mined, records, decay, weights, placer: Placer::default(), spans: Vec::new() }
    }
}

impl Search for BySubsequence {
    fn search(&mut self, window: &[u8], leaders: &mut Leaders) -> u64 {
        let Self { mined, records, decay, weights, placer, spans } = self;
        let mut is_loaded = false;
        let visits = mined.trie.search_window(window, |pattern, least| {
            let (own @ [(_, down), (_, up)], most) =
                (records[pattern as usize], weights[least.tail as usize][least.gaps as usize]);
            let floor = leaders.floor();
            if down * most < floor && up * most < floor {
                return;
            }
            let weight = if *decay == Decay::NONE {
                1.0
            } else {
                if !std::mem::replace(&mut is_loaded, true) {
                    placer.load(window);
                }
                let letters = mined.patterns[pattern as usize].letters.as_bytes();
                placer.best(letters, *decay, spans).map_or(0.0, |(_, weight)| weight)
            };
            own.into_iter().for_each(|(record, score)| leaders.offer(record as usize, score * weight));
        });
        visits * STEPS_PER_VISIT
    }

    fn matched(&self, window: &[u8], pattern: &[u8]) -> Vec<usize> {
        let mut placer = Placer::default();
        placer.load(window);
        let Some((span, _)) = placer.best(pattern, self.decay, &mut Vec::new()) else { return Vec::new() };
        let first = span.first as usize;
        matched_positions(&window[first..=span.last as usize], pattern).map(|position| first + position).collect()
    }
}
