//! One trade: in at the open after its signal, and out at its stop, its target or the end of its time.

use serde::{Deserialize, Serialize};
use wide::f64x2;

use crate::series::Columns;
use crate::settings::Side;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub side: Side,
    pub hold: u32,
    /// Distances from the entry, in ATRs. 0 for none.
    pub stop: f64,
    pub target: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Stop,
    Target,
    Time,
    /// Its bars have not all come yet.
    Open,
}

/// Where a trade leaves when a bar touches its stop or target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fill {
    AtLevel,
    /// For comparing trades. Fills at the level flatter calm bars and punish wild ones.
    AtClose,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trade {
    /// It enters at the open of the bar after this one.
    pub signal: u32,
    pub last: u32,
    pub entry: f64,
    pub exit: f64,
    /// Infinitely far where there is none.
    pub stop: f64,
    pub target: f64,
    pub ending: Ending,
    /// Before costs.
    pub gain: f64,
}

impl Rules {
    /// With neither stop nor target.
    pub fn holding(side: Side, hold: u32) -> Self {
        Self { side, hold, stop: 0.0, target: 0.0 }
    }

    pub fn has_levels(&self) -> bool {
        self.stop > 0.0 || self.target > 0.0
    }

    pub fn gain(&self, entry: f64, exit: f64) -> f64 {
        self.side.sign() * (exit / entry - 1.0)
    }

    /// The stop and the target of two trades.
    #[inline(always)]
    fn levels(&self, entries: f64x2, atrs: f64x2) -> Levels {
        let distance = |level: f64| self.side.sign() * if level > 0.0 { atrs * level } else { f64::INFINITY.into() };
        Levels { side: self.side, stop: entries - distance(self.stop), target: entries + distance(self.target) }
    }

    /// A trade that has yet to move from its entry.
    pub fn planned(&self, signal: usize, entry: f64, atr: f64) -> Trade {
        let Levels { stop, target, .. } = self.levels(entry.into(), atr.into());
        let (signal, [stop, target]) = (signal as u32, [stop, target].map(first));
        Trade { signal, last: signal + self.hold, entry, exit: entry, stop, target, ending: Ending::Open, gain: 0.0 }
    }

    /// All `hold` bars after the signal must exist, and `atr` is that at the signal.
    #[inline(always)]
    pub fn trade(&self, bars: &Columns, signal: usize, atr: f64, fill: Fill) -> Trade {
        let (entry, end) = (bars.open[signal + 1], signal + self.hold as usize);
        let levels = self.levels(entry.into(), atr.into());
        let touch = (signal + 1..=end).take_while(|_| self.has_levels()).find_map(|bar| {
            let touch = levels.on([&bars.open, &bars.high, &bars.low, &bars.close].map(|prices| prices[bar].into()));
            let ending = if touch.is_stop.all() { Ending::Stop } else { Ending::Target };
            touch.is_touched.all().then(|| (bar, first(touch.exits[fill as usize]), ending))
        });
        let (last, exit, ending) = touch.unwrap_or((end, bars.close[end], Ending::Time));
        Trade { last: last as u32, exit, ending, gain: self.gain(entry, exit), ..self.planned(signal, entry, atr) }
    }

    /// The gains of the trades after this signal and the next, by [`Fill`]. All their bars must exist.
    #[inline(always)]
    pub fn two_gains(&self, bars: &Columns, signal: usize, atrs: [f64; 2]) -> [[f64; 2]; 2] {
        let (held, hold) = (signal + 1..=signal + 1 + self.hold as usize, self.hold as usize);
        let (opens, highs) = (&bars.open[held.clone()], &bars.high[held.clone()]);
        let (lows, closes) = (&bars.low[held.clone()], &bars.close[held]);
        let two = |prices: &[f64], bar: usize| f64x2::from_array([prices[bar], prices[bar + 1]]);
        let (entries, mut has_left) = (two(opens, 0), f64x2::ZERO);
        let (levels, mut exits) = (self.levels(entries, atrs.into()), [two(closes, hold - 1); 2]);
        for bar in 0..if self.has_levels() { hold } else { 0 } {
            let touch = levels.on([two(opens, bar), two(highs, bar), two(lows, bar), two(closes, bar)]);
            let leaves = touch.is_touched & !has_left;
            exits = [leaves.select(touch.exits[0], exits[0]), leaves.select(touch.exits[1], exits[1])];
            has_left |= leaves;
            // Asking at every bar would cost more in mispredicted branches than it saves.
            if bar % 8 == 7 && has_left.all() {
                break;
            }
        }
        let gains = |exits: f64x2| ((exits / entries - 1.0) * self.side.sign()).to_array();
        [gains(exits[0]), gains(exits[1])]
    }
}

fn first(pair: f64x2) -> f64 {
    pair.to_array()[0]
}

/// Those of two trades, which the processor works out side by side.
struct Levels {
    side: Side,
    stop: f64x2,
    target: f64x2,
}

/// What a bar does to each of two trades.
struct Touch {
    is_touched: f64x2,
    is_stop: f64x2,
    /// By [`Fill`].
    exits: [f64x2; 2],
}

impl Levels {
    /// A bar that touches both levels is taken to have touched the stop first.
    #[inline(always)]
    fn on(&self, [open, high, low, close]: [f64x2; 4]) -> Touch {
        let Self { side, stop, target } = *self;
        let (lower, upper) = if side == Side::Long { (stop, target) } else { (target, stop) };
        let opens_beyond = open.simd_le(lower) | open.simd_ge(upper);
        let is_stop = match side {
            Side::Long => opens_beyond.select(open, low).simd_le(stop),
            Side::Short => opens_beyond.select(open, high).simd_ge(stop),
        };
        let exits = [opens_beyond.select(open, is_stop.select(stop, target)), opens_beyond.select(open, close)];
        Touch { is_touched: low.simd_le(lower) | high.simd_ge(upper), is_stop, exits }
    }
}
