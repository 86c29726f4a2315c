//! Today's list.

use rustc_hash::FxHashMap;

use super::Pooled;
use super::prelude::*;
use crate::analysis::preferences::SavedSetup;
use crate::analysis::scan::Now;
use crate::analysis::setup::SetupRequest;
use crate::analysis::today;
use crate::app::market::SetupInputs;
use crate::app::workspace::SymbolId;
use crate::app::{OpenSymbol, Scope};
use crate::settings::Tab;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Today {
    pooled: Pooled,
    /// With the saved setups that can be tested here, if there are any.
    setups: Option<(SetupInputs, Vec<(SavedSetup, SetupRequest)>)>,
    /// For each symbol that has new bars, the time of its older file's last bar.
    seen_until: Vec<(SymbolId, f64)>,
    now: Now,
}

#[derive(Serialize, Deserialize)]
pub struct TodaysList {
    /// The id of each of its symbols.
    pub ids: Rc<[SymbolId]>,
    pub today: today::Today,
}

/// Only for the symbols that were extended on the latest day on which any was.
fn seen_until(state: &State) -> Vec<(SymbolId, f64)> {
    let days: FxHashMap<_, _> = state.workspace.contents.files.iter().map(|file| (file.id, file.day)).collect();
    let extension = |symbol: &OpenSymbol| {
        let (newest, file) = symbol.ends().zip(&symbol.files).max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((symbol.id, symbol.ends().filter(|&end| end < newest).reduce(f64::max)?, days.get(file)))
    };
    let extended = state.open.symbols.iter().filter(|symbol| symbol.parts.len() > 1).filter_map(extension);
    let latest = extended.clone().filter_map(|(.., day)| day).max();
    extended.filter(|(.., day)| *day == latest).map(|(id, seen, _)| (id, seen)).collect()
}

impl Today {
    pub(super) fn for_state(state: &State) -> Self {
        let request = |saved: SavedSetup| (saved, state.setup_request(saved.setup, Scope::All));
        let setups: Vec<_> = state.followed_setups().into_iter().map(request).collect();
        Self {
            pooled: Pooled::for_state(state),
            setups: (!setups.is_empty()).then(|| (state.setup_inputs(Scope::All), setups)),
            seen_until: seen_until(state),
            now: state.open.read_at,
        }
    }

    pub(super) async fn list(&self, context: &Context) -> Result<TodaysList, JobError> {
        let (pooled, (open, ids)) = (self.pooled.patterns(context).await, self.pooled.market.load(context).await);
        let seen_until: FxHashMap<_, _> = self.seen_until.iter().copied().collect();
        let mut today = today::Today::new(&open, ids.iter().map(|id| seen_until.get(id).copied()), self.now);
        today.add_patterns(&open, &pooled.patterns, self.pooled.params.horizon, self.pooled.params.trend_filter).await;
        if let Some((inputs, setups)) = &self.setups {
            let (tester, _) = inputs.load(context).await?;
            for (done, (saved, request)) in setups.iter().enumerate() {
                today.add_setup(&tester, saved, request, &context.progress.part(done, setups.len())).await;
            }
        }
        today.sort();
        Ok(TodaysList { ids, today })
    }
}

impl Job for Today {
    type Output = TodaysList;

    const ROLE: Role = Role::Report;
    const OUTLASTS_RELOAD: bool = true;

    /// From the chart on, so that the list from before a reload comes with the first panels.
    fn wanted(state: &State, _: usize) -> Option<Self> {
        state.subject_after(Mark::ChartDrawn).filter(|_| state.shows(Tab::Symbols))?;
        Some(Self::for_state(state))
    }

    async fn run(self, context: &Context) -> Result<TodaysList, JobError> {
        self.list(context).await
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.pooled.has_topic_of(&older.pooled)
    }
}
