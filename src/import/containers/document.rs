//! Unpacking: a dropped file becomes the documents of text inside it.

use std::io::{Read, Seek, SeekFrom};
use std::rc::Rc;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use xxhash_rust::xxh3::Xxh3;
use zip::ZipArchive;

use super::bytes::{Cursor, Input};
use super::workbook;
use crate::import::error::{Cause, Fault};
use crate::import::limits;
use crate::task::{Progress, yield_now};

const HEAD_BYTES: u64 = 32 * 1024;

const OTHER_FORMATS: [(&[u8], &str); 10] = [
    (b"%PDF", "a PDF"),
    (b"WICKWISE WORKSPACE", "a workspace, which opens on the page, alone and with a name that ends in .wickwise"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"GIF8", "a picture"),
    (b"\xd0\xcf\x11\xe0", "an old-style (xls) or password-protected Office file"),
    (b"PAR1", "a Parquet file"),
    (b"7z\xbc\xaf", "a 7z archive"),
    (b"Rar!", "a RAR archive"),
    (b"SQLite format", "a database"),
];

enum Packing {
    Plain(Cursor),
    Gzip(Box<Packing>),
    Zip(ZipArchive<Cursor>, usize),
}

impl Packing {
    fn open(&mut self) -> Result<Box<dyn Read + '_>, Fault> {
        Ok(match self {
            Self::Plain(cursor) => Box::new(cursor.clone()),
            Self::Gzip(inner) => Box::new(MultiGzDecoder::new(inner.open()?)),
            Self::Zip(archive, index) => Box::new(archive.by_index(*index).map_err(|error| match error {
                zip::result::ZipError::UnsupportedArchive(zip::result::ZipError::PASSWORD_REQUIRED) => {
                    Cause::Encrypted.into()
                }
                other => Fault::unreadable(other),
            })?),
        })
    }

    fn read(&mut self, most: u64) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        self.open()?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

pub struct Document {
    /// The file's name, after those of the archives that hold it.
    pub path: String,
    /// What to call its symbol if its rows name none.
    pub title: String,
    /// The size after unpacking, as far as it is known beforehand.
    pub size: u64,
    /// Whether a spreadsheet's cells were written out by us, so that a point is a decimal point.
    pub from_workbook: bool,
    packing: Packing,
    encoding: &'static Encoding,
    depth: usize,
}

pub enum Unpacked {
    Text(Document),
    Parts(Vec<Document>),
}

impl Document {
    pub fn new(input: &Input) -> Self {
        let packing = Packing::Plain(Cursor::new(input.bytes.clone()));
        Self::of(input.name.clone(), input.bytes.size(), packing, 0)
    }

    fn of(path: String, size: u64, packing: Packing, depth: usize) -> Self {
        Self { title: title(&path), path, size, from_workbook: false, packing, encoding: encoding_rs::UTF_8, depth }
    }

