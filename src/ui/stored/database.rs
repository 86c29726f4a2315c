//! The desks in IndexedDB. Each is one record, so two tabs never write over each other's files.

use gloo::file::ObjectUrl;
use idb::{Database, DatabaseEvent, Factory, ObjectStore, ObjectStoreParams, TransactionMode};
use itertools::Itertools;
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Blob;

use super::desk::{Desk, FORMAT, cut};
use crate::ui::browser::{breathe, fetch};

const NAME: &str = "wickwise";
const DESKS: &str = "desks";
const FILES_JOINED_AT_ONCE: usize = 100;

/// Why storage failed, in the browser's words.
pub type Failure = String;

async fn open() -> Result<Database, idb::Error> {
    let mut request = Factory::new()?.open(NAME, Some(FORMAT))?;
    request.on_upgrade_needed(|event| {
        _ = event.database().and_then(|database| database.create_object_store(DESKS, ObjectStoreParams::new()))
    });
    request.await
}

/// The connection is closed each time, so that it never blocks another tab's upgrade.
async fn write(change: impl FnOnce(&ObjectStore) -> Result<(), idb::Error>) -> Result<(), Failure> {
    let written = async {
        let database = open().await?;
        let transaction = database.transaction(&[DESKS], TransactionMode::ReadWrite)?;
        database.close();
        change(&transaction.object_store(DESKS)?)?;
        transaction.await
    };
    match written.await {
        Ok(result) if result.is_committed() => Ok(()),
        Ok(_) => Err("it may be full".into()),
        Err(error) => Err(reason(&error)),
    }
}

fn reason(error: &idb::Error) -> Failure {
    let text = error.to_string();
    match () {
        () if text.contains("Quota") => "it is full",
        () if text.contains("VersionError") => "a newer release of Wickwise has used it; reload to get that",
        () => "it is full, or switched off for this site",
    }
    .into()
}

/// A chosen file may be stored as a mere reference, and would then be lost when it is deleted or overwritten on disk.
/// All are copied as one, by a download, which keeps their bytes out of the page's memory.
async fn copies(files: &[Option<Blob>]) -> Result<Array, JsValue> {
    let groups = Array::new();
    for group in files.chunks(FILES_JOINED_AT_ONCE) {
        groups.push(&Blob::new_with_blob_sequence(&group.iter().flatten().collect::<Array>())?.into());
        breathe().await;
    }
    let address = ObjectUrl::from(gloo::file::Blob::from(Blob::new_with_blob_sequence(&groups)?));
    let copy = fetch(&address).await?;
    let parts = cut(&copy, 0.0, files.iter().map(|file| file.as_ref().map(Blob::size))).await;
    Ok(parts.into_iter().map(|part| part.map_or(JsValue::NULL, JsValue::from)).collect())
}

/// Stores a desk, and in the same step removes those that it has taken over.
pub async fn save(key: &str, desk: &Desk, superseded: &[String]) -> Result<(), Failure> {
    let manifest = serde_json::to_string(&desk.manifest).unwrap_or_default();
    let contents = copies(&desk.contents).await.map_err(|_| "a file has changed, or it is full")?;
    write(|store| {
        superseded.iter().try_for_each(|old| store.delete(JsValue::from(old)).map(drop))?;
        store
            .put(&Array::of4(&key.into(), &js_sys::Date::now().into(), &manifest.into(), &contents), Some(&key.into()))
            .map(drop)
    })
    .await
}

pub async fn remove(key: &str) -> Result<(), Failure> {
    write(|store| store.delete(JsValue::from(key)).map(drop)).await
}

pub async fn clear() -> Result<(), Failure> {
    write(|store| store.clear().map(drop)).await
}

/// Every desk with its key, the latest first. The files' bytes stay on disk until they are read.
pub async fn list() -> Result<Vec<(String, Desk)>, Failure> {
    let records = async {
        let database = open().await?;
        let transaction = database.transaction(&[DESKS], TransactionMode::ReadOnly)?;
        database.close();
        transaction.object_store(DESKS)?.get_all(None, None)?.await
    };
    let read = |record: JsValue| {
        let record: Array = record.dyn_into().ok()?;
        let contents = record.get(3).dyn_into::<Array>().ok()?.iter().map(|content| content.dyn_into().ok()).collect();
        Some((
            record.get(1).as_f64()?,
            record.get(0).as_string()?,
            Desk { manifest: serde_json::from_str(&record.get(2).as_string()?).ok()?, contents },
        ))
    };
    let desks = records.await.map_err(|error| reason(&error))?.into_iter().filter_map(read);
    let desks = desks.sorted_by(|a, b| b.0.total_cmp(&a.0));
    Ok(desks.map(|(_, key, desk)| (key, desk)).collect())
}
