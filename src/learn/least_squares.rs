//! Least squares by QR, a block of rows at a time. Normal equations would lose the digits that nearly collinear
//! prices need.

use nalgebra::DMatrix;
use wide::f64x4;

const BLOCK_ROWS: usize = 128;

/// The sum of the products, as far as the shorter reaches. Four sums are kept, so that none waits for another.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a[..length].as_chunks(), b[..length].as_chunks());
    let products = a_fours.iter().zip(b_fours).map(|(a, b)| f64x4::from_array(*a) * f64x4::from_array(*b));
    let [first, second, third, fourth] = products.fold(f64x4::ZERO, |sums, products| sums + products).to_array();
    (first + second) + (third + fourth) + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The R of these columns' QR decomposition, a column at a time, by modified Gram-Schmidt. Its R is as exact as that of
/// nalgebra's reflections, which take twice as long.
fn triangle<const N: usize>(columns: &mut [Vec<f64>; N]) -> [[f64; N]; N] {
    let mut triangle = [[0.0; N]; N];
    for row in 0..N {
        let Some((own, later)) = columns[row..].split_first_mut() else { break };
        let squares = dot(own, own);
        if squares == 0.0 {
            continue;
        }
        triangle[row][row] = squares.sqrt();
        for (column, entries) in later.iter_mut().zip(&mut triangle[row + 1..]) {
            let share = dot(own, column) / squares;
            column.iter_mut().zip(&*own).for_each(|(value, own)| *value -= share * own);
            entries[row] = share * squares.sqrt();
        }
    }
    triangle
}

/// The rows so far, in each of which the last number is to be predicted from the others.
pub struct LeastSquares<const N: usize> {
    /// A triangle that stands for all rows of the full blocks, and under it the rows since.
    columns: [Vec<f64>; N],
}

impl<const N: usize> Default for LeastSquares<N> {
    fn default() -> Self {
        Self { columns: std::array::from_fn(|_| vec![0.0; N]) }
    }
}

impl<const N: usize> LeastSquares<N> {
    #[inline]
    pub fn add(&mut self, row: [f64; N]) {
        self.columns.iter_mut().zip(row).for_each(|(column, value)| column.push(value));
        if self.columns[0].len() == N + BLOCK_ROWS {
            for (top, column) in triangle(&mut self.columns).into_iter().zip(&mut self.columns) {
                column.clear();
                column.extend(top);
            }
        }
    }

    /// The best weights; the smallest such if several fit equally.
    pub fn weights(&self) -> Vec<f64> {
        let top = triangle(&mut self.columns.clone());
        let block = DMatrix::from_column_slice(N, N, top.as_flattened());
        let mut features = block.view((0, 0), (N - 1, N - 1)).into_owned();
        // Columns of equal length, so that the cut-off below does not depend on the size of the prices.
        let lengths: Vec<f64> =
            features.column_iter_mut().map(|mut column| column.try_normalize_mut(0.0).unwrap_or(1.0)).collect();
        let solved = features
            .try_svd(true, true, f64::EPSILON, 1000)
            .and_then(|parts| parts.solve(&block.view((0, N - 1), (N - 1, 1)), 1e-12).ok());
        solved.map_or(vec![0.0; N - 1], |weights| {
            weights.iter().zip(lengths).map(|(weight, length)| weight / length).collect()
        })
    }
}
