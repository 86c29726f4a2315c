//! What the test says of one setup or pattern.

use serde::{Deserialize, Serialize};

use super::returns::{Comparison, Lead};

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    TooFew,
    Chance,
    /// In the training part, while the test part is still covered.
    Passed,
    Unconfirmed,
    WrongWay,
    Real,
    Pays,
}

/// The figures of one part. Returns are before costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub trades: u32,
    pub mean_return: Option<f64>,
    /// That of the same trade after any bar.
    pub base_return: Option<f64>,
    /// Corrected over the family. In the test part they are one-sided, and given only for what has passed.
    pub p_any_bar: Option<f64>,
    pub p_same_day: Option<f64>,
    pub any_bar: Option<Lead>,
    pub same_day: Option<Lead>,
}

impl Figures {
    pub fn of(&self, comparison: Comparison) -> (Option<Lead>, Option<f64>) {
        match comparison {
            Comparison::AnyBar => (self.any_bar, self.p_any_bar),
            Comparison::SameDay => (self.same_day, self.p_same_day),
        }
    }

    /// For the other side of the same trades.
    pub fn reversed(self) -> Self {
        Self {
            mean_return: self.mean_return.map(|mean| -mean),
            base_return: self.base_return.map(|mean| -mean),
            any_bar: self.any_bar.map(Lead::reversed),
            same_day: self.same_day.map(Lead::reversed),
            ..self
        }
    }
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::TooFew => "too few to tell",
            Self::Chance => "chance",
            Self::Passed => "passed, not yet confirmed",
            Self::Unconfirmed => "not confirmed",
            Self::WrongWay => "wrong way",
            Self::Real => "real, does not pay",
            Self::Pays => "pays",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The one that gave the verdict.
    pub comparison: Comparison,
    /// The smallest lead that this comparison would find four times in five.
    pub detectable_lead: Option<f64>,
    pub train: Figures,
    /// None while it is covered.
    pub test: Option<Figures>,
}

impl Judgement {
    /// In the training part, by the comparison that gave the verdict.
    pub fn lead(&self) -> Option<Lead> {
        self.train.of(self.comparison).0
    }

    pub fn p_value(&self) -> Option<f64> {
        self.train.of(self.comparison).1
    }

    pub fn t(&self) -> f64 {
        self.lead().map_or(0.0, |lead| lead.t())
    }

    /// Whether it passed by doing worse than what it is compared with.
    pub fn is_wrong_way(&self) -> bool {
        self.verdict > Verdict::Chance && self.t() < 0.0
    }

    pub fn words(&self) -> &'static str {
        match self.verdict {
            Verdict::Passed if self.is_wrong_way() => "wrong way, not yet confirmed",
            Verdict::Unconfirmed if self.is_wrong_way() => "wrong way, not confirmed",
            verdict => verdict.words(),
        }
    }

    /// How much it speaks for trading it, from 0 for not at all.
    pub fn support(&self) -> usize {
        let rising = [Verdict::Unconfirmed, Verdict::Passed, Verdict::Real, Verdict::Pays];
        rising.iter().position(|&verdict| verdict == self.verdict && !self.is_wrong_way()).map_or(0, |place| place + 1)
    }

    /// Puts the better verdict last, and then the stronger evidence.
    pub fn by_merit(&self, other: &Self) -> std::cmp::Ordering {
        self.verdict.cmp(&other.verdict).then(self.t().abs().total_cmp(&other.t().abs()))
    }
}
