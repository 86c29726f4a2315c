//! Why a forecaster called as it did.

use yew::prelude::*;

use super::figures::{count, rate_text};
use super::{glyph, remark, table};
use crate::evaluate::walk::Explained;
use crate::forecast::Candidate;
use crate::words::{fixed, percent};

/// The window with the winner's candles marked.
pub fn window(explained: &Explained) -> Html {
    glyph::window(&explained.window, explained.candidates.first().map(|winner| &winner.matched[..]))
}

/// The winning record and the runners-up.
pub fn candidates(explained: &Explained) -> Html {
    let row = |(place, candidate): (usize, &Candidate)| {
        let Candidate { pattern, trend, onum, score, live, .. } = candidate;
        vec![
            if place == 0 { "Winner" } else { "" }.into(),
            glyph::record(pattern, *trend),
            count(*onum).into(),
            fixed(*score, 2).into(),
            rate_text(*live, 0).into(),
        ]
    };
    match explained.candidates.len() {
        0 => remark(explained.call.probability.map_or("This rule uses no patterns.".into(), |probability| {
            format!("It claimed {}, and rests on no record of the table.", percent(probability, 1))
        })),
        _ => table(
            "Candidates",
            &["Place", "Record", "oNum", "Score", "Live rate"],
            explained.candidates.iter().enumerate().map(row),
        ),
    }
}
