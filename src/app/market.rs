//! What the jobs that look across symbols are given, and what they share in the worker.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::columns::{ColumnSource, column_values};
use super::context::Context;
use super::inputs::{NewsFiles, Subject};
use super::job::JobError;
use super::transport::HeldRef;
use super::workspace::SymbolId;
use super::{OpenSymbol, State};
use crate::analysis::open_market::OpenMarket;
use crate::analysis::params::SignalParams;
use crate::analysis::tester::Tester;
use crate::task::yield_now;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct MarketInputs {
    pub subjects: Vec<(SymbolId, Rc<Subject>)>,
    train: f64,
}

/// A market, with the id of each of its symbols. One that cannot be analysed is left out, and the scanner says why.
pub type LoadedMarket = (Rc<OpenMarket>, Rc<[SymbolId]>);

impl MarketInputs {
    pub fn new(symbols: &[OpenSymbol], state: &State) -> Self {
        Self {
            subjects: symbols.iter().map(|symbol| (symbol.id, symbol.subject.clone())).collect(),
            train: state.settings.train,
        }
    }

    pub async fn load(&self, context: &Context) -> LoadedMarket {
        let make = async {
            let (mut analyses, mut ids) = (Vec::new(), Vec::new());
            for (id, subject) in &self.subjects {
                if let Ok(analysis) = context.analysis_of_any(subject) {
                    analyses.push(analysis);
                    ids.push(*id);
                }
                yield_now().await;
            }
            (Rc::new(OpenMarket::new(analyses, self.train).await), ids.into())
        };
        context.memo().get_or(self.clone(), make).await
    }
}

/// All that a setup's signals can depend on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct SetupInputs {
    pub market: MarketInputs,
    pub news: HeldRef<NewsFiles>,
    /// Those that any try names.
    pub columns: Vec<(String, Vec<ColumnSource>)>,
    pub params: SignalParams,
}

impl SetupInputs {
    pub async fn load(&self, context: &Context) -> Result<(Rc<Tester>, Rc<[SymbolId]>), JobError> {
        let make = async {
            let ((open, ids), news) = (self.market.load(context).await, context.articles_and_ratings(&self.news)?);
            open.analyses.iter().for_each(|analysis| analysis.set_articles_and_ratings(news.clone()));
            let symbols: Vec<_> = ids.iter().copied().zip(open.analyses.iter().map(|analysis| &**analysis)).collect();
            let mut columns = Vec::new();
            for (name, sources) in &self.columns {
                columns.push((name.clone(), Rc::new(column_values(sources, &symbols, context).await?)));
            }
            Ok((Rc::new(Tester::new(open.clone(), self.params, columns)), ids.clone()))
        };
        context.memo().get_or(self.clone(), make).await
    }
}
