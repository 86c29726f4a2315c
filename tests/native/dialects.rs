//! Random series, written in random dialects, must read back as they were or raise a question that can give them.

use fastrand::Rng;
use wickwise::import::{ImportOptions, Input};
use wickwise::series::time::{self, DAY, HOUR, MINUTE};

use crate::support::{options, read_with};

const HEADERS: [[&str; 6]; 6] = [
    ["Date", "Open", "High", "Low", "Close", "Volume"],
    ["<DATE>", "<OPEN>", "<HIGH>", "<LOW>", "<CLOSE>", "<VOL>"],
    ["Fecha", "Apertura", "Máximo", "Mínimo", "Último", "Vol."],
    ["Datum", "Eröffnung", "Hoch", "Tief", "Schluss", "Volumen"],
    ["日期", "开盘", "最高", "最低", "收盘", "成交量"],
    ["When", "Alpha", "Beta", "Gamma", "Delta", "Epsilon"],
];

fn pick<T: Copy>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())]
}

fn date(style: usize, at: f64, has_clock: bool, separator: &str) -> String {
    let civil = time::civil(at);
    let (year, month, day, name) = (civil.year(), civil.month(), civil.day(), time::month_name(at));
    let (hour, minute) = (civil.hour(), civil.minute());
    let twelve_hour = format!(" {}:{minute:02} {}", (hour + 11) % 12 + 1, if hour < 12 { "AM" } else { "PM" });
    let (date, clock) = match style {
        0 => (format!("{year}-{month:02}-{day:02}"), format!("T{hour:02}:{minute:02}:00")),
        1 => (format!("{month}/{day}/{year}"), twelve_hour),
        2 => (format!("{day:02}.{month:02}.{year}"), format!(" {hour:02}:{minute:02}")),
        3 => (format!("{day:02}/{month:02}/{:02}", year % 100), format!(" {hour}:{minute:02}:00.000")),
        4 => (format!("{day}-{name}-{:02}", year % 100), format!(" {hour:02}:{minute:02}")),
        5 => (format!("\"{name} {day}, {year}"), format!(" {hour:02}:{minute:02}")),
        6 => (format!("{year}{month:02}{day:02}"), format!("{separator}{hour:02}{minute:02}00")),
        7 => (format!("{year}.{month:02}.{day:02}"), format!("{separator}{hour:02}:{minute:02}")),
        8 => return format!("{}", at / 1000.0),
        _ => return format!("{at}000"),
    };
    format!("{date}{}{}", if has_clock { &clock } else { "" }, if style == 5 { "\"" } else { "" })
}

fn number(units: u64, decimals: usize, (mark, group): (&str, &str), currency: (&str, &str), separator: &str) -> String {
    let plain = wickwise::words::price(units as f64 / 10_f64.powi(decimals as i32), decimals);
    let text =
        format!("{}{}{}", currency.0, plain.replace(',', "g").replace('.', mark).replace('g', group), currency.1);
    if text.contains(separator) { format!("\"{text}\"") } else { text }
}

#[test]
fn random_dialects_read_back() {
    let mut questions = 0;
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let (step, decimals) =
            (pick(random, &[DAY, DAY, 7.0 * DAY, HOUR, 5.0 * MINUTE]), pick(random, &[0, 1, 2, 2, 3, 4, 6]));
        let (start, mut close) =
            (f64::from(random.u32(4000..17_000)) * DAY, pick(random, &[50_000_u64, 99_000, 3_000_000]));
        let mut bar = |index: u32| {
            let open = close + random.u64(..20) - 10;
            close = open + random.u64(..400) - 200;
            (
                start + f64::from(index) * step,
                [open, open.max(close) + random.u64(..90), open.min(close) - random.u64(..90), close],
                random.u64(1..9_000_000),
            )
        };
        let bars: Vec<_> = (0..40 + seed as u32 % 7 * 90).map(&mut bar).collect();

        let (separator, style) = (pick(random, &[",", ",", ";", "\t", "|"]), random.usize(..10));
        let marks =
            pick(random, &[(".", ""), (".", ""), (".", ","), (",", ""), (",", "."), (",", "\u{a0}"), (".", "'")]);
        let currency = pick(random, &[("", ""), ("", ""), ("$", ""), ("", " €")]);
        let order = pick(random, &[[0, 1, 2, 3], [3, 0, 1, 2], [0, 3, 1, 2], [3, 1, 2, 0]]);
        let row = |&(at, prices, volume): &(f64, [u64; 4], u64)| {
            let prices = order.map(|price| number(prices[price], decimals, marks, currency, separator)).join(separator);
            [date(style, at, step < DAY, separator), prices, number(volume, 0, marks, ("", ""), separator)]
                .join(separator)
        };
        let mut lines: Vec<String> = bars.iter().map(row).collect();
        match random.u8(..5) {
            0 => lines.reverse(),
            1 if style < 6 => random.shuffle(&mut lines),
            _ => {}
        }
        if let Some(names) = HEADERS.get(random.usize(..=HEADERS.len())) {
            let clock = (step < DAY && matches!(style, 6 | 7)).then_some("Time");
            let names: Vec<&str> = [names[0]]
                .into_iter()
                .chain(clock)
                .chain(order.map(|price| names[price + 1]))
                .chain([names[5]])
                .collect();
            lines.insert(0, names.join(separator));
        }
        let (title, footer) = pick(
            random,
            &[("", ""), ("\u{feff}", "\n"), ("Price history, as of 2024\n\n", "\n\nAll rights reserved.")],
        );
        let text = format!("{title}{}{footer}", lines.join("\n")).replace('\n', pick(random, &["\n", "\r\n"]));

        let inputs = [Input::new("random.csv", text.clone().into_bytes())];
        let alternatives = match read_with(&inputs, &options()) {
            Ok(imported) => vec![imported],
            Err(question) => {
                questions += 1;
                let answered = |choice: &wickwise::import::Choice| {
                    read_with(
                        &inputs,
                        &ImportOptions { answers: vec![question.answer(choice.parse_options.clone())], ..options() },
                    )
                    .ok()
                };
                question.choices.iter().filter_map(answered).collect()
            }
        };
        let expected: Vec<_> = bars
            .iter()
            .map(|(at, prices, _)| (*at, prices.map(|units| format!("{units}e-{decimals}").parse::<f64>().unwrap())))
            .collect();
        let is_right = |imported: &wickwise::import::Imported| {
            imported.sources.len() == 1
                && imported.sources[0]
                    .series
                    .bars()
                    .map(|bar| (bar.time, [bar.open, bar.high, bar.low, bar.close]))
                    .eq(expected.iter().copied())
        };
        let first = alternatives.first().map(|imported| {
            (&imported.failures, imported.sources.first().map(|source| (&source.about, source.series.bar(0))))
        });
        assert!(
            alternatives.iter().any(is_right),
            "seed {seed}:\n{}\n{first:?}",
            text.lines().take(6).collect::<Vec<_>>().join("\n")
        );
    }
    assert!(questions < 120, "{questions} of 600 files raised a question");
}
