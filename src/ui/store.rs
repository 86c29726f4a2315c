//! The views' handle on the app: they read its state and send it events, and it has them drawn again.

use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use gloo::timers::future::TimeoutFuture;
use gloo::utils::{document, window};
use js_sys::Date;
use yew::{Callback, MouseEvent};

use super::platform::{Arrival, Browser};
use super::{browser, theme};
use crate::app::library::StorageStatus;
use crate::app::{Event, Phase, Redraw, Screen, State};
use crate::worker::next_task;

const PROGRESS_PAUSE_MS: u32 = 500;
/// While the page is working, the views are drawn in a task of their own after any change but a quick one by the user.
const LONG_CHANGE_MS: f64 = 20.0;

/// Who has set off a change.
#[derive(PartialEq)]
enum By {
    User,
    /// A worker, a paint, the storage or another tab.
    Other,
}

struct Inner {
    state: RefCell<State>,
    draws_after_pause: Rc<Cell<bool>>,
    draws_next: Rc<Cell<bool>>,
    /// None in a store that only lends its state to a view.
    redraw: Option<Callback<()>>,
}

#[derive(Clone)]
pub struct Store(Rc<Inner>);

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Inner {
    fn new(state: State, redraw: Option<Callback<()>>) -> Self {
        Self { state: state.into(), draws_after_pause: Rc::default(), draws_next: Rc::default(), redraw }
    }
}

impl Store {
    pub fn start(redraw: Callback<()>) -> Self {
        let store = Self(Rc::new_cyclic(|inner: &Weak<Inner>| {
            let inner = inner.clone();
            let platform = Browser::new(move |arrival| _ = inner.upgrade().map(|inner| Self(inner).take(arrival)));
            Inner::new(State::new(Rc::new(platform), Screen::new(theme::apply(), document().hidden())), Some(redraw))
        }));
        store.change(By::User, |state| {
            state.start(&window().location().hash().unwrap_or_default());
            Redraw::Now
        });
        store
    }

    /// A store that shows this state, and ignores all events.
    pub fn inert(state: State) -> Self {
        Self(Rc::new(Inner::new(state, None)))
    }

    pub fn state(&self) -> Ref<'_, State> {
        self.0.state.borrow()
    }

    pub fn send(&self, event: Event) {
        let by = if event.is_own_work() { By::Other } else { By::User };
        self.change(by, |state| state.handle(event));
    }

    /// A callback that sends this event.
    pub fn on<E: 'static>(&self, event: Event) -> Callback<E> {
        self.with(move |_| event.clone())
    }

    /// As [`Self::on`], but not for the second click of a double click, which lands on whatever the first moved there.
    pub fn once(&self, event: Event) -> Callback<MouseEvent> {
        self.with(move |click: MouseEvent| (click.detail() < 2).then(|| event.clone()))
    }

    /// A callback that sends the event, if any, that it makes of its argument.
    pub fn with<E: 'static, M: Into<Option<Event>>>(&self, make: impl Fn(E) -> M + 'static) -> Callback<E> {
        let store = self.clone();
        Callback::from(move |argument| make(argument).into().into_iter().for_each(|event| store.send(event)))
    }

    /// As [`Self::with`], for an event that builds on the state. Input can come faster than the views are drawn, so
    /// what a view saw may be out of date by then.
    pub fn reading<E: 'static, M: Into<Option<Event>>>(&self, make: impl Fn(E, &State) -> M + 'static) -> Callback<E> {
        let store = self.clone();
        self.with(move |argument| make(argument, &store.state()))
    }

    /// As [`Self::reading`], for a step through a list. It returns whether there was an event to send.
    pub fn stepping(&self, make: impl Fn(isize, &State) -> Option<Event> + 'static) -> Callback<isize, bool> {
        let store = self.clone();
        Callback::from(move |step| {
            let event = make(step, &store.state());
            event.map(|event| store.send(event)).is_some()
        })
    }

    fn take(&self, arrival: Arrival) {
        self.change(By::Other, |state| match arrival {
            Arrival::Reply(worker, message) => state.receive(worker, message),
            Arrival::Announcement(announcement) => state.hear(announcement),
            Arrival::Finished(continuation) => state.resume(continuation),
        });
    }

    fn change(&self, by: By, change: impl FnOnce(&mut State) -> Redraw) {
        let Some(draw) = &self.0.redraw else { return };
        let (started, redraw) = (Date::now(), change(&mut self.0.state.borrow_mut()));
        if redraw == Redraw::Soon {
            return draw_later(draw, &self.0.draws_after_pause, async { TimeoutFuture::new(PROGRESS_PAUSE_MS).await });
        }
        let state = self.state();
        browser::set_on_body("data-state", state.phase().name());
        browser::set_on_body(
            "data-storage",
            match state.library.status() {
                StorageStatus::Saving => "saving",
                StorageStatus::Saved => "saved",
                StorageStatus::Failed(_) => "failed",
            },
        );
        let can_wait = (by == By::Other || Date::now() - started > LONG_CHANGE_MS) && state.phase() == Phase::Working;
        drop(state);
        match redraw {
            Redraw::Now if can_wait => draw_later(draw, &self.0.draws_next, next_task()),
            Redraw::Now => draw.emit(()),
            _ => {}
        }
    }
}

/// Draws once for all the changes that are made during the wait.
fn draw_later(draw: &Callback<()>, is_waiting: &Rc<Cell<bool>>, wait: impl Future<Output = ()> + 'static) {
    if !is_waiting.replace(true) {
        let (draw, is_waiting) = (draw.clone(), is_waiting.clone());
        wasm_bindgen_futures::spawn_local(async move {
            wait.await;
            is_waiting.set(false);
            draw.emit(());
        });
    }
}
