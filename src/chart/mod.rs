//! The candlestick chart and the small plots. Geometry is pure functions of a viewport; painting works in whole
//! device pixels on any plotters backend.

mod axes;
pub mod bars;
mod candle;
pub mod crosshair;
pub mod frame;
pub mod gestures;
mod lines;
pub mod overlays;
pub mod paint;
pub mod painter;
pub mod plot;
pub mod rival_calls;
pub mod scale;
pub mod scene;
pub mod time_ticks;
pub mod viewport;
