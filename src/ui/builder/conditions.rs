//! A setup's conditions as chips, each with the signals that it leaves.

use std::ops::Range;

use yew::prelude::*;

use super::picker::classic_choices;
use crate::app::{Event, State, jobs};
use crate::settings::Setting;
use crate::setups::chips::{Chip, without_condition};
use crate::setups::language::{Condition, Expr};
use crate::setups::variants::Variants;
use crate::ui::parts::typed::typed;
use crate::ui::parts::{glyph, remark};
use crate::ui::store::Store;
use crate::words::grouped;

pub fn view(text: &str, variants: &Variants, state: &State, store: &Store) -> Html {
    let counts = state.jobs.output::<jobs::Funnel>();
    let chip = |(number, condition): (usize, &Condition)| {
        let remove = store.reading(move |_, state| {
            let draft = state.draft();
            Some(Event::EditSetup(Setting::Setup, without_condition(&draft.text, &*state.parsed(&draft).ok()?, number)))
        });
        let count = counts.as_ref().and_then(|counts| counts.get(number)).map(|&count| grouped(count));
        html! {
            <li>
                <span class="wording">{wording(text, condition, state, store)}</span>
                <span class="muted count">{count.unwrap_or_default()}</span>
                <button type="button" class="quiet" aria-label={format!("Remove {}", &text[condition.at.clone()])} onclick={remove}>{"×"}</button>
            </li>
        }
    };
    // Each fits one line, since a button that moves when a number is entered would miss the click that entered it.
    let caption = match state.jobs.status::<jobs::Funnel>().error() {
        Some(error) => error.to_string(),
        None if variants.wordings.len() > 1 => "Signals left in training, for the first variant.".into(),
        None => "Signals left in the training part. Counting is free.".into(),
    };
    html! {
        <>
            <ul class="conditions" id="conditions" aria-busy={state.jobs.is_running::<jobs::Funnel>().to_string()}>{ for variants.written.iter().enumerate().map(chip) }</ul>
            {remark(caption)}
        </>
    }
}

fn wording(text: &str, condition: &Condition, state: &State, store: &Store) -> Html {
    let (written, start) = (&text[condition.at.clone()], condition.at.start);
    let typed = |label: String, at: Range<usize>| {
        let edit = |state: &State, (start, end), text: &str| super::replace(state, start..end, text);
        typed(label, written[at.clone()].into(), (edit, (start + at.start, start + at.end)), store)
    };
    if let Some((chip, numbers)) = Chip::of(written) {
        let numbers = numbers.into_iter().zip(1..).map(|(at, place)| typed(format!("Number {place} of {written}"), at));
        return chip
            .words
            .split('#')
            .map(Html::from)
            .zip(numbers.chain([Html::default()]))
            .flat_map(<[Html; 2]>::from)
            .collect();
    }
    if let Expr::Letters(letters) = &condition.expr
        && let Some(at) = written.rfind(letters)
    {
        return html! { <>{glyph::candles(letters)}{" "}{typed("Letters of the pattern".into(), at..at + letters.len())}{" has just formed"}</> };
    }
    let classic =
        state.jobs.output::<jobs::Classic>().and_then(|rows| classic_choices(&rows).find(|choice| choice.1 == written));
    classic.map_or_else(|| html! { <code>{written}</code> }, |(name, _)| name.into())
}
