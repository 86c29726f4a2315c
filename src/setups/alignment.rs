//! Putting the bars of several symbols on one list of times.

use crate::settings::train_bars;
use crate::task::yield_now;

pub struct Alignment {
    /// Every time at which any symbol has a bar, in order.
    pub times: Vec<f64>,
    /// Each bar's place in `times`, one symbol after another.
    pub slots: Vec<u32>,
    /// How many of the times are in the training part.
    pub cut: usize,
}

/// Takes each symbol's times. The share `train` of all bars lies before the cut.
pub async fn align(symbols: impl Iterator<Item = Vec<f64>>, train: f64) -> Alignment {
    let (mut all, mut times, mut new) = (Vec::new(), Vec::new(), Vec::new());
    for own in symbols.map(in_order) {
        // Symbols share most of their times, so only those that are new get sorted.
        new.extend(places(&times, &own).zip(&own).filter_map(|(place, &time)| place.is_none().then_some(time)));
        if new.len() > times.len() {
            merge(&mut times, &mut new);
        }
        all.push(own);
        yield_now().await;
    }
    if !new.is_empty() {
        merge(&mut times, &mut new);
    }

    let (mut slots, mut bars) = (Vec::with_capacity(all.iter().map(Vec::len).sum()), vec![0; times.len()]);
    for own in all {
        for place in places(&times, &own).flatten() {
            slots.push(place as u32);
            bars[place] += 1;
        }
        yield_now().await;
    }
    let totals = bars.iter().scan(0, |total, bars| {
        *total += bars;
        Some(*total)
    });
    let trained = train_bars(train, slots.len());
    Alignment { cut: totals.take_while(|&total| total <= trained).count(), times, slots }
}

/// On a local clock an hour repeats in autumn.
fn in_order(mut times: Vec<f64>) -> Vec<f64> {
    let mut latest = f64::NEG_INFINITY;
    for time in &mut times {
        latest = time.max(latest);
        *time = latest;
    }
    times
}

fn merge(times: &mut Vec<f64>, new: &mut Vec<f64>) {
    times.append(new);
    radsort::sort(times);
    times.dedup();
    times.shrink_to_fit();
}

/// The place of each of `own` among `times`, if it is there.
fn places(times: &[f64], own: &[f64]) -> impl Iterator<Item = Option<usize>> {
    let mut next = 0;
    own.iter().map(move |time| {
        // Most bars follow the one before with no other symbol's time between.
        let place = if times.get(next) == Some(time) { next } else { times.partition_point(|other| other < time) };
        next = place + 1;
        (times.get(place) == Some(time)).then_some(place)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::block_on;

    #[test]
    fn it_agrees_with_sorting_every_bar() {
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (count, train, share) = (random.usize(2..12), 0.5 + 0.45 * random.f64(), random.f64());
            let symbol = |_| {
                let first = random.i32(-50..50);
                let later = (first..first + random.i32(0..100)).filter(|_| random.f64() < share);
                std::iter::once(first).chain(later).map(f64::from).collect()
            };
            let symbols: Vec<Vec<f64>> = (0..count).map(symbol).collect();
            let Alignment { times, slots, cut } = block_on(align(symbols.iter().cloned(), train));

            let mut bars = symbols.concat();
            assert_eq!(slots.iter().map(|&slot| times[slot as usize]).collect::<Vec<_>>(), bars);
            bars.sort_by(f64::total_cmp);
            assert_eq!(times.get(cut), bars.get(train_bars(train, bars.len())));
            bars.dedup();
            assert_eq!(times, bars);
        }
    }
}
