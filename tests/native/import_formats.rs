//! Trades and quotes, JSON, the older workbooks, other columns, and tables whose header is amiss.

use serde_json::{Value, json};
use wickwise::import::{Holds, ImportOptions, Input, Source};
use wickwise::series::Bar;
use wickwise::series::time::{MINUTE, SECOND, iso};

use crate::support::{
    analyse_source, at, bytes, clean_rows, options, read, read_with, refusal, settings, source, sources, table, zip,
};

fn prices(source: &Source) -> Vec<[f64; 6]> {
    source
        .series
        .bars()
        .map(|Bar { time, open, high, low, close, volume }| [time, open, high, low, close, volume])
        .collect()
}

/// Time, price and amount. Some share their time.
fn trades(count: usize, step: f64) -> Vec<(f64, f64, f64)> {
    let (mut random, mut time, mut price) = (fastrand::Rng::with_seed(1), at("2024-01-08"), 4_000_000);
    let mut trade = || {
        (time, price) = (time + f64::from(random.u8(..4)) * step, price + random.i32(-300..=300));
        (time, f64::from(price) / 100.0, f64::from(random.u16(1..4000)) / 8.0)
    };
    (0..count).map(|_| trade()).collect()
}

fn candles(trades: &[(f64, f64, f64)], length: f64) -> Vec<[f64; 6]> {
    let candle = |same: &[(f64, f64, f64)]| {
        let prices = same.iter().map(|trade| trade.1);
        let (high, low) = (prices.clone().fold(0.0, f64::max), prices.fold(f64::MAX, f64::min));
        [
            (same[0].0 / length).floor() * length,
            same[0].1,
            high,
            low,
            same[same.len() - 1].1,
            same.iter().map(|trade| trade.2).sum(),
        ]
    };
    trades.chunk_by(|a, b| (a.0 / length).floor() == (b.0 / length).floor()).map(candle).collect()
}

#[test]
fn trades_become_the_same_candles_as_each_exchange_writes_them() {
    type Row = fn(usize, f64, f64, f64) -> String;
    let exchanges: [(&str, Row); 5] = [
        ("", |_, time, price, amount| format!("{},{price},{amount}", time / SECOND)),
        ("", |id, time, price, amount| {
            format!("{},{price},{amount},{},{time},True,True", 3_300_000_000 + id, price * amount)
        }),
        ("", |id, time, price, amount| {
            format!("{},{price},{amount},{1},{1},{time}000,False,True", 2_900_000_000 + id, 3_300_000_000 + 2 * id)
        }),
        ("id,price,qty,quote_qty,time,is_buyer_maker\n", |id, time, price, amount| {
            format!("{id},{price},{amount},{},{time},true", price * amount)
        }),
        ("date,tid,amount,type,price\n", |id, time, price, amount| {
            format!("{},{id},{amount},0,{price}", time / SECOND)
        }),
    ];
    let trades = trades(3000, SECOND);
    for (header, row) in exchanges {
        let mut rows: Vec<String> =
            trades.iter().enumerate().map(|(id, &(time, price, amount))| row(id, time, price, amount)).collect();
        for _ in 0..2 {
            assert_eq!(
                prices(&source(format!("{header}{}", rows.join("\n")))),
                candles(&trades, MINUTE),
                "{}",
                rows[0]
            );
            rows.reverse();
        }
    }
}

#[test]
fn quotes_give_the_bid_in_any_order_of_rows() {
    let mut quotes = trades(3000, SECOND);
    quotes.dedup_by_key(|quote| quote.0);
    let mut rows: Vec<String> =
        quotes.iter().map(|&(time, bid, _)| format!("{},{},{bid}", iso(time, None), bid + 0.5)).collect();
    fastrand::Rng::with_seed(2).shuffle(&mut rows);
    let found = prices(&source(format!("Time,Ask,Bid\n{}", rows.join("\n"))));
    assert!(found.iter().map(|bar| &bar[..5]).eq(candles(&quotes, MINUTE).iter().map(|bar| &bar[..5])));
}

#[test]
fn the_timeframe_of_trades_suits_their_span_and_can_be_changed() {
    let spacing = |count, step, fragment| {
        let rows: String =
            trades(count, step).iter().map(|(time, price, amount)| format!("{time},{price},{amount}\n")).collect();
        analyse_source(source(rows), &settings(fragment)).series.spacing()
    };
    assert_eq!([spacing(2000, 100.0, ""), spacing(3000, SECOND, "")], [SECOND, MINUTE]);
    assert_eq!(
        [spacing(40_000, 10.0 * SECOND, ""), spacing(40_000, 10.0 * SECOND, "timeframe=1m")],
        [5.0 * MINUTE, MINUTE]
    );
}

