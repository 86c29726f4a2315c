//! How a view knows that it is drawn for the HTML report: all at once, and with its plots as SVG.

use crate::chart::painter::Palette;

/// In the context of every view in the report.
#[derive(Clone, PartialEq)]
pub struct Printing(pub Palette);
