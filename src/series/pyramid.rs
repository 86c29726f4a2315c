//! Ever coarser copies of a series, so that a frame reads about as many bars as it has pixels.

use super::Columns;

/// The bars of one level that make one bar of the next.
pub const FAN: usize = 16;
/// A level this short needs none above it.
const SHORT: usize = 256;

/// The levels above `bars`, the finest first.
pub fn levels(bars: &Columns) -> Vec<Columns> {
    let mut levels: Vec<Columns> = Vec::new();
    loop {
        let below = levels.last().unwrap_or(bars);
        if below.len() <= SHORT {
            return levels;
        }
        let merged = |start: usize| {
            let mut bar = below.bar(start);
            (start + 1..below.len().min(start + FAN)).for_each(|index| bar.absorb(&below.bar(index)));
            bar
        };
        levels.push((0..below.len()).step_by(FAN).map(merged).collect());
    }
}
