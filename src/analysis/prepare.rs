//! From a symbol as imported to the bars that are analysed: adjusted, cut to the date range, resampled.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::jumps::{JumpAnswer, JumpReply, Jumps};
use crate::clock::{Clock, Stamps};
use crate::dated::Placer;
use crate::import::{Holds, Note, Source, Split};
use crate::series::time::{self, midnight};
use crate::series::{Breaks, InvalidSeries, Series, nominal_length, resample};
use crate::settings::{Adjust, Day, Settings, Timeframe};
use crate::words::counted;

/// Trades are shown at the shortest timeframe that gives no more candles than the first figure, or at a longer one
/// while most candles are flat and there are more than the second.
const MOST_CANDLES_OF_TRADES: usize = 5000;
const FEW_CANDLES: usize = 200;

/// All that decides which bars are analysed, and their letters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preprocessing {
    adjust: Adjust,
    timeframe: Timeframe,
    from: Option<Day>,
    to: Option<Day>,
    pub(super) tolerance: f64,
    pub jumps: Vec<JumpReply>,
    pub clock: Clock,
}

impl Preprocessing {
    /// With nothing said about the symbol.
    pub fn new(&Settings { adjust, timeframe, from, to, tolerance, .. }: &Settings) -> Self {
        Self { adjust, timeframe, from, to, tolerance, jumps: Vec::new(), clock: Clock::default() }
    }
}

/// Why a symbol cannot be analysed under these settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum PrepareError {
    /// With the times of the symbol's first and last bar.
    #[error(
        "{symbol} has no bars in the chosen date range. Its bars run from {} to {}.",
        time::date_text(*first),
        time::date_text(*last)
    )]
    NoBarsInRange { symbol: String, first: f64, last: f64 },
    /// Adjusting the prices made a bar impossible.
    #[error(transparent)]
    Invalid(#[from] InvalidSeries),
}

pub struct Prepared {
    pub series: Rc<Series>,
    /// What was done, or left undone, about splits and the timeframe.
    pub notes: Vec<Note>,
    pub placer: Placer,
    pub jumps: Vec<(Split, JumpAnswer)>,
    pub breaks: Breaks,
}

pub fn prepare(source: &Source, preprocessing: &Preprocessing) -> Result<Prepared, PrepareError> {
    let (plain, is_of_trades) = (&source.series, source.about.origin.parse_options.holds == Holds::Ticks);
    // Candles that we have made ourselves are stamped with their start.
    let stamps = if is_of_trades { Some(Stamps::Start) } else { preprocessing.clock.stamps };
    let clock = Clock { stamps, prices: preprocessing.clock.prices.or(source.about.zone), ..preprocessing.clock };
    let mut placer = Placer::new(plain.clone(), clock);

    let first_from = |Day(day), days: f64| placer.timeline().first_from(midnight(day) + days * time::DAY);
    let bars = preprocessing.from.map_or(0, |day| first_from(day, 0.0))
        ..preprocessing.to.map_or(plain.len(), |day| first_from(day, 1.0));
    if bars.is_empty() {
        let (first, last) = (plain.time[0], plain.time[plain.len() - 1]);
        return Err(PrepareError::NoBarsInRange { symbol: source.about.name.clone(), first, last });
    }
    placer.bars = bars.clone();

    let jumps = Jumps::new(source, preprocessing.adjust, &preprocessing.jumps, &placer);
    let (mut series, mut notes) = (plain.clone(), jumps.notes());
    if jumps.changes_prices() || bars.len() < plain.len() {
        series = Rc::new(plain.scaled(bars.clone(), |bar| jumps.factor(source, bar))?);
    }
    if bars.len() < plain.len() {
        notes.push(Note::general(format!(
            "The chosen date range leaves out {}.",
            counted(plain.len() - bars.len(), "bar")
        )));
    }

    let mut timeframe = preprocessing.timeframe;
    if timeframe == Timeframe::File && is_of_trades {
        timeframe = suited_to_trades(&series, &placer);
        let length = if timeframe == Timeframe::File { "1 second" } else { timeframe.label() };
        notes.push(Note::general(format!(
            "Candles of {length} suit the span of these trades. The timeframe can be changed."
        )));
    } else if timeframe != Timeframe::File && !is_of_trades && nominal_length(timeframe) < 0.9 * plain.bar_length() {
        let text = format!("The file's bars are longer than {}, so they were not resampled.", timeframe.label());
        notes.push(Note::general(text));
        timeframe = Timeframe::File;
    }
    if timeframe != Timeframe::File {
        placer.periods = placer.timeline().periods(bars.clone(), timeframe);
        series = Rc::new(resample(&series, bars.start, &placer.periods));
    }
    let breaks = breaks(&jumps, &placer);
    Ok(Prepared { series, notes, placer, jumps: jumps.answered, breaks })
}

fn suited_to_trades(series: &Series, placer: &Placer) -> Timeframe {
    if series.time.iter().any(|time| time % time::MINUTE != 0.0) {
        return Timeframe::File;
    }
    let span = series.time[series.len() - 1] - series.time[0];
    let suits = |timeframe: &Timeframe| {
        // Markets pause, so the span alone gives several times too many.
        if span / nominal_length(*timeframe) > (10 * MOST_CANDLES_OF_TRADES) as f64 {
            return false;
        }
        let candles = resample(series, placer.bars.start, &placer.timeline().periods(placer.bars.clone(), *timeframe));
        let flat = candles.bars().filter(|candle| candle.high == candle.low).count();
        candles.len() <= MOST_CANDLES_OF_TRADES && (flat * 2 <= candles.len() || candles.len() <= FEW_CANDLES)
    };
    Timeframe::ALL[1..].iter().copied().find(suits).unwrap_or(Timeframe::Quarter)
}

fn breaks(jumps: &Jumps, placer: &Placer) -> Breaks {
    let around = |own: usize| {
        let (before, after) = (placer.bar_of(own - 1)?, placer.bar_of(own)?);
        // Inside a resampled bar, a jump lies between its open and the next one's too.
        Some(after..=before + 1)
    };
    Breaks(jumps.doubted().filter_map(around).flatten().collect())
}
