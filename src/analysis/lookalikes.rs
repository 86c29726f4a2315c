//! The stretches of a market that look most like a given one, and what followed them.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::outlook::range::{Band, NOMINAL_COVERAGE};
use crate::outlook::ranking::Ranking;
use crate::outlook::stretches::{Query, Stretches};
use crate::outlook::{AHEAD, NEAREST};
use crate::series::time;
use crate::setups::market::{Market, Symbol};
use crate::stats::{Rate, binomial_test};
use crate::task::Progress;

/// So many that their numbers stay in the processor's cache.
const STRETCHES_AT_ONCE: usize = 2048;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stretch {
    /// Its place among the market's symbols.
    pub symbol: usize,
    pub name: String,
    pub bars: Range<usize>,
    /// That of its last bar, as text.
    pub time: String,
    pub distance: f64,
    /// Open, high, low and close. A look-alike has the bars that followed too.
    pub candles: Vec<[f64; 4]>,
    /// The closes that followed, in its own ATR.
    pub continuation: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LookAlikes {
    pub query: Stretch,
    /// The nearest first.
    pub found: Vec<Stretch>,
    /// The likely range at the query's last bar.
    pub cone: Vec<Band>,
    /// Each continuation as prices, from the query's last close and in its ATR.
    pub paths: Vec<Vec<f64>>,
    /// None without paths or a likely range.
    pub spread: Option<Spread>,
}

/// Where the continuations ended, against the likely range.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spread {
    pub above_middle: Rate,
    pub outside: Rate,
    /// Of the further of the two from what chance gives, allowing for there being two.
    pub p_value: f64,
}

impl Spread {
    fn of(paths: &[Vec<f64>], cone: &[Band]) -> Option<Self> {
        let band = cone.get(AHEAD - 1).filter(|_| !paths.is_empty())?;
        let (mut above_middle, mut outside) = (Rate::default(), Rate::default());
        for end in paths.iter().map(|path| path[AHEAD - 1]) {
            above_middle.count(end > band.middle);
            outside.count(!(band.low..=band.high).contains(&end));
        }
        let least = binomial_test(above_middle, 0.5).min(binomial_test(outside, 1.0 - NOMINAL_COVERAGE));
        Some(Self { above_middle, outside, p_value: (2.0 * least).min(1.0) })
    }
}

fn stretch(market: &Market, number: usize, bars: Range<usize>, ahead: usize) -> Stretch {
    let Symbol { name, series, .. } = &market.symbols[number];
    let candles =
        (bars.start..bars.end + ahead).map(|bar| series.bar(bar)).map(|bar| [bar.open, bar.high, bar.low, bar.close]);
    Stretch {
        symbol: number,
        name: name.clone(),
        time: time::label(series.time[bars.end - 1], series.spacing()),
        candles: candles.collect(),
        bars,
        distance: 0.0,
        continuation: Vec::new(),
    }
}

/// For each cell, the correlation of the stretch that begins there. NaN unless what followed it had closed by `latest`.
async fn correlations(
    market: &Market,
    query: &Query,
    length: usize,
    latest: impl Fn(usize) -> u32,
    progress: &Progress,
) -> Vec<f32> {
    let mut correlations = Vec::with_capacity(market.slots.len());
    for (number, symbol) in market.symbols.iter().enumerate() {
        let closed = market.slots[symbol.cells()].partition_point(|&slot| slot <= latest(number));
        let count = (closed + 1).saturating_sub(length + AHEAD);
        for first in (0..count).step_by(STRETCHES_AT_ONCE) {
            let bars = symbol.series.slice(first..count.min(first + STRETCHES_AT_ONCE) + length - 1);
            Stretches::of(&bars, length).correlate(query, &mut correlations);
            progress.reach(correlations.len() as f64 / market.slots.len() as f64).await;
        }
        correlations.resize(symbol.cells().end, f32::NAN);
    }
    correlations
}

/// Leaves out the stretches of every symbol that share any time with this one. Symbols move together, so they would
/// only tell the same story again.
fn exclude_time_of(ranking: &mut Ranking, market: &Market, number: usize, bars: &Range<usize>) {
    let [from, to] = [bars.start, bars.end - 1].map(|bar| market.slots[market.symbols[number].first_cell + bar]);
    for symbol in &market.symbols {
        let slots = &market.slots[symbol.cells()];
        let first = (slots.partition_point(|&slot| slot < from) + 1).saturating_sub(bars.len());
        ranking.exclude(symbol.first_cell + first..symbol.first_cell + slots.partition_point(|&slot| slot <= to));
    }
}

/// None if the bars are flat.
pub async fn look_alikes(market: &Market, own: usize, bars: Range<usize>, progress: &Progress) -> Option<LookAlikes> {
    let (length, last) = (bars.len(), bars.end - 1);
    let query = Query::of(&market.symbols[own].series.slice(bars.clone()))?;
    let now = market.slots[market.symbols[own].first_cell + last];
    // Another symbol's longer bar can begin before the query's last one and close after it.
    let latest = |number: usize| if number == own { now } else { (now + 1).saturating_sub(market.stride as u32) };
    let mut ranking = Ranking::new(correlations(market, &query, length, latest, progress).await);
    exclude_time_of(&mut ranking, market, own, &bars);

    let (mut found, mut moves) = (Vec::new(), FxHashMap::default());
    let moves_of = |number: usize| market.symbols[number].scaled_moves();
    while found.len() < NEAREST
        && let Some((cell, correlation)) = ranking.best()
    {
        let number = market.symbol_of(cell);
        let (symbol, moves) = (&market.symbols[number], moves.entry(number).or_insert_with(|| moves_of(number)));
        let bars = cell - symbol.first_cell..cell - symbol.first_cell + length;
        let continuation: Option<Vec<f64>> = (1..=AHEAD).map(|ahead| moves.after(bars.end - 1, ahead)).collect();
        match continuation.filter(|_| !symbol.breaks.between(bars.start, bars.end - 1)) {
            Some(continuation) => {
                exclude_time_of(&mut ranking, market, number, &bars);
                found.push(Stretch {
                    distance: query.distance(correlation),
                    continuation,
                    ..stretch(market, number, bars, AHEAD)
                });
            }
            None => ranking.exclude(cell..cell + 1),
        }
    }

    let moves = moves.remove(&own).unwrap_or_else(|| moves_of(own));
    let path = |found: &Stretch| found.continuation.iter().map(|&atrs| moves.price(last, atrs)).collect();
    let paths: Vec<_> = found.iter().map(path).filter(|path: &Vec<f64>| path[0].is_finite()).collect();
    let cone = moves.cone(last, AHEAD);
    Some(LookAlikes { query: stretch(market, own, bars, 0), spread: Spread::of(&paths, &cone), cone, paths, found })
}
