//! The chart's geometry, with no browser.

use std::rc::Rc;

use wickwise::chart::bars::{Bars, Column, Facts};
use wickwise::chart::frame::Frame;
use wickwise::chart::gestures::{Finish, Gestures};
use wickwise::chart::overlays::{self, Hit};
use wickwise::chart::paint::paint;
use wickwise::chart::painter::{Palette, Size, svg};
use wickwise::chart::rival_calls::RivalCalls;
use wickwise::chart::scale::{Scale, extent};
use wickwise::chart::scene::{Highlight, Scene};
use wickwise::chart::time_ticks::time_ticks;
use wickwise::chart::viewport::Viewport;
use wickwise::patterns::letters;
use wickwise::patterns::matches::matches;
use wickwise::patterns::placement::Decay;
use wickwise::series::time::{DAY, HOUR, SECOND, WEEK};
use wickwise::series::{Bar, Direction, Series, pyramid};
use wickwise::settings::{Settings, View};
use wickwise::task::block_on;

use crate::support::{analyse, at, coarse_walk, daily, params};

const SIZE: Size = Size { width: 1600, height: 800, ratio: 2.0 };

fn bars(series: &Series) -> Bars {
    let levels = std::iter::once((**series).clone()).chain(pyramid::levels(series));
    let levels = levels.map(|level| level.map(|column| Rc::new(column.clone()) as Rc<dyn Column>)).collect();
    let letters = letters::letters(series, 0.0);
    Bars {
        levels,
        facts: Facts::of(series, &letters),
        letters,
        moves: wickwise::series::Breaks::default().moves(&series.close, 1),
    }
}

