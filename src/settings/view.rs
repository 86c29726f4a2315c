//! The settings that change what is shown and no result.

use super::Domain::{Number, Switch, Whole};
use super::{Control, Domain, Spelled, Text, choices, declare};

/// In bytes.
const LONGEST_PLOTS: usize = 1000;

/// Passes the list of the tabs' views to another macro. Each line gives the variant of [`Tab`], its name in a link, the
/// label of its tab and its own, and the file of `ui/tabs/` that draws it. The views of one tab stand together.
macro_rules! for_all_tabs {
    ($use_list:ident) => {
        $use_list! {
            Patterns = "patterns", "Patterns" / "Mined", patterns;
            Classic = "classic", "Patterns" / "Classic", classic;
            LookAlikes = "lookalikes", "Patterns" / "Look-alikes", look_alikes;
            Working = "working", "Patterns" / "Working", working;
            Compare = "compare", "Compare" / "Compare", compare;
            Setups = "setups", "Setups" / "Setups", setups;
            Forecast = "forecast", "Forecast" / "All forecasters", forecast;
            News = "news", "Forecast" / "News", news;
            Experts = "experts", "Forecast" / "Experts", experts;
            Symbols = "symbols", "Market" / "Today", today;
            Study = "study", "Market" / "Study", study;
        }
    };
}
#[cfg(feature = "page")]
pub(crate) use for_all_tabs;

macro_rules! declare_tabs {
    ($($tab:ident = $name:literal, $group:literal / $label:literal, $view:ident;)*) => {
        choices! { Tab { $($tab = $name, $label;)* } }

        impl Tab {
            /// The label of the tab that this view is part of.
            pub fn group(self) -> &'static str {
                match self {
                    $(Self::$tab => $group,)*
                }
            }
        }
    };
}
for_all_tabs!(declare_tabs);

impl Tab {
    /// Whether the view is about forecasters, and not about patterns.
    pub fn is_of_forecasters(self) -> bool {
        self.group() == Self::Forecast.group()
    }
}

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
        AllSymbols, all_symbols: bool = false, Switch, "All symbols", "Patterns, Compare and Setups answer over every open symbol.";
        ChartHeight, chart_height: f64 = 54.0, Number { min: 20.0, max: 85.0, step: 0.1 }, "Chart height", "The chart's part of the page's height, in percent.";
        Together, together: bool = false, Switch, "Mine all symbols together", "One pattern table over every open symbol, in the Market tab.";
        Log, log: bool = false, Switch, "Log", "A logarithmic price scale. It needs positive prices.";
        Volume, volume: bool = true, Switch, "Volume", "A pane with each bar's volume.";
        Letters, letters: bool = true, Switch, "Letters", "Each candle's letter, where there is room for it.";
        ChangePoints, change_points: bool = false, Switch, "Turns (change points)", "The bars at which the close changes direction.";
        Segments, segments: bool = false, Switch, "Runs (segments)", "An outline around the candles from one turn to the next.";
        Ribbons, ribbons: bool = true, Switch, "Ribbons", "What PACC and weighted PACC call at each close, and whether it came true.";
        TestPart, test_part: bool = true, Switch, "Test part", "Shades the bars that were not mined, and marks the others as hindsight.";
        Calls, calls: bool = false, Switch, "Calls", "The chosen forecaster's hits and misses. Always on in the Forecast tab.";
        News, news: bool = true, Switch, "News", "A mark for each bar that has headlines, by their vote.";
        Ratings, ratings: bool = true, Switch, "Ratings", "A mark for each bar that has analysts' ratings, by the side that most take.";
        Names, names: bool = true, Switch, "Classic patterns", "The names of classic patterns, the rarer ones first where there is no room for all.";
        Range, range: bool = true, Switch, "Likely range", "Where the next closes lie four times in five, to the right of the last candle.";
        Plots, plots: Text<LONGEST_PLOTS> = Text::default(), Domain::Text { most: LONGEST_PLOTS }, "Indicators", "Series of the setup language, with semicolons between them.";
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

impl View {
    /// Every indicator as a series of the setup language: those that have switches of their own, and then `plots`.
    pub fn plotted(&self) -> Vec<String> {
        let switched = [
            (self.ema, format!("ema(close, {})", self.ema_bars)),
            (self.sma, format!("sma(close, {})", self.sma_bars)),
            (self.bollinger, format!("bollinger({})", self.bollinger_bars)),
            (self.oscillator == Oscillator::Rsi, format!("rsi(close, {})", self.rsi_bars)),
            (self.oscillator == Oscillator::RateOfChange, format!("roc(close, {})", self.roc_bars)),
            (
                self.oscillator == Oscillator::Macd,
                format!("macd({}, {}, {})", self.macd_fast, self.macd_slow, self.macd_signal),
            ),
        ];
        let listed = self.plots.split(';').map(str::trim).filter(|text| !text.is_empty()).map(String::from);
        switched.into_iter().filter_map(|(is_on, text)| is_on.then_some(text)).chain(listed).collect()
    }

    /// The values under which just these are plotted.
    pub fn plotting(texts: &[String]) -> Vec<(Control, String)> {
        let switches =
            [ViewSetting::Ema, ViewSetting::Sma, ViewSetting::Bollinger].map(|switch| (switch, false.spell()));
        let others = [(ViewSetting::Oscillator, Oscillator::None.spell()), (ViewSetting::Plots, texts.join(";"))];
        switches.into_iter().chain(others).map(|(setting, value)| (setting.into(), value)).collect()
    }
}
