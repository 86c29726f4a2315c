//! Reading a table of headlines or of analysts' ratings, and telling it from one of prices.

use super::date::DateReader;
use super::dated::{Article, Dated, Rating, Sayings, Stamp};
use super::error::{Cause, Fault};
use super::grades::{Grades, key};
use super::notes::{Remark, Remarks};

use super::question::{Choice, Preview};
use super::reading::{DateStyle, Decimal, Layout, Reading, TimeColumns};
use super::rows::Rows;
use super::sample::Sample;
use super::{Options, Read, Table, ask, limits, settle, time_columns};
use crate::series::time;
use crate::words::{counted, shortened};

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

pub struct Shape {
    kind: Kind,
    time: TimeColumns,
    symbol: Option<usize>,
}

/// The columns, if the table holds headlines or ratings.
pub fn shape(sample: &Sample) -> Option<Shape> {
    let keys: Vec<String> = sample.header.iter().flat_map(|header| header.cells.iter().map(|cell| key(cell))).collect();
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
    Some(Shape { kind, time, symbol })
}

/// Why a table that is headed as headlines or ratings has no [`shape`].
pub fn why_not_found(sample: &Sample) -> Option<Cause> {
    let is_telling = |cell: &String| [&HEADLINE[..3], &GRADE, &FIRM[..2]].concat().contains(&&*key(cell));
    let header = sample.header.as_ref()?;
    let is_meant =
        header.cells.iter().any(is_telling) && sample.headings.iter().all(|heading| heading.price().is_none());
    // Rows with no date or number pass for more lines of the header.
    let is_alone = sample.rows.is_empty() && sample.data_start == header.number + 1;
    is_meant.then_some(if is_alone { Cause::HeaderOnly } else { Cause::NoSayings })
}

/// `answered` is the date style that the user chose, if any.
pub async fn read(
    table: &mut Table<'_>,
    shape: &Shape,
    answered: Option<DateStyle>,
    options: &Options,
) -> Result<Read, Fault> {
    if table.document.size > limits::SAYINGS_BYTES {
        return Err(Cause::TooLarge(limits::SAYINGS_BYTES).into());
    }
    let groups = answered.map_or_else(|| time_columns::styles(&table.sample, &shape.time), |style| vec![vec![style]]);
    let read = async |style| scan(table, shape, style).await.map(|(sayings, times)| (style, sayings, times));
    let mut readings = settle::surviving_styles(groups, read, |(_, _, times)| vec![times]).await?;
    if readings.len() == 1 {
        return Ok(Read::Sayings(readings.remove(0).1));
    }
    let choices = readings.iter().map(|(style, _, times)| choice(table, shape, *style, times)).collect();
    let text = "Its dates are ambiguous: every row can be read in more than one way. Which is right?";
    Ok(Read::Question(ask::with_choices(table, text.into(), choices, options).await?.into()))
}

fn choice(table: &Table<'_>, shape: &Shape, dates: DateStyle, times: &[f64]) -> Choice {
    let layouts = vec![Layout { time: shape.time.clone(), ..Layout::default() }];
    let reading = Reading {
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
        reading,
        preview: Ok(Preview { summary: format!("{}, starting:", counted(times.len(), "row")), rows }),
    }
}

/// The rows, and their times in the file's order.
async fn scan(table: &mut Table<'_>, shape: &Shape, style: DateStyle) -> Result<(Sayings, Vec<f64>), Fault> {
    let (path, size) = (table.document.path.clone(), table.document.size.max(1) as f64);
    let mut rows = Rows::new(table.document.text()?, table.sample.dialect);
    let (mut dates, mut joined, mut remarks) =
        (DateReader::new(style, table.this_year), Vec::new(), Remarks::default());
    let (mut articles, mut ratings, mut times) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(row) = rows.next_row()? {
        if row.line < table.sample.data_start || row.width() == 0 {
            continue;
        }
        let text = |column: Option<usize>, most: usize| {
            column.map_or(String::new(), |column| shortened(&String::from_utf8_lossy(row.cell(column)), most))
        };
        let date = shape.time.text(|column| row.cell(column), &mut joined);
        let when: Stamp = match dates.read(date) {
            Some(when) => when,
            None if super::date::is_calendar_date(date) => {
                return Err(Cause::MixedDates(shortened(&String::from_utf8_lossy(date), 40)).at(row.line));
            }
            None => {
                remarks.add(Remark::NoDate, row.line);
                continue;
            }
        };
        let symbol = text(shape.symbol, 200);
        match shape.kind {
            _ if table.sample.header.as_ref().is_some_and(|header| row.width() > header.cells.len()) => {
                remarks.add(Remark::Ragged, row.line)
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
            _ => remarks.add(Remark::Blank, row.line),
        }
        times.push(when.time);
        if times.len() > limits::SAYINGS {
            return Err(Cause::ManySayings.into());
        }
        if times.len().is_multiple_of(2000) {
            table.progress.reach(rows.bytes_read as f64 / size).await;
        }
    }
    if articles.is_empty() && ratings.is_empty() {
        return Err(Cause::NoSayings.into());
    }
    (1..table.sample.table_start).for_each(|line| remarks.add(Remark::Title, line));
    let (mut sayings, files) = (Sayings::default(), vec![(path, remarks.notes().collect())]);
    if ratings.is_empty() {
        sayings.articles.merge(Dated { rows: articles, files })
    } else {
        sayings.ratings.merge(Dated { rows: ratings, files })
    }
    Ok((sayings, times))
}
