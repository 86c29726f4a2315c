//! The indicators' lines.

use super::prelude::*;
use crate::analysis::lines::Plotted;
use crate::analysis::params::SignalParams;
use crate::app::columns::{ColumnSource, column_values};
use crate::app::inputs::NewsFiles;
use crate::app::transport::{Floats, HeldRef};
use crate::app::workspace::SymbolId;
use crate::task::yield_now;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Lines {
    symbol: SymbolId,
    subject: Rc<Subject>,
    texts: Vec<String>,
    news: HeldRef<NewsFiles>,
    columns: Vec<(String, Vec<ColumnSource>)>,
    params: SignalParams,
}

impl Job for Lines {
    /// For each text, its lines or what is wrong with it.
    type Output = Vec<Result<Plotted<Floats>, String>>;

    const ROLE: Role = Role::Extra;

    fn wanted(state: &State, _: usize) -> Option<Self> {
        let texts = Some(state.view.plotted()).filter(|texts| !texts.is_empty())?;
        Some(Self {
            symbol: state.symbol()?.id,
            subject: state.subject()?,
            news: state.open.news.reference(),
            columns: state
                .columns_named_in(&texts.iter().map(String::as_str).collect::<Vec<_>>(), state.shown_symbols()),
            params: (&state.settings).into(),
            texts,
        })
    }

    async fn run(self, context: &Context) -> Result<Self::Output, JobError> {
        let (analysis, mut columns, mut lines) = (context.analysis(&self.subject)?, Vec::new(), Vec::new());
        analysis.set_articles_and_ratings(context.articles_and_ratings(&self.news)?);
        for (name, sources) in self.columns {
            columns.push((name, column_values(&sources, &[(self.symbol, &analysis)], context).await?.remove(0)));
        }
        for text in &self.texts {
            let plotted = analysis.plotted(text, &columns, &self.params).await;
            lines.push(plotted.map(|plotted| plotted.map(Floats::from)).map_err(|error| error.to_string()));
            yield_now().await;
        }
        Ok(lines)
    }

    fn has_topic_of(&self, older: &Self) -> bool {
        self.subject == older.subject
    }
}
