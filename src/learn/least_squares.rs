//! Least squares by QR, a block of rows at a time. Normal equations would lose the digits that nearly collinear
//! prices need.

use nalgebra::DMatrix;

const BLOCK_ROWS: usize = 512;

/// The weights that best predict each row's last number from its others; the smallest such if several fit equally.
pub fn least_squares<const N: usize>(rows: impl Iterator<Item = [f64; N]>) -> Vec<f64> {
    // The triangle on top stands for all rows so far.
    let mut block = DMatrix::<f64>::zeros(N + BLOCK_ROWS, N);
    let mut rows = rows.peekable();
    while rows.peek().is_some() {
        for index in 0..BLOCK_ROWS {
            block.row_mut(N + index).copy_from_slice(&rows.next().unwrap_or([0.0; N]));
        }
        let triangle = block.clone().qr().unpack_r();
        block.rows_mut(0, N).copy_from(&triangle);
    }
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
