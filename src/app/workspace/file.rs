//! The workspace file: a line with the format, the length of the header and its checksum; the header as JSON; and then
//! the user's files, byte for byte. One that holds everything stored has the same form.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::format_1::Manifest;
use super::{Arrangement, Contents, Workspace, content_hash, to_json};
use crate::analysis::preferences::Preferences;
use crate::app::Shared;
use crate::app::link::{Link, LinkedPlace};
use crate::app::platform::Platform;
use crate::app::profile::Defaults;
use crate::app::transport::Blob;

pub const EXTENSION: &str = ".wickwise";
const FORMAT: u32 = 2;
const MAGIC: &str = "WICKWISE WORKSPACE";
const MOST_FIRST_LINE_BYTES: u64 = 100;
const MOST_HEADER_BYTES: u64 = 200_000_000;
const PIECE_BYTES: u64 = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum WorkspaceFileError {
    #[error("This workspace file is damaged or cut short. Ask for it to be sent again.")]
    Damaged,
    #[error("This workspace was saved by a newer release of Wickwise. Reload the page to get it.")]
    Newer,
    #[error("A file has been moved or changed since it was opened. Open it again first.")]
    FileChanged,
}

#[derive(Default)]
pub struct WorkspaceFile {
    pub workspaces: Vec<Workspace>,
    /// Only in a file of everything stored.
    pub defaults: Option<Defaults>,
    /// Stored entries that do not parse, with their keys, for whoever can mend them.
    pub unreadable: Vec<(String, String)>,
    /// By each entry's key.
    pub blobs: FxHashMap<String, Blob>,
    /// Format 1 gave the place as a link does.
    pub place: Option<LinkedPlace>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    workspaces: Vec<(Shared<Contents>, Arrangement)>,
    defaults: Option<Defaults>,
    unreadable: Vec<(String, String)>,
    /// The hash and size of each file that follows.
    files: Vec<(String, u64)>,
}

#[derive(Deserialize)]
struct Format1Header {
    fragment: String,
    preferences: Preferences,
    desk: Manifest,
}

/// The hasher of each of the files that lie end to end in a blob.
async fn hash_each(joined: &Blob, sizes: &[u64]) -> Option<Vec<Xxh3>> {
    let (mut hashers, mut piece, mut used, mut offset) = (Vec::new(), Vec::new(), 0, 0);
    for &size in sizes {
        let (mut hasher, mut left) = (Xxh3::new(), size);
        while left > 0 {
            if used == piece.len() {
                piece =
                    joined.slice(offset..offset + PIECE_BYTES).read().await.ok().filter(|piece| !piece.is_empty())?;
                (used, offset) = (0, offset + piece.len() as u64);
            }
            let count = left.min((piece.len() - used) as u64) as usize;
            hasher.update(&piece[used..used + count]);
            (used, left) = (used + count, left - count as u64);
        }
        hashers.push(hasher);
    }
    (offset == joined.size() && used == piece.len()).then_some(hashers)
}

/// The files of these sizes that lie end to end in a blob.
pub async fn cut(joined: &Blob, sizes: &[u64], platform: &dyn Platform) -> Vec<Blob> {
    let (mut files, mut start) = (Vec::new(), 0_u64);
    for &size in sizes {
        files.push(joined.slice(start..start.saturating_add(size)));
        start = start.saturating_add(size);
        // In a browser each slice is a round trip to its main process.
        if files.len().is_multiple_of(25) {
            platform.sleep(0).await;
        }
    }
    files
}

impl WorkspaceFile {
    pub async fn write(self, platform: Rc<dyn Platform>) -> Result<Blob, WorkspaceFileError> {
        self.try_to_write(&*platform).await.ok_or(WorkspaceFileError::FileChanged)
    }

    async fn try_to_write(self, platform: &dyn Platform) -> Option<Blob> {
        let entries: Vec<(&String, &Blob)> = self.blobs.iter().collect();
        let sizes: Vec<u64> = entries.iter().map(|entry| entry.1.size()).collect();
        let joined = platform.concatenate(entries.iter().map(|entry| entry.1.clone()).collect()).await?;
        let hashes: Vec<String> = hash_each(&joined, &sizes).await?.iter().map(content_hash).collect();
        let by_key: FxHashMap<&String, &String> = entries.iter().map(|entry| entry.0).zip(&hashes).collect();
        let mut distinct: Vec<(&String, &Blob)> = hashes.iter().zip(entries.iter().map(|entry| entry.1)).collect();
        let mut seen = FxHashSet::default();
        distinct.retain(|&(hash, _)| seen.insert(hash));

        let by_hash = |Workspace { mut contents, arrangement }: Workspace| {
            for file in &mut contents.make_mut().files {
                file.hash = by_key.get(&file.key).map(|&hash| hash.clone());
                file.key = file.hash.clone().unwrap_or(file.key.clone());
            }
            (contents, arrangement)
        };
        let header = to_json(&Header {
            workspaces: self.workspaces.into_iter().map(by_hash).collect(),
            defaults: self.defaults,
            unreadable: self.unreadable,
            files: distinct.iter().map(|&(hash, blob)| (hash.clone(), blob.size())).collect(),
        });
        let start = format!("{MAGIC} {FORMAT} {} {:016x}\n{header}", header.len(), xxh3_64(header.as_bytes()));
        let parts =
            std::iter::once(start.into_bytes().into()).chain(distinct.into_iter().map(|(_, blob)| blob.clone()));
        platform.concatenate(parts.collect()).await
    }

