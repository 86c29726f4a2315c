//! A plotters backend for a canvas. Unlike the stock one it works in device pixels, and tells the canvas a colour or
//! font only when it changes.

use std::convert::Infallible;

use gloo::utils::window;
use plotters::prelude::IntoDrawingArea;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, MouseEvent};

use crate::chart::painter::{LINE_HEIGHT, Painter, Point, Size};

type Drawn = Result<(), DrawingErrorKind<Infallible>>;
type Paint = ((u8, u8, u8), f64);

pub fn size_of(element: &Element) -> Size {
    let ratio = window().device_pixel_ratio();
    let [width, height] =
        [element.client_width(), element.client_height()].map(|length| (f64::from(length) * ratio).round() as i32);
    Size { width, height, ratio }
}

/// Where on an element an event happened, in device pixels.
pub fn point_of(event: &MouseEvent, element: &Element) -> Point {
    let (bounds, ratio) = (element.get_bounding_client_rect(), window().device_pixel_ratio());
    (
        ((f64::from(event.client_x()) - bounds.left()) * ratio) as i32,
        ((f64::from(event.client_y()) - bounds.top()) * ratio) as i32,
    )
}

/// Clears the canvas, at this size, and draws on it.
pub fn draw_on(canvas: &HtmlCanvasElement, size: Size, draw: impl FnOnce(&dyn Painter)) {
    let pixels = (size.width.max(1) as u32, size.height.max(1) as u32);
    if (canvas.width(), canvas.height()) != pixels {
        canvas.set_width(pixels.0);
        canvas.set_height(pixels.1);
        // A canvas that is stretched by a fraction of a pixel blurs.
        let style = format!(
            "width: {}px; height: {}px",
            f64::from(size.width) / size.ratio,
            f64::from(size.height) / size.ratio
        );
        canvas.set_attribute("style", &style).ok();
    }
    let Ok(Some(context)) = canvas.get_context("2d") else { return };
    let context: CanvasRenderingContext2d = context.unchecked_into();
    context.clear_rect(0.0, 0.0, size.width.into(), size.height.into());
    context.set_text_baseline("middle");
    context.set_line_join("bevel");
    draw(&Backend { context, pixels, fill: None, stroke: None, font: (0.0, "") }.into_drawing_area());
}

struct Backend {
    context: CanvasRenderingContext2d,
    pixels: (u32, u32),
    fill: Option<Paint>,
    stroke: Option<Paint>,
    font: (f64, &'static str),
}

/// The colour as CSS, unless it is the one already in use.
fn change(current: &mut Option<Paint>, BackendColor { rgb, alpha }: BackendColor) -> Option<String> {
    (current.replace((rgb, alpha)) != Some((rgb, alpha)))
        .then(|| format!("#{:02x}{:02x}{:02x}{:02x}", rgb.0, rgb.1, rgb.2, (alpha * 255.0) as u8))
}

impl Backend {
    fn fill_with(&mut self, colour: BackendColor) -> &CanvasRenderingContext2d {
        if let Some(css) = change(&mut self.fill, colour) {
            self.context.set_fill_style_str(&css);
        }
        &self.context
    }

    fn finish_path(&mut self, style: &impl BackendStyle, is_filled: bool) -> Drawn {
        if is_filled {
            self.fill_with(style.color()).fill();
            return Ok(());
        }
        if let Some(css) = change(&mut self.stroke, style.color()) {
            self.context.set_stroke_style_str(&css);
        }
        self.context.set_line_width(style.stroke_width().into());
        self.context.stroke();
        Ok(())
    }

    /// Through the middles of the pixels.
    fn trace(&self, points: impl IntoIterator<Item = BackendCoord>) {
        self.context.begin_path();
        points.into_iter().for_each(|(x, y)| self.context.line_to(f64::from(x) + 0.5, f64::from(y) + 0.5));
    }
}

impl DrawingBackend for Backend {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.pixels
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        if !fill {
            return self.draw_path([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], style);
        }
        self.fill_with(style.color()).fill_rect(left.into(), top.into(), (right - left).into(), (bottom - top).into());
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.trace(path);
        self.finish_path(style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, style: &S) -> Drawn {
        self.trace(corners);
        self.finish_path(style, true)
    }

    fn draw_circle<S: BackendStyle>(&mut self, (x, y): BackendCoord, radius: u32, style: &S, fill: bool) -> Drawn {
        self.context.begin_path();
        self.context.arc(f64::from(x) + 0.5, f64::from(y) + 0.5, radius.into(), 0.0, std::f64::consts::TAU).ok();
        self.finish_path(style, fill)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Drawn {
        let align = match style.anchor().h_pos {
            HPos::Left => "left",
            HPos::Center => "center",
            HPos::Right => "right",
        };
        let (size, old_align) = std::mem::replace(&mut self.font, (style.size(), align));
        if size != style.size() {
            self.context.set_font(&format!("{}px {}", style.size() / LINE_HEIGHT, style.family().as_str()));
        }
        if old_align != align {
            self.context.set_text_align(align);
        }
        self.fill_with(style.color()).fill_text(text, x.into(), y.into()).ok();
        Ok(())
    }
}
