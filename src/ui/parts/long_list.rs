//! A table of any length that scrolls, and whose rows the arrow keys select. Only those in view exist in the page.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::printing::Printing;
use super::{ROW_HEIGHT, row_with_stop};
use crate::app::workspace::TableState;
use crate::ui::browser::SizeWatch;

const SPARE_ROWS: usize = 2;
/// Until the list has been measured, and in the report to print.
const FIRST_ROWS: usize = 10;
const PRINTED_ROWS: usize = 25;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub id: &'static str,
    pub label: &'static str,
    pub headings: Html,
    pub count: usize,
    /// The cells of the row at a place, and what a click on it does.
    pub row: Callback<usize, (Vec<Html>, Callback<MouseEvent>)>,
    /// The selected row is brought into view when its name changes.
    pub selected: Option<(usize, String)>,
    /// The list goes back to its top when this changes.
    pub arrangement: TableState,
    /// Selects the row this far from the selected one, and returns whether there is one.
    pub on_step: Callback<isize, bool>,
    /// What to say when there are no rows.
    pub if_empty: &'static str,
}

#[component]
pub fn LongList(Props { id, label, headings, count, row, selected, arrangement, on_step, if_empty }: &Props) -> Html {
    let (scroller, top_row, measured) = (use_node_ref(), use_state_eq(|| 0_usize), use_state_eq(|| FIRST_ROWS));
    let rows_in_view = use_context::<Printing>().map_or(*measured, |_| PRINTED_ROWS);
    let (place, name) = selected.clone().unzip();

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
    use_effect_with(name, move |_| {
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

    let on_step = on_step.clone();
    let onkeydown = move |event: KeyboardEvent| {
        let Some((_, step)) = [("ArrowUp", -1), ("ArrowDown", 1)].into_iter().find(|(key, _)| *key == event.key())
        else {
            return;
        };
        if on_step.emit(step) {
            event.prevent_default();
            // Until then the list has the focus, since the old row may scroll out of the page or take an Enter.
            pressed.cast::<HtmlElement>().map(|list| list.focus());
            wants_focus.replace(true);
        }
    };
    let start = top_row.saturating_sub(SPARE_ROWS).min(*count);
    let end = (*count).min(*top_row + rows_in_view + SPARE_ROWS);
    // Tab stops at one row only, which is in view.
    let stop = place
        .filter(|place| (*top_row..*top_row + rows_in_view).contains(place))
        .unwrap_or(*top_row + usize::from(*top_row > 0));
    let onscroll = move |event: web_sys::Event| {
        top_row.set(event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / ROW_HEIGHT)
    };
    let spacer = |rows: usize| html! { <tr class="spacer" aria-hidden="true" style={format!("height: {}px", rows * ROW_HEIGHT)} /> };
    // By their keys, rows keep their elements and so the focus while the list scrolls.
    let keyed = |own: usize| {
        let (cells, onclick) = row.emit(own);
        html! { <key={own}>{row_with_stop(cells, Some((place == Some(own), onclick)), own == stop)}</> }
    };
    html! {
        <div class="rows" id={*id} ref={scroller} tabindex="0" role="group" aria-label={format!("{label}. Up and down arrows select.")} {onscroll} {onkeydown}>
            <table>
                <thead><tr>{headings.clone()}</tr></thead>
                <tbody>{spacer(start)}<>{ for (start..end).map(keyed) }</>{spacer(count - end)}</tbody>
            </table>
            { for (*count == 0).then(|| super::remark(*if_empty)) }
        </div>
    }
}

/// Scrolls as little as brings a row into view under the sticky header.
fn reveal(scroller: &Element, place: usize) {
    let (top, height) = ((place * ROW_HEIGHT) as i32, ROW_HEIGHT as i32);
    scroller.set_scroll_top(scroller.scroll_top().max(top + 2 * height + 2 - scroller.client_height()).min(top));
}

/// The place that a step from the selected row leads to. With none selected, it is the first.
pub fn stepped(place: Option<usize>, step: isize) -> Option<usize> {
    place.map_or(Some(0), |place| place.checked_add_signed(step))
}
