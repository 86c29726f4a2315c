//! The indicators' lines.

use super::prelude::*;
use crate::analysis::lines::Indicator;
use crate::app::transport::Floats;
use crate::task::yield_now;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    subject: Rc<Subject>,
    indicators: Vec<Indicator>,
}

impl Job for Lines {
    type Output = Vec<(Indicator, Vec<Floats>)>;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let indicators = Some(Indicator::shown_in(&state.view)).filter(|shown| !shown.is_empty())?;
        Some(Self { subject: state.subject()?, indicators })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let (analysis, mut lines) = (context.analysis(&self.subject)?, Vec::new());
        for indicator in self.indicators {
            lines.push((indicator, analysis.lines(indicator).into_iter().map(Floats::from).collect()));
            yield_now().await;
        }
        Ok(lines)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.subject == older.subject
    }
}
