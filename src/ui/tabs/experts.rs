//! The experts: each expert's record and weight, and whether weighing them helps.

use std::cmp::Reverse;

use itertools::Itertools;
use yew::prelude::*;

use super::forecaster::dates;
use super::made_up::{self, MadeUp};
use super::{leaderboard, news, verdict};
use crate::analysis::experts::{Expert, Weighing};
use crate::analysis::preferences::SavedWeights;
use crate::app::workspace::PreferenceChange;
use crate::app::{Event, RowsKind, State, jobs};
use crate::chart::plot::{Axis, Mark, Plot, Tone, Unit};
use crate::forecast::Family;
use crate::series::time;
use crate::settings::Setting;
use crate::ui::clock;
use crate::ui::opening::pick;
use crate::ui::parts::figures::{count, live_rate, rate_text};
use crate::ui::parts::plot::PlotView;
use crate::ui::parts::{glyph, outcome, pager, remark, section, table, turn_page};
use crate::ui::store::Store;
use crate::words::{counted, left_out, signed};

const EXPERTS: &str = "experts";
const EXPERTS_AT_ONCE: usize = 25;
const LINES_SHOWN: usize = 25;
/// The heaviest experts' lines, each with its colour in the style sheet.
const LEADERS: [(Tone, &str); 3] =
    [(Tone::Accent, "--accent"), (Tone::Line(0), "--line-1"), (Tone::Line(1), "--line-2")];

pub const TAB: super::TabView = super::TabView { view, is_printed: |_| true, settings: &[Setting::RatingHorizon] };

fn view(state: &State, store: &Store) -> Html {
    let content = state.jobs.output::<jobs::Experts>().as_deref().map(|weighing| {
        let mut ranked: Vec<_> = weighing.experts.iter().enumerate().collect();
        ranked.sort_unstable_by_key(|&(number, expert)| (Reverse((expert.exponent, expert.record.seen)), number));
        let board = state.jobs.output::<jobs::Forecasts>().as_deref().map(|board| {
            let ours = || board.standings.iter().filter(|standing| standing.id.family() == Family::Experts);
            html! {
                <>
                    {verdict::of_some(ours().collect(), if weighing.ratings > 0 { "The firms' vote" } else { "The forecasters' vote" }, state)}
                    {leaderboard::view(board, ours().collect(), state, store)}
                    { for weighing.best_in_hindsight().map(hindsight) }
                </>
            }
        });
        html! {
            <>
                {clock::caveat(weighing.timing.as_ref(), store)}
                {outcome::<jobs::Forecasts>(state, "Testing the votes…", board)}
                {origin(weighing, state, store)}
                {section("Weights over time", weights(weighing, &ranked, state))}
                {section("Records", records(&ranked, weighing, state, store))}
            </>
        }
    });
    outcome::<jobs::Experts>(state, "Weighing the experts…", content)
}

fn origin(weighing: &Weighing, state: &State, store: &Store) -> Html {
    let files = &state.open.ratings;
    let others = [
        (weighing.ratings_outside, "from outside the bars' dates"),
        (weighing.ratings_of_others, "about other symbols"),
    ];
    let summary = format!("{} on these bars.{}", counted(weighing.ratings as usize, "rating"), left_out(&others));
    let as_of =
        state.shown().map_or(0.0, |shown| shown.bars.time(shown.bars.count() - 1) + shown.bars.facts.spacing - 1.0);
    let exponents = weighing.experts.iter().map(|expert| (expert.key.clone(), expert.exponent)).collect();
    let saved = SavedWeights { as_of, exponents };
    html! {
        <div class="block">
            if !files.is_empty() {
                {news::files(files, summary, store.once(Event::RemoveRows(RowsKind::Ratings)), store)}
            }
            if weighing.waiting.0 > 0 {
                <p id="waiting">{format!("Waiting for the next close: {}.", counted(weighing.waiting.0 as usize, "rating"))}
                    { for weighing.waiting.1.iter().map(|(firm, call)| html! { <>{format!(" {firm} ")}{glyph::trend(*call)}</> }) }</p>
            }
            if weighing.ratings == 0 {
                <p>{"With no ratings, the experts are Wickwise's own forecasters, judged on every test bar. To weigh the firms that rate a symbol instead, drop a CSV \
                    with a date, firm and grade in each row (a symbol is optional), such as yfinance's upgrades_downgrades."}</p>
                <div class="controls"><button onclick={pick("add-files")}>{"Choose a file"}</button>{made_up::button(MadeUp::Ratings, store)}</div>
            } else {
                <div class="controls">
                    <button onclick={store.once(Event::ChangePreference(PreferenceChange::SavedWeights(Some(saved))))}>
                        {"Save as starting weights"}
                    </button>
                    if let Some(saved) = &state.workspace.contents.preferences.saved_weights {
                        <span id="saved">
                            {format!("Saved weights of {} apply to bars after {}. ", counted(saved.exponents.len(), "firm"), time::date_text(saved.as_of))}
                            <button class="link" onclick={store.once(Event::ChangePreference(PreferenceChange::SavedWeights(None)))}>{"Forget them"}</button>
                        </span>
                    }
                </div>
            }
        </div>
    }
}

