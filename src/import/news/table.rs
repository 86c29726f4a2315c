//! Reading a table of headlines or of analysts' ratings, and telling it from one of prices.

use crate::dated::{DatedFile, Stamp};
use crate::experts::{Grades, Rating};
use crate::import::cells::date::{DateReader, is_calendar_date};
use crate::import::error::{Cause, Fault};
use crate::import::notes::{NoteCollector, NoteKind};
use crate::news::Article;
use crate::words::{counted, name_key, shortened};

use crate::import::parse_options::{DateStyle, Decimal, Layout, ParseOptions, TimeColumns};
use crate::import::question::{Choice, Preview};
use crate::import::tables::rows::Rows;
use crate::import::tables::sample::Sample;
use crate::import::tables::{date_styles, time_columns};
use crate::import::{Content, ImportOptions, Table, ask, limits};
use crate::series::time;

const HEADLINE: [&str; 9] =
    ["headline", "headlines", "title", "articletitle", "newstitle", "news", "titel", "titre", "标题"];
const BODY: [&str; 7] = ["body", "content", "text", "article", "summary", "description", "teaser"];
const SOURCE: [&str; 7] = ["source", "sourcename", "publisher", "provider", "outlet", "site", "author"];
const SYMBOL: [&str; 7] = ["symbol", "ticker", "stock", "symbols", "tickers", "related", "code"];
const FIRM: [&str; 9] =
    ["firm", "analystfirm", "brokerage", "broker", "gradingcompany", "analyst", "expert", "company", "source"];
const GRADE: [&str; 7] = ["tograde", "newgrade", "newrating", "grade", "rating", "recommendation", "ratingcurrent"];

#[derive(Clone, Copy)]
enum Kind {
    Articles { headline: usize, body: Option<usize>, source: Option<usize> },
    Ratings { firm: usize, grade: usize },
}

pub struct DatedColumns {
    kind: Kind,
    time: TimeColumns,
    symbol: Option<usize>,
}

/// The columns, if the table holds headlines or ratings.
pub fn find_columns(sample: &Sample) -> Option<DatedColumns> {
    let keys: Vec<String> =
        sample.header.iter().flat_map(|header| header.cells.iter().map(|cell| name_key(cell))).collect();
    let named = |names: &[&str]| names.iter().find_map(|name| keys.iter().position(|key| key == name));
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
    let is_name = |column: usize| {
        keys.is_empty()
            && Some(column) != grade
            && sample.share(column, |cell| cell.iter().any(u8::is_ascii_lowercase)) > 0.5
    };
    let kind = match (named(&FIRM).or_else(|| first_with(&is_name)).zip(grade), headline) {
        (Some((firm, grade)), _) => Kind::Ratings { firm, grade },
        (None, Some(headline)) => {
            Kind::Articles { headline, body: body.filter(|&body| body != headline), source: named(&SOURCE) }
        }
        (None, None) => return None,
    };
    Some(DatedColumns { kind, time, symbol })
}

/// Why a table that is headed as headlines or ratings has no usable columns.
pub fn why_not_found(sample: &Sample) -> Option<Cause> {
    let is_telling = |cell: &String| [&HEADLINE[..3], &GRADE, &FIRM[..2]].concat().contains(&&*name_key(cell));
    let header = sample.header.as_ref()?;
    let is_meant =
        header.cells.iter().any(is_telling) && sample.headings.iter().all(|heading| heading.price().is_none());
    // Rows with no date or number pass for more lines of the header.
    let is_alone = sample.rows.is_empty() && sample.data_start == header.number + 1;
    is_meant.then_some(if is_alone { Cause::HeaderOnly } else { Cause::NoDatedRows })
}

