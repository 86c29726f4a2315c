//! The verdict on the user's setup, and all about one of its variants.

use super::prelude::*;
use crate::analysis::setup::{FunnelStep, SetupRequest, SetupResult, VariantResult};
use crate::analysis::tester::Tester;
use crate::app::market::SetupInputs;
use crate::app::trying::Scope;
use crate::app::workspace::SymbolId;
use crate::settings::{Setup, Tab};
use crate::setups::summary::Summary;
use crate::setups::trade::Rules;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SetupTest {
    pub(super) inputs: SetupInputs,
    pub(super) request: SetupRequest,
    /// None for the best.
    variant: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct SetupOutcome {
    pub result: Rc<SetupResult>,
    /// The number of the variant that the rest is about.
    pub shown: usize,
    pub funnel: Vec<FunnelStep>,
    pub summary: Summary,
}

impl SetupOutcome {
    pub fn variant(&self) -> &VariantResult {
        &self.result.variants[self.shown]
    }
}

/// A finished test, in the worker.
pub(super) struct Tested {
    pub tester: Rc<Tester>,
    pub ids: Rc<[SymbolId]>,
    pub result: Rc<SetupResult>,
    pub shown: usize,
}

impl Tested {
    /// The shown variant's rules, and its signals in the parts that are uncovered.
    pub async fn signals(&self) -> Result<(Rules, Vec<u32>), JobError> {
        let variants =
            self.tester.variants(&self.result.setup).map_err(|error| JobError::of_setup(&error, &self.result.setup))?;
        let signals = self.tester.signals(&variants, self.shown).await;
        Ok((variants.get(self.shown).1, self.tester.market().within_parts(signals, self.result.uses_test_part)))
    }
}

impl SetupTest {
    pub(super) fn new(setup: Setup, scope: Scope, state: &State) -> Self {
        Self {
            inputs: state.setup_inputs(scope),
            request: state.setup_request(setup, scope),
            variant: state.place().variant,
        }
    }

    /// The test that the Setups tab shows.
    pub(super) fn shown(state: &State) -> Option<Self> {
        state.subject_after(Mark::ChartDrawn).filter(|_| state.shows(Tab::Setups))?;
        Some(Self::new(state.tested_setup()?, Scope::Chosen, state))
    }

    /// That test, once its result is there. The jobs that add to it wait for that, so that *Stop* stops them too.
    pub(super) fn finished_in(state: &State) -> Option<Self> {
        Self::shown(state).filter(|_| state.jobs.output::<Self>().is_some())
    }

    pub(super) async fn test(&self, context: &Context) -> Result<Tested, JobError> {
        let (tester, ids) = self.inputs.load(context).await?;
        let result = tester
            .test(&self.request, &context.progress)
            .await
            .map_err(|error| JobError::of_setup(&error, &self.request.setup))?;
        let shown = self.variant.filter(|&number| number < result.variants.len()).unwrap_or(result.best);
        Ok(Tested { tester, ids, result, shown })
    }
}

impl Job for SetupTest {
    type Output = SetupOutcome;

    const ROLE: Role = Role::Report;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        Self::shown(state)
    }

    async fn run(self, context: &Context) -> Result<SetupOutcome, JobError> {
        let Tested { tester, result, shown, .. } = self.test(context).await?;
        let described = tester.describe(&self.request, shown).await;
        let (funnel, summary) = described.map_err(|error| JobError::of_setup(&error, &self.request.setup))?;
        Ok(SetupOutcome { result, shown, funnel, summary })
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.inputs.market.subjects == older.inputs.market.subjects
    }
}
