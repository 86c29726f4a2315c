//! The root component: the page's layout, and its listeners on the window.

use gloo::events::EventListener;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, HashChangeEvent, HtmlElement};
use yew::prelude::*;

use super::grades::GradesPanel;
use super::question::QuestionPanel;
use super::state::Store;
use super::{chart, header, messages, opening, side, tabs, theme, welcome};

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
        listeners.extend(["click", "keydown"].map(|name| EventListener::new(&window(), name, close_menus)));
        Self { store, _listeners: listeners }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let (store, state) = (&self.store, self.store.state());
        html! {
            <>
                {opening::inputs(store)}
                {header::view(&state, store)}
                {messages::view(&state, store)}
                if state.symbols.is_empty() {
                    {welcome::view(&state, store)}
                } else {
                    <main class="workspace">
                        {chart::view(&state, store)}
                        {side::view(&state, store)}
                        {tabs::view(&state, store)}
                    </main>
                }
                if let Some(question) = state.question.clone() {
                    <QuestionPanel {question} is_busy={state.is_loading()} store={store.clone()} />
                }
                if !state.unknown_grades.is_empty() {
                    <GradesPanel words={state.unknown_grades.clone()} store={store.clone()} />
                }
                if state.is_pasting {
                    {opening::paste_dialog(store)}
                }
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        let state = self.store.state();
        if state.results.table.is_some() {
            state.mark("patterns-ranked");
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
        menu.first_element_child().map(|summary| summary.unchecked_into::<HtmlElement>().focus());
    } else if let Some(target) = event.target_dyn_into::<Element>() {
        let is_command = target.closest(".commands button").ok().flatten().is_some();
        if !target.is_connected() || (menu.contains(Some(&target)) && !is_command) {
            return;
        }
    }
    menu.remove_attribute("open").ok();
}
