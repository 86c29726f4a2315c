//! The verdicts on the mined and classic patterns over all symbols.

use super::prelude::*;
use crate::analysis::params::TradedParams;
use crate::analysis::pooled::TradedPattern;
use crate::app::market::MarketInputs;

/// The page decodes this many in a few milliseconds.
const PATTERNS_AT_ONCE: usize = 1000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Pooled {
    pub(super) market: MarketInputs,
    pub(super) params: TradedParams,
}

#[derive(Serialize, Deserialize)]
pub struct PooledPatterns {
    /// The first time of the test part.
    pub cut: Option<f64>,
    /// The best first.
    pub patterns: Vec<TradedPattern>,
}

impl Pooled {
    pub(super) fn for_state(state: &State) -> Self {
        Self { market: MarketInputs::new(&state.open.symbols, state), params: (&state.settings).into() }
    }

    /// Kept, so that the report need not work them out again.
    pub(super) async fn patterns(&self, context: &Context) -> Rc<PooledPatterns> {
        let make = async {
            let (open, _) = self.market.load(context).await;
            Rc::new(PooledPatterns {
                cut: open.market.cut_time(),
                patterns: open.patterns(&self.params, &context.progress).await,
            })
        };
        context.memo().get_or(self.clone(), make).await
    }
}

impl Job for Pooled {
    type Output = PooledPatterns;

    const ROLE: Role = Role::Report;

    /// The worker has the bars already, so it can begin while the page lays out the panels and supplies the scanners.
    fn wanted(state: &State, _: usize) -> Option<Self> {
        (state.open.symbols.len() > 1 && !state.awaits(Mark::ChartDrawn)).then(|| Self::for_state(state))
    }

    async fn run(self, context: &Context) -> Result<PooledPatterns, JobError> {
        let PooledPatterns { cut, patterns } = &*self.patterns(context).await;
        for some in patterns.chunks(PATTERNS_AT_ONCE) {
            context.send_part::<Self>(PooledPatterns { cut: *cut, patterns: some.into() });
        }
        Ok(PooledPatterns { cut: *cut, patterns: Vec::new() })
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.market.subjects == older.market.subjects
    }

    fn append(parts: &mut PooledPatterns, next: PooledPatterns) {
        parts.patterns.extend(next.patterns);
    }
}
