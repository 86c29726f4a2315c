//! Saving what is open to the database, and bringing it back.

use wasm_bindgen_futures::spawn_local;

use super::{State, Store};
use crate::ui::stored::{database, local};

fn complain(state: &mut State, doing: &str, reason: &str) {
    state.notice = Some(format!(
        "The browser's storage could not {doing}: {reason}. What is open is unharmed; Share can save it as a workspace file."
    ));
}

impl Store {
    /// Reads the list again, after a change here or in another tab.
    pub fn list_stored(&self) {
        let store = self.clone();
        spawn_local(async move {
            let desks = database::list().await.unwrap_or_default();
            store.update(|state| state.library.desks = desks);
        });
    }

    /// Reopens what this tab had open or, in a new tab, what any had last.
    pub(super) fn restore(&self) {
        let Some(key) = local::open_desk() else { return self.list_stored() };
        let (store, number) = (self.clone(), self.update(State::begin_gathering));
        spawn_local(async move {
            let desks = database::list().await;
            store.update(|state| {
                state.library.desks = desks.clone().unwrap_or_default();
                if state.gathering.take_if(|latest| *latest == number).is_some() {
                    desks.map_or_else(|reason| complain(state, "be read", &reason), |_| ());
                    state.open_stored(&key);
                }
            });
        });
    }

    /// Stores what is open, if that has changed.
    pub(super) fn save(&self, state: &mut State) {
        let Some((key, desk, superseded)) = state.desk_to_save() else { return };
        if state.library.desks.iter().any(|stored| (&stored.0, &stored.1) == (&key, &desk)) {
            return local::save_open_desk(Some(&key));
        }
        let store = self.clone();
        spawn_local(async move {
            // In a task of its own, apart from the redraw that this follows.
            crate::ui::browser::breathe().await;
            match database::save(&key, &desk, &superseded).await {
                Ok(()) => local::save_open_desk(Some(&key).filter(|_| !store.state().symbols.is_empty())),
                Err(reason) => store.update(|state| complain(state, "keep these files for your next visit", &reason)),
            }
            local::announce_change();
            store.list_stored();
        });
    }

    pub fn change_stored(&self, work: impl Future<Output = Result<(), database::Failure>> + 'static) {
        let store = self.clone();
        spawn_local(async move {
            if let Err(reason) = work.await {
                store.update(|state| complain(state, "be changed", &reason));
            }
            store.list_stored();
        });
    }
}
