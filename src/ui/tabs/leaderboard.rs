//! The forecasters side by side. Their order never depends on their results, so no row moves under the pointer.

use yew::prelude::*;

use crate::app::workspace::TableState;
use crate::app::{Event, State};
use crate::evaluate::leaderboard::{Leaderboard, Standing, Verdict};
use crate::evaluate::survival::Survival;
use crate::forecast::{BASELINE, Family, ForecasterId};
use crate::ui::parts::figures::{BRIER, count, interval, rate_text};
use crate::ui::parts::traded::survival_clause;
use crate::ui::parts::{glyph, heading, option, selectable_table, term};
use crate::ui::store::Store;
use crate::words::{fixed, probability};

const LEADERBOARD: &str = "leaderboard";
const P_VALUE: &str = "The largest of three p-values, against the majority rule, always up and always down, allowing for the number of \
    forecasters. At 0.05 or less it beats the baseline.";

/// The best of each family, with a way to unfold the rest.
pub fn folded(board: &Leaderboard, state: &State, store: &Store) -> Html {
    let is_unfolded = state.table(LEADERBOARD).filter > 0;
    let choice = |label: String, filter: usize| {
        option(
            label,
            is_unfolded == (filter > 0),
            store.on(Event::Arrange(LEADERBOARD, TableState { filter, ..TableState::default() })),
        )
    };
    let standings = if is_unfolded { board.standings.iter().collect() } else { board.leaders() };
    html! {
        <>
            <div class="controls">
                <h3>{"Leaderboard"}</h3>
                <span class="joined">{choice("Best of each family".into(), 0)}{choice(format!("All {}", board.standings.len()), 1)}</span>
            </div>
            {view(board, standings, state, store)}
        </>
    }
}

fn family(id: ForecasterId) -> &'static str {
    match id.family() {
        _ if id == BASELINE => "baseline",
        Family::Patterns => "patterns",
        Family::Baselines => "simple rule",
        Family::Models => "model",
        Family::News => "news",
        Family::Experts => "experts",
    }
}

pub fn view(board: &Leaderboard, standings: Vec<&Standing>, state: &State, store: &Store) -> Html {
    let is_enough = !matches!(board.summary.verdict, Verdict::TooFewBars { .. });
    let is_judged = |standing: &Standing| standing.p_value.is_some();
    let ends = standings.iter().filter(|standing| is_judged(standing)).flat_map(|standing| {
        standing.accuracy().interval().into_iter().flat_map(<[f64; 2]>::from).chain(standing.baseline.share())
    });
    let reach = ends.map(|end| (end - 0.5).abs()).fold(0.005, f64::max) * 1.05;
    let row = |standing: &Standing| {
        let (id, accuracy) = (standing.id, standing.accuracy());
        let mut cells = vec![
            html! { <span title={standing.rule.clone()}>{&standing.name}{" "}<span class="muted family">{family(id)}</span></span> },
        ];
        if is_enough && !is_judged(standing) {
            cells.extend([
                html! { <span class="muted">{"too few calls to tell"}</span> },
                Html::default(),
                Html::default(),
            ]);
        } else if is_enough {
            let verdict = match standing {
                Standing { beats_baseline: true, .. } => html! {
                    <span title={format!("It beats the baseline{}.", survival_clause(standing.survival))}>
                        <span class="badge">{"beats the baseline"}</span>
                        <small>{match standing.survival {
                            Some(Survival::Survives) => "and can be traded",
                            Some(Survival::Untestable) => "but trading it cannot be tested",
                            _ => "but cannot be traded",
                        }}</small>
                    </span>
                },
                Standing { id: BASELINE, .. } => Html::default(),
                _ => html! { <span class="muted">{format!("no ({})", probability(standing.p_value))}</span> },
            };
            let gauge = html! { <span class="gauge wide">{interval(accuracy, standing.baseline.share(), reach)}{rate_text(accuracy, 1)}</span> };
            cells.extend([gauge, verdict, fixed(standing.brier, 3).into()]);
        }
        cells.extend([
            format!("{} of {}", count(accuracy.hits), count(accuracy.seen)).into(),
            glyph::trend(standing.next.call.direction),
        ]);
        (cells, Some((id == state.forecaster(), store.on(Event::ChooseForecaster(id)))))
    };
    let judged = [
        term(
            "Accuracy",
            "Hits among the test moves that were not flat, with a 95% interval. The upright line is the baseline on the same moves.",
        ),
        heading("An edge?", "p-value", P_VALUE),
        term("Brier", BRIER),
    ];
    let headers = std::iter::once("Forecaster".into())
        .chain(judged.into_iter().filter(|_| is_enough))
        .chain(["Right", "Next call"].map(Html::from));
    html! { <div id="leaderboard" class={classes!(is_enough.then_some("judged"))}>{selectable_table("Leaderboard", headers.collect(), standings.into_iter().map(row).collect())}</div> }
}
