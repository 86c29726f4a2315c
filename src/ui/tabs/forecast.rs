//! The Forecast tab: the verdict, each score's call, the leaderboard, and the two scores head to head.

use yew::prelude::*;

use super::{forecaster, learned, verdict};
use crate::app::{Event, State, jobs};
use crate::evaluate::leaderboard::{Leaderboard, Standing, Verdict};
use crate::evaluate::scores::Duel;
use crate::evaluate::walk::RARE_ONUM;
use crate::forecast::{BASELINE, MatchingRule};
use crate::stats::SIGNIFICANCE;
use crate::ui::parts::figures::{count, interval, rate_text};
use crate::ui::parts::{glyph, hint, outcome, reasons, remark, section, selectable_table, table, term};
use crate::ui::store::Store;
use crate::words::{fixed, percent, probability};

const BRIER: &str =
    "The mean squared error of the probabilities that it claims. Always claiming 50% scores 0.25; lower is better.";
const P_VALUE: &str = "The largest of three p-values, against the majority rule, always up and always down, allowing for the number of \
    forecasters. At 0.05 or less it beats the baseline.";

pub const TAB: super::TabView = super::TabView { view, is_printed: |_| true };

fn view(state: &State, store: &Store) -> Html {
    let content = state.jobs.output::<jobs::Forecasts>().as_deref().map(|board| {
        let is_enough = !matches!(board.summary.verdict, Verdict::TooFewBars { .. });
        html! {
            <>
                {verdict::view(board, state)}
                {section("What each score calls", calls(board))}
                {section("Leaderboard", html! {
                    <>
                        {leaderboard(board, &board.standings, state, store)}
                        { for board.summary.refused.iter().map(|(name, reason)| remark(format!("{name} was not run. {reason}"))) }
                        {remark("Each was fitted only on the bars before those that it called.")}
                        {hint("Select one to see its details below and its calls on the chart, where filled triangles are hits and \
                            hollow ones misses. Point at a triangle for its reasons.")}
                        {learned::controls(state, store)}
                    </>
                })}
                if is_enough {
                    {section("PACC against weighted PACC", html! { <div class="split" id="duels">{ for board.summary.duels.iter().map(|duel| head_to_head(duel, board)) }</div> })}
                    { for board.standing(state.forecaster()).map(|standing| forecaster::view(standing, board, state, store)) }
                }
            </>
        }
    });
    outcome::<jobs::Forecasts>(state, "Testing the forecasters…", content)
}

fn pair(rule: MatchingRule, board: &Leaderboard) -> impl Iterator<Item = &Standing> + Clone {
    [rule.pacc(), rule.weighted()].map(|id| board.standing(id)).into_iter().flatten()
}

fn calls(board: &Leaderboard) -> Html {
    let row = |standing: &Standing| {
        let winner = standing.next.candidates.first();
        let mut cells = vec![
            standing.name.as_str().into(),
            glyph::trend(standing.next.call.direction),
            reasons::window(&standing.next),
        ];
        cells.extend(winner.map_or_else(
            || ["None, so the majority".into(), Html::default(), Html::default(), Html::default()],
            |winner| {
                [
                    glyph::pattern(&winner.pattern),
                    count(winner.onum).into(),
                    fixed(winner.score, 2).into(),
                    rate_text(winner.live, 0).into(),
                ]
            },
        ));
        cells
    };
    let rows = board.summary.duels.iter().flat_map(|&(rule, _)| pair(rule, board)).map(row);
    html! {
        <div id="calls">
            {table("Calls", &["Forecaster", "Call", "Latest candles, matched ones marked", "Winning pattern", "oNum", "Score", "Live rate"], rows)}
            {remark("A score is not a confidence. How often these calls come true is in the leaderboard.")}
        </div>
    }
}

