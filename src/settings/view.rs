//! The settings that change what is shown and no result.

use super::Domain::{Switch, Whole};
use super::{choices, declare};

/// Passes the list of tabs to another macro. Each line gives the variant of [`Tab`], its name in a link, its label, and
/// the file of `ui/tabs/` that draws it.
macro_rules! for_all_tabs {
    ($use_list:ident) => {
        $use_list! {
            Patterns = "patterns", "Patterns", patterns;
            Compare = "compare", "Compare", compare;
            Forecast = "forecast", "Forecast", forecast;
            Classic = "classic", "Classic", classic;
            News = "news", "News", news;
            Experts = "experts", "Experts", experts;
            Symbols = "symbols", "Symbols", symbols;
        }
    };
}
#[cfg(feature = "page")]
pub(crate) use for_all_tabs;

macro_rules! declare_tabs {
    ($($tab:ident = $name:literal, $label:literal, $view:ident;)*) => {
        choices! { Tab { $($tab = $name, $label;)* } }
    };
}
for_all_tabs!(declare_tabs);

choices! {
    /// The indicator in the pane under the prices.
    Oscillator {
        None = "none", "None";
        Rsi = "rsi", "RSI";
        RateOfChange = "roc", "Rate of change";
        Macd = "macd", "MACD";
    }
}

declare! {
    View, ViewSetting {
        Tab, tab: Tab = Tab::Patterns, Tab::DOMAIN, "Tab", "The open tab.";
        Together, together: bool = false, Switch, "Mine all symbols together", "One pattern table over every open symbol, in the Symbols tab.";
        Log, log: bool = false, Switch, "Log", "A logarithmic price scale. It needs positive prices.";
        Volume, volume: bool = true, Switch, "Volume", "A pane with each bar's volume.";
        Letters, letters: bool = true, Switch, "Letters", "Each candle's letter, where there is room for it.";
        ChangePoints, change_points: bool = false, Switch, "Change points", "The bars at which the close changes direction.";
        Segments, segments: bool = false, Switch, "Segments", "The runs between change points, each with the trend that followed.";
        TestPart, test_part: bool = true, Switch, "Test part", "Shades the bars that were not mined.";
        Calls, calls: bool = false, Switch, "Calls", "The chosen forecaster's hits and misses. Always on in the Forecast tab.";
        News, news: bool = true, Switch, "News", "A mark for each bar that has headlines, by their vote.";
        Ema, ema: bool = false, Switch, "EMA", "Exponential moving average of the close.";
        EmaBars, ema_bars: u32 = 9, Whole { min: 2, max: 1000 }, "EMA period", "Bars in the EMA.";
        Sma, sma: bool = false, Switch, "SMA", "Simple moving average of the close.";
        SmaBars, sma_bars: u32 = 50, Whole { min: 2, max: 1000 }, "SMA period", "Bars in the SMA.";
        Bollinger, bollinger: bool = false, Switch, "Bollinger bands", "An SMA with two standard deviations on each side.";
        BollingerBars, bollinger_bars: u32 = 20, Whole { min: 2, max: 1000 }, "Bollinger period", "Bars in the Bollinger bands.";
        Oscillator, oscillator: Oscillator = Oscillator::None, Oscillator::DOMAIN, "Pane", "The indicator under the prices.";
        RsiBars, rsi_bars: u32 = 14, Whole { min: 2, max: 1000 }, "RSI period", "Bars in the RSI.";
        RocBars, roc_bars: u32 = 10, Whole { min: 1, max: 1000 }, "Rate of change period", "Bars in the rate of change.";
        MacdFast, macd_fast: u32 = 12, Whole { min: 2, max: 1000 }, "MACD fast", "Bars in MACD's fast EMA.";
        MacdSlow, macd_slow: u32 = 26, Whole { min: 2, max: 1000 }, "MACD slow", "Bars in MACD's slow EMA.";
        MacdSignal, macd_signal: u32 = 9, Whole { min: 1, max: 1000 }, "MACD signal", "Bars in MACD's signal line.";
    }
}
