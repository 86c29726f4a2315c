//! Why a forecaster called as it did.

use yew::prelude::*;

use super::figures::count;
use super::glyph;
use crate::evaluate::walk::Explained;
use crate::forecast::ForecasterId;
use crate::patterns::placement::Slack;
use crate::patterns::score::TIE;
use crate::words::{counted, fixed, percent};

/// The window with the winner's candles marked.
pub fn window(explained: &Explained) -> Html {
    glyph::window(&explained.window, explained.candidates.first().map(|winner| &winner.matched[..]))
}

/// Which record won and why, or else the reason that the forecaster gives.
pub fn why(id: ForecasterId, explained: &Explained) -> Html {
    let [winner, others @ ..] = &explained.candidates[..] else { return explained.reason.as_str().into() };
    let score = fixed(winner.score, 2);
    let reason = match id {
        ForecasterId::PlacementWeighted => {
            let (first, last) = (winner.matched[0], winner.matched[winner.matched.len() - 1]);
            let slack = Slack {
                gaps: (last + 1 - first - winner.matched.len()) as u32,
                tail: (explained.window.len() - 1 - last) as u32,
            };
            let how = if slack.gaps + slack.tail == 0 { "just formed, unbroken".into() } else { slack_text(slack) };
            format!(
                "score {score} × weight {} ({how}) = {}",
                fixed(winner.merit / winner.score, 2),
                fixed(winner.merit, 2)
            )
        }
        ForecasterId::SimilarityPacc | ForecasterId::SimilarityWeighted => {
            format!("score {score}, or {} with its likeness to these candles", fixed(winner.merit, 2))
        }
        _ => format!("the highest score, {score}, wherever in these candles it lies"),
    };
    let rival = others.first().map(|next| {
        let outcome = if winner.merit - next.merit > TIE {
            let merit = fixed(next.merit, 2);
            if merit == fixed(winner.merit, 2) { " was just behind.".into() } else { format!(" had {merit}.") }
        } else if winner.onum > next.onum {
            " tied, but has fewer matches.".into()
        } else {
            " tied, and lost on length or the alphabet.".into()
        };
        html! { <>{" "}{glyph::record(&next.pattern, next.trend)}{outcome}</> }
    });
    html! {
        <>{glyph::record(&winner.pattern, winner.trend)}{format!(" won with {reason}. Its live rate is {}.", percent(winner.live.share(), 0))}{rival}</>
    }
}

/// `1 stray candle, 2 after`.
pub fn slack_text(Slack { gaps, tail }: Slack) -> String {
    format!("{}, {} after", counted(gaps as usize, "stray candle"), count(tail))
}
