//! All about one selected pattern: mined, typed by the user, or classic.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Analysis;
use super::params::{ChanceParams, DetailParams};
use crate::patterns::chance::{Chance, chance};
use crate::patterns::classic::{ClassicId, Signal};
use crate::patterns::live::{Live, sightings};
use crate::patterns::matches::{Match, Sums, matches};
use crate::patterns::paths::{Paths, paths};
use crate::patterns::score::Weighting;
use crate::series::Direction;
use crate::stats::Rate;
use crate::task::{Progress, yield_now};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Selection {
    /// `unbroken` shows where the letters formed with no gaps, instead of the segments that contain them.
    Letters { pattern: Rc<str>, trend: Direction, unbroken: bool },
    /// One side of a classic pattern, such as the bullish engulfing.
    Classic { id: ClassicId, signal: Signal },
}

impl Selection {
    /// Its letters, or its id with the name of its signal.
    pub fn names(&self) -> (String, Option<String>) {
        match self {
            Self::Letters { pattern, .. } => (pattern.to_string(), None),
            Self::Classic { id, signal } => (id.to_string(), Some(signal.name())),
        }
    }

    /// The pattern and trend, unless it is a classic pattern.
    pub fn record(&self) -> Option<(&Rc<str>, Direction)> {
        if let Self::Letters { pattern, trend, .. } = self { Some((pattern, *trend)) } else { None }
    }
}

/// The counts and sums behind a pattern's scores, so that the user can check them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arithmetic {
    pub count: u32,
    /// Of the segments that contain it, those with its trend.
    pub containing: Rate,
    /// Of all segments, those with its trend.
    pub all: Rate,
    pub weighted_onum: f64,
    pub weighted_same_trend_num: f64,
    /// Its score under plain PACC, and after adding gap, then tail, then prior.
    pub steps: [Option<f64>; 4],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    pub arithmetic: Option<Arithmetic>,
    /// Rates of rises after the pattern, and after any bar.
    pub live: Live,
    pub base: Live,
    pub q: Option<f64>,
    /// Over all bars, though only those in the training part are scored.
    pub matches: Vec<Match>,
    /// How many of them, from the first, belong to the training part. A segment does so only if its trend is known
    /// there too.
    pub in_training: u32,
    /// How often it formed unbroken in the training part. The live rate leaves some of these out.
    pub formed: u32,
    /// Whether `matches` are unbroken occurrences instead of placements in segments. That is also the fallback when no
    /// segment contains the pattern.
    pub are_unbroken: bool,
    pub paths: Paths,
    pub all_paths: Paths,
}

impl Analysis {
    pub async fn detail(&self, selection: &Selection, params: &DetailParams) -> Detail {
        let train_bars = self.train_bars(params.train);
        let (training, weighting) =
            (self.encoded().slice(0..train_bars), Weighting::new(params.gap, params.tail, params.prior));
        let whole = |first: u32, last: u32, trend: Direction| Match { first, last, end: last, weight: 1.0, trend };
        let (sighted, q, arithmetic, in_segments) = match selection {
            Selection::Letters { pattern, trend, unbroken } => {
                let letters = pattern.as_bytes();
                let sighted = sightings(&self.letters, letters)
                    .into_iter()
                    .map(|last| whole(last + 1 - letters.len() as u32, last, *trend));
                let q = match self.mined(0..train_bars).await {
                    Ok(mined) => self.significance(&mined, params.into()).await.q_value(pattern),
                    Err(_) => None,
                };
                yield_now().await;
                let arithmetic = arithmetic(&Sums::of(training, letters, weighting.steps()), *trend);
                yield_now().await;
                let in_segments =
                    if *unbroken { Vec::new() } else { matches(self.encoded(), letters, weighting.decay) };
                (sighted.collect(), q, Some(arithmetic), in_segments)
            }
            Selection::Classic { id, signal } => {
                let rows = self.classic(&params.into()).await;
                let q = rows
                    .iter()
                    .find(|row| row.id == *id)
                    .and_then(|row| row.sides.iter().find(|side| side.signal == *signal)?.q);
                let hits = self.classic_hits(*id, *signal, params.trend_filter);
                (
                    hits.iter().map(|hit| whole(hit.first(), hit.last(), signal.direction)).collect::<Vec<_>>(),
                    q,
                    None,
                    Vec::new(),
                )
            }
        };
        yield_now().await;
        let outcomes = self.outcomes(params.train, params.horizon).await;
        let (closes, ends) = (&self.series.close[..train_bars], sighted.iter().map(|found| found.last as usize));
        let formed = sighted.partition_point(|found| (found.last as usize) < train_bars) as u32;
        let scored = arithmetic.as_ref().filter(|_| !in_segments.is_empty()).map(|sums| sums.containing.seen);
        Detail {
            in_training: scored.unwrap_or(formed),
            formed,
            arithmetic,
            live: outcomes.after(ends.clone()),
            base: outcomes.base,
            q,
            paths: paths(closes, &self.breaks, ends),
            all_paths: paths(closes, &self.breaks, 0..train_bars),
            are_unbroken: in_segments.is_empty(),
            matches: if in_segments.is_empty() { sighted } else { in_segments },
        }
    }

    pub async fn chance(&self, pattern: &str, trend: Direction, params: &ChanceParams, progress: &Progress) -> Chance {
        chance(
            self.encoded().slice(0..self.train_bars(params.train)),
            pattern.as_bytes(),
            trend,
            Weighting::new(params.gap, params.tail, params.prior),
            progress,
        )
        .await
    }
}

fn arithmetic(sums: &Sums<4>, trend: Direction) -> Arithmetic {
    Arithmetic {
        count: sums.count.of(trend),
        containing: Rate { hits: sums.onum.of(trend), seen: sums.onum.total() },
        all: Rate { hits: sums.segments.of(trend), seen: sums.segments.total() },
        weighted_onum: sums.weights[3].total(),
        weighted_same_trend_num: sums.weights[3].of(trend),
        steps: sums.scores(trend),
    }
}
