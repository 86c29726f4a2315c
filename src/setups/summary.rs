//! What a setup's trades were like: wins and losses, their path, results by year and by symbol, and the equity curve.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wide::f64x2;

use super::market::{Market, Symbol};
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
        // By arithmetic, since a branch on a trade's result is mispredicted half the time.
        self.won += (gain + gain.abs()) / 2.0;
        self.lost += (gain - gain.abs()) / 2.0;
    }

    fn merge(&mut self, other: Self) {
        *self = Self { wins: self.wins + other.wins, won: self.won + other.won, lost: self.lost + other.lost };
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

/// Adds a trade's return at each close before its last to `path`, and gives its worst and best return on the way.
/// On the bar of a stop or a target, only the exit is known to have been reached.
#[inline]
fn follow(symbol: &Symbol, rules: &Rules, trade: &Trade, path: &mut [f64]) -> (f64, f64) {
    let (bars, last) = (&symbol.series, trade.last as usize);
    // The lowest low, and the highest high as a negative number, since one minimum of both needs no branch.
    let range = |low: f64, high: f64| f64x2::from_array([low, -high]);
    let mut lowest = range(trade.entry, trade.entry).fast_min(range(trade.exit, trade.exit));
    if trade.ending == Ending::Time {
        lowest = lowest.fast_min(range(bars.low[last], bars.high[last]));
    }
    for (bar, sum) in (trade.signal as usize + 1..last).zip(path) {
        lowest = lowest.fast_min(range(bars.low[bar], bars.high[bar]));
        *sum += rules.gain(trade.entry, bars.close[bar]);
    }
    let (low, high) = (lowest.to_array()[0], -lowest.to_array()[1]);
    let [worst, best] = if rules.side == Side::Long { [low, high] } else { [high, low] };
    (rules.gain(trade.entry, worst), rules.gain(trade.entry, best))
}

/// One symbol's trades after costs, by the year of their entry.
fn by_year(symbol: &Symbol, mut trades: &[Trade], costs: f64) -> impl Iterator<Item = (i16, Record)> {
    let entered = |trade: &Trade| symbol.series.time[trade.signal as usize + 1];
    std::iter::from_fn(move || {
        let first = entered(trades.first()?);
        let next_year = time::month_start(time::month_number(first).div_euclid(12) * 12 + 12);
        let (own, mut record) =
            (trades.split_off(..trades.partition_point(|trade| entered(trade) < next_year))?, Record::default());
        own.iter().for_each(|trade| record.add(trade.gain - costs));
        Some((time::civil(first).year(), record))
    })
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

/// One symbol's money, which is in one position at a time.
struct Account {
    money: f64,
    free_from: u32,
}

impl Account {
    const NEW: Self = Self { money: 1.0, free_from: 0 };

    /// Returns the change in its money, which is 0 if it is still in an earlier trade.
    #[inline]
    fn take(&mut self, trade: &Trade, costs: f64) -> f64 {
        if trade.signal < self.free_from {
            return 0.0;
        }
        // A short position can lose all that there is, and no more.
        let change = self.money * (trade.gain - costs).max(-1.0);
        *self = Self { money: self.money + change, free_from: trade.last };
        change
    }
}

/// The signals are of the training part, or of both. `costs` are those of entering and leaving, and `held` is from
/// [`holding`].
pub async fn summarise(
    market: &Market,
    rules: &Rules,
    signals: &[u32],
    costs: f64,
    held: &[f64],
    has_test_part: bool,
) -> Summary {
    let mut summary = Summary { path: vec![0.0; rules.hold as usize], ..Summary::default() };
    let (mut years, mut changes) = (BTreeMap::<i16, Record>::new(), vec![0.0; market.times.len()]);
    // The gains of the trades that leave at each bar of the path.
    let (mut leaving, mut trades) = (summary.path.clone(), Vec::new());
    for (number, own) in market.by_symbol(signals) {
        let (symbol, mut record, mut account) = (&market.symbols[number], Record::default(), Account::NEW);
        for some in own.chunks(TRADES_BETWEEN_YIELDS) {
            trades.clear();
            market.trades(rules, some).for_each(|(.., trade)| trades.push(trade));
            for (year, own) in by_year(symbol, &trades, costs) {
                years.entry(year).or_default().merge(own);
                record.merge(own);
            }
            for trade in &trades {
                let (worst, best) = follow(symbol, rules, trade, &mut summary.path);
                (summary.worst, summary.best) = (summary.worst + worst, summary.best + best);
                summary.endings[trade.ending as usize] += 1;
                leaving[(trade.last - trade.signal - 1) as usize] += trade.gain;
                changes[market.slots[symbol.first_cell + trade.last as usize] as usize] += account.take(trade, costs);
            }
            yield_now().await;
        }
        summary.record.merge(record);
        summary.symbols.extend((record.wins.seen > 0).then(|| (symbol.name.clone(), record)));
    }

    let mut left = 0.0;
    for (sum, leaving) in summary.path.iter_mut().zip(leaving) {
        left += leaving;
        *sum += left;
    }
    let trades = f64::from(summary.record.wins.seen.max(1));
    summary.path.iter_mut().chain([&mut summary.worst, &mut summary.best]).for_each(|sum| *sum /= trades);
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
