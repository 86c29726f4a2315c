//! The syntax, before any word has a meaning.

use std::ops::Range;

use super::{DEEPEST_NESTING, Operator, Problem, SetupError};

pub struct Node<'a> {
    pub at: Range<usize>,
    pub form: Form<'a>,
}

pub enum Form<'a> {
    Number(f64),
    Quoted(&'a str),
    /// With its arguments, if brackets follow it.
    Word(&'a str, Option<Vec<Node<'a>>>),
    Brackets(Box<Node<'a>>),
    Back(Box<[Node<'a>; 2]>),
    Not(Box<Node<'a>>),
    Negated(Box<Node<'a>>),
    Binary(Operator, Box<[Node<'a>; 2]>),
}

fn chain<'a>(first: Node<'a>, rest: impl IntoIterator<Item = (Operator, Node<'a>)>) -> Node<'a> {
    let join = |left: Node<'a>, (operator, right): (Operator, Node<'a>)| Node {
        at: left.at.start..right.at.end,
        form: Form::Binary(operator, Box::new([left, right])),
    };
    rest.into_iter().fold(first, join)
}

peg::parser! {
    grammar syntax() for str {
        pub rule setup() -> Node<'input> = _ node:either() _ { node }

        /// Brackets, braces, and quotation marks that are never closed, with their places.
        pub rule marks() -> Vec<(usize, char)> = marks:mark()* { marks.into_iter().flatten().collect() }

        rule mark() -> Option<(usize, char)>
            = quoted() { None }
            / at:position!() mark:['(' | ')' | '[' | ']' | '{' | '}' | '"' | '“' | '\''] { Some((at, mark)) }
            / [_] { None }

        rule either() -> Node<'input>
            = first:both() rest:(_ keyword("or") _ next:both() { (Operator::Or, next) })* { chain(first, rest) }

        rule both() -> Node<'input>
            = first:negation() rest:(_ keyword("and") _ next:negation() { (Operator::And, next) })* { chain(first, rest) }

        rule negation() -> Node<'input>
            = placed(<keyword("not") _ inner:negation() { Form::Not(Box::new(inner)) }>)
            / left:sum() right:(_ relation:relation() _ next:sum() { (Operator::Compare(relation), next) })? { chain(left, right) }

        rule relation() -> [bool; 3]
            = ("<=" / "≤") { [false, true, true] }
            / (">=" / "≥") { [true, true, false] }
            / "==" { [false, true, false] }
            / "!=" { [true, false, true] }
            / "<" { [false, false, true] }
            / ">" { [true, false, false] }

        rule sum() -> Node<'input>
            = first:product() rest:(_ sign:("+" { Operator::Add } / minus() { Operator::Subtract }) _ next:product() { (sign, next) })*
            { chain(first, rest) }

        rule product() -> Node<'input>
            = first:signed() rest:(_ sign:("*" { Operator::Multiply } / "/" { Operator::Divide }) _ next:signed() { (sign, next) })*
            { chain(first, rest) }

        rule signed() -> Node<'input>
            = placed(<minus() _ inner:signed() { Form::Negated(Box::new(inner)) }>)
            / first:placed(<atom()>) steps:(_ "[" _ bars:either() _ "]" end:position!() { (bars, end) })* {
                let back = |series: Node<'input>, (bars, end)| Node { at: series.at.start..end, form: Form::Back(Box::new([series, bars])) };
                steps.into_iter().fold(first, back)
            }

        rule atom() -> Form<'input>
            = number:$((digits() ("." digits()?)? / "." digits()) (['e' | 'E'] ['+' | '-']? digits())?) ![next if next.is_alphanumeric()] {? number.parse().map(Form::Number).or(Err("a number")) }
            / text:quoted() { Form::Quoted(text) }
            / "(" _ inner:either() _ ")" { Form::Brackets(Box::new(inner)) }
            / !(keyword("and") / keyword("or") / keyword("not")) word:word() arguments:(_ "(" _ list:either() ** (_ "," _) _ ")" { list })? { Form::Word(word, arguments) }

        rule placed(form: rule<Form<'input>>) -> Node<'input> = start:position!() form:form() end:position!() { Node { at: start..end, form } }

        // Word processors make quotation marks curly.
        rule quoted() -> &'input str
            = "\"" text:$([^'"']*) "\"" { text }
            / "'" text:$([^'\'']*) "'" { text }
            / "“" text:$([^'”']*) "”" { text }

        rule word() -> &'input str = $([first if first.is_alphanumeric() || first == '_'] [next if next.is_alphanumeric() || matches!(next, '_' | '.')]*)
        rule keyword(wanted: &'static str) = word:word() {? if word.eq_ignore_ascii_case(wanted) { Ok(()) } else { Err(wanted) } }
        rule digits() = ['0'..='9']+
        rule minus() = ['-' | '−']
        rule _ = [space if space.is_whitespace()]*
    }
}

fn marks(text: &str) -> Vec<(usize, char)> {
    syntax::marks(text).unwrap_or_default()
}

/// Where the lists of variants are, braces included.
pub fn braces(text: &str) -> Result<Vec<Range<usize>>, SetupError> {
    let marks: Vec<_> = marks(text).into_iter().filter(|(_, mark)| matches!(mark, '{' | '}')).collect();
    let list = |pair: &[(usize, char)]| match *pair {
        [(start, '{'), (end, '}')] => Ok(start..end + 1),
        _ => Err(Problem::Braces.at(pair[0].0..pair[0].0 + 1)),
    };
    marks.chunks(2).map(list).collect()
}

/// Done before parsing, which would point at the end of the text instead of at the bracket.
fn check_brackets(text: &str) -> Result<(), SetupError> {
    let mut open = Vec::new();
    for (start, mark) in marks(text) {
        let at = start..start + mark.len_utf8();
        match mark {
            '(' | '[' if open.len() == DEEPEST_NESTING => return Err(Problem::TooDeep.at(at)),
            '(' | '[' => open.push(at),
            ')' | ']' => drop(open.pop()),
            '{' | '}' => {}
            _ => return Err(Problem::Unclosed.at(at)),
        }
    }
    open.pop().map_or(Ok(()), |at| Err(Problem::Unclosed.at(at)))
}

/// The parser reports the furthest place that it reached, which may be the end of a word that did not fit.
fn syntax_error(text: &str, reached: usize) -> SetupError {
    let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    let is_operator = |letter: char| "<>=!&|".contains(letter);
    let start = text[..reached].trim_end_matches(is_word).len();
    if start < reached && is_misplaced_word(text, start..reached) {
        let is_keyword = ["and", "or"].iter().any(|keyword| text[start..reached].eq_ignore_ascii_case(keyword));
        let problem = if is_keyword { Problem::Unexpected(text[start..reached].into()) } else { Problem::NotJoined };
        return problem.at(start..reached);
    }
    let Some(first) = text[reached..].chars().next() else { return Problem::Unfinished.at(reached..reached) };
    let rest = &text[reached + first.len_utf8()..];
    let end = text.len() - if is_operator(first) { rest.trim_start_matches(is_operator) } else { rest }.len();
    let (written, at) = (&text[reached..end], reached..end);
    let suggestion = match written {
        "&" | "&&" => Some("and"),
        "|" | "||" => Some("or"),
        "!" => Some("not "),
        "=" => Some("=="),
        "=>" => Some(">="),
        "=<" => Some("<="),
        "<" | "<=" | ">" | ">=" | "==" if ends_with_value(&text[..reached]) => return Problem::Chained.at(at),
        _ => None,
    };
    SetupError { suggestion: suggestion.map(Into::into), ..Problem::Unexpected(written.into()).at(at) }
}

/// Whether a value follows a value, or a joining word follows none.
fn is_misplaced_word(text: &str, at: Range<usize>) -> bool {
    let joins = ["and", "or"].iter().any(|keyword| text[at.clone()].eq_ignore_ascii_case(keyword));
    joins != ends_with_value(&text[..at.start])
}

fn ends_with_value(text: &str) -> bool {
    let text = text.trim_end().to_lowercase();
    let last_word = text.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default();
    text.ends_with([')', ']', '"', '\'', '”']) || !["", "and", "or", "not"].contains(&last_word)
}

pub fn tree(text: &str) -> Result<Node<'_>, SetupError> {
    check_brackets(text)?;
    syntax::setup(text).map_err(|error| syntax_error(text, error.location.offset))
}

/// The parts that `and` joins outside all brackets.
pub fn conditions(text: &str) -> Result<Vec<Node<'_>>, SetupError> {
    let mut node = tree(text)?;
    let mut conditions = Vec::new();
    while let Form::Binary(Operator::And, sides) = node.form {
        let [left, right] = *sides;
        conditions.push(right);
        node = left;
    }
    conditions.push(node);
    conditions.reverse();
    Ok(conditions)
}