#[test]
fn daily_closes_alone_are_still_refused() {
    for (header, clock) in [("Date,Close\n", ""), ("Date,Price\n", " 16:00"), ("", ""), ("", " 16:00")] {
        let rows: String = clean_rows(1, 50).iter().map(|row| format!("{}{clock},{}\n", row[0], row[4])).collect();
        assert!(refusal(format!("{header}{rows}")).contains("closing prices only"), "{header}");
    }
}

#[test]
fn json_opens_as_the_same_table_would_in_every_usual_shape() {
    let rows = clean_rows(2, 60);
    let expected = prices(&source(table(&rows)));
    let (names, short) = (["date", "open", "high", "low", "close", "volume"], ["t", "o", "h", "l", "c", "v"]);
    let objects = |names: [&str; 6]| {
        expected.iter().map(|bar| names.into_iter().zip(bar.map(Value::from)).collect()).collect::<Vec<Value>>()
    };
    let column = |column: usize| expected.iter().map(|bar| bar[column]).collect::<Vec<f64>>();
    let by_date =
        |cells: &dyn Fn(&[String]) -> Value| rows.iter().map(|row| (row[0].clone(), cells(row))).collect::<Value>();
    let shapes = [
        json!(expected),
        json!(objects(names)),
        // pandas' default, for a frame with no date index.
        (0..6)
            .map(|place| {
                (names[place], (0..).map(|row: u32| format!("{row:02}")).zip(column(place)).collect::<Value>())
            })
            .collect(),
        json!({ "ticker": "X", "status": "OK", "results": objects(short) }),
        json!({ "error": [], "result": { "XXBTZUSD": rows, "last": 1 } }),
        json!({ "dataset": { "column_names": names, "data": rows } }),
        json!({ "columns": names[1..], "index": column(0), "data": expected.iter().map(|bar| &bar[1..]).collect::<Vec<_>>() }),
        json!({ "s": "ok", "t": column(0), "o": column(1), "h": column(2), "l": column(3), "c": column(4), "v": column(5) }),
        json!({ "chart": { "result": [{ "meta": { "symbol": "X", "validRanges": ["1d", "5d"] }, "timestamp": column(0), "indicators":
            { "quote": [{ "open": column(1), "high": column(2), "low": column(3), "close": column(4), "volume": column(5) }] } }] } }),
        json!({ "Meta Data": { "2. Symbol": "X" }, "Time Series (Daily)": by_date(&|row| {
            json!({ "1. open": row[1], "2. high": row[2], "3. low": row[3], "4. close": row[4], "5. volume": row[5] })
        }) }),
        (1..6).map(|cell| (names[cell], by_date(&|row| row[cell].clone().into()))).collect(),
        json!({ "candles": rows.iter().map(|row| {
            json!({ "complete": true, "time": row[0], "volume": row[5], "mid": { "o": row[1], "h": row[2], "l": row[3], "c": row[4] } })
        }).collect::<Vec<_>>() }),
    ];
    let lines = [objects(names), expected.iter().map(|bar| json!(bar)).collect()]
        .map(|rows| rows.iter().map(|row| format!("{row}\n")).collect());
    for text in shapes.iter().flat_map(|shape| [shape.to_string(), format!("\u{feff}{shape:#}")]).chain(lines) {
        assert_eq!(prices(&source(&text)), expected, "{}", &text[..200]);
    }
    let both = sources(json!({ "bars": { "AAPL": objects(short), "MSFT": objects(short) }, "next": null }).to_string());
    assert_eq!(both.iter().map(|source| &*source.about.name).collect::<Vec<_>>(), ["AAPL", "MSFT"]);
}

