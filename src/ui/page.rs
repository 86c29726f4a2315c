//! The root component: the page's layout, and its listeners on the window.

use gloo::events::EventListener;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget, HashChangeEvent, HtmlElement};
use yew::prelude::*;

use super::grades::GradesPanel;
use super::question::QuestionPanel;
use super::store::Store;
use super::{
    browser, chart, divider, files, header, lesson, library, messages, opening, printed, share, side, tabs, theme,
    welcome,
};
use crate::app::jobs::Table;
use crate::app::{Dialog, Event, Mark};

pub struct Page {
    store: Store,
    is_warm: bool,
    _listeners: Vec<EventListener>,
}

impl Component for Page {
    type Message = ();
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let store = Store::start(context.link().callback(|()| ()));
        let listen = |target: &EventTarget, name: &'static str, make: fn(&web_sys::Event) -> Event| {
            let store = store.clone();
            EventListener::new(target, name, move |event| store.send(make(event)))
        };
        let mut listeners = opening::listen(&store);
        listeners.push(listen(&window(), "hashchange", |event| {
            let address = event.unchecked_ref::<HashChangeEvent>().new_url();
            Event::FollowLink(address.split_once('#').map_or("", |(_, fragment)| fragment).into())
        }));
        listeners.extend(theme::system().map(|scheme| listen(&scheme, "change", |_| Event::Recolour(theme::apply()))));
        listeners.push(listen(&document(), "visibilitychange", |_| Event::Hide(document().hidden())));
        listeners.extend(["click", "keydown"].map(|name| EventListener::new(&window(), name, close_menus)));
        Self { store, is_warm: false, _listeners: listeners }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        layout(&self.store)
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        self.is_warm = self.is_warm || super::warm_up::page(&self.store, Callback::from(|store| layout(&store)));
        let state = self.store.state();
        let has_table =
            state.jobs.output::<Table>().is_some() && !state.awaits_first_chart() && !state.awaits(Mark::ChartDrawn);
        let is_due = has_table && state.is_due(Mark::PatternsRanked);
        drop(state);
        if is_due {
            browser::mark(Mark::PatternsRanked);
            self.store.send(Event::Painted(Mark::PatternsRanked));
        }
    }
}

fn layout(store: &Store) -> Html {
    let state = store.state();
    html! {
        <>
            {opening::inputs(store)}
            {header::view(&state, store)}
            {messages::view(&state, store)}
            if state.open.symbols.is_empty() || (state.awaits_first_chart() && state.shown().is_none()) {
                {welcome::view(&state, store)}
            } else {
                <main class="workspace" style={format!("--chart-height: {}%; --panes: {}", state.view.chart_height, chart::own_panes(&state))}>
                    {chart::view(&state, store)}
                    // The panels take longer to draw than the chart does, so it gets a frame to itself.
                    if !state.awaits_first_chart() {
                        {divider::view(&state, store)}
                        {tabs::view(&state, store)}
                        {side::view(&state, store)}
                    }
                </main>
            }
            if let Some(question) = state.opening.as_ref().and_then(|opening| opening.question.clone()) {
                <QuestionPanel {question} is_busy={state.is_loading()} store={store.clone()} />
            } else if !state.open.unknown_grades.is_empty() {
                <GradesPanel words={state.open.unknown_grades.clone()} store={store.clone()} />
            } else if let Some(dialog) = state.screen.dialog {
                {match dialog {
                    Dialog::Paste => opening::paste_dialog(&state, store),
                    Dialog::Share => share::dialog(&state, store),
                    Dialog::Stored => library::dialog(&state, store),
                    Dialog::Clock => super::clock::dialog(&state, store),
                    Dialog::Files => files::dialog(&state, store),
                    Dialog::ForgetEverything => library::confirmation(&state, store),
                }}
            } else if state.screen.has_lesson && !state.is_loading() {
                {lesson::view(&state, store)}
            }
            if state.requests.prints && state.is_complete() {
                <printed::Printed store={store.clone()} />
            }
        </>
    }
}

/// A menu closes on Escape, on a click outside it, and on a click on one of its commands.
fn close_menus(event: &web_sys::Event) {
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
