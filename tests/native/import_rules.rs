//! One small file for each rule of reading and repair.

use wickwise::import::{DateStyle, ImportOptions, Input, Source};

use crate::support::{analyse_source, options, read, read_with, refusal, settings, source, sources};

const HEADER: &str = "Date,Open,High,Low,Close\n";
const BARS: [[&str; 4]; 8] = [
    ["10", "12", "9", "11.5"],
    ["11.5", "13", "10", "10.5"],
    ["10.5", "12.5", "10", "12"],
    ["12", "14", "11.5", "13.5"],
    ["13.5", "14.5", "12", "12.5"],
    ["12.5", "13", "10.5", "11"],
    ["11", "12.5", "10", "12"],
    ["12", "12.5", "10", "10.5"],
];

/// Eight rows from a template in which `{d}` is the day, from 13, and `{o}` to `{c}` are the prices.
pub fn rows(template: &str) -> String {
    let row = |([open, high, low, close], day): ([&str; 4], u32)| {
        template
            .replace("{d}", &day.to_string())
            .replace("{o}", open)
            .replace("{h}", high)
            .replace("{l}", low)
            .replace("{c}", close)
            + "\n"
    };
    BARS.into_iter().zip(13..).map(row).collect()
}

pub fn clean() -> String {
    HEADER.to_owned() + &rows("2024-05-{d},{o},{h},{l},{c}")
}

fn bars(source: &Source) -> Vec<(String, [f64; 4])> {
    source
        .series
        .bars()
        .enumerate()
        .map(|(index, bar)| (source.series.iso_time(index), [bar.open, bar.high, bar.low, bar.close]))
        .collect()
}

fn notes(source: &Source) -> Vec<&str> {
    source.about.notes.iter().map(|note| &*note.text).collect()
}

#[test]
fn many_shapes_give_the_clean_files_bars() {
    let shapes = [
        ("", "2024-05-{d},{o},{h},{l},{c}"),
        ("", "2024-05-{d},{c},{l},{h},{o},5000"),
        ("sep=;\nMy prices\n\nDatum;Erster;Hoch;Tief;Schlusskurs\n", "{d}.05.2024;{o};{h};{l};{c};"),
        ("Symbol:,ABC\nFrom:,2024-05-13\nDate,Prev Close,Close,Low,High,Open\n", "5/{d}/24,99,{c},{l},{h},{o}"),
        ("Ngày|Mở|Cao|Thấp|Đóng\n", "{d}/05/2024|{o}|{h}|{l}|{c}"),
        ("Date,Day,Open,High,Low,Adj Close\n", "2024-05-{d},{d},{o},{h},{l},{c}"),
        ("0,1,2,3,4\n", "202405{d},{o},{h},{l},{c}"),
        ("Date    Open   High   Low   Close\n", "{d}-May-2024   {o}  {h}   {l} {c}"),
        ("", "May {d} 2024 {o} {h} {l} {c}"),
        ("Year,Month,Day,Open,High,Low,Close\n", "2024,5,{d},{o},{h},{l},{c}"),
        ("\"Open\",\"High\",\"Low\",\"Close\"\n", "\"2024-05-{d}\",{o},{h},{l},{c}"),
        ("\"Date,Open,High,Low,Close\"\n", "\"2024-05-{d},{o},{h},{l},{c}\""),
        (
            "Date,Open (USD),High (USD),Low (USD),Close (USD)\n,USD,USD,USD,USD\n",
            "2024年5月{d}日,${o},${h},${l},US${c}",
        ),
        ("id,Date,Time,Open,High,Low,Close\n", "7,2024-05-{d},0,{o},{h},{l},{c}"),
        ("Date,Close,High,Low,Open,Remarks\n", "2024-05-{d},{c},{h},{l},{o},\"two\nlines, here\""),
    ];
    for (header, row) in shapes {
        let text = header.to_owned() + &rows(row);
        assert_eq!(bars(&source(&text)), bars(&source(clean())), "{text}");
    }
}

#[test]
fn french_words_are_neither_the_morning_nor_a_zone() {
    let found =
        source("Date et heure,Open,High,Low,Close\n".to_owned() + &rows("{d} mai 2024 à 12:30,{o},{h},{l},{c}"));
    assert_eq!((&*found.series.iso_time(0), found.about.zone), ("2024-05-13T12:30:00", None));
}

#[test]
fn a_repeated_row_with_no_volume_gives_way_to_one_that_has_some() {
    let text = "Date,Open,High,Low,Close,Volume\n".to_owned() + &rows("2024-05-{d},{o},{h},{l},{c},1000");
    assert_eq!(bars(&source(text + "2024-05-20,11,11,11,11,\n")), bars(&source(clean())));
}

