//! The 61 classic patterns: TA-Lib's function for each, its name, a drawing and its rule.

use ta_lib::{Core, OutRange, RetCode};

use super::Kind::{self, Continuation, Indecision, Reversal};
use super::Sides::{self, Bearish, Both, Bullish, Confirmable, Neutral};
use crate::series::Columns;

pub struct Classic {
    pub id: &'static str,
    pub name: &'static str,
    pub kind: Kind,
    pub sides: Sides,
    /// Each candle's open, high, low and close as digits. A pattern with two sides is drawn bullish.
    pub drawing: &'static str,
    pub rule: &'static str,
    /// Each makes its own `Core`, so that the compiler sees TA-Lib's settings as constants.
    pub find: fn(&Columns, &mut [i32]) -> Result<OutRange, RetCode>,
}

/// A number after the function is TA-Lib's default for how far a candle must penetrate another.
macro_rules! catalogue {
    ($($id:literal $function:ident $(($penetration:literal))?, $name:literal, $kind:ident, $sides:ident, $drawing:literal, $rule:literal;)*) => {
        /// Apart from [`CATALOGUE`], so that the page can name a pattern without linking TA-Lib's functions.
        pub static IDS: [&str; PATTERNS] = [$($id,)*];

        pub static CATALOGUE: [Classic; PATTERNS] = [$(Classic {
            id: $id,
            name: $name,
            kind: $kind,
            sides: $sides,
            drawing: $drawing,
            rule: $rule,
            find: |bars, out| Core::new().$function(0, bars.len() - 1, &bars.open, &bars.high, &bars.low, &bars.close, $($penetration,)? out)},)*];
    };
}

pub const PATTERNS: usize = 61;

