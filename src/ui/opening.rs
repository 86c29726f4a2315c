//! The ways to bring files in: the picker, a drop, a paste and the samples. All end in [`State::open`].

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::{body, document, window};
use js_sys::{Array, Promise};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    ClipboardEvent, DataTransfer, DragEvent, Element, FileList, FileSystemDirectoryEntry, FileSystemEntry,
    FileSystemFileEntry, HtmlElement, HtmlInputElement, HtmlTextAreaElement,
};
use yew::prelude::*;

use super::link;
use super::parts::dialog::Dialog;
use super::state::{Dropped, PASTED, Placement, Sample, Shared, State, Store};
use super::stored::workspace;
use crate::import::{is_hidden, limits};

pub fn open_sample(store: &Store, sample: &'static Sample) -> Callback<MouseEvent> {
    let store = store.clone();
    Callback::from(move |_| store.open_hosted(vec![sample.address.into()]))
}

fn open_files(store: &Store, files: Vec<Dropped>, placement: Placement) {
    let workspace = match &files[..] {
        [] => return,
        [only] if only.name.ends_with(workspace::EXTENSION) => only.content.clone(),
        _ => None,
    };
    let Some(file) = workspace else { return store.update(|state| state.open(Shared::new(files), placement)) };
    store.gather(async move {
        let (fragment, desk) = workspace::read(&file).await?;
        Ok(move |state: &mut State| {
            state.follow(link::parse(&fragment));
            state.open_desk(&desk, Vec::new());
        })
    });
}

fn listed(files: Option<FileList>) -> Vec<Dropped> {
    let files = files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index)));
    let dropped = |file: web_sys::File| {
        let in_folder =
            js_sys::Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        match in_folder.filter(|path| !path.is_empty()) {
            Some(path) => (!is_hidden(&path)).then(|| Dropped::new(&path, file)),
            None => Some(Dropped::new(&file.name(), file)),
        }
    };
    files.filter_map(dropped).collect()
}

fn pasted(text: &str) -> Vec<Dropped> {
    vec![Dropped::new(PASTED, gloo::file::Blob::new(text))]
}

async fn walk(mut waiting: Vec<FileSystemEntry>) -> Result<Vec<Dropped>, JsValue> {
    let mut files = Vec::new();
    while let Some(entry) = waiting.pop().filter(|_| files.len() <= limits::SYMBOLS) {
        if is_hidden(&entry.name()) {
            continue;
        }
        if entry.is_file() {
            let entry: &FileSystemFileEntry = entry.unchecked_ref();
            let file =
                JsFuture::from(Promise::new(&mut |done, fail| entry.file_with_callback_and_callback(&done, &fail)))
                    .await?;
            files.push(Dropped::new(entry.full_path().trim_start_matches('/'), file.unchecked_into::<web_sys::Blob>()));
            continue;
        }
        // A folder gives its entries a hundred at a time.
        let reader = entry.unchecked_ref::<FileSystemDirectoryEntry>().create_reader();
        loop {
            let read =
                Promise::new(&mut |done, fail| drop(reader.read_entries_with_callback_and_callback(&done, &fail)));
            let entries: Array = JsFuture::from(read).await?.unchecked_into();
            if entries.length() == 0 {
                break;
            }
            waiting.extend(entries.iter().map(JsCast::unchecked_into));
        }
    }
    files.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// Opens the files of a drop or paste, or else its text if that has several lines.
fn take(store: &Store, transfer: &DataTransfer) {
    let items = transfer.items();
    let entries: Vec<FileSystemEntry> =
        (0..items.length()).filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?).collect();
    if entries.iter().any(FileSystemEntry::is_directory) {
        return store.gather(async {
            let files = walk(entries).await.map_err(|_| "The browser could not read that folder.")?;
            if files.is_empty() {
                return Err("That folder holds no files.".into());
            }
            Ok(|state: &mut State| state.open(Shared::new(files), Placement::Replace))
        });
    }
    // A spreadsheet puts a picture of the cells on the clipboard beside their text.
    let text = transfer.get_data("text/plain").unwrap_or_default();
    let files = listed(transfer.files());
    let is_picture = |file: &Dropped| file.content.as_ref().is_some_and(|blob| blob.type_().starts_with("image/"));
    let files = if text.trim().contains(['\n', '\r']) && files.iter().all(is_picture) { pasted(&text) } else { files };
    open_files(store, files, Placement::Replace);
}

/// The whole window takes drops and pastes.
pub fn listen(store: &Store) -> Vec<EventListener> {
    let on = |name: &'static str, handle: fn(&Store, &Event)| {
        let store = store.clone();
        EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), move |event| {
            handle(&store, event)
        })
    };
    fn show_target(is_shown: bool) {
        body().class_list().toggle_with_force("dragging", is_shown).ok();
    }
    vec![
        on("dragover", |_, event| {
            event.prevent_default();
            show_target(true);
        }),
        on("dragleave", |_, event| show_target(event.unchecked_ref::<DragEvent>().related_target().is_some())),
        on("drop", |store, event| {
            event.prevent_default();
            show_target(false);
            event.unchecked_ref::<DragEvent>().data_transfer().inspect(|transfer| take(store, transfer));
        }),
        on("paste", |store, event| {
            if !event
                .target_dyn_into::<Element>()
                .is_some_and(|target| target.matches("input[type=text], input[type=search], textarea").unwrap_or(false))
            {
                event.unchecked_ref::<ClipboardEvent>().clipboard_data().inspect(|transfer| take(store, transfer));
            }
        }),
    ]
}

/// The file inputs. They are out of sight; buttons click them through [`pick`].
pub fn inputs(store: &Store) -> Html {
    let opens = |placement: Placement| {
        let store = store.clone();
        Callback::from(move |event: Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let files = listed(input.files());
            // Emptied, so that choosing the same file again is a change.
            input.set_value("");
            open_files(&store, files, placement);
        })
    };
    html! {
        <div hidden=true>
            <input id="open-files" type="file" multiple=true aria-label="Open files" onchange={opens(Placement::Replace)} />
            <input id="add-files" type="file" multiple=true aria-label="Add files" onchange={opens(Placement::Add)} />
            <input id="open-folder" type="file" webkitdirectory=true aria-label="Open a folder" onchange={opens(Placement::Replace)} />
        </div>
    }
}

pub fn pick(input_id: &'static str) -> Callback<MouseEvent> {
    Callback::from(move |_| {
        drop(document().get_element_by_id(input_id).inspect(|input| input.unchecked_ref::<HtmlElement>().click()))
    })
}

/// For devices with no Ctrl+V.
pub fn paste_dialog(store: &Store) -> Html {
    let open = store.on(|state| {
        let text =
            document().get_element_by_id("pasted").map(|area| area.unchecked_into::<HtmlTextAreaElement>().value());
        state.open(Shared::new(pasted(&text.unwrap_or_default())), Placement::Replace);
    });
    html! {
        <Dialog title="Paste prices" on_close={store.on(|state| state.panel = None)}>
            <textarea id="pasted" rows="10" aria-label="Prices" spellcheck="false" placeholder="Date,Open,High,Low,Close" />
            <footer>
                <button onclick={store.on(|state| state.panel = None)}>{"Cancel"}</button>
                <button class="primary" onclick={open}>{"Open"}</button>
            </footer>
        </Dialog>
    }
}
