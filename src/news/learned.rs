//! Learning which words and sources predict large moves, from the articles in the fitted bars.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::stories::Story;
use super::{EffectRule, effect};
use crate::series::{Breaks, Direction};

use crate::stats::Rate;

/// A word becomes a term if at least `LEAST_MOVES` large moves followed it, and their share of rises is at least
/// `LEAST_ERRORS` standard errors from the overall share.
const LEAST_MOVES: u32 = 10;
const LEAST_ERRORS: f64 = 2.0;

#[derive(Default)]
pub struct Learned {
    terms: FxHashMap<Rc<str>, f64>,
    sources: FxHashMap<Rc<str>, Rate>,
}

impl Learned {
    pub fn from(stories: &[Story], closes: &[f64], breaks: &Breaks, rule: EffectRule) -> Self {
        let by_bar = stories.chunk_by(|a, b| a.bar == b.bar);
        let moved: Vec<(&[Story], Direction)> = by_bar
            .filter_map(|same| {
                Some((same, effect(closes, breaks, same[0].bar, rule).filter(|&effect| !effect.is_flat())?))
            })
            .collect();
        // Counted by bar, since ten articles before one move are one piece of evidence.
        let (mut all, mut rises) = (Rate::default(), FxHashMap::<&Rc<str>, Rate>::default());
        for &(same, effect) in &moved {
            all.count(effect.is_up());
            let words: FxHashSet<&Rc<str>> = same.iter().flat_map(|story| &story.words).collect();
            words.into_iter().for_each(|word| rises.entry(word).or_default().count(effect.is_up()));
        }
        let usual = all.share().unwrap_or(0.5);
        let errors = |rate: Rate| {
            (f64::from(rate.hits) - usual * f64::from(rate.seen))
                / (usual * (1.0 - usual) * f64::from(rate.seen)).sqrt()
        };
        let frequent = rises
            .into_iter()
            .filter(|(_, rate)| rate.seen >= LEAST_MOVES)
            .map(|(word, rate)| (word.clone(), errors(rate)));
        let mut learned =
            Self { terms: frequent.filter(|(_, errors)| errors.abs() >= LEAST_ERRORS).collect(), ..Self::default() };
        for (story, effect) in moved.iter().flat_map(|&(same, effect)| same.iter().map(move |story| (story, effect))) {
            let agreement = learned.net(story) * f64::from(effect);
            if agreement != 0.0 {
                learned.sources.entry(story.source.clone()).or_default().count(agreement > 0.0);
            }
        }
        learned
    }

    fn net(&self, story: &Story) -> f64 {
        story.words.iter().filter_map(|word| self.terms.get(word)).map(|errors| errors.signum()).sum()
    }

    /// Twice the source's share of right votes, with add-one smoothing, so an unknown source weighs 1.
    pub fn weight_of(&self, source: &str) -> f64 {
        let record = self.sources.get(source).copied().unwrap_or_default();
        2.0 * f64::from(record.hits + 1) / f64::from(record.seen + 2)
    }

    /// The story's net count of learned terms, times its source's weight.
    pub fn vote(&self, story: &Story) -> f64 {
        self.net(story) * self.weight_of(&story.source)
    }

    /// The strongest first.
    pub fn terms(&self) -> Vec<(String, f64)> {
        let terms = self.terms.iter().map(|(word, &errors)| (word.to_string(), errors));
        terms.sorted_by(|a, b| b.1.abs().total_cmp(&a.1.abs()).then_with(|| a.0.cmp(&b.0))).collect()
    }
}
