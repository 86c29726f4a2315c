//! Browsers compile wasm as it first runs, so an idle worker runs through a small file before a real one comes. The
//! page rehearses opening the result.

use super::bars::ChartData;
use super::prelude::*;
use crate::analysis::{Analysis, Preprocessing};
use crate::app::reading::{ReadFile, read_file};
use crate::app::{Phase, rehearsal};
use crate::import::{Allowance, ImportOptions};
use crate::series::synthetic;
use crate::settings::Settings;

/// A browser optimises a function only after it has run for a while, and then only its later calls.
const ROUNDS: usize = 3;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WarmUp;

#[derive(Serialize, Deserialize)]
pub struct OpenedSample {
    pub(in crate::app) read: ReadFile,
    pub(in crate::app) chart: ChartData,
}

impl Job for WarmUp {
    type Output = Option<OpenedSample>;

    const ROLE: Role = Role::Background;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        // While stored files are being fetched, this also gets the worker started.
        let is_idle = state.open.symbols.is_empty() && state.opening.is_none() && state.phase() != Phase::Question;
        (is_idle && !state.screen.is_absent).then_some(Self)
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let (file, bytes) = (rehearsal::file(), Rc::new(synthetic::sample_csv()));
        let (options, settings) = (ImportOptions::default(), Settings::default());
        for round in 1..=ROUNDS {
            let read = read_file(&file, bytes.clone(), &options, &mut Allowance::default(), &context.progress).await;
            let Some((source, read)) = read.ok().and_then(|read| Some((read.imported.sources.first()?.clone(), read)))
            else {
                break;
            };
            let analysis = Analysis::new(Rc::new(source), &Preprocessing::new(&settings))?;
            let chart = ChartData::of(&analysis, true);
            if round == ROUNDS {
                analysis.table(&(&settings).into()).await?;
                return Ok(Some(OpenedSample { read: read.hand_over(context), chart }));
            }
        }
        Ok(None)
    }
}
