//! The table of records. Only the rows in view exist in the page.

use std::rc::Rc;

use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use crate::analysis::table::{PatternTable, Row};
use crate::patterns::letters::is_letter;
use crate::stats::SIGNIFICANCE;
use crate::ui::parts::figures::{self, count, live_rate, rank_change, score};
use crate::ui::parts::{glyph, remark, row, select};
use crate::ui::state::{Shared, Store};

/// As in the style sheet.
const ROW_HEIGHT: usize = 30;
const SPARE_ROWS: usize = 4;

struct Column {
    label: &'static str,
    meaning: &'static str,
    /// Larger comes first. None sorts by the letters.
    key: Option<fn(&Row) -> f64>,
}

const COLUMNS: [Column; 8] = [
    Column { label: "Pattern", meaning: "A segment's candles, each with its letter.", key: None },
    Column { label: "Trend", meaning: "Where the price turned after the segment.", key: Some(|row| row.trend.into()) },
    Column {
        label: "Count",
        meaning: "The segments that are exactly this pattern and had this trend.",
        key: Some(|row| row.count.into()),
    },
    Column { label: "oNum", meaning: figures::ONUM, key: Some(|row| row.onum.into()) },
    Column { label: "PACC", meaning: figures::PACC, key: Some(|row| -f64::from(row.pacc_rank)) },
    Column { label: "Weighted PACC", meaning: figures::WEIGHTED_PACC, key: Some(|row| -f64::from(row.weighted_rank)) },
    Column {
        label: "Rank change",
        meaning: "The places that weighting moved it up or down.",
        key: Some(|row| row.rank_change() as f64),
    },
    Column { label: "Live rate", meaning: figures::LIVE_RATE, key: Some(|row| row.live().share().unwrap_or(-1.0)) },
];
const BY_WEIGHTED_PACC: usize = 5;
type Filter = (&'static str, fn(&Row) -> bool);
const FILTERS: [Filter; 4] = [
    ("All records", |_| true),
    ("Up", |row| row.trend > 0),
    ("Down", |row| row.trend < 0),
    ("Seen live 20+ times", |row| row.live_q.is_some()),
];

#[derive(Clone, PartialEq)]
struct Arrangement {
    column: usize,
    is_reversed: bool,
    letters: String,
    filter: usize,
}

impl Arrangement {
    fn order(&self, rows: &[Row]) -> Vec<u32> {
        let is_shown = |row: &Row| FILTERS[self.filter].1(row) && row.pattern.contains(&self.letters);
        let key = |row: &Row| COLUMNS[self.column].key.map_or(0.0, |key| key(row));
        let mut keyed: Vec<(f64, u32)> =
            rows.iter().zip(0..).filter(|(row, _)| is_shown(row)).map(|(row, index)| (key(row), index)).collect();
        let pattern = |index: u32| COLUMNS[self.column].key.is_none().then(|| &rows[index as usize].pattern);
        keyed.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| pattern(a.1).cmp(&pattern(b.1))));
        if self.is_reversed {
            keyed.reverse();
        }
        keyed.into_iter().map(|(_, index)| index).collect()
    }
}

#[derive(PartialEq, Properties)]
pub struct Props {
    pub table: Shared<PatternTable>,
    pub selected: Option<(Rc<str>, i8)>,
    pub store: Store,
    pub children: Html,
}

