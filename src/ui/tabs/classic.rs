//! The Classic tab: TA-Lib's 61 patterns, held to the same standard as the mined ones.

use gloo::render::request_animation_frame;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::analysis::classic::{ClassicRow, Side};
use crate::analysis::detail::Selection;
use crate::order::sorted;
use crate::patterns::classic::{Signal, TREND_BARS};
use crate::patterns::live::LEAST_TESTED;
use crate::stats::SIGNIFICANCE;
use crate::ui::parts::control::control;
use crate::ui::parts::figures::{self, count, live_rate};
use crate::ui::parts::plot::Printing;
use crate::ui::parts::{glyph, outcome, remark, select, selectable_table, term};
use crate::ui::state::{Shared, State, Store};
use crate::words::{counted, listed, percent, probability};
use crate::worker::protocol::Lane;

/// Laying out all hundred rows in one frame would hold up the page.
const ROWS_AT_ONCE: usize = 12;
const ORDERS: [&str; 3] = ["By q-value", "By count", "By name"];

pub fn view(state: &State, store: &Store) -> Html {
    let content = state.results.classic.as_ref().map(|rows| {
        html! {
            <>
                {lead(rows)}
                <ClassicRows rows={rows.clone()} selection={state.selection.clone()} store={store.clone()}>
                    {control("trend_filter", state, store)}
                    {control("horizon", state, store)}
                </ClassicRows>
                {remark(format!(
                    "With the prior-trend filter, a reversal pattern counts only if the close moved against it over the {TREND_BARS} bars before. \
                     Counts cover all bars, and live rates the training part. For a neutral pattern the rate is that of rises."
                ))}
            </>
        }
    });
    outcome(state, Lane::Classic, "Looking for classic patterns…", content)
}

fn is_finding(side: &Side) -> bool {
    side.q.is_some_and(|q| q <= SIGNIFICANCE)
}

/// Whether the price went against the pattern's name more often than after any bar.
fn is_contrary(side: &Side) -> bool {
    side.signal.direction != 0 && (side.live.train.share() > side.base.train.share()) != (side.signal.direction > 0)
}

fn lead(rows: &[ClassicRow]) -> Html {
    let sides = || rows.iter().flat_map(|row| row.sides.iter().map(move |side| (row, side)));
    let tested = sides().filter(|(_, side)| side.q.is_some()).count();
    let findings: Vec<_> = sides().filter(|(_, side)| is_finding(side)).collect();
    let contrary = findings.iter().filter(|(_, side)| is_contrary(side)).count();
    let names: Vec<String> =
        findings.iter().take(4).map(|(row, side)| format!("{} ({})", row.name, side.signal.name())).collect();
    let (lead, rest) = match (tested, findings.len()) {
        (0, _) => (
            "Too few bars to tell.".into(),
            format!("None formed the {LEAST_TESTED} times in the training part that a test needs."),
        ),
        (_, 0) => (
            "No findings.".into(),
            format!(
                "Of {} seen often enough to test, none predicts the price better than chance explains.",
                counted(tested, "signal")
            ),
        ),
        (_, found) => (
            counted(found, "finding"),
            format!(
                "among {} tested{} {}. For {contrary} of them the price went against the name.",
                counted(tested, "signal"),
                if found > names.len() { ", such as" } else { ":" },
                listed(&names)
            ),
        ),
    };
    let occurring = rows.iter().filter(|row| row.sides.iter().any(|side| side.count > 0)).count();
    html! { <p class="lead"><strong>{lead}</strong>{format!(" {rest} {occurring} of the {} classic patterns occur in these bars.", rows.len())}</p> }
}

/// The catalogue draws a pattern with two sides as bullish.
fn drawing(row: &ClassicRow, signal: Signal) -> Html {
    let is_mirrored = signal.direction < 0 && row.sides.len() > 1;
    let mirrored = |&[open, high, low, close]: &[u8; 4]| {
        if is_mirrored { [9 - open, 9 - low, 9 - high, 9 - close] } else { [open, high, low, close] }
    };
    glyph::drawing(&row.drawing.iter().map(mirrored).collect::<Vec<_>>(), None)
}

