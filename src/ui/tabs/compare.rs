//! The Compare tab: whether weighting is steadier and more accurate, and what it changes.

use yew::prelude::*;

use super::scatter::Scatter;
use super::{answers, duel};
use crate::analysis::compare::{Comparison, Leader, RANKINGS, Steadiness};
use crate::analysis::table::{PatternTable, Row};
use crate::app::{Event, State, jobs};
use crate::evaluate::walk::RARE_ONUM;
use crate::settings::Setting;
use crate::ui::parts::figures::{self, count, facts, meter, rate_text, share_style};
use crate::ui::parts::later::Later;
use crate::ui::parts::{Fold, ROW_HEIGHT, Selectable, glyph, heading, remark, section, selectable_table, term};
use crate::ui::store::Store;
use crate::words::{counted, fixed, grouped, percent, signed};

pub const TAB: super::TabView = super::TabView { view, is_printed: |_| true, settings: super::WEIGHTING };

fn view(state: &State, store: &Store) -> Html {
    let pooled = state.jobs.output::<jobs::Steadiness>().filter(|pooled| pooled.sum.contenders > 0);
    html! {
        <div class="outcome"><div class="result">
            {answers::view(state)}
            if state.is_over_all_symbols() {
                { for pooled.map(|pooled| section("Which top ten lasts, over all symbols", survival(pooled.sum))) }
            } else {
                {ribbon_key(state)}
                { for state.jobs.output::<jobs::Forecasts>().as_deref().map(duel::view) }
                <Later>{records(state, store)}</Later>
            }
        </div></div>
    }
}

fn ribbon_key(state: &State) -> Html {
    html! {
        <p class="muted key hint" hidden={!state.view.ribbons}>
            {"The ribbons under the candles show each call: "}<b>{"▲"}</b>{" right, △ wrong, "}<mark class="differ">{"tinted"}</mark>
            {" where the two disagree. Point at one for its reasons."}
        </p>
    }
}

fn records(state: &State, store: &Store) -> Html {
    let (Some(comparison), Some(table)) = (state.jobs.output::<jobs::Comparison>(), state.jobs.output::<jobs::Table>())
    else {
        return Html::default();
    };
    if table.rows.is_empty() || comparison.top_by_pacc.is_empty() {
        return remark(
            "There are no records to compare. Mining needs a few turns of the price, and “Fewest matches” may hide the rest.",
        );
    }
    html! {
        <>
            {section("What weighting changes", html! { <p id="example">{replaced(&comparison)}{example(&table, state, store)}</p> })}
            <div class="split">
                {section("Every record", html! { <Scatter {table} selected={state.selected_letters()} palette={state.screen.palette} store={store.clone()} /> })}
                if comparison.contenders > 0 { {section("Which top ten lasts", survival(comparison.steadiness()))} }
            </div>
            {section("The best records by each score", top_tens(&comparison, state, store))}
            <Fold summary="What each correction did">{corrections(&comparison, state, store)}</Fold>
        </>
    }
}

fn is_same(a: &Leader, b: &Leader) -> bool {
    (&a.pattern, a.trend) == (&b.pattern, b.trend)
}

fn replaced(Comparison { top_by_pacc, top_by_weighted, .. }: &Comparison) -> String {
    let replaced = top_by_pacc.iter().filter(|leader| !top_by_weighted.iter().any(|other| is_same(leader, other)));
    format!("Weighting replaces {} of PACC's top {}. ", replaced.count(), top_by_pacc.len())
}

/// Why there is weighting, shown by the record that it lowers most.
fn example(table: &PatternTable, state: &State, store: &Store) -> Html {
    let fall = |row: &&Row| row.pacc - row.weighted_pacc;
    let Some(row) = table.rows.iter().max_by(|a, b| fall(a).total_cmp(&fall(b))).filter(|row| fall(row) >= 0.01) else {
        return "With these settings, it lowers no score.".into();
    };
    let perfect = || table.rows.iter().filter(|row| row.same_trend_num == row.onum);
    let rare = perfect().filter(|row| row.onum <= RARE_ONUM).count();
    let (pattern, trend) = (row.pattern.clone(), row.trend);
    let is_selected = state.selected_letters() == Some((pattern.clone(), trend));
    html! {
        <>
            if rare > 0 {
                {format!(
                    "PACC gives a perfect score to {}, though it found {} of them in {RARE_ONUM} segments or fewer. ",
                    counted(perfect().count(), "record"), grouped(rare),
                )}
            }
            {"Weighting counts rare, scattered and early matches for less. The record that it lowers most is "}
            <button class="chip" aria-pressed={is_selected.to_string()} title="Show its arithmetic"
                onclick={store.on(Event::select_letters(pattern, trend, false))}>{glyph::record(&row.pattern, trend)}</button>
            {format!(", found in {}: from {} to {}.", counted(row.onum as usize, "segment"), fixed(row.pacc, 2), fixed(row.weighted_pacc, 2))}
        </>
    }
}