    pub async fn read(file: Blob, platform: Rc<dyn Platform>) -> Result<Self, WorkspaceFileError> {
        use WorkspaceFileError::{Damaged, Newer};
        let start = file.slice(0..MOST_FIRST_LINE_BYTES).read().await.map_err(|_| Damaged)?;
        let first_line = start.split(|&byte| byte == b'\n').next().and_then(|line| str::from_utf8(line).ok());
        let first_line = first_line.ok_or(Damaged)?;
        let fields: Vec<&str> = first_line.strip_prefix(MAGIC).ok_or(Damaged)?.split_whitespace().collect();
        let format: u32 = fields.first().and_then(|format| format.parse().ok()).ok_or(Damaged)?;
        if format > FORMAT {
            return Err(Newer);
        }
        let [_, length, checksum] = fields[..] else { return Err(Damaged) };
        let length = length.parse().ok().filter(|length| *length <= MOST_HEADER_BYTES).ok_or(Damaged)?;
        let body = file.slice(first_line.len() as u64 + 1..file.size());
        let header = body.slice(0..length).read().await.map_err(|_| Damaged)?;
        let header = str::from_utf8(&header).map_err(|_| Damaged)?;
        let read = if format == 1 {
            Self::read_format_1(header, checksum, &body, &*platform).await
        } else {
            Self::read_format_2(header, checksum, &body.slice(length..body.size()), &*platform).await
        };
        read.ok_or(Damaged)
    }

    async fn read_format_2(header: &str, checksum: &str, files: &Blob, platform: &dyn Platform) -> Option<Self> {
        (format!("{:016x}", xxh3_64(header.as_bytes())) == checksum).then_some(())?;
        let Header { workspaces, defaults, unreadable, files: listed } = serde_json::from_str(header).ok()?;
        let (hashes, sizes): (Vec<String>, Vec<u64>) = listed.into_iter().unzip();
        hash_each(files, &sizes).await?.iter().map(content_hash).eq(hashes.iter().cloned()).then_some(())?;
        let blobs: FxHashMap<String, Blob> = hashes.into_iter().zip(cut(files, &sizes, platform).await).collect();

        let checked = |(mut contents, mut arrangement): (Shared<Contents>, Arrangement)| {
            // Files are stored under their hashes, so none is believed that has not just been checked.
            for file in &mut contents.make_mut().files {
                file.hash = blobs.contains_key(&file.key).then(|| file.key.clone());
            }
            if defaults.is_none() {
                (contents.make_mut().is_received, arrangement.lineage) = (true, checksum.into());
            }
            contents.is_whole().then_some(Workspace { contents, arrangement })
        };
        let workspaces = workspaces.into_iter().map(checked).collect::<Option<_>>()?;
        Some(Self { workspaces, defaults, unreadable, blobs, place: None })
    }

    /// Its checksum covers the header and the files together.
    async fn read_format_1(header: &str, checksum: &str, body: &Blob, platform: &dyn Platform) -> Option<Self> {
        (format!("{:016x}", hash_each(body, &[body.size()]).await?[0].digest()) == checksum).then_some(())?;
        let Format1Header { fragment, preferences, desk: mut manifest } = serde_json::from_str(header).ok()?;
        let sizes: Vec<u64> = manifest.sizes().map(Option::unwrap_or_default).collect();
        let blobs = cut(&body.slice(header.len() as u64..body.size()), &sizes, platform).await;
        manifest.preferences = Some(preferences);
        let (contents, blobs) = manifest.convert(checksum, blobs.into_iter().map(Some).collect(), &Default::default());
        let Link { settings, place, .. } = Link::parse(&fragment);
        let arrangement =
            Arrangement { lineage: checksum.into(), settings: settings.unwrap_or_default(), ..Arrangement::default() };
        Some(Self {
            workspaces: vec![Workspace { contents: Shared::new(contents), arrangement }],
            blobs: blobs.into_iter().collect(),
            place,
            ..Self::default()
        })
    }
}
