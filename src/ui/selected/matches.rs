//! The selected pattern's matches: the current one, and the list of all.

use yew::prelude::*;

use crate::analysis::detail::Detail;
use crate::app::{Event, State};
use crate::patterns::letters;
use crate::patterns::matches::Match;
use crate::patterns::placement::matched_positions;
use crate::patterns::segments::segments_from;
use crate::series::time;
use crate::ui::parts::figures::count;
use crate::ui::parts::{glyph, heading, option, pager, reasons, remark, section, selectable_table, stepper};
use crate::ui::store::Store;
use crate::words::{grouped, significant};

const MATCHES_AT_ONCE: usize = 8;
/// Of a longer segment, only the end is spelled out.
const MOST_LETTERS: usize = 24;

fn when(found: Match, state: &State) -> String {
    state
        .shown()
        .map(|shown| time::label(shown.bars.time(found.last as usize), shown.bars.facts.spacing))
        .unwrap_or_default()
}

fn weight(found: Match) -> String {
    if found.weight > 0.0 && found.weight < 0.001 {
        "< 0.001".into()
    } else {
        significant((f64::from(found.weight) * 1e4).round() / 1e4)
    }
}

pub fn current(detail: &Detail, state: &State, store: &Store) -> Html {
    let record = state.selected_letters();
    let text = state.step().map(|step| {
        let found = detail.matches[step];
        let part = if step < detail.in_training as usize {
            ""
        } else {
            " It is not scored, since it lies beyond the training part."
        };
        let weighed = record.as_ref().filter(|_| !detail.are_unbroken).map(|(pattern, _)| {
            let slack = reasons::slack_text(found.slack(pattern.len()));
            format!(": {slack}, so it weighs {}. The price then went {}", weight(found), found.trend.word())
        });
        format!("{}{}.{part}", when(found, state), weighed.unwrap_or_default())
    });
    let later = grouped(detail.matches.len() - detail.in_training as usize);
    let kinds = record
        .filter(|_| !detail.are_unbroken || detail.arithmetic.as_ref().is_some_and(|sums| sums.containing.seen > 0));
    let kinds = kinds.map(|(pattern, trend)| {
        let kind = |(label, unbroken): (&str, bool)| {
            option(
                label,
                detail.are_unbroken == unbroken,
                store.on(Event::select_letters(pattern.clone(), trend, unbroken)),
            )
        };
        html! { <span class="joined">{ for [("In segments", false), ("Unbroken", true)].map(kind) }</span> }
    });
    html! {
        <>
            <div class="stepper">{stepper::view("step", state, store)}{ for kinds }</div>
            {remark(text.unwrap_or_else(|| format!("{} in the training part, {later} after it.", count(detail.in_training))))}
            if !detail.are_unbroken { <p class="muted key"><b>{"●"}</b>{" matched "}<b>{"○"}</b>{" stray (gap) "}<b>{"―"}</b>{" after (tail)"}</p> }
        </>
    }
}

/// The page of the list that holds the current match.
pub fn list(detail: &Detail, state: &State, store: &Store) -> Html {
    let (Some(shown), Some((pattern, _))) = (state.shown(), state.selected_letters().filter(|_| !detail.are_unbroken))
    else {
        return Html::default();
    };
    let step = state.step();
    let first = step.filter(|_| !state.requests.prints).unwrap_or(0) / MATCHES_AT_ONCE * MATCHES_AT_ONCE;
    let row = |(number, &found): (usize, &Match)| {
        let (start, last, end) = (found.first as usize, found.last as usize, found.end as usize);
        let segment = segments_from(&shown.bars.moves, end).next().map_or(start, |segment| segment.bars.start);
        let from = segment.max((end + 1).saturating_sub(MOST_LETTERS));
        let matched = matched_positions(&shown.bars.letters[start..=last], pattern.as_bytes());
        let matched: Vec<usize> = matched.filter_map(|place| (start + place).checked_sub(from)).collect();
        let spelled = glyph::marked_letters(&letters::text(&shown.bars.letters[from..=end]), Some(&matched));
        let (slack, is_scored) = (found.slack(pattern.len()), number < detail.in_training as usize);
        let cells = vec![
            html! { <>{when(found, state)} if !is_scored { <small>{"not scored"}</small> }</> },
            html! { <>if from > segment { {"…"} }{spelled}{" "}{glyph::trend(found.trend)}</> },
            count(slack.gaps).into(),
            count(slack.tail).into(),
            weight(found).into(),
        ];
        (cells, Some((step == Some(number), store.on(Event::StepTo(number)))))
    };
    let headers = vec![
        "When".into(),
        heading("Run", "segment", "The segment's letters, with the matched ones marked, and the trend that followed."),
        heading("Strays", "gaps", "Unmatched candles between the first and the last matched one."),
        heading("After", "tail", "Candles from the last matched one to the turn."),
        "Weight".into(),
    ];
    let rows = detail.matches.iter().enumerate().skip(first).take(MATCHES_AT_ONCE).map(row).collect();
    let content = html! {
        <div id="matches">
            {selectable_table("Matching segments", headers, rows)}
            {pager(first, MATCHES_AT_ONCE, detail.matches.len(), store.with(Event::StepTo))}
        </div>
    };
    section("Matching segments", content)
}
