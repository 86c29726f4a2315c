//! How many signals each condition of the setup that is being built leaves.

use super::prelude::*;
use crate::app::market::SetupInputs;
use crate::app::trying::Scope;
use crate::settings::{Setup, Tab};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Funnel {
    inputs: SetupInputs,
    setup: Setup,
}

impl Job for Funnel {
    type Output = Vec<usize>;

    const ROLE: Role = Role::Background;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        state.subject_after(Mark::ChartDrawn).filter(|_| state.view.tab == Tab::Setups)?;
        let setup = Setup { text: state.draft().text, ..Setup::default() };
        state.checked(&state.draft()).is_ok().then(|| Self { inputs: state.setup_inputs(Scope::Chosen), setup })
    }

    async fn run(self, context: &Context) -> Result<Vec<usize>, JobError> {
        let (tester, _) = self.inputs.load(context).await?;
        tester.signal_counts(&self.setup).await.map_err(|error| JobError::of_setup(&error, &self.setup))
    }
}
