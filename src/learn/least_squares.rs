//! Least squares by QR, a block of rows at a time. Normal equations would lose the digits that nearly collinear
//! prices need.

use nalgebra::DMatrix;

use super::dot;

const BLOCK_ROWS: usize = 512;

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

/// The weights that best predict each row's last number from its others; the smallest such if several fit equally.
pub fn least_squares<const N: usize>(mut rows: impl Iterator<Item = [f64; N]>) -> Vec<f64> {
    // The triangle on top of each block stands for all rows before it.
    let (mut top, mut block) = ([[0.0; N]; N], Vec::with_capacity(BLOCK_ROWS));
    let mut columns: [Vec<f64>; N] = std::array::from_fn(|_| Vec::new());
    loop {
        block.clear();
        block.extend(rows.by_ref().take(BLOCK_ROWS));
        if block.is_empty() {
            break;
        }
        for (place, column) in columns.iter_mut().enumerate() {
            column.clear();
            column.extend(top[place]);
            column.extend(block.iter().map(|row| row[place]));
        }
        top = triangle(&mut columns);
    }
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
