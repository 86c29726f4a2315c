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
use super::sheet::Sheet;
use super::workbook::Format;
use super::{json, workbook};
use crate::import::error::{Cause, Fault};
use crate::import::limits;
use crate::import::parse_options::Dialect;
use crate::import::tables::rows::Rows;
use crate::task::{Progress, yield_now};

const HEAD_BYTES: u64 = 32 * 1024;

const EXTENSIONS: [&str; 14] =
    ["csv", "tsv", "txt", "dat", "prn", "gz", "zip", "xlsx", "xlsm", "xls", "ods", "json", "jsonl", "ndjson"];

const OTHER_FORMATS: [(&[u8], &str); 11] = [
    (b"%PDF", "a PDF"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"GIF8", "a picture"),
    (b"\xfd7zXZ", "an xz archive"),
    (b"BZh9", "a bzip2 archive"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard archive"),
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
    /// The title that storage format 1 knew it by.
    pub former_title: String,
    /// For a sheet, its workbook's path and title.
    pub workbook: Option<(String, String)>,
    /// Whether its cells were written out by us, so that a point is a decimal point.
    pub is_converted: bool,
    /// 0 if a header was added above the file's first row.
    pub first_line: u32,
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
        Self {
            title: title(&path),
            former_title: title(&path),
            path,
            size,
            workbook: None,
            is_converted: false,
            first_line: 1,
            packing,
            encoding: encoding_rs::UTF_8,
            depth,
        }
    }

    /// Removes one layer of gzip, zip, workbook or JSON. The format is detected from the content, never from the file's name.
    pub async fn unpack(mut self, progress: &Progress) -> Result<Unpacked, Fault> {
        if self.size > limits::TEXT_BYTES {
            return Err(Cause::TooLarge(limits::TEXT_BYTES).into());
        }
        if self.depth > limits::NESTING {
            return Err(Cause::Nested.into());
        }
        if self.is_converted {
            return Ok(Unpacked::Text(self));
        }
        let head = self.packing.read(HEAD_BYTES)?;
        if head.starts_with(b"WICKWISE WORKSPACE") {
            return Err(Cause::Workspace.into());
        }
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
        if head.starts_with(b"\xd0\xcf\x11\xe0") {
            let cursor = self.cursor(limits::IN_MEMORY_BYTES)?;
            return self.sheets(Format::Xls, cursor, progress).await.map(Unpacked::Parts);
        }
        self.encoding = encoding_of(&head, (head.len() as u64) < HEAD_BYTES);
        if json::begins(self.encoding.decode(&head[..head.len().min(256)]).0.as_bytes()) {
            return self.json_tables(progress).await.map(Unpacked::Parts);
        }
        Ok(Unpacked::Text(self))
    }

    /// The content, to be read from anywhere. Packed content is unpacked into memory for that.
    fn cursor(&mut self, limit: u64) -> Result<Cursor, Fault> {
        match &mut self.packing {
            Packing::Plain(cursor) if self.size <= limit => Ok(cursor.clone()),
            _ if self.size > limits::IN_MEMORY_BYTES => Err(Cause::TooLarge(limits::IN_MEMORY_BYTES).into()),
            packed => Ok(Cursor::new(Rc::new(packed.read(limits::IN_MEMORY_BYTES)?))),
        }
    }

    async fn json_tables(mut self, progress: &Progress) -> Result<Vec<Self>, Fault> {
        let (mut text, limit) = (String::new(), limits::IN_MEMORY_BYTES);
        text.reserve_exact(if self.size <= limit { self.size as usize + 1 } else { 0 });
        if self.size > limit || self.text()?.take(limit).read_to_string(&mut text)? as u64 == limit {
            return Err(Cause::TooLarge(limit).into());
        }
        Ok(self.converted(json::tables_as_csv(&text, progress).await?))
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
        let cursor = self.cursor(limits::TEXT_BYTES)?;
        let mut archive = ZipArchive::new(cursor.clone()).map_err(Fault::unreadable)?;
        let mut kind = String::new();
        // Only its first bytes say what an OpenDocument file is.
        archive.by_name("mimetype").map(|entry| entry.take(100).read_to_string(&mut kind)).ok();
        let holds = |name| archive.index_for_name(name).is_some();
        let format =
            holds("xl/workbook.xml").then_some(Format::Xlsx).or(kind.ends_with(".spreadsheet").then_some(Format::Ods));
        if format.is_none()
            && (holds("[Content_Types].xml") || holds("META-INF/manifest.xml") || holds("Index/Document.iwa"))
        {
            return Err(Cause::OtherFormat("an office document other than an xlsx, xls or ods workbook").into());
        }
        let limit = if format.is_some() { limits::IN_MEMORY_BYTES } else { limits::TEXT_BYTES };
        if archive.decompressed_size().is_some_and(|size| size > limit.into()) {
            return Err(Cause::TooLarge(limit).into());
        }
        if archive.len() > 2 * limits::SYMBOLS {
            return Err(Cause::ManySymbols.into());
        }
        let Some(format) = format else { return self.entries(&archive) };
        // calamine stops at the last cell, before the checksum that would show damage.
        for index in 0..archive.len() {
            let mut entry = Packing::Zip(archive.clone(), index);
            let mut bytes = entry.open()?.take(limit);
            while std::io::copy(&mut bytes.by_ref().take(1 << 20), &mut std::io::sink())? > 0 {
                yield_now().await;
            }
        }
        self.sheets(format, cursor, progress).await
    }

    fn entries(&self, archive: &ZipArchive<Cursor>) -> Result<Vec<Self>, Fault> {
        let entries = (0..archive.len()).map(|index| archive.by_index_data(index).map_err(Fault::unreadable));
        let entries: Vec<_> = entries.collect::<Result<_, _>>()?;
        // Windows writes the names in its own language's encoding, and does not say which.
        let encoding =
            encoding_of(&entries.iter().flat_map(|entry| entry.name_raw()).copied().collect::<Vec<_>>(), true);
        let mut documents = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            // Stored work knows a document by this name, so it stays the path.
            let name = entry.name().map_err(Fault::unreadable)?;
            if !entry.is_dir() && !is_hidden(&name) {
                let (path, packing) = (format!("{}/{name}", self.path), Packing::Zip(archive.clone(), index));
                let title =
                    if encoding.is_single_byte() { title(&name) } else { title(&encoding.decode(entry.name_raw()).0) };
                documents.push(Self { title, ..Self::of(path, entry.size(), packing, self.depth + 1) });
            }
        }
        if documents.is_empty() { Err(Cause::Empty.into()) } else { Ok(documents) }
    }

    async fn sheets(&self, format: Format, cursor: Cursor, progress: &Progress) -> Result<Vec<Self>, Fault> {
        let mut documents = self.converted(workbook::sheets_as_csv(format, cursor, progress).await?);
        documents.iter_mut().for_each(|sheet| sheet.workbook = Some((self.path.clone(), self.title.clone())));
        if documents.is_empty() { Err(Cause::Empty.into()) } else { Ok(documents) }
    }

    fn converted(&self, sheets: Vec<Sheet>) -> Vec<Self> {
        let (is_alone, mut names) = (sheets.len() == 1, rustc_hash::FxHashSet::default());
        let document = |(Sheet { name, text, has_added_header }, number): (Sheet, usize)| {
            let name = if names.insert(name.clone()) { name } else { format!("{name} {number}") };
            let path = if is_alone { self.path.clone() } else { format!("{}/{name}", self.path) };
            let size = text.len() as u64;
            Self {
                title: if is_alone { self.title.clone() } else { name.clone() },
                former_title: if is_alone && name.ends_with('1') { self.former_title.clone() } else { name },
                is_converted: true,
                first_line: u32::from(!has_added_header),
                ..Self::of(path, size, Packing::Plain(Cursor::new(Rc::new(text))), self.depth)
            }
        };
        sheets.into_iter().zip(1..).map(document).collect()
    }

    pub fn rows(&mut self, dialect: Dialect) -> Result<Rows<impl Read + '_>, Fault> {
        let first_line = self.first_line;
        Ok(Rows::new(self.text()?, dialect).starting_at(first_line))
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

pub fn encoding_of(bytes: &[u8], are_all: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, are_all);
    detector.guess(None, Utf8Detection::Allow)
}

/// Whether a file in a folder or an archive is one that the operating system keeps for itself.
pub fn is_hidden(path: &str) -> bool {
    let is_system = |part: &str| matches!(part, "__MACOSX" | "Thumbs.db" | "desktop.ini") || part.starts_with("~$");
    path.split('/').any(|part| is_system(part) || (part.starts_with('.') && !matches!(part, "." | "..")))
}

fn title(path: &str) -> String {
    let mut name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    while let Some((stem, extension)) = name.rsplit_once('.') {
        if !EXTENSIONS.contains(&&*extension.to_lowercase()) || stem.is_empty() {
            break;
        }
        name = stem;
    }
    // A browser numbers a second download: AAPL (1).csv
    let is_copy = |number: &str| number.strip_suffix(')').is_some_and(|digits| digits.parse::<u8>().is_ok());
    name.rsplit_once(" (").filter(|(_, number)| is_copy(number)).map_or(name, |(plain, _)| plain).into()
}
