//! One damaged row costs that row at most, and what really happened is left alone.

use fastrand::Rng;
use wickwise::import::{ImportOptions, Input, Source};
use wickwise::note::{Repair, Topic};
use wickwise::series::Bar;
use wickwise::series::time::{DAY, HOUR, date_text, iso};

use crate::support::{at, clean_rows, options, read, read_with, source, table};

type Rows = Vec<Vec<String>>;

fn bars(source: &Source) -> Vec<Bar> {
    source.series.bars().collect()
}

fn scale(cells: &mut [String], power: i32) {
    cells.iter_mut().for_each(|cell| *cell = format!("{cell}e{power}").parse::<f64>().unwrap().to_string());
}

fn repairs(source: &Source) -> Vec<Repair> {
    let repair = |topic| if let Topic::Repair { repair, .. } = topic { Some(repair) } else { None };
    source.about.notes.iter().filter_map(|note| repair(note.topic?)).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cost {
    Nothing,
    TheRow,
    AWiderRange,
}

type Damage = fn(&mut Rows, usize, &mut Rng);

const DAMAGE: &[(&str, Cost, Damage)] = &[
    ("pence", Cost::Nothing, |rows, row, random| scale(&mut rows[row][1..5], *random.choice(&[2, -2, 3]).unwrap())),
    ("odd lot", Cost::Nothing, |rows, row, random| {
        let lot = [&*rows[row][0], "1", "2", "1", "2", "200"].map(String::from);
        rows.insert(row + random.usize(..2), lot.into());
    }),
    ("hundredfold cell", Cost::TheRow, |rows, row, random| {
        let cell = random.usize(1..5);
        scale(&mut rows[row][cell..=cell], if random.bool() { 2 } else { -2 });
    }),
    ("hundredfold high and close", Cost::TheRow, |rows, row, _| {
        [2, 4].into_iter().for_each(|cell| scale(&mut rows[row][cell..=cell], 2))
    }),
    ("zero", Cost::TheRow, |rows, row, random| rows[row][random.usize(1..5)] = "0".into()),
    ("zero low and close", Cost::TheRow, |rows, row, _| rows[row][3..5].fill("0".into())),
    ("minus sign", Cost::TheRow, |rows, row, random| rows[row][random.usize(1..5)].insert(0, '-')),
    ("missing cell", Cost::TheRow, |rows, row, random| drop(rows[row].remove(random.usize(1..5)))),
    ("cut close", Cost::TheRow, |rows, row, _| rows[row][4].truncate(1)),
    ("decimal comma", Cost::TheRow, |rows, row, _| rows[row][4] = format!("\"{}\"", rows[row][4].replace('.', ","))),
    ("month 13", Cost::TheRow, |rows, row, _| rows[row][0].replace_range(5..7, "13")),
    ("century", Cost::TheRow, |rows, row, _| rows[row][0].replace_range(1..2, "1")),
    ("mid quote", Cost::AWiderRange, |rows, row, random| {
        rows[row][4] = format!("{:.2}", rows[row][2].parse::<f64>().unwrap() * (1.01 + 0.14 * random.f64()));
    }),
];

#[test]
fn one_damaged_row_changes_no_other_bar_and_makes_no_wild_one() {
    for seed in 0..200 {
        let (clean, random) = (clean_rows(seed, 120), &mut Rng::with_seed(seed));
        let whole = source(table(&clean));
        assert_eq!(whole.about.notes, []);
        for (name, cost, damage) in DAMAGE {
            let (mut rows, row) = (clean.clone(), *random.choice(&[0, 119, random.clone().usize(1..119), 60]).unwrap());
            damage(&mut rows, row, random);
            if seed % 2 == 1 {
                rows.reverse();
            }
            let what = format!("{name} in row {row}, seed {seed}");
            let imported = read(table(&rows)).unwrap_or_else(|question| panic!("{what}: {question}"));
            let damaged = imported.sources.first().unwrap_or_else(|| panic!("{what}: {:?}", imported.failures));
            let (mut expected, mut found) = (bars(&whole), bars(damaged));
            if *cost != Cost::Nothing {
                let own = expected.remove(row);
                if *cost == Cost::AWiderRange {
                    let widened = found.remove(row);
                    assert_eq!((widened.high, widened.low, widened.open), (widened.close, own.low, own.open), "{what}");
                }
            }
            assert!(found == expected, "{what}: {:?}", damaged.about.notes);
            let notes = &damaged.about.notes;
            assert!(
                notes.len() == 1 && notes[0].lines.len() == 1 && damaged.about.splits.is_empty(),
                "{what}: {notes:?}"
            );
        }
    }
}

#[test]
fn a_change_of_unit_is_undone_only_if_it_is_taken_back() {
    let clean = clean_rows(1, 200);
    let in_pence = |runs: &[(usize, usize)]| {
        let mut rows = clean.clone();
        runs.iter().flat_map(|run| run.0..run.1).for_each(|row| scale(&mut rows[row][1..5], 2));
        source(table(&rows))
    };
    for runs in [&[(20, 24)][..], &[(20, 180)], &[(0, 3), (50, 52)], &[(10, 11), (12, 13), (150, 200)]] {
        assert_eq!(bars(&in_pence(runs)), bars(&source(table(&clean))), "{runs:?}");
    }
    let stays = in_pence(&[(120, 200)]);
    assert_eq!((repairs(&stays), stays.about.splits[0].ratio), (vec![], 0.01));
}

#[test]
fn what_the_market_really_did_is_left_alone() {
    let with = |event: &[[f64; 5]], after: f64| {
        let calm = |level: f64| {
            (0..30).map(move |bar| [1.0, 1.02, 0.98, 1.0 + f64::from(bar % 3 - 1) / 100.0].map(|price| price * level))
        };
        let calm = |level: f64| calm(level).map(|[open, high, low, close]| [open, high, low, close, 1000.0]);
        let rows = calm(100.0).chain(event.iter().copied()).chain(calm(after)).zip(0..);
        let row = |(cells, day): ([f64; 5], i32)| {
            [date_text(at("2023-01-01") + f64::from(day) * DAY)]
                .into_iter()
                .chain(cells.map(|cell| cell.to_string()))
                .collect()
        };
        repairs(&source(table(&rows.map(row).collect::<Rows>())))
    };
    let events: [(&[[f64; 5]], f64); 7] = [
        (&[[100.0, 101.0, 8.0, 10.0, 1000.0]], 10.0),
        (&[[100.0, 420.0, 100.0, 400.0, 1000.0]], 400.0),
        (&[[9.0, 11.0, 8.0, 10.0, 1000.0]], 10.0),
        // A flash crash, a one-day pump on heavy volume, a two-day one, and oil below zero.
        (&[[100.0, 101.0, 35.0, 97.0, 1000.0]], 100.0),
        (&[[100.0, 800.0, 99.0, 110.0, 90_000.0]], 110.0),
        (&[[100.0, 800.0, 99.0, 700.0, 1000.0], [700.0, 720.0, 105.0, 110.0, 1000.0]], 110.0),
        (&[[98.0, 99.0, -220.0, -200.0, 1000.0], [-80.0, 70.0, -90.0, 55.0, 1000.0]], 70.0),
    ];
    events.iter().for_each(|(event, after)| assert_eq!(with(event, *after), [], "{event:?}"));
    assert_eq!(with(&[[100.0, 800.0, 99.0, 110.0, 1000.0]], 110.0), [Repair::Wild]);

    let ticks = (0..60).map(|day| {
        format!(
            "{},0.01,0.02,{},0.01\n",
            date_text(at("2023-01-01") + f64::from(day) * DAY),
            if day == 30 { 0.0 } else { 0.01 }
        )
    });
    assert_eq!(repairs(&source(format!("Date,Open,High,Low,Close\n{}", ticks.collect::<String>()))), []);
}

#[test]
fn a_row_that_is_only_misplaced_or_corrects_an_earlier_one_is_kept() {
    let clean = clean_rows(3, 100);
    let mut moved = clean.clone();
    let row = moved.remove(10);
    moved.insert(80, row);
    assert_eq!(bars(&source(table(&moved))), bars(&source(table(&clean))));

    let mut corrected = clean.clone();
    corrected.push(clean[10].clone());
    corrected[100][4] = clean[10][2].clone();
    assert_eq!(source(table(&corrected)).series.close[10], clean[10][2].parse::<f64>().unwrap());
}

#[test]
fn filler_is_skipped_only_where_the_market_never_trades() {
    let (mut rows, mut clean) = (Rows::new(), clean_rows(4, 40));
    let flat = |date: String, price: &String| {
        [date].into_iter().chain(vec![price.clone(); 4]).chain(["0".into()]).collect::<Vec<_>>()
    };
    clean[12] = flat(clean[12][0].clone(), &clean[11][4]);
    for week in clean.chunks(5) {
        rows.extend(
            week.iter()
                .cloned()
                .chain([1.0, 2.0].map(|days| flat(date_text(at(&week[4][0]) + days * DAY), &week[4][4]))),
        );
    }
    assert_eq!(bars(&source(table(&rows))), bars(&source(table(&clean))));

    let hour = |(hour, mut row): (usize, Vec<String>)| {
        row[0] = iso(at("2024-01-07T22:00") + hour as f64 * HOUR, None);
        if hour % 168 < 120 { row } else { flat(row[0].clone(), &row[1]) }
    };
    assert_eq!(
        source(table(&clean_rows(5, 336).into_iter().enumerate().map(hour).collect::<Rows>())).series.len(),
        240
    );
}

#[test]
fn mid_quotes_are_widened_without_a_question_but_an_adjusted_close_is_asked_about() {
    let with_closes = |is_off: fn(usize) -> bool| {
        let mut rows = clean_rows(6, 90);
        for (_, row) in rows.iter_mut().enumerate().filter(|(number, _)| is_off(*number)) {
            row[4] = format!("{:.2}", row[3].parse::<f64>().unwrap() * 0.9);
        }
        read(table(&rows))
    };
    assert_eq!(repairs(&with_closes(|row| row % 3 == 0).unwrap().sources[0]), [Repair::Widened]);
    assert!(with_closes(|row| row < 60).is_err());
}

#[test]
fn opens_that_copy_the_close_are_noted_with_their_first_date() {
    let mut rows = clean_rows(7, 100);
    rows[40..].iter_mut().for_each(|row| row[1] = row[4].clone());
    let note = &source(table(&rows)).about.notes[0];
    assert!(
        note.topic == Some(Topic::NoOpens) && note.text.starts_with(&format!("From {} on,", rows[40][0])),
        "{note:?}"
    );
}

#[test]
fn each_repair_can_be_undone_for_one_symbol_of_a_file() {
    let mut rows = clean_rows(8, 60);
    scale(&mut rows[30][1..5], 2);
    rows[10][3] = "0".into();
    let text = ["A", "B"].iter().flat_map(|name| rows.iter().map(move |row| format!("{name},{}\n", row.join(","))));
    let inputs = [Input::new(
        "two.csv",
        format!("Symbol,Date,Open,High,Low,Close,Volume\n{}", text.collect::<String>()).into_bytes(),
    )];
    let question =
        read_with(&inputs, &ImportOptions { review: Some(("two.csv".into(), None)), ..options() }).unwrap_err();
    let mut answer = question.choices[0].parse_options.clone();
    answer.undone = vec![("B".into(), Repair::Unit), ("B".into(), Repair::Wild)];
    let sources =
        read_with(&inputs, &ImportOptions { answers: vec![question.answer(answer)], ..options() }).unwrap().sources;
    assert_eq!([sources[0].series.len(), sources[1].series.len()], [59, 60]);
    assert_eq!(sources[1].series.close[30], rows[30][4].parse::<f64>().unwrap());
    assert_eq!(sources[1].about.notes.iter().map(|note| note.lines.len()).collect::<Vec<_>>(), [1, 1]);
    assert!(sources[1].about.notes.iter().all(|note| note.text.starts_with("As you chose")));
}
