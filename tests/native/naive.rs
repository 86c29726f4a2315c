//! The method's definitions written as plainly as possible, to test the fast code against.

use wickwise::forecast::{ForecasterId, similarity};
use wickwise::series::Direction;
use wickwise::settings::Settings;

#[derive(Debug)]
pub struct Record {
    pub pattern: Vec<u8>,
    pub trend: Direction,
    pub count: usize,
    pub onum: usize,
    pub same: usize,
    pub pacc: f64,
    pub weighted_onum: f64,
    pub weighted_pacc: f64,
}

fn segments(letters: &[u8], moves: &[Direction]) -> Vec<(Vec<u8>, Direction)> {
    let points = (0..moves.len()).filter(|&bar| bar == 0 || moves[bar - 1] != moves[bar]);
    let (mut start, mut segments) = (0, Vec::new());
    for point in points {
        segments.extend(
            moves[point..].iter().find(|&&step| !step.is_flat()).map(|&trend| (letters[start..=point].to_vec(), trend)),
        );
        start = point + 1;
    }
    segments
}

/// Every way to place the pattern in the segment.
fn placements(pattern: &[u8], segment: &[u8], from: usize) -> Vec<Vec<usize>> {
    let [first, rest @ ..] = pattern else { return vec![Vec::new()] };
    let starts = (from..segment.len()).filter(|&at| segment[at] == *first);
    starts
        .flat_map(|at| placements(rest, segment, at + 1).into_iter().map(move |later| [vec![at], later].concat()))
        .collect()
}

fn weight(pattern: &[u8], segment: &[u8], settings: &Settings) -> Option<f64> {
    let weigh = |placement: Vec<usize>| {
        let (first, last) = (placement[0], placement[pattern.len() - 1]);
        settings.gap.powi((last + 1 - first - pattern.len()) as i32)
            * settings.tail.powi((segment.len() - 1 - last) as i32)
    };
    placements(pattern, segment, 0).into_iter().map(weigh).reduce(f64::max)
}

/// In the order that breaks ties.
pub fn records(letters: &[u8], moves: &[Direction], settings: &Settings) -> Vec<Record> {
    let segments = segments(letters, moves);
    let mut distinct = segments.clone();
    distinct.sort();
    distinct.dedup();
    let record = |(pattern, trend): (Vec<u8>, Direction)| {
        let matches: Vec<(f64, bool)> = segments
            .iter()
            .filter_map(|(segment, other)| Some((weight(&pattern, segment, settings)?, *other == trend)))
            .collect();
        let same = matches.iter().filter(|entry| entry.1).count();
        let weighted_onum: f64 = matches.iter().map(|entry| entry.0).sum();
        let weighted_same: f64 = matches.iter().filter(|entry| entry.1).map(|entry| entry.0).sum();
        let base = segments.iter().filter(|segment| segment.1 == trend).count() as f64 / segments.len() as f64;
        Record {
            count: segments.iter().filter(|segment| (&segment.0, segment.1) == (&pattern, trend)).count(),
            onum: matches.len(),
            same,
            pacc: same as f64 / matches.len() as f64,
            weighted_onum,
            weighted_pacc: (weighted_same + settings.prior * base) / (weighted_onum + settings.prior),
            pattern,
            trend,
        }
    };
    let mut records: Vec<Record> =
        distinct.into_iter().map(record).filter(|record| record.onum >= settings.min as usize).collect();
    records.sort_by(|a, b| {
        (b.onum, b.pattern.len(), &a.pattern, b.trend).cmp(&(a.onum, a.pattern.len(), &b.pattern, a.trend))
    });
    records
}

/// Hits and sightings over bars whose moves lie within `closes`.
pub fn live(letters: &[u8], closes: &[f64], record: &Record, horizon: usize) -> (u32, u32) {
    let (mut hits, mut seen, mut last) = (0, 0, None);
    for bar in 0..closes.len().saturating_sub(horizon) {
        let change = closes[bar + horizon] - closes[bar];
        if letters[..=bar].ends_with(&record.pattern) && change != 0.0 && last.is_none_or(|last| bar - last >= horizon)
        {
            (hits, seen, last) = (hits + u32::from(change * f64::from(record.trend) > 0.0), seen + 1, Some(bar));
        }
    }
    (hits, seen)
}

/// The call of one of the five matching forecasters.
pub fn call(
    id: ForecasterId,
    records: &[Record],
    fitted_moves: &[Direction],
    window: &[u8],
    settings: &Settings,
) -> Direction {
    let count = |trend: Direction| fitted_moves.iter().filter(|&&step| step == trend).count() as f64;
    let merit = |record: &Record| {
        let score = if matches!(id, ForecasterId::SubsequencePacc | ForecasterId::SimilarityPacc) {
            record.pacc
        } else {
            record.weighted_pacc
        };
        if matches!(id, ForecasterId::SimilarityPacc | ForecasterId::SimilarityWeighted) {
            similarity(window, &record.pattern) * score * count(record.trend) / fitted_moves.len() as f64
        } else if id == ForecasterId::PlacementWeighted {
            score * weight(&record.pattern, window, settings).unwrap_or(0.0)
        } else {
            score * f64::from(!placements(&record.pattern, window, 0).is_empty())
        }
    };
    let best = records.iter().map(merit).fold(0.0, f64::max);
    let majority = Direction::up_if(count(Direction::Up) >= count(Direction::Down));
    records.iter().find(|record| best > 0.0 && merit(record) >= best - 1e-9).map_or(majority, |record| record.trend)
}
