//! Small samples of headlines and ratings, drawn at random over the open bars' dates.

use yew::prelude::*;

use crate::app::{ChosenFile, Event, OpenMode};
use crate::series::time;
use crate::ui::store::Store;

const ROWS: usize = 400;
const HEADLINES: [&str; 8] = [
    "profit beats forecasts",
    "shares rally after an upgrade",
    "sales are not weak after all",
    "outlook is raised on strong demand",
    "revenue misses and margins shrink",
    "stock tumbles on a profit warning",
    "growth fails to recover",
    "annual meeting is held",
];
const GRADES: [&str; 5] = ["Buy", "Outperform", "Hold", "Underweight", "Sell"];

#[derive(Clone, Copy)]
pub enum MadeUp {
    Headlines,
    Ratings,
}

pub fn button(kind: MadeUp, store: &Store) -> Html {
    let (name, header) = match kind {
        MadeUp::Headlines => ("Made-up headlines", "Date,Source,Headline\n"),
        MadeUp::Ratings => ("Made-up ratings", "Date,Firm,Grade\n"),
    };
    let onclick = store.reading(move |_, state| {
        let shown = state.shown()?;
        let (mut random, count) = (fastrand::Rng::with_seed(1), shown.bars.count());
        let mut row = |number: usize| {
            let date = time::date_text(shown.bars.time(count * number / ROWS));
            match kind {
                MadeUp::Headlines => format!(
                    "{date},Made-up source {},Made up no. {}: {}\n",
                    random.char('A'..='C'),
                    number + 2,
                    HEADLINES[random.usize(..HEADLINES.len())]
                ),
                MadeUp::Ratings => {
                    format!("{date},Made-up firm {},{}\n", random.char('A'..='F'), GRADES[random.usize(..GRADES.len())])
                }
            }
        };
        let text: String = std::iter::once(header.into()).chain((0..ROWS).map(&mut row)).collect();
        Some(Event::Choose(vec![ChosenFile::new(name, text.into_bytes())], OpenMode::Add))
    });
    html! { <button {onclick}>{format!("Try {}", name.to_ascii_lowercase())}</button> }
}
