//! Until the user has said whether a jump is a split, no trade or return spans it.

use std::rc::Rc;

use wickwise::analysis::jumps::{JumpAnswer, JumpReply};
use wickwise::analysis::{Analysis, Preprocessing};
use wickwise::import::Source;
use wickwise::task::{Progress, block_on};

use crate::support::{at, clean_rows, params, settings, source, table};

const JUMP: usize = 272;

/// With all prices before the jump multiplied.
fn with_jump(ratio: f64) -> Vec<Vec<String>> {
    let mut rows = clean_rows(11, 300);
    let cells = rows[..JUMP].iter_mut().flat_map(|row| &mut row[1..5]);
    cells.for_each(|cell| *cell = format!("{:.2}", cell.parse::<f64>().unwrap() * ratio));
    rows
}

fn analyse(source: Source, fragment: &str, reply: Option<(JumpAnswer, Option<f64>)>) -> Analysis {
    let mut preprocessing = Preprocessing::new(&settings(fragment));
    let time = at(&with_jump(1.0)[JUMP][0]);
    preprocessing.jumps.extend(reply.map(|(answer, ratio)| JumpReply { time, answer, ratio }));
    Analysis::new(Rc::new(source), &preprocessing).unwrap()
}

fn held(analysis: &Analysis) -> f64 {
    block_on(analysis.forecasts(&params(&settings("cost=0")), &Progress::default()))
        .summary
        .buy_and_hold
        .unwrap()
        .total_return
}

#[test]
fn a_jump_is_traded_only_once_it_is_said_to_be_real() {
    for fragment in ["", "timeframe=1w"] {
        let of = |ratio, answer: Option<JumpAnswer>| {
            analyse(source(table(&with_jump(ratio))), fragment, answer.map(|answer| (answer, None)))
        };
        let (fourfold, tenfold) = (of(4.0, None), of(10.0, None));
        assert!((held(&fourfold) - held(&tenfold)).abs() < 1e-9 && held(&fourfold) > -0.3, "{fragment}");
        assert!(
            fourfold.notes[0].text.contains("4:1") && fourfold.notes[0].text.contains("no trade or return spans it")
        );
        assert!(held(&of(4.0, Some(JumpAnswer::RealMove))) < -0.6);
        assert!((held(&of(4.0, Some(JumpAnswer::Split))) - held(&of(1.0, None))).abs() < 1e-9);
    }
}

#[test]
fn no_move_over_any_horizon_spans_it() {
    let analysis = analyse(source(table(&with_jump(4.0))), "", None);
    let flat = |horizon| {
        let moves = analysis.breaks.moves(&analysis.series.close, horizon);
        (JUMP - 8..JUMP + 8).filter(|&bar| moves[bar].is_flat()).collect::<Vec<_>>()
    };
    assert_eq!((flat(1), flat(3)), (vec![JUMP - 1], vec![JUMP - 3, JUMP - 2, JUMP - 1]));
    assert!(analysis.encoded().moves[JUMP - 1].is_flat());
}

#[test]
fn a_split_is_noticed_though_the_market_moved_or_the_adjusted_close_knows_only_dividends() {
    assert_eq!(source(table(&with_jump(1.86))).about.splits[0].ratio, 2.0);
    let rows = with_jump(4.0).into_iter().enumerate().map(|(bar, row)| {
        format!("{},{}\n", row.join(","), row[4].parse::<f64>().unwrap() * if bar < 100 { 0.99 } else { 1.0 })
    });
    let dividends = source(format!("Date,Open,High,Low,Close,Volume,Adj Close\n{}", rows.collect::<String>()));
    let adjusted = analyse(dividends, "adjust=on", Some((JumpAnswer::Split, None)));
    assert!((adjusted.series.close[0] / source(table(&with_jump(1.0))).series.close[0] - 0.99).abs() < 1e-9);
}

#[test]
fn a_split_that_is_too_small_to_notice_can_be_entered() {
    let (small, plain) = (source(table(&with_jump(1.25))), source(table(&with_jump(1.0))));
    assert_eq!(small.about.splits, []);
    let analysis = analyse(small, "", Some((JumpAnswer::Split, Some(1.25))));
    assert!(analysis.series.close.iter().zip(&plain.series.close).all(|(own, plain)| (own - plain).abs() < 0.01));
    assert!(analysis.notes[0].text.starts_with("Earlier prices are adjusted for a split of 5:4"));
}
