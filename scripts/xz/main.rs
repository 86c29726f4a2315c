//! Replaces each file that is named with the same file as `NAME.xz`.

use std::fs::{self, File};
use std::io::{self, Write};

use lzma_rust2::{CheckType, XzOptions, XzWriter};

fn main() -> io::Result<()> {
    for path in std::env::args().skip(1) {
        let mut options = XzOptions::with_preset(9);
        options.set_check_sum_type(CheckType::Crc32);
        // The browser sets aside a whole dictionary, and wasm has no alignment to make use of.
        (options.lzma_options.dict_size, options.lzma_options.pb, options.lzma_options.nice_len) = (4 << 20, 0, 273);
        options.lzma_options.lc = 4;
        let mut writer = XzWriter::new(File::create(format!("{path}.xz"))?, options)?;
        writer.write_all(&fs::read(&path)?)?;
        writer.finish()?;
        fs::remove_file(path)?;
    }
    Ok(())
}
