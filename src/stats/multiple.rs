//! Corrections for testing many things at once. Each returns its values in the order given.

use crate::sorting::sort_by;

fn ascending(p_values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    sort_by(&mut order, |&a, &b| p_values[a].total_cmp(&p_values[b]));
    order
}

/// q-values, which bound the expected share of false findings.
pub fn benjamini_hochberg(p_values: &[f64]) -> Vec<f64> {
    let (mut adjusted, mut least) = (vec![0.0; p_values.len()], 1.0_f64);
    for (rank, index) in ascending(p_values).into_iter().enumerate().rev() {
        least = least.min(p_values[index] * p_values.len() as f64 / (rank + 1) as f64);
        adjusted[index] = least;
    }
    adjusted
}

/// p-values that bound the chance of even one false verdict.
pub fn holm(p_values: &[f64]) -> Vec<f64> {
    let (mut adjusted, mut most) = (vec![0.0; p_values.len()], 0.0_f64);
    for (rank, index) in ascending(p_values).into_iter().enumerate() {
        most = most.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = most.min(1.0);
    }
    adjusted
}
