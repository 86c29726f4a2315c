//! The rows of the table of records. Only those in view exist in the page.

use std::rc::Rc;

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::record_order::{Arrangement, COLUMNS, Column};
use crate::analysis::table::{PatternTable, Row};
use crate::app::{Event, Shared};
use crate::series::Direction;
use crate::stats::SIGNIFICANCE;
use crate::ui::browser::SizeWatch;
use crate::ui::parts::figures::{count, finding, live_rate, rank_change, score};
use crate::ui::parts::plot::Printing;
use crate::ui::parts::{ROW_HEIGHT, glyph, remark, row_with_stop};
use crate::ui::store::Store;

const SPARE_ROWS: usize = 2;
/// Until the list has been measured, and in the report to print.
const FIRST_ROWS: usize = 10;
const PRINTED_ROWS: usize = 25;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub table: Shared<PatternTable>,
    pub selected: Option<(Rc<str>, Direction)>,
    pub arrangement: Arrangement,
    /// With the column, and whether to reverse its order.
    pub on_sort: Callback<(usize, bool)>,
    pub store: Store,
}

#[component]
pub fn RecordList(Props { table, selected, arrangement, on_sort, store }: &Props) -> Html {
    let order = use_memo((table.clone(), arrangement.clone()), |(table, arrangement)| arrangement.order(&table.rows));
    let (scroller, top_row, measured) = (use_node_ref(), use_state_eq(|| 0_usize), use_state_eq(|| FIRST_ROWS));
    let rows_in_view = use_context::<Printing>().map_or(*measured, |_| PRINTED_ROWS);
    let place = place_of(selected.as_ref(), &order, table);

    let [revealed, rewound, focused, pressed] = [(); 4].map(|()| scroller.clone());
    // An arrow key takes the focus to the row that it selects, once that row is drawn.
    let wants_focus = use_mut_ref(|| false);
    let is_focus_due = wants_focus.clone();
    use_effect(move || {
        let button = focused
            .cast::<Element>()
            .filter(|_| *is_focus_due.borrow())
            .and_then(|rows| rows.query_selector(".selected button").ok()?);
        if let Some(button) = button {
            is_focus_due.replace(false);
            button.unchecked_into::<HtmlElement>().focus().ok();
        }
    });
    // The first row of an unscrolled list is in view, and asking would make the browser lay out the page.
    let to_reveal = place.filter(|&place| place > 0 || *top_row > 0);
    use_effect_with(selected.clone(), move |_| {
        revealed.cast::<Element>().zip(to_reveal).into_iter().for_each(|(scroller, place)| reveal(&scroller, place))
    });
    let is_scrolled = *top_row > 0;
    use_effect_with(arrangement.clone(), move |_| {
        rewound.cast::<Element>().filter(|_| is_scrolled).into_iter().for_each(|scroller| scroller.set_scroll_top(0))
    });
    use_effect_with(scroller.clone(), move |scroller| {
        let watch = scroller.cast::<Element>().and_then(|scroller| {
            SizeWatch::new(&scroller.clone(), move || {
                measured.set(FIRST_ROWS.max(scroller.client_height() as usize / ROW_HEIGHT))
            })
        });
        move || drop(watch)
    });

    let heading = |(column, Column { label, papers_term, meaning, .. }): (usize, &Column)| {
        let is_current = arrangement.column == column;
        let is_reversed = is_current && !arrangement.is_reversed;
        let onclick = on_sort.reform(move |_| (column, is_reversed));
        html! {
            <th scope="col" aria-sort={is_current.then_some(if arrangement.is_ascending() { "ascending" } else { "descending" })}>
                <button class="plain term" data-meaning={*meaning} {onclick}>{*label}</button>
                <small>{*papers_term}</small>
            </th>
        }
    };
    let choose = |record: &Row| {
        let (pattern, trend) = (record.pattern.clone(), record.trend);
        store.on(Event::select_letters(pattern, trend, false))
    };
    let (ordered, records) = (order.clone(), table.clone());
    let onkeydown = store.reading(move |event: KeyboardEvent, state| {
        let (_, step) = [("ArrowUp", -1), ("ArrowDown", 1)].into_iter().find(|(key, _)| *key == event.key())?;
        let place = place_of(state.selected_letters().as_ref(), &ordered, &records);
        let next =
            &records.rows[*ordered.get(place.map_or(Some(0), |place| place.checked_add_signed(step))?)? as usize];
        event.prevent_default();
        // Until then the list has the focus, since the old row may scroll out of the page or take an Enter.
        pressed.cast::<HtmlElement>()?.focus().ok();
        wants_focus.replace(true);
        Some(Event::select_letters(next.pattern.clone(), next.trend, false))
    });
    let start = top_row.saturating_sub(SPARE_ROWS).min(order.len());
    let end = order.len().min(*top_row + rows_in_view + SPARE_ROWS);
    // Tab stops at one row only, which is in view.
    let stop = place
        .filter(|place| (*top_row..*top_row + rows_in_view).contains(place))
        .unwrap_or(*top_row + usize::from(*top_row > 0));
    let onscroll = move |event: web_sys::Event| {
        top_row.set(event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / ROW_HEIGHT)
    };
    let spacer = |rows: usize| html! { <tr class="spacer" aria-hidden="true" style={format!("height: {}px", rows * ROW_HEIGHT)} /> };
    // By their keys, rows keep their elements and so the focus while the list scrolls.
    let record = |own: usize| {
        let record = &table.rows[order[own] as usize];
        html! { <key={own}>{row_with_stop(cells(record, table), Some((place == Some(own), choose(record))), own == stop)}</> }
    };
    html! {
        <div class="rows" id="records" ref={scroller} tabindex="0" role="group" aria-label="Records. Up and down arrows select." {onscroll} {onkeydown}>
            <table>
                <thead><tr>{ for COLUMNS.iter().enumerate().map(heading) }</tr></thead>
                <tbody>{spacer(start)}<>{ for (start..end).map(record) }</>{spacer(order.len() - end)}</tbody>
            </table>
            if table.rows.is_empty() {
                {remark("There are no records. Mining needs a few turns of the price, and “Fewest matches” may hide the rest.")}
            } else if order.is_empty() {
                {remark("No record passes the filter. Letters run from a to l.")}
            }
        </div>
    }
}

