//! What the importer left out or changed, grouped by cause.

pub use crate::note::Note;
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
    ZeroPrices,
    Duplicate,
    Widened,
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
            Self::ZeroPrices => format!("Skipped {rows} with prices of zero, as when trading is suspended"),
            Self::Duplicate => format!("Skipped {rows} with a duplicate time, keeping the later row in the file"),
            Self::Widened => format!("Widened the range of {bars} whose open or close lay outside the high and low"),
            Self::RepeatedHour => format!("Kept {bars} of the hour that repeats when summer time ends"),
            Self::BadVolume => format!("Kept {bars} without the volume, which is negative or not a number"),
        }
    }
}

/// For each kind of note, how many lines it concerns and the first of those lines.
#[derive(Clone, Default)]
pub struct NoteCollector(Vec<(NoteKind, usize, Vec<u32>)>);

impl NoteCollector {
    pub fn add(&mut self, kind: NoteKind, line: u32) {
        let index = self.0.iter().position(|group| group.0 == kind).unwrap_or_else(|| {
            self.0.push((kind, 0, Vec::new()));
            self.0.len() - 1
        });
        let (_, count, lines) = &mut self.0[index];
        *count += 1;
        if lines.len() < MOST_LINES_KEPT {
            lines.push(line);
        }
    }

    pub fn count(&self, kind: NoteKind) -> usize {
        self.0.iter().find(|group| group.0 == kind).map_or(0, |group| group.1)
    }

    pub fn to_notes(&self) -> impl Iterator<Item = Note> {
        self.0.iter().map(|(kind, count, lines)| {
            let mut lines = lines.clone();
            lines.sort_unstable();
            let text = format!("{}: {}.", kind.describe(*count), line_list(&lines, *count));
            Note { line: lines.first().copied(), text, lines }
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
