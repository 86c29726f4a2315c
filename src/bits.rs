//! The lanes that a SIMD comparison has marked.

/// The places of the bits that are set, from the lowest.
#[inline]
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = bits.lowest_one()?;
        bits &= bits - 1;
        Some(place as usize)
    })
}
