//! Where the price went after the selected pattern.

use yew::prelude::*;

use crate::analysis::detail::Detail;
use crate::app::State;
use crate::chart::plot::{Axis, Mark, Plot, Tone, Unit};
use crate::patterns::paths::Paths;
use crate::ui::parts::figures::gain;
use crate::ui::parts::plot::PlotView;
use crate::ui::parts::{remark, section};
use crate::words::counted;

pub fn view(detail: &Detail, state: &State) -> Html {
    let (Some(own), Some(all)) =
        (detail.paths.spread.last(), detail.all_paths.spread.get(detail.paths.spread.len().wrapping_sub(1)))
    else {
        return Html::default();
    };
    let edge = |paths: &Paths, level: usize| -> Vec<(f64, f64)> {
        std::iter::once((0.0, 0.0))
            .chain(paths.spread.iter().zip(1..).map(|(spread, ahead)| (f64::from(ahead), spread[level])))
            .collect()
    };
    let band = |low: usize, high: usize| {
        let edges = edge(&detail.paths, low).into_iter().zip(edge(&detail.paths, high));
        Mark::Band(edges.map(|((x, low), (_, high))| (x, (low, high))).collect(), Tone::Accent)
    };
    let mut marks = vec![band(0, 4), band(1, 3)];
    marks.extend([0, 2, 4].map(|level| Mark::Guide(edge(&detail.all_paths, level))));
    marks.push(Mark::Line(edge(&detail.paths, 2), Tone::Accent));
    let plot = Plot {
        x: Axis::new("Bars after", Unit::Number, &[]),
        y: Axis::new("Change of the close", Unit::Percent, &[]),
        marks,
    };
    let description = format!(
        "The median, middle half and middle 80% of {}; the grey lines are the median and middle 80% after any bar. After {} the median is {}, against {}.",
        counted(detail.paths.starts as usize, "path"),
        counted(detail.paths.spread.len(), "bar"),
        gain(own[2], 2),
        gain(all[2], 2),
    );
    section(
        "What followed",
        html! { <><PlotView {plot} palette={state.screen.palette} description="Price paths after the pattern" />{remark(description)}</> },
    )
}
