//! The panel that asks what analysts' unknown grade words mean.

use yew::prelude::*;

use super::parts::dialog::Dialog;
use super::parts::select;
use super::store::Store;
use crate::app::Event;
use crate::app::workspace::PreferenceChange;
use crate::series::Direction;

const MEANINGS: [(&str, Direction); 3] =
    [("Hold, or no opinion", Direction::Flat), ("Up", Direction::Up), ("Down", Direction::Down)];
const WORDS_AT_ONCE: usize = 30;

#[derive(PartialEq, Properties)]
pub struct Props {
    /// Each after its key.
    pub words: Vec<(String, String)>,
    pub store: Store,
}

#[component]
pub fn GradesPanel(Props { words, store }: &Props) -> Html {
    let chosen = use_state(Vec::<(String, usize)>::new);
    let answers: Vec<(String, usize)> = words
        .iter()
        .take(WORDS_AT_ONCE)
        .map(|(key, _)| (key.clone(), chosen.iter().rfind(|choice| choice.0 == *key).map_or(0, |choice| choice.1)))
        .collect();
    let field = |((key, index), (_, word)): (&(String, usize), &(String, String))| {
        let (chosen, key) = (chosen.clone(), key.clone());
        let onchange = Callback::from(move |index| {
            chosen.set((*chosen).clone().into_iter().chain([(key.clone(), index)]).collect())
        });
        html! { <div class="field"><span>{word}</span>{select(word, MEANINGS.map(|meaning| meaning.0.into()).into(), *index, onchange)}</div> }
    };
    let fields: Html = answers.iter().zip(words).map(field).collect();
    let meanings = answers.into_iter().map(|(key, index)| (key, MEANINGS[index].1)).collect();
    let save = store.on(Event::ChangePreference(PreferenceChange::GradeMeanings(meanings)));
    html! {
        <Dialog title="What do these grades mean?" on_close={store.on(Event::DeclineGrades)}>
            <p>{"The ratings use words that Wickwise does not know. Your answers are remembered."}</p>
            <div class="editor">{fields}</div>
            <footer>
                <button onclick={store.on(Event::DeclineGrades)}>{"Leave their files out"}</button>
                <button class="primary" onclick={save}>{"Use these meanings"}</button>
            </footer>
        </Dialog>
    }
}
