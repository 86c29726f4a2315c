//! What jobs are given to work on: a symbol's bars, the headlines and ratings, and the SVMs' finished runs.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::job::JobError;
use super::transport::{Floats, HeldRef, Packed, SeriesFloats};
use crate::analysis::preferences::Preferences;
use crate::analysis::slow_runs::SlowRuns;
use crate::analysis::{Analysis, ArticlesAndRatings, Preprocessing};
use crate::dated::{Dated, DatedFile};
use crate::experts::Rating;
use crate::import::{About, Source};
use crate::join::Closes;
use crate::news::Article;
use crate::series::Series;
use crate::series::time::Offsets;

/// One symbol of one file, as the page holds it.
#[derive(Serialize, Deserialize)]
pub struct Prices {
    pub about: About,
    pub columns: SeriesFloats,
    offsets: Offsets,
    factors: Floats,
    spacing: f64,
}

impl Prices {
    pub fn of(source: &Source) -> Self {
        Self {
            about: source.about.clone(),
            columns: SeriesFloats::of(&source.series),
            offsets: source.series.offsets().clone(),
            factors: source.factors.clone().into(),
            spacing: source.series.spacing(),
        }
    }

    pub fn into_source(self) -> Option<Source> {
        let series = Series::new(self.columns.into_vecs(), self.offsets).ok()?;
        Some(Source { about: self.about, series: Rc::new(series), factors: self.factors.into_vec() })
    }
}

impl Closes for Prices {
    fn count(&self) -> usize {
        self.columns.time.0.count()
    }

    fn time(&self, bar: usize) -> f64 {
        self.columns.time.0.at(bar)
    }

    fn offset(&self, bar: usize) -> Option<i16> {
        self.offsets.at(bar)
    }

    fn close(&self, bar: usize) -> f64 {
        self.columns.close.0.at(bar)
    }

    fn spacing(&self) -> f64 {
        self.spacing
    }
}

/// Which bars to analyse.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub name: String,
    /// The files to join, each with the number that its prices are multiplied by.
    pub parts: Vec<(HeldRef<Prices>, f64)>,
    pub preprocessing: Preprocessing,
}

/// The open headlines and ratings, with the user's term list, weights and grades.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct NewsFiles {
    pub articles: Vec<Packed<DatedFile<Article>>>,
    pub ratings: Vec<Packed<DatedFile<Rating>>>,
    pub preferences: Preferences,
}

impl NewsFiles {
    pub fn unpack(self, revision: u32) -> ArticlesAndRatings {
        let articles = Dated::merged(self.articles.iter().map(Packed::unpack));
        let ratings = Dated::merged(self.ratings.iter().map(Packed::unpack));
        ArticlesAndRatings::new(revision, articles, ratings, self.preferences)
    }
}

/// All that a symbol's forecasts depend on besides settings.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct ForecastInputs {
    pub subject: Rc<Subject>,
    pub news: HeldRef<NewsFiles>,
    /// The SVMs' runs, which other workers made.
    pub slow_runs: Vec<Packed<SlowRuns>>,
}

impl ForecastInputs {
    pub fn analysis(&self, context: &Context) -> Result<Rc<Analysis>, JobError> {
        let analysis = context.analysis(&self.subject)?;
        analysis.set_articles_and_ratings(context.articles_and_ratings(&self.news)?);
        analysis.set_slow_runs(self.slow_runs.iter().map(Packed::unpack).collect());
        Ok(analysis)
    }
}
