//! Text helpers: formatting figures, and normalising names.

const DASH: &str = "–";

/// `1234567` → `1,234,567`.
pub fn grouped(count: usize) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `counted(2, "bar")` → `2 bars`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `22` → `22nd`.
pub fn ordinal(number: usize) -> String {
    let ending = match (number % 10, number % 100) {
        (_, 11..=13) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
        _ => "th",
    };
    grouped(number) + ending
}

/// A figure with fixed decimals, or a dash where there is none.
pub fn fixed(value: impl Into<Option<f64>>, decimals: usize) -> String {
    let Some(value) = value.into().filter(|value| value.is_finite()) else { return DASH.into() };
    let digits = format!("{:.decimals$}", value.abs());
    let is_negative = value < 0.0 && digits.bytes().any(|digit| digit > b'0');
    if is_negative { format!("−{digits}") } else { digits }
}

/// As [`fixed`], with a plus before a gain.
pub fn signed(value: f64, decimals: usize) -> String {
    let text = fixed(value, decimals);
    if value > 0.0 && text.contains(|digit| matches!(digit, '1'..='9')) { format!("+{text}") } else { text }
}

/// A share as a percentage, or a dash where there is none.
pub fn percent(share: impl Into<Option<f64>>, decimals: usize) -> String {
    let share = share.into().filter(|share| share.is_finite());
    share.map_or(DASH.into(), |share| format!("{}%", fixed(share * 100.0, decimals)))
}

/// About four significant digits, with no trailing zeros.
pub fn significant(value: f64) -> String {
    let text = price(value, (3.0 - value.abs().log10().floor()).clamp(0.0, 14.0) as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// A p- or q-value.
pub fn probability(value: impl Into<Option<f64>>) -> String {
    match value.into() {
        Some(value) if value < 0.001 => "< 0.001".into(),
        value => fixed(value, 3),
    }
}

/// A price with its thousands grouped.
pub fn price(value: f64, decimals: usize) -> String {
    let mut text = fixed(value, decimals);
    let first_digit = text.find(|letter: char| letter.is_ascii_digit()).unwrap_or(text.len());
    let mut end = text.find('.').unwrap_or(text.len());
    while end > first_digit + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// `1_250_000` → `1.25M`.
pub fn compact(value: f64) -> String {
    let units = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "K")];
    match units.into_iter().find(|(unit, _)| value.abs() >= *unit) {
        Some((unit, suffix)) => format!("{}{suffix}", fixed(value / unit, 2)),
        None => fixed(value, if value.fract() == 0.0 { 0 } else { 2 }),
    }
}

/// An indicator's value, which can be as large as a sum of volumes.
pub fn reading(value: f64, decimals: usize) -> String {
    if value.abs() >= 1e6 { compact(value) } else { price(value, decimals) }
}

/// The text, cut with an ellipsis after `limit` characters.
pub fn shortened(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// `Left out: 2 copies and 1 other.`, without the kinds that there are none of.
pub fn left_out(kinds: &[(u32, &str)]) -> String {
    let some = kinds.iter().filter(|kind| kind.0 > 0);
    let parts: Vec<String> = some.map(|(count, kind)| format!("{} {kind}", grouped(*count as usize))).collect();
    if parts.is_empty() { String::new() } else { format!(" Left out: {}.", listed(&parts)) }
}

/// `["a", "b", "c"]` → `a, b and c`.
pub fn listed(items: &[String]) -> String {
    match items {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] => format!("{} and {last}", rest.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_read_naturally() {
        assert_eq!(counted(1_234_567, "bar"), "1,234,567 bars");
        assert_eq!([1, 2, 3, 4, 12, 22, 111, 1001].map(ordinal).join(" "), "1st 2nd 3rd 4th 12th 22nd 111th 1,001st");
        assert_eq!(price(-650_000.5, 2), "−650,000.50");
        assert_eq!(price(0.000_009_12, 8), "0.00000912");
        assert_eq!(fixed(-0.0001, 2), "0.00");
        assert_eq!([signed(0.01, 1), signed(0.1, 1)], ["0.0", "+0.1"]);
        assert_eq!(percent(None, 0), "–");
        assert_eq!(compact(1_250_000.0), "1.25M");
        assert_eq!(shortened("größer", 3), "grö…");
    }
}
