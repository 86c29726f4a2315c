//! The articles and ratings that an analysis uses, and their assignment to one symbol's bars.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Analysis;
use super::preferences::{Preferences, SavedWeights};
use crate::dated::Dated;
use crate::experts::Rating;
use crate::experts::analysts::Analysts;
use crate::experts::panel::{Panel, weight};
use crate::news::Article;
use crate::news::lexicon::Lexicon;
use crate::news::stories::{Stories, place};

use crate::names::name_key;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ArticlesAndRatings {
    /// The cache key for the other fields: the caller must change it whenever it changes any of them.
    pub revision: u32,
    pub articles: Dated<Article>,
    pub ratings: Dated<Rating>,
    pub preferences: Preferences,
    #[serde(skip)]
    lexicon: OnceCell<Lexicon>,
}

/// One symbol's ratings and articles, each assigned to a bar.
#[derive(Default)]
pub struct PlacedOnBars {
    pub analysts: Analysts,
    pub news: Stories,
}

impl ArticlesAndRatings {
    pub fn new(revision: u32, articles: Dated<Article>, ratings: Dated<Rating>, preferences: Preferences) -> Self {
        Self { revision, articles, ratings, preferences, lexicon: OnceCell::new() }
    }

    pub fn lexicon(&self) -> &Lexicon {
        self.lexicon.get_or_init(|| Lexicon::new(&self.preferences.terms.clone().unwrap_or_default()))
    }
}

impl Analysis {
    pub fn set_articles_and_ratings(&self, inputs: Rc<ArticlesAndRatings>) {
        self.articles_and_ratings.replace(inputs);
    }

    pub fn articles_and_ratings(&self) -> Rc<ArticlesAndRatings> {
        self.articles_and_ratings.borrow().clone()
    }

    /// Advances the panel to this bar's close: applies the saved weights once their date has passed, and judges the
    /// ratings whose horizon ends here. The analysts must be the panel's first experts.
    pub(super) fn judge_analysts(
        &self,
        panel: &mut Panel,
        analysts: &Analysts,
        saved: Option<&SavedWeights>,
        bar: usize,
    ) {
        let times = &self.series.time;
        if let Some(saved) =
            saved.filter(|saved| times[bar] > saved.as_of && (bar == 0 || times[bar - 1] <= saved.as_of))
        {
            for (exponent, name) in panel.exponents.iter_mut().zip(&analysts.names) {
                *exponent = saved.exponents.get(&name_key(name)).copied().unwrap_or(*exponent);
            }
        }
        panel.judge(analysts.ending(&self.series.close[..=bar], &self.breaks));
    }

    /// For each bar, the sum of the votes that stand at its close.
    pub(super) async fn votes(&self, lookback: u32, rating_horizon: u32) -> Vec<f64> {
        let mut sums = vec![0.0; self.series.len()];
        for story in self.placed(rating_horizon).await.news.on_bars() {
            sums[story.bar..].iter_mut().take(lookback as usize).for_each(|sum| *sum += story.vote);
        }
        // Weighted votes that cancel leave rounding behind.
        sums.into_iter().map(|sum: f64| if sum.abs() < 1e-12 { 0.0 } else { sum }).collect()
    }

    pub(super) async fn placed(&self, rating_horizon: u32) -> Rc<PlacedOnBars> {
        let (inputs, name) = (self.articles_and_ratings(), &self.source.about.name);
        let ArticlesAndRatings { articles, ratings, preferences, .. } = &*inputs;
        let make = async {
            let ratings = ratings.about(name).map(|(_, rating)| rating);
            let analysts = Analysts::place(ratings, &preferences.grades, &self.placer, rating_horizon);
            if articles.rows.is_empty() {
                return Rc::new(PlacedOnBars { analysts, news: Stories::default() });
            }
            let mut news = place(articles.about(name), &self.placer, inputs.lexicon()).await;

            // A source that is a rated expert has the weight that the expert had earned by then.
            let numbers: FxHashMap<String, usize> = analysts.names.iter().map(|name| name_key(name)).zip(0..).collect();
            let (mut panel, mut judged) = (Panel::new(numbers.len()), 0);
            let saved = preferences.starting_weights(name);
            for story in &mut news.stories {
                let closed = (story.bar + 1).min(self.series.len());
                (std::mem::replace(&mut judged, closed)..closed)
                    .for_each(|bar| self.judge_analysts(&mut panel, &analysts, saved, bar));
                let earned = || numbers.get(&name_key(&story.source)).map(|&expert| weight(panel.exponents[expert]));
                let spellings = [&*story.source, &articles.rows[story.article].source];
                let given = spellings.iter().find_map(|&source| preferences.source_weights.get(source));
                story.vote *= given.copied().or_else(earned).unwrap_or(1.0);
            }
            Rc::new(PlacedOnBars { analysts, news })
        };
        self.placed.get_or((inputs.revision, rating_horizon), make).await
    }
}
