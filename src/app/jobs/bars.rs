//! The bars on the chart.

use super::prelude::*;
use crate::analysis::Analysis;
use crate::app::transport::{Floats, SeriesFloats, bytes_as_octets, directions_as_octets};
use crate::app::workspace::SymbolId;
use crate::chart::bars::Facts;
use crate::import::{Note, Split};
use crate::series::{Columns, Direction, pyramid};

/// The page takes in the letters and moves of this many bars in a few milliseconds.
const BARS_AT_ONCE: usize = 1 << 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Bars {
    /// The chart says whose bars it has, and a join can give one symbol just the name and bars of another.
    symbol: SymbolId,
    subject: Rc<Subject>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ChartData {
    /// The number of bars. Their letters and moves may come in parts.
    count: usize,
    /// None if they are the one file's own, which the page has already.
    pub bars: Option<SeriesFloats>,
    pub pyramid: Vec<Columns<Floats>>,
    #[serde(with = "bytes_as_octets")]
    pub letters: Vec<u8>,
    #[serde(with = "directions_as_octets")]
    pub moves: Vec<Direction>,
    pub facts: Facts,
    pub notes: Vec<Note>,
    /// The bars that a note is about, in order, each with the note's number.
    pub noted: Vec<(u32, u32)>,
    pub has_breaks: bool,
    pub is_resampled: bool,
    /// The jumps that only the user can tell from a crash, each with the open after it.
    pub jumps: Vec<(Split, f64)>,
}

impl ChartData {
    pub fn of(analysis: &Analysis, is_the_files_own: bool) -> Self {
        let (series, source) = (&analysis.series, &analysis.source);
        // A skipped row is marked on the bar after it.
        let bar_at = |&time: &f64| {
            let own = source.series.time.partition_point(|&stamp| stamp < time).min(source.series.len() - 1);
            analysis.placer.bar_of(own).map(|bar| bar as u32)
        };
        let notes = analysis.notes.iter().zip(0..);
        let mut noted: Vec<(u32, u32)> = notes
            .flat_map(|(note, number)| note.times.iter().filter_map(bar_at).map(move |bar| (bar, number)))
            .collect();
        radsort::sort_by_key(&mut noted, |mark| mark.0);
        noted.dedup();
        Self {
            count: series.len(),
            bars: (!is_the_files_own).then(|| SeriesFloats::of(series)),
            pyramid: pyramid::levels(series).into_iter().map(|level| level.into_map(Floats::from)).collect(),
            letters: analysis.encoded().letters.to_vec(),
            moves: analysis.encoded().moves.to_vec(),
            facts: Facts::of(series, analysis.encoded().letters),
            notes: analysis.notes.clone(),
            noted,
            has_breaks: !analysis.breaks.0.is_empty(),
            is_resampled: !analysis.placer.periods.is_empty(),
            jumps: analysis.jumps.iter().map(|(split, _)| (*split, source.series.open[split.bar as usize])).collect(),
        }
    }

    /// Parts with the letters and moves of this many bars each. The first has everything else too.
    fn into_parts(mut self, bars: usize) -> Vec<Self> {
        // From the end, so that nothing is copied twice.
        let starts = (bars..self.letters.len()).step_by(bars).rev();
        let cut = |start| Self {
            letters: self.letters.split_off(start),
            moves: self.moves.split_off(start),
            ..Self::default()
        };
        let mut parts: Vec<Self> = starts.map(cut).collect();
        parts.push(self);
        parts.reverse();
        parts
    }
}

impl Job for Bars {
    type Output = ChartData;

    const ROLE: Role = Role::Input;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        Some(Self { symbol: state.symbol()?.id, subject: state.subject()? })
    }

    async fn run(self, context: &Context) -> Result<ChartData, JobError> {
        let analysis = context.analysis(&self.subject)?;
        let is_the_files_own = Rc::ptr_eq(&analysis.series, &context.source(&self.subject.parts[0].0)?.series);
        let mut parts = ChartData::of(&analysis, is_the_files_own).into_parts(BARS_AT_ONCE);
        let last = parts.pop().expect("there is a first part");
        parts.into_iter().for_each(|part| context.send_part::<Self>(part));
        Ok(last)
    }

    fn append(parts: &mut ChartData, next: ChartData) {
        // Growing step by step would copy them again, and leave gaps in a memory that never shrinks.
        let missing = parts.count - parts.letters.len();
        parts.letters.reserve_exact(missing);
        parts.moves.reserve_exact(missing);
        parts.letters.extend_from_slice(&next.letters);
        parts.moves.extend_from_slice(&next.moves);
    }

    /// The old chart stays until the new one is there, so the state keeps it and not the slot.
    fn finished(self, result: Result<ChartData, JobError>, state: &mut State) -> Option<Result<ChartData, JobError>> {
        state.show(result).err().map(Err)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_and_moves_come_back_whole_from_parts_of_any_length() {
        let (letters, moves) = (b"abcdef".to_vec(), [1, -1, 0, 0, 1].map(Direction::from_sign).to_vec());
        for bars in 1..=letters.len() {
            let data = ChartData { count: 6, letters: letters.clone(), moves: moves.clone(), ..ChartData::default() };
            let mut parts = data.into_parts(bars);
            assert_eq!(parts.len(), letters.len().div_ceil(bars));
            let mut whole = parts.remove(0);
            parts.into_iter().for_each(|next| Bars::append(&mut whole, next));
            assert_eq!((&whole.letters, &whole.moves), (&letters, &moves));
        }
    }
}
