//! The chart's geometry, with no browser.

use std::rc::Rc;

use wickwise::chart::bars::{Bars, Column, Facts};
use wickwise::chart::frame::Frame;
use wickwise::chart::gestures::{Finish, Gestures};
use wickwise::chart::overlays::{self, Hit};
use wickwise::chart::paint::paint;
use wickwise::chart::painter::{Palette, Size, svg};
use wickwise::chart::scale::{Scale, extent};
use wickwise::chart::scene::Scene;
use wickwise::chart::time_ticks::time_ticks;
use wickwise::chart::viewport::Viewport;
use wickwise::patterns::letters;
use wickwise::series::time::{DAY, HOUR, SECOND, WEEK};
use wickwise::series::{Direction, Series, pyramid};
use wickwise::settings::View;

use crate::support::{coarse_walk, daily};

const SIZE: Size = Size { width: 1600, height: 800, ratio: 2.0 };

fn bars(series: &Series) -> Bars {
    let levels = std::iter::once((**series).clone()).chain(pyramid::levels(series));
    let levels = levels.map(|level| level.map(|column| Rc::new(column.clone()) as Rc<dyn Column>)).collect();
    Bars {
        levels,
        letters: letters::letters(series),
        moves: wickwise::series::Breaks::default().moves(&series.close, 1),
        facts: Facts::of(series),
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
        calls: &[],
        lines: &[],
        news: &[],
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
        assert_eq!([4, 5, 6].map(|bar| overlays::hit(&scene, bar)), [None, Some(Hit::Call { bar: 5 }), None]);
    });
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
    assert_eq!(labels(SECOND, 80), "00:00:15, 00:00:30, 00:00:45, 00:01, 00:01:15");
    assert_eq!(labels(HOUR, 100), "12:00, 30 Dec, 12:00, 31 Dec, 12:00, 2024, 12:00, 2 Jan");
    assert_eq!(labels(DAY, 150), "2024, Feb, Mar, Apr, May");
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
