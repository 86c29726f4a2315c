//! A candle as a plotters element. The stock one blurs at high pixel ratios and draws a doji as nothing.

use plotters::element::{Drawable, PointCollection};
use plotters::prelude::{Color, DrawingBackend};
use plotters_backend::DrawingErrorKind;

use super::painter::{Colour, Point, Size};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Widths {
    pub wick: i32,
    /// Of the same parity as the wick, so that the wick is centred.
    pub body: i32,
}

impl Widths {
    pub fn new(pixels_per_bar: f64, size: Size) -> Self {
        let wick = size.hairline().min(pixels_per_bar as i32).max(1);
        let body = ((pixels_per_bar * 0.76) as i32).clamp(wick, size.px(40.0));
        Self { wick, body: body - (body - wick) % 2 }
    }
}

pub struct Candle {
    /// The wick's left edge at the high, the body's top, its bottom and the low.
    pub points: [Point; 4],
    pub widths: Widths,
    pub colour: Colour,
    /// Rising candles are hollow, so that colour is not needed to tell them.
    pub is_hollow: bool,
}

impl<'a> PointCollection<'a, Point> for &'a Candle {
    type Point = &'a Point;
    type IntoIter = &'a [Point];

    fn point_iter(self) -> &'a [Point] {
        &self.points
    }
}

impl<B: DrawingBackend> Drawable<B> for Candle {
    fn draw<I: Iterator<Item = Point>>(
        &self,
        mut points: I,
        backend: &mut B,
        _: (u32, u32),
    ) -> Result<(), DrawingErrorKind<B::ErrorType>> {
        let [(x, high), (_, top), (_, bottom), (_, low)] = std::array::from_fn(|_| points.next().unwrap_or_default());
        let Widths { wick, body } = self.widths;
        let (left, bottom, low) = (x - (body - wick) / 2, bottom + wick, low + wick);
        let mut fill = |left: i32, width: i32, top: i32, bottom: i32| {
            if bottom > top {
                backend.draw_rect((left, top), (left + width, bottom), &self.colour.filled(), true)
            } else {
                Ok(())
            }
        };
        if body == wick {
            return fill(x, wick, high, low);
        }
        fill(x, wick, high, top)?;
        fill(x, wick, bottom, low)?;
        if !self.is_hollow || body <= 2 * wick || bottom - top <= 2 * wick {
            return fill(left, body, top, bottom);
        }
        fill(left, body, top, top + wick)?;
        fill(left, body, bottom - wick, bottom)?;
        fill(left, wick, top, bottom)?;
        fill(left + body - wick, wick, top, bottom)
    }
}
