//! Opening files that take a moment to get: samples, those that a link names, folders and workspaces.

use wasm_bindgen_futures::spawn_local;

use super::{Dropped, Placement, Shared, State, Store};
use crate::ui::browser::fetch;
use crate::words::shortened;

pub struct Sample {
    pub name: &'static str,
    pub about: &'static str,
    pub address: &'static str,
}

pub const PASTED: &str = "Pasted text";
/// The address of the sample that the worker makes.
const SYNTHETIC: &str = "synthetic";

pub static SAMPLES: [Sample; 2] = [
    Sample { name: "S&P 500", about: "Real daily prices, 2000 to 2020", address: "samples/sp500.csv" },
    Sample {
        name: "Synthetic sample",
        about: "Made-up bars with a planted edge: what a real finding looks like",
        address: SYNTHETIC,
    },
];

impl Store {
    /// Opens files that lie beside the app.
    pub fn open_hosted(&self, addresses: Vec<String>) {
        self.gather(async move {
            let mut files = Vec::new();
            for address in addresses {
                let failed = |_| {
                    format!("“{}” could not be downloaded. Check the link and the connection.", shortened(&address, 80))
                };
                let content = if address == SYNTHETIC { None } else { Some(fetch(&address).await.map_err(failed)?) };
                let name = SAMPLES
                    .iter()
                    .find(|sample| sample.address == address)
                    .map_or(&*address, |sample| sample.name)
                    .into();
                files.push(Dropped { name, content, succession: Default::default(), address: Some(address) });
            }
            Ok(|state: &mut State| state.open(Shared::new(files), Placement::Replace))
        });
    }

    /// Does what `open` comes to, unless something else is opened meanwhile.
    pub fn gather<F: FnOnce(&mut State)>(&self, open: impl Future<Output = Result<F, String>> + 'static) {
        let (store, number) = (self.clone(), self.update(State::begin_gathering));
        spawn_local(async move {
            let open = open.await;
            store.update(|state| match open {
                _ if state.gathering != Some(number) => {}
                Ok(open) => open(state),
                Err(message) => (state.gathering, state.look, state.error) = (None, None, Some(message)),
            });
        });
    }
}
