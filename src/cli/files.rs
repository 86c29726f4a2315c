//! Files and folders on disk, as the app takes them.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use crate::app::ChosenFile;
use crate::app::transport::NativeBlob;
use crate::import::{Bytes, is_hidden};

/// It is opened for each read, since a folder can hold more files than a process may keep open.
struct DiskFile {
    path: PathBuf,
    size: u64,
}

impl Bytes for DiskFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }
}

pub fn add_files(path: &Path, files: &mut Vec<ChosenFile>) -> io::Result<()> {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let details = path.metadata()?;
    if details.is_dir() {
        let mut children = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        children.sort();
        return children.iter().filter(|child| !is_hidden(&name(child))).try_for_each(|child| add_files(child, files));
    }
    // A pipe can be read only once.
    files.push(match details.is_file() {
        true => ChosenFile::new(&name(path), NativeBlob::of(DiskFile { path: path.into(), size: details.len() })),
        false => ChosenFile::new(&name(path), std::fs::read(path)?),
    });
    Ok(())
}
