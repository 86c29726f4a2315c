//! The experts: each expert's record and weight, and whether weighing them helps.

use yew::prelude::*;

use super::forecaster::dates;
use super::{leaderboard, round, row_files, verdict};
use crate::analysis::experts::{Expert, Weighing};
use crate::analysis::made_up::MadeUp;
use crate::analysis::preferences::SavedWeights;
use crate::app::workspace::PreferenceChange;
use crate::app::{Event, RowsKind, State, jobs};
use crate::chart::plot::{Axis, Mark, Plot, Tone, Unit};
use crate::forecast::{Family, ForecasterId};
use crate::series::time;
use crate::settings::Setting;
use crate::sorting::sort_by;
use crate::ui::clock;
use crate::ui::parts::figures::{count, live_rate, rate_text};
use crate::ui::parts::plot::PlotView;
use crate::ui::parts::{first_row, glyph, outcome, pager, remark, section, table, turn_page};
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
        sort_by(&mut ranked, |(_, a), (_, b)| (b.exponent, b.record.seen).cmp(&(a.exponent, a.record.seen)));
        let board = state.jobs.output::<jobs::Forecasts>().as_deref().map(|board| {
            let ours = || board.standings.iter().filter(|standing| standing.id.family() == Family::Experts);
            let votes = ours().filter(|standing| standing.id != ForecasterId::Hybrid);
            let hybrid = board.standing(ForecasterId::Hybrid).filter(|hybrid| hybrid.beats_baseline);
            html! {
                <>
                    {verdict::of_some(votes.collect(), board, if weighing.ratings > 0 { "The firms' vote" } else { "The forecasters' vote" }, state)}
                    {leaderboard::view(board, ours().collect(), state, store)}
                    { for hybrid.map(|_| remark("The hybrid weighs Wickwise's own forecasters too, so its edge says nothing about the firms.")) }
                    { for weighing.best_in_hindsight().map(hindsight) }
                </>
            }
        });
        html! {
            <>
                {row_files::symbol_choice(&weighing.other_symbols, state, store)}
                {row_files::disclosure(&state.open.ratings, MadeUp::Ratings)}
                {clock::caveat(weighing.timing.as_ref(), store)}
                {outcome::<jobs::Forecasts>(state, "Testing the votes…", board)}
                {origin(weighing, state, store)}
                {section("Weights over time", weights(weighing, &ranked, state))}
                {section("Records", records(&ranked, weighing, state, store))}
                {section("Round by round", round::view(state, store))}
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
    html! {
        <div class="block">
            if !files.is_empty() {
                {row_files::view(files, RowsKind::Ratings, summary, store)}
            }
            if weighing.waiting.0 > 0 {
                <p id="waiting">{format!("Newer than the last close, and waiting for more bars: {}.", counted(weighing.waiting.0 as usize, "rating"))}
                    {if weighing.waiting.0 as usize > weighing.waiting.1.len() { " Among them:" } else { "" }}
                    { for weighing.waiting.1.iter().map(|(firm, call)| html! { <>{format!(" {firm}: ")}{glyph::trend(*call)}{"."}</> }) }</p>
            }
            if weighing.ratings == 0 {
                <p>{"With no ratings, the experts are Wickwise's own forecasters, judged on every test bar. To weigh the firms that rate a symbol instead, drop a CSV \
                    with a date, firm and grade in each row (a symbol is optional), such as yfinance's upgrades_downgrades."}</p>
                {row_files::invitation(MadeUp::Ratings, store)}
            } else {
                {saved_weights(state, store)}
            }
        </div>
    }
}

fn saved_weights(state: &State, store: &Store) -> Html {
    let Some(name) = state.symbol().map(|symbol| symbol.subject.name.clone()) else { return Html::default() };
    let preferences = &state.workspace.contents.preferences;
    let change =
        |symbol: Option<String>, weights| Event::ChangePreference(PreferenceChange::SavedWeights(symbol, weights));
    let own = name.clone();
    let save = store.reading(move |_, state| {
        let (bars, weighing) = (&state.shown()?.bars, state.jobs.output::<jobs::Experts>()?);
        let exponents = weighing.experts.iter().map(|expert| (expert.key.clone(), expert.exponent)).collect();
        let saved = SavedWeights { as_of: bars.time(bars.count() - 1) + bars.facts.spacing - 1.0, exponents };
        let is_new = state.workspace.contents.preferences.own_weights(&own) != Some(&saved);
        is_new.then(|| change(Some(own.clone()), Some(saved)))
    });
    let in_use = preferences.starting_weights(&name).map(|saved| {
        let owner = preferences.own_weights(&name).map(|_| name.clone());
        let text = format!(
            "The weights of {} saved for {} apply to bars after {}. ",
            counted(saved.exponents.len(), "firm"),
            owner.as_deref().unwrap_or("all symbols"),
            time::date_text(saved.as_of)
        );
        html! { <span id="saved">{text}<button class="link" onclick={store.once(change(owner, None))}>{"Forget them"}</button></span> }
    });
    let borrow = |(other, weights): &(String, SavedWeights)| {
        let onclick = store.once(change(Some(name.clone()), Some(weights.clone())));
        html! { <button class="link" {onclick}>{format!("Start from {other}'s")}</button> }
    };
    let others = preferences.symbol_weights.iter().filter(|_| preferences.own_weights(&name).is_none());
    html! { <div class="controls"><button onclick={save}>{"Save as starting weights"}</button>{ for in_use }{ for others.map(borrow) }</div> }
}

fn hindsight(best: &Expert) -> Html {
    remark(format!(
        "In hindsight, the best at calling the next bar was {}: right on {} of {}. Nobody could have picked it beforehand, and the best of many looks good by luck alone.",
        best.name,
        rate_text(best.on_test, 1),
        counted(best.on_test.seen as usize, "test move"),
    ))
}

fn weights(weighing: &Weighing, ranked: &[(usize, &Expert)], state: &State) -> Html {
    let line = |number: usize| {
        weighing.timeline.iter().map(|(bar, exponents)| (f64::from(*bar), f64::from(exponents[number]))).collect()
    };
    let mut others: Vec<_> = ranked.iter().skip(LEADERS.len()).collect();
    sort_by(&mut others, |(_, a), (_, b)| b.record.seen.cmp(&a.record.seen));
    let leaders = ranked.iter().zip(LEADERS);
    let guides = others.iter().take(LINES_SHOWN).map(|(number, _)| Mark::Guide(line(*number)));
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
            live_rate(expert.record, expert.baseline),
            stars,
            signed(expert.exponent.into(), 0).into(),
            glyph::trend(expert.standing),
        ]
    };
    let caveat = if weighing.ratings > 0 {
        format!(
            " A rating is judged {} after it. Ratings close together share one move, so the stars count them once.",
            counted(state.settings.rating_horizon as usize, "bar")
        )
    } else {
        String::new()
    };
    let first = first_row(EXPERTS, ranked.len(), state);
    html! {
        <div id="experts">
            {table("Experts", &["Expert", "Calls judged", "Right", "Stars", "Doublings", "Standing call"], ranked.iter().skip(first).take(EXPERTS_AT_ONCE).map(row))}
            {pager(first, EXPERTS_AT_ONCE, ranked.len(), turn_page(EXPERTS, store))}
            {remark(format!("Stars are measured against always saying buy (or sell, where the price mostly fell), which is the tick on each bar. Five need the whole interval above it.{caveat}"))}
        </div>
    }
}
