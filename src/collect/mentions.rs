//! Whether a text is about a symbol.

/// A shorter ticker, such as `A` or `IT`, is also a word.
const LEAST_BARE_LETTERS: usize = 3;

#[derive(Clone, Debug)]
pub struct Company {
    pub ticker: String,
    pub names: Vec<String>,
}

/// What stands before each place where the text has these very words.
fn before_each<'a>(text: &'a str, words: &'a str) -> impl Iterator<Item = &'a str> {
    let is_edge = |letter: Option<char>| {
        letter.is_none_or(|letter| !(letter.is_lowercase() || letter.is_uppercase() || letter.is_numeric()))
    };
    let places = text.match_indices(words).map(|(start, _)| (&text[..start], &text[start + words.len()..]));
    places
        .filter(move |(before, after)| is_edge(before.chars().next_back()) && is_edge(after.chars().next()))
        .map(|place| place.0)
}

impl Company {
    /// A name counts as it is written or in capitals, so that `Apple` is not found in `apple pie`. A ticker that could
    /// be a word or a number counts only as in `$T`, `(T)` or `NYSE: T`.
    pub fn is_mentioned_in(&self, text: &str) -> bool {
        let ticker = self.ticker.to_uppercase();
        let is_plain =
            ticker.matches(char::is_alphabetic).count() >= LEAST_BARE_LETTERS && text.contains(char::is_lowercase);
        let is_marked = |before: &str| {
            let exchange = before.trim_end().strip_suffix(':').and_then(|rest| rest.rsplit([' ', '(']).next());
            before.ends_with('$')
                || (before.ends_with('(') && text[before.len() + ticker.len()..].starts_with(')'))
                || exchange.is_some_and(|name| {
                    ["NYSE", "NASDAQ", "AMEX", "LSE", "TSX", "ASX"].contains(&&*name.to_uppercase())
                })
        };
        let is_named =
            |name: &String| [name, &name.to_uppercase()].iter().any(|name| before_each(text, name).next().is_some());
        before_each(text, &ticker).any(|before| is_plain || is_marked(before)) || self.names.iter().any(is_named)
    }
}