fn hindsight(best: &Expert) -> Html {
    remark(format!(
        "The best expert in hindsight was {}: right on {} of {}. Nobody could have picked it beforehand, and the best of many looks good by luck alone.",
        best.name,
        rate_text(best.on_test, 1),
        counted(best.on_test.seen as usize, "test move"),
    ))
}

fn weights(weighing: &Weighing, ranked: &[(usize, &Expert)], state: &State) -> Html {
    let line = |number: usize| {
        weighing.timeline.iter().map(|(bar, exponents)| (f64::from(*bar), f64::from(exponents[number]))).collect()
    };
    let others = ranked
        .iter()
        .skip(LEADERS.len())
        .sorted_unstable_by_key(|&&(number, expert)| (Reverse(expert.record.seen), number));
    let leaders = ranked.iter().zip(LEADERS);
    let guides = others.take(LINES_SHOWN).map(|(number, _)| Mark::Guide(line(*number)));
    let marks = guides.chain(leaders.clone().map(|((number, _), (tone, _))| Mark::Line(line(*number), tone))).collect();
    let first = weighing.timeline.first().map_or(0, |point| point.0 as usize);
    let plot =
        Plot { x: dates(first, state), y: Axis::new("Doublings of the weight", Unit::Number, &[-1.0, 1.0]), marks };
    let entry = |((_, expert), (_, colour)): (&(usize, &Expert), (Tone, &str))| html! { <><i style={format!("background: var({colour})")} />{format!("{} {}", expert.name, signed(expert.exponent.into(), 0))}</> };
    html! {
        <>
            <PlotView {plot} palette={state.screen.palette} description="The experts' weights over time; the table below has the final ones" />
            <p class="muted legend">{"A right call doubles a weight and a wrong one halves it."}{ for leaders.map(entry) }</p>
        </>
    }
}

fn records(ranked: &[(usize, &Expert)], weighing: &Weighing, state: &State, store: &Store) -> Html {
    let row = |(_, expert): &(usize, &Expert)| {
        let stars = expert.stars.map(|stars| {
            let drawn = "★".repeat(stars.into()) + &"☆".repeat(5 - usize::from(stars));
            html! { <span class="stars" role="img" aria-label={format!("{stars} of 5 stars")}>{drawn}</span> }
        });
        let stars = stars.unwrap_or_else(|| html! { <span class="muted">{"too few calls"}</span> });
        vec![
            expert.name.as_str().into(),
            count(expert.record.seen).into(),
            live_rate(expert.record, None),
            stars,
            signed(expert.exponent.into(), 0).into(),
            glyph::trend(expert.standing),
        ]
    };
    let caveat = if weighing.ratings > 0 {
        format!(
            " A rating is judged {} after it. Ratings close together share one move, and in a rising market every buy looks right, so these intervals flatter.",
            counted(state.settings.rating_horizon as usize, "bar")
        )
    } else {
        String::new()
    };
    let first = Some(state.table(EXPERTS).first_row).filter(|&first| first < ranked.len()).unwrap_or(0);
    html! {
        <div id="experts">
            {table("Experts", &["Expert", "Calls judged", "Right", "Stars", "Doublings", "Standing call"], ranked.iter().skip(first).take(EXPERTS_AT_ONCE).map(row))}
            {pager(first, EXPERTS_AT_ONCE, ranked.len(), turn_page(EXPERTS, store))}
            {remark(format!("Five stars need the whole interval above 50%, and one star all of it below.{caveat}"))}
        </div>
    }
}
