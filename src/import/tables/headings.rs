//! What a column's heading says that it holds.

use compact_str::CompactString;

use crate::names::{folded, is_accent};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Open, high, low or close, in that order.
    Price(usize),
    Volume,
    Time,
    Symbol,
    Year,
    Month,
    Minute,
}

const CLOSE: Role = Role::Price(3);

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Names(Role),
    /// Names the role only if no other column does: `Last`, `Price`.
    Suggests(Role),
    /// Suggests the close if nothing else in the heading has a role.
    Price,
    Adjusted,
    /// Makes the column something other than the bar's own price: previous close, open interest.
    Decoy,
    Filler,
}

/// Without accents. Words of Chinese, Japanese and Korean match anywhere in a heading, the others only whole.
const WORDS: [(Word, &str); 17] = [
    (Word::Adjusted, "adj adjusted adjust ajustado ajuste ajust bereinigt angepasst rettificato 复权 復權 調整 수정"),
    (
        Word::Decoy,
        "prev previous pre prior yesterday anterior precedent veille vortag precedente change chg pct percent var \
         variation return returns interest int 52 52w 52wk ytd ma sma ema avg average vwap spread limit band \
         diff ratio expiry expiration updated stated seen taker buy sell 前 昨 涨 漲 전일 额 額",
    ),
    (
        Word::Names(Role::Price(0)),
        "open opening ouverture ouv eroffnung eroeffnung eroffnungskurs erster apertura abertura otwarcie открытие \
         открытия откр acilis oppning avaus pembukaan 开盘 開盤 今开 始値 시가",
    ),
    (
        Word::Names(Role::Price(1)),
        "high highest hi max maximum haut hoch hochst hoechst hochstkurs tageshoch maximo maxima massimo alto hoog \
         hoogste najwyzszy maks maksimum максимум макс максимальная yuksek hogsta hoy ylin tertinggi 最高 高値 고가",
    ),
    (
        Word::Names(Role::Price(2)),
        "low lowest lo min minimum bas tief tiefst tiefstkurs tagestief minimo minima bajo laag laagste najnizszy \
         минимум мин минимальная dusuk lagsta lav alin terendah 最低 安値 저가",
    ),
    (
        Word::Names(CLOSE),
        "close closing cloture fermeture schluss schlusskurs cierre fechamento fecho chiusura slot slotkoers \
         zamkniecie закрытие закрытия закр kapanis stangning slutkurs penutupan 收盘 收盤 收市 終値 종가",
    ),
    (
        Word::Suggests(CLOSE),
        "last latest ltp settle settlement dernier zuletzt letzter ultimo ultima ostatnio laatste senaste simdi \
         terakhir 最新 현재가",
    ),
    (
        Word::Names(Role::Volume),
        "volume vol volumen volumi wolumen объем hacim volym volyme 成交量 交易量 出来高 거래량",
    ),
    (Word::Suggests(Role::Volume), "tickvol tickqty qty quantity shares stuck stuecke volumefrom umsatz"),
    (
        Word::Names(Role::Time),
        "date time datetime timestamp day unix epoch dt ts datum zeit uhrzeit data fecha hora ora heure jour dia tag \
         czas godzina дата время tarih saat tanggal dato tid tijd hour 日期 时间 時間 日付 時刻 年月日 날짜 일자 시간",
    ),
    (
        Word::Names(Role::Symbol),
        "symbol ticker code stock instrument pair secid ric isin symbole simbolo codigo тикер 代码 代碼 コード 종목코드",
    ),
    (Word::Names(Role::Year), "year yyyy jahr annee ano anno rok год"),
    (Word::Names(Role::Month), "month monat mois mes mese месяц"),
    (Word::Price, "price px prix cours kurs koers precio preco prezzo цена fiyat"),
    (Word::Names(Role::Minute), "minute minutes minuto"),
    (Word::Filler, "plus de di du of the value trade trading total traded rate index daily local gmt utc"),
    (Word::Filler, "usd eur gbp jpy inr cny 1 2 3 4 5 6"),
];

/// Words that stand beside all four prices, and are never a ticker.
const NO_TICKERS: [&str; 15] = [
    "ADJ", "ADJUSTED", "PREV", "PRE", "PRICE", "INDEX", "DAILY", "VALUE", "TRADE", "TIME", "GMT", "UTC", "PCT", "CHG",
    "CHANGE",
];
/// These are one only among several other tickers.
const UNLIKELY_TICKERS: [&str; 8] = ["PX", "DAY", "USD", "EUR", "GBP", "JPY", "INR", "CNY"];

