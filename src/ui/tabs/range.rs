//! The likely range in words.

use yew::prelude::*;

use crate::app::{State, jobs};
use crate::outlook::range::{LEAST_MOVES, NOMINAL_COVERAGE};
use crate::words::{counted, percent, price};

pub fn view(state: &State) -> Html {
    let (Some(range), Some(shown)) = (state.jobs.output::<jobs::Range>(), state.shown()) else {
        return Html::default();
    };
    let (headline, body) = match range.band {
        None => (
            "Too few bars for a likely range.".into(),
            format!("It takes {LEAST_MOVES} finished moves, each measured in the 14 bars before it."),
        ),
        Some(band) => {
            let [low, high] = [band.low, band.high].map(|level| price(level, shown.bars.facts.decimals));
            let held = match range.coverage.seen {
                0 => "There are no test bars to check that on.".into(),
                seen => format!(
                    "In the test part they held {} of {}.",
                    percent(range.coverage.share(), 0),
                    counted(seen as usize, "time")
                ),
            };
            let close = match state.settings.horizon {
                1 => "The next close".into(),
                bars => format!("The close {bars} bars later"),
            };
            (
                format!("{close} is likely to lie between {low} and {high}."),
                format!(
                    "Unlike direction, size can be forecast. Such ranges are meant to hold {} of the time. {held}",
                    percent(NOMINAL_COVERAGE, 0)
                ),
            )
        }
    };
    super::answer("range", headline, body)
}