fn place_of(record: Option<&(Rc<str>, Direction)>, order: &[u32], table: &PatternTable) -> Option<usize> {
    let (pattern, trend) = record?;
    order
        .iter()
        .map(|&index| &table.rows[index as usize])
        .position(|row| (&row.pattern, &row.trend) == (pattern, trend))
}

fn cells(record: &Row, table: &PatternTable) -> Vec<Html> {
    let is_finding = record.live_q.is_some_and(|q| q <= SIGNIFICANCE);
    let base = table.base.towards(record.trend).train.share();
    vec![
        glyph::pattern(&record.pattern),
        glyph::trend(record.trend),
        count(record.count).into(),
        count(record.onum).into(),
        score(record.pacc, "plain-score"),
        score(record.weighted_pacc, "weighted-score"),
        rank_change([(record.pacc_rank, record.pacc_tied), (record.weighted_rank, record.weighted_tied)]),
        html! {
            <>
                {live_rate(record.live(), base)}
                if is_finding { {finding(record.live().share() < base)} }
            </>
        },
    ]
}

/// Scrolls as little as brings a row into view under the sticky header.
fn reveal(scroller: &Element, place: usize) {
    let (top, height) = ((place * ROW_HEIGHT) as i32, ROW_HEIGHT as i32);
    scroller.set_scroll_top(scroller.scroll_top().max(top + 2 * height + 2 - scroller.client_height()).min(top));
}
