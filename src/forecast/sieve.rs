//! Upper bounds on the similarity of sixteen patterns at once, worked out in bytes. They leave only a few patterns of
//! thousands to be paired with a window exactly.

use wide::u8x16;

use crate::patterns::letters;

pub const LANES: usize = 16;
const INDICES: u8x16 = u8x16::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
/// Whether looking up sixteen bytes in a table is one instruction. On plain x86-64 it is a loop.
const CAN_SHUFFLE: bool = cfg!(any(target_feature = "simd128", target_feature = "ssse3", target_feature = "neon"));

/// For each place in these patterns of one length, the [index](letters::index) of their letters.
pub fn side_by_side<'a>(patterns: impl Iterator<Item = &'a [u8]>, length: usize) -> Vec<u8x16> {
    let mut places = vec![u8x16::ZERO; length];
    for (lane, pattern) in patterns.enumerate() {
        for (lanes, &letter) in places.iter_mut().zip(pattern) {
            lanes.as_mut_array()[lane] = letters::index(letter) as u8;
        }
    }
    places
}

/// For one length of pattern and of window.
#[derive(Clone, Default)]
pub struct Sieve {
    /// The worth of each pair of places, multiplied by `scale`, rounded up and put in every lane.
    worths: Vec<u8x16>,
    scale: f64,
    /// For each place in the window: its letter in every lane, and the latest sums.
    columns: Vec<(u8x16, u8x16)>,
    /// For each place in a pattern, the most that each letter is worth there.
    by_place: Vec<u8x16>,
}

impl Sieve {
    /// No worth is above 1, so the sum of `most_pairs` of them fits in a byte.
    pub fn new(worths: &[f64], most_pairs: usize) -> Self {
        let scale = (255 / most_pairs) as f64;
        Self {
            worths: worths.iter().map(|worth| u8x16::splat((worth * scale).ceil() as u8)).collect(),
            scale,
            ..Self::default()
        }
    }

    pub fn forget_window(&mut self) {
        self.by_place.clear();
    }

    #[inline]
    pub fn is_ready_for(&self, pattern_length: usize) -> bool {
        self.by_place.len() == pattern_length
    }

    pub fn set_window(&mut self, window: &[u8]) {
        self.columns.clear();
        self.columns.extend(window.iter().map(|&letter| (u8x16::splat(letters::index(letter) as u8), u8x16::ZERO)));
        self.by_place.clear();
        self.by_place.extend(self.worths.chunks(window.len()).map(|worths| {
            let in_own_lane =
                self.columns.iter().zip(worths).map(|(&(letter, _), &worth)| INDICES.simd_eq(letter) & worth);
            in_own_lane.fold(u8x16::ZERO, u8x16::max)
        }));
    }

    /// A bound on the sum of each pattern's pairs, unless none can reach `needed`.
    #[inline]
    pub fn bounds(&mut self, patterns: &[u8x16], needed: f64) -> Option<[f64; LANES]> {
        let needed = u8x16::splat((needed * self.scale) as u8);
        // Ignoring the order of the letters is quicker still, and is mostly enough.
        let unordered = self.by_place.iter().zip(patterns).map(|(worths, &letters)| worths.shuffle(letters));
        if CAN_SHUFFLE && unordered.fold(u8x16::ZERO, u8x16::saturating_add).simd_ge(needed).none() {
            return None;
        }
        let bounds = self.ordered(patterns);
        bounds.simd_ge(needed).any().then(|| bounds.to_array().map(|bound| f64::from(bound) / self.scale))
    }

    #[inline]
    fn ordered(&mut self, patterns: &[u8x16]) -> u8x16 {
        // The mask hides the sums of the last call from the first row, which is quicker than clearing them.
        let (mut best, mut mask) = (u8x16::ZERO, u8x16::ZERO);
        for (&letters, worths) in patterns.iter().zip(self.worths.chunks(self.columns.len())) {
            let mut diagonal = u8x16::ZERO;
            best = u8x16::ZERO;
            for (&worth, (letter, sum)) in worths.iter().zip(&mut self.columns) {
                let above = *sum & mask;
                best = best.max(above.max(diagonal + (letters.simd_eq(*letter) & worth)));
                (diagonal, *sum) = (above, best);
            }
            mask = u8x16::MAX;
        }
        best
    }
}