/// Words that are also written joined to the next one: `bidopen`, `adjclose`.
const PREFIXES: [&str; 12] =
    ["adjusted", "adj", "bid", "ask", "mid", "prev", "pre", "time", "open", "close", "high", "low"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heading {
    pub role: Option<Role>,
    /// The name only suggests the role, so a column that names it outright is preferred.
    pub is_weak: bool,
    pub is_adjusted: bool,
    pub is_decoy: bool,
    /// The rest of the heading, such as `AAPL` or `bid`.
    pub qualifier: String,
}

impl Heading {
    pub fn price(&self) -> Option<usize> {
        match self.role {
            Some(Role::Price(price)) if !self.is_decoy => Some(price),
            _ => None,
        }
    }

    pub fn of(text: &str) -> Self {
        let words = split(text);
        if let [only] = &words[..]
            && let Some(role) = initial(&folded(only))
        {
            return Self { role: Some(role), ..Self::default() };
        }
        if let [side, letter] = &words[..]
            && let Some(role @ Role::Price(_)) = initial(letter).filter(|_| ["bid", "ask", "mid"].contains(&&**side))
        {
            return Self { role: Some(role), qualifier: side.clone(), ..Self::default() };
        }
        let mut heading = Self { is_decoy: text.contains('%'), ..Self::default() };
        let (mut qualifiers, mut says_price, mut named): (Vec<&str>, _, Option<&str>) = (Vec::new(), false, None);
        for word in &words {
            let meanings = meanings(&folded(word));
            if meanings.is_empty() {
                qualifiers.push(word);
            }
            for row in meanings {
                match WORDS[row].0 {
                    Word::Names(role) => {
                        // With two price words, the first is a ticker, as in `LOW.Open`.
                        if matches!((heading.role, role), (Some(Role::Price(_)), Role::Price(_) | Role::Volume)) {
                            qualifiers.extend(named);
                        }
                        named = Some(word);
                        heading.take(role);
                    }
                    Word::Suggests(role) if heading.role.is_none() => {
                        (heading.role, heading.is_weak) = (Some(role), true)
                    }
                    Word::Price => says_price = true,
                    Word::Adjusted => heading.is_adjusted = true,
                    // 前 is "previous", but 前复权 is a kind of adjustment.
                    Word::Decoy => heading.is_decoy |= !heading.is_adjusted || word.is_ascii(),
                    Word::Suggests(_) | Word::Filler => {}
                }
            }
        }
        if heading.role.is_none() && (says_price || heading.is_adjusted) {
            (heading.role, heading.is_weak) = (Some(CLOSE), true);
        }
        heading.qualifier = qualifiers.join(".");
        heading
    }

    /// `Open time` is a time and `Day high` a price; the time of a high, low or close is not the bar's.
    fn take(&mut self, role: Role) {
        let known = self.role.filter(|_| !self.is_weak);
        self.is_weak = false;
        self.role = Some(match (known, role) {
            (Some(Role::Time), Role::Price(price)) | (Some(Role::Price(price)), Role::Time) => {
                self.is_decoy |= price != 0;
                Role::Time
            }
            (Some(Role::Time), Role::Symbol) => Role::Symbol,
            (Some(known), Role::Symbol | Role::Year | Role::Month) => known,
            _ => role,
        });
    }
}

/// A header's headings. Some tickers are also words of headings, as in `MA.Open` or `Close_DE`, and only that they stand
/// beside all four prices tells them apart.
pub fn of_header(cells: &[CompactString]) -> Vec<Heading> {
    let plain: Vec<Heading> = cells.iter().map(|cell| Heading::of(cell)).collect();
    if plain.iter().any(|heading| heading.role == Some(Role::Symbol) && heading.qualifier.is_empty()) {
        return plain;
    }
    let with_tickers: Vec<Option<Heading>> = cells.iter().map(|cell| with_ticker(cell)).collect();
    let mut prices = rustc_hash::FxHashMap::<&str, [bool; 4]>::default();
    for heading in with_tickers.iter().flatten() {
        heading.price().into_iter().for_each(|price| prices.entry(&heading.qualifier).or_default()[price] = true);
    }
    prices.retain(|word, named| *named == [true; 4] && !NO_TICKERS.contains(word));
    let likely = prices.keys().filter(|word| !UNLIKELY_TICKERS.contains(word)).count();
    let is_ticker = |word: &str| prices.contains_key(word) && (likely >= 2 || !UNLIKELY_TICKERS.contains(&word));
    let chosen = |(plain, other): (Heading, &Option<Heading>)| {
        other.clone().filter(|other| is_ticker(&other.qualifier)).unwrap_or(plain)
    };
    plain.into_iter().zip(&with_tickers).map(chosen).collect()
}

/// The heading if its first or last word, which alone is in capitals, is a ticker.
pub fn with_ticker(text: &str) -> Option<Heading> {
    const MARKS: [char; 3] = ['.', '_', ' '];
    let splits = text.split_once(MARKS).into_iter().chain(text.rsplit_once(MARKS).map(|(rest, word)| (word, rest)));
    let stands_out = |(word, rest): &(&str, &str)| {
        !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_uppercase()) && rest.contains(char::is_lowercase)
    };
    let (ticker, rest) = splits.into_iter().find(stands_out)?;
    let rest = Heading::of(rest);
    rest.qualifier.is_empty().then(|| Heading { qualifier: ticker.into(), ..rest })
}

