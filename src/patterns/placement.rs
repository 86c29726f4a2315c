//! Placements: the ways in which a pattern's letters can be matched, in order, within a segment, and their weights.
//!
//! Of all placements that end at one letter, only the one that starts latest can be best. So a pattern's placements
//! are one [`Span`] for each possible end, and adding a letter to the pattern is one pass over them.

use super::letters::{self, LETTERS, LetterSet};

/// The positions of a placement's first and last matched letter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub first: u32,
    pub last: u32,
}

/// The letters that a placement leaves unmatched: `gaps` between its first and last letter, and `tail` after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slack {
    pub gaps: u32,
    pub tail: u32,
}

/// The factors by which each gap letter and each tail letter multiply a match's weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decay {
    pub gap: f64,
    pub tail: f64,
}

impl Decay {
    /// Every match weighs 1, as in plain PACC.
    pub const NONE: Self = Self { gap: 1.0, tail: 1.0 };

    pub fn weight(self, slack: Slack) -> f64 {
        self.gap.powi(slack.gaps as i32) * self.tail.powi(slack.tail as i32)
    }

    /// The weight of a match that can be placed in any of these ways.
    pub fn best_weight(self, slacks: &[Slack]) -> f64 {
        slacks.iter().map(|&slack| self.weight(slack)).fold(0.0, f64::max)
    }
}

/// Finds placements in one segment, from the positions of each letter in it.
#[derive(Default)]
pub struct Placer {
    positions: [Vec<u32>; LETTERS],
    /// For each position, the letters from there on.
    remaining: Vec<LetterSet>,
    length: u32,
}

impl Placer {
    pub fn load(&mut self, segment: &[u8]) {
        self.positions.iter_mut().for_each(Vec::clear);
        for (position, &letter) in (0..).zip(segment) {
            self.positions[letters::index(letter)].push(position);
        }
        self.remaining.clear();
        self.remaining.resize(segment.len() + 1, 0);
        for (position, &letter) in segment.iter().enumerate().rev() {
            self.remaining[position] = self.remaining[position + 1] | 1 << letters::index(letter);
        }
        self.length = segment.len() as u32;
    }

    #[inline]
    pub fn letters_from(&self, position: u32) -> LetterSet {
        self.remaining[position as usize]
    }

    /// Whether `to_come` more letters fit behind this position.
    #[inline]
    pub fn has_room(&self, position: u32, to_come: u32) -> bool {
        position + to_come < self.length
    }

    /// Appends to `spans` the placements of a pattern that is one `letter` longer than that of `spans[shorter..]`
    /// (none for the empty pattern), leaving room for `to_come` more letters.
    #[inline]
    pub fn extend(&self, spans: &mut Vec<Span>, shorter: usize, letter: u8, to_come: u32) {
        let positions = &self.positions[letters::index(letter)];
        let has_room = |position: &&u32| self.has_room(**position, to_come);
        let (mut latest, end) = (shorter, spans.len());
        if shorter == end {
            spans.extend(positions.iter().take_while(has_room).map(|&last| Span { first: last, last }));
            return;
        }
        let too_early = positions.partition_point(|&position| position <= spans[shorter].last);
        for &last in positions[too_early..].iter().take_while(has_room) {
            while latest + 1 < end && spans[latest + 1].last < last {
                latest += 1;
            }
            spans.push(Span { first: spans[latest].first, last });
        }
    }

    #[inline]
    pub fn slack(&self, span: Span, pattern_length: u32) -> Slack {
        Slack { gaps: span.last + 1 - span.first - pattern_length, tail: self.length - 1 - span.last }
    }

    /// The placement of `pattern` with the largest weight, and that weight. Of equal ones, the latest wins.
    pub fn best(&self, pattern: &[u8], decay: Decay, spans: &mut Vec<Span>) -> Option<(Span, f64)> {
        spans.clear();
        for (matched, &letter) in pattern.iter().enumerate() {
            let shorter = spans.len();
            self.extend(spans, 0, letter, (pattern.len() - matched - 1) as u32);
            spans.drain(..shorter);
            spans.first()?;
        }
        let weighed = spans.iter().map(|&span| (span, decay.weight(self.slack(span, pattern.len() as u32))));
        weighed.max_by(|a, b| a.1.total_cmp(&b.1))
    }
}

/// Whether `pattern` is a subsequence of `letters`.
#[inline]
pub fn contains(letters: &[u8], pattern: &[u8]) -> bool {
    let mut rest = letters.iter();
    pattern.len() <= letters.len() && pattern.iter().all(|wanted| rest.any(|letter| letter == wanted))
}

/// The positions of the matched letters of a placement whose span is `letters`.
pub fn matched_positions<'a>(letters: &'a [u8], pattern: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    let mut rest = letters.iter().enumerate();
    let but_last = pattern[..pattern.len() - 1].iter();
    but_last.filter_map(move |wanted| Some(rest.find(|(_, letter)| *letter == wanted)?.0)).chain([letters.len() - 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_placement_is_not_always_the_greedy_one() {
        let weight = |segment: &str| {
            let mut placer = Placer::default();
            placer.load(segment.as_bytes());
            placer.best(b"ab", Decay { gap: 0.5, tail: 0.5 }, &mut Vec::new()).map(|(_, weight)| weight)
        };
        let weights = ["cdab", "abcd", "abffafb", "cafffffbd", "abaffffb", "ba"].map(weight);
        assert_eq!(weights, [Some(1.0), Some(0.25), Some(0.5), Some(1.0 / 64.0), Some(1.0 / 16.0), None]);
    }
}
