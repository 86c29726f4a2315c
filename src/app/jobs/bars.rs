//! The bars on the chart.

use super::prelude::*;
use crate::analysis::Analysis;
use crate::app::transport::{Floats, Octets, SeriesFloats};
use crate::app::workspace::SymbolId;
use crate::chart::bars::Facts;
use crate::import::{Note, Split};
use crate::series::{Columns, pyramid};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Bars {
    /// The chart says whose bars it has, and a join can give one symbol just the name and bars of another.
    symbol: SymbolId,
    subject: Rc<Subject>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ChartData {
    /// None if they are the one file's own, which the page has already.
    pub bars: Option<SeriesFloats>,
    pub pyramid: Vec<Columns<Floats>>,
    pub letters: Octets,
    /// Each direction's sign, as a byte.
    pub moves: Octets,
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
            bars: (!is_the_files_own).then(|| SeriesFloats::of(series)),
            pyramid: pyramid::levels(series).into_iter().map(|level| level.into_map(Floats::from)).collect(),
            letters: analysis.encoded().letters.to_vec().into(),
            moves: Octets::of_directions(analysis.encoded().moves),
            facts: Facts::of(series, analysis.encoded().letters),
            notes: analysis.notes.clone(),
            noted,
            has_breaks: !analysis.breaks.0.is_empty(),
            is_resampled: !analysis.placer.periods.is_empty(),
            jumps: analysis.jumps.iter().map(|(split, _)| (*split, source.series.open[split.bar as usize])).collect(),
        }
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
        Ok(ChartData::of(&analysis, is_the_files_own))
    }

    /// The old chart stays until the new one is there, so the state keeps it and not the slot.
    fn finished(self, result: Result<ChartData, JobError>, state: &mut State) -> Option<Result<ChartData, JobError>> {
        state.show(result).err().map(Err)
    }
}
