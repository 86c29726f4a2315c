//! The limits on one import, beyond which the importer refuses. The reference documents them.

/// Text in one file, after unpacking, and in all the files of one archive.
pub const TEXT_BYTES: u64 = 2_000_000_000;
/// A workbook's unpacked size, a JSON file, and an archive inside an archive: all are held in memory.
pub const IN_MEMORY_BYTES: u64 = 600_000_000;
pub const BARS: usize = 15_000_000;
pub const SYMBOLS: usize = 20_000;
pub const COLUMNS: usize = 16_384;
pub const LINE_BYTES: usize = 1_000_000;
/// Archives inside archives.
pub const NESTING: usize = 3;
/// One file of headlines or ratings, which the page holds as text.
pub const DATED_FILE_BYTES: u64 = 100_000_000;
pub const DATED_ROWS: usize = 500_000;
/// An article's body is read up to here.
pub const BODY_LETTERS: usize = 5000;
/// The other numeric columns of one table that are offered by name.
pub const OTHER_COLUMNS: usize = 200;
pub const TERMS: usize = 100_000;
