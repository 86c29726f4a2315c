//! The chart as a picture, from the code that draws it on screen.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::HtmlCanvasElement;

use super::picture::Picture;
use super::readout;
use crate::app::State;
use crate::chart::frame::Frame;
use crate::chart::paint::paint;
use crate::chart::painter::{self, Align, Painter, Palette, Size};
use crate::chart::viewport::Viewport;
use crate::ui::browser;
use crate::ui::canvas::draw_on;
use crate::words::shortened;

/// In CSS pixels.
const HEADING_HEIGHT: f64 = 36.0;

/// The chart as it is on screen, under a line that says what it shows and the figures of its last bar.
fn paint_titled(painter: &dyn Painter, picture: &Picture, viewport: Viewport, size: Size) {
    let (scene, heading) = (picture.scene(), size.px(HEADING_HEIGHT));
    painter.fill(size.area(), scene.palette.background);
    let chart = Size { height: size.height - heading, ..size };
    painter.below(heading, &|painter| paint(painter, &scene, &Frame::new(&scene, viewport, chart)));

    let title = std::iter::once(shortened(&picture.shown.name, 40))
        .chain(scene.highlight.map(|highlight| highlight.name.into()))
        .chain(scene.lines.iter().map(|lines| lines.label.clone()));
    let readout = readout::line(scene.bars, viewport.last_visible(scene.bars.count()));
    for (text, y, colour) in
        [(title.collect::<Vec<_>>().join(" · "), 11.0, scene.palette.text), (readout, 26.0, scene.palette.muted)]
    {
        painter.text(&text, (size.px(8.0), size.px(y)), Align::Left, colour, size.ratio);
    }
}

/// With room for the heading.
fn taller(size: Size) -> Size {
    Size { height: size.height + size.px(HEADING_HEIGHT), ..size }
}

pub fn save_png(picture: &Picture, viewport: Viewport, size: Size) {
    let Ok(canvas) = document().create_element("canvas").map(JsCast::unchecked_into::<HtmlCanvasElement>) else {
        return;
    };
    let size = taller(size);
    draw_on(&canvas, size, |painter| paint_titled(painter, picture, viewport, size));
    let name = format!("{}-chart.png", picture.shown.name);
    canvas
        .to_blob(Closure::once_into_js(move |blob: web_sys::Blob| browser::download(&name, blob)).unchecked_ref())
        .ok();
}

pub fn save_svg(picture: &Picture, viewport: Viewport, size: Size) {
    let size = taller(size);
    let svg = painter::svg(size, |painter| paint_titled(painter, picture, viewport, size));
    browser::download(
        &format!("{}-chart.svg", picture.shown.name),
        gloo::file::Blob::new_with_options(&*svg, Some("image/svg+xml")),
    );
}

/// The bars that are in view, in other colours.
pub fn as_svg(state: &State, palette: Palette, size: Size) -> Option<String> {
    let (mut picture, visible) = (Picture::of(state)?, state.screen.visible.clone());
    picture.palette = palette;
    let viewport =
        Viewport { first: visible.start as f64, span: visible.len() as f64 + 1.0 }.clamped(state.bar_count());
    Some(painter::svg(size, |painter| paint_titled(painter, &picture, viewport, size)))
}