fn survival(steadiness: Steadiness) -> Html {
    let row = |(name, &survivors): (&str, &u32)| {
        let share = f64::from(survivors) / f64::from(steadiness.contenders.max(1));
        (
            name.into(),
            meter(
                share,
                format!("{} of {}", count(survivors), count(steadiness.contenders)),
                if name == RANKINGS[3] { "weighted-score" } else { "plain-score" },
            ),
        )
    };
    html! {
        <div id="survival" class="narrow">
            {facts(RANKINGS.into_iter().zip(&steadiness.survivors).map(row).collect())}
            {remark("The best records of the first half of the bars that are also among the best of the second. A ranking that lasts is robust, \
                which is not the same as profitable: ranking by plain count tends to last too.")}
        </div>
    }
}

fn selectable(leader: &Leader, state: &State, store: &Store) -> Selectable {
    let record = (leader.pattern.clone(), leader.trend);
    Some((
        state.selected_letters().as_ref() == Some(&record),
        store.on(Event::select_letters(record.0, record.1, false)),
    ))
}

fn top_tens(comparison: &Comparison, state: &State, store: &Store) -> Html {
    let list = |label: &str, meaning: &'static str, top: &[Leader], step: usize| {
        let row = |leader: &Leader| {
            let ranks = figures::rank_change([
                (leader.pacc_rank, leader.pacc_tied),
                (leader.weighted_rank, leader.weighted_tied),
            ]);
            let cells = [
                count(leader.onum).into(),
                fixed(leader.steps[step], 2).into(),
                ranks,
                percent(leader.live.share(), 0).into(),
            ];
            (
                std::iter::once(glyph::record(&leader.pattern, leader.trend)).chain(cells).collect(),
                selectable(leader, state, store),
            )
        };
        let headers = vec![
            format!("By {label}").into(),
            heading("Matches", "oNum", figures::ONUM),
            term("Score", meaning),
            term("Rank", figures::RANKS),
            term("Live rate", figures::LIVE_RATE),
        ];
        selectable_table(&format!("Top ten by {label}"), headers, top.iter().map(row).collect())
    };
    let (left, right) = (&comparison.top_by_pacc, &comparison.top_by_weighted);
    let y = |place: usize| place * ROW_HEIGHT + ROW_HEIGHT * 3 / 2;
    let bottom = y(left.len());
    let leaving =
        left.iter().enumerate().map(|(from, leader)| match right.iter().position(|other| is_same(leader, other)) {
            Some(to) => html! { <path class="stays" d={format!("M0 {}C24 {0} 24 {} 48 {1}", y(from), y(to))} /> },
            None => html! { <path d={format!("M0 {}Q20 {0} 22 {bottom}", y(from))} /> },
        });
    let arriving = right.iter().enumerate().filter(|(_, leader)| !left.iter().any(|other| is_same(leader, other)));
    let arriving =
        arriving.map(|(to, _)| html! { <path class="arrives" d={format!("M48 {}Q28 {0} 26 {bottom}", y(to))} /> });
    html! {
        <div class="top-tens">
            {list("PACC", figures::PACC, left, 0)}
            <svg class="moves" width="48" height={(bottom - ROW_HEIGHT / 2).to_string()} aria-hidden="true">{ for leaving.chain(arriving) }</svg>
            {list("weighted PACC", figures::WEIGHTED_PACC, right, 3)}
        </div>
    }
}

fn corrections(comparison: &Comparison, state: &State, store: &Store) -> Html {
    let newcomers = comparison
        .top_by_weighted
        .iter()
        .filter(|leader| !comparison.top_by_pacc.iter().any(|other| is_same(leader, other)));
    let leaders: Vec<&Leader> = comparison.top_by_pacc.iter().chain(newcomers).collect();
    let changes = |leader: &Leader| [0, 1, 2].map(|step| leader.steps[step + 1] - leader.steps[step]);
    let largest = leaders.iter().flat_map(|leader| changes(leader)).map(f64::abs).fold(0.01, f64::max);
    let change = |change: f64| {
        let end = 0.5 + change / largest / 2.0;
        html! { <span class="gauge"><span class="track weighted-score"><i style={share_style(end.min(0.5), end.max(0.5))} /><u style="left: 50%" /></span>{signed(change, 3)}</span> }
    };
    let row = |leader: &Leader| {
        let mut cells = vec![glyph::record(&leader.pattern, leader.trend), fixed(leader.steps[0], 3).into()];
        cells.extend(changes(leader).map(change));
        cells.extend([fixed(leader.steps[3], 3).into(), rate_text(leader.live, 0).into()]);
        (cells, selectable(leader, state, store))
    };
    let corrections = [Setting::Gap, Setting::Tail, Setting::Prior].map(|setting| setting.declaration().label);
    let headers = ["Record", "PACC"]
        .into_iter()
        .chain(corrections)
        .chain(["Weighted PACC", "Live rate"])
        .map(Html::from)
        .collect();
    let [gap, tail, prior] = comparison.mean_changes.map(|change| fixed(change, 3));
    html! {
        <div id="corrections">
            <p>{format!("From PACC, each is switched on in turn. On average they move a score by {gap}, {tail} and {prior}.")}</p>
            {selectable_table("Corrections", headers, leaders.into_iter().map(row).collect())}
        </div>
    }
}
