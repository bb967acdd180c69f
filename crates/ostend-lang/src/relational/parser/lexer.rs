//! The tokens of the readable form.

use std::ops::Range;

use crate::ParseError;
use crate::relational::words::word_length;
use crate::text;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Word,
    Quoted(String),
    Number(f32),
    /// A sign, or the keyword that it stands for, in its usual spelling.
    Sign(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// Each spelling with its usual one; a longer spelling comes before its own start.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 33] = [
    ("->", "->"), ("=>", "->"), ("→", "->"), ("⇒", "->"),
    ("==", "="), (":=", "="), ("!=", "!="), ("<>", "!="), ("≠", "!="),
    ("<=", "<="), ("≤", "<="), (">=", ">="), ("≥", ">="), ("=", "="), ("<", "<"), (">", ">"),
    ("&&", "and"), ("&", "and"), ("∧", "and"), ("||", "or"), ("|", "or"), ("∨", "or"),
    ("!", "not"), ("¬", "not"), ("∃", "some"), ("∀", "every"),
    ("(", "("), (")", ")"), ("[", "("), ("]", ")"), (",", ","), (":", ":"), (";", ";"),
];

/// The signs of arithmetic. A `+` or `-` that is joined to digits is part of the number.
const OPERATORS: [(&str, &str); 7] =
    [("+", "+"), ("-", "-"), ("−", "-"), ("*", "*"), ("×", "*"), ("/", "/"), ("÷", "/")];

/// The tokens of a text, the last of them [`Kind::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<Token>, ParseError> {
    text::check_text(text)?;
    let (mut tokens, mut end) = (Vec::<Token>::new(), 0);
    loop {
        let rest = text[end..].trim_start_matches(text::is_space);
        let start = text.len() - rest.len();
        let Some(first) = rest.chars().next() else { break };
        let (kind, length) = if first == '#' {
            end = start + rest.find('\n').unwrap_or(rest.len());
            continue;
        } else if text::is_quote(first) {
            let (name, after) = text::unquote(text, start)?;
            (Kind::Quoted(name), after - start)
        } else if let Some((spelling, usual)) = SIGNS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
            (Kind::Sign(usual), spelling.len())
        } else if let Some((number, length)) = number(rest) {
            (Kind::Number(number), length)
        } else if let Some((spelling, usual)) = OPERATORS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
            (Kind::Sign(usual), spelling.len())
        } else if word_length(rest) > 0 {
            (Kind::Word, word_length(rest))
        } else {
            let message = format!("`{first}` has no meaning here; a name that holds it goes in quotes");
            return Err(ParseError::new(text, start..start + first.len_utf8(), message));
        };
        end = start + length;
        tokens.push(Token { kind, span: start..end });
    }
    let last = tokens.last().map_or(0, |token| token.span.end);
    tokens.push(Token { kind: Kind::End, span: last..last });
    Ok(tokens)
}

fn number(text: &str) -> Option<(f32, usize)> {
    let signed = usize::from(text.starts_with(['-', '+']));
    let digits = signed + usize::from(text[signed..].starts_with('.'));
    let length = digits + word_length(&text[digits..]);
    text::number(&text[..length]).map(|number| (number, length))
}
