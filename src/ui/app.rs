//! The root component: the page's layout, and its listeners on the window.

use gloo::events::EventListener;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, HashChangeEvent, HtmlElement};
use yew::prelude::*;

use super::grades::GradesPanel;
use super::question::QuestionPanel;
use super::state::{Panel, State, Store};
use super::{chart, header, library, messages, opening, printed, share, side, tabs, theme, welcome};

pub struct App {
    store: Store,
    _listeners: Vec<EventListener>,
}

impl Component for App {
    type Message = ();
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let store = Store::new(context.link().callback(|()| ()));
        let mut listeners = opening::listen(&store);
        let linked = store.clone();
        listeners.push(EventListener::new(&window(), "hashchange", move |event| {
            let address = event.unchecked_ref::<HashChangeEvent>().new_url();
            linked.follow_link(address.find('#').map_or("", |start| &address[start..]));
        }));
        if let Some(scheme) = theme::system() {
            let recolour = store.on(|state| state.palette = theme::apply());
            listeners.push(EventListener::new(&scheme, "change", move |_| recolour.emit(())));
        }
        let watcher = store.clone();
        listeners.push(EventListener::new(&window(), "storage", move |event| {
            if event
                .unchecked_ref::<web_sys::StorageEvent>()
                .key()
                .is_some_and(|key| key == crate::ui::stored::local::PREFERENCES)
            {
                watcher.update(State::reload_preferences);
            }
            watcher.list_stored();
        }));
        listeners.extend(["click", "keydown"].map(|name| EventListener::new(&window(), name, close_menus)));
        // A hidden page paints nothing, so work that waits for a paint must go on without it.
        let wake = store.on(|_| {});
        listeners.push(EventListener::new(&document(), "visibilitychange", move |_| wake.emit(())));
        super::warm_up::chart(&store);
        Self { store, _listeners: listeners }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let (store, state) = (&self.store, self.store.state());
        html! {
            <>
                {opening::inputs(store)}
                {header::view(&state, store)}
                {messages::view(&state, store)}
                if state.symbols.is_empty() || (state.awaits_first_chart() && state.results.shown.is_none()) {
                    {welcome::view(&state, store)}
                } else {
                    <main class="workspace">
                        {chart::view(&state, store)}
                        // The panels take longer to draw than the chart does, so it gets a frame to itself.
                        if !state.awaits_first_chart() {
                            {side::view(&state, store)}
                            {tabs::view(&state, store)}
                        }
                    </main>
                }
                if let Some(question) = state.question.clone() {
                    <QuestionPanel {question} is_busy={state.is_loading()} store={store.clone()} />
                }
                if !state.unknown_grades.is_empty() {
                    <GradesPanel words={state.unknown_grades.clone()} store={store.clone()} />
                }
                {match state.panel {
                    None => Html::default(),
                    Some(Panel::Paste) => opening::paste_dialog(store),
                    Some(Panel::Share) => share::dialog(&state, store),
                    Some(Panel::Stored) => library::dialog(&state, store),
                }}
                if printed::is_due(&state) {
                    <printed::Printed store={store.clone()} />
                }
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let state = self.store.state();
        let has_marked = state.results.table.is_some() && !state.awaits_first_chart() && state.mark("patterns-ranked");
        drop(state);
        if has_marked {
            self.store.update(|_| {});
        }
    }
}

/// A menu closes on Escape, on a click outside it, and on a click on one of its commands.
fn close_menus(event: &Event) {
    let Ok(Some(menu)) = document().query_selector("details.menu[open]") else { return };
    if let Some(key) = event.dyn_ref::<KeyboardEvent>() {
        if key.key() != "Escape" {
            return;
        }
    } else if let Some(target) = event.target_dyn_into::<Element>() {
        // By the event's path, since the click may have taken its target out of the page.
        let path = event.composed_path();
        let is_list = |part: wasm_bindgen::JsValue| {
            part.dyn_ref::<Element>().is_some_and(|part| part.class_list().contains("commands"))
        };
        let is_command = target.tag_name() == "BUTTON" && path.iter().any(is_list);
        if path.includes(&menu, 0) && !is_command {
            return;
        }
    }
    // The focus would otherwise be lost with the command that had it.
    if menu.contains(document().active_element().as_deref()) {
        menu.first_element_child().map(|summary| summary.unchecked_into::<HtmlElement>().focus());
    }
    menu.remove_attribute("open").ok();
}
