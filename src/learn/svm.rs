//! A C-SVC, solved by sequential minimal optimisation with second-order pair selection (Fan, Chen and Lin, 2005).
//! It is our own because boosting needs a limit C for each row, which no crate takes.

use super::kernel::Kernel;
use crate::job::pause;

const TOLERANCE: f64 = 1e-3;
const STEPS_BETWEEN_SHRINKS: usize = 200;
/// For each row. A very large C on noise would otherwise take minutes.
const MOST_STEPS: usize = 150;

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

/// In four sums, since one would wait on itself.
fn dot(coefficients: &[f64], kernel: &[f32]) -> f64 {
    let mut sums = [0.0; 4];
    for (coefficients, kernel) in coefficients.chunks(4).zip(kernel.chunks(4)) {
        sums.iter_mut()
            .zip(coefficients.iter().zip(kernel))
            .for_each(|(sum, (coefficient, &value))| *sum += coefficient * f64::from(value));
    }
    sums.iter().sum()
}

/// A row that is still being optimised.
#[derive(Clone, Copy)]
struct Active {
    row: usize,
    /// Its label minus its decision without the bias.
    residual: f64,
    /// 0 if its coefficient can rise, else −∞; and 0 if it can fall, else +∞. Added to the residual, these leave the
    /// inner loops no branch that is hard to predict.
    rise_bar: f64,
    fall_bar: f64,
}

struct Solver<'a, const N: usize> {
    kernel: &'a Kernel<N>,
    labels: &'a [f64],
    /// The least and greatest value of each coefficient.
    bounds: Vec<(f64, f64)>,
    coefficients: Vec<f64>,
    active: Vec<Active>,
}

/// Fits the kernel's first `labels.len()` rows. `limit` gives each row's C.
pub async fn fit<const N: usize>(kernel: &Kernel<N>, labels: &[f64], limit: impl Fn(usize) -> f64) -> Svm {
    let bounds = labels
        .iter()
        .enumerate()
        .map(|(row, &label)| if label > 0.0 { (0.0, limit(row)) } else { (-limit(row), 0.0) })
        .collect();
    let mut solver = Solver { kernel, labels, bounds, coefficients: vec![0.0; labels.len()], active: Vec::new() };
    solver.active = (0..labels.len()).map(|row| solver.entry(row, labels[row])).collect();
    let mut is_converged = false;
    for _ in 0..(MOST_STEPS * labels.len()).div_ceil(STEPS_BETWEEN_SHRINKS) {
        if solver.optimise() {
            is_converged = solver.active.len() == labels.len();
            if is_converged {
                break;
            }
            solver.unshrink();
        } else {
            solver.shrink();
        }
        pause().await;
    }
    Svm { bias: solver.bias(), coefficients: solver.coefficients, is_converged }
}

impl<const N: usize> Solver<'_, N> {
    fn entry(&self, row: usize, residual: f64) -> Active {
        let (coefficient, (least, most)) = (self.coefficients[row], self.bounds[row]);
        let (rise_bar, fall_bar) = (
            if coefficient < most { 0.0 } else { f64::NEG_INFINITY },
            if coefficient > least { 0.0 } else { f64::INFINITY },
        );
        Active { row, residual, rise_bar, fall_bar }
    }

    /// The largest residual that can rise, with its place, and the smallest that can fall.
    fn extremes(&self) -> (usize, f64, f64) {
        self.active.iter().enumerate().fold(NO_EXTREMES, |extremes, (place, entry)| widen(extremes, place, entry))
    }

    /// Takes some steps, and returns whether the active rows are optimal.
    fn optimise(&mut self) -> bool {
        let mut extremes = self.extremes();
        for _ in 0..STEPS_BETWEEN_SHRINKS {
            let (rising, highest, lowest) = extremes;
            if highest - lowest < TOLERANCE {
                return true;
            }
            extremes = self.step(rising, highest);
        }
        false
    }

    /// Raises one coefficient and lowers the one that gains most with it.
    fn step(&mut self, rising: usize, highest: f64) -> (usize, f64, f64) {
        let first = self.kernel.row(self.active[rising].row);
        let (mut falling, mut gain, mut curvature) = (rising, 0.0, 1.0);
        for (place, entry) in self.active.iter().enumerate() {
            let (slope, bend) =
                (highest - entry.residual - entry.fall_bar, 2.0 + 1e-12 - 2.0 * f64::from(first[entry.row]));
            if slope * slope.abs() * curvature > gain * bend {
                (falling, gain, curvature) = (place, slope * slope, bend.max(1e-12));
            }
        }
        let (up, down) = (self.active[rising].row, self.active[falling].row);
        let (room_up, room_down) =
            (self.bounds[up].1 - self.coefficients[up], self.coefficients[down] - self.bounds[down].0);
        let change = (gain.sqrt() / curvature).min(room_up).min(room_down);
        // Set exactly at a bound, or rounding would leave it free.
        self.coefficients[up] = if change == room_up { self.bounds[up].1 } else { self.coefficients[up] + change };
        self.coefficients[down] =
            if change == room_down { self.bounds[down].0 } else { self.coefficients[down] - change };
        for place in [rising, falling] {
            self.active[place] = self.entry(self.active[place].row, self.active[place].residual);
        }
        let second = self.kernel.row(down);
        self.active.iter_mut().enumerate().fold(NO_EXTREMES, |extremes, (place, entry)| {
            entry.residual -= change * (f64::from(first[entry.row]) - f64::from(second[entry.row]));
            widen(extremes, place, entry)
        })
    }

    /// Sets aside the rows at a bound that no pair would move.
    fn shrink(&mut self) {
        let (_, highest, lowest) = self.extremes();
        self.active
            .retain(|entry| entry.residual + entry.rise_bar >= lowest || entry.residual + entry.fall_bar <= highest);
    }

    fn unshrink(&mut self) {
        self.active = (0..self.labels.len())
            .map(|row| self.entry(row, self.labels[row] - dot(&self.coefficients, self.kernel.row(row))))
            .collect();
    }

    /// The mean residual of the rows between their bounds or, with none, the middle of what the others allow.
    fn bias(&self) -> f64 {
        let free: Vec<f64> =
            self.active.iter().filter(|entry| entry.rise_bar == entry.fall_bar).map(|entry| entry.residual).collect();
        let (_, highest, lowest) = self.extremes();
        let ends: Vec<f64> = [highest, lowest].into_iter().filter(|end| end.is_finite()).collect();
        let values = if free.is_empty() { ends } else { free };
        values.iter().sum::<f64>() / values.len().max(1) as f64
    }
}

const NO_EXTREMES: (usize, f64, f64) = (0, f64::NEG_INFINITY, f64::INFINITY);

#[inline]
fn widen((rising, highest, lowest): (usize, f64, f64), place: usize, entry: &Active) -> (usize, f64, f64) {
    let (up, down) = (entry.residual + entry.rise_bar, entry.residual + entry.fall_bar);
    let lowest = if down < lowest { down } else { lowest };
    if up > highest { (place, up, lowest) } else { (rising, highest, lowest) }
}
