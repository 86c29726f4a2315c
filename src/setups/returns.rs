//! The return of the same trade after every bar, and how far those after a setup's signals lead the rest.
//!
//! Trades overlap and symbols move together, so leads are summed within blocks of time, and each block counts once.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::flips::MOST_BLOCKS;
use super::market::Market;
use super::trade::{Fill, Rules};
use crate::stats::{Z_95, variance_of_sum};
use crate::task::Progress;

/// The comparison with the same day uses only the times at which this many symbols have a trade.
pub const LEAST_SYMBOLS: usize = 10;
const CELLS_BETWEEN_YIELDS: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    /// Whether the setup times the price.
    AnyBar,
    /// Whether it picks the better symbols.
    SameDay,
}

impl Comparison {
    pub const ALL: [Self; 2] = [Self::AnyBar, Self::SameDay];
}

/// One comparison in one part.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lead {
    pub trades: u32,
    /// The blocks that have a signal.
    pub blocks: u32,
    /// The mean return of the trades, and of what they are compared with.
    pub own: f64,
    pub base: f64,
    /// The standard error of the difference.
    pub error: f64,
    /// The standard deviation of one trade's difference.
    pub deviation: f64,
}

impl Lead {
    pub fn value(&self) -> f64 {
        self.own - self.base
    }

    pub fn t(&self) -> f64 {
        // A setup that is always true differs from any bar only by rounding.
        if self.error > 1e-12 { self.value() / self.error } else { 0.0 }
    }

    /// The t of two parts taken as one.
    pub fn joint_t(parts: [Self; 2]) -> f64 {
        let total = |figure: fn(&Self) -> f64| parts.map(|lead| figure(&lead) * f64::from(lead.trades));
        let ([first, second], [first_error, second_error]) = (total(Self::value), total(|lead| lead.error));
        (first + second) / first_error.hypot(second_error)
    }

    /// The 95% interval, for this comparison taken alone.
    pub fn interval(&self) -> [f64; 2] {
        [-1.0, 1.0].map(|side| self.value() + side * Z_95 * self.error)
    }

    /// For the other side of the same trades.
    pub fn reversed(self) -> Self {
        Self { own: -self.own, base: -self.base, ..self }
    }
}

pub struct Evidence {
    pub lead: Lead,
    /// Each block's sum, scaled so that their squares add up to 1.
    pub sums: Vec<f32>,
}

/// By comparison and then by part. None where there is no trade.
pub type Leads<T = Evidence> = [[Option<T>; 2]; 2];

/// The number of some returns, and their sum.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub count: u32,
    sum: f64,
}

impl Tally {
    #[inline]
    fn add(&mut self, count: u32, sum: f64) {
        self.count += count;
        self.sum += sum;
    }

    pub fn total(tallies: &[Self]) -> Self {
        let mut total = Self::default();
        tallies.iter().for_each(|tally| total.add(tally.count, tally.sum));
        total
    }

    fn mean(self) -> f64 {
        self.sum / f64::from(self.count.max(1))
    }

    pub fn mean_if_any(self) -> Option<f64> {
        (self.count > 0).then(|| self.mean())
    }
}

/// The trades of all symbols at one time.
#[derive(Clone, Copy, Default)]
struct Day {
    mean: f64,
    /// One over their number, or 0 if they are too few.
    weight: f64,
}

pub struct Returns {
    rules: Rules,
    fill: Fill,
    /// By cell. NaN where there is no trade.
    gains: Vec<f64>,
    /// The same with fills at the levels, where that differs.
    at_level: Option<Vec<f64>>,
    /// By time.
    block_of: Vec<u16>,
    /// The blocks of each part.
    parts: [Range<usize>; 2],
    blocks: Vec<Tally>,
    /// By time. Empty with too few symbols.
    days: Vec<Day>,
    /// The mean square of the centred returns, by comparison and then by part.
    variances: [[f64; 2]; 2],
    /// The signals at each time. All 0 between uses.
    crowds: RefCell<Vec<u32>>,
    past_limits: OnceCell<Box<Self>>,
}

