//! Prices and times as whole numbers of their smallest step, which take half the room.

/// The first makes seconds of a time.
const DIVISORS: [f64; 10] = [1e-3, 1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];
const SAMPLED: usize = 500;

/// The whole number that gives this very value when it is divided.
#[inline(always)]
pub fn whole(value: f64, divisor: f64) -> Option<i32> {
    let whole = (value * divisor).round_ties_even() as i32;
    ((f64::from(whole) / divisor).to_bits() == value.to_bits()).then_some(whole)
}

/// The least power of ten under which a sample of these values are whole numbers. The others may yet not be.
pub fn likely_divisor(values: &[f64]) -> Option<f64> {
    let sample = || values.iter().step_by(values.len() / SAMPLED + 1);
    DIVISORS.into_iter().find(|&divisor| sample().all(|&value| whole(value, divisor).is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_values_that_come_back_unchanged_are_whole() {
        assert_eq!(likely_divisor(&[100.0, 99.95, -0.1]), Some(100.0));
        assert_eq!(likely_divisor(&[1.09706, 1.1]), Some(1e5));
        assert_eq!(likely_divisor(&[1_704_187_800_000.0, -86_400_000.0]), Some(1e-3));
        for value in [0.1 + 0.2, 73.260_002_136_230_47, 3e9, f64::NAN, f64::INFINITY, -0.0] {
            assert_eq!(likely_divisor(&[1.0, value]), None, "{value}");
        }
    }
}
