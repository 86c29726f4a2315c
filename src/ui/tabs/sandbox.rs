//! The sandbox: the weight of any pattern in any letters.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::app::workspace::Sandbox;
use crate::app::{Event, State};
use crate::patterns::letters::is_letter;
use crate::patterns::placement::{Decay, Placer, matched_positions};
use crate::ui::parts::{glyph, reasons};
use crate::ui::store::Store;
use crate::words::significant;

const MOST_LETTERS: usize = 20;

pub fn view(state: &State, store: &Store) -> Html {
    let (sandbox, decay) = (&state.place().sandbox, Decay { gap: state.settings.gap, tail: state.settings.tail });
    let input = |label: &'static str, part: fn(&mut Sandbox) -> &mut String| {
        let unchanged = sandbox.clone();
        let oninput = store.with(move |event: InputEvent| {
            let mut sandbox = unchanged.clone();
            *part(&mut sandbox) = event.target_unchecked_into::<HtmlInputElement>().value();
            Event::EditSandbox(sandbox)
        });
        html! { <input aria-label={label} maxlength={MOST_LETTERS.to_string()} autocapitalize="off" spellcheck="false" value={part(&mut sandbox.clone()).clone()} {oninput} /> }
    };
    let inputs = [
        input("First letters", |sandbox| &mut sandbox.segments[0]),
        input("Second letters", |sandbox| &mut sandbox.segments[1]),
    ];
    let line = |(input, segment): (Html, &String)| html! { <div class="controls"><span>{"in"}</span>{input}<output>{weighed(&sandbox.pattern, segment, decay)}</output></div> };
    html! {
        <div class="block" id="sandbox">
            <div class="controls"><span>{"Weigh"}</span>{input("Pattern to weigh", |sandbox| &mut sandbox.pattern)}</div>
            { for inputs.into_iter().zip(&sandbox.segments).map(line) }
        </div>
    }
}

fn weighed(pattern: &str, segment: &str, decay: Decay) -> Html {
    let [pattern, segment] = [pattern, segment].map(|text| text.trim().to_ascii_lowercase());
    if [&pattern, &segment].iter().any(|text| !(1..=MOST_LETTERS).contains(&text.len()) || !text.bytes().all(is_letter))
    {
        return format!("Type up to {MOST_LETTERS} letters from a to l in both boxes.").into();
    }
    let mut placer = Placer::default();
    placer.load(segment.as_bytes());
    let Some((span, weight)) = placer.best(pattern.as_bytes(), decay, &mut Vec::new()) else {
        return "Its letters do not come in this order, so there is no match: it weighs 0.".into();
    };
    let (slack, first) = (placer.slack(span, pattern.len() as u32), span.first as usize);
    let matched = matched_positions(&segment.as_bytes()[first..=span.last as usize], pattern.as_bytes());
    html! {
        <>
            {glyph::window(&segment, Some(&matched.map(|place| first + place).collect::<Vec<_>>()))}
            {format!(" {}: {}", reasons::slack_text(slack), decay.gap)}<sup>{slack.gaps}</sup>{format!(" × {}", decay.tail)}<sup>{slack.tail}</sup>
            {" = "}<strong>{significant(weight)}</strong>
        </>
    }
}