/// Each time's block, and each part's blocks. Blocks are longer where there would be more than can be flipped.
fn blocks(market: &Market, hold: u32) -> (Vec<u16>, [Range<usize>; 2]) {
    let (mut block_of, mut count) = (Vec::with_capacity(market.times.len()), 0);
    let parts = [market.cut, market.times.len() - market.cut].map(|times| {
        let (first, width) = (count, ((2 * hold as usize - 1) * market.stride).max(times.div_ceil(MOST_BLOCKS)));
        block_of.extend((0..times).map(|time| (first + time / width) as u16));
        count += times.div_ceil(width);
        first..count
    });
    (block_of, parts)
}

impl Returns {
    pub async fn new(market: &Market, rules: &Rules, fill: Fill, progress: &Progress) -> Self {
        let mut gains = [(); 2].map(|()| Vec::with_capacity(market.slots.len()));
        for symbol in &market.symbols {
            for start in (0..symbol.series.len()).step_by(CELLS_BETWEEN_YIELDS) {
                symbol.add_gains(rules, start..symbol.series.len().min(start + CELLS_BETWEEN_YIELDS), &mut gains);
                progress.reach(gains[0].len() as f64 / market.slots.len() as f64).await;
            }
        }
        let [at_level, at_close] = gains;
        match fill {
            Fill::AtClose if rules.has_levels() => {
                Self { at_level: Some(at_level), ..Self::centred(market, *rules, fill, at_close) }
            }
            _ => Self::centred(market, *rules, fill, at_level),
        }
    }

    /// The same, where no order fills at a price limit.
    pub fn past_limits(&self, market: &Market) -> &Self {
        self.past_limits.get_or_init(|| {
            let gains = market.symbols.iter().flat_map(|symbol| symbol.gains_past_limits(&self.rules, self.fill));
            Box::new(Self::centred(market, self.rules, self.fill, gains.collect()))
        })
    }

    /// The trades after these signals, filled at their levels, by part.
    pub fn tally(&self, market: &Market, signals: &[u32]) -> [Tally; 2] {
        let (gains, mut parts) = (self.at_level.as_ref().unwrap_or(&self.gains), [Tally::default(); 2]);
        for cell in signals.iter().map(|&cell| cell as usize).filter(|&cell| !gains[cell].is_nan()) {
            parts[usize::from(market.slots[cell] as usize >= market.cut)].add(1, gains[cell]);
        }
        parts
    }

    fn centred(market: &Market, rules: Rules, fill: Fill, gains: Vec<f64>) -> Self {
        let (block_of, parts) = blocks(market, rules.hold);
        let has_days = market.symbols.len() >= LEAST_SYMBOLS;
        // With the sum of squares, by time if there are days to compare within, and else by block.
        let mut sums = vec![(Tally::default(), 0.0); if has_days { block_of.len() } else { parts[1].end }];
        for (&gain, &slot) in gains.iter().zip(&market.slots).filter(|(gain, _)| !gain.is_nan()) {
            let (tally, squares) = &mut sums[if has_days { slot as usize } else { block_of[slot as usize].into() }];
            tally.add(1, gain);
            *squares += gain * gain;
        }

        let (mut blocks, mut days) = (vec![Tally::default(); parts[1].end], Vec::new());
        let (mut squares, mut within_days) = ([0.0; 2], [Tally::default(); 2]);
        for (place, &(tally, square)) in sums.iter().enumerate() {
            let block = if has_days { block_of[place].into() } else { place };
            let part = usize::from(block >= parts[1].start);
            blocks[block].add(tally.count, tally.sum);
            squares[part] += square;
            if has_days && tally.count as usize >= LEAST_SYMBOLS {
                within_days[part].add(tally.count, square - tally.sum * tally.mean());
                days.push(Day { mean: tally.mean(), weight: 1.0 / f64::from(tally.count) });
            } else if has_days {
                days.push(Day::default());
            }
        }
        let overall = [0, 1].map(|part| {
            let all = Tally::total(&blocks[parts[part].clone()]);
            Tally { sum: squares[part] - all.sum * all.mean(), ..all }
        });
        let variances = [overall, within_days].map(|parts| parts.map(|squares| squares.mean().max(0.0)));
        let (crowds, past_limits) = (vec![0; days.len()].into(), OnceCell::new());
        Self { rules, fill, gains, at_level: None, block_of, parts, blocks, days, variances, crowds, past_limits }
    }

