//! The ways to bring files in: the picker, a drop, a paste and the samples.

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

use super::browser::for_each_in_turns;
use super::parts::dialog::Dialog;
use super::store::Store;
use crate::app::{AppError, ChosenFile, Event, OpenMode, Sample, State};
use crate::import::{is_hidden, limits};
use crate::sorting::sort_by;
use crate::worker::{from_js_blob, next_task};

pub fn open_sample(store: &Store, sample: &'static Sample) -> Callback<MouseEvent> {
    store.on(Event::OpenHosted(vec![sample.address.into()]))
}

/// Opens the files that were collected and published beside this copy, on today's list. None if there are none.
pub fn open_portfolio(store: &Store) -> Option<Callback<MouseEvent>> {
    let files = super::browser::meta("portfolio")?;
    let store = store.clone();
    Some(Callback::from(move |_| {
        store.send(Event::ShowTab(crate::settings::Tab::Symbols));
        store.send(Event::OpenHosted(files.split(' ').map(String::from).collect()));
    }))
}

/// The first time that a file's size is read, the page stands still while the browser asks the disk. With more files
/// than this, the sizes are read in turns before the files are opened.
const SIZES_AT_ONCE: usize = 100;

fn open_once_listed(
    store: &Store,
    listing: impl Future<Output = Result<Vec<ChosenFile>, AppError>> + 'static,
    mode: OpenMode,
) {
    store.send(Event::ListFiles);
    let store = store.clone();
    wasm_bindgen_futures::spawn_local(async move {
        let files = listing.await;
        for_each_in_turns(files.as_deref().unwrap_or_default(), |file| _ = file.blob.size()).await;
        next_task().await;
        store.send(Event::FilesListed(files, mode));
    });
}

fn open_files(store: &Store, files: Vec<ChosenFile>, mode: OpenMode) {
    if files.len() > SIZES_AT_ONCE {
        return open_once_listed(store, async { Ok(files) }, mode);
    }
    store.send(Event::opening(files, mode));
}

fn listed(files: Option<FileList>) -> Vec<ChosenFile> {
    let files = files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index)));
    let chosen = |file: web_sys::File| {
        let in_folder =
            js_sys::Reflect::get(&file, &"webkitRelativePath".into()).ok().and_then(|path| path.as_string());
        match in_folder.filter(|path| !path.is_empty()) {
            Some(path) => (!is_hidden(&path)).then(|| ChosenFile::new(&path, from_js_blob(file))),
            None => Some(ChosenFile::new(&file.name(), from_js_blob(file))),
        }
    };
    files.filter_map(chosen).collect()
}

async fn walk(mut waiting: Vec<FileSystemEntry>) -> Result<Vec<ChosenFile>, JsValue> {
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
            files.push(ChosenFile::new(
                entry.full_path().trim_start_matches('/'),
                from_js_blob(file.unchecked_into::<web_sys::Blob>()),
            ));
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
    sort_by(&mut files, |a, b| a.name.cmp(&b.name));
    Ok(files)
}

/// Opens the files of a drop or paste, or else its text if that has several lines.
fn take(store: &Store, transfer: &DataTransfer) {
    let items = transfer.items();
    let entries: Vec<FileSystemEntry> =
        (0..items.length()).filter_map(|index| items.get(index)?.webkit_get_as_entry().ok()?).collect();
    if entries.iter().any(FileSystemEntry::is_directory) {
        let listing = async { walk(entries).await.map_err(|_| AppError::UnreadableFolder) };
        return open_once_listed(store, listing, OpenMode::Replace);
    }
    // A spreadsheet puts a picture of the cells on the clipboard beside their text.
    let text = transfer.get_data("text/plain").unwrap_or_default();
    let files = listed(transfer.files());
    let is_picture = |file: &ChosenFile| {
        file.blob.downcast::<web_sys::Blob>().is_some_and(|blob| blob.type_().starts_with("image/"))
    };
    if text.trim().contains(['\n', '\r']) && files.iter().all(is_picture) {
        store.send(Event::OpenPasted(text));
    } else {
        open_files(store, files, OpenMode::Replace);
    }
}

/// The whole window takes drops and pastes.
pub fn listen(store: &Store) -> Vec<EventListener> {
    let on = |name: &'static str, handle: fn(&Store, &web_sys::Event)| {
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
                .is_some_and(|target| target.matches("input:read-write, input[readonly], textarea").unwrap_or(false))
            {
                event.unchecked_ref::<ClipboardEvent>().clipboard_data().inspect(|transfer| take(store, transfer));
            }
        }),
    ]
}

/// The file inputs. They are out of sight; buttons click them through [`pick`].
pub fn inputs(store: &Store) -> Html {
    let opens = |mode: OpenMode| {
        let store = store.clone();
        Callback::from(move |event: web_sys::Event| {
            let input: HtmlInputElement = event.target_unchecked_into();
            let files = listed(input.files());
            // Emptied, so that choosing the same file again is a change.
            input.set_value("");
            open_files(&store, files, mode);
        })
    };
    html! {
        <div hidden=true>
            <input id="open-files" type="file" multiple=true aria-label="Open files" onchange={opens(OpenMode::Replace)} />
            <input id="add-files" type="file" multiple=true aria-label="Add files" onchange={opens(OpenMode::Add)} />
            <input id="open-folder" type="file" webkitdirectory=true aria-label="Open a folder" onchange={opens(OpenMode::Replace)} />
        </div>
    }
}

pub fn pick(input_id: &'static str) -> Callback<MouseEvent> {
    Callback::from(move |_| {
        drop(document().get_element_by_id(input_id).inspect(|input| input.unchecked_ref::<HtmlElement>().click()))
    })
}

/// For devices with no Ctrl+V.
pub fn paste_dialog(state: &State, store: &Store) -> Html {
    let oninput =
        store.with(|event: InputEvent| Event::EditPasted(event.target_unchecked_into::<HtmlTextAreaElement>().value()));
    let text = &state.screen.pasted;
    html! {
        <Dialog title="Paste prices" on_close={store.on(Event::ShowDialog(None))}>
            <textarea id="pasted" rows="10" aria-label="Prices" spellcheck="false" placeholder="Date,Open,High,Low,Close" value={text.clone()} {oninput} />
            <footer>
                <button onclick={store.on(Event::ShowDialog(None))}>{"Cancel"}</button>
                <button class="primary" onclick={store.on(Event::OpenPasted(text.clone()))}>{"Open"}</button>
            </footer>
        </Dialog>
    }
}
