//! The bars from which ratings count.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Analysis;
use crate::series::Direction;

const FIRMS_NAMED: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RatedBars {
    /// Each bar that has ratings, with the side that most of them take.
    pub marks: Vec<(u32, Direction)>,
    /// For each of those, who said what.
    pub texts: Vec<String>,
}

impl Analysis {
    pub async fn rated_bars(&self, rating_horizon: u32) -> RatedBars {
        let (analysts, mut rated) = (&self.placed(rating_horizon).await.analysts, RatedBars::default());
        for (bar, opinions) in analysts.by_bar() {
            rated.marks.push((bar as u32, Direction::of(opinions.clone().map(|(_, call)| f64::from(call)).sum())));
            let said = |(firm, call): (usize, Direction)| {
                format!("{}: {}", analysts.names[firm], call.pick(["sell", "hold", "buy"]))
            };
            let others = opinions.clone().count().saturating_sub(FIRMS_NAMED);
            let others = (others > 0).then(|| format!("{others} more"));
            rated.texts.push(opinions.take(FIRMS_NAMED).map(said).chain(others).join(" · "));
        }
        rated
    }
}
