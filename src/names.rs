//! Comparing names and words that may be spelled in several ways.

/// Whether it is a combining accent, as in decomposed Unicode.
pub(crate) fn is_accent(letter: char) -> bool {
    ('\u{300}'..='\u{36f}').contains(&letter)
}

/// In lower case and without accents.
pub fn folded(text: &str) -> String {
    const ACCENTED: [(&str, char); 14] = [
        ("àáâãäåą", 'a'),
        ("çćč", 'c'),
        ("èéêëęě", 'e'),
        ("ğ", 'g'),
        ("ìíîïı", 'i'),
        ("ł", 'l'),
        ("ñń", 'n'),
        ("òóôõöø", 'o'),
        ("ř", 'r'),
        ("śşš", 's'),
        ("ùúûü", 'u'),
        ("ý", 'y'),
        ("źżž", 'z'),
        ("ё", 'е'),
    ];
    let plain =
        |letter: char| ACCENTED.iter().find(|(forms, _)| forms.contains(letter)).map_or(letter, |entry| entry.1);
    let letters = text.chars().flat_map(char::to_lowercase).filter(|letter| !is_accent(*letter));
    letters.map(|letter| if letter.is_ascii() { letter } else { plain(letter) }).collect()
}

/// A name without its case, accents, spaces and punctuation, so that different spellings compare equal.
pub fn name_key(name: &str) -> String {
    folded(name).chars().filter(|letter| letter.is_alphanumeric()).collect()
}
