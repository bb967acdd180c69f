//! Helpers that the parsers and printers share.

use std::ops::Range;

use crate::ParseError;

/// The longest text of a rule, in bytes.
pub(crate) const MAX_TEXT: usize = 1 << 20;

/// Refuses a text past [`MAX_TEXT`], or with a NUL, which no name may hold because it marks a definition's parameters.
pub(crate) fn check_text(text: &str) -> Result<(), ParseError> {
    if text.len() > MAX_TEXT {
        return Err(ParseError::new(text, 0..0, format!("the rule is longer than the limit of {MAX_TEXT} bytes")));
    }
    text.find('\0').map_or(Ok(()), |at| Err(ParseError::new(text, at..at + 1, "this is a NUL character; remove it")))
}

/// The error for a text that nests past its limit.
pub(crate) fn too_deep(text: &str, span: Range<usize>, limit: usize) -> ParseError {
    ParseError::new(text, span, format!("the rule is nested too deeply: the depth limit is {limit}"))
}

/// Space between tokens, with the invisible characters that editors and web pages leave.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// A name in double quotes, as [`unquote`] reads it.
pub(crate) fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\0', "\\0"))
}

/// Whether a quoted name starts with this character.
pub(crate) fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '“' | '”' | '„' | '‘' | '’')
}

/// Reads the quoted name at `start`; gives it and the offset past its closing quote.
pub(crate) fn unquote(text: &str, start: usize) -> Result<(String, usize), ParseError> {
    let mut characters = text[start..].char_indices();
    let closers: &[char] = match characters.next() {
        Some((_, '"')) => &['"'],
        Some((_, '\'')) => &['\''],
        Some((_, '‘' | '’')) => &['’', '‘', '\''],
        _ => &['”', '“', '"'],
    };
    let mut name = String::new();
    while let Some((offset, c)) = characters.next() {
        match c {
            '\\' => name.extend(characters.next().map(|(_, escaped)| match escaped {
                'n' => '\n',
                '0' => '\0',
                other => other,
            })),
            _ if closers.contains(&c) => return Ok((name, start + offset + c.len_utf8())),
            _ => name.push(c),
        }
    }
    Err(ParseError::new(text, start..text.len(), "this quote is never closed"))
}

/// The finite number that a word spells in digits.
pub(crate) fn number(word: &str) -> Option<f32> {
    let digits = word.trim_start_matches(['-', '+']).starts_with(|c: char| c.is_ascii_digit() || c == '.');
    word.parse().ok().filter(|number: &f32| digits && number.is_finite())
}

/// The known name that `word` is most likely a typo of.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let reach = (word.chars().count() / 3).max(1);
    let distances = known.into_iter().map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    distances.filter(|&(distance, _)| distance <= reach).min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// "; did you mean ...?" if a known name is near, else nothing.
pub(crate) fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, known).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