    /// Removes one layer of gzip, zip or xlsx. The format is detected from the content, never from the file's name.
    pub async fn unpack(mut self, progress: &Progress) -> Result<Unpacked, Fault> {
        if self.size > limits::TEXT_BYTES {
            return Err(Cause::TooLarge(limits::TEXT_BYTES).into());
        }
        if self.depth > limits::NESTING {
            return Err(Cause::Nested.into());
        }
        let head = self.packing.read(HEAD_BYTES)?;
        if let Some((_, format)) = OTHER_FORMATS.iter().find(|(start, _)| head.starts_with(start)) {
            return Err(Cause::OtherFormat(format).into());
        }
        if head.starts_with(b"\x1f\x8b") {
            let size = self.gzip_size().unwrap_or(0).max(self.size);
            let packing = Packing::Gzip(Box::new(self.packing));
            return Ok(Unpacked::Parts(vec![Self::of(self.path, size, packing, self.depth + 1)]));
        }
        if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
            return self.unzip(progress).await.map(Unpacked::Parts);
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&head, (head.len() as u64) < HEAD_BYTES);
        self.encoding = detector.guess(None, Utf8Detection::Allow);
        Ok(Unpacked::Text(self))
    }

    fn gzip_size(&self) -> Option<u64> {
        let Packing::Plain(cursor) = &self.packing else { return None };
        let (mut cursor, mut trailer) = (cursor.clone(), [0; 4]);
        cursor.seek(SeekFrom::End(-4)).and_then(|_| cursor.read_exact(&mut trailer)).ok()?;
        // Deflate compresses about 1,000 to 1 at best, so a larger size means that the file was cut short and this is
        // not its trailer.
        Some(u64::from(u32::from_le_bytes(trailer))).filter(|size| *size <= self.size * 1100)
    }

    async fn unzip(mut self, progress: &Progress) -> Result<Vec<Self>, Fault> {
        let too_large = |limit| Err(Cause::TooLarge(limit).into());
        let cursor = match &mut self.packing {
            Packing::Plain(cursor) => cursor.clone(),
            _ if self.size > limits::IN_MEMORY_BYTES => return too_large(limits::IN_MEMORY_BYTES),
            packed => Cursor::new(Rc::new(packed.read(limits::IN_MEMORY_BYTES)?)),
        };
        let archive = ZipArchive::new(cursor.clone()).map_err(Fault::unreadable)?;
        let holds = |name| archive.index_for_name(name).is_some();
        let is_workbook = holds("xl/workbook.xml");
        if !is_workbook
            && (holds("[Content_Types].xml") || holds("META-INF/manifest.xml") || holds("Index/Document.iwa"))
        {
            return Err(Cause::OtherFormat("an office document other than an xlsx workbook").into());
        }
        let limit = if is_workbook { limits::IN_MEMORY_BYTES } else { limits::TEXT_BYTES };
        if archive.decompressed_size().is_some_and(|size| size > limit.into()) {
            return too_large(limit);
        }
        if archive.len() > 2 * limits::SYMBOLS {
            return Err(Cause::ManySymbols.into());
        }
        let parts = if is_workbook { self.sheets(cursor, progress).await? } else { self.entries(&archive)? };
        if parts.is_empty() { Err(Cause::Empty.into()) } else { Ok(parts) }
    }

    fn entries(&self, archive: &ZipArchive<Cursor>) -> Result<Vec<Self>, Fault> {
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index).map_err(Fault::unreadable)?;
            let name = entry.name().map_err(Fault::unreadable)?;
            if !entry.is_dir() && !is_hidden(&name) {
                let packing = Packing::Zip(archive.clone(), index);
                entries.push(Self::of(format!("{}/{name}", self.path), entry.size(), packing, self.depth + 1));
            }
        }
        Ok(entries)
    }

    async fn sheets(&self, cursor: Cursor, progress: &Progress) -> Result<Vec<Self>, Fault> {
        let sheets = workbook::sheets_as_csv(cursor, progress).await?;
        let is_alone = sheets.len() == 1;
        let document = |(name, text): (String, Vec<u8>)| {
            let path = if is_alone { self.path.clone() } else { format!("{}/{name}", self.path) };
            let is_numbered = name.ends_with('1');
            let title = if is_alone && is_numbered { self.title.clone() } else { name };
            let size = text.len() as u64;
            Self {
                title,
                from_workbook: true,
                ..Self::of(path, size, Packing::Plain(Cursor::new(Rc::new(text))), self.depth)
            }
        };
        Ok(sheets.into_iter().map(document).collect())
    }

    /// The content as UTF-8, from the start.
    pub fn text(&mut self) -> Result<impl Read + '_, Fault> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(self.encoding)).bom_override(true).strip_bom(true);
        Ok(decoder.build_with_buffer(self.packing.open()?, vec![0; 1 << 16])?)
    }

    /// A hash of the content, by which an answer finds the same bytes again.
    pub async fn fingerprint(&mut self) -> Result<String, Fault> {
        let (mut hash, mut buffer) = (Xxh3::new(), vec![0; 1 << 18]);
        let mut bytes = self.packing.open()?.take(limits::TEXT_BYTES);
        loop {
            match bytes.read(&mut buffer)? {
                0 => return Ok(format!("{:032x}", hash.digest128())),
                count => hash.update(&buffer[..count]),
            }
            yield_now().await;
        }
    }
}

/// Whether a file in a folder or an archive is one that the operating system keeps for itself.
pub fn is_hidden(path: &str) -> bool {
    let is_system = |part: &str| matches!(part, "__MACOSX" | "Thumbs.db" | "desktop.ini") || part.starts_with("~$");
    path.split('/').any(|part| is_system(part) || (part.starts_with('.') && !matches!(part, "." | "..")))
}

fn title(path: &str) -> String {
    let mut name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    while let Some((stem, extension)) = name.rsplit_once('.') {
        let is_known =
            ["csv", "tsv", "txt", "dat", "prn", "gz", "zip", "xlsx", "xlsm"].contains(&&*extension.to_lowercase());
        if !is_known || stem.is_empty() {
            break;
        }
        name = stem;
    }
    // A browser numbers a second download: AAPL (1).csv
    let is_copy = |number: &str| number.strip_suffix(')').is_some_and(|digits| digits.parse::<u8>().is_ok());
    name.rsplit_once(" (").filter(|(_, number)| is_copy(number)).map_or(name, |(plain, _)| plain).into()
}
