//! The news forecasters: the sign of the recent articles' votes, by a term list or by terms that were learned.

use super::{
    Call, CallParams, Description, Fit, Fitting, Forecaster, ForecasterId, History, Model, ModelSummary, Needs,
    Refusal, fitted,
};
use crate::news::EffectRule;
use crate::news::learned::Learned;
use crate::news::stories::Story;
use crate::series::Direction;
use crate::settings::params;
use crate::words::{counted, significant};

const TERMS_SHOWN: usize = 12;

params! {
    NewsParams: From<CallParams> { news_lookback: u32, news_horizon: u32, news_threshold: f64, rating_horizon: u32 }
}

pub struct News {
    pub is_learned: bool,
}

impl Forecaster for News {
    type Params = NewsParams;

    fn describe(&self) -> Description {
        if self.is_learned {
            Description {
                id: ForecasterId::NewsLearned,
                name: "News, learned terms",
                rule: "The latest headlines vote, by the words and sources that came before large moves in the fitted bars.",
            }
        } else {
            Description {
                id: ForecasterId::News,
                name: "News, term list",
                rule: "The latest headlines vote, by their positive and negative terms. With no votes it makes no call.",
            }
        }
    }

    fn needs(&self, params: NewsParams) -> Needs {
        Needs::News { rating_horizon: params.rating_horizon }
    }

    fn fit<'a>(&'a self, fitting: &'a Fitting<'_>, params: NewsParams) -> Fit<'a> {
        Box::pin(async move {
            let rule = EffectRule { horizon: params.news_horizon, threshold: params.news_threshold };
            let learned = self
                .is_learned
                .then(|| Learned::from(fitting.history.news, fitting.history.bars.close, fitting.history.breaks, rule));
            fitted(Votes { lookback: params.news_lookback as usize, learned })
        })
    }
}

struct Votes {
    lookback: usize,
    learned: Option<Learned>,
}

impl Votes {
    /// The stories that stand at the last close, each with its vote.
    fn standing<'a>(&'a self, history: &'a History<'_>) -> impl Iterator<Item = (&'a Story, f64)> {
        let recent = history.news.iter().rev().take_while(|story| story.bar + self.lookback > history.last());
        recent.map(|story| (story, self.learned.as_ref().map_or(story.vote, |learned| learned.vote(story))))
    }
}

impl Model for Votes {
    fn call(&mut self, history: &History<'_>) -> Result<Call, Refusal> {
        let sum: f64 = self.standing(history).map(|(_, vote)| vote).sum();
        Ok(if sum.abs() < 1e-12 { Call::plain(Direction::Flat) } else { Call::by_sign(sum) })
    }

    fn reason(&mut self, history: &History<'_>) -> String {
        let votes: Vec<_> = self.standing(history).filter(|(_, vote)| *vote != 0.0).collect();
        let Some((story, vote)) = votes.iter().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) else {
            return "No headline votes at this close.".into();
        };
        let source = if story.source.is_empty() { String::new() } else { format!(", from {}", story.source) };
        format!(
            "{}, adding up to {}. The strongest is {}{source}.",
            counted(votes.len(), "headline vote"),
            significant(votes.iter().map(|(_, vote)| vote).sum()),
            significant(*vote)
        )
    }

    fn summary(&self) -> Option<ModelSummary> {
        let terms = self.learned.as_ref()?.terms();
        let text = format!(
            "It learned {}. The figure is how many standard errors a word's effects lay from the usual; among thousands of words, some get there by luck.",
            counted(terms.len(), "word")
        );
        Some(ModelSummary { text, figures: terms.into_iter().take(TERMS_SHOWN).collect(), curve: None })
    }
}
