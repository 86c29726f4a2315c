//! The panel that asks how to read a file, and lets the user correct any import.

use yew::prelude::*;

use super::column_editor;
use super::parts::dialog::Dialog;
use super::parts::table;
use super::store::Store;
use crate::app::{Event, Shared};
use crate::import::{Choice, Question};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub question: Shared<Question>,
    pub is_busy: bool,
    pub store: Store,
}

#[component]
pub fn QuestionPanel(Props { question, is_busy, store }: &Props) -> Html {
    let picked = use_state(|| None::<(Shared<Question>, usize)>);
    let index =
        picked.as_ref().filter(|(about, _)| about == question).map_or(question.preselected, |(_, index)| *index);
    let choice = &question.choices[index];
    let card = |(number, choice): (usize, &Choice)| {
        let (picked, question) = (picked.clone(), question.clone());
        let onchange = Callback::from(move |_| picked.set(Some((question.clone(), number))));
        html! {
            <div class={classes!("choice", (number == index).then_some("chosen"))}>
                <label><input type="radio" name="reading" checked={number == index} {onchange} /><strong>{&choice.label}</strong></label>
                {preview(choice)}
            </div>
        }
    };
    let parse_options = choice.parse_options.clone();
    let set = use_state(|| 0_usize);
    let setter = set.setter();
    let on_set = Callback::from(move |place| setter.set(place));
    let shown = column_editor::near(
        parse_options.layouts.get(*set).map_or(0, |layout| layout.prices[0]),
        question.headers.len(),
    );
    let has_choices = question.choices.len() > 1;
    html! {
        <Dialog title={question.path.clone()} on_close={store.on(Event::CancelOpening)}>
            <p id="question">{&question.text}</p>
            <div class="choices" aria-busy={is_busy.to_string()}>{ for question.choices.iter().enumerate().map(card) }</div>
            <details open={!has_choices}>
                <summary>{"Set the columns yourself"}</summary>
                {table("The file's first rows", &question.headers[shown.clone()], question.rows.iter().map(|row| row[shown.clone()].iter().map(Html::from).collect()))}
                {column_editor::view(&question.headers, &choice.parse_options, (*set, on_set), store)}
            </details>
            <footer>
                <button onclick={store.on(Event::CancelOpening)}>{"Cancel"}</button>
                <button class="primary" disabled={*is_busy || choice.preview.is_err()} onclick={store.on(Event::Answer(parse_options))}>
                    {"Open it this way"}
                </button>
            </footer>
        </Dialog>
    }
}

fn preview(choice: &Choice) -> Html {
    match &choice.preview {
        Ok(preview) => html! {
            <>
                <p class="muted">{&preview.summary}</p>
                {table(&choice.label, &preview.headers, preview.rows.iter().map(|bar| bar.iter().map(Html::from).collect()))}
            </>
        },
        Err(failure) => html! { <p>{&failure.message}</p> },
    }
}
