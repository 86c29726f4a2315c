//! Numbers as people write them: grouped, with either decimal mark, a currency or a magnitude.

use crate::import::parse_options::Decimal;

/// The cell's value if it is a well-formed number under this decimal mark.
#[inline(always)]
pub fn number(cell: &[u8], decimal: Decimal) -> Option<f64> {
    short_and_plain(cell, decimal).or_else(|| in_any_spelling(cell, decimal))
}

/// Up to 15 digits with at most one mark between them, as nearly all prices are written. The digits and the power of ten
/// are both exact, so one division gives the nearest number.
#[inline(always)]
fn short_and_plain(cell: &[u8], decimal: Decimal) -> Option<f64> {
    const POWERS: [f64; 15] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let last = cell.len().checked_sub(1).filter(|&last| last < POWERS.len())?;
    let (mark, mut digits, mut decimals) = (if decimal == Decimal::Comma { b',' } else { b'.' }, 0_i64, 0);
    for (place, &byte) in cell.iter().enumerate() {
        if byte.is_ascii_digit() {
            digits = 10 * digits + i64::from(byte - b'0');
        } else if byte == mark && decimals == 0 && place < last {
            decimals = last - place;
        } else {
            return None;
        }
    }
    Some(digits as f64 / POWERS[decimals])
}

fn in_any_spelling(cell: &[u8], decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::ThirtySeconds {
        return in_fractions(cell).or_else(|| (!cell.contains(&b'\'')).then(|| number(cell, Decimal::Point))?);
    }
    let as_written = if decimal == Decimal::Point { fast_float2::parse(cell).ok() } else { None };
    as_written
        .or_else(|| parse_decorated(cell, decimal))
        .or_else(|| parse_decorated(full_width_to_ascii(cell)?.as_bytes(), decimal))
        .filter(|value: &f64| value.abs() < 1e100)
}

pub fn any_number(cell: &[u8]) -> Option<f64> {
    number(cell, Decimal::Point).or_else(|| number(cell, Decimal::Comma)).or_else(|| in_fractions(cell))
}

/// As bonds and grains are quoted: `124'25` is 124 and 25/32, `124'255` and `124'25+` add half of a thirty-second, and
/// `450'2` is 450 and 2/8.
pub fn in_fractions(cell: &[u8]) -> Option<f64> {
    let (whole, parts) = str::from_utf8(cell).ok()?.split_once('\'')?;
    let digit = |byte: &u8| char::from(*byte).to_digit(10).map(f64::from);
    let fraction = match parts.as_bytes() {
        [eighths] => digit(eighths)? / 8.0,
        [tens, ones, rest @ ..] => {
            // The last digit is the first decimal of a number of eighths.
            let eighths = match rest {
                [] => 0,
                [b'+'] => 4,
                [last] => b"01235678".iter().position(|first| first == last)?,
                _ => return None,
            };
            (10.0 * digit(tens)? + digit(ones)? + eighths as f64 / 8.0) / 32.0
        }
        [] => return None,
    };
    (fraction < 1.0).then_some(f64::from(whole.parse::<u16>().ok()?) + fraction)
}

/// Whether the cell is a usual way to write that there is no value: nothing, `null`, `N/A`, a dash.
pub fn is_missing(cell: &[u8]) -> bool {
    let letters: Vec<u8> =
        cell.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase).collect();
    matches!(&letters[..], b"" | b"null" | b"nan" | b"na" | b"none" | b"nil" | b"nd" | b"n" | b"nv" | b"missing")
}

/// The slow path: strips any currency, sign or unit, checks the digit grouping, and parses the rest.
fn parse_decorated(cell: &[u8], decimal: Decimal) -> Option<f64> {
    let (mark, group) = if decimal == Decimal::Point { (b'.', b',') } else { (b',', b'.') };
    let mut start = cell.iter().position(u8::is_ascii_digit)?;
    let end = cell.iter().rposition(u8::is_ascii_digit)? + 1;
    // In "Rs.12" the point belongs to the currency.
    if start > 0 && cell[start - 1] == mark && !cell[..start - 1].last().is_some_and(u8::is_ascii_alphabetic) {
        start -= 1;
    }
    let (is_negative, power) =
        if end - start == cell.len() { (false, 0) } else { affixes(&cell[..start], &cell[end..])? };

    let (mut plain, mut length) = ([0; 64], 0);
    let (mut groups, mut run, mut rest) = (0, 0, &cell[start..end]);
    while let [byte, after @ ..] = rest {
        if byte.is_ascii_digit() {
            *plain.get_mut(length)? = *byte;
            (length, run, rest) = (length + 1, run + 1, after);
        } else if let Some(after) = if *byte == group { Some(after) } else { after_spacer(rest) } {
            // Groups of two are Indian lakhs; only the last must have three digits.
            let fits = if groups == 0 { (1..=3).contains(&run) && plain[0] != b'0' } else { (2..=3).contains(&run) };
            (groups, run, rest) = (fits.then_some(groups + 1)?, 0, after);
        } else {
            break;
        }
    }
    if (groups > 0 && run != 3) || rest.contains(&group) {
        return None;
    }
    plain.get_mut(length..length + rest.len())?.copy_from_slice(rest);
    if rest.first() == Some(&mark) {
        plain[length] = b'.';
    }
    let value: f64 = fast_float2::parse(&plain[..length + rest.len()]).ok()?;
    let value = if power == 0 { value } else { value * 10_f64.powi(power) };
    Some(if is_negative { -value } else { value })
}

