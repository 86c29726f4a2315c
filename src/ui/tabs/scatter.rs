//! Every record by its two scores.

use std::rc::Rc;

use yew::prelude::*;

use crate::analysis::table::{PatternTable, Row};
use crate::app::{Event, Shared};
use crate::chart::painter::Palette;
use crate::chart::plot::{Axis, Dot, Mark, Plot, Tone, Unit};
use crate::series::Direction;
use crate::ui::parts::figures::{count, rate_text};
use crate::ui::parts::plot::PlotView;
use crate::ui::parts::{glyph, remark};
use crate::ui::store::Store;
use crate::words::fixed;

/// Records closer than one part in this many share a dot, that of the commonest.
const GRID: usize = 70;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub table: Shared<PatternTable>,
    pub selected: Option<(Rc<str>, Direction)>,
    pub palette: Palette,
    pub store: Store,
}

fn plot(rows: &[Row], selected: Option<&(Rc<str>, Direction)>) -> Plot {
    let mut cells: Vec<Option<usize>> = vec![None; (GRID + 1).pow(2)];
    for (index, row) in rows.iter().enumerate() {
        let cell =
            &mut cells[(row.pacc * GRID as f64) as usize * (GRID + 1) + (row.weighted_pacc * GRID as f64) as usize];
        *cell = cell.filter(|&other| rows[other].onum >= row.onum).or(Some(index));
    }
    let largest = f64::from(rows.iter().map(|row| row.onum).max().unwrap_or(1));
    let dot = |key: usize| {
        let row = &rows[key];
        Dot {
            at: (row.pacc, row.weighted_pacc),
            radius: 1.5 + 9.0 * (f64::from(row.onum) / largest).sqrt(),
            tone: Tone::Direction(row.trend),
            is_ring: row.trend.is_up(),
            key,
        }
    };
    let (rings, mut dots): (Vec<Dot>, Vec<Dot>) = cells.into_iter().flatten().map(dot).partition(|dot| dot.is_ring);
    dots.extend(rings);
    let chosen = selected
        .and_then(|(pattern, trend)| rows.iter().position(|row| (&row.pattern, &row.trend) == (pattern, trend)))
        .map(dot);
    dots.extend(chosen.map(|dot| Dot { radius: dot.radius + 4.0, tone: Tone::Text, is_ring: true, ..dot }));
    Plot {
        x: Axis::new("PACC", Unit::Number, &[]),
        y: Axis::new("Weighted PACC", Unit::Number, &[]),
        marks: vec![Mark::Guide(vec![(0.0, 0.0), (1.0, 1.0)]), Mark::Dots(dots)],
    }
}

#[component]
pub fn Scatter(Props { table, selected, palette, store }: &Props) -> Html {
    let plot = use_memo((table.clone(), selected.clone()), |(table, selected)| plot(&table.rows, selected.as_ref()));
    let pointed = use_state_eq(|| None::<usize>);
    let (rows, point) = (table.clone(), pointed.clone());
    let on_pick = store.with(move |index: usize| {
        Event::select_letters(rows.rows[index].pattern.clone(), rows.rows[index].trend, false)
    });
    let lowered = table.rows.iter().filter(|row| row.weighted_pacc < row.pacc - 1e-9).count();
    let description =
        format!("{} of {} records score lower once weighted", count(lowered as u32), count(table.rows.len() as u32));
    html! {
        <div class="scatter">
            <PlotView plot={(*plot).clone()} palette={*palette} description={description.clone()} {on_pick} on_point={move |index| point.set(index)} />
            if let Some(row) = pointed.and_then(|index| table.rows.get(index)) {
                <p>{glyph::record(&row.pattern, row.trend)}
                    {format!(" {} matches, {} → {}, live rate {}", count(row.onum), fixed(row.pacc, 2), fixed(row.weighted_pacc, 2), rate_text(row.live(), 0))}</p>
            } else {
                {remark(format!("{description}: those under the line. A larger dot has more matches; rings are up and discs down."))}
            }
        </div>
    }
}
