//! The one place where the state changes. After each change it briefs the worker, updates the link and redraws.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use wasm_bindgen::JsValue;
use yew::Callback;

use super::State;
use crate::ui::{browser, link, theme};
use crate::worker::client::Client;
use crate::worker::protocol::{Attachments, Lane, Reply, Request, SymbolId};

/// Browsers ignore a page that rewrites its address as fast as a slider moves.
const LINK_PAUSE_MS: u32 = 150;

struct Inner {
    state: RefCell<State>,
    /// The worker, and the symbols that it holds.
    worker: RefCell<Option<(Client, Vec<SymbolId>)>>,
    linked: RefCell<String>,
    is_link_resting: Cell<bool>,
    redraw: Callback<()>,
}

#[derive(Clone)]
pub struct Store(Rc<Inner>);

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Store {
    pub fn new(redraw: Callback<()>) -> Self {
        let state = RefCell::new(State::new(link::read(&link::current()), theme::apply()));
        let store = Self(Rc::new(Inner {
            state,
            worker: RefCell::default(),
            linked: link::current().into(),
            is_link_resting: Cell::new(false),
            redraw,
        }));
        // Started now, so that it is ready before a file is.
        store.send(Vec::new());
        store.update(|_| {});
        store
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.0.state.borrow()
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.0.state.borrow_mut());
        self.settle();
        result
    }

    fn settle(&self) {
        let requests = self.0.state.borrow_mut().requests();
        self.0.state.borrow_mut().note_tuning();
        if !requests.is_empty() || self.0.worker.borrow().is_some() {
            self.send(requests);
        }
        browser::set_body_state(self.state().phase());
        self.write_link();
        self.0.redraw.emit(());
    }

    /// A callback that changes the state.
    pub fn on<E: 'static>(&self, change: impl Fn(&mut State) + 'static) -> Callback<E> {
        self.with(move |state, _| change(state))
    }

    pub fn with<E: 'static>(&self, change: impl Fn(&mut State, E) + 'static) -> Callback<E> {
        let store = self.clone();
        Callback::from(move |event| store.update(|state| change(state, event)))
    }

    pub fn follow_link(&self, fragment: &str) {
        self.0.linked.replace(fragment.into());
        let linked = link::read(fragment);
        self.update(|state| state.follow(linked));
    }

    fn write_link(&self) {
        let fragment = link::fragment(&self.state().settings, &self.state().view);
        if *self.0.linked.borrow() == fragment || self.0.is_link_resting.replace(true) {
            return;
        }
        link::write(&fragment);
        self.0.linked.replace(fragment);
        let store = self.clone();
        Timeout::new(LINK_PAUSE_MS, move || {
            store.0.is_link_resting.set(false);
            store.write_link();
        })
        .forget();
    }

    /// Sends requests, to a new worker if there is none.
    fn send(&self, requests: Vec<(Request, Attachments)>) {
        let mut worker = self.0.worker.borrow_mut();
        if worker.is_none() {
            match self.start_worker() {
                Ok(client) => *worker = Some((client, Vec::new())),
                Err(_) => return self.0.state.borrow_mut().worker_failed("the browser would not start it"),
            }
        }
        let (Some((client, held)), state) = (&mut *worker, self.state()) else { return };
        let open = || state.symbols.iter().map(|symbol| symbol.head.id);
        let is_cancelled = |(request, _): &(Request, _)| matches!(request, Request::Cancel(Lane::Import));
        // A cancelled import may have finished before the worker heard of it.
        if !state.is_loading() && (!open().eq(held.iter().copied()) || requests.iter().any(is_cancelled)) {
            *held = open().collect();
            client.send(&Request::Keep(held.clone()), &[]);
        }
        requests.iter().for_each(|(request, attachments)| client.send(request, attachments));
    }

    fn start_worker(&self) -> Result<Client, JsValue> {
        let store = self.clone();
        let client = Client::start(move |reply, attachments| store.receive(reply, attachments))?;
        for symbol in &self.state().symbols {
            let arrays: Attachments =
                symbol.columns.each().into_iter().chain([&symbol.factors]).map(JsValue::from).collect();
            client.send(&Request::Restore(symbol.head.clone()), &arrays);
        }
        Ok(client)
    }

    fn receive(&self, reply: Reply, attachments: Attachments) {
        match reply {
            Reply::Ready => {}
            Reply::Progress { lane, generation, share } => {
                self.update(|state| state.progressed(lane, generation, share))
            }
            Reply::Done { lane, generation, outcome } => {
                self.update(|state| state.finished(lane, generation, outcome, attachments))
            }
            Reply::Panicked(message) => {
                self.0.worker.take();
                self.update(|state| state.worker_failed(&message));
            }
        }
    }
}
