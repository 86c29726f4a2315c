//! The workspace file: a line with the format, the length of the header and a checksum; the header as JSON; and then the
//! user's files, byte for byte.

use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;
use xxhash_rust::xxh3::Xxh3;

use super::desk::{Desk, FORMAT, Manifest, cut};
use crate::analysis::preferences::Preferences;

pub const EXTENSION: &str = ".wickwise";
const MAGIC: &str = "WICKWISE WORKSPACE";
const PIECE_BYTES: f64 = 4e6;
const MOST_HEADER_BYTES: f64 = 5e7;
const DAMAGED: &str = "This workspace file is damaged or cut short. Ask for it to be sent again.";

#[derive(Serialize, Deserialize)]
pub struct Header {
    /// The settings, selection and range, as in a link.
    pub fragment: String,
    pub preferences: Preferences,
    pub desk: Manifest,
}

async fn bytes(blob: &Blob, from: f64, to: f64) -> Option<Vec<u8>> {
    Some(
        Uint8Array::new(&JsFuture::from(blob.slice_with_f64_and_f64(from, to).ok()?.array_buffer()).await.ok()?)
            .to_vec(),
    )
}

async fn checksum(blob: &Blob) -> Option<String> {
    let (mut hash, mut offset) = (Xxh3::new(), 0.0);
    while offset < blob.size() {
        hash.update(&bytes(blob, offset, offset + PIECE_BYTES).await?);
        offset += PIECE_BYTES;
    }
    Some(format!("{:016x}", hash.digest()))
}

/// None if one of the files can no longer be read.
pub async fn write(header: &Header, contents: &[Option<Blob>]) -> Option<Blob> {
    let json = serde_json::to_string(header).ok()?;
    let parts = Array::of1(&json.as_str().into());
    contents.iter().flatten().for_each(|content| _ = parts.push(content));
    let body = Blob::new_with_blob_sequence(&parts).ok()?;
    let first_line = format!("{MAGIC} {FORMAT} {} {}\n", json.len(), checksum(&body).await?);
    Blob::new_with_blob_sequence(&Array::of2(&first_line.into(), &body)).ok()
}

/// Its fragment, and its files.
pub async fn read(file: &Blob) -> Result<(String, Desk), &'static str> {
    let start = bytes(file, 0.0, 100.0).await.ok_or(DAMAGED)?;
    let first_line =
        start.split(|&byte| byte == b'\n').next().and_then(|line| str::from_utf8(line).ok()).ok_or(DAMAGED)?;
    let fields: Vec<&str> = first_line.strip_prefix(MAGIC).ok_or(DAMAGED)?.split_whitespace().collect();
    if fields.first().and_then(|format| format.parse::<u32>().ok()).is_some_and(|format| format > FORMAT) {
        return Err("This workspace was saved by a newer release of Wickwise. Reload the page to get it.");
    }
    let unpacked = async {
        let [_, length, expected] = fields[..] else { return None };
        let body = file.slice_with_f64(first_line.len() as f64 + 1.0).ok()?;
        let offset = length.parse::<u32>().ok().map(f64::from).filter(|length| *length <= MOST_HEADER_BYTES)?;
        (checksum(&body).await? == expected).then_some(())?;
        let header: Header = serde_json::from_slice(&bytes(&body, 0.0, offset).await?).ok()?;
        let contents = cut(&body, offset, header.desk.files.iter().map(|file| Some(file.size? as f64))).await;
        let manifest = Manifest { preferences: Some(header.preferences), ..header.desk };
        Some((header.fragment, Desk { manifest, contents }))
    };
    unpacked.await.ok_or(DAMAGED)
}
