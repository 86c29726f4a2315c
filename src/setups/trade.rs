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
    #[inline(always)]
    pub fn planned(&self, signal: usize, entry: f64, atr: f64) -> Trade {
        let distance = |atrs: f64| self.side.sign() * if atrs > 0.0 { atrs * atr } else { f64::INFINITY };
        let (signal, stop, target) = (signal as u32, entry - distance(self.stop), entry + distance(self.target));
        Trade { signal, last: signal + self.hold, entry, exit: entry, stop, target, ending: Ending::Open, gain: 0.0 }
    }

    /// All `hold` bars after the signal must exist, and `atr` is that at the signal. A bar that touches both levels is
    /// taken to have touched the stop first.
    // Inlined, since most callers need only the gain, and make millions of trades.
    #[inline(always)]
    pub fn trade(&self, bars: &Columns, signal: usize, atr: f64, fill: Fill) -> Trade {
        let (sign, entry, end) = (self.side.sign(), bars.open[signal + 1], signal + self.hold as usize);
        let Trade { stop, target, .. } = self.planned(signal, entry, atr);
        let (lower, upper) = if self.side == Side::Long { (stop, target) } else { (target, stop) };
        let mut ranges = bars.low[signal + 1..=end].iter().zip(&bars.high[signal + 1..=end]);
        let touch =
            if self.has_levels() { ranges.position(|(&low, &high)| (low <= lower) | (high >= upper)) } else { None };

        let (last, exit, ending) = touch.map_or((end, bars.close[end], Ending::Time), |after| {
            let (bar, open) = (signal + 1 + after, bars.open[signal + 1 + after]);
            let worst = if self.side == Side::Long { bars.low[bar] } else { bars.high[bar] };
            let opens_beyond = (open <= lower) | (open >= upper);
            let is_stopped = sign * (if opens_beyond { open } else { worst } - stop) <= 0.0;
            let (level, ending) = if is_stopped { (stop, Ending::Stop) } else { (target, Ending::Target) };
            let touched = if fill == Fill::AtLevel { level } else { bars.close[bar] };
            (bar, if opens_beyond { open } else { touched }, ending)
        });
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
