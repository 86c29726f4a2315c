//! News and ratings, and the user's view of them, placed on one symbol's bars.

use rustc_hash::FxHashMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::experts::analysts::Analysts;
use crate::experts::panel::{Panel, weight};
use crate::import::dated::Sayings;
use crate::import::grades::{Grades, key};
use crate::news::lexicon::{Lexicon, TermList};
use crate::news::stories::{Stories, place};
use crate::settings::Settings;

/// Experts' weights as they stood at some time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedWeights {
    /// They apply only to later bars, since they know what happened up to here.
    pub as_of: f64,
    pub exponents: FxHashMap<String, i32>,
}

/// What the user has set, and keeps between visits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preferences {
    /// None for the built-in list.
    pub terms: Option<TermList>,
    pub source_weights: FxHashMap<String, f64>,
    pub grades: Grades,
    pub saved_weights: Option<SavedWeights>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// Differs whenever the rest does.
    pub revision: u32,
    pub sayings: Rc<Sayings>,
    pub preferences: Preferences,
}

#[derive(Default)]
pub struct Placed {
    pub analysts: Analysts,
    pub news: Stories,
}

impl Evidence {
    pub fn lexicon(&self) -> Lexicon {
        Lexicon::new(&self.preferences.terms.clone().unwrap_or_default())
    }
}

impl Analysis {
    pub fn inform(&self, evidence: Rc<Evidence>) {
        self.evidence.replace(evidence);
    }

    pub fn evidence(&self) -> Rc<Evidence> {
        self.evidence.borrow().clone()
    }

    /// Brings a panel whose first experts are the analysts up to a bar's close.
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
                *exponent = saved.exponents.get(&key(name)).copied().unwrap_or(*exponent);
            }
        }
        panel.judge(analysts.ending(&self.series.close[..=bar]));
    }

    pub(super) async fn placed(&self, settings: &Settings) -> Rc<Placed> {
        let (evidence, name) = (self.evidence(), &self.source.about.name);
        let (sayings, preferences) = (&evidence.sayings, &evidence.preferences);
        let make = async {
            let ratings = sayings.ratings.about(name).map(|(_, rating)| rating);
            let analysts = Analysts::place(ratings, &preferences.grades, &self.series, settings.rating_horizon);
            if sayings.articles.rows.is_empty() {
                return Rc::new(Placed { analysts, news: Stories::default() });
            }
            let mut news = place(sayings.articles.about(name), &self.series, &evidence.lexicon()).await;

            // A source that is a rated expert has the weight that the expert had earned by then.
            let numbers: FxHashMap<String, usize> = analysts.names.iter().map(|name| key(name)).zip(0..).collect();
            let (mut panel, mut judged) = (Panel::new(numbers.len()), 0);
            for story in &mut news.stories {
                (std::mem::replace(&mut judged, story.bar + 1)..=story.bar).for_each(|bar| {
                    self.judge_analysts(&mut panel, &analysts, preferences.saved_weights.as_ref(), bar)
                });
                let earned = || numbers.get(&key(&story.source)).map(|&expert| weight(panel.exponents[expert]));
                story.vote *= preferences.source_weights.get(&*story.source).copied().or_else(earned).unwrap_or(1.0);
            }
            Rc::new(Placed { analysts, news })
        };
        self.placed.get_or((evidence.revision, settings.rating_horizon), make).await
    }
}
