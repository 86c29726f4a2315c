//! The words that occur in dates, in the common languages.

use crate::names::folded;

/// The beginnings of each month's names, without accents. The longest that fits wins: `marras` before `mar`.
const MONTHS: [&str; 12] = [
    "jan ene gen sty янв oca tammi led ian",
    "feb fev lut фев sub helmi uno",
    "mar mrt mrz maa мар bre",
    "apr avr abr kwi апр nis huhti dub",
    "may mai mag mei maj май мая touko kve",
    "jun juin giu cze июн haz kesa cerv iun",
    "jul juil lug lip июл tem heina cervenec cervence iul",
    "aug aou ago agu ags sie авг elo srp",
    "sep set wrz сен eyl syys zar",
    "oct okt ott out paz окт eki loka rij",
    "nov lis ноя kas marras noi",
    "dec dez dic des gru дек ara joulu pro",
];

#[derive(Clone, Copy, PartialEq)]
pub enum DateWord {
    Month(u32),
    Morning,
    Afternoon,
    Utc,
    /// A weekday, a zone's name, a particle.
    Other,
}

pub fn date_word(word: &[u8]) -> DateWord {
    match word {
        b"T" => return DateWord::Other,
        b"Z" | b"UTC" | b"GMT" => return DateWord::Utc,
        b"AM" => return DateWord::Morning,
        b"PM" => return DateWord::Afternoon,
        _ => {}
    }
    let word = folded(&String::from_utf8_lossy(word));
    let word = word.trim();
    let ends_with_any = |endings: [&str; 3]| endings.iter().any(|ending| word.ends_with(ending));
    if matches!(word, "am" | "a") || ends_with_any(["上午", "午前", "오전"]) {
        return DateWord::Morning;
    }
    if matches!(word, "pm" | "p") || ends_with_any(["下午", "午後", "오후"]) {
        return DateWord::Afternoon;
    }
    static STARTS: std::sync::LazyLock<Vec<(&str, u32)>> = std::sync::LazyLock::new(|| {
        MONTHS.iter().zip(1..).flat_map(|(starts, month)| starts.split(' ').map(move |start| (start, month))).collect()
    });
    let fitting = STARTS.iter().filter(|(start, _)| word.starts_with(start));
    fitting.max_by_key(|(start, _)| start.len()).map_or(DateWord::Other, |&(_, month)| DateWord::Month(month))
}