    /// The mean return after any bar of each part.
    pub fn means(&self) -> [Option<f64>; 2] {
        self.parts.clone().map(|part| Tally::total(&self.blocks[part]).mean_if_any())
    }

    pub fn training_blocks(&self) -> usize {
        self.parts[0].len()
    }

    /// `signals` are cells.
    pub fn compare(&self, market: &Market, signals: &[u32]) -> Leads {
        [self.against_any_bar(market, signals), self.against_same_day(market, signals)]
    }

    /// The time and the return of each trade.
    fn trades(&self, market: &Market, signals: &[u32]) -> impl Iterator<Item = (usize, f64)> {
        let trades = signals.iter().map(|&cell| (market.slots[cell as usize] as usize, self.gains[cell as usize]));
        trades.filter(|(_, gain)| !gain.is_nan())
    }

    fn against_any_bar(&self, market: &Market, signals: &[u32]) -> [Option<Evidence>; 2] {
        let mut own = vec![Tally::default(); self.blocks.len()];
        self.trades(market, signals).for_each(|(slot, gain)| own[usize::from(self.block_of[slot])].add(1, gain));
        [0, 1].map(|part| {
            let (own, every) = (&own[self.parts[part].clone()], &self.blocks[self.parts[part].clone()]);
            let (trades, all) = (Tally::total(own), Tally::total(every));
            let (base, share) = (all.mean(), f64::from(trades.count) / f64::from(all.count));
            let centred = |tally: &Tally| tally.sum - base * f64::from(tally.count);
            let sums = own.iter().zip(every).map(|(own, every)| centred(own) - share * centred(every)).collect();
            evidence(own, sums, trades.sum, f64::from(trades.count) * (1.0 - share), self.variances[0][part])
        })
    }

    fn against_same_day(&self, market: &Market, signals: &[u32]) -> [Option<Evidence>; 2] {
        if self.days.is_empty() {
            return [None, None];
        }
        let (mut own, mut crowds) = (vec![Tally::default(); self.blocks.len()], self.crowds.borrow_mut());
        let (mut gains, mut spreads) = ([0.0; 2], [0.0; 2]);
        for (slot, gain) in self.trades(market, signals).filter(|(slot, _)| self.days[*slot].weight > 0.0) {
            let (day, part) = (self.days[slot], usize::from(slot >= market.cut));
            own[usize::from(self.block_of[slot])].add(1, gain - day.mean);
            gains[part] += gain;
            // With c signals among m symbols, the squares of the centred signals add up to c − c²/m.
            spreads[part] += 1.0 - f64::from(2 * crowds[slot] + 1) * day.weight;
            crowds[slot] += 1;
        }
        signals.iter().for_each(|&cell| crowds[market.slots[cell as usize] as usize] = 0);
        [0, 1].map(|part| {
            let own = &own[self.parts[part].clone()];
            evidence(
                own,
                own.iter().map(|tally| tally.sum).collect(),
                gains[part],
                spreads[part],
                self.variances[1][part],
            )
        })
    }
}

/// `sums` are each block's sum of centred signal × centred return, and `spread` is the sum of the centred signals' squares.
fn evidence(own: &[Tally], sums: Vec<f64>, gains: f64, spread: f64, variance: f64) -> Option<Evidence> {
    let trades = Some(Tally::total(own).count).filter(|&count| count > 0)?;
    let squares: f64 = sums.iter().map(|sum| sum * sum).sum();
    // The squares alone are too small where a tight stop or target skews the returns.
    let total_variance = variance_of_sum(&sums).max(variance * spread);
    let (count, scale) = (f64::from(trades), if squares > 0.0 { squares.sqrt().recip() } else { 0.0 });
    let lead = Lead {
        trades,
        blocks: own.iter().filter(|tally| tally.count > 0).count() as u32,
        own: gains / count,
        base: (gains - sums.iter().sum::<f64>()) / count,
        error: total_variance.sqrt() / count,
        deviation: variance.sqrt(),
    };
    Some(Evidence { lead, sums: sums.iter().map(|sum| (sum * scale) as f32).collect() })
}
