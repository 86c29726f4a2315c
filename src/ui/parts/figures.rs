//! Scores and rates, as text with a small picture.

use yew::prelude::*;

use crate::analysis::study::Difference;
use crate::stats::Rate;
use crate::words::{fixed, grouped, ordinal, percent, signed};

pub const PACC: &str = "Pattern accuracy: of the segments that contain the pattern, the share that were followed by this trend. It is not a chance of winning: \
    a segment's end is known only afterwards, so even shuffled bars score high.";
pub const WEIGHTED_PACC: &str = "PACC with three corrections: matches with stray candles count less, so do matches far from the turn, and rare \
    records are pulled towards their trend's share of all segments.";
pub const LIVE_RATE: &str = "How often the price then went this way when the pattern had just formed, unbroken, with a 95% interval. \
    This is what a trader could have acted on.";
pub const ONUM: &str = "The segments (runs from one turn to the next) that contain the pattern, in order, with or without other candles in between.";
pub const RANKS: &str = "Its place by PACC, and then by weighted PACC. Equal scores share a place.";
pub const BRIER: &str =
    "The mean squared error of the probabilities that it claims. Always claiming 50% scores 0.25; lower is better.";
pub const Q_VALUE: &str = "How likely a finding this strong is to be luck, allowing for all the patterns tested. At 0.05 or less it \
    is a finding. A pattern needs 20 sightings to be tested.";
pub const BASE_RATE: &str =
    "How often the price went this way after any bar. A live rate means something only if it differs from this.";

pub fn count(count: u32) -> String {
    grouped(count as usize)
}

pub fn share_style(from: f64, to: f64) -> String {
    let [from, to] = [from, to].map(|share| share.clamp(0.0, 1.0) * 100.0);
    format!("left: {from:.1}%; width: {:.1}%", to - from)
}

/// A bar from 0 to 1 beside its figure.
pub fn meter(share: f64, text: String, class: &'static str) -> Html {
    html! { <span class="gauge"><span class={classes!("track", class)}><i style={share_style(0.0, share)} /></span>{text}</span> }
}

pub fn score(score: f64, class: &'static str) -> Html {
    meter(score, fixed(score, 2), class)
}

/// `46% (37–55)`.
pub fn rate_text(rate: Rate, decimals: usize) -> String {
    let interval = rate
        .interval()
        .map(|(low, high)| format!(" ({}–{})", fixed(low * 100.0, decimals), fixed(high * 100.0, decimals)));
    format!("{}{}", percent(rate.share(), decimals), interval.unwrap_or_default())
}

/// A rate's interval drawn against a base rate, on a scale that reaches `reach` to each side of a half.
pub fn interval(rate: Rate, base: Option<f64>, reach: f64) -> Html {
    let place = |share: f64| 0.5 + (share - 0.5) / (2.0 * reach);
    let point = |share: f64| share_style(place(share), place(share));
    html! {
        <span class="track interval">
            { for rate.interval().map(|(low, high)| html! { <i style={share_style(place(low), place(high))} /> }) }
            { for base.map(|base| html! { <u style={point(base)} /> }) }
            { for rate.share().map(|share| html! { <b style={point(share)} /> }) }
        </span>
    }
}

pub fn live_rate(rate: Rate, base: Option<f64>) -> Html {
    let title = format!(
        "{} of {}{}",
        count(rate.hits),
        count(rate.seen),
        base.map_or(String::new(), |base| format!("; after any bar, {}", percent(base, 1)))
    );
    html! { <span class="gauge rate" {title}>{interval(rate, base, 0.5)}{rate_text(rate, 0)}</span> }
}

/// `tied 1st → 6th`, from the rank by PACC and by weighted PACC, each with whether it is shared.
pub fn rank_change(ranks: [(u32, bool); 2]) -> Html {
    let [from, to] =
        ranks.map(|(rank, is_tied)| format!("{}{}", if is_tied { "tied " } else { "" }, ordinal(rank as usize)));
    html! { <span class="ranks"><span class="muted">{from}{" →"}</span>{" "}<span>{to}</span></span> }
}

/// Marks a finding, and says so if the price went against the pattern's own direction.
pub fn finding(is_opposite: bool) -> Html {
    html! { <span class={classes!("badge", is_opposite.then_some("opposite"))}>{if is_opposite { "opposite finding" } else { "finding" }}</span> }
}

/// A difference of two shares, in percentage points with its interval.
pub fn points(Difference { value, interval }: Difference) -> String {
    let interval = interval.map(|[low, high]| format!(" ({} to {})", signed(low * 100.0, 1), signed(high * 100.0, 1)));
    value.map_or(fixed(None, 0), |value| signed(value * 100.0, 1) + &interval.unwrap_or_default())
}

/// Labels with their figures.
pub fn facts(facts: Vec<(Html, Html)>) -> Html {
    html! { <dl class="facts">{ for facts.into_iter().map(|(label, value)| html! { <div><dt>{label}</dt><dd>{value}</dd></div> }) }</dl> }
}

pub fn gain(share: impl Into<Option<f64>>, decimals: usize) -> String {
    let share = share.into();
    format!("{}{}", if share > Some(0.0) { "+" } else { "" }, percent(share, decimals))
}
