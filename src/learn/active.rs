//! The rows that the SVM solver is still optimising, packed so that its two inner loops take four at a time.

use std::cell::OnceCell;

use wide::f32x4;

use super::kernel::{Kernel, LANES};

const TOLERANCE: f32 = 1e-3;
const LEAST_CURVATURE: f32 = 1e-7;

#[derive(Clone, Copy)]
struct Group {
    residuals: f32x4,
    /// 0 where a coefficient can rise, else −∞; and 0 where it can fall, else +∞. Added to the residuals, these leave
    /// the loops no branch.
    rise_barriers: f32x4,
    fall_barriers: f32x4,
}

/// The largest residual among the coefficients that can rise, with its place, and the smallest among those that can
/// fall. The solution is optimal when the two meet.
#[derive(Clone, Copy)]
pub struct Extremes {
    pub rising: usize,
    highest: f32,
    lowest: f32,
}

impl Extremes {
    pub fn are_optimal(self) -> bool {
        self.highest - self.lowest < TOLERANCE
    }
}

pub struct Active {
    rows: Vec<usize>,
    groups: Vec<Group>,
    /// Cached kernel rows, restricted to the active rows. Empty while every row is active, when the kernel's own rows
    /// serve.
    kernel_row: Vec<OnceCell<Vec<f32>>>,
}

impl Active {
    /// Each entry is a row's number, its residual, and how far its coefficient can rise and fall. `all` is the number
    /// of rows in the whole problem.
    pub fn new(entries: impl Iterator<Item = (usize, f32, [f64; 2])>, all: usize) -> Self {
        let unused =
            Group { residuals: f32x4::ZERO, rise_barriers: f32x4::NEG_INFINITY, fall_barriers: f32x4::INFINITY };
        let mut active = Self { rows: Vec::new(), groups: Vec::new(), kernel_row: Vec::new() };
        for (place, (row, residual, room)) in entries.enumerate() {
            active.rows.push(row);
            active.groups.resize(place / LANES + 1, unused);
            active.groups[place / LANES].residuals.as_mut_array()[place % LANES] = residual;
            active.set_room(place, room);
        }
        active.kernel_row.resize(if active.rows.len() < all { active.rows.len() } else { 0 }, OnceCell::new());
        active
    }

    pub fn row(&self, place: usize) -> usize {
        self.rows[place]
    }

    pub fn set_room(&mut self, place: usize, [to_rise, to_fall]: [f64; 2]) {
        let group = &mut self.groups[place / LANES];
        group.rise_barriers.as_mut_array()[place % LANES] = if to_rise > 0.0 { 0.0 } else { f32::NEG_INFINITY };
        group.fall_barriers.as_mut_array()[place % LANES] = if to_fall > 0.0 { 0.0 } else { f32::INFINITY };
    }

    /// A place's residual, and its barriers to rising and to falling.
    fn at(&self, place: usize) -> [f32; 3] {
        let Group { residuals, rise_barriers, fall_barriers } = &self.groups[place / LANES];
        [residuals, rise_barriers, fall_barriers].map(|lanes| lanes.as_array()[place % LANES])
    }

    pub fn extremes(&self) -> Extremes {
        extremes(self.groups.iter().copied())
    }

    /// Second-order pair selection: the place whose coefficient is best lowered while that of `extremes.rising` is
    /// raised, and the ideal size of that step before it is clipped to the bounds.
    pub fn partner<const N: usize>(&self, extremes: Extremes, kernel: &Kernel<N>) -> (usize, f32) {
        let kernel_row = kernel_row(&self.kernel_row, &self.rows, extremes.rising, kernel);
        let (highest, two, least) = (f32x4::splat(extremes.highest), f32x4::splat(2.0), f32x4::splat(LEAST_CURVATURE));
        let (place, _) = largest(self.groups.iter().zip(kernel_row).map(|(group, &kernel_row)| {
            let slopes = highest - group.residuals - group.fall_barriers;
            slopes * slopes.abs() / (two - two * f32x4::from(kernel_row)).fast_max(least)
        }));
        let curvature = (2.0 - 2.0 * kernel_row.as_flattened()[place]).max(LEAST_CURVATURE);
        (place, (extremes.highest - self.at(place)[0]) / curvature)
    }

