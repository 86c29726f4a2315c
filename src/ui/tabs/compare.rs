//! The Compare tab: what weighting changes, and whether its ranking lasts.

use yew::prelude::*;

use super::scatter::Scatter;
use crate::analysis::compare::{Comparison, Leader, RANKINGS};
use crate::analysis::table::{PatternTable, Row};
use crate::app::{Event, State, jobs};
use crate::evaluate::walk::RARE_ONUM;
use crate::ui::parts::figures::{self, count, facts, meter, rate_text, share_style};
use crate::ui::parts::{ROW_HEIGHT, Selectable, glyph, outcome, remark, section, selectable_table, term};
use crate::ui::store::Store;
use crate::words::{counted, fixed, grouped, signed};

const CORRECTIONS: [&str; 3] = ["Gap", "Tail", "Prior"];

pub const TAB: super::TabView = super::TabView { view, is_printed: |_| true };

fn view(state: &State, store: &Store) -> Html {
    let comparison = state.jobs.output::<jobs::Comparison>();
    let content = comparison.as_deref().zip(state.jobs.output::<jobs::Table>()).map(|(comparison, table)| {
        if table.rows.is_empty() {
            return remark("There are no records to compare. Mining needs a few turns of the price, and Min may hide the rest.");
        }
        html! {
            <>
                {lead(comparison)}
                {example(&table, state, store)}
                <div class="split">
                    {section("Every record", html! { <Scatter {table} selected={state.selected_letters()} palette={state.screen.palette} store={store.clone()} /> })}
                    {section("Which top ten lasts", survival(comparison))}
                </div>
                {section("The two top tens", top_tens(comparison, state, store))}
                {section("What each correction did", corrections(comparison, state, store))}
            </>
        }
    });
    outcome::<jobs::Comparison>(state, "Comparing…", content)
}

fn is_same(a: &Leader, b: &Leader) -> bool {
    (&a.pattern, a.trend) == (&b.pattern, b.trend)
}

fn lead(comparison: &Comparison) -> Html {
    let Comparison { top_by_pacc, top_by_weighted, survivors, contenders, .. } = comparison;
    let replaced =
        top_by_pacc.iter().filter(|leader| !top_by_weighted.iter().any(|other| is_same(leader, other))).count();
    html! {
        <p class="lead">
            <strong>{format!("Weighting replaces {replaced} of PACC's top {}.", top_by_pacc.len())}</strong>
            {format!(
                " Of the top {contenders} in the first half of the bars, {} are there again in the second half under PACC, and {} under \
                weighted PACC. Neither score is a chance of winning.",
                survivors[0], survivors[3],
            )}
        </p>
    }
}

/// Why there is weighting, shown by the record that it lowers most.
fn example(table: &PatternTable, state: &State, store: &Store) -> Html {
    let fall = |row: &&Row| row.pacc - row.weighted_pacc;
    let Some(row) = table.rows.iter().max_by(|a, b| fall(a).total_cmp(&fall(b))).filter(|row| fall(row) >= 0.01) else {
        return remark("With these settings, weighting lowers no score.");
    };
    let perfect = || table.rows.iter().filter(|row| row.same_trend_num == row.onum);
    let rare = perfect().filter(|row| row.onum <= RARE_ONUM).count();
    let (pattern, trend) = (row.pattern.clone(), row.trend);
    let is_selected = state.selected_letters() == Some((pattern.clone(), trend));
    html! {
        <p id="example">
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
        </p>
    }
}

fn survival(comparison: &Comparison) -> Html {
    let row = |(name, &survivors): (&str, &u32)| {
        let share = f64::from(survivors) / f64::from(comparison.contenders.max(1));
        (
            name.into(),
            meter(
                share,
                format!("{survivors} of {}", comparison.contenders),
                if name == RANKINGS[3] { "weighted-score" } else { "plain-score" },
            ),
        )
    };
    html! {
        <div id="survival">
            {facts(RANKINGS.into_iter().zip(&comparison.survivors).map(row).collect())}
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
            let ranks = format!("{} → {}", count(leader.pacc_rank), count(leader.weighted_rank));
            let cells =
                [count(leader.onum), fixed(leader.steps[step], 2), ranks, rate_text(leader.live, 0)].map(Html::from);
            (
                std::iter::once(glyph::record(&leader.pattern, leader.trend)).chain(cells).collect(),
                selectable(leader, state, store),
            )
        };
        let rank = term("Rank", "By PACC, and then by weighted PACC. Tied scores share a rank.");
        let headers = vec![
            format!("By {label}").into(),
            term("oNum", figures::ONUM),
            term("Score", meaning),
            rank,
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
    let headers = ["Record", "PACC"]
        .into_iter()
        .chain(CORRECTIONS)
        .chain(["Weighted PACC", "Live rate"])
        .map(Html::from)
        .collect();
    let [gap, tail, prior] = comparison.mean_changes.map(|change| fixed(change, 3));
    html! {
        <div id="corrections">
            <p>{format!("From PACC, each is switched on in turn. Over all records, gap moves a score by {gap} on average, tail by {tail} and prior by {prior}.")}</p>
            {selectable_table("Corrections", headers, leaders.into_iter().map(row).collect())}
        </div>
    }
}
