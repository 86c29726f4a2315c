//! Whether two files hold the same symbol, judged by the bars that they share or by how one follows the other.

use serde::{Deserialize, Serialize};

use super::Closes;
use super::align::{Alignment, Keyed, common_spacing};
use crate::series::time::{DAY, spacing_name};
use crate::stats::median;
use crate::words::percent;

/// Prices for the same bar that differ by more than this are not rounded versions of one price.
const MOST_ROUNDING: f64 = 0.002;
/// Nor may they differ by more than this share of a usual move, or an hourly file would agree with itself an hour late.
const SHARE_OF_MOVE: f64 = 0.3;
/// Over this many shared bars, two different symbols do not keep their ratio this steady by chance.
const CERTAIN_BARS: usize = 4;
const CERTAIN_DRIFT: f64 = 0.0005;
const FIRST_BARS: usize = 5;
const SAMPLED_BARS: usize = 60;
/// A file continues another across a gap of a few bars and a long weekend, and a move that is usual for such a gap.
const GAP_BARS: f64 = 3.0;
const GAP_DAYS: f64 = 4.0;
const USUAL_MOVES: f64 = 5.0;
const MOST_LEVEL_CHANGE: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fit {
    /// They share bars that move alike.
    Overlap {
        /// The second's prices over the first's, where the shared bars begin. None if they are the same.
        ratio: Option<f64>,
        /// The time of the first shared bar.
        since: f64,
        /// Whether the bars alone prove it, whatever the files are called.
        is_certain: bool,
    },
    /// They share no finished bar, and one starts when and where the other ends.
    Adjacent,
    /// They share no finished bar, and nothing connects them.
    Separate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Conflict {
    #[error("one has {} bars and the other {}", spacing_name(.0[0]), spacing_name(.0[1]))]
    Spacing([f64; 2]),
    #[error("their prices for the same bars differ by about {}, and do not move together", percent(*.0, 1))]
    Prices(f64),
    #[error("they cover the same period with bars at different times, as files on different clocks do")]
    Times,
}

/// A sample of the finished bars that two files share.
struct Shared {
    since: f64,
    /// The second's close over the first's, oldest first.
    ratios: Vec<f64>,
}

impl Shared {
    fn of([first, second]: &[Keyed<'_>; 2]) -> Self {
        // The last bar of the file that ends first may have been saved before it closed.
        let unfinished = first.last_key().min(second.last_key());
        let bars = first.within(second);
        let spread = bars.clone().skip(FIRST_BARS).step_by(bars.len() / SAMPLED_BARS + 1);
        let ratio = |bar: usize| {
            let ratio = second.bars.close(second.find(first.key(bar))?) / first.bars.close(bar);
            (first.key(bar) < unfinished && ratio.is_finite()).then_some((first.bars.time(bar), ratio))
        };
        let (times, ratios): (Vec<f64>, Vec<f64>) = bars.take(FIRST_BARS).chain(spread).filter_map(ratio).unzip();
        Self { since: times.first().copied().unwrap_or_default(), ratios }
    }

    /// How much the ratio changes from each shared bar to the next. A split or a dividend changes it only once.
    fn drifts(&self) -> Vec<f64> {
        self.ratios.windows(2).map(|pair| (pair[1] / pair[0] - 1.0).abs()).filter(|drift| drift.is_finite()).collect()
    }

    fn moves_alike(&self, tolerance: f64) -> bool {
        median(self.drifts()).is_none_or(|drift| drift <= tolerance)
    }

    fn is_certain(&self, tolerance: f64) -> bool {
        let is_steady: Vec<bool> = self.drifts().iter().map(|&drift| drift <= CERTAIN_DRIFT.min(tolerance)).collect();
        let count = |drifts: &[bool]| drifts.iter().filter(|&&is_steady| is_steady).count();
        // Two classes of one company's shares have the same history up to the day on which they parted.
        let ends_steady = is_steady.len() < 2 * CERTAIN_BARS || count(&is_steady[is_steady.len() - 3..]) >= 2;
        ends_steady && count(&is_steady) + 1 >= CERTAIN_BARS.max(self.ratios.len() * 2 / 3)
    }

    /// How far the prices usually lie apart, as a share.
    fn difference(&self) -> f64 {
        median(self.ratios.iter().map(|ratio| (ratio - 1.0).abs()).collect()).unwrap_or_default()
    }
}

/// The median size of a change of the close, as a share.
fn usual_move(bars: &dyn Closes) -> f64 {
    let moves = (1..bars.count()).step_by(bars.count() / SAMPLED_BARS + 1);
    let moves = moves.map(|bar| (bars.close(bar) / bars.close(bar - 1) - 1.0).abs());
    median(moves.filter(|size| size.is_finite() && *size > 0.0).collect()).unwrap_or(MOST_ROUNDING)
}

fn tolerance(bars: &dyn Closes) -> f64 {
    (SHARE_OF_MOVE * usual_move(bars)).min(MOST_ROUNDING)
}

/// The likeliest alignment, unless the prices agree only under another.
pub(super) fn align(first: &dyn Closes, second: &dyn Closes, spacing: f64) -> Alignment {
    let (candidates, tolerance) = (Alignment::candidates(first, second, spacing), tolerance(second));
    let agrees = |alignment: &Alignment| {
        let shared = Shared::of(&alignment.apply(first, second));
        // A few bars can move alike by chance, and a wrong alignment would drop bars.
        let is_proven = *alignment == candidates[0] || shared.difference() <= tolerance || shared.is_certain(tolerance);
        shared.ratios.len() >= CERTAIN_BARS && shared.moves_alike(tolerance) && is_proven
    };
    candidates.iter().copied().find(agrees).unwrap_or(candidates[0])
}

/// `first` may be an [`Outline`](super::Outline); `second` must have all its bars.
pub fn compare(first: &dyn Closes, second: &dyn Closes) -> Result<Fit, Conflict> {
    let spacing = common_spacing(first, second)?;
    let keyed = align(first, second, spacing).apply(first, second);
    let (shared, tolerance) = (Shared::of(&keyed), tolerance(second));
    let Some(ratio) = median(shared.ratios.iter().copied().take(FIRST_BARS).collect()) else {
        return without_overlap(&keyed, spacing);
    };
    if ratio <= 0.0 || !shared.moves_alike(tolerance) {
        return Err(Conflict::Prices(shared.difference()));
    }
    Ok(Fit::Overlap {
        ratio: Some(ratio).filter(|ratio| (ratio - 1.0).abs() > tolerance),
        since: shared.since,
        is_certain: shared.is_certain(tolerance),
    })
}

fn without_overlap([first, second]: &[Keyed<'_>; 2], spacing: f64) -> Result<Fit, Conflict> {
    if first.within(second).len() > 1 && second.within(first).len() > 1 {
        return Err(Conflict::Times);
    }
    let [earlier, later] = if first.key(0) <= second.key(0) { [first, second] } else { [second, first] };
    let gap = (later.bars.time(0) - earlier.bars.end()).abs();
    let change = (later.bars.close(0) / earlier.bars.close(earlier.bars.count() - 1) - 1.0).abs();
    let usual_change = USUAL_MOVES * usual_move(second.bars) * (gap / spacing).max(1.0).sqrt();
    let is_adjacent = later.key(0) >= earlier.last_key()
        && gap <= GAP_BARS * spacing + GAP_DAYS * DAY
        && change <= usual_change.min(MOST_LEVEL_CHANGE);
    Ok(if is_adjacent { Fit::Adjacent } else { Fit::Separate })
}