fn signal_name(signal: Signal) -> Html {
    html! { <span class={if signal.direction == 0 { "muted" } else { glyph::direction_word(signal.direction) }}>{signal.name()}</span> }
}

pub fn title(state: &State, index: usize, signal: Signal) -> Html {
    let row = state.results.classic.as_ref().and_then(|rows| rows.get(index));
    row.map(|row| html! { <span class="record">{drawing(row, signal)}{&row.name}{signal_name(signal)}</span> })
        .unwrap_or_default()
}

#[derive(PartialEq, Properties)]
struct Props {
    rows: Shared<Vec<ClassicRow>>,
    selection: Option<Selection>,
    store: Store,
    children: Html,
}

#[component]
fn ClassicRows(Props { rows, selection, store, children }: &Props) -> Html {
    let (order, filter) = (use_state(|| 0), use_state(String::new));
    let (chosen, typed) = (order.clone(), filter.clone());
    html! {
        <>
            <div class="controls">
                {children.clone()}
                <input type="search" aria-label="Filter by name" placeholder="Filter by name"
                    oninput={move |event: InputEvent| typed.set(event.target_unchecked_into::<HtmlInputElement>().value().trim().to_ascii_lowercase())} />
                {select("Order", ORDERS.map(String::from).into(), *order, Callback::from(move |index| chosen.set(index)))}
            </div>
            <ClassicTable rows={rows.clone()} selection={selection.clone()} order={*order} filter={(*filter).clone()} store={store.clone()} />
        </>
    }
}

#[derive(PartialEq, Properties)]
struct TableProps {
    rows: Shared<Vec<ClassicRow>>,
    selection: Option<Selection>,
    order: usize,
    filter: String,
    store: Store,
}

#[component]
fn ClassicTable(TableProps { rows, selection, order, filter, store }: &TableProps) -> Html {
    let named = rows.iter().enumerate().filter(|(_, row)| row.name.to_ascii_lowercase().contains(filter));
    let key = |side: &Side| [(side.q.unwrap_or(2.0), side.count), (0.0, side.count), (0.0, 0)][*order];
    let sides = named.flat_map(|(index, row)| row.sides.iter().map(move |side| (index, row, side)));
    let sides = sorted(sides, |a, b| key(a.2).0.total_cmp(&key(b.2).0).then(key(b.2).1.cmp(&key(a.2).1)));

    let drawn = use_state(|| ROWS_AT_ONCE);
    let most = use_context::<Printing>().map_or(*drawn, |_| sides.len());
    use_effect_with((most, sides.len()), move |&(most, all)| {
        let more = (most < all).then(|| request_animation_frame(move |_| drawn.set(most + ROWS_AT_ONCE)));
        move || drop(more)
    });

    let line = |(index, row, side): (usize, &ClassicRow, &Side)| {
        let own = Some(Selection::Classic { index, signal: side.signal });
        (cells(row, side), Some((own == *selection, store.on(move |state| state.select(own.clone())))))
    };
    let terms = [
        term("Live rate", figures::LIVE_RATE),
        term("Base rate", figures::BASE_RATE),
        term("q-value", figures::Q_VALUE),
    ];
    let headers = ["Pattern", "Signal", "Count"].map(Html::from).into_iter().chain(terms).collect();
    html! { <div id="classic">{selectable_table("Classic patterns", headers, sides.into_iter().take(most).map(line).collect())}</div> }
}

fn cells(row: &ClassicRow, side: &Side) -> Vec<Html> {
    let (live, base) =
        (side.live.towards(side.signal.direction).train, side.base.towards(side.signal.direction).train.share());
    let faint = |text: &str| html! { <span class="muted">{text}</span> };
    vec![
        html! { <span class="named">{drawing(row, side.signal)}<span><strong>{&row.name}</strong><span class="muted">{&row.rule}</span></span></span> },
        signal_name(side.signal),
        match side.count {
            _ if row.too_few_bars => faint("too few bars"),
            0 => faint("none found"),
            found => count(found).into(),
        },
        live_rate(live, base),
        percent(base, 0).into(),
        html! { <>{probability(side.q)} if is_finding(side) { <span class="badge">{if is_contrary(side) { "contrary finding" } else { "finding" }}</span> }</> },
    ]
}
