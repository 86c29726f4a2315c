//! What the price did once the selected pattern had formed, and whether that is more than chance.

use yew::prelude::*;

use super::figures::count;
use super::traded;
use crate::analysis::detail::Detail;
use crate::app::{State, jobs};
use crate::patterns::live::LEAST_TESTED;
use crate::series::Direction;
use crate::setups::verdict::Verdict;
use crate::stats::SIGNIFICANCE;
use crate::words::{counted, percent};

pub fn verdict(detail: &Detail, direction: Direction, state: &State) -> Html {
    if detail.formed == 0 {
        return html! { <p>{"It never formed unbroken in the training part, so it has no live rate."}</p> };
    }
    let (rates, base) = (detail.live.towards(direction), detail.base.towards(direction));
    let horizon = state.settings.horizon as usize;
    let side = if direction.is_down() { "lower" } else { "higher" };
    let as_trades = state.jobs.output::<jobs::Traded>().zip(state.selection());
    let traded = as_trades.and_then(|(all, selection)| Some(traded::of_pattern(&all, &selection)?.judgement.verdict));
    let trading = traded::finding_clause(traded);
    let verdict = match detail.q {
        Some(q) if q <= SIGNIFICANCE && rates.train.share() > base.train.share() => {
            format!("That is a finding, more often than chance explains{trading}.")
        }
        Some(q) if q <= SIGNIFICANCE => {
            format!("That is a finding the other way, less often than chance explains{trading}.")
        }
        Some(_) => "That is no more than chance explains.".into(),
        None if rates.train.seen < LEAST_TESTED => format!("That is too few to tell: it takes {LEAST_TESTED}."),
        None => "It is longer than the window and was not mined, so it is not among the patterns tested.".into(),
    };
    let confirmation = detail.q.filter(|&q| q <= SIGNIFICANCE).map(|_| {
        let (is_above, base_share) = (rates.train.share() > base.train.share(), base.test.share().unwrap_or(0.5));
        let is_confirmed = rates
            .test
            .interval()
            .is_some_and(|(low, high)| if is_above { low > base_share } else { high < base_share });
        if is_confirmed {
            " The test part confirms the rate from close to close."
        } else if traded >= Some(Verdict::Real) {
            " The test part confirms its mean return, though not how often it is right."
        } else {
            " The test part does not confirm the rate."
        }
    });
    let left_out = match detail.formed - rates.train.seen {
        0 => String::new(),
        others if horizon > 1 => format!(
            ", of which {} count: the other {} came within {horizon} bars of a counted one, or had no move to judge them by",
            count(rates.train.seen),
            count(others)
        ),
        others => format!(", {} with no move to judge by", count(others)),
    };
    let outcome = (rates.train.seen > 0).then(|| {
        format!(
            "The close {} later was {side} after {} of {} ({}), against {} after any bar. ",
            counted(horizon, "bar"),
            count(rates.train.hits),
            count(rates.train.seen),
            percent(rates.train.share(), 0),
            percent(base.train.share(), 0),
        )
    });
    html! {
        <p>{format!("It formed unbroken {} in the training part{left_out}. ", counted(detail.formed as usize, "time"))}{outcome}<strong>{verdict}{confirmation}</strong></p>
    }
}
