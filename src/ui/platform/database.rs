//! The library's database, in IndexedDB.
//!
//! | store | key | value |
//! |---|---|---|
//! | `workspaces` | The record's key | `[saved at, its files' keys as JSON, contents, arrangement]` |
//! | `files` | A hash, or a chosen file's first key | A blob |
//! | `desks`, from format 1 | The record's key | `[key, saved at, manifest, blobs]` |

use std::cell::RefCell;
use std::rc::Rc;

use gloo::file::ObjectUrl;
use gloo::utils::window;
use idb::{DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, TransactionMode};
use js_sys::{Array, JSON};
use rustc_hash::FxHashSet;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use super::{Browser, join_blobs};
use crate::app::platform::{Database, Format1Row, Listing, Row, StorageError, Stored, Transaction};
use crate::app::transport::{Blob, LocalFuture};
use crate::app::workspace::file::cut;
use crate::app::workspace::to_json;
use crate::ui::browser::fetch;
use crate::worker::{from_js_blob, to_js_blob};

const NAME: &str = "wickwise";
const VERSION: u32 = 2;
const WORKSPACES: &str = "workspaces";
const FILES: &str = "files";
const FORMAT_1: &str = "desks";
const STORES: [&str; 3] = [WORKSPACES, FILES, FORMAT_1];
/// Each request for a file takes the page some time, so after this many it waits for the answers.
const FILES_AT_ONCE: usize = 20;

/// Kept open, so that a transaction starts at once, even as the tab closes.
pub type Connection = Rc<RefCell<Option<Rc<idb::Database>>>>;

impl From<idb::Error> for StorageError {
    fn from(error: idb::Error) -> Self {
        match error.to_string() {
            text if text.contains("Quota") => Self::Full,
            text if text.contains("VersionError") => Self::Newer,
            _ => Self::Denied,
        }
    }
}

async fn connect(connection: &Connection) -> Result<Rc<idb::Database>, idb::Error> {
    let mut request = Factory::new()?.open(NAME, Some(VERSION))?;
    // The upgrade only adds stores, so it cannot lose anything, however it ends.
    request.on_upgrade_needed(|event| {
        if let Ok(database) = event.database() {
            let missing = STORES.iter().filter(|name| !database.store_names().iter().any(|store| store == *name));
            missing.for_each(|name| drop(database.create_object_store(name, ObjectStoreParams::new())));
        }
    });
    let mut database = request.await?;
    // A newer release in another tab must not be kept waiting.
    database.on_version_change(|event| drop(event.database().inspect(idb::Database::close)));
    Ok(connection.borrow_mut().insert(Rc::new(database)).clone())
}

async fn begin(
    connection: &Connection,
    mode: TransactionMode,
) -> Result<(idb::Transaction, [ObjectStore; 3]), StorageError> {
    let started = connection.borrow().as_ref().and_then(|database| database.transaction(&STORES, mode).ok());
    let transaction = match started {
        Some(transaction) => transaction,
        None => connect(connection).await?.transaction(&STORES, mode)?,
    };
    let [workspaces, files, format_1] = STORES.map(|name| transaction.object_store(name));
    Ok((transaction, [workspaces?, files?, format_1?]))
}

async fn end(transaction: idb::Transaction, mode: TransactionMode, has_failed: bool) -> Result<(), StorageError> {
    if has_failed {
        // It has ended already if a request failed.
        transaction.abort().ok();
    } else if mode == TransactionMode::ReadWrite && !transaction.commit()?.await?.is_committed() {
        return Err(StorageError::Full);
    }
    Ok(())
}

impl Browser {
    /// Runs `work` on the workspaces, the files and the rows of format 1, in one transaction.
    fn transact<T: 'static>(
        &self,
        mode: TransactionMode,
        work: impl AsyncFnOnce([ObjectStore; 3]) -> Result<T, StorageError> + 'static,
    ) -> Stored<T> {
        let connection = self.connection.clone();
        Box::pin(async move {
            let (transaction, stores) = begin(&connection, mode).await?;
            let result = work(stores).await;
            end(transaction, mode, result.is_err()).await.and(result)
        })
    }
}

async fn keys(store: &ObjectStore) -> Result<Vec<String>, idb::Error> {
    let text = |key: JsValue| key.as_string().unwrap_or_else(|| as_text(&key));
    Ok(store.get_all_keys(None, None)?.await?.into_iter().map(text).collect())
}

async fn entries(store: &ObjectStore) -> Result<impl Iterator<Item = (String, JsValue)> + use<>, idb::Error> {
    Ok(keys(store).await?.into_iter().zip(store.get_all(None, None)?.await?))
}

fn as_text(value: &JsValue) -> String {
    JSON::stringify(value).ok().and_then(|text| text.as_string()).unwrap_or_default()
}

fn file_keys(row: &JsValue) -> Option<Vec<String>> {
    serde_json::from_str(&row.dyn_ref::<Array>()?.get(1).as_string()?).ok()
}

fn row(key: &str, value: &JsValue) -> Option<Row> {
    let fields = value.dyn_ref::<Array>()?;
    Some(Row {
        key: key.into(),
        saved_at: fields.get(0).as_f64()?,
        files: file_keys(value)?,
        contents: fields.get(2).as_string()?,
        arrangement: fields.get(3).as_string()?,
    })
}

fn blob(value: JsValue) -> Option<Blob> {
    value.dyn_into::<web_sys::Blob>().ok().map(from_js_blob)
}

