//! After the warm-up, a worker that is still idle analyses the same file. A browser optimises only code that has run for
//! a while, and later it would do so on a core that the analysis of a real file needs.

use super::WarmUp;
use super::prelude::*;
use super::warm_up::{analysis_of, read_sample};
use crate::series::synthetic;
use crate::settings::Settings;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct WarmUpAnalysis;

impl Job for WarmUpAnalysis {
    type Output = ();

    const ROLE: Role = Role::Background;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        state.jobs.output::<WarmUp>().map(|_| Self)
    }

    async fn run(self, context: &Context) -> Result<(), JobError> {
        let (file, settings) = (crate::app::rehearsal::file(), &Settings::default());
        let read = read_sample(&file, Rc::new(synthetic::sample_csv()), context).await;
        if let Some(analysis) = read.as_ref().and_then(analysis_of) {
            analysis.forecasts(&settings.into(), &context.progress).await;
            analysis.classic(&settings.into()).await;
        }
        Ok(())
    }
}
