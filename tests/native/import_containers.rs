//! Archives, workbooks, encodings and the limits on them.

use wickwise::import::{Bytes, Input, limits};

use crate::import_rules::{clean, rows};
use crate::support::{gzip, options, read, read_with, refusal, source, zip};

/// The clean file as a workbook with plain day numbers for dates, under a title and an empty row.
fn workbook() -> Vec<u8> {
    let cell = |text: &str| {
        if text.parse::<f64>().is_ok() {
            format!("<c><v>{text}</v></c>")
        } else {
            format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>")
        }
    };
    let text = clean()
        .lines()
        .zip(45_424..)
        .map(|(line, day)| if line.starts_with('D') { line.into() } else { format!("{day}{}", &line[10..]) })
        .collect::<Vec<String>>();
    let row = |(line, number): (&String, u32)| {
        format!("<row r=\"{number}\">{}</row>", line.split(',').map(cell).collect::<String>())
    };
    let sheet = format!(
        "<worksheet><sheetData><row r=\"1\">{}</row>{}</sheetData></worksheet>",
        cell("Prices"),
        text.iter().zip(3..).map(row).collect::<String>()
    );
    let relations = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationships><Relationship Id=\"r1\" Type=\"{kind}\" Target=\"{target}\"/></Relationships>")
    };
    zip(&[
        ("_rels/.rels", relations("officeDocument", "xl/workbook.xml").as_bytes()),
        (
            "xl/workbook.xml",
            br#"<workbook xmlns:r="r"><sheets><sheet name="XYZ" sheetId="1" r:id="r1"/></sheets></workbook>"#,
        ),
        ("xl/_rels/workbook.xml.rels", relations("worksheet", "worksheets/sheet1.xml").as_bytes()),
        ("xl/worksheets/sheet1.xml", sheet.as_bytes()),
    ])
}

#[test]
fn every_container_and_encoding_gives_the_same_bars() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", clean()).encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>()
    };
    let legacy = |encoding: &'static encoding_rs::Encoding, header: &str| {
        encoding.encode(&(header.to_owned() + &rows("2024-05-{d},{c},{l},{h},{o}"))).0.into_owned()
    };
    let files = [
        gzip(clean().as_bytes()),
        zip(&[("a/", b""), ("a/b.csv.gz", &gzip(clean().as_bytes())), ("__MACOSX/a/._b.csv", b"\0\0")]),
        workbook(),
        zip(&[("book.xlsx", &workbook())]),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        legacy(encoding_rs::GBK, "日期,收盘价,最低价,最高价,开盘价\n"),
        legacy(encoding_rs::WINDOWS_1251, "Дата,Закрытие,Минимум,Максимум,Открытие\n"),
        legacy(encoding_rs::SHIFT_JIS, "日付,終値,安値,高値,始値\n"),
        clean().replace('\n', "\r").into_bytes(),
    ];
    let expected = source(clean()).series;
    for (index, file) in files.iter().enumerate() {
        let series = source(file).series;
        assert_eq!(series.each()[..5], expected.each()[..5], "file {index}");
    }
    let book = source(workbook()).about;
    assert_eq!((&*book.name, &book.notes[0].lines[..]), ("test", &[1, 2][..]));
}

#[test]
fn one_bad_file_stops_nothing() {
    let imported =
        read(zip(&[("x/A.csv", clean().as_bytes()), ("notes.pdf", b"%PDF"), ("y/A.txt", clean().as_bytes())])).unwrap();
    assert_eq!(imported.sources.iter().map(|source| &*source.about.name).collect::<Vec<_>>(), ["A", "A"]);
    assert!(imported.failures[0].message.starts_with("test.csv/notes.pdf: this is a PDF"));
}

#[test]
fn damaged_and_deeply_nested_archives_are_refused() {
    let (packed, zipped) = (gzip(clean().as_bytes()), zip(&[("a.csv", clean().as_bytes())]));
    assert!(refusal(&packed[..packed.len() - 20]).contains("could not be read"));
    assert!(refusal(&zipped[..zipped.len() / 2]).contains("could not be read"));
    assert!(refusal((0..5).fold(clean().into_bytes(), |inner, _| gzip(&inner))).contains("more than 3 deep"));
}

/// A file that repeats one row, and counts how much of it is read.
struct Endless(u64, std::rc::Rc<std::cell::Cell<u64>>);

impl Bytes for Endless {
    fn size(&self) -> u64 {
        self.0
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<usize> {
        let rows = b"20240513,2,4,1,3\n20240514,3,4,1,2\n";
        buffer
            .iter_mut()
            .zip(rows.iter().cycle().skip(offset as usize % rows.len()))
            .for_each(|(byte, next)| *byte = *next);
        self.1.set(self.1.get() + buffer.len() as u64);
        Ok(buffer.len())
    }
}

#[test]
fn input_past_a_limit_is_refused_without_reading_it_all() {
    for (size, cause) in
        [(limits::TEXT_BYTES + 1, "limit of 2,000 MB"), (limits::TEXT_BYTES, "limit of 15,000,000 bars")]
    {
        let read = std::rc::Rc::default();
        let imported =
            read_with(&[Input::new("big.csv", Endless(size, std::rc::Rc::clone(&read)))], &options()).unwrap();
        assert!(imported.failures[0].message.contains(cause), "{:?}", imported.failures);
        assert!(read.get() < 10_000_000);
    }
}
