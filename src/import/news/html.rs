//! The text of a piece of HTML, as feeds carry it in their titles and summaries.

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// Tags that may stand inside a word.
const INLINE: [&[u8]; 6] = [b"b", b"em", b"i", b"span", b"strong", b"u"];

pub fn plain_text(html: &str) -> String {
    let (mut emitter, mut text, mut is_code) = (DefaultEmitter::default(), Vec::new(), false);
    emitter.naively_switch_states(true);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let (name, opens) = match token {
            Token::String(piece) if !is_code => {
                text.extend_from_slice(&piece);
                continue;
            }
            Token::StartTag(tag) => (tag.name, true),
            Token::EndTag(tag) => (tag.name, false),
            _ => continue,
        };
        is_code = opens && matches!(&name[..], b"script" | b"style");
        text.extend((!INLINE.contains(&&name[..])).then_some(b' '));
    }
    String::from_utf8_lossy(&text).split_whitespace().collect::<Vec<_>>().join(" ")
}
