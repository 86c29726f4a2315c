//! Editing, importing and exporting the term list.

use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use crate::app::workspace::PreferenceChange;
use crate::app::{Event, State};
use crate::export::as_text;
use crate::news::lexicon::TermList;
use crate::series::Direction;
use crate::ui::browser;
use crate::ui::opening::pick;
use crate::ui::parts::remark;
use crate::ui::store::Store;

pub fn view(state: &State, store: &Store) -> Html {
    html! { <Editor own={state.workspace.contents.preferences.terms.clone()} store={store.clone()} /> }
}

#[derive(PartialEq, Properties)]
struct Props {
    own: Option<TermList>,
    store: Store,
}

/// A component, so that redrawing the page does not overwrite what is being typed.
#[component]
fn Editor(Props { own, store }: &Props) -> Html {
    let list = own.clone().unwrap_or_default();
    let area = |label: &'static str, part: fn(&mut TermList) -> &mut String| {
        let unchanged = list.clone();
        // With each key, so that nothing typed is lost to a reload.
        let oninput = store.with(move |event: InputEvent| {
            let mut list = unchanged.clone();
            *part(&mut list) = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            Event::ChangePreference(PreferenceChange::Terms(Some(list)))
        });
        html! { <label>{label}<textarea rows="6" spellcheck="false" value={part(&mut list.clone()).clone()} {oninput} /></label> }
    };
    let areas = [
        area("Positive terms", |list| &mut list.positive),
        area("Negative terms", |list| &mut list.negative),
        area("Phrases to pass over", |list| &mut list.neutral),
    ];
    let export = move |_| {
        let row = |(term, sign): (&str, Direction)| {
            format!("{},{}\n", as_text(&term.replace('"', " ")), sign.pick(["negative", "neutral", "positive"]))
        };
        let text: String = std::iter::once("term,sign\n".into()).chain(list.terms().map(row)).collect();
        browser::download("terms.csv", gloo::file::Blob::new(&*text));
    };
    html! {
        <>
            {remark("Whole words and phrases, between commas or on lines of their own. A negation before a term flips it, and a term counts twice as \
                much in a headline as in its body. To import a list, open a CSV with the columns term and sign.")}
            <div class="split">{ for areas }</div>
            <div class="controls">
                <button onclick={pick("add-files")}>{"Import a list"}</button>
                <button id="export-terms" onclick={export}>{"Export the list"}</button>
                <button disabled={own.is_none()} onclick={store.on(Event::ChangePreference(PreferenceChange::Terms(None)))}>{"Back to the built-in list"}</button>
            </div>
        </>
    }
}
