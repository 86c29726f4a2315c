//! The table of classic patterns.

use std::cmp::Ordering;

use gloo::render::request_animation_frame;
use yew::prelude::*;

use crate::analysis::classic::{ClassicRow, Side};
use crate::analysis::detail::Selection;
use crate::app::{Event, Shared};
use crate::patterns::classic::Signal;
use crate::series::time;
use crate::sorting::sort_by;
use crate::ui::parts::figures::{self, count, live_rate};
use crate::ui::parts::printing::Printing;
use crate::ui::parts::{self, glyph, remark, table_of, term};
use crate::ui::store::Store;
use crate::words::{percent, probability, shortened};

/// Laying out all hundred rows in one frame would hold up the page.
const ROWS_AT_ONCE: usize = 10;

#[derive(PartialEq, Properties)]
pub struct TableProps {
    pub rows: Shared<Vec<ClassicRow>>,
    pub selection: Option<Selection>,
    pub order: usize,
    pub filter: String,
    pub store: Store,
}

#[component]
pub fn ClassicTable(TableProps { rows, selection, order, filter, store }: &TableProps) -> Html {
    let named = rows.iter().enumerate().filter(|(_, row)| row.name.to_ascii_lowercase().contains(filter));
    let sides = named.flat_map(|(index, row)| row.sides.iter().map(move |side| (index, row, side)));
    let mut sides: Vec<_> = sides.collect();
    sort_by(&mut sides, |(_, row, side), (_, other_row, other)| {
        let by_count = other.count.cmp(&side.count);
        let chosen = match *order {
            0 => side.q.unwrap_or(2.0).total_cmp(&other.q.unwrap_or(2.0)).then(by_count),
            1 => by_count,
            _ => Ordering::Equal,
        };
        chosen.then(row.name.cmp(&other_row.name))
    });
    let sides = sides.into_iter();

    let drawn = use_state(|| ROWS_AT_ONCE);
    let most = use_context::<Printing>().map_or(*drawn, |_| sides.len());
    use_effect_with((most, sides.len()), move |&(most, all)| {
        let more = (most < all).then(|| request_animation_frame(move |_| drawn.set(most + ROWS_AT_ONCE)));
        move || drop(more)
    });

    if sides.len() == 0 {
        return remark(format!("No classic pattern has “{}” in its name.", shortened(filter, 40)));
    }
    let line = |(index, row, side): (usize, &ClassicRow, &Side)| {
        let is_selected = *selection == Some(Selection::Classic { id: row.id, signal: side.signal });
        // With keys, the rows that are there already are left alone.
        html! { <Line key={format!("{} {}", row.id, side.signal.name())} rows={rows.clone()} {index} side={side.clone()} {is_selected} store={store.clone()} /> }
    };
    let seen = parts::heading("Count", "last seen", "How often it ended on any of the bars, and when it last did.");
    let terms = [
        term("Live rate", figures::LIVE_RATE),
        term("Base rate", figures::BASE_RATE),
        term("q-value", figures::Q_VALUE),
    ];
    let headers = ["Pattern", "Signal"].map(Html::from).into_iter().chain([seen]).chain(terms).collect();
    html! { <div id="classic">{table_of("Classic patterns", headers, sides.take(most).map(line).collect())}</div> }
}

#[derive(PartialEq, Properties)]
struct LineProps {
    rows: Shared<Vec<ClassicRow>>,
    index: usize,
    side: Side,
    is_selected: bool,
    store: Store,
}

#[component]
fn Line(LineProps { rows, index, side, is_selected, store }: &LineProps) -> Html {
    let own = Selection::Classic { id: rows[*index].id, signal: side.signal };
    parts::row(cells(&rows[*index], side), Some((*is_selected, store.on(Event::Select(Some(own))))))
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
            found => html! { <>{count(found)}<small>{side.last_seen.map(time::date_text)}</small></> },
        },
        live_rate(live, base),
        percent(base, 0).into(),
        html! { <>{probability(side.q)} if side.is_finding() { {figures::finding(side.is_contrary())} }</> },
    ]
}

pub fn drawing(row: &ClassicRow, signal: Signal) -> Html {
    glyph::drawing(row.bearish_drawing.as_ref().filter(|_| signal.direction.is_down()).unwrap_or(&row.drawing), None)
}

pub fn signal_name(signal: Signal) -> Html {
    html! { <span class={if signal.direction.is_flat() { "muted" } else { signal.direction.word() }}>{signal.name()}</span> }
}
