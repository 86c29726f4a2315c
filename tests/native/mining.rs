use wickwise::analysis::detail::Selection;
use wickwise::analysis::table::PatternTable;
use wickwise::patterns::EncodedBars;
use wickwise::patterns::mine::mine;
use wickwise::series::Direction;
use wickwise::settings::Settings;
use wickwise::task::{Progress, block_on};

use crate::naive;
use crate::support::{analyse, assert_close, coarse_walk, daily, params, report, settings};

fn table(prices: Vec<[f64; 4]>, settings: &Settings) -> PatternTable {
    block_on(analyse(daily(prices)).table(&params(settings))).unwrap()
}

pub fn random_settings(seed: u64) -> Settings {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut decay = || [0.0, 1.0, random.f64(), random.f64()][random.usize(..4)];
    let (gap, tail) = (decay(), decay());
    Settings {
        gap,
        tail,
        prior: f64::from(random.u8(..9)),
        min: random.u32(1..4),
        horizon: random.u32(1..5),
        window: random.u32(1..9),
        ..Settings::default()
    }
}

#[test]
fn the_miner_equals_all_pairs_and_all_placements() {
    for seed in 0..150 {
        // Every other series has only two letters, which gives long patterns many placements.
        let two_letters = |[open, _, _, close]: [f64; 4]| {
            [if open < close { close - 1.0 } else { close + 1.0 }, close + 2.0, close - 2.0, close]
        };
        let prices = coarse_walk(seed, 20 + 3 * seed as usize)
            .into_iter()
            .map(|bar| if seed % 2 == 0 { two_letters(bar) } else { bar });
        let (analysis, settings) = (analyse(daily(prices)), random_settings(seed));
        let train_bars = settings.train_bars(analysis.series.len());
        let encoded = analysis.encoded().slice(0..train_bars);
        let (rows, expected) = (
            block_on(analysis.table(&params(&settings))).unwrap().rows,
            naive::records(encoded.letters, encoded.moves, &settings),
        );
        assert_eq!(rows.len(), expected.len());
        assert!(rows.is_sorted_by(|a, b| a.weighted_pacc >= b.weighted_pacc - 1e-9));
        for record in &expected {
            let row =
                rows.iter().find(|row| (row.pattern.as_bytes(), row.trend) == (&record.pattern, record.trend)).unwrap();
            assert_eq!(
                [row.count, row.onum, row.same_trend_num].map(|count| count as usize),
                [record.count, record.onum, record.same]
            );
            assert_close(row.weighted_onum, record.weighted_onum, 1e-12, "weighted_onum");
            assert_close(row.weighted_pacc, record.weighted_pacc, 1e-12, "weighted_pacc");
            assert_eq!(
                (row.live_hits, row.live_seen),
                naive::live(encoded.letters, &analysis.series.close[..train_bars], record, settings.horizon as usize)
            );
        }
    }
}

#[test]
fn a_selected_pattern_has_the_figures_of_its_row() {
    let (analysis, settings) = (analyse(daily(coarse_walk(1, 3000))), settings("gap=0.8&tail=0.3&horizon=3"));
    for row in block_on(analysis.table(&params(&settings))).unwrap().rows.iter().step_by(9) {
        let selection = Selection::Letters { pattern: row.pattern.clone(), trend: row.trend, unbroken: false };
        let detail = block_on(analysis.detail(&selection, &params(&settings)));
        assert_close(detail.arithmetic.unwrap().steps[3].unwrap(), row.weighted_pacc, 1e-12, &row.pattern);
        assert_eq!((detail.live.towards(row.trend).train, detail.q), (row.live(), row.live_q));
    }
}

#[test]
fn the_matches_of_the_training_part_are_those_that_are_scored() {
    let analysis = analyse(daily(coarse_walk(2, 200)));
    // Among these cuts, some fall on a segment's last bar.
    for percent in 50..70 {
        let settings = Settings { train: f64::from(percent) / 100.0, ..Settings::default() };
        for row in block_on(analysis.table(&params(&settings))).unwrap().rows {
            let selection = Selection::Letters { pattern: row.pattern.clone(), trend: row.trend, unbroken: false };
            let detail = block_on(analysis.detail(&selection, &params(&settings)));
            let scored = &detail.matches[..detail.in_training as usize];
            assert_eq!(scored.len(), row.onum as usize);
            assert_close(
                scored.iter().map(|found| f64::from(found.weight)).sum(),
                row.weighted_onum,
                1e-6,
                &row.pattern,
            );
            assert!(detail.formed >= row.live_seen);
        }
    }
}

