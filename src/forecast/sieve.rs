//! Upper bounds on the similarity of many patterns at once, worked out in bytes. They leave only a few patterns of
//! thousands to be paired with a window exactly.

use wide::u8x16;

use crate::bits::set_bits;
use crate::patterns::letters;

pub const LANES: usize = 16;
/// How many patterns are sieved at once.
pub const GROUP: usize = 4 * LANES;
/// One letter of each.
pub type Letters = [u8x16; GROUP / LANES];
const INDICES: u8x16 = u8x16::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
/// Whether looking up sixteen bytes in a table is one instruction. On plain x86-64 it is a loop.
const CAN_SHUFFLE: bool = cfg!(any(target_feature = "simd128", target_feature = "ssse3", target_feature = "neon"));

/// For each group of these patterns of one length and each place in them, the [index](letters::index) of their letters.
pub fn side_by_side<'a>(patterns: impl ExactSizeIterator<Item = &'a [u8]>, length: usize) -> Vec<Letters> {
    let mut places = vec![Letters::default(); patterns.len().div_ceil(GROUP) * length];
    for (number, pattern) in patterns.enumerate() {
        let (group, lane) = (number / GROUP, number % GROUP);
        for (lanes, &letter) in places[group * length..].iter_mut().zip(pattern) {
            lanes[lane / LANES].as_mut_array()[lane % LANES] = letters::index(letter) as u8;
        }
    }
    places
}

/// Windows are filled up to one of these widths, for each of which the loops are unrolled so that their sums stay in
/// registers. The last is the longest window.
const WIDTHS: [usize; 4] = [5, 8, 12, 20];

/// For one length of pattern and of window.
#[derive(Clone, Default)]
pub struct Sieve {
    /// The worth of each pair of places, multiplied by `scale`, rounded up and put in every lane. What fills a window
    /// up is worth nothing.
    worths: Vec<u8x16>,
    scale: f64,
    /// For each place in the filled window, its letter in every lane.
    window: Vec<u8x16>,
    /// For each place in a pattern, the most that each letter is worth there.
    by_place: Vec<u8x16>,
}

impl Sieve {
    /// `worths` has a row of `window_length` for each place in a pattern.
    pub fn new(worths: &[f64], window_length: usize) -> Self {
        let width =
            WIDTHS.into_iter().find(|&width| width >= window_length).expect("no window is longer than the last");
        let rows = worths.chunks(window_length);
        // No worth is above 1, so the sum of all that can be paired fits in a byte.
        let scale = (255 / window_length.min(rows.len())) as f64;
        let mut scaled = vec![u8x16::ZERO; rows.len() * width];
        for (filled, row) in scaled.chunks_mut(width).zip(rows) {
            filled.iter_mut().zip(row).for_each(|(lanes, worth)| *lanes = u8x16::splat((worth * scale).ceil() as u8));
        }
        Self { worths: scaled, scale, window: vec![u8x16::ZERO; width], by_place: Vec::new() }
    }

    pub fn set_window(&mut self, window: &[u8]) {
        for (lanes, &letter) in self.window.iter_mut().zip(window) {
            *lanes = u8x16::splat(letters::index(letter) as u8);
        }
        self.by_place.clear();
        self.by_place.extend(self.worths.chunks_exact(self.window.len()).map(|worths| {
            let in_own_lane = self.window.iter().zip(worths).map(|(&letter, &worth)| INDICES.simd_eq(letter) & worth);
            in_own_lane.fold(u8x16::ZERO, u8x16::max)
        }));
    }

    /// Calls `pass` with the number of each pattern whose pairs may sum to `needed`, and a bound on that sum. It returns
    /// what is needed from then on.
    #[inline(always)]
    pub fn sift(&self, patterns: &[Letters], needed: f64, mut pass: impl FnMut(usize, f64) -> f64) {
        let in_bytes = |needed: f64| u8x16::splat((needed * self.scale) as u8);
        let mut needed = in_bytes(needed);
        for part in set_bits(self.parts_to_try(patterns, needed)) {
            let bounds = match self.window.len() {
                width if width == WIDTHS[0] => self.ordered::<{ WIDTHS[0] }>(patterns, part),
                width if width == WIDTHS[1] => self.ordered::<{ WIDTHS[1] }>(patterns, part),
                width if width == WIDTHS[2] => self.ordered::<{ WIDTHS[2] }>(patterns, part),
                _ => self.ordered::<{ WIDTHS[3] }>(patterns, part),
            };
            for lane in set_bits(bounds.simd_ge(needed).to_bitmask()) {
                needed = in_bytes(pass(part * LANES + lane, f64::from(bounds.as_array()[lane]) / self.scale));
            }
        }
    }

    /// A bit for each sixteen patterns. Ignoring the order of the letters is quicker still, and often rules them all out.
    #[inline(always)]
    fn parts_to_try(&self, patterns: &[Letters], needed: u8x16) -> u32 {
        if !CAN_SHUFFLE {
            return 0b1111;
        }
        let mut unordered = Letters::default();
        for (worths, letters) in self.by_place.iter().zip(patterns) {
            for part in 0..GROUP / LANES {
                unordered[part] = unordered[part].saturating_add(worths.shuffle(letters[part]));
            }
        }
        let [a, b, c, d] = unordered.map(|sums| u32::from(sums.simd_ge(needed).any()));
        a | b << 1 | c << 2 | d << 3
    }

    #[inline(always)]
    fn ordered<const WIDTH: usize>(&self, patterns: &[Letters], part: usize) -> u8x16 {
        let (window, mut sums) = (&self.window[..WIDTH], [u8x16::ZERO; WIDTH]);
        for (letters, worths) in patterns.iter().map(|letters| letters[part]).zip(self.worths.as_chunks::<WIDTH>().0) {
            let (mut best, mut diagonal) = (u8x16::ZERO, u8x16::ZERO);
            for place in 0..WIDTH {
                best = best.max(sums[place].max(diagonal + (letters.simd_eq(window[place]) & worths[place])));
                diagonal = std::mem::replace(&mut sums[place], best);
            }
        }
        sums[WIDTH - 1]
    }
}
