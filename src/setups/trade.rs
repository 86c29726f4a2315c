//! One trade: in at the open after its signal, and out at its stop, its target or the end of its time.

use serde::{Deserialize, Serialize};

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

/// How many bars pass before one touches a level. Eight are looked at together, with no branch between them.
#[inline]
fn bars_within([lows, highs]: [&[f64]; 2], lower: f64, upper: f64) -> usize {
    let mut start = 0;
    while start < lows.len() {
        let mut touches = 0_u32;
        for bar in start..lows.len().min(start + 8) {
            touches |= u32::from((lows[bar] <= lower) | (highs[bar] >= upper)) << (bar - start);
        }
        let within = lows.len().min(start + touches.trailing_zeros() as usize);
        start += 8;
        if (start >= lows.len()) | (touches != 0) {
            return within;
        }
    }
    0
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

    /// A trade that has yet to move from its entry.
    #[inline]
    pub fn planned(&self, signal: usize, entry: f64, atr: f64) -> Trade {
        let distance = |atrs: f64| self.side.sign() * if atrs > 0.0 { atrs * atr } else { f64::INFINITY };
        let (signal, stop, target) = (signal as u32, entry - distance(self.stop), entry + distance(self.target));
        Trade { signal, last: signal + self.hold, entry, exit: entry, stop, target, ending: Ending::Open, gain: 0.0 }
    }

    /// All `hold` bars after the signal must exist, and `atr` is that at the signal. A bar that touches both levels is
    /// taken to have touched the stop first.
    #[inline]
    pub fn trade(&self, bars: &Columns, signal: usize, atr: f64, fill: Fill) -> Trade {
        let (sign, entry, end) = (self.side.sign(), bars.open[signal + 1], signal + self.hold as usize);
        let Trade { stop, target, .. } = self.planned(signal, entry, atr);
        let (lower, upper) = if self.side == Side::Long { (stop, target) } else { (target, stop) };
        let ranges = [&bars.low, &bars.high].map(|prices| &prices[signal + 1..=end]);
        let untouched = if self.has_levels() { bars_within(ranges, lower, upper) } else { self.hold as usize };

        // Each choice is as good as random, so it is made by an index. A branch would mostly be mispredicted.
        let (is_touched, last) = (untouched < self.hold as usize, end.min(signal + 1 + untouched));
        let (open, close) = (bars.open[last], bars.close[last]);
        let worst = if self.side == Side::Long { bars.low[last] } else { bars.high[last] };
        let opens_beyond = (open <= lower) | (open >= upper);
        let is_stopped = sign * ([worst, open][usize::from(opens_beyond)] - stop) <= 0.0;
        let touched = if fill == Fill::AtLevel { [target, stop][usize::from(is_stopped)] } else { close };
        let exit = [close, touched, open][usize::from(is_touched) + usize::from(is_touched & opens_beyond)];
        let ending = [Ending::Time, Ending::Target, Ending::Stop]
            [usize::from(is_touched) + usize::from(is_touched & is_stopped)];
        Trade {
            signal: signal as u32,
            last: last as u32,
            entry,
            exit,
            stop,
            target,
            ending,
            gain: self.gain(entry, exit),
        }
    }
}
