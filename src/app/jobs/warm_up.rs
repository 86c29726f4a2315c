//! Browsers compile wasm as it first runs, so an idle worker runs through a small file before a real one comes, and
//! the page rehearses opening it.

use super::prelude::*;
use crate::analysis::{Analysis, Preprocessing};
use crate::app::reading::{ReadFile, read_file};
use crate::app::{Phase, rehearsal};
use crate::chart::bars::Facts;
use crate::import::{Allowance, ImportOptions, Input, import};
use crate::series::{pyramid, synthetic};
use crate::settings::Settings;

/// A browser optimises a function only after it has run for a while, and then only its later calls.
const ROUNDS: usize = 3;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WarmUp;

impl Job for WarmUp {
    type Output = Vec<ReadFile>;

    const ROLE: Role = Role::Background;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        // While stored files are being fetched, this also gets the worker started.
        let is_idle = state.open.symbols.is_empty() && state.opening.is_none() && state.phase() != Phase::Question;
        (is_idle && !state.screen.is_absent).then_some(Self)
    }

    async fn run(self, context: &Context) -> Result<Vec<ReadFile>, JobError> {
        let (sample, settings) = (Input::new("", synthetic::sample_csv()), Settings::default());
        for round in 1..=ROUNDS {
            let imported =
                import(&sample, &ImportOptions::default(), &mut Allowance::default(), &context.progress).await;
            for source in imported.into_iter().flat_map(|imported| imported.sources) {
                let analysis = Analysis::new(Rc::new(source), &Preprocessing::new(&settings, &[]))?;
                std::hint::black_box((pyramid::levels(&analysis.series), Facts::of(&analysis.series)));
                if round == ROUNDS {
                    analysis.table(&(&settings).into()).await?;
                }
            }
        }
        let (file, options) = (rehearsal::file(), ImportOptions::default());
        let read = read_file(&file, sample.bytes, &options, &mut Allowance::default(), &context.progress).await;
        Ok(read.into_iter().map(|read| read.hand_over(context)).collect())
    }

    fn finished(
        self,
        result: Result<Vec<ReadFile>, JobError>,
        state: &mut State,
    ) -> Option<Result<Vec<ReadFile>, JobError>> {
        result.map(|read| drop(rehearsal::rehearse(read, state.platform.now()))).err().map(Err)
    }
}