#[component]
pub fn PatternRows(Props { table, selected, store, children }: &Props) -> Html {
    let arrangement =
        use_state(|| Arrangement { column: BY_WEIGHTED_PACC, is_reversed: false, letters: String::new(), filter: 0 });
    let order =
        use_memo((table.clone(), (*arrangement).clone()), |(table, arrangement)| arrangement.order(&table.rows));
    let (scroller, top_row) = (use_node_ref(), use_state_eq(|| 0_usize));
    let is_selected =
        |row: &Row| selected.as_ref().is_some_and(|(pattern, trend)| (pattern, *trend) == (&row.pattern, row.trend));
    let place =
        selected.as_ref().and_then(|_| order.iter().position(|&index| is_selected(&table.rows[index as usize])));
    let node = scroller.clone();
    use_effect_with(selected.clone(), move |_| {
        node.cast::<Element>().zip(place).into_iter().for_each(|(scroller, place)| reveal(&scroller, place))
    });

    let arrange = |change: fn(&mut Arrangement, usize, String)| {
        let (arrangement, scroller) = (arrangement.clone(), scroller.clone());
        Callback::from(move |(index, text): (usize, String)| {
            let mut changed = (*arrangement).clone();
            change(&mut changed, index, text);
            arrangement.set(changed);
            scroller.cast::<Element>().inspect(|scroller| scroller.set_scroll_top(0));
        })
    };
    let heading = |(index, column): (usize, &Column)| {
        let sort = arrange(|arrangement, index, _| {
            arrangement.is_reversed = arrangement.column == index && !arrangement.is_reversed;
            arrangement.column = index;
        });
        let direction = (arrangement.column == index).then_some(if arrangement.is_reversed == column.key.is_some() {
            "ascending"
        } else {
            "descending"
        });
        html! {
            <th scope="col" aria-sort={direction}>
                <button class="plain term" data-meaning={column.meaning} onclick={sort.reform(move |_| (index, String::new()))}>{column.label}</button>
            </th>
        }
    };
    let choose = |record: &Row| {
        let (pattern, trend) = (record.pattern.clone(), record.trend);
        store.on(move |state| state.select_letters(pattern.clone(), trend, false))
    };
    let onkeydown = {
        let neighbour = |step: isize| {
            order
                .get(place.map_or(Some(0), |place| place.checked_add_signed(step))?)
                .map(|&index| &table.rows[index as usize])
        };
        let neighbours = [("ArrowUp", -1), ("ArrowDown", 1)]
            .map(|(key, step)| (key, neighbour(step).map(|row| (row.pattern.clone(), row.trend))));
        store.with(move |state, event: KeyboardEvent| {
            if let Some((_, Some((pattern, trend)))) = neighbours.iter().find(|(key, _)| *key == event.key()) {
                event.prevent_default();
                state.select_letters(pattern.clone(), *trend, false);
            }
        })
    };
    let onscroll = {
        let top_row = top_row.clone();
        move |event: Event| {
            top_row.set(event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / ROW_HEIGHT)
        }
    };

    let rows_in_view = gloo::utils::document_element().client_height() as usize * 2 / 3 / ROW_HEIGHT;
    let start = top_row.saturating_sub(SPARE_ROWS).min(order.len());
    let end = order.len().min(start + rows_in_view + 2 * SPARE_ROWS);
    let spacer = |rows: usize| html! { <tr class="spacer" aria-hidden="true" style={format!("height: {}px", rows * ROW_HEIGHT)} /> };
    let record = |&index: &u32| {
        let record = &table.rows[index as usize];
        row(cells(record, table), Some((is_selected(record), choose(record))))
    };
    let own: Rc<str> = arrangement.letters.as_str().into();
    let is_own_valid = !own.is_empty() && own.bytes().all(is_letter);
    let score_own = store.on(move |state| {
        if is_own_valid {
            state.select_own(own.clone());
        }
    });
    let typed = arrange(|arrangement, _, text| arrangement.letters = text.trim().to_lowercase());
    html! {
        <>
            <div class="controls">
                {children.clone()}
                <form onsubmit={score_own.reform(|event: SubmitEvent| event.prevent_default())}>
                    <input type="search" aria-label="Filter by letters, or type your own pattern" placeholder="Letters, such as aea" autocapitalize="off" spellcheck="false"
                        oninput={typed.reform(|event: InputEvent| (0, event.target_unchecked_into::<HtmlInputElement>().value()))} />
                    <button disabled={!is_own_valid} title="Score these letters (a to l) as a pattern of your own">{"Score"}</button>
                </form>
                {select("Show", FILTERS.map(|filter| filter.0.into()).into(), arrangement.filter,
                    arrange(|arrangement, index, _| arrangement.filter = index).reform(|index| (index, String::new())))}
            </div>
            <div class="rows" id="records" ref={scroller.clone()} tabindex="0" role="group" aria-label="Records. Up and down arrows select." {onscroll} {onkeydown}>
                <table>
                    <thead><tr>{ for COLUMNS.iter().enumerate().map(heading) }</tr></thead>
                    <tbody>{spacer(start)}{ for order[start..end].iter().map(record) }{spacer(order.len() - end)}</tbody>
                </table>
                if order.is_empty() {
                    {remark(if table.rows.is_empty() { "There are no records. Mining needs a few turns of the price, and min may hide the rest." } else { "No record passes the filter. Letters run from a to l." })}
                }
            </div>
        </>
    }
}

fn cells(record: &Row, table: &PatternTable) -> Vec<Html> {
    let is_finding = record.live_q.is_some_and(|q| q <= SIGNIFICANCE);
    vec![
        glyph::pattern(&record.pattern),
        glyph::trend(record.trend),
        count(record.count).into(),
        count(record.onum).into(),
        score(record.pacc, "plain-score"),
        score(record.weighted_pacc, "weighted-score"),
        rank_change(record.rank_change()),
        html! {
            <>
                {live_rate(record.live(), table.base.towards(record.trend).train.share())}
                if is_finding { <span class="badge">{"finding"}</span> }
            </>
        },
    ]
}

/// Scrolls as little as brings a row into view under the sticky header.
fn reveal(scroller: &Element, place: usize) {
    let (top, height) = ((place * ROW_HEIGHT) as i32, ROW_HEIGHT as i32);
    scroller.set_scroll_top(scroller.scroll_top().max(top + 2 * height + 2 - scroller.client_height()).min(top));
}
