//! The working: every step from bars to segments in two tables, and a sandbox for weights.

use std::ops::Range;

use yew::prelude::*;

use super::sandbox;
use crate::app::jobs::export::ExportRequest;
use crate::app::workspace::TableState;
use crate::app::{Event, Shared, Shown, State};
use crate::export::Sheet;
use crate::patterns::letters;
use crate::patterns::working::{BarRow, SegmentRow, bar_rows, segment_rows};
use crate::series::{Direction, time};
use crate::settings::Setting;
use crate::ui::parts::{glyph, heading, pager, section, selectable_table, term, turn_page};
use crate::ui::store::Store;
use crate::words::{grouped, price};

const WORKING: &str = "working";
const BARS_AT_ONCE: usize = 20;

pub const TAB: super::TabView =
    super::TabView { view, is_printed: |_| false, settings: &[Setting::Gap, Setting::Tail, Setting::Tolerance] };

fn view(state: &State, store: &Store) -> Html {
    let Some(shown) = state.screen.shown.clone() else { return Html::default() };
    let count = shown.bars.count();
    let first = state.table(WORKING).first_row.min(count - 1) / BARS_AT_ONCE * BARS_AT_ONCE;
    let export = |sheet: Sheet, label: &str| {
        html! { <button onclick={store.on(Event::Export(ExportRequest { sheet: Some(sheet), runs_svms: false }))}>{label}</button> }
    };
    let to_chart = store.reading(|_, state| {
        Event::Arrange(WORKING, TableState { first_row: state.screen.visible.start, ..TableState::default() })
    });
    html! {
        <div class="outcome"><div class="result">
            {section("The weight of a match", sandbox::view(state, store))}
            {section("From bars to segments", html! {
                <>
                    <div class="controls">
                        {pager(first, BARS_AT_ONCE, count, turn_page(WORKING, store))}
                        <button onclick={to_chart}>{"Go to the chart's bars"}</button>
                        {export(Sheet::Working, "Export the bars")}
                        {export(Sheet::Segments, "Export the segments")}
                    </div>
                    <Tables {shown} bars={first..count.min(first + BARS_AT_ONCE)} train_bars={state.train_bars()} current={state.place().current_match} store={store.clone()} />
                </>
            })}
        </div></div>
    }
}

#[derive(PartialEq, Properties)]
struct Props {
    shown: Shared<Shown>,
    bars: Range<usize>,
    train_bars: usize,
    /// The bar at which the current match ends.
    current: Option<usize>,
    store: Store,
}

/// A component, since numbering the segments reads every earlier bar.
#[component]
fn Tables(Props { shown, bars: range, train_bars, current, store }: &Props) -> Html {
    let bars = &shown.bars;
    let select = |bars: Range<usize>| {
        let (store, is_current) = (store.clone(), *current == Some(bars.end - 1));
        let show = move |_| {
            [Event::ClickBar(bars.start), Event::BringIntoView(bars.clone())]
                .into_iter()
                .for_each(|event| store.send(event))
        };
        Some((is_current, Callback::from(show)))
    };
    let step = |step: Direction| if step.is_flat() { "flat".into() } else { glyph::trend(step) };
    let bar = |BarRow { bar, letter, next_move, is_change_point, segment }| {
        let cells = vec![
            grouped(bar).into(),
            time::label(bars.time(bar), bars.facts.spacing).into(),
            price(bars.bar(bar).close, bars.facts.decimals).into(),
            next_move.map(step).unwrap_or_default(),
            glyph::pattern(&letter.to_string()),
            if is_change_point { "yes" } else { "" }.into(),
            segment.map(|(number, _)| grouped(number)).unwrap_or_default().into(),
        ];
        (cells, select(bar..bar + 1))
    };
    let segment = |SegmentRow { number, segment, is_mined }| {
        let cells = vec![
            grouped(number).into(),
            glyph::pattern(&letters::text(&bars.letters[segment.bars.clone()])),
            glyph::trend(segment.trend),
            if is_mined { "yes" } else { "no" }.into(),
        ];
        (cells, select(segment.bars))
    };
    let run =
        || heading("Run", "segment", "The candles after one turn, up to and including the next. Runs count from 0.");
    let bar_headers = vec![
        term("Bar", "Bars count from 0."),
        "Time".into(),
        "Close".into(),
        term("Move", "From this close to the next."),
        "Letter".into(),
        heading(
            "Turn",
            "change point",
            "The moves into and out of this bar differ. Bar 0 is always a turn, and the last bar never.",
        ),
        run(),
    ];
    let segment_headers = vec![
        run(),
        "Letters".into(),
        heading("Then", "trend", "The first move that is not flat, from the run's last bar on."),
        term("Mined", "Whether the run ends, and its trend is known, within the training part."),
    ];
    html! {
        <div id="working">
            {selectable_table("Bars", bar_headers, bar_rows(bars.encoded(), range.clone()).map(bar).collect())}
            {selectable_table("Segments", segment_headers, segment_rows(&bars.moves, range.clone(), *train_bars).map(segment).collect())}
        </div>
    }
}
