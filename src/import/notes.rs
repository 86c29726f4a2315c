//! What the importer left out or changed, grouped by cause.

pub use crate::note::Note;
use crate::note::{Repair, Topic};
use crate::words::{counted, grouped};

const MOST_LINES_KEPT: usize = 1000;
const MOST_RUNS_NAMED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoteKind {
    Title,
    Text,
    NoDate,
    NoSymbol,
    Ragged,
    NoPrices,
    BadNumber,
    Repair { repair: Repair, is_undone: bool },
    RepeatedHour,
    BadVolume,
    Blank,
}

impl NoteKind {
    fn describe(self, count: usize) -> String {
        let (lines, rows, bars) = (counted(count, "line"), counted(count, "row"), counted(count, "bar"));
        match self {
            Self::Title => format!("Skipped {lines} of title above the table"),
            Self::Text => format!("Skipped {lines} of text, such as a footer or a repeated header"),
            Self::NoDate => format!("Skipped {rows} with no usable date"),
            Self::NoSymbol => format!("Skipped {rows} with no symbol"),
            Self::Ragged => format!("Skipped {rows} with more or fewer cells than the others"),
            Self::Blank => format!("Skipped {rows} with no headline, firm or grade"),
            Self::NoPrices => format!("Skipped {rows} with prices missing"),
            Self::BadNumber => format!("Skipped {rows} with a price that is not a number"),
            Self::Repair { repair, is_undone: false } => match repair {
                Repair::Zeros => format!("Skipped {rows} with prices of zero, as when trading is suspended"),
                Repair::StrayDate => format!("Skipped {rows} whose date is far out of order, as if mistyped"),
                Repair::Duplicate => {
                    format!("Skipped {rows} with a duplicate time, keeping the one with more volume or else the later")
                }
                Repair::Filler => {
                    format!("Skipped {rows} of filler, flat and with no volume, on days when the market never trades")
                }
                Repair::Unit => format!("Put {rows} in another unit, as pence among pounds, into that of the others"),
                Repair::Wild => format!("Skipped {rows} with a price that is far from those of the bars on both sides"),
                Repair::Widened => {
                    format!("Widened the range of {bars} whose open or close lay outside the high and low")
                }
            },
            Self::Repair { repair, is_undone: true } => {
                let done = match repair {
                    Repair::Zeros => format!("kept {rows} with prices of zero"),
                    Repair::StrayDate => format!("kept {rows} whose date is far out of order"),
                    Repair::Duplicate => format!("skipped {rows} with a duplicate time, keeping the later in the file"),
                    Repair::Filler => format!("kept {rows} of filler on days when the market never trades"),
                    Repair::Unit => format!("left {rows} in another unit"),
                    Repair::Wild => {
                        format!("kept {rows} with a price that is far from those of the bars on both sides")
                    }
                    Repair::Widened => format!("skipped {rows} whose open or close lies outside the high and low"),
                };
                format!("As you chose, {done}")
            }
            Self::RepeatedHour => format!("Kept {bars} of the hour that repeats when summer time ends"),
            Self::BadVolume => format!("Kept {bars} without the volume, which is negative or not a number"),
        }
    }
}

#[derive(Clone)]
struct Group {
    kind: NoteKind,
    count: usize,
    /// Of the first rows only.
    lines: Vec<u32>,
    times: Vec<f64>,
}

#[derive(Clone, Default)]
pub struct NoteCollector(Vec<Group>);

impl NoteCollector {
    pub fn add(&mut self, kind: NoteKind, line: u32) {
        self.add_at(kind, line, f64::NAN);
    }

    /// With the time at which the chart marks it.
    pub fn add_at(&mut self, kind: NoteKind, line: u32, time: f64) {
        let index = self.0.iter().position(|group| group.kind == kind).unwrap_or_else(|| {
            self.0.push(Group { kind, count: 0, lines: Vec::new(), times: Vec::new() });
            self.0.len() - 1
        });
        let group = &mut self.0[index];
        group.count += 1;
        if group.lines.len() < MOST_LINES_KEPT {
            group.lines.push(line);
            group.times.extend(Some(time).filter(|time| time.is_finite()));
        }
    }

    pub fn count(&self, kind: NoteKind) -> usize {
        self.0.iter().find(|group| group.kind == kind).map_or(0, |group| group.count)
    }

    pub fn to_notes(&self) -> impl Iterator<Item = Note> {
        self.0.iter().cloned().map(|Group { kind, count, mut lines, times }| {
            lines.sort_unstable();
            let text = format!("{}: {}.", kind.describe(count), line_list(&lines, count));
            let topic = match kind {
                NoteKind::Repair { repair, is_undone } => Some(Topic::Repair { repair, is_undone, part: 0 }),
                _ => None,
            };
            Note { line: lines.first().copied(), text, lines, times, topic }
        })
    }
}

/// `lines 9, 36–38 and 12 more`.
fn line_list(lines: &[u32], count: usize) -> String {
    let runs: Vec<&[u32]> = lines.chunk_by(|a, b| a + 1 >= *b).take(MOST_RUNS_NAMED).collect();
    let name =
        |run: &&[u32]| if let [first, .., last] = run { format!("{first}–{last}") } else { run[0].to_string() };
    let unnamed = count - runs.iter().map(|run| run.len()).sum::<usize>();
    let more = if unnamed > 0 { format!(" and {} more", grouped(unnamed)) } else { String::new() };
    format!(
        "{} {}{more}",
        if count == 1 { "line" } else { "lines" },
        runs.iter().map(name).collect::<Vec<_>>().join(", ")
    )
}
