//! A C-SVC, solved by sequential minimal optimisation with second-order pair selection (Fan, Chen and Lin, 2005).
//! It is our own because boosting needs a limit C for each row, which no crate takes.

use super::active::Active;
use super::kernel::Kernel;
use crate::task::yield_now;

const STEPS_BETWEEN_SHRINKS: usize = 200;
/// The cap on steps, per training row. A very large C on noise would otherwise take minutes.
const MOST_STEPS: usize = 400;

#[derive(Clone, Debug)]
pub struct Svm {
    /// Each row's α times its label.
    pub coefficients: Vec<f64>,
    bias: f64,
    /// False if it stopped at the cap on steps.
    pub is_converged: bool,
}

impl Svm {
    /// Positive for up, given the kernel between a row and the fitted ones.
    pub fn decide(&self, kernel: &[f32]) -> f64 {
        self.bias + dot(&self.coefficients, kernel)
    }
}

/// Four separate sums let the processor overlap the additions.
fn dot(coefficients: &[f64], kernel: &[f32]) -> f64 {
    let mut sums = [0.0; 4];
    for (coefficients, kernel) in coefficients.chunks(4).zip(kernel.chunks(4)) {
        sums.iter_mut()
            .zip(coefficients.iter().zip(kernel))
            .for_each(|(sum, (coefficient, &value))| *sum += coefficient * f64::from(value));
    }
    sums.iter().sum()
}

struct Solver<'a, const N: usize> {
    kernel: &'a Kernel<N>,
    labels: &'a [f64],
    /// The least and greatest value of each coefficient.
    bounds: Vec<(f64, f64)>,
    coefficients: Vec<f64>,
}

/// Fits the kernel's first `labels.len()` rows. `limit` gives each row's C.
pub async fn fit<const N: usize>(kernel: &Kernel<N>, labels: &[f64], limit: impl Fn(usize) -> f64) -> Svm {
    let bound = |(row, &label): (usize, &f64)| if label > 0.0 { (0.0, limit(row)) } else { (-limit(row), 0.0) };
    let mut solver = Solver {
        kernel,
        labels,
        bounds: labels.iter().enumerate().map(bound).collect(),
        coefficients: vec![0.0; labels.len()],
    };
    let mut active = solver.activate(labels.iter().map(|&label| label as f32).enumerate());
    let mut is_converged = false;
    for _ in 0..(MOST_STEPS * labels.len()).div_ceil(STEPS_BETWEEN_SHRINKS) {
        if solver.optimise(&mut active) {
            // Shrinking set some rows aside, so convergence is confirmed on fresh residuals of all rows.
            active = solver.activate((0..labels.len()).map(|row| (row, solver.residual(row))));
            is_converged = active.extremes().are_optimal();
            if is_converged {
                break;
            }
        } else if let Some(movable) = active.movable() {
            active = solver.activate(movable.into_iter());
        }
        yield_now().await;
    }
    Svm { bias: active.bias(), coefficients: solver.coefficients, is_converged }
}

impl<const N: usize> Solver<'_, N> {
    /// A row's label minus its decision without the bias.
    fn residual(&self, row: usize) -> f32 {
        (self.labels[row] - dot(&self.coefficients, self.kernel.row(row))) as f32
    }

    /// How far a row's coefficient can rise, and fall.
    fn room(&self, row: usize) -> [f64; 2] {
        [self.bounds[row].1 - self.coefficients[row], self.coefficients[row] - self.bounds[row].0]
    }

    fn activate(&self, residuals: impl Iterator<Item = (usize, f32)>) -> Active {
        Active::new(residuals.map(|(row, residual)| (row, residual, self.room(row))), self.labels.len())
    }

    /// Takes some steps, and returns whether the active rows are optimal.
    fn optimise(&mut self, active: &mut Active) -> bool {
        let mut extremes = active.extremes();
        for _ in 0..STEPS_BETWEEN_SHRINKS {
            if extremes.are_optimal() {
                return true;
            }
            // One coefficient rises, and the one that gains most with it falls.
            let (falling, ideal) = active.partner(extremes, self.kernel);
            let (up, down) = (active.row(extremes.rising), active.row(falling));
            let (room_up, room_down) = (self.room(up)[0], self.room(down)[1]);
            let change = f64::from(ideal).min(room_up).min(room_down);
            // Set exactly at a bound, or rounding would leave it free.
            self.coefficients[up] = if change == room_up { self.bounds[up].1 } else { self.coefficients[up] + change };
            self.coefficients[down] =
                if change == room_down { self.bounds[down].0 } else { self.coefficients[down] - change };
            active.set_room(extremes.rising, self.room(up));
            active.set_room(falling, self.room(down));
            extremes = active.shift(extremes.rising, falling, change as f32, self.kernel);
        }
        false
    }
}
