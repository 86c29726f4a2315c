//! The names by which reports, links and the page refer to forecasters. Using them links no forecaster's code.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// What a forecaster's calls are based on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// The latest candles' letters.
    Patterns,
    /// Fixed rules that the others have to beat.
    Baselines,
    /// Returns, indicators and candle shape.
    Models,
    News,
    /// Votes of analyst firms, of the other forecasters, or of both.
    Experts,
}

/// Each line is `Variant = "id in reports", Family;`.
macro_rules! forecaster_ids {
    ($($variant:ident = $id:literal, $family:ident;)*) => {
        /// Serialised as its id, such as `"subsequence_pacc"`. The ids are a released format.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum ForecasterId {
            $(#[serde(rename = $id)] $variant,)*
        }

        impl ForecasterId {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)*
                }
            }

            pub fn family(self) -> Family {
                match self {
                    $(Self::$variant => Family::$family,)*
                }
            }
        }
    };
}

forecaster_ids! {
    SubsequencePacc = "subsequence_pacc", Patterns;
    SubsequenceWeighted = "subsequence_weighted", Patterns;
    SimilarityPacc = "similarity_pacc", Patterns;
    SimilarityWeighted = "similarity_weighted", Patterns;
    PlacementWeighted = "placement_weighted", Patterns;
    Live = "live", Patterns;
    Majority = "majority", Baselines;
    AlwaysUp = "always_up", Baselines;
    Repeat = "repeat", Baselines;
    Reverse = "reverse", Baselines;
    Ema = "ema", Models;
    Stump = "stump", Models;
    Linear = "linear", Models;
    BoostedStumps = "boosted_stumps", Models;
    LookAlike = "lookalike", Models;
    Svm = "svm", Models;
    BoostedSvm = "boosted_svm", Models;
    News = "news", News;
    NewsLearned = "news_learned", News;
    Experts = "experts", Experts;
    ExpertsHalving = "experts_halving", Experts;
    ExpertsVote = "experts_vote", Experts;
    Hybrid = "hybrid", Experts;
}

/// Alphabetical by id, which is the order of the study in the report.
impl Ord for ForecasterId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for ForecasterId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for ForecasterId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("“{0}” is not a forecaster.")]
pub struct UnknownForecaster(pub String);

impl FromStr for ForecasterId {
    type Err = UnknownForecaster;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL.iter().copied().find(|id| id.as_str() == text).ok_or_else(|| UnknownForecaster(text.into()))
    }
}

impl ForecasterId {
    /// The two that the page sets against each other: PACC, and the one rule in which weighting raises accuracy.
    pub const RIVALS: [Self; 2] = [Self::SubsequencePacc, Self::PlacementWeighted];

    pub fn is_svm(self) -> bool {
        matches!(self, Self::Svm | Self::BoostedSvm)
    }
}

/// How the latest candles are matched to the mined records. Each rule has a forecaster for either score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchingRule {
    Subsequence,
    Similarity,
    /// As by subsequence, with each record's score multiplied by the weight of its match in the window.
    Placement,
}

impl MatchingRule {
    pub const ALL: [Self; 3] = [Self::Subsequence, Self::Similarity, Self::Placement];

    /// Its forecaster that scores by plain PACC. With no weights, placement is the subsequence rule.
    pub fn pacc(self) -> ForecasterId {
        match self {
            Self::Subsequence | Self::Placement => ForecasterId::SubsequencePacc,
            Self::Similarity => ForecasterId::SimilarityPacc,
        }
    }

    /// Its forecaster that scores by weighted PACC.
    pub fn weighted(self) -> ForecasterId {
        match self {
            Self::Subsequence => ForecasterId::SubsequenceWeighted,
            Self::Similarity => ForecasterId::SimilarityWeighted,
            Self::Placement => ForecasterId::PlacementWeighted,
        }
    }
}

impl fmt::Display for MatchingRule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Subsequence => "subsequence",
            Self::Similarity => "similarity",
            Self::Placement => "placement",
        })
    }
}
