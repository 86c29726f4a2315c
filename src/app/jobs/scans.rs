//! The scanner: every open symbol's line, and its share of the study. The symbols after the first are dealt out to
//! several workers.

use super::prelude::*;
use crate::analysis::made_runs::MadeRuns;
use crate::analysis::params::ScanParams;
use crate::analysis::pools::Pools;
use crate::analysis::scan::{Now, Scan};
use crate::app::OpenSymbol;
use crate::app::inputs::NewsFiles;
use crate::app::transport::{HeldRef, Packed};
use crate::app::workspace::SymbolId;

/// Fewer symbols than this are not worth starting another worker for.
const SYMBOLS_PER_SCANNER: usize = 8;
/// Each part is a message, and hundreds of those would keep the page busy.
const SCANS_AT_ONCE: usize = 8;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Scans {
    subjects: Vec<(SymbolId, Rc<Subject>)>,
    news: HeldRef<NewsFiles>,
    params: ScanParams,
    now: Now,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Scanned {
    pub scans: Vec<(SymbolId, Result<Scan, JobError>)>,
    /// In the same order, so that neither the report nor showing a symbol has to test them again.
    runs: Vec<Option<Packed<MadeRuns>>>,
    /// Once all are scanned.
    pub pools: Option<Packed<Pools>>,
}

impl Scans {
    pub(super) fn of<'a>(symbols: impl Iterator<Item = &'a OpenSymbol>, state: &State) -> Self {
        Self {
            subjects: symbols.map(|symbol| (symbol.id, symbol.subject.clone())).collect(),
            news: state.open.news.reference(),
            params: (&state.settings).into(),
            now: state.open.read_at,
        }
    }

    /// How many workers share the symbols after the first.
    pub fn count(state: &State) -> usize {
        let others = if state.screen.is_absent { 0 } else { state.open.symbols.len().saturating_sub(1) };
        others.div_ceil(SYMBOLS_PER_SCANNER).min(state.platform.cores().clamp(1, Self::SLOTS))
    }

    /// The runs of the open symbol at this place, if another worker has made them and has finished.
    pub(super) fn runs(state: &State, place: usize) -> Option<Packed<MadeRuns>> {
        let (count, dealt) = (Some(Self::count(state)).filter(|&count| count > 0)?, place.checked_sub(1)?);
        let scanned = state.jobs.output_at::<Self>(dealt % count)?;
        let is_its_own = scanned.scans.get(dealt / count)?.0 == state.open.symbols.get(place)?.id;
        scanned.runs.get(dealt / count).filter(|_| is_its_own)?.clone()
    }

    pub(super) fn runs_of_shown(state: &State) -> Option<Packed<MadeRuns>> {
        let shown = state.symbol()?.id;
        Self::runs(state, state.open.symbols.iter().position(|symbol| symbol.id == shown)?)
    }
}

impl Job for Scans {
    type Output = Scanned;

    const ROLE: Role = Role::Report;
    const SLOTS: usize = 4;

    fn wanted(state: &State, slot: usize) -> Option<Self> {
        let count = Some(Self::count(state)).filter(|&count| slot < count && !state.awaits(Mark::ChartDrawn))?;
        Some(Self::of(state.open.symbols.iter().skip(1 + slot).step_by(count), state))
    }

    async fn run(self, context: &Context) -> Result<Scanned, JobError> {
        let (news, mut pools) = (context.articles_and_ratings(&self.news)?, Pools::default());
        let mut scanned = Scanned::default();
        for (place, (id, subject)) in self.subjects.iter().enumerate() {
            let progress = context.progress.part(place, self.subjects.len());
            let scan = async {
                let analysis = context.analysis_of_any(subject)?;
                analysis.set_articles_and_ratings(news.clone());
                analysis.pool(&mut pools, &self.params.calls, &progress).await;
                let scan = analysis.scan(self.now, &self.params, &progress).await;
                Ok((scan, Packed::new(&analysis.made_runs(&self.params.calls))))
            };
            let result: Result<_, JobError> = scan.await;
            scanned.runs.push(result.as_ref().ok().map(|(_, runs)| runs.clone()));
            scanned.scans.push((*id, result.map(|(scan, _)| scan)));
            if place < SCANS_AT_ONCE || scanned.scans.len() == SCANS_AT_ONCE {
                context.send_part::<Self>(std::mem::take(&mut scanned));
            }
        }
        Ok(Scanned { pools: Some(Packed::new(&pools)), ..scanned })
    }

    fn append(parts: &mut Scanned, next: Scanned) {
        parts.scans.extend(next.scans);
        parts.runs.extend(next.runs);
        parts.pools = next.pools;
    }
}
