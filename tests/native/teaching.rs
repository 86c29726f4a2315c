//! What a student checks their own work against: the lesson, the working tables and the random walk.

use wickwise::evaluate::leaderboard::Verdict;
use wickwise::export::{Sheet, csv};
use wickwise::patterns::excerpt::Excerpt;
use wickwise::patterns::score::Weighting;
use wickwise::series::synthetic::random_walk_csv;
use wickwise::settings::Settings;
use wickwise::task::{Progress, block_on};

use crate::naive;
use crate::support::{analyse, analyse_source, assert_close, coarse_walk, daily, params, settings, source};

#[test]
fn the_lesson_scores_its_candles_as_the_method_would_score_them_alone() {
    let settings = Settings::default();
    for (seed, bars) in (0..40).zip([12, 20, 21, 900].into_iter().cycle()) {
        let analysis = analyse(daily(coarse_walk(seed, bars)));
        let excerpt = Excerpt::choose(analysis.encoded()).unwrap();
        assert_eq!(excerpt.bars.len(), bars.min(20));
        let own = analysis.encoded().slice(excerpt.bars.clone());
        let records = naive::records(own.letters, own.moves, &settings);
        let record = records
            .iter()
            .find(|record| (&record.pattern[..], record.trend) == (excerpt.pattern.as_bytes(), excerpt.trend));
        let scores = excerpt.scores(analysis.encoded(), Weighting::new(settings.gap, settings.tail, settings.prior));
        assert_eq!(scores.containing.share(), Some(record.unwrap().pacc));
        assert_close(scores.weighted_pacc.unwrap(), record.unwrap().weighted_pacc, 1e-9, &excerpt.pattern);
        assert!(!excerpt.sightings(analysis.encoded()).is_empty());
    }
    assert_eq!(Excerpt::choose(analyse(daily(vec![[7.0; 4]; 50])).encoded()), None);
}

#[test]
fn the_working_tables_show_each_step() {
    let closes = [10.0, 11.0, 12.0, 12.0, 11.0, 13.0, 14.0];
    let analysis = analyse(daily(closes.map(|close| [11.0, close + 5.0, close - 5.0, close])));
    let sheet = |sheet| {
        String::from_utf8(block_on(csv(sheet, &analysis, &settings("train=0.6"), &Progress::default())).unwrap())
            .unwrap()
    };
    let without_time = |line: &str| {
        line.split(',').enumerate().filter(|cell| cell.0 != 1).map(|cell| cell.1).collect::<Vec<_>>().join(",")
    };
    assert_eq!(
        sheet(Sheet::Working).lines().map(without_time).collect::<Vec<_>>(),
        [
            "bar,close,move,letter,change_point,segment,trend",
            "0,10.0,1,a,true,0,1",
            "1,11.0,1,i,false,1,-1",
            "2,12.0,0,e,true,1,-1",
            "3,12.0,-1,e,true,2,-1",
            "4,11.0,1,i,true,3,1",
            "5,13.0,1,e,false,,",
            "6,14.0,,e,false,,",
        ]
    );
    assert_eq!(
        sheet(Sheet::Segments),
        "segment,first_bar,last_bar,letters,trend,mined\n0,0,0,a,1,true\n1,1,2,ie,-1,false\n2,3,3,e,-1,false\n3,4,4,i,1,false\n"
    );
}

#[test]
fn the_random_walk_has_high_scores_and_no_edge() {
    let settings = Settings::default();
    let analysis = analyse_source(source(random_walk_csv()), &settings);
    let table = block_on(analysis.table(&params(&settings))).unwrap();
    assert!(analysis.notes.is_empty() && table.findings.is_empty() && table.rows[0].weighted_pacc > 0.9);
    assert_eq!(block_on(analysis.forecasts(&params(&settings), &Progress::default())).summary.verdict, Verdict::NoEdge);
}
