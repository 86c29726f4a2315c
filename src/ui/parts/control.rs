//! The control for a setting, made from its declaration.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{select, term};
use crate::app::{Event, Notice, State};
use crate::settings::{Control, Declaration, Domain, Spelled};
use crate::ui::store::Store;

/// Where the slider of a setting with no upper limit ends. Its box takes any number.
const OPEN_SLIDER_END: f64 = 50.0;

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Labelled,
    Slider,
    Bare,
}

pub fn control(setting: impl Into<Control>, state: &State, store: &Store) -> Html {
    view(setting.into(), Look::Labelled, state, store)
}

pub fn slider(setting: impl Into<Control>, state: &State, store: &Store) -> Html {
    view(setting.into(), Look::Slider, state, store)
}

/// With no visible label.
pub fn bare(setting: impl Into<Control>, state: &State, store: &Store) -> Html {
    view(setting.into(), Look::Bare, state, store)
}

fn view(control: Control, look: Look, state: &State, store: &Store) -> Html {
    let value = control.get(&state.settings, &state.view);
    html! { <Input key={control.declaration().name} {control} {value} {look} store={store.clone()} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    control: Control,
    value: String,
    look: Look,
    store: Store,
}

/// A component, so that redrawing the page does not overwrite what is being typed.
#[component]
fn Input(Props { control, value, look, store }: &Props) -> Html {
    let control = *control;
    let Declaration { name, label, meaning, domain } = *control.declaration();
    let typed = {
        let (value, store) = (value.clone(), store.clone());
        Callback::from(move |input: HtmlInputElement| {
            store.send(Event::set(control, input.value()));
            if matches!(store.state().messages.notice, Some(Notice::Setting(_))) {
                input.set_value(&value);
            }
        })
    };
    let onchange = typed.reform(|event: web_sys::Event| event.target_unchecked_into());
    let number = |min: f64, max: Option<f64>, step: f64| {
        let oninput = typed.reform(|event: InputEvent| event.target_unchecked_into());
        let [min, end, step] = [min, max.unwrap_or(OPEN_SLIDER_END), step].map(|number| number.to_string());
        html! {
            <>
                if *look == Look::Slider {
                    // The value comes last, since a range clamps it to the limits that it has at that moment.
                    <input type="range" {name} aria-label={label} min={min.clone()} max={end} step={step.clone()} value={value.clone()} {oninput} />
                }
                <input type="number" aria-label={if *look == Look::Slider { format!("{label}, as a number") } else { label.into() }}
                    {min} max={max.map(|max| max.to_string())} {step} value={value.clone()} onchange={onchange.clone()} />
            </>
        }
    };
    let input = match domain {
        Domain::Number { min, max, step } => number(min, Some(max), step),
        Domain::Whole { min, max } => number(min.into(), (max < u32::MAX).then_some(max.into()), 1.0),
        Domain::Date => {
            html! { <input type="date" aria-label={label} min="1000-01-01" max="9999-12-31" value={value.clone()} onchange={finished_date(store, control)} /> }
        }
        Domain::Variants { .. } | Domain::Text { .. } => {
            html! { <input aria-label={label} value={value.clone()} onchange={onchange.clone()} /> }
        }
        Domain::Choice(choices) => {
            let chosen = choices.iter().position(|choice| choice.0 == value).unwrap_or(0);
            select(
                label,
                choices.iter().map(|choice| choice.1.into()).collect(),
                chosen,
                store.with(move |index: usize| Event::set(control, choices[index].0)),
            )
        }
        Domain::Switch => {
            let is_on = bool::read(value) == Some(true);
            let onchange = store.on(Event::set(control, (!is_on).spell()));
            return html! { <label class="switch" title={meaning}><input type="checkbox" checked={is_on} {onchange} />{label}</label> };
        }
    };
    html! {
        <span class={classes!("field", (*look == Look::Slider).then_some("slider"))} title={(*look == Look::Bare).then_some(meaning)}>
            if *look != Look::Bare { {term(label, meaning)} }
            {input}
        </span>
    }
}

/// A date input reports a change after each digit of the year, and year 0002 is not what is meant.
fn finished_date(store: &Store, control: Control) -> Callback<web_sys::Event> {
    store.with(move |event: web_sys::Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        input.check_validity().then(|| Event::set(control, input.value()))
    })
}