#[test]
fn a_note_on_json_counts_its_rows_and_a_refusal_names_the_cause() {
    let row = |(line, row): (usize, &Vec<String>)| {
        format!(
            "{}\n",
            json!({ "date": row[0], "open": row[1], "high": row[2], "low": row[3], "close": (line != 6).then_some(&row[4]) })
        )
    };
    let text: String = clean_rows(3, 30).iter().enumerate().map(row).collect();
    assert_eq!(source(&text).about.notes[0].lines, [7]);
    assert_eq!(source(text.replace("null", "NaN")).about.notes[0].lines, [7]);
    assert!(refusal(&text[..text.len() - 9]).contains("cut short"));
    assert!(
        refusal(r#"{"Note": "Our standard API rate limit is 25 requests per day."}"#).contains("25 requests per day")
    );
    assert!(refusal("Exceeded the daily hits limit").contains("says: “Exceeded the daily hits limit”"));
    assert!(refusal(b"\xfd7zXZ\0\0\x04").contains("an xz archive"));
}

fn fixture(name: &str) -> Vec<u8> {
    bytes(format!("tests/fixtures/workbooks/{name}"))
}

#[test]
fn every_kind_of_workbook_gives_the_same_bars_under_the_files_name() {
    let expected = prices(&source(fixture("prices.csv")));
    for name in ["prices.xlsx", "prices.xls", "prices.ods"] {
        let imported = read_with(&[Input::new(name, fixture(name))], &options()).unwrap();
        assert_eq!(
            (prices(&imported.sources[0]), &*imported.sources[0].about.name),
            (expected.clone(), "prices"),
            "{name}"
        );
    }
}

#[test]
fn a_workbook_with_a_flipped_bit_is_refused_or_unharmed() {
    let expected = prices(&source(fixture("prices.csv")));
    for whole in [fixture("prices.xlsx"), fixture("prices.ods")] {
        for place in (0..whole.len()).step_by(7) {
            let mut damaged = whole.clone();
            damaged[place] ^= 1 << (place % 8);
            assert!(read(damaged).unwrap().sources.iter().all(|source| prices(source) == expected), "byte {place}");
        }
    }
    let xls = fixture("prices.xls");
    assert!(refusal(&xls[..xls.len() / 2]).contains("damaged"));
}

#[test]
fn a_header_may_lack_a_heading_and_prices_may_be_in_fractions() {
    let expected = prices(&source("Date,Open,High,Low,Close,Volume\n2024-03-04 09:00,124.5,125.25,124.015625,125,7"));
    for row in [
        "2024-03-04,09:00:00,124.5,125.25,124.015625,125,7",
        "Mar 4, 2024 09:00,124.5,125.25,124.015625,125,7",
        "2024-03-04 09:00,124'16,125'08,124'00+,125'00,7",
        "2024-03-04 09:00,124'160,125'2,124'005,125'000,7",
    ] {
        assert_eq!(prices(&source(format!("Date,Open,High,Low,Close,Volume\n{row}\n"))), expected, "{row}");
    }
    assert_eq!(source("Date;Open;High;Low;Close\n2024-03-04;11'250;11'480;11'100;11'305").series.close, [11_305.0]);
}

#[test]
fn tickers_named_like_prices_a_mean_price_and_a_chinese_name_in_a_zip_are_told_apart() {
    let fields: String = ["Close", "High", "Low", "Open"].map(|field| format!(",{field},{field}")).concat();
    let wide = sources(format!(
        "Price{fields}\nTicker{}\nDate,,,,,,,,\n2024-01-02,2,20,3,30,1,10,2,20\n",
        ",LOW,OPEN".repeat(4)
    ));
    assert_eq!(
        wide.iter().map(|source| (&*source.about.name, source.series.high[0])).collect::<Vec<_>>(),
        [("LOW", 3.0), ("OPEN", 30.0)]
    );

    let rows = clean_rows(4, 40);
    let kraken: String = rows.iter().map(|row| format!("{},{},{},9\n", row[..5].join(","), row[2], row[5])).collect();
    assert_eq!(prices(&source(kraken)), prices(&source(table(&rows))));

    let mut archive = zip(&[("12345678.csv", table(&rows).as_bytes())]);
    while let Some(place) = archive.windows(12).position(|name| name == b"12345678.csv") {
        archive[place..place + 8].copy_from_slice(b"\xb9\xf3\xd6\xdd\xc3\xa9\xcc\xa8");
    }
    assert_eq!(source(archive).about.name, "贵州茅台");
}

#[test]
fn each_symbol_of_a_wide_file_carries_only_its_own_columns() {
    let header = (0..700)
        .map(|symbol| ["Date", "Open", "High", "Low", "Close"].map(|field| format!("S{symbol}.{field}")).join(","));
    let row = |day: usize| {
        (0..700).map(|symbol| format!("{}-01-{day},2,3,1,2", 1900 + symbol / 6)).collect::<Vec<_>>().join(",")
    };
    let wide = sources(format!("{}\n{}\n{}", header.collect::<Vec<_>>().join(","), row(20), row(21)));
    assert!(wide.len() == 700 && wide.iter().all(|source| source.about.origin.parse_options.layouts.len() == 1));
    assert_eq!(wide[699].series.iso_time(0), "2016-01-20T00:00:00");
}

#[test]
fn the_columns_of_headlines_can_be_corrected() {
    let inputs = [Input::new("n.csv", b"Date,Title,Real\n2024-01-02,One,Profit beats\n".to_vec())];
    let question =
        read_with(&inputs, &ImportOptions { review: Some(("n.csv".into(), None)), ..options() }).unwrap_err();
    let mut answer = question.choices[0].parse_options.clone();
    assert_eq!((answer.holds, answer.texts), (Holds::Headlines, [Some(1), None, None]));
    answer.texts = [Some(2), None, Some(1)];
    let imported = read_with(&inputs, &ImportOptions { answers: vec![question.answer(answer)], ..options() }).unwrap();
    let article = &imported.articles[0].rows[0];
    assert_eq!((&*article.headline, &*article.source), ("Profit beats", "One"));
}