fn with_scene<T>(prices: Vec<[f64; 4]>, view: &str, look: impl FnOnce(&Scene<'_>) -> T) -> T {
    let (bars, view) = (bars(&daily(prices)), View::from_fragment(view).unwrap());
    let palette = Palette::read(|name| if name == "--muted" { "#123456" } else { "#abcdef" }.into());
    look(&Scene {
        bars: &bars,
        view: &view,
        palette: &palette,
        train_bars: bars.count() / 2,
        highlight: None,
        trades: None,
        outlook: None,
        names: (&[], &[]),
        calls: &[],
        ribbons: None,
        lines: &[],
        news: &[],
        ratings: None,
        noted: &[],
    })
}

#[test]
fn merging_loses_no_high_and_no_low() {
    let series = daily(coarse_walk(1, 60_000));
    let bars = bars(&series);
    for (first, span) in [(-500.0, 62_000.0), (123.4, 30_000.0), (59_000.0, 1500.0), (77.7, 300.0)] {
        let (viewport, visible_bars) = (Viewport { first, span }, bars.visible_bars(Viewport { first, span }, 700));
        assert!(
            visible_bars.len() <= 702
                && visible_bars.windows(2).all(|pair| pair[0].x < pair[1].x && pair[0].bars.end == pair[1].bars.start)
        );
        let visible = viewport.visible(series.len());
        assert!(
            visible_bars[0].bars.start <= visible.start && visible_bars[visible_bars.len() - 1].bars.end >= visible.end
        );
        for visible_bar in visible_bars {
            let own = series.slice(visible_bar.bars.clone());
            assert_eq!((visible_bar.bar.low, visible_bar.bar.high), extent(own.low.iter().chain(own.high).copied()));
            assert_eq!((visible_bar.bar.open, visible_bar.bar.close), (own.open[0], own.close[own.len() - 1]));
        }
    }
}

#[test]
fn each_candle_is_hit_where_it_is_drawn() {
    with_scene(coarse_walk(1, 500), "", |scene| {
        let frame = Frame::new(scene, Viewport { first: 430.3, span: 90.0 }, SIZE);
        for visible_bar in frame.visible_bars.iter().filter(|visible_bar| visible_bar.x >= 0) {
            assert_eq!(frame.bar_at((visible_bar.x, 100)), Some(visible_bar.bars.start));
        }
        assert_eq!(
            [(frame.plot().right - 1, 100), (100, frame.overview.top)].map(|point| frame.bar_at(point)),
            [None; 2]
        );
    });
}

#[test]
fn a_call_is_hit_only_at_the_bar_that_made_it() {
    with_scene(coarse_walk(1, 10), "", |scene| {
        let scene = Scene { calls: &[Direction::Up, Direction::Flat], ..*scene };
        let frame = Frame::new(&scene, Viewport::all(10), SIZE);
        let hits = [4, 5, 6].map(|bar| overlays::hit(&scene, &frame, (bar, 100)));
        assert_eq!(hits, [None, Some(Hit::Call { bar: 5 }), None]);
    });
}

#[test]
fn the_ribbons_are_hit_on_their_own_rows_and_tint_where_they_disagree() {
    with_scene(coarse_walk(1, 10), "", |scene| {
        let (pacc, mut weighted) = ([Direction::Up; 10], [Direction::Up; 10]);
        weighted[7..9].fill(Direction::Down);
        let calls = RivalCalls::new(&pacc, &weighted);
        let scene = Scene { ribbons: Some(&calls), ..*scene };
        let frame = Frame::new(&scene, Viewport::all(10), SIZE);
        let hits = [100, frame.ribbons.unwrap().top].map(|y| overlays::hit(&scene, &frame, (3, y)));
        assert_eq!(hits, [None, Some(Hit::Ribbons { bar: 3 })]);
        assert_eq!(svg(SIZE, |painter| paint(painter, &scene, &frame)).matches(r#"opacity="0.26""#).count(), 2);
    });
}

/// The text of each label in a drawing, with its left, right and middle.
fn labels(drawing: &str) -> Vec<(String, f64, f64, f64)> {
    let label = |element: &str| {
        let value =
            |name: &str| element.split_once(&format!("{name}=\"")).unwrap().1.split('"').next().unwrap().to_owned();
        let text = element.split(['>', '<']).nth(1).unwrap().trim().to_owned();
        let (x, width) = (value("x").parse::<f64>().unwrap(), text.chars().count() as f64 * 6.4);
        let left = x - width
            * ["start", "middle", "end"].iter().position(|own| *own == value("text-anchor")).unwrap() as f64
            / 2.0;
        (text, left, left + width, value(" y").parse().unwrap())
    };
    drawing.split("<text").skip(1).map(label).collect()
}

#[test]
fn no_label_on_the_chart_is_cut_or_overprinted_and_one_gives_the_year() {
    let mut random = fastrand::Rng::with_seed(1);
    with_scene(coarse_walk(3, 3000), "", |scene| {
        let found = matches(scene.bars.encoded(), b"e", Decay::NONE);
        let highlight =
            Highlight { matches: &found, pattern: b"e", current: None, name: "Upside gap two crows, bearish" };
        let scene = Scene { highlight: Some(highlight), ..*scene };
        for _ in 0..600 {
            let size = Size { width: [390, 694, 950][random.usize(..3)], height: random.i32(180..500), ratio: 1.0 };
            let viewport =
                Viewport { first: random.f64() * 3000.0, span: 8.0 * 400_f64.powf(random.f64()) }.clamped(3000);
            let labels = labels(&svg(size, |painter| paint(painter, &scene, &Frame::new(&scene, viewport, size))));
            let words: Vec<_> = labels.iter().filter(|label| label.0.len() > 1).collect();
            for (place, a) in words.iter().enumerate() {
                assert!(a.1 >= -1.0 && a.2 <= f64::from(size.width), "{a:?} at {viewport:?}, {size:?}");
                for b in &words[..place] {
                    assert!(
                        a.2 <= b.1 || b.2 <= a.1 || (a.3 - b.3).abs() >= 11.0,
                        "{a:?} and {b:?} at {viewport:?}, {size:?}"
                    );
                }
            }
            assert!(words.iter().any(|label| label.0.contains("202")), "no year at {viewport:?}, {size:?}");
        }
    });
}

#[test]
fn a_day_is_found_in_the_week_or_month_that_holds_it() {
    let found = |stamps: [&str; 3], day: &str| {
        let stamped =
            stamps.map(|stamp| Bar { time: at(stamp), open: 1.0, high: 1.0, low: 1.0, close: 1.0, volume: 0.0 });
        bars(&Series::new(stamped.into_iter().collect(), Default::default()).unwrap()).index_of_day(at(day))
    };
    for stamps in [["2020-02-01", "2020-03-01", "2020-04-01"], ["2020-02-28", "2020-03-31", "2020-04-30"]] {
        assert_eq!(["2020-03-02", "2020-03-31"].map(|day| found(stamps, day)), [1, 1], "{stamps:?}");
    }
    for stamps in [["2020-02-24", "2020-03-02", "2020-03-09"], ["2020-02-28", "2020-03-06", "2020-03-13"]] {
        assert_eq!(["2020-03-02", "2020-03-06"].map(|day| found(stamps, day)), [1, 1], "{stamps:?}");
    }
    assert_eq!(found(["2020-03-05", "2020-03-06", "2020-03-09"], "2020-03-07"), 2);
}

#[test]
fn one_bar_a_flat_series_and_negative_prices_stay_inside_the_pane() {
    let negative = coarse_walk(2, 50).into_iter().map(|bar| bar.map(|price| price - 1000.0)).collect();
    for prices in [vec![[5.0, 6.0, 4.0, 5.5]], vec![[0.0; 4]; 30], vec![[7.0; 4]; 3000], negative] {
        with_scene(prices, "log=on&segments=on&change_points=on", |scene| {
            let frame = Frame::new(scene, Viewport::all(scene.bars.count()), SIZE);
            let prices = frame.visible_bars.iter().flat_map(|visible_bar| {
                [visible_bar.bar.low, visible_bar.bar.high].map(|price| (visible_bar.x, frame.price.scale.pixel(price)))
            });
            assert!(prices.clone().count() > 0 && prices.into_iter().all(|point| frame.price.area.contains(point)));
            assert!(frame.price.scale.ticks((0, frame.price.area.bottom), 60).len() >= 3);
            assert!(!svg(SIZE, |painter| paint(painter, scene, &frame)).contains("NaN"));
        });
    }
}

#[test]
fn a_doji_is_a_visible_line_wider_than_its_wick() {
    let drawn = with_scene(vec![[5.0, 6.0, 4.0, 5.0]; 2], "volume=off", |scene| {
        svg(SIZE, |painter| paint(painter, scene, &Frame::new(scene, Viewport::all(2), SIZE)))
    });
    assert_eq!(drawn.matches(r##"width="80" height="2" opacity="1" fill="#123456""##).count(), 2);
}

#[test]
fn price_ticks_are_round_on_linear_and_log_scales() {
    let ticks = |range, is_log| -> Vec<String> {
        Scale::new(range, (300, 0), is_log)
            .ticks((0, 300), 40)
            .iter()
            .map(|(value, decimals)| format!("{value:.decimals$}"))
            .collect()
    };
    assert_eq!(ticks((-3.0, 7.5), false), ["-2", "0", "2", "4", "6"]);
    assert_eq!(ticks((0.000_009_05, 0.000_009_35), false)[1], "0.00000910");
    assert_eq!(ticks((120.0, 180.0), true), ["120", "130", "140", "150", "160", "170", "180"]);
    let wide = ticks((0.05, 650_000.0), true);
    assert!(wide.len() >= 5 && wide.iter().all(|tick| tick.trim_matches(['0', '.']).len() == 1), "{wide:?}");
}

#[test]
fn time_ticks_fall_on_natural_boundaries() {
    // From 2023-12-29 00:00, a Friday.
    let labels = |step: f64, count: i32| {
        let bars: Vec<_> =
            (0..count).map(|index| (index * 600 / count, 19_720.0 * DAY + f64::from(index) * step)).collect();
        time_ticks(&bars, 60).into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(labels(SECOND, 80), "00:00:15, 00:00:30, 00:00:45, 29 Dec 2023, 00:01, 00:01:15");
    assert_eq!(labels(HOUR, 100), "12:00, 30 Dec, 12:00, 31 Dec, 12:00, 2024, 12:00, 2 Jan");
    assert_eq!(labels(DAY, 150), "Feb 2024, Mar, Apr, May");
    assert_eq!(labels(8.0 * WEEK, 400), "2030, 2040, 2050, 2060, 2070, 2080");
    assert_eq!(labels(DAY, 1), "29 Dec 2023");
}

#[test]
fn zooming_keeps_the_bar_under_the_pointer_and_panning_stops_at_the_ends() {
    let viewport = Viewport { first: 400.0, span: 200.0 };
    assert_eq!(viewport.zoomed(0.5, 0.25, 1000), Viewport { first: 425.0, span: 100.0 });
    assert_eq!(viewport.zoomed(1e9, 0.5, 1000).visible(1000), 0..1000);
    assert_eq!(
        (viewport.panned(1e9, 1000).visible(1000), viewport.panned(-1e9, 1000).visible(1000)),
        (900..1000, 0..100)
    );
}

#[test]
fn a_press_is_a_click_a_drag_pans_and_two_fingers_zoom() {
    with_scene(coarse_walk(1, 1000), "", |scene| {
        let viewport = Viewport { first: 400.0, span: 200.0 };
        let (frame, mut gestures) = (Frame::new(scene, viewport, SIZE), Gestures::default());
        gestures.down(1, (500, 100), false, &frame, viewport);
        assert_eq!(gestures.moved(1, (503, 100), &frame, viewport), viewport);
        assert_eq!(gestures.up(1, &frame), frame.bar_at((500, 100)).map(Finish::Click));

        gestures.down(1, (500, 100), false, &frame, viewport);
        assert!(gestures.moved(1, (600, 100), &frame, viewport).first < 390.0);
        gestures.down(2, (700, 100), false, &frame, viewport);
        assert_eq!(gestures.moved(2, (800, 100), &frame, viewport).span, 100.0);
        assert_eq!([gestures.up(1, &frame), gestures.up(2, &frame)], [None; 2]);
    });
}

#[test]
fn the_names_of_classic_patterns_never_overlap_and_thin_out_with_the_zoom() {
    let prices = coarse_walk(3, 3000);
    let (signals, places) = block_on(analyse(daily(prices.clone())).named_bars(&params(&Settings::default())));
    with_scene(prices, "", |scene| {
        let scene = Scene { names: (&signals, &places), ..*scene };
        let named_share = |span: f64| {
            let frames =
                (0..20).map(|step| Frame::new(&scene, Viewport { first: f64::from(step) * 100.0, span }, SIZE));
            let count = |frame: Frame| {
                let labels = overlays::names::labels(&scene, &frame);
                assert!(labels.windows(2).all(|pair| pair[0].area.right < pair[1].area.left));
                assert!(labels.iter().all(|label| *label.signal == signals[usize::from(places[label.bar])]));
                labels.len()
            };
            frames.map(count).sum::<usize>() as f64 / span
        };
        let [near, middle, far] = [20.0, 60.0, 200.0].map(named_share);
        assert!(near > middle && middle > far && far > 0.0, "{near} {middle} {far}");
    });
}