/// The cell with its full-width digits and signs as ASCII, if it has any.
#[cold]
fn full_width_to_ascii(cell: &[u8]) -> Option<String> {
    let narrow = |sign: char| ('！'..='～').contains(&sign).then(|| char::from((u32::from(sign) - 0xfee0) as u8));
    (!cell.is_ascii()).then_some(())?;
    let text = str::from_utf8(cell).ok().filter(|text| text.chars().any(|sign| narrow(sign).is_some()))?;
    Some(text.chars().map(|sign| narrow(sign).unwrap_or(sign)).collect())
}

fn after_spacer(text: &[u8]) -> Option<&[u8]> {
    [" ", "'", "_", "\u{a0}", "\u{202f}", "\u{2009}", "’"]
        .iter()
        .find_map(|spacer| text.strip_prefix(spacer.as_bytes()))
}

/// The sign and the power of ten that the text around the digits gives; `None` if it is more than a unit.
fn affixes(before: &[u8], after: &[u8]) -> Option<(bool, i32)> {
    let (before, after) = (str::from_utf8(before).ok()?, str::from_utf8(after).ok()?);
    let is_minus = |sign: char| matches!(sign, '-' | '−' | '–');
    let is_negative = before.contains(is_minus) || after.trim() == "-" || (before.contains('(') && after.contains(')'));
    let is_decoration = |sign: char| is_minus(sign) || sign.is_whitespace() || "+()%'\"=*".contains(sign);
    let [before, after] = [before, after].map(|text| text.trim_matches(is_decoration));
    let power = match after.trim_matches(|sign: char| sign == '.' || is_currency_sign(sign) || sign.is_whitespace()) {
        "k" | "K" | "Tsd" | "тыс" => 3,
        "万" | "萬" => 4,
        "m" | "M" | "mn" | "MM" | "Mio" | "mln" | "млн" => 6,
        "亿" | "億" => 8,
        "b" | "B" | "bn" | "Bn" | "Mrd" | "Md" | "млрд" => 9,
        "T" => 12,
        _ if is_currency(after) => 0,
        _ => return None,
    };
    is_currency(before).then_some((is_negative, power))
}

fn is_currency_sign(sign: char) -> bool {
    matches!(sign, '$' | '¢'..='¥' | '₠'..='⃀' | '฿' | '元' | '円' | '원' | '￥' | '￦')
}

fn is_currency(text: &str) -> bool {
    let name = text.trim_matches(|sign: char| is_currency_sign(sign) || sign == '.');
    let is_code = name.bytes().all(|byte| byte.is_ascii_uppercase()) && (name.len() == 3 || name.len() < text.len());
    name.is_empty()
        || (is_code && name.len() <= 3)
        || ["USDT", "R", "Rs", "Rp", "RM", "kr", "zł", "Kč", "Ft", "Fr", "TL", "lei", "руб", "p", "GBp"].contains(&name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_plain_number_has_the_value_that_the_general_reading_gives() {
        let (mut random, mut plain) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..100_000 {
            let cell: Vec<u8> =
                (0..random.usize(..18)).map(|_| b"01234567890123456789.,"[random.usize(..22)]).collect();
            for decimal in [Decimal::Point, Decimal::Comma, Decimal::ThirtySeconds] {
                assert_eq!(number(&cell, decimal), in_any_spelling(&cell, decimal), "{}", cell.escape_ascii());
                plain += usize::from(short_and_plain(&cell, decimal).is_some());
            }
        }
        assert!(plain > 100_000);
    }

    #[test]
    fn each_spelling_has_its_value_under_each_mark() {
        let cases = [
            ("1234.5", Some(1234.5), None),
            ("1.234,5", None, Some(1234.5)),
            ("146.172", Some(146.172), Some(146_172.0)),
            ("0.172", Some(0.172), None),
            ("1,65,82,634", Some(16_582_634.0), None),
            ("1\u{202f}234,5 €", None, Some(1234.5)),
            ("1'234.5", Some(1234.5), None),
            ("-$1,000.25", Some(-1000.25), None),
            ("(12.5)", Some(-12.5), None),
            ("−0,5", None, Some(-0.5)),
            ("Rs.12", Some(12.0), Some(12.0)),
            ("6,5B", None, Some(6.5e9)),
            ("9,12E-06", None, Some(9.12e-6)),
            ("－１２．５", Some(-12.5), None),
            ("12,", None, None),
            ("24.10.2025", None, None),
            ("2020-01-02", None, None),
            ("NaN", None, None),
            ("inf", None, None),
            ("0.24 Dividend", None, None),
            ("4:1", None, None),
        ];
        for (cell, point, comma) in cases {
            assert_eq!(
                [Decimal::Point, Decimal::Comma].map(|mark| number(cell.as_bytes(), mark)),
                [point, comma],
                "{cell}"
            );
        }
    }
}
