//! Signs that a table was misread, once its bars are in order.

use super::scan::Scanned;
use crate::import::notes::NoteKind;
use crate::note::Repair;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anomaly {
    Impossible {
        count: usize,
        rows: usize,
    },
    Duplicates {
        count: usize,
        rows: usize,
    },
    /// Closes lie near the open before them, instead of opens near the close before them.
    OpenAndCloseSwapped,
}

/// Whether too many rows are faulty to repair them without asking: over three and over a tenth of all, or most of a
/// tiny file.
pub fn is_many(count: usize, rows: usize) -> bool {
    (count > 3 && count * 10 > rows) || (count > 1 && count * 2 > rows)
}

pub fn find_anomaly(scanned: &Scanned, is_named: bool) -> Option<Anomaly> {
    let total = |kind| scanned.symbols.iter().map(|symbol| symbol.notes.count(kind)).sum::<usize>();
    let bars: usize = scanned.symbols.iter().map(|symbol| symbol.columns.len()).sum();
    let duplicates = total(NoteKind::Repair { repair: Repair::Duplicate, is_undone: false });
    let contradictions: usize = scanned.symbols.iter().map(|symbol| symbol.contradictions).sum();
    if is_many(duplicates, bars + duplicates) {
        Some(Anomaly::Duplicates { count: duplicates, rows: bars + duplicates })
    } else if is_many(contradictions, bars) {
        Some(Anomaly::Impossible { count: contradictions, rows: bars })
    } else {
        looks_swapped(scanned, is_named).then_some(Anomaly::OpenAndCloseSwapped)
    }
}

/// An open usually lies near the previous close. Each pair of neighbouring bars votes on whether swapping the two
/// columns fits that better. Overruling a header takes a larger majority than deciding without one.
fn looks_swapped(scanned: &Scanned, is_named: bool) -> bool {
    let (mut for_swap, mut against) = (0.0, 0.0);
    for columns in scanned.symbols.iter().map(|symbol| &symbol.columns) {
        for index in (1..columns.len()).step_by(columns.len() / 5000 + 1) {
            let as_read = (columns.open[index] - columns.close[index - 1]).abs();
            let swapped = (columns.close[index] - columns.open[index - 1]).abs();
            for_swap += f64::from(swapped < as_read);
            against += f64::from(swapped > as_read);
        }
    }
    let lead = (for_swap - against) / f64::sqrt(for_swap + against);
    if is_named { lead > 3.0 && for_swap > 2.0 * against } else { lead > 1.5 }
}
