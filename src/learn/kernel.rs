//! The RBF kernel, with γ = 1/features, over standardised rows.

use std::cell::OnceCell;

pub const LANES: usize = 4;

pub struct Kernel<const N: usize> {
    /// Each feature's mean and standard deviation.
    scales: [(f64, f64); N],
    /// By feature, so that a row of the kernel is computed with SIMD, and padded so that it can be read with SIMD.
    columns: [Vec<f32>; N],
    rows: Vec<OnceCell<Vec<f32>>>,
}

impl<const N: usize> Kernel<N> {
    pub fn new(rows: &[[f64; N]]) -> Self {
        let count = rows.len() as f64;
        let scales: [(f64, f64); N] = std::array::from_fn(|feature| {
            let mean = rows.iter().map(|row| row[feature]).sum::<f64>() / count;
            let deviation = (rows.iter().map(|row| (row[feature] - mean).powi(2)).sum::<f64>() / count).sqrt();
            (mean, if deviation > mean.abs() * 1e-12 { deviation } else { 1.0 })
        });
        let columns = std::array::from_fn(|feature| {
            let values = rows.iter().map(|row| standardised(row[feature], scales[feature]));
            values.chain([0.0; LANES - 1]).collect()
        });
        Self { scales, columns, rows: vec![OnceCell::new(); rows.len()] }
    }

    /// The kernel between one of its rows and each of them.
    pub fn row(&self, index: usize) -> &[f32] {
        self.rows[index].get_or_init(|| self.kernel_row(self.columns.each_ref().map(|column| column[index])))
    }

    /// The kernel between a new row and each of its own.
    pub fn against(&self, row: &[f64; N]) -> Vec<f32> {
        self.kernel_row(std::array::from_fn(|feature| standardised(row[feature], self.scales[feature])))
    }

    /// Frees the cached kernel rows, which only fitting needs.
    pub fn forget_rows(&mut self) {
        self.rows.clear();
    }

    fn kernel_row(&self, point: [f32; N]) -> Vec<f32> {
        let mut values = vec![0.0; self.columns[0].len()];
        for (column, coordinate) in self.columns.iter().zip(point) {
            values.iter_mut().zip(column).for_each(|(sum, value)| *sum += (value - coordinate) * (value - coordinate));
        }
        values.iter_mut().for_each(|value| *value = exp_negative(*value / N as f32));
        values
    }
}

fn standardised(value: f64, (mean, deviation): (f64, f64)) -> f32 {
    ((value - mean) / deviation).clamp(-1e6, 1e6) as f32
}

/// exp(−x) for x ≥ 0, to single precision. Unlike the library's it has no branches, and so is vectorised.
#[inline]
fn exp_negative(x: f32) -> f32 {
    const ROUNDER: f32 = 12_582_912.0;
    let x = if x < 80.0 { -x } else { -80.0 };
    let shifted = x * std::f32::consts::LOG2_E + ROUNDER;
    let power = shifted - ROUNDER;
    let rest = x - power * (355.0 / 512.0) + power * 2.121_944_4e-4;
    let series = [720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0]
        .into_iter()
        .fold(1.0 / 5040.0, |sum, factorial: f32| sum * rest + 1.0 / factorial);
    series * f32::from_bits(shifted.to_bits().wrapping_add(127) << 23)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_exponential_is_as_exact_as_single_precision() {
        for x in (0..7000).map(|step| step as f32 / 97.0) {
            assert!((f64::from(super::exp_negative(x)) / f64::from(-x).exp() - 1.0).abs() < 3e-7, "{x}");
        }
    }
}