#[test]
fn with_every_correction_off_weighted_pacc_is_pacc() {
    for seed in 0..30 {
        let rows = table(coarse_walk(seed, 800), &settings("gap=1&tail=1&prior=0")).rows;
        assert!(rows.len() > 50 && rows.iter().all(|row| row.weighted_pacc == row.pacc && row.rank_change() == 0));
    }
}

#[test]
fn scaling_all_prices_changes_nothing() {
    for (seed, factor) in (0..).zip([1e-9, 0.1, 1.0 / 3.0, 7.3, 1e9]) {
        let scaled = coarse_walk(seed, 1500).into_iter().map(|bar| bar.map(|price| price * factor)).collect();
        assert_eq!(table(scaled, &Settings::default()), table(coarse_walk(seed, 1500), &Settings::default()));
    }
}

/// Segments of these lengths, alternately rising and falling, with letters from `letter`.
fn runs(lengths: impl Iterator<Item = usize>, mut letter: impl FnMut() -> u8) -> (Vec<u8>, Vec<Direction>) {
    let moves: Vec<Direction> = lengths
        .zip([Direction::Up, Direction::Down].into_iter().cycle())
        .flat_map(|(length, step)| vec![step; length])
        .collect();
    ((0..=moves.len()).map(|_| letter()).collect(), moves)
}

#[test]
fn very_long_segments_take_little_work() {
    let mut random = fastrand::Rng::with_seed(1);
    for (letters, moves) in
        [runs([3, 200_000, 2, 5].into_iter(), || b'e'), runs([3, 200_000, 2, 5].into_iter(), || b'a' + random.u8(..12))]
    {
        let mined = block_on(mine(&[EncodedBars { letters: &letters, moves: &moves }])).unwrap();
        assert!(mined.patterns.iter().any(|pattern| pattern.letters.len() == 200_000));
        assert!(mined.steps < 20 * letters.len() as u64, "{} steps", mined.steps);
    }
}

#[test]
fn mining_refuses_work_past_its_cap() {
    let (letters, moves) = runs((1..=40).map(|run| run * 1000), || b'e');
    let refusal = block_on(mine(&[EncodedBars { letters: &letters, moves: &moves }])).err().unwrap().to_string();
    assert!(refusal.contains("the longest has 39,000 bars"), "{refusal}");
}

#[test]
fn tiny_and_flat_series_give_a_report_with_no_verdict() {
    for prices in [coarse_walk(1, 1), coarse_walk(1, 2), coarse_walk(1, 10), vec![[5.0; 4]; 700]] {
        for fragment in ["", "train=0.1&window=20&horizon=60", "train=1&folds=50&prior=0"] {
            let report = report(analyse(daily(prices.clone())), &settings(fragment));
            assert_eq!(report["bars"], prices.len());
            assert!(report["forecast"]["verdict"]["too_few_bars"].is_object());
        }
    }
}

#[test]
fn chance_levels_are_repeatable_and_cover_the_score_of_noise() {
    let (analysis, settings) = (analyse(wickwise::series::synthetic::generate(2500, 3, |_| 0.5)), Settings::default());
    let chance = || block_on(analysis.chance("ee", Direction::Down, &params(&settings), &Progress::default()));
    let pacc = block_on(analysis.table(&params(&settings)))
        .unwrap()
        .rows
        .iter()
        .find(|row| (&*row.pattern, row.trend) == ("ee", Direction::Down))
        .unwrap()
        .pacc;
    let [low, _, high] = chance().pacc.unwrap();
    assert!(0.8 < low && low < pacc && pacc < high, "{low} {pacc} {high}");
    assert_eq!(chance(), chance());
}
