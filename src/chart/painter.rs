//! The few shapes that charts are made of, drawn through plotters so that screen, PNG and SVG share the same code.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{Pos, VPos};

pub use plotters::style::RGBAColor as Colour;
pub use plotters::style::text_anchor::HPos as Align;

use super::candle::Candle;
use crate::series::Direction;

pub type Point = (i32, i32);

/// In CSS pixels.
pub const FONT_SIZE: f64 = 11.0;
/// Plotters' text sizes are line heights, this many times the font's size.
pub const LINE_HEIGHT: f64 = 1.24;
pub const FONT_FAMILY: &str = "system-ui, sans-serif";

/// A rectangle of device pixels; `right` and `bottom` lie outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn contains(self, (x, y): Point) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    /// The same rows, between two other columns.
    pub fn between(self, left: i32, right: i32) -> Self {
        Self { left, right, ..self }
    }

    /// The same columns, for `height` rows from `top`.
    pub fn rows(self, top: i32, height: i32) -> Self {
        Self { top, bottom: top + height, ..self }
    }
}

/// A surface in device pixels, and how many of them make a CSS pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
    pub ratio: f64,
}

impl Size {
    pub fn area(self) -> Area {
        Area { left: 0, top: 0, right: self.width, bottom: self.height }
    }

    /// CSS pixels as whole device pixels.
    pub fn px(self, length: f64) -> i32 {
        (length * self.ratio).round() as i32
    }

    /// The width of a thin, sharp line.
    pub fn hairline(self) -> i32 {
        (self.ratio.floor() as i32).max(1)
    }

    /// A generous estimate of a label's width. Measuring it would make the geometry depend on a browser.
    pub fn text_width(self, text: &str) -> i32 {
        self.px(text.chars().count() as f64 * FONT_SIZE * 0.62)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Palette {
    pub background: Colour,
    pub text: Colour,
    pub muted: Colour,
    pub grid: Colour,
    pub accent: Colour,
    pub up: Colour,
    pub down: Colour,
    pub lines: [Colour; 2],
}

impl Palette {
    /// Reads each colour as `#rrggbb` by its name in the style sheet.
    pub fn read(value: impl Fn(&str) -> String) -> Self {
        let colour = |name: &str| {
            let [_, red, green, blue] =
                u32::from_str_radix(value(name).trim().trim_start_matches('#'), 16).unwrap_or(0).to_be_bytes();
            RGBAColor(red, green, blue, 1.0)
        };
        let [background, text, muted, grid, accent, up, down, first, second] =
            ["--surface", "--text", "--muted", "--grid", "--accent", "--up", "--down", "--line-1", "--line-2"]
                .map(colour);
        Self { background, text, muted, grid, accent, up, down, lines: [first, second] }
    }

    pub fn of_direction(&self, direction: Direction) -> Colour {
        direction.pick([self.down, self.muted, self.up])
    }
}

pub fn faded(colour: Colour, opacity: f64) -> Colour {
    // In steps, so that neighbouring shapes usually share a colour and the canvas need not be told a new one.
    RGBAColor(colour.0, colour.1, colour.2, (opacity.clamp(0.0, 1.0) * 50.0).round() / 50.0)
}

/// Our backends cannot fail, so nothing here returns an error.
pub trait Painter {
    fn fill(&self, area: Area, colour: Colour);
    fn line(&self, points: Vec<Point>, colour: Colour, width: i32);
    fn polygon(&self, points: Vec<Point>, colour: Colour);
    /// Filled if `stroke` is 0.
    fn circle(&self, centre: Point, radius: i32, colour: Colour, stroke: i32);
    fn text(&self, text: &str, at: Point, align: Align, colour: Colour, ratio: f64);
    fn candle(&self, candle: &Candle);
    /// Draws on the part under the first `rows` rows, as if it were the whole.
    fn below(&self, rows: i32, draw: &dyn Fn(&dyn Painter));

    fn outline(&self, area: Area, colour: Colour, width: i32) {
        let sides = area.rows(area.top + width, area.height() - 2 * width);
        self.fill(area.rows(area.top, width), colour);
        self.fill(area.rows(area.bottom - width, width), colour);
        self.fill(sides.between(area.left, area.left + width), colour);
        self.fill(sides.between(area.right - width, area.right), colour);
    }

    /// Points in the direction. Filled if `stroke` is 0.
    fn triangle(&self, (x, y): Point, radius: i32, direction: Direction, colour: Colour, stroke: i32) {
        let rise = radius * i32::from(direction.sign());
        let corners = vec![(x, y - rise), (x + radius, y + rise), (x - radius, y + rise), (x, y - rise)];
        if stroke == 0 { self.polygon(corners, colour) } else { self.line(corners, colour, stroke) }
    }
}

impl<B: DrawingBackend> Painter for DrawingArea<B, Shift> {
    fn fill(&self, area: Area, colour: Colour) {
        if area.width() > 0 && area.height() > 0 {
            self.draw(&Rectangle::new([(area.left, area.top), (area.right, area.bottom)], colour.filled())).ok();
        }
    }

    fn line(&self, points: Vec<Point>, colour: Colour, width: i32) {
        self.draw(&PathElement::new(points, colour.stroke_width(width as u32))).ok();
    }

    fn polygon(&self, points: Vec<Point>, colour: Colour) {
        self.draw(&Polygon::new(points, colour)).ok();
    }

    fn circle(&self, centre: Point, radius: i32, colour: Colour, stroke: i32) {
        self.draw(&Circle::new(
            centre,
            radius,
            if stroke == 0 { colour.filled() } else { colour.stroke_width(stroke as u32) },
        ))
        .ok();
    }

    fn text(&self, text: &str, at: Point, align: Align, colour: Colour, ratio: f64) {
        let font = FontDesc::new(FontFamily::Name(FONT_FAMILY), FONT_SIZE * LINE_HEIGHT * ratio, FontStyle::Normal);
        self.draw_text(text, &font.color(&colour).pos(Pos::new(align, VPos::Center)), at).ok();
    }

    fn candle(&self, candle: &Candle) {
        self.draw(candle).ok();
    }

    fn below(&self, rows: i32, draw: &dyn Fn(&dyn Painter)) {
        draw(&self.margin(rows, 0, 0, 0));
    }
}

/// An SVG document of whatever `draw` draws.
pub fn svg(size: Size, draw: impl FnOnce(&dyn Painter)) -> String {
    let mut text = String::new();
    draw(&SVGBackend::with_string(&mut text, (size.width as u32, size.height as u32)).into_drawing_area());
    text
}
