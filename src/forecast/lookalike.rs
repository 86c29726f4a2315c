//! The idea behind look-alikes, as a forecaster: do as most of the nearest earlier stretches did next.

use super::{
    Call, CallParams, Description, Fit, Fitting, Forecaster, ForecasterId, History, Model, Needs, Refusal, fitted,
};
use crate::outlook::NEAREST;
use crate::outlook::ranking::{BLOCK, Ranking};
use crate::outlook::stretches::{LENGTHS, Query, Stretches};
use crate::series::Direction;
use crate::settings::params;
use crate::stats::Rate;

params! {
    LookAlikeParams: From<CallParams> { window: u32, model_rows: u32 }
}

pub struct LookAlike;

impl Forecaster for LookAlike {
    type Params = LookAlikeParams;

    fn describe(&self) -> Description {
        Description {
            id: ForecasterId::LookAlike,
            name: "Look-alikes",
            rule: "Finds the 20 earlier stretches that look most like the latest candles, and calls what most of them did next.",
        }
    }

    fn needs(&self, params: LookAlikeParams) -> Needs {
        Needs::LatestPrices(params.model_rows)
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, params: LookAlikeParams) -> Fit<'a> {
        Box::pin(async move {
            let (history, length) = (&fitting.history, (params.window as usize).max(*LENGTHS.start()));
            // The last bar has no next move yet.
            let bars = history.bar_count().saturating_sub(params.model_rows as usize)..history.encoded.moves.len();
            if bars.len() < length {
                return fitting.unfitted();
            }
            fitted(Earlier {
                stretches: Stretches::of(
                    &history.bars.slice(bars.start - history.first_bar..bars.end - history.first_bar),
                    length,
                ),
                next_moves: history.encoded.moves[bars.start + length - 1..].into(),
                first_bar: bars.start,
                length,
                majority: Call::plain(fitting.majority().direction),
            })
        })
    }
}

struct Earlier {
    stretches: Stretches,
    next_moves: Vec<Direction>,
    first_bar: usize,
    length: usize,
    /// For a tie, and for flat candles.
    majority: Call,
}

impl Earlier {
    /// Of the nearest stretches that a move followed, those that a rise did.
    fn rises(&mut self, history: &History<'_>) -> Rate {
        let own = history.bars.len().saturating_sub(self.length)..history.bars.len();
        let Some(query) = Query::of(&history.bars.slice(own.clone())) else { return Rate::default() };
        let mut correlations = Vec::with_capacity(self.next_moves.len() + BLOCK);
        self.stretches.correlate(&query, &mut correlations);
        // Those that overlap the latest candles are left out.
        correlations.truncate((history.first_bar + own.start + 1).saturating_sub(self.first_bar + self.length));
        let (mut ranking, mut rises) = (Ranking::new(correlations), Rate::default());
        for _ in 0..NEAREST {
            let Some((first, _)) = ranking.best() else { break };
            ranking.exclude((first + 1).saturating_sub(self.length)..first + self.length);
            if !self.next_moves[first].is_flat() {
                rises.count(self.next_moves[first].is_up());
            }
        }
        rises
    }
}

impl Model for Earlier {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        Ok(self.rises(history).share().filter(|&share| share != 0.5).map_or(self.majority, Call::from_chance_of_rise))
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        let Rate { hits, seen } = self.rises(history);
        let tie = if 2 * hits == seen { ", so it calls the commoner direction" } else { "" };
        format!("The price rose after {hits} of its {seen} look-alikes{tie}.")
    }
}