#[test]
fn no_symbol_of_a_wide_file_is_lost_for_its_ticker() {
    let tickers = ["AAPL", "DE", "MA", "DIA"];
    let header: String = tickers.iter().map(|ticker| ",*.Open,*.High,*.Low,*.Close".replace('*', ticker)).collect();
    let text = format!("Date{header}\n{}", rows(&format!("2024-05-{{d}}{}", ",{o},{h},{l},{c}".repeat(4))));
    let found = sources(text);
    assert_eq!(found.iter().map(|source| &*source.about.name).collect::<Vec<_>>(), tickers);
    // The first release opened only DE, under the file's name, and what it stored is found by that.
    assert_eq!(
        found.iter().map(|source| &*source.about.former_name).collect::<Vec<_>>(),
        ["AAPL", "test", "MA", "DIA"]
    );
}

#[test]
fn long_and_wide_files_give_a_series_for_each_symbol() {
    let files =
        [
            format!("Ticker,{HEADER}{}", rows("AA,2024-05-{d},{o},{h},{l},{c}\nBB,2024-05-{d},{o},{h},{l},{c}"))
                .replacen("AA,2024-05-15", "aa,2024-05-15", 1),
            rows("2024-05-{d},{o},{h},{l},{c},AA") + &rows("2024-05-{d},{o},{h},{l},{c},BB"),
            "Date,Open_AA,High_AA,Low_AA,Close_AA,BB.Open,BB.High,BB.Low,BB.Close\n".to_owned()
                + &rows("2024-05-{d},{o},{h},{l},{c},{o},{h},{l},{c}"),
            "Price,Close,Close,High,High,Low,Low,Open,Open,Note\nTicker,AA,BB,AA,BB,AA,BB,AA,BB,x\nDate,,,,,,,,,x\n"
                .to_owned()
                + &rows("2024-05-{d},{c},{c},{h},{h},{l},{l},{o},{o},x"),
            "Ticker,AA,AA,AA,AA,BB,BB,BB,BB,Note\nPrice,Open,High,Low,Close,Open,High,Low,Close,x\nDate,,,,,,,,,x\n"
                .to_owned()
                + &rows("2024-05-{d},{o},{h},{l},{c},{o},{h},{l},{c},x"),
            "Price,Close,,High,,Low,,Open,\nTicker,AA,BB,AA,BB,AA,BB,AA,BB\n".to_owned()
                + &rows("2024-05-{d},{c},{c},{h},{h},{l},{l},{o},{o}"),
            ",AA,,,,BB,,,\nDate,Open,High,Low,Close,Open,High,Low,Close\n".to_owned()
                + &rows("2024-05-{d},{o},{h},{l},{c},{o},{h},{l},{c}"),
        ];
    for text in files {
        let found: Vec<_> = sources(&text).iter().map(|source| (source.about.name.clone(), bars(source))).collect();
        assert_eq!(found, ["AA", "BB"].map(|name| (name.to_owned(), bars(&source(clean())))), "{text}");
    }
}

#[test]
fn what_is_skipped_or_changed_is_noted_with_its_lines() {
    let extra = "2024-05-21,null,null,null,null\n2024-05-22,0,0,0,11\n\n2024-05-23,10,11,9,12\n2024-05-23,10,11,9,13\nsoon,1,2,1,1\n2024-05-24,10,abc,9,10\nSource: us\n";
    let source = source(format!("Title\n{}{extra}", clean()));
    let expected = [
        "Skipped 1 line of title above the table: line 1.",
        "Skipped 1 row with prices missing: line 11.",
        "Skipped 1 row with prices of zero, as when trading is suspended: line 12.",
        "Skipped 1 row with a duplicate time, keeping the one with more volume or else the later: line 14.",
        "Widened the range of 1 bar whose open or close lay outside the high and low: line 15.",
        "Skipped 1 row with no usable date: line 16.",
        "Skipped 1 row with a price that is not a number: line 17.",
        "Skipped 1 line of text, such as a footer or a repeated header: line 18.",
    ];
    assert_eq!(notes(&source), expected);
    assert_eq!(bars(&source)[8], ("2024-05-23T00:00:00".into(), [10.0, 13.0, 9.0, 13.0]));
}

#[test]
fn negative_and_tiny_prices_and_an_empty_volume_keep_their_bars() {
    let source = source(
        "Date,Open,High,Low,Close,Volume\n2020-04-20,17.73,17.85,-40.32,-37.63,\n2020-04-21,9.1e-6,0.00000915,0,0.00000912,1.5K",
    );
    assert_eq!((&source.series.close[..], source.series.volume[1]), (&[-37.63, 0.000_009_12][..], 1500.0));
    assert!(notes(&source).is_empty());
}

