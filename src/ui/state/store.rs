//! The one place where the state changes. After each change it briefs the worker, updates the link and redraws.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use gloo::timers::callback::Timeout;

use yew::Callback;

use super::State;
use super::workers::Workers;
use crate::ui::{browser, link, theme};

use crate::worker::protocol::{Lane, Outcome, Reply};
use crate::worker::wire::Attachments;

/// Browsers ignore a page that rewrites its address as fast as a slider moves.
const LINK_PAUSE_MS: u32 = 150;
const PROGRESS_PAUSE_MS: u32 = 300;

struct Inner {
    state: RefCell<State>,
    workers: RefCell<Workers>,
    linked: RefCell<String>,
    is_link_resting: Cell<bool>,
    is_redraw_due: Cell<bool>,
    /// None in a rehearsal.
    redraw: Option<Callback<()>>,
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
        let linked = link::read(&link::current());
        let addresses = linked.addresses.clone();
        let store = Self::of(State::new(linked, theme::apply()), Some(redraw));
        // Started now, so that it is ready before a file is.
        store.0.workers.borrow_mut().start(None, &store).ok();
        if addresses.is_empty() {
            store.restore()
        } else {
            store.open_hosted(addresses);
            store.list_stored();
        }
        store.update(|_| {});
        store
    }

    /// With no `redraw`, a change to the state has no effect on anything else.
    pub fn of(state: State, redraw: Option<Callback<()>>) -> Self {
        Self(Rc::new(Inner {
            state: RefCell::new(state),
            workers: RefCell::default(),
            linked: link::current().into(),
            is_link_resting: Cell::new(false),
            is_redraw_due: Cell::new(false),
            redraw,
        }))
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.0.state.borrow()
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.0.state.borrow_mut());
        self.settle();
        result
    }

    /// For progress, which comes too often to redraw for each time.
    fn update_soon(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.0.state.borrow_mut());
        if !self.0.is_redraw_due.replace(true) {
            let store = self.clone();
            Timeout::new(PROGRESS_PAUSE_MS, move || {
                store.0.is_redraw_due.set(false);
                store.0.redraw.iter().for_each(|redraw| redraw.emit(()));
            })
            .forget();
        }
    }

    fn settle(&self) {
        let Some(redraw) = &self.0.redraw else { return };
        let requests = self.0.state.borrow_mut().requests();
        self.0.state.borrow_mut().note_tuning();
        let unstarted = self.0.workers.borrow_mut().brief(requests, self);
        unstarted.into_iter().for_each(|own_lane| {
            self.0.state.borrow_mut().worker_failed(own_lane, "because the browser would not start it")
        });
        self.save(&mut self.0.state.borrow_mut());
        browser::set_body_state(self.state().phase());
        self.write_link();
        redraw.emit(());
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
        if !linked.addresses.is_empty() {
            self.open_hosted(linked.addresses.clone());
        }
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

    /// `own_lane` is that of a worker that serves only one.
    pub(super) fn receive(&self, own_lane: Option<Lane>, reply: Reply, attachments: Attachments) {
        match reply {
            Reply::Ready | Reply::Rows(_) | Reply::Matches(_) => {}
            Reply::Progress { lane, generation, share } => {
                self.update_soon(|state| state.progressed(lane, generation, share))
            }
            Reply::Done { lane, generation, outcome } => {
                if let Outcome::Imported(arrival) = &outcome {
                    self.0.workers.borrow_mut().note_imported(arrival.symbols.iter().map(|head| head.id));
                }
                self.update(|state| state.finished(lane, generation, outcome, attachments))
            }
            Reply::Scanned { lane, generation, scans } => {
                self.update_soon(|state| state.scanned(lane, generation, scans))
            }
            Reply::Stopped(message) => {
                self.0.workers.borrow_mut().end(own_lane);
                self.update(|state| state.worker_failed(own_lane, &message));
            }
        }
    }
}
