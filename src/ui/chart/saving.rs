//! The chart as a picture, from the code that draws it on screen.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::HtmlCanvasElement;

use super::picture::Picture;
use crate::app::State;
use crate::chart::frame::Frame;
use crate::chart::paint::paint;
use crate::chart::painter::{self, Align, Painter, Palette, Size};
use crate::chart::viewport::Viewport;
use crate::ui::browser;
use crate::ui::canvas::draw_on;

/// The chart as it is on screen, with the symbol where the readout would be.
fn paint_titled(painter: &dyn Painter, picture: &Picture, viewport: Viewport, size: Size) {
    let scene = picture.scene();
    paint(painter, &scene, &Frame::new(&scene, viewport, size));
    let title =
        std::iter::once(picture.shown.name.clone()).chain(scene.lines.iter().map(|lines| lines.indicator.label()));
    painter.text(
        &title.collect::<Vec<_>>().join(" · "),
        (size.px(8.0), size.px(13.0)),
        Align::Left,
        scene.palette.text,
        size.ratio,
    );
}

pub fn save_png(picture: &Picture, viewport: Viewport, size: Size) {
    let Ok(canvas) = document().create_element("canvas").map(JsCast::unchecked_into::<HtmlCanvasElement>) else {
        return;
    };
    draw_on(&canvas, size, |painter| paint_titled(painter, picture, viewport, size));
    let name = format!("{}-chart.png", picture.shown.name);
    canvas
        .to_blob(Closure::once_into_js(move |blob: web_sys::Blob| browser::download(&name, blob)).unchecked_ref())
        .ok();
}

pub fn save_svg(picture: &Picture, viewport: Viewport, size: Size) {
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
