//! The answer that the Forecast tab opens with.

use yew::prelude::*;

use crate::evaluate::leaderboard::{Leaderboard, Standing, Verdict};
use crate::evaluate::survival::Survival;
use crate::evaluate::verdict::LEAST_MOVES;

use super::row_files::disclosure;
use crate::analysis::made_up::MadeUp;
use crate::app::State;
use crate::series::time;
use crate::ui::parts::figures::{count, gain, rate_text};
use crate::ui::parts::glyph;
use crate::ui::parts::traded::survival_clause;
use crate::words::{counted, fixed, grouped, listed, percent, probability};

pub fn view(board: &Leaderboard, state: &State) -> Html {
    let summary = &board.summary;
    let last =
        state.shown().map(|shown| time::label(shown.bars.time(shown.bars.count() - 1), shown.bars.facts.spacing));
    let (next_bar, moves) =
        (format!("the bar after {}", last.unwrap_or_default()), counted(summary.test_rises.seen as usize, "test move"));
    let sensitivity = format!(
        "A test of this size would usually catch an edge of {} percentage points or more, and can miss a smaller one.",
        fixed(summary.detectable_edge.map(|edge| edge * 100.0), 1)
    );
    let (headline, body) = match &summary.verdict {
        Verdict::Edge { forecaster } => {
            let Some(best) = board.standing(*forecaster) else { return Html::default() };
            let record =
                format!("It {} {} {sensitivity}", record(best, board), earnings(best, board, state.settings.cost));
            let headline = format!("“{}” beats the baseline{}.", best.name, survival_clause(best.survival));
            let call =
                format!(" For {next_bar} it {} ", if best.next.call.direction.is_flat() { "makes" } else { "calls" });
            (html! { <>{headline}{call}{glyph::trend(best.next.call.direction)}{"."}</> }, record)
        }
        Verdict::NoEdge => (
            format!("No edge was found: no forecaster's call for {next_bar} deserves trust.").into(),
            format!(
                "None of the {} forecasters beats the baseline on {moves}. The price rose on {} of all {}. {sensitivity}",
                board.standings.len(),
                percent(summary.all_rises.share(), 1),
                counted(summary.all_rises.seen as usize, "move"),
            ),
        ),
        Verdict::TooFewBars { bars_needed } => {
            let remedy = match bars_needed {
                Some(bars) => format!(
                    "With {} for training, that takes about {} bars; there are {}.",
                    percent(state.settings.train, 0),
                    grouped(*bars),
                    grouped(state.bar_count())
                ),
                None if state.settings.train == 1.0 => {
                    "All bars are used for training, so lower the training share.".into()
                }
                None => "The price hardly moves in these bars.".into(),
            };
            (
                format!("Too few bars to tell anything about {next_bar}.").into(),
                format!(
                    "A verdict needs {LEAST_MOVES} test moves that are not flat, and there are {}. {remedy}",
                    count(summary.test_rises.seen)
                ),
            )
        }
    };
    html! { <div id="verdict" class="verdict"><h2>{headline}</h2><p>{body}</p>{caution(state)}</div> }
}

pub fn caution(state: &State) -> Html {
    html! {
        <>
            {disclosure(&state.open.articles, MadeUp::Headlines)}
            {disclosure(&state.open.ratings, MadeUp::Ratings)}
            {caution_on_bars_and_tuning(state)}
        </>
    }
}

fn caution_on_bars_and_tuning(state: &State) -> Html {
    html! {
        <>
            if state.shown().is_some_and(|shown| shown.has_breaks) {
                <p class="caution">{"The prices hold a jump that may be a split. No trade or return here spans it; the notes have its date."}</p>
            }
            if let Some((tries, changed)) = state.tuned() {
                <p class="caution">{format!(
                    "You have made {} since the test results were first shown, changing {}. Trying settings until the test looks good is a search, \
                     and this verdict does not allow for it. Confirm it on newer bars.",
                    if tries == 1 { "1 more try".into() } else { format!("{} more tries", grouped(tries)) }, listed(&changed),
                )}</p>
            }
        </>
    }
}

/// The verdict on some of the forecasters, which `subject` names.
pub fn of_some(standings: Vec<&Standing>, board: &Leaderboard, subject: &str, state: &State) -> Html {
    let judged = standings.iter().filter(|standing| standing.p_value.is_some());
    let best = judged.min_by(|a, b| a.p_value.partial_cmp(&b.p_value).unwrap_or(std::cmp::Ordering::Equal));
    let (headline, body) = match best {
        Some(best) => (
            if best.beats_baseline {
                format!("{subject} beats the baseline{}.", survival_clause(best.survival))
            } else {
                format!("{subject} shows no edge for the next bar.")
            },
            format!("“{}” {}", best.name, record(best, board)),
        ),
        None => (
            "Too few calls to tell.".into(),
            format!("A verdict needs {LEAST_MOVES} calls in the test part that a move follows."),
        ),
    };
    html! { <div class="verdict"><p><strong>{headline}</strong>{" "}{body}</p>{caution_on_bars_and_tuning(state)}</div> }
}

/// Ends a sentence about a forecaster.
fn record(standing: &Standing, board: &Leaderboard) -> String {
    format!(
        "was right on {} of {}, against {} for the baseline (p-value {}, allowing for {} forecasters).",
        rate_text(standing.accuracy(), 1),
        counted(standing.accuracy().seen as usize, "test move"),
        percent(standing.baseline.share(), 1),
        probability(standing.p_value),
        board.standings.len(),
    )
}

fn earnings(best: &Standing, board: &Leaderboard, cost: f64) -> String {
    let Some((traded, held)) = best.backtest.as_ref().zip(board.summary.buy_and_hold.as_ref()) else {
        return "Its earnings cannot be tested, since that needs positive prices.".into();
    };
    let limit = traded.break_even_cost.map_or("it loses even with no costs".into(), |limit| {
        format!("it breaks even at a cost of {} basis points", fixed(limit, 1))
    });
    let disagrees = (best.survival == Some(Survival::Survives)) != (traded.total_return > 0.0);
    let drift = " That return includes luck and the price's own drift, which the verdict above leaves out.";
    let drift = if disagrees { drift } else { "" };
    format!(
        "After costs of {cost} basis points, trading its calls returned {}, against {} for buying and holding; {limit}.{drift}",
        gain(traded.total_return, 1),
        gain(held.total_return, 1)
    )
}