#[test]
fn the_repeated_hour_is_two_bars_with_or_without_offsets() {
    let read = |times: &[&str]| {
        let row =
            |(time, price): (&&str, u32)| format!("2023-11-05 {time},{price},{},{price},{}\n", price + 2, price + 1);
        let rows: Vec<String> = times.iter().zip(100..).map(row).collect();
        let [forwards, backwards] =
            [rows.concat(), rows.iter().rev().cloned().collect()].map(|rows| source(HEADER.to_owned() + &rows));
        assert_eq!(bars(&forwards), bars(&backwards));
        forwards.series.open.iter().map(|open| open - 100.0).collect::<Vec<_>>()
    };
    assert_eq!(read(&["00:00-04:00", "01:00-04:00", "01:00-05:00", "02:00-05:00"]), [0.0, 1.0, 2.0, 3.0]);
    assert_eq!(read(&["00:00", "01:00", "01:00", "02:00"]), [0.0, 1.0, 2.0, 3.0]);
    assert_eq!(read(&["00:30", "01:00", "01:30", "01:00", "01:30", "02:00"]), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
}

#[test]
fn evidence_from_the_end_of_a_long_file_settles_its_start() {
    let minutes: String =
        (0..1440).map(|minute| format!("01/02/2024 {}:{:02};998;999;997;998\n", minute / 60, minute % 60)).collect();
    let source = source(format!("Date;Open;High;Low;Close\n{minutes}13/02/2024 0:00;998;1.003;997;1.002\n"));
    assert_eq!((source.series.iso_time(0), source.series.close[1440]), ("2024-02-01T00:00:00".into(), 1002.0));
}

#[test]
fn three_decimals_are_decimals_unless_something_says_otherwise() {
    let close = |text: &str| source(text).series.close[0];
    assert_eq!(close(&format!("{HEADER}2024-05-13,146.172,147.240,145.721,146.500")), 146.5);
    assert_eq!(close("Date;Open;High;Low;Close;Var%\n13.05.2024;146.172;147.240;145.721;146.500;0,3%"), 146_500.0);
    assert_eq!(
        close("Date\tOpen\tHigh\tLow\tClose\tVolume\n2024-05-13\t50,500\t51,700\t49,950\t51,300\t1,234,567"),
        51_300.0
    );
    let question = read("Date;Open;High;Low;Close\n13.05.2024;146.172;147.240;145.721;146.500").unwrap_err();
    assert!(question.text.contains("prices such as “146.500”") && question.choices.len() == 2, "{question}");
}

#[test]
fn an_answer_holds_for_its_drop_and_its_bytes_and_is_only_suggested_for_others() {
    let file = |name: &str, price: u32| {
        Input::new(name, format!("{HEADER}01/02/2024,{price},9,1,5\n01/03/2024,5,9,1,6\n").into_bytes())
    };
    let (first, second) = (file("a.csv", 4), file("b.csv", 3));
    let question = read_with(std::slice::from_ref(&first), &options()).unwrap_err();
    let day_first =
        question.choices.iter().position(|choice| choice.parse_options.dates == DateStyle::DayFirst).unwrap();
    assert_ne!(question.preselected, day_first);
    assert_eq!(question.choices[day_first].preview.as_ref().unwrap().summary, "2 bars, 1 Feb 2024 to 1 Mar 2024");
    let answers = vec![question.answer(question.choices[day_first].parse_options.clone())];

    let dropped =
        read_with(&[first.clone(), second.clone()], &ImportOptions { answers: answers.clone(), ..options() }).unwrap();
    assert_eq!(
        dropped.sources.iter().map(|source| source.series.iso_time(0)).collect::<Vec<_>>(),
        ["2024-02-01T00:00:00"; 2]
    );
    let later = ImportOptions { remembered: answers, ..options() };
    assert!(read_with(&[first], &later).unwrap().sources[0].about.origin.is_answer);
    assert_eq!(read_with(&[second], &later).unwrap_err().preselected, day_first);
}

#[test]
fn values_that_contradict_the_header_or_repeat_their_times_are_asked_about() {
    let long: String = (2000..2006).map(|year| rows(&format!("{year}-05-{{d}},{{c}},{{h}},{{l}},{{o}}"))).collect();
    for (rows, doubt) in [
        (rows("2024-05-{d},{h},{l},{o},{c}"), "the high is not the highest"),
        (long, "seem to be swapped"),
        (rows("2024-05-13,{o},{h},{l},{c}"), "7 of its 8 rows have a duplicate time"),
    ] {
        let inputs = [Input::new("test.csv", (HEADER.to_owned() + &rows).into_bytes())];
        let question = read_with(&inputs, &options()).unwrap_err();
        assert!(question.text.contains(doubt), "{question}");
        let answers = vec![question.answer(question.choices[0].parse_options.clone())];
        let opened = read_with(&inputs, &ImportOptions { answers, ..options() }).unwrap();
        assert_eq!(bars(&opened.sources[0]).last().unwrap().1, [12.0, 12.5, 10.0, 10.5]);
    }
}

#[test]
fn a_refusal_names_the_cause_and_the_line() {
    let cases = [
        (String::new(), "the file is empty"),
        (HEADER.into(), "a header, but no rows"),
        (format!("Date{}\nClose{}", ",2024-05-13".repeat(9), ",1.5".repeat(9)), "dates run across"),
        ("%PDF-1.7".into(), "this is a PDF"),
        ("WICKWISE WORKSPACE 2".into(), "this is a workspace. Open it alone"),
        ("{\"prices\": []}".into(), "it holds no table"),
        ("Symbol,Name\nAA,Aa Inc\nBB,Bb Ltd".into(), "a list of names or tickers"),
        ("Date,Close\n".to_owned() + &rows("2024-05-{d},{c}"), "closing prices only"),
        (rows("2024-05-{d},1{c},4{h},{l},2{o}"), "no four columns behave like"),
        ("time,price,qty,side\n".to_owned() + &rows("2024-05-{d} 09:30:01,{c},5,buy"), "a list of trades"),
        ("Date,High,Low,Close,Volume\n".to_owned() + &rows("2024-05-{d},{h},{l},{c},900"), "no column for the open"),
        (HEADER.to_owned() + &rows("2024-05-{d},{o},high,{l},{c}"), "line 2: the high “high” is not a number"),
        (HEADER.to_owned() + &rows("day {d},{o},{h},{l},{c}"), "line 2: no column holds dates"),
        (
            HEADER.to_owned() + &rows("{d}/05/2024,{o},{h},{l},{c}") + "05/21/2024,1,2,1,1",
            "line 10: the date “05/21/2024” does not fit",
        ),
        (clean() + "2024-05-21,\"1,5\",2,1,1", "line 10: the number “1,5” does not fit"),
        (clean().replace("05-15,", "05-15,\""), "line 4: a quote"),
        (clean() + "Date,Close,High,Low,Open\n" + &rows("2024-06-{d},{c},{h},{l},{o}"), "line 10: a second header"),
        (HEADER.to_owned() + &rows("2024-05-{d},1,0{o},1,0{h},1,0{l},1,0{c}"), "line 2: the row has 9 cells"),
        (clean() + &"9".repeat(1_100_000), "line 10: the row is longer than the limit"),
        (clean() + &",".repeat(20_000), "line 10: the row has more than the limit of 16,384 columns"),
    ];
    for (text, cause) in cases {
        let message = refusal(text);
        assert!(message.contains(cause), "{message}\nshould say: {cause}");
    }
}

const BEFORE_AND_AFTER: &str = "2024-05-13,100,104,98,102,50.5\n2024-05-14,51,53,50,52,52\n";

#[test]
fn adjusted_prices_are_used_when_they_show_a_split() {
    let first = |rows: &str, fragment: &str| {
        let analysis =
            analyse_source(source(format!("Date,Open,High,Low,Close,Adj Close\n{rows}")), &settings(fragment));
        (
            (analysis.series.high[0] * 100.0).round() / 100.0,
            analysis.notes.first().map(|note| note.text.clone()).unwrap_or_default(),
        )
    };
    let (high, note) = first(BEFORE_AND_AFTER, "");
    assert!(high == 51.49 && note.contains("a split (2:1 on 2024-05-14)"), "{high} {note}");
    assert_eq!(first(BEFORE_AND_AFTER, "adjust=off").0, 104.0);
    let dividend = "2024-05-13,100,104,98,100,98\n2024-05-14,99,100,97,98,98\n";
    assert_eq!((first(dividend, ""), first(dividend, "adjust=on").0), ((104.0, String::new()), 101.92));
}

#[test]
fn exported_bars_open_again_as_the_same_bars() {
    let original = source(HEADER.to_owned() + &rows("2024-05-{d}T00:00:00+09:00,{o},{h},{l},{c}"));
    let analysis = analyse_source(original.clone(), &settings(""));
    let csv = wickwise::task::block_on(wickwise::export::csv(
        wickwise::export::Sheet::Bars,
        &analysis,
        &settings(""),
        &Default::default(),
    ))
    .unwrap();
    assert!(
        csv.starts_with(b"time,open,high,low,close,volume,letter\n2024-05-13T00:00:00+09:00,10.0,12.0,9.0,11.5,,e\n")
    );
    assert_eq!(bars(&source(csv)), bars(&original));
}