// Released links name a pattern by its place here, so the order must not change.
catalogue! {
    "CDLABANDONEDBABY" cdlabandonedbaby(0.3), "Abandoned baby", Reversal, Both, "9944 1201 3838",
        "A doji stands wholly apart, wicks included, between a long candle and one that drives back into it.";
    "CDLADVANCEBLOCK" cdladvanceblock, "Advance block", Reversal, Bearish, "0404 3736 6967",
        "Three rising candles close ever higher, but with shrinking bodies or growing upper wicks.";
    "CDLBELTHOLD" cdlbelthold, "Belt hold", Reversal, Both, "1917",
        "A long candle opens at one extreme of its range and moves away from it.";
    "CDLBREAKAWAY" cdlbreakaway, "Breakaway", Reversal, Both, "9966 4533 3422 2301 1515",
        "A long candle gaps into three that carry on, and a fifth turns and closes inside the gap.";
    "CDLCLOSINGMARUBOZU" cdlclosingmarubozu, "Closing marubozu", Continuation, Both, "2909",
        "A long candle closes at the very end of its range.";
    "CDLCONCEALBABYSWALL" cdlconcealbabyswall, "Concealing baby swallow", Reversal, Bullish, "9977 7744 3522 6600",
        "After two falling candles without wicks, a third gaps down and a fourth falls across all of it.";
    "CDLCOUNTERATTACK" cdlcounterattack, "Counterattack", Reversal, Both, "9944 0404",
        "Two long candles of opposite colour close at the same price.";
    "CDLDARKCLOUDCOVER" cdldarkcloudcover(0.5), "Dark cloud cover", Reversal, Bearish, "1707 9923",
        "A falling candle opens above a long rising one's high and closes in the lower half of its body.";
    "CDLDOJI" cdldoji, "Doji", Indecision, Neutral, "5735",
        "The open and the close are nearly the same.";
    "CDLDOJISTAR" cdldojistar, "Doji star", Reversal, Both, "9944 2302",
        "A doji gaps away from a long candle, in that candle's direction.";
    "CDLDRAGONFLYDOJI" cdldragonflydoji, "Dragonfly doji", Indecision, Neutral, "8818",
        "A doji opens and closes at its high, above a lower wick.";
    "CDLENGULFING" cdlengulfing, "Engulfing", Reversal, Both, "6734 2918",
        "A body covers the whole of the one before it, which has the opposite colour.";
    "CDLEVENINGDOJISTAR" cdleveningdojistar(0.3), "Evening doji star", Reversal, Bearish, "0505 7967 6612",
        "A doji gaps above a long rising candle, and a falling one closes well into that first body.";
    "CDLEVENINGSTAR" cdleveningstar(0.3), "Evening star", Reversal, Bearish, "0505 7968 6612",
        "A small body gaps above a long rising candle, and a falling one closes well into that first body.";
    "CDLTRISTAR" cdltristar, "Tristar", Reversal, Both, "6846 2402 6846",
        "Three dojis come in a row, and the middle one gaps away from the first.";
    "CDLGRAVESTONEDOJI" cdlgravestonedoji, "Gravestone doji", Indecision, Neutral, "1811",
        "A doji opens and closes at its low, under an upper wick.";
    "CDLHAMMER" cdlhammer, "Hammer", Reversal, Bullish, "6818",
        "A small body with a long lower wick and hardly an upper one sits near the previous low.";
    "CDLHANGINGMAN" cdlhangingman, "Hanging man", Reversal, Bearish, "8816",
        "A small body with a long lower wick and hardly an upper one sits near the previous high.";
    "CDLHARAMI" cdlharami, "Harami", Reversal, Both, "8901 3625",
        "A short body lies inside the long body before it.";
    "CDLHARAMICROSS" cdlharamicross, "Harami cross", Reversal, Both, "8901 4624",
        "A doji lies inside the long body before it.";
    "CDLHIGHWAVE" cdlhighwave, "High wave", Indecision, Neutral, "4905",
        "A short body has very long wicks on both sides.";
    "CDLHIKKAKE" cdlhikkake, "Hikkake", Continuation, Confirmable, "8912 4736 5502",
        "An inside bar breaks out one way; a close beyond its other side within three bars confirms the trap.";
    "CDLHOMINGPIGEON" cdlhomingpigeon, "Homing pigeon", Reversal, Bullish, "8901 6734",
        "A short falling body lies inside a long falling one.";
    "CDLIDENTICAL3CROWS" cdlidentical3crows, "Identical three crows", Reversal, Bearish, "9966 6633 3300",
        "Three falling candles close near their lows, each opening where the last one closed.";
    "CDLINNECK" cdlinneck, "In-neck", Continuation, Bearish, "9934 1505",
        "A rising candle opens below a long falling one's low and closes only just inside its body.";
    "CDLINVERTEDHAMMER" cdlinvertedhammer, "Inverted hammer", Reversal, Bullish, "1813",
        "A small body with a long upper wick and hardly a lower one gaps below the previous body.";
    "CDLKICKING" cdlkicking, "Kicking", Continuation, Both, "4400 5959",
        "Two wickless candles of opposite colour have a gap between them; the second gives the direction.";
    "CDLKICKINGBYLENGTH" cdlkickingbylength, "Kicking by length", Continuation, Both, "3300 4949",
        "Two wickless candles of opposite colour have a gap between them; the longer gives the direction.";
    "CDLLADDERBOTTOM" cdlladderbottom, "Ladder bottom", Reversal, Bullish, "9977 8855 6633 2411 3737",
        "Three falling candles step down, a fourth has an upper wick, and a rising one closes above that wick.";
    "CDLLONGLINE" cdllongline, "Long line", Continuation, Both, "1908",
        "A long body has short wicks.";
    "CDLLONGLEGGEDDOJI" cdllongleggeddoji, "Long-legged doji", Indecision, Neutral, "6906",
        "A doji has at least one long wick.";
    "CDLMARUBOZU" cdlmarubozu, "Marubozu", Continuation, Both, "0909",
        "A long body has next to no wicks.";
    "CDLMATHOLD" cdlmathold(0.5), "Mat hold", Continuation, Bullish, "0505 7766 6644 5533 4949",
        "Three small candles drift back from a gap above a long rising one, and a fifth closes above them all.";
    "CDLMATCHINGLOW" cdlmatchinglow, "Matching low", Reversal, Bullish, "8922 6722",
        "Two falling candles close at the same price.";
    "CDLHIKKAKEMOD" cdlhikkakemod, "Modified hikkake", Reversal, Confirmable, "8901 7822 4736 5513",
        "A hikkake whose inside bar follows another inside bar that closed at its extreme.";
    "CDLMORNINGDOJISTAR" cdlmorningdojistar(0.3), "Morning doji star", Reversal, Bullish, "9944 2302 3837",
        "A doji gaps below a long falling candle, and a rising one closes well into that first body.";
    "CDLMORNINGSTAR" cdlmorningstar(0.3), "Morning star", Reversal, Bullish, "9944 2301 3837",
        "A small body gaps below a long falling candle, and a rising one closes well into that first body.";
    "CDLONNECK" cdlonneck, "On-neck", Continuation, Bearish, "9934 1303",
        "A rising candle opens below a long falling one's low and closes at that low.";
    "CDLPIERCING" cdlpiercing, "Piercing line", Reversal, Bullish, "8922 0706",
        "A long rising candle opens below a long falling one's low and closes in the upper half of its body.";
    "CDLRICKSHAWMAN" cdlrickshawman, "Rickshaw man", Indecision, Neutral, "4804",
        "A doji sits midway between two long wicks.";
    "CDLRISEFALL3METHODS" cdlrisefall3methods, "Rising or falling three methods", Continuation, Both, "0707 6755 5644 4523 3939",
        "Three small candles retreat within a long one's range, and a fifth long one closes beyond it.";
    "CDLSEPARATINGLINES" cdlseparatinglines, "Separating lines", Continuation, Both, "4501 4948",
        "A long candle opens where an opposite one opened, and leaves in the other direction.";
    "CDLSHOOTINGSTAR" cdlshootingstar, "Shooting star", Reversal, Bearish, "3811",
        "A small body with a long upper wick and hardly a lower one gaps above the previous body.";
    "CDLSHORTLINE" cdlshortline, "Short line", Indecision, Neutral, "4736",
        "A short body has short wicks.";
    "CDLGAPSIDESIDEWHITE" cdlgapsidesidewhite, "Side-by-side white lines", Continuation, Both, "0303 5948 5948",
        "Two rising candles of like size and open stand together beyond a gap, which gives the direction.";
    "CDLSPINNINGTOP" cdlspinningtop, "Spinning top", Indecision, Neutral, "4825",
        "A small body has two wicks that are each longer than it.";
    "CDLSTALLEDPATTERN" cdlstalledpattern, "Stalled pattern", Reversal, Bearish, "0404 3737 7978",
        "Two long rising candles are followed by a small one that rides on the second's shoulder.";
    "CDLSTICKSANDWICH" cdlsticksandwich, "Stick sandwich", Reversal, Bullish, "5611 3726 8911",
        "Two falling candles close at the same price, with a rising one above that price between them.";
    "CDLTAKURI" cdltakuri, "Takuri", Reversal, Bullish, "9909",
        "A dragonfly doji has a very long lower wick.";
    "CDLTASUKIGAP" cdltasukigap, "Tasuki gap", Continuation, Both, "0303 6959 7844",
        "After a gap, an opposite candle of like size closes inside the gap without filling it.";
    "CDL3WHITESOLDIERS" cdl3whitesoldiers, "Three advancing white soldiers", Reversal, Bullish, "0404 3636 5959",
        "Three rising candles close ever higher and near their highs, each opening in or near the last body.";
    "CDL3BLACKCROWS" cdl3blackcrows, "Three black crows", Reversal, Bearish, "9955 6633 4400",
        "After a rising candle, three falling ones close near their lows, each opening in the last body.";
    "CDL3INSIDE" cdl3inside, "Three inside up or down", Reversal, Both, "7701 3525 5949",
        "A harami is followed by a close beyond its first candle's open.";
    "CDL3OUTSIDE" cdl3outside, "Three outside up or down", Reversal, Both, "4512 1606 6959",
        "An engulfing pair is followed by a close further in the same direction.";
    "CDL3STARSINSOUTH" cdl3starsinsouth, "Three stars in the south", Reversal, Bullish, "9905 7724 5533",
        "Three falling candles shrink and hold ever higher lows, the first with a long lower wick.";
    "CDL3LINESTRIKE" cdl3linestrike, "Three-line strike", Continuation, Both, "1313 3535 5757 8900",
        "Three candles run one way, and a fourth wipes out all three; the first three give the direction.";
    "CDLTHRUSTING" cdlthrusting, "Thrusting", Continuation, Bearish, "9923 1505",
        "A rising candle opens below a long falling one's low and closes short of the middle of its body.";
    "CDL2CROWS" cdl2crows, "Two crows", Reversal, Bearish, "0505 9967 8823",
        "A falling candle gaps above a long rising one, and a second falls from inside it into the first body.";
    "CDLUNIQUE3RIVER" cdlunique3river, "Unique three river", Reversal, Bullish, "9923 7705 2414",
        "A falling harami makes a new low, and a small rising candle then opens above that low.";
    "CDLUPSIDEGAP2CROWS" cdlupsidegap2crows, "Upside gap two crows", Reversal, Bearish, "0404 8867 9955",
        "A small falling candle gaps above a long rising one, and a second engulfs it without closing the gap.";
    "CDLXSIDEGAP3METHODS" cdlxsidegap3methods, "Upside or downside gap three methods", Continuation, Both, "0404 6959 7823",
        "Two candles of one colour gap apart, and an opposite one fills the gap.";
}