/// Some of the board's forecasters.
pub fn leaderboard<'a>(
    board: &Leaderboard,
    standings: impl IntoIterator<Item = &'a Standing>,
    state: &State,
    store: &Store,
) -> Html {
    let mut standings: Vec<&Standing> = standings.into_iter().collect();
    let is_enough = !matches!(board.summary.verdict, Verdict::TooFewBars { .. });
    let is_judged = |standing: &Standing| standing.p_value.is_some();
    let has_abstentions = standings.iter().any(|standing| standing.abstained > 0);
    if is_enough {
        let key = |standing: &Standing| standing.accuracy().share().filter(|_| is_judged(standing)).unwrap_or(-1.0);
        standings.sort_unstable_by(|a, b| key(b).total_cmp(&key(a)).then(a.id.cmp(&b.id)));
    }

    let ends = standings.iter().filter(|standing| is_judged(standing)).flat_map(|standing| {
        standing.accuracy().interval().into_iter().flat_map(<[f64; 2]>::from).chain(standing.baseline.share())
    });
    let reach = ends.map(|end| (end - 0.5).abs()).fold(0.005, f64::max) * 1.05;
    let row = |standing: &Standing| {
        let mut cells = vec![html! { <span title={standing.rule.clone()}>{&standing.name}</span> }];
        if is_enough && !is_judged(standing) {
            cells.extend([
                html! { <span class="muted">{"too few calls to tell"}</span> },
                Html::default(),
                Html::default(),
                Html::default(),
            ]);
        } else if is_enough {
            let verdict = match standing {
                Standing { beats_baseline: true, .. } => html! { <span class="badge">{"beats the baseline"}</span> },
                Standing { id: BASELINE, .. } => html! { <span class="muted">{"the baseline"}</span> },
                _ => probability(standing.p_value).into(),
            };
            let accuracy = html! { <span class="gauge wide">{interval(standing.accuracy(), standing.baseline.share(), reach)}{rate_text(standing.accuracy(), 1)}</span> };
            cells.extend([
                accuracy,
                format!("± {}", fixed(standing.fold_spread.map(|spread| spread * 100.0), 1)).into(),
                verdict,
                fixed(standing.brier, 3).into(),
            ]);
        }
        cells.extend([standing.hits, standing.misses, standing.flat].map(|number| count(number).into()));
        cells.extend(has_abstentions.then(|| count(standing.abstained).into()));
        cells.push(glyph::trend(standing.next.call.direction));
        let id = standing.id;
        (cells, Some((id == state.forecaster(), store.on(Event::ChooseForecaster(id)))))
    };
    let mut headers = vec!["Forecaster".into()];
    if is_enough {
        let accuracy = term(
            "Accuracy",
            "Hits among the test moves that were not flat, with a 95% interval. The upright line is the baseline on the same moves.",
        );
        headers.extend([
            accuracy,
            term("Folds", "The standard deviation of its accuracy over the folds, in percentage points."),
            term("p-value", P_VALUE),
            term("Brier", BRIER),
        ]);
    }
    headers.extend(
        ["Hits", "Misses", "Flat"]
            .into_iter()
            .chain(has_abstentions.then_some("No call"))
            .chain(["Next call"])
            .map(Html::from),
    );
    html! { <div id="leaderboard" class={classes!(is_enough.then_some("judged"))}>{selectable_table("Leaderboard", headers, standings.into_iter().map(row).collect())}</div> }
}

fn head_to_head(&(rule, duel): &(MatchingRule, Duel), board: &Leaderboard) -> Html {
    let row = |label: Html, figure: fn(&Standing) -> String| {
        std::iter::once(label).chain(pair(rule, board).map(|standing| figure(standing).into())).collect()
    };
    let rows: [Vec<Html>; 4] = [
        row("Accuracy".into(), |standing| rate_text(standing.accuracy(), 1)),
        vec![
            "Right when the other was wrong".into(),
            count(duel.only_first_right).into(),
            count(duel.only_second_right).into(),
        ],
        row(term("Brier", BRIER), |standing| fixed(standing.brier, 3)),
        row(format!("Rested on a rare pattern (oNum ≤ {RARE_ONUM})").into(), |standing| {
            percent(standing.rare.share(), 1)
        }),
    ];
    let verdict = match (duel.p_value <= SIGNIFICANCE, duel.only_first_right > duel.only_second_right) {
        (false, _) => "Neither is more accurate",
        (true, true) => "PACC is more accurate here",
        (true, false) => "Weighted PACC is more accurate here",
    };
    let title = format!("By {rule}");
    html! {
        <div>
            {table(&format!("Head to head, by {rule}"), &[&title, "PACC", "Weighted PACC"], rows.into_iter())}
            {remark(format!("{verdict}: McNemar's test gives a p-value of {}.", probability(duel.p_value)))}
        </div>
    }
}
