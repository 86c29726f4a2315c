//! Reading a table of headlines or of analysts' ratings, and telling it from one of prices.

use crate::dated::{DatedFile, Stamp};
use crate::experts::{Grades, Rating};
use crate::import::error::{Cause, Fault};
use crate::import::notes::NoteKind;
use crate::import::parse_options::{Holds, Layout, ParseOptions};
use crate::import::tables::rows::Row;
use crate::import::tables::sample::Sample;
use crate::import::tables::{dated_rows, time_columns};
use crate::import::{Table, TableContent, limits};
use crate::names::name_key;
use crate::news::{Article, web_link};
use crate::words::shortened;

const HEADLINE: [&str; 9] =
    ["headline", "headlines", "title", "articletitle", "newstitle", "news", "titel", "titre", "标题"];
const BODY: [&str; 7] = ["body", "content", "text", "article", "summary", "description", "teaser"];
const SOURCE: [&str; 7] = ["source", "sourcename", "publisher", "provider", "outlet", "site", "author"];
const LINK: [&str; 4] = ["link", "url", "articleurl", "href"];
const SYMBOL: [&str; 7] = ["symbol", "ticker", "stock", "symbols", "tickers", "related", "code"];
const FIRM: [&str; 9] =
    ["firm", "analystfirm", "brokerage", "broker", "gradingcompany", "analyst", "expert", "company", "source"];
const GRADE: [&str; 7] = ["tograde", "newgrade", "newrating", "grade", "rating", "recommendation", "ratingcurrent"];

fn heading_keys(sample: &Sample) -> Vec<String> {
    sample.header.iter().flat_map(|header| header.cells.iter().map(|cell| name_key(cell))).collect()
}

/// The column with the first of these headings that the table has.
fn headed(keys: &[String], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| keys.iter().position(|key| key == name))
}

/// The options, if the table holds headlines or ratings.
pub fn guess(sample: &Sample) -> Option<ParseOptions> {
    let keys = heading_keys(sample);
    let named = |names: &[&str]| headed(&keys, names);
    let time = time_columns::candidates(sample).into_iter().next()?;
    let first_with = |test: &dyn Fn(usize) -> bool| {
        (0..sample.headings.len()).find(|column| !time.columns.contains(column) && test(*column))
    };
    let is_grade = |cell: &[u8]| Grades::default().call(&String::from_utf8_lossy(cell)).is_some();
    let is_prose = |column: usize| {
        let distinct: rustc_hash::FxHashSet<&[u8]> = sample.column(column).collect();
        distinct.len() * 2 > sample.rows.len()
            && sample
                .share(column, |cell| cell.len() >= 20 && cell.iter().any(|byte| *byte == b' ' || !byte.is_ascii()))
                >= 0.6
    };

    let (symbol, body) = (named(&SYMBOL), named(&BODY));
    let headline = named(&HEADLINE).or_else(|| first_with(&|column| Some(column) != body && is_prose(column))).or(body);
    let grade =
        named(&GRADE).or_else(|| first_with(&|column| keys.is_empty() && sample.share(column, is_grade) >= 0.6));
    // Beside headlines, a column of ratings may as well be the readers' stars.
    let grade = grade.filter(|&grade| named(&HEADLINE).is_none() || sample.share(grade, is_grade) >= 0.6);
    let is_name = |column: usize| {
        keys.is_empty()
            && Some(column) != grade
            && sample.share(column, |cell| cell.iter().any(u8::is_ascii_lowercase)) > 0.5
    };
    let (holds, texts) = match (named(&FIRM).or_else(|| first_with(&is_name)).zip(grade), headline) {
        (Some((firm, grade)), _) => (Holds::Ratings, [Some(firm), Some(grade), None]),
        (None, Some(_)) => (Holds::Headlines, [headline, body.filter(|_| body != headline), named(&SOURCE)]),
        (None, None) => return None,
    };
    let layouts = vec![Layout { time, ..Layout::default() }];
    Some(ParseOptions { symbol, texts, ..ParseOptions::new(sample.dialect, holds, layouts) })
}

/// Why a table that is headed as headlines or ratings has no usable columns.
pub fn why_not_found(sample: &Sample) -> Option<Cause> {
    let is_telling = |cell: &str| [&HEADLINE[..3], &GRADE, &FIRM[..2]].concat().contains(&&*name_key(cell));
    let header = sample.header.as_ref()?;
    let is_meant = header.cells.iter().any(|cell| is_telling(cell))
        && sample.headings.iter().all(|heading| heading.price().is_none());
    // Rows with no date or number pass for more lines of the header.
    let is_alone = sample.rows.is_empty() && sample.data_start == header.number + 1;
    is_meant.then_some(if is_alone { Cause::HeaderOnly } else { Cause::NoDatedRows })
}

/// The rows, their times in the file's order, and the number of rows that contradict the date style.
pub async fn scan(
    table: &mut Table<'_>,
    parse_options: &ParseOptions,
) -> Result<(TableContent, Vec<f64>, usize), Fault> {
    if table.document.size > limits::DATED_FILE_BYTES {
        return Err(Cause::TooLarge(limits::DATED_FILE_BYTES).into());
    }
    let (mut articles, mut ratings, mut times) = (Vec::new(), Vec::new(), Vec::new());
    let ([first, second, third], link) = (parse_options.texts, headed(&heading_keys(&table.sample), &LINK));
    let mut take = |row: &Row<'_>, when: Stamp| {
        let text = |column: Option<usize>, most: usize| {
            column.map_or(String::new(), |column| shortened(&String::from_utf8_lossy(row.cell(column)), most))
        };
        let has = |column: Option<usize>| column.is_some_and(|column| !row.cell(column).is_empty());
        let symbol = text(parse_options.symbol, 2000);
        match parse_options.holds {
            Holds::Headlines if has(first) => {
                let (headline, body) = (text(first, 1000), text(second, limits::BODY_LETTERS));
                let link = web_link(&text(link, usize::MAX));
                articles.push(Article { when, headline, body, source: text(third, 80), symbol, link });
            }
            Holds::Ratings if has(first) && has(second) => {
                ratings.push(Rating { when, firm: text(first, 80), grade: text(second, 40), symbol });
            }
            _ => return Ok(Some(NoteKind::Blank)),
        }
        times.push(when.time);
        if times.len() > limits::DATED_ROWS { Err(Cause::ManyDatedRows) } else { Ok(None) }
    };
    let (notes, misdated) = dated_rows::for_each(table, parse_options, &mut take).await?;
    let (path, notes) = (table.document.path.clone(), notes.to_notes().collect());
    let rows = if ratings.is_empty() {
        TableContent::Articles(DatedFile { path, notes, rows: articles })
    } else {
        TableContent::Ratings(DatedFile { path, notes, rows: ratings })
    };
    Ok((rows, times, misdated))
}