fn initial(word: &str) -> Option<Role> {
    let price = ["o", "h", "l", "c"].iter().position(|initial| *initial == word).map(Role::Price);
    price.or((word == "v").then_some(Role::Volume)).or((word == "t").then_some(Role::Time))
}

/// The rows of [`WORDS`] that a word belongs to.
fn meanings(word: &str) -> Vec<usize> {
    static KNOWN: std::sync::LazyLock<rustc_hash::FxHashMap<&str, usize>> = std::sync::LazyLock::new(|| {
        WORDS.iter().enumerate().flat_map(|(row, (_, words))| words.split(' ').map(move |word| (word, row))).collect()
    });
    let is_asian = |word: &str| word.chars().any(|letter| letter >= '\u{2e80}');
    if !is_asian(word) {
        return KNOWN.get(word).copied().into_iter().collect();
    }
    let within = KNOWN.iter().filter(|(known, _)| is_asian(known) && word.contains(**known));
    let mut rows: Vec<usize> = within.map(|(_, &row)| row).collect();
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// Splits at punctuation, where the case changes (`adjClose`), and after a known prefix.
fn split(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, next) in text.chars().zip(text.chars().skip(1).chain([' '])).take(200) {
        spaced.push(if letter.is_alphanumeric() || is_accent(letter) { letter } else { ' ' });
        if letter.is_lowercase() && next.is_uppercase() {
            spaced.push(' ');
        }
    }
    let unglued = |word: &'_ str| {
        let lower = word.to_ascii_lowercase();
        let is_known = |word: &str| !meanings(word).is_empty();
        let prefix =
            PREFIXES.iter().find(|prefix| !is_known(&lower) && lower.strip_prefix(**prefix).is_some_and(is_known));
        let (first, second) = word.split_at(prefix.map_or(0, |prefix| prefix.len()));
        [first.to_owned(), second.to_owned()]
    };
    let mut words: Vec<String> = spaced.split(' ').flat_map(unglued).filter(|word| !word.is_empty()).collect();
    if words.len() > 1 {
        words.retain(|word| !word.eq_ignore_ascii_case("day"));
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_are_known_in_many_languages() {
        let headers = [
            ["<OPEN>", "2. high", "Day Low", "Close/Last"],
            ["Ouv.", "Plus Haut", "Plus Bas", "Clôture"],
            ["ERÖFFNUNG", "Höchst", "Tief", "Schlusskurs"],
            ["Açılış", "Yüksek", "Düşük", "Şimdi"],
            ["Откр.", "Макс.", "Мин.", "Цена"],
            ["开盘价", "最高价", "最低价", "收盘价"],
            ["bidopen", "PX_HIGH", "lowprice", "c"],
        ];
        for header in headers {
            assert_eq!(header.map(|text| Heading::of(text).price()), [0, 1, 2, 3].map(Some), "{header:?}");
        }
    }

    #[test]
    fn decoys_are_not_prices() {
        for text in
            ["PREV. CLOSE", "pre_close", "前收盘", "timeOpen", "close_time", "Open Interest", "52W High", "% Close"]
        {
            assert_eq!(Heading::of(text).price(), None, "{text}");
        }
    }

    #[test]
    fn a_ticker_may_be_a_word_of_headings() {
        let opens = |form: &str, words: &[&str]| {
            let cells = |word: &&str| {
                ["Open", "High", "Low", "Close"].map(|price| form.replace("{}", price).replace('*', word))
            };
            let headings = of_header(&words.iter().flat_map(cells).map(Into::into).collect::<Vec<_>>());
            headings
                .into_iter()
                .filter(|heading| heading.price() == Some(0))
                .map(|open| open.qualifier)
                .collect::<Vec<_>>()
        };
        for form in ["*.{}", "{}_*", "* {}"] {
            let tickers = ["AAPL", "MA", "DE", "DIA", "TS", "USD", "LOW", "OPEN"];
            assert_eq!(opens(form, &tickers), tickers);
            assert_eq!(opens(form, &["MA"]), ["MA"]);
            assert_eq!(opens(form, &["USD", "CNY", "PREV"]), ["", ""]);
            assert_eq!(opens(form, &["USD", "BTC", "PRICE", "PCT"]), ["", "BTC", ""]);
        }
    }

    #[test]
    fn the_rest_of_a_heading_qualifies_it() {
        assert_eq!(
            ["AAPL.Open", "LOW.Close", "askhigh"].map(|text| Heading::of(text).qualifier),
            ["AAPL", "LOW", "ask"]
        );
        assert!(["Adj Close**", "adjclose", "AAPL.Adjusted", "前复权收盘价"].iter().all(|text| {
            let heading = Heading::of(text);
            heading.is_adjusted && heading.price() == Some(3)
        }));
    }
}