fn format_1_row(key: &str, value: &JsValue) -> Option<Format1Row> {
    let fields = value.dyn_ref::<Array>()?;
    let files = fields.get(3).dyn_into::<Array>().ok()?.iter().map(blob).collect();
    Some(Format1Row { key: key.into(), saved_at: fields.get(1).as_f64()?, manifest: fields.get(2).as_string()?, files })
}

/// Deletes the files that nothing lists, and returns the keys of the others.
async fn sweep(
    workspaces: &ObjectStore,
    files: &ObjectStore,
    mut kept: FxHashSet<String>,
) -> Result<FxHashSet<String>, idb::Error> {
    let listed: Option<Vec<Vec<String>>> = workspaces.get_all(None, None)?.await?.iter().map(file_keys).collect();
    let stored = keys(files).await?;
    // A row that does not say which files are its own may need any.
    kept.extend(listed.map_or_else(|| stored.clone(), |listed| listed.concat()));
    let (kept, unused): (Vec<String>, Vec<String>) = stored.into_iter().partition(|key| kept.contains(key));
    for key in unused {
        files.delete(JsValue::from(key))?;
    }
    Ok(kept.into_iter().collect())
}

impl Database for Browser {
    fn list(&self) -> Stored<Listing> {
        self.transact(TransactionMode::ReadOnly, async |[workspaces, files, format_1]| {
            let mut listing = Listing { files: keys(&files).await?.into_iter().collect(), ..Listing::default() };
            for (key, value) in entries(&workspaces).await? {
                match row(&key, &value) {
                    Some(row) => listing.rows.push(row),
                    None => listing.malformed.push((key, as_text(&value))),
                }
            }
            for (key, value) in entries(&format_1).await? {
                match format_1_row(&key, &value) {
                    Some(row) => listing.format_1_rows.push(row),
                    None => listing.malformed.push((key, as_text(&value))),
                }
            }
            Ok(listing)
        })
    }

    fn load(&self, keys: Vec<String>) -> Stored<Vec<(String, Blob)>> {
        self.transact(TransactionMode::ReadOnly, async move |[_, files, _]| {
            let mut loaded = Vec::new();
            for group in keys.chunks(FILES_AT_ONCE) {
                // Each must be listened to before any is answered.
                let request = |key: &String| Ok(files.get(JsValue::from(key))?.into_future());
                for (key, request) in
                    group.iter().zip(group.iter().map(request).collect::<Result<Vec<_>, idb::Error>>()?)
                {
                    loaded.extend(request.await?.and_then(blob).map(|blob| (key.clone(), blob)));
                }
            }
            Ok(loaded)
        })
    }

    fn commit(&self, transaction: Transaction) -> Stored<Option<FxHashSet<String>>> {
        let last_file = Rc::new(RefCell::new(None));
        let put_file = last_file.clone();
        let committed = self.transact(TransactionMode::ReadWrite, async move |[workspaces, files, format_1]| {
            // The files come first. A private WebKit window refuses them, and never ends a transaction in which
            // another request is pending then.
            for ((key, blob), count) in transaction.put_files.iter().zip(1_usize..) {
                let request =
                    files.put(&to_js_blob(blob).map_err(|_| StorageError::Full)?.into(), Some(&key.into()))?;
                if count.is_multiple_of(FILES_AT_ONCE) {
                    request.await?;
                } else if count == transaction.put_files.len() {
                    put_file.replace(Some(request.into_future()));
                }
            }
            for key in transaction.delete.iter().map(JsValue::from) {
                workspaces.delete(key.clone())?;
                format_1.delete(key)?;
            }
            if let Some(Row { key, saved_at, files, contents, arrangement }) = transaction.put {
                let value =
                    Array::of4(&saved_at.into(), &to_json(&files).into(), &contents.into(), &arrangement.into());
                workspaces.put(&value, Some(&key.into()))?;
            }
            let Some(kept) = transaction.sweep else { return Ok(None) };
            Ok(Some(sweep(&workspaces, &files, kept).await?))
        });
        Box::pin(async move {
            let kept = committed.await;
            // WebKit also reports success after a refused file. Waiting for the file before committing would lose it
            // in a tab that is closing.
            let Some(request) = last_file.take() else { return kept };
            let file = request.await;
            kept.and_then(|kept| Ok(file.map(|_| kept)?))
        })
    }

    fn clear(&self) -> Stored<()> {
        self.transact(TransactionMode::ReadWrite, async |stores| {
            Ok(stores.iter().try_for_each(|store| store.clear().map(drop))?)
        })
    }

    /// All are copied as one, by a download, which keeps their bytes out of the page's memory.
    fn copy(&self, files: Vec<Blob>) -> Stored<Vec<Blob>> {
        let platform = self.clone();
        Box::pin(async move {
            let joined = join_blobs(&files).await.map_err(|_| StorageError::Copying)?;
            let address = ObjectUrl::from(gloo::file::Blob::from(joined));
            let copy = from_js_blob(fetch(&address).await.map_err(|_| StorageError::Copying)?);
            let sizes: Vec<u64> = files.iter().map(Blob::size).collect();
            if copy.size() != sizes.iter().sum::<u64>() {
                return Err(StorageError::Copying);
            }
            Ok(cut(&copy, &sizes, &platform).await)
        })
    }

    fn persist(&self) -> LocalFuture<bool> {
        Box::pin(async {
            // Only pages served securely can ask.
            let asking = window().is_secure_context().then(|| window().navigator().storage().persist().ok()).flatten();
            let Some(asking) = asking else { return false };
            JsFuture::from(asking).await.is_ok_and(|granted| granted.is_truthy())
        })
    }
}
