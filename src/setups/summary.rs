//! What a setup's trades were like: wins and losses, their path, results by year and by symbol, and the equity curve.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::market::{Market, Part, Symbol};
use super::trade::{Ending, Rules, Trade};
use crate::series::time;
use crate::settings::Side;
use crate::stats::{Rate, ratio};
use crate::task::yield_now;

const CURVE_POINTS: usize = 300;
const TRADES_BETWEEN_YIELDS: usize = 8192;

/// Some trades, after costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub wins: Rate,
    won: f64,
    lost: f64,
}

impl Record {
    pub fn add(&mut self, gain: f64) {
        self.wins.count(gain > 0.0);
        self.won += gain.max(0.0);
        self.lost += gain.min(0.0);
    }

    pub fn mean(&self) -> Option<f64> {
        ratio(self.won + self.lost, self.wins.seen.into())
    }

    pub fn mean_win(&self) -> Option<f64> {
        ratio(self.won, self.wins.hits.into())
    }

    pub fn mean_loss(&self) -> Option<f64> {
        ratio(self.lost, (self.wins.seen - self.wins.hits).into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    pub time: f64,
    /// Both start at 1.
    pub trading: f64,
    pub holding: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub record: Record,
    /// The mean of each trade's worst and best point on the way, before costs.
    pub worst: f64,
    pub best: f64,
    /// How many left at the stop, at the target, and when their time was up.
    pub endings: [u32; 3],
    /// The mean return at each close from the entry's on, before costs. A trade that has left keeps its result.
    pub path: Vec<f64>,
    pub years: Vec<(i16, Record)>,
    /// The best mean first.
    pub symbols: Vec<(String, Record)>,
    /// Each symbol starts with an equal share of the money, and takes one position at a time.
    pub curve: Vec<CurvePoint>,
}

/// The worst and the best return on the way. On the bar of a stop or a target, only the exit is known to have been reached.
fn extremes(symbol: &Symbol, rules: &Rules, trade: &Trade) -> (f64, f64) {
    let bars = trade.signal as usize + 1..trade.last as usize + usize::from(trade.ending == Ending::Time);
    let low = symbol.series.low[bars.clone()]
        .iter()
        .fold(trade.entry.min(trade.exit), |low, &next| if next < low { next } else { low });
    let high = symbol.series.high[bars]
        .iter()
        .fold(trade.entry.max(trade.exit), |high, &next| if next > high { next } else { high });
    let [worst, best] = if rules.side == Side::Long { [low, high] } else { [high, low] };
    (rules.gain(trade.entry, worst), rules.gain(trade.entry, best))
}

/// How much buying every symbol at its first close and holding it adds at each time, in shares of one symbol's money.
pub fn holding(market: &Market) -> Vec<f64> {
    let mut changes = vec![0.0; market.times.len()];
    for symbol in market.symbols.iter().filter(|symbol| symbol.is_tradable) {
        let (closes, slots) = (&symbol.series.close, &market.slots[symbol.cells()]);
        let mut shares = 1.0 / closes[0];
        for bar in 1..closes.len() {
            if symbol.breaks.between(bar - 1, bar) {
                shares *= closes[bar - 1] / closes[bar];
            } else {
                changes[slots[bar] as usize] += shares * (closes[bar] - closes[bar - 1]);
            }
        }
    }
    changes
}

/// Of the training part, or of both. `costs` are those of entering and leaving, and `held` is from [`holding`].
pub async fn summarise(
    market: &Market,
    rules: &Rules,
    signals: &[u32],
    costs: f64,
    held: &[f64],
    has_test_part: bool,
) -> Summary {
    let mut summary = Summary { path: vec![0.0; rules.hold as usize], ..Summary::default() };
    let (mut years, mut symbols) = (BTreeMap::<i16, Record>::new(), vec![Record::default(); market.symbols.len()]);
    let (mut changes, mut accounts) = (vec![0.0; market.times.len()], vec![(1.0, 0); market.symbols.len()]);
    // With its span of time, since finding a date is slow.
    let mut this_year = (0, 0.0..0.0);
    for (number, _, trade) in market.trades(rules, signals).filter(|(_, part, _)| has_test_part || *part == Part::Train)
    {
        let (symbol, gain, first) = (&market.symbols[number], trade.gain - costs, trade.signal as usize + 1);
        let entered = symbol.series.time[first];
        if !this_year.1.contains(&entered) {
            let january = time::month_number(entered).div_euclid(12) * 12;
            this_year = (time::civil(entered).year(), time::month_start(january)..time::month_start(january + 12));
        }
        let year = years.entry(this_year.0).or_default();
        [&mut summary.record, &mut symbols[number], year].into_iter().for_each(|record| record.add(gain));
        let (worst, best) = extremes(symbol, rules, &trade);
        (summary.worst, summary.best) = (summary.worst + worst, summary.best + best);
        summary.endings[trade.ending as usize] += 1;
        let (open, closed) = summary.path.split_at_mut(trade.last as usize - first);
        open.iter_mut()
            .zip(&symbol.series.close[first..])
            .for_each(|(sum, &close)| *sum += rules.gain(trade.entry, close));
        closed.iter_mut().for_each(|sum| *sum += trade.gain);

        let (money, free_from) = &mut accounts[number];
        if trade.signal >= *free_from {
            // A short position can lose all that there is, and no more.
            let change = *money * gain.max(-1.0);
            changes[market.slots[symbol.first_cell + trade.last as usize] as usize] += change;
            (*money, *free_from) = (*money + change, trade.last);
        }
        if (summary.record.wins.seen as usize).is_multiple_of(TRADES_BETWEEN_YIELDS) {
            yield_now().await;
        }
    }

    let trades = f64::from(summary.record.wins.seen.max(1));
    summary.path.iter_mut().chain([&mut summary.worst, &mut summary.best]).for_each(|sum| *sum /= trades);
    let named = market.symbols.iter().zip(symbols).filter(|(_, record)| record.wins.seen > 0);
    summary.symbols = named.map(|(symbol, record)| (symbol.name.clone(), record)).collect();
    radsort::sort_by_key(&mut summary.symbols, |(_, record)| -record.mean().unwrap_or(0.0));
    let end = if has_test_part { market.times.len() } else { market.cut };
    Summary { years: years.into_iter().collect(), curve: curve(market, &changes[..end], held), ..summary }
}

fn curve(market: &Market, traded: &[f64], held: &[f64]) -> Vec<CurvePoint> {
    let symbols = market.symbols.iter().filter(|symbol| symbol.is_tradable).count().max(1) as f64;
    let (stride, mut trading, mut holding, mut points) = (traded.len().div_ceil(CURVE_POINTS), 1.0, 1.0, Vec::new());
    for (slot, (traded_change, held_change)) in traded.iter().zip(held).enumerate() {
        (trading, holding) = (trading + traded_change / symbols, holding + held_change / symbols);
        if slot.is_multiple_of(stride) || slot + 1 == traded.len() {
            points.push(CurvePoint { time: market.times[slot], trading, holding });
        }
    }
    points
}
