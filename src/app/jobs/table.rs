//! The pattern table.

use super::prelude::*;
use crate::analysis::params::TableParams;
use crate::analysis::table::{PatternTable, Row};

/// The page decodes this many in a few milliseconds.
const ROWS_AT_ONCE: usize = 5000;
/// The table of fewer bars could come before the chart has been painted, and delay that.
const LONG_BARS: usize = 100_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    subject: Rc<Subject>,
    params: TableParams,
}

impl Job for Table {
    type Output = PatternTable;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        // The worker may start on a long series while the page paints it.
        let can_start = !state.awaits(Mark::ChartDrawn) || (state.is_chart_current() && state.bar_count() > LONG_BARS);
        Some(Self { subject: state.subject().filter(|_| can_start)?, params: (&state.settings).into() })
    }

    async fn run(self, context: &Context) -> Result<PatternTable, JobError> {
        let table = context.analysis(&self.subject)?.table(&self.params).await?;
        Ok(send_rows(table, |part| context.send_part::<Self>(part)))
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.subject == older.subject
    }

    fn append(parts: &mut PatternTable, next: PatternTable) {
        parts.rows.extend(next.rows);
        parts.findings.extend(next.findings);
    }
}

/// Sends a long table's rows ahead in parts, and returns the rest of it.
pub(super) fn send_rows(mut table: PatternTable, send: impl Fn(PatternTable)) -> PatternTable {
    if table.rows.len() > ROWS_AT_ONCE {
        let rows = std::mem::take(&mut table.rows);
        let part = |rows: &[Row]| PatternTable { rows: rows.into(), findings: Vec::new(), ..table };
        rows.chunks(ROWS_AT_ONCE).map(part).for_each(send);
    }
    table
}
