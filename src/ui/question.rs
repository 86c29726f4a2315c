//! The panel that asks how to read a file, and lets the user correct any import.

use yew::prelude::*;

use super::parts::dialog::Dialog;
use super::parts::{select, table};
use super::store::Store;
use crate::app::{Event, Shared};
use crate::import::{Choice, DateStyle, Decimal, ParseOptions, Question, SEPARATORS};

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
    let is_unchanged = question.choices.len() > 1;
    html! {
        <Dialog title={question.path.clone()} on_close={store.on(Event::CancelOpening)}>
            <p id="question">{&question.text}</p>
            <div class="choices" aria-busy={is_busy.to_string()}>{ for question.choices.iter().enumerate().map(card) }</div>
            <details open={!is_unchanged} hidden={question.choices.len() > 1 && !choice.parse_options.has_prices()}>
                <summary>{"Set the columns yourself"}</summary>
                {table("The file's first rows", &question.headers, question.rows.iter().map(|row| row.iter().map(Html::from).collect()))}
                {editor(question, &choice.parse_options, store)}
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
                {table(&choice.label, &["Time", "Open", "High", "Low", "Close"][..preview.rows.first().map_or(0, Vec::len)], preview.rows.iter().map(|bar| bar.iter().map(Html::from).collect()))}
            </>
        },
        Err(failure) => html! { <p>{&failure.message}</p> },
    }
}

/// Puts the option with this index into a reading.
type Change = Box<dyn Fn(&mut ParseOptions, usize)>;

fn editor(question: &Question, parse_options: &ParseOptions, store: &Store) -> Html {
    let field = |label: &str, options: Vec<String>, chosen: Option<usize>, change: Change| {
        let parse_options = parse_options.clone();
        let onchange = store.with(move |index| {
            let mut changed = parse_options.clone();
            change(&mut changed, index);
            Event::Preview(changed)
        });
        html! { <div class="field"><span>{label}</span>{select(label, options, chosen.unwrap_or(0), onchange)}</div> }
    };
    let column =
        |label: &str, chosen: Option<usize>, change: Change| field(label, question.headers.clone(), chosen, change);
    let optional = |label: &str, chosen: Option<usize>, change: fn(&mut ParseOptions, Option<usize>)| {
        let options = std::iter::once("None".into()).chain(question.headers.iter().cloned()).collect();
        field(
            label,
            options,
            chosen.map(|column| column + 1),
            Box::new(move |parse_options, index| change(parse_options, index.checked_sub(1))),
        )
    };
    let layout = &parse_options.layouts[0];
    let price = |(price, label): (usize, &str)| {
        column(
            label,
            Some(layout.prices[price]),
            Box::new(move |parse_options, column| parse_options.layouts[0].prices[price] = column),
        )
    };
    let separator = SEPARATORS.iter().position(|entry| entry.0 == parse_options.dialect.separator);
    let styles = DateStyle::ALL.iter().map(|style| style.label().into()).collect();
    let marks = Decimal::ALL.iter().map(|mark| mark.label().into()).collect();
    html! {
        <div class="editor">
            {column("Date", layout.time.columns.first().copied(), Box::new(|parse_options, column| {
                parse_options.layouts.iter_mut().for_each(|layout| layout.time.columns[0] = column);
            }))}
            {optional("Time of day", layout.time.columns.get(1).copied(), |parse_options, column| {
                parse_options.layouts.iter_mut().for_each(|layout| drop(layout.time.columns.splice(1.., column)));
            })}
            // A wide file's columns are one set for each symbol, which its header has already named.
            if parse_options.layouts.len() == 1 {
                { for ["Open", "High", "Low", "Close"].into_iter().enumerate().map(price) }
                {optional("Volume", layout.volume, |parse_options, column| parse_options.layouts[0].volume = column)}
                {optional("Adjusted close", layout.adjusted_close, |parse_options, column| parse_options.layouts[0].adjusted_close = column)}
                {optional("Symbol", parse_options.symbol, |parse_options, column| parse_options.symbol = column)}
            }
            {field("Dates", styles, DateStyle::ALL.iter().position(|style| *style == parse_options.dates), Box::new(|parse_options, index| parse_options.dates = DateStyle::ALL[index]))}
            {field("Numbers", marks, Some(usize::from(parse_options.decimal == Decimal::Comma)), Box::new(|parse_options, index| parse_options.decimal = Decimal::ALL[index]))}
            {field("Separator", SEPARATORS.map(|entry| entry.1.into()).into(), separator, Box::new(|parse_options, index| parse_options.dialect.separator = SEPARATORS[index].0))}
        </div>
    }
}
