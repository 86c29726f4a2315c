//! Analysts' ratings as calls that stand for a horizon.

use rustc_hash::FxHashMap;

use super::panel::Opinion;
use super::stars::Yardstick;
use super::{Grades, Rating};
use crate::dated::{Place, Placer};
use crate::names::name_key;
use crate::series::{Breaks, Direction, direction};
use crate::stats::Rate;

/// A rating, as a firm's call from one bar on.
#[derive(Clone, Copy)]
struct Stance {
    bar: usize,
    opinion: Opinion,
}

#[derive(Default)]
pub struct Analysts {
    /// In the order of their first ratings.
    pub names: Vec<String>,
    stances: Vec<Stance>,
    horizon: usize,
    /// The ratings from before the first bar, or beyond the chosen dates.
    pub outside: usize,
    /// The firm and call of each that is newer than the last close.
    pub waiting: Vec<(String, Direction)>,
}

impl Analysts {
    /// `ratings` must be in time order.
    pub fn place<'a>(
        ratings: impl Iterator<Item = &'a Rating>,
        grades: &Grades,
        placer: &Placer,
        horizon: u32,
    ) -> Self {
        let (mut analysts, mut numbers) = (Self { horizon: horizon as usize, ..Self::default() }, FxHashMap::default());
        for rating in ratings {
            let call = grades.call(&rating.grade).unwrap_or(Direction::Flat);
            let bar = match placer.place(rating.when) {
                Place::Bar(bar) => bar,
                Place::Waiting => {
                    analysts.waiting.push((rating.firm.clone(), call));
                    continue;
                }
                Place::Outside => {
                    analysts.outside += 1;
                    continue;
                }
            };
            let expert = *numbers.entry(name_key(&rating.firm)).or_insert_with(|| {
                analysts.names.push(rating.firm.clone());
                analysts.names.len() - 1
            });
            analysts.stances.push(Stance { bar, opinion: (expert, call) });
        }
        // If a firm rates twice on one bar, only its later rating counts.
        analysts.stances.reverse();
        analysts.stances.sort_by_key(|stance| (stance.bar, stance.opinion.0));
        analysts.stances.dedup_by_key(|stance| (stance.bar, stance.opinion.0));
        analysts
    }

    pub fn count(&self) -> usize {
        self.stances.len()
    }

    /// The ratings of each bar that has any.
    pub fn by_bar(&self) -> impl Iterator<Item = (usize, impl Iterator<Item = Opinion> + Clone)> {
        let same_bars = self.stances.chunk_by(|a, b| a.bar == b.bar);
        same_bars.map(|same| (same[0].bar, same.iter().map(|stance| stance.opinion)))
    }

    /// The bars at whose close a rating begins to stand, or stands for the last time.
    pub fn eventful_bars(&self) -> impl Iterator<Item = usize> + Clone {
        self.stances.iter().flat_map(|stance| [stance.bar, stance.bar + self.horizon - 1])
    }

    /// For each firm.
    pub fn yardsticks(&self, closes: &[f64], breaks: &Breaks) -> Vec<Yardstick> {
        if self.names.is_empty() {
            return Vec::new();
        }
        let (mut rises, mut rises_before) = (Rate::default(), vec![Rate::default()]);
        for (bar, (&from, &to)) in closes.iter().zip(closes.iter().skip(self.horizon)).enumerate() {
            if from != to && !breaks.between(bar, bar + self.horizon) {
                rises.count(to > from);
            }
            rises_before.push(rises);
        }
        // Each firm's first call, and the bar from which its next shares no move with those counted.
        let mut spans = vec![(None, 0); self.names.len()];
        let mut yardsticks = vec![Yardstick::default(); self.names.len()];
        for &Stance { bar, opinion: (firm, call) } in self.made_in(0..rises_before.len() - 1) {
            let ((first, free_from), yardstick) = (&mut spans[firm], &mut yardsticks[firm]);
            if call.is_flat() {
                continue;
            }
            let (before, until) = (rises_before[*first.get_or_insert(bar)], rises_before[bar + 1]);
            yardstick.rises = Rate { hits: until.hits - before.hits, seen: until.seen - before.seen };
            if bar >= *free_from {
                (yardstick.separate_calls, *free_from) = (yardstick.separate_calls + 1, bar + self.horizon);
            }
        }
        yardsticks
    }

    fn made_in(&self, bars: std::ops::Range<usize>) -> &[Stance] {
        let before = |bar: usize| self.stances.partition_point(|stance| stance.bar < bar);
        &self.stances[before(bars.start)..before(bars.end)]
    }

    /// Each firm's latest call, if its horizon is still running at this bar's close.
    pub fn standing(&self, bar: usize) -> impl Iterator<Item = Opinion> {
        let mut seen = rustc_hash::FxHashSet::default();
        let latest_first = self.made_in((bar + 1).saturating_sub(self.horizon)..bar + 1).iter().rev();
        latest_first.map(|stance| stance.opinion).filter(move |(expert, _)| seen.insert(*expert))
    }

    /// The calls whose horizon ends at the last of these closes, each with the move over it.
    pub fn ending<'a>(
        &'a self,
        closes: &'a [f64],
        breaks: &Breaks,
    ) -> impl Iterator<Item = (Opinion, Direction)> + use<'a> {
        let last = closes.len() - 1;
        let made = last
            .checked_sub(self.horizon)
            .filter(|&bar| !breaks.between(bar, last))
            .map_or(&[][..], |bar| self.made_in(bar..bar + 1));
        made.iter().map(move |stance| (stance.opinion, direction(closes[stance.bar], closes[last])))
    }
}
