//! Exact binomial tests.

use statrs::distribution::{Binomial, Discrete};

use super::Rate;

/// The two-sided p-value: the probability of every count that is no likelier than the one seen.
pub fn binomial_test(rate: Rate, share: f64) -> f64 {
    let (hits, trials) = (u64::from(rate.hits), u64::from(rate.seen));
    if share <= 0.0 || share >= 1.0 {
        return if hits as f64 == share * trials as f64 { 1.0 } else { 0.0 };
    }
    // Mirrored so that the count lies in the lower tail.
    let (hits, share) = if hits as f64 > share * trials as f64 { (trials - hits, 1.0 - share) } else { (hits, share) };
    let Ok(law) = Binomial::new(share, trials) else { return 1.0 };
    let threshold = law.ln_pmf(hits) + 1e-7;
    let (mut first, mut end) = (((share * trials as f64).ceil() as u64).max(hits + 1), trials + 1);
    while first < end {
        let middle = (first + end) / 2;
        if law.ln_pmf(middle) > threshold { first = middle + 1 } else { end = middle }
    }
    let upper = if first <= trials { lower_tail(law.pmf(first), trials - first, trials, 1.0 - share) } else { 0.0 };
    (lower_tail(law.pmf(hits), hits, trials, share) + upper).min(1.0)
}

/// The probability of `most` hits or fewer, given that of exactly so many. The library's `cdf` stops its series early
/// and is wrong for large counts.
fn lower_tail(exactly: f64, most: u64, trials: u64, share: f64) -> f64 {
    let (mut sum, mut term, odds) = (exactly, exactly, (1.0 - share) / share);
    for hits in (1..=most).rev() {
        term *= odds * hits as f64 / (trials - hits + 1) as f64;
        sum += term;
        if term <= sum * 1e-14 {
            break;
        }
    }
    sum
}

/// The exact McNemar test, from the cases in which only one of two forecasters was right.
pub fn mcnemar(only_first: u32, only_second: u32) -> f64 {
    binomial_test(Rate { hits: only_first, seen: only_first + only_second }, 0.5)
}
