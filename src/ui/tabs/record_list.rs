//! The rows of the table of records.

use std::rc::Rc;

use yew::prelude::*;

use super::record_order::{Arrangement, COLUMNS, Column};
use crate::analysis::table::{PatternTable, Row};
use crate::app::workspace::TableState;
use crate::app::{Event, Shared};
use crate::series::Direction;
use crate::stats::SIGNIFICANCE;
use crate::ui::parts::figures::{count, finding, live_rate, rank_change, score};
use crate::ui::parts::glyph;
use crate::ui::parts::long_list::{LongList, stepped};
use crate::ui::store::Store;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub table: Shared<PatternTable>,
    pub selected: Option<(Rc<str>, Direction)>,
    pub arrangement: TableState,
    /// With the column, and whether to reverse its order.
    pub on_sort: Callback<(usize, bool)>,
    pub store: Store,
}

#[component]
pub fn RecordList(Props { table, selected, arrangement: stored, on_sort, store }: &Props) -> Html {
    let arrangement = Arrangement::of(stored);
    let order = use_memo((table.clone(), arrangement.clone()), |(table, arrangement)| arrangement.order(&table.rows));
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
    let choose = |record: &Row| Event::select_letters(record.pattern.clone(), record.trend, false);
    let (ordered, records, sender) = (order.clone(), table.clone(), store.clone());
    let row = Callback::from(move |place: usize| {
        let record = &records.rows[ordered[place] as usize];
        (cells(record, &records), sender.on(choose(record)))
    });
    let (ordered, records) = (order.clone(), table.clone());
    let on_step = store.stepping(move |step, state| {
        let place = stepped(place_of(state.selected_letters().as_ref(), &ordered, &records), step)?;
        Some(choose(&records.rows[*ordered.get(place)? as usize]))
    });
    let selected = place_of(selected.as_ref(), &order, table)
        .zip(selected.as_ref().map(|(pattern, trend)| format!("{pattern}{}", trend.sign())));
    let if_empty = match table.rows.is_empty() {
        true => "There are no records. Mining needs a few turns of the price, and “Fewest matches” may hide the rest.",
        false => "No record passes the filter. Letters run from a to l.",
    };
    html! {
        <LongList id="records" label="Records" headings={COLUMNS.iter().enumerate().map(heading).collect::<Html>()} count={order.len()}
            {row} {selected} arrangement={stored.clone()} {on_step} {if_empty} />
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
