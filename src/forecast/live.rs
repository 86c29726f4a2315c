//! The forecaster that uses live rates: how often the price rose after the same latest letters, each longer run
//! shrunk towards the shorter one.

use std::ops::Range;

use super::{Call, CallParams, Description, Fit, Fitting, Forecaster, ForecasterId, History, Model, Refusal, fitted};
use crate::patterns::contexts::{Contexts, Window};
use crate::patterns::letters;
use crate::settings::params;
use crate::stats::Rate;
use crate::words::{counted, grouped, percent};

const STRENGTHS: [f64; 6] = [4.0, 16.0, 64.0, 256.0, 1024.0, 4096.0];

params! {
    LiveParams: From<CallParams> { window: u32 }
}

pub struct LiveRates;

impl Forecaster for LiveRates {
    type Params = LiveParams;

    fn describe(&self) -> Description {
        Description {
            id: ForecasterId::Live,
            name: "Live rates",
            rule: "How often the price rose after the same latest candles, trusting long runs only when they were seen often.",
        }
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, params: LiveParams) -> Fit<'a> {
        Box::pin(async move {
            let (encoded, length) = (fitting.history.encoded, params.window as usize);
            let split = encoded.letters.len() * 4 / 5;
            // The move across the split belongs to neither side, and only to the whole.
            let count = |moves: Range<usize>| {
                Contexts::count(encoded.letters, &encoded.moves[..moves.end], moves.start, length)
            };
            let across = split.saturating_sub(1)..split;
            let (earliest, new) = fitting.carried.take(0..across.start, || count(0..0));
            let (early, late) = (earliest.merged(&count(new)), count(split..encoded.moves.len()));
            let (strength, contexts) =
                (best_strength(&early, &late), early.merged(&count(across.clone()).merged(&late)));
            fitting.carried.leave(early, across.start);
            fitted(Smoothed { contexts, strength, length })
        })
    }
}

/// pₖ = (ups + s × pₖ₋₁) / (seen + s), from the overall share of rises.
fn chance_of_rise(overall: Rate, rates: impl Iterator<Item = Rate>, strength: f64) -> f64 {
    rates.fold(overall.share().unwrap_or(0.5), |chance, rate| {
        (f64::from(rate.hits) + strength * chance) / (f64::from(rate.seen) + strength)
    })
}

/// The strength with the lowest Brier score on the last fifth of the bars, counted on the rest.
fn best_strength(counted: &Contexts, last_fifth: &Contexts) -> f64 {
    let (mut errors, mut rates) = ([0.0; STRENGTHS.len()], Vec::new());
    for (window, Rate { hits, seen }) in last_fifth.windows() {
        rates.clear();
        rates.extend(counted.rates(window));
        for (error, strength) in errors.iter_mut().zip(STRENGTHS) {
            let chance = chance_of_rise(counted.overall(), rates.iter().copied(), strength);
            *error += f64::from(hits) * (1.0 - chance).powi(2) + f64::from(seen - hits) * chance.powi(2);
        }
    }
    errors.into_iter().zip(STRENGTHS).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(STRENGTHS[0], |(_, strength)| strength)
}

struct Smoothed {
    contexts: Contexts,
    strength: f64,
    length: usize,
}

impl Model for Smoothed {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        let rates = self.contexts.rates(Window::ending(history.encoded.letters, self.length));
        Ok(Call::from_chance_of_rise(chance_of_rise(self.contexts.overall(), rates, self.strength)))
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        let rates = || self.contexts.rates(Window::ending(history.encoded.letters, self.length));
        let Some((longest, rate)) = rates().enumerate().last() else {
            return "It has not seen the latest candle before, so it calls the commoner direction.".into();
        };
        format!(
            "After “{}” the price rose {} of {}. Drawn towards the rates after fewer candles, the chance of a rise is {}.",
            letters::text(history.window(longest + 1)),
            grouped(rate.hits as usize),
            counted(rate.seen as usize, "time"),
            percent(chance_of_rise(self.contexts.overall(), rates(), self.strength), 1)
        )
    }
}