    /// Brings the residuals up to date after one coefficient has risen and another fallen by `change`.
    pub fn shift<const N: usize>(
        &mut self,
        rising: usize,
        falling: usize,
        change: f32,
        kernel: &Kernel<N>,
    ) -> Extremes {
        let [first, second] = [rising, falling].map(|place| kernel_row(&self.kernel_row, &self.rows, place, kernel));
        extremes(self.groups.iter_mut().zip(first.iter().zip(second)).map(|(group, (&first, &second))| {
            group.residuals -= f32x4::splat(change) * (f32x4::from(first) - f32x4::from(second));
            *group
        }))
    }

    /// Shrinking: the rows that can still be part of an improving pair, with their residuals. `None` if too few could
    /// be dropped to pay for repacking.
    pub fn movable(&self) -> Option<Vec<(usize, f32)>> {
        let Extremes { highest, lowest, .. } = self.extremes();
        let entry = |place: usize| {
            let [residual, rise_barrier, fall_barrier] = self.at(place);
            (residual + rise_barrier >= lowest || residual + fall_barrier <= highest)
                .then_some((self.rows[place], residual))
        };
        let movable: Vec<_> = (0..self.rows.len()).filter_map(entry).collect();
        (movable.len() * 10 < self.rows.len() * 8).then_some(movable)
    }

    /// The mean residual of the rows between their bounds or, with none, the middle of what the others allow.
    pub fn bias(&self) -> f64 {
        let free = (0..self.rows.len())
            .map(|place| self.at(place))
            .filter(|[_, rise_barrier, fall_barrier]| rise_barrier == fall_barrier);
        let mut values: Vec<f32> = free.map(|[residual, ..]| residual).collect();
        if values.is_empty() {
            let Extremes { highest, lowest, .. } = self.extremes();
            values.extend([highest, lowest].into_iter().filter(|end| end.is_finite()));
        }
        values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len().max(1) as f64
    }
}

/// The kernel between the row at one place and each active row.
fn kernel_row<'a, const N: usize>(
    packed: &'a [OnceCell<Vec<f32>>],
    rows: &[usize],
    place: usize,
    kernel: &'a Kernel<N>,
) -> &'a [[f32; LANES]] {
    let whole = kernel.row(rows[place]);
    let pack = || rows.iter().map(|&row| whole[row]).chain([0.0; LANES - 1]).collect();
    packed.get(place).map_or(whole, |packed| packed.get_or_init(pack)).as_chunks().0
}

#[inline]
fn extremes(groups: impl Iterator<Item = Group>) -> Extremes {
    let mut lowest = f32x4::INFINITY;
    let (rising, highest) = largest(groups.map(|group| {
        lowest = lowest.fast_min(group.residuals + group.fall_barriers);
        group.residuals + group.rise_barriers
    }));
    Extremes { rising, highest, lowest: lowest.to_array().into_iter().fold(f32::INFINITY, f32::min) }
}

/// The position of the largest value, and that value.
#[inline]
fn largest(groups: impl Iterator<Item = f32x4>) -> (usize, f32) {
    let (mut best, mut best_places, mut places) = (f32x4::NEG_INFINITY, f32x4::ZERO, f32x4::from([0.0, 1.0, 2.0, 3.0]));
    for values in groups {
        best_places = values.simd_gt(best).select(places, best_places);
        best = best.fast_max(values);
        places += f32x4::splat(LANES as f32);
    }
    let lanes = best_places.to_array().into_iter().zip(best.to_array());
    lanes.fold(
        (0, f32::NEG_INFINITY),
        |best, (place, value)| if value > best.1 { (place as usize, value) } else { best },
    )
}