/// `answered` is the date style that the user chose, if any.
pub async fn read(
    table: &mut Table<'_>,
    columns: &DatedColumns,
    answered: Option<DateStyle>,
    options: &ImportOptions,
) -> Result<Content, Fault> {
    if table.document.size > limits::DATED_FILE_BYTES {
        return Err(Cause::TooLarge(limits::DATED_FILE_BYTES).into());
    }
    let groups = answered.map_or_else(|| time_columns::styles(&table.sample, &columns.time), |style| vec![vec![style]]);
    let read = async |style| scan(table, columns, style).await.map(|(content, times)| (style, content, times));
    let mut alternatives = date_styles::surviving_styles(groups, read, |(_, _, times)| vec![times]).await?;
    if alternatives.len() == 1 {
        return Ok(alternatives.remove(0).1);
    }
    let choices = alternatives.iter().map(|(style, _, times)| choice(table, columns, *style, times)).collect();
    let text = "Its dates are ambiguous: every row can be read in more than one way. Which is right?";
    Ok(Content::Question(ask::with_choices(table, text.into(), choices, options).await?.into()))
}

fn choice(table: &Table<'_>, columns: &DatedColumns, dates: DateStyle, times: &[f64]) -> Choice {
    let layouts = vec![Layout { time: columns.time.clone(), ..Layout::default() }];
    let parse_options = ParseOptions {
        dialect: table.sample.dialect,
        layouts,
        symbol: None,
        dates,
        decimal: Decimal::Point,
        confirmed: true,
    };
    let rows = times.iter().take(4).map(|&time| vec![time::long_date_text(time)]).collect();
    Choice {
        label: dates.label().into(),
        parse_options,
        preview: Ok(Preview { summary: format!("{}, starting:", counted(times.len(), "row")), rows }),
    }
}

/// The rows, and their times in the file's order.
async fn scan(table: &mut Table<'_>, columns: &DatedColumns, style: DateStyle) -> Result<(Content, Vec<f64>), Fault> {
    let (path, size) = (table.document.path.clone(), table.document.size.max(1) as f64);
    let mut rows = Rows::new(table.document.text()?, table.sample.dialect);
    let (mut dates, mut joined, mut notes) =
        (DateReader::new(style, table.this_year), Vec::new(), NoteCollector::default());
    let (mut articles, mut ratings, mut times) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(row) = rows.next_row()? {
        if row.line < table.sample.data_start || row.width() == 0 {
            continue;
        }
        let text = |column: Option<usize>, most: usize| {
            column.map_or(String::new(), |column| shortened(&String::from_utf8_lossy(row.cell(column)), most))
        };
        let date = columns.time.text(|column| row.cell(column), &mut joined);
        let when: Stamp = match dates.read(date) {
            Some(when) => when,
            None if is_calendar_date(date) => {
                return Err(Cause::MixedDates(shortened(&String::from_utf8_lossy(date), 40)).at(row.line));
            }
            None => {
                notes.add(NoteKind::NoDate, row.line);
                continue;
            }
        };
        let symbol = text(columns.symbol, 200);
        match columns.kind {
            _ if table.sample.header.as_ref().is_some_and(|header| row.width() > header.cells.len()) => {
                notes.add(NoteKind::Ragged, row.line)
            }
            Kind::Articles { headline, body, source } if !row.cell(headline).is_empty() => {
                articles.push(Article {
                    when,
                    headline: text(Some(headline), 1000),
                    body: text(body, limits::BODY_LETTERS),
                    source: text(source, 80),
                    symbol,
                });
            }
            Kind::Ratings { firm, grade } if !row.cell(firm).is_empty() && !row.cell(grade).is_empty() => {
                ratings.push(Rating { when, firm: text(Some(firm), 80), grade: text(Some(grade), 40), symbol });
            }
            _ => notes.add(NoteKind::Blank, row.line),
        }
        times.push(when.time);
        if times.len() > limits::DATED_ROWS {
            return Err(Cause::ManyDatedRows.into());
        }
        if times.len().is_multiple_of(2000) {
            table.progress.reach(rows.bytes_read as f64 / size).await;
        }
    }
    if articles.is_empty() && ratings.is_empty() {
        return Err(Cause::NoDatedRows.into());
    }
    (1..table.sample.table_start).for_each(|line| notes.add(NoteKind::Title, line));
    let notes = notes.to_notes().collect();
    let content = if ratings.is_empty() {
        Content::Articles(DatedFile { path, notes, rows: articles })
    } else {
        Content::Ratings(DatedFile { path, notes, rows: ratings })
    };
    Ok((content, times))
}
