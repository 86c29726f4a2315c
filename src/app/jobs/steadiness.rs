//! Which ranking lasts, over all open symbols.

use super::prelude::*;
use crate::analysis::compare;
use crate::analysis::params::SteadinessParams;
use crate::settings::Tab;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Steadiness {
    subjects: Vec<Rc<Subject>>,
    params: SteadinessParams,
}

#[derive(Default, Serialize, Deserialize)]
pub struct PooledSteadiness {
    pub sum: compare::Steadiness,
    /// The symbols in which weighted PACC keeps fewer records than PACC, as many, and more.
    pub symbols: [u32; 3],
}

impl Job for Steadiness {
    type Output = PooledSteadiness;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let subjects = state.open.symbols.iter().map(|symbol| symbol.subject.clone());
        (state.is_over_all_symbols() && state.shows(Tab::Compare))
            .then(|| Self { subjects: subjects.collect(), params: (&state.settings).into() })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let mut pooled = PooledSteadiness::default();
        for (place, subject) in self.subjects.iter().enumerate() {
            context.progress.reach(place as f64 / self.subjects.len() as f64).await;
            // The scanner says why a symbol cannot be analysed.
            let Ok(analysis) = context.analysis_of_any(subject) else { continue };
            let Ok(own) = analysis.steadiness(&self.params).await else { continue };
            let [pacc, weighted] = own.of_rivals();
            pooled.symbols[(weighted.cmp(&pacc) as i8 + 1) as usize] += 1;
            pooled.sum.add(own);
        }
        Ok(pooled)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.subjects == older.subjects
    }
}
