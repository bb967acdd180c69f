//! `shows("bee" over "ant")`, `shows(x, "a mask")`, `likeness("true")` and `odd(x, "false")`.

use super::lexer::Kind;
use super::{Parsed, Parser};
use crate::relational::{Feature, Percept, Quantity};

impl Parser<'_> {
    /// The word of the percept that comes next. Its quotes tell it from an attribute of that name.
    pub(super) fn percept_word(&self) -> Option<&'static str> {
        let is_quoted = |ahead| matches!(self.peek(ahead).kind, Kind::Quoted(_));
        let has_text = self.is(1, &["("]) && (is_quoted(2) || (self.is(3, &[","]) && is_quoted(4)));
        Percept::WORDS.into_iter().find(|word| has_text && self.is(0, &[word]))
    }

    pub(super) fn percept(&mut self, word: &str) -> Parsed<Quantity> {
        let first = self.at;
        self.at += 2;
        let object = if self.word(0).is_some() { Some(self.object()?) } else { None };
        self.at += usize::from(object.is_some());
        let texts = self.texts()?;
        let against = if self.take(&["over"]) { self.texts()? } else { Vec::new() };
        self.expect(")")?;
        let percept = Percept::new(word, texts, against).filter(|it| match it {
            Percept::Shows { .. } => true,
            Percept::Likeness(_) => object.is_none(),
            Percept::Odd(_) | Percept::Missing(_) => object.is_some(),
        });
        let form = r#"write it with one label, as in `likeness("true")` or `some x: odd(x, "false") > 0.4`"#;
        let name = percept.ok_or_else(|| self.error(self.span_from(first), form))?.to_string();
        Ok(Quantity::of(&Feature::attribute(&name, object.is_some().into()), object.as_slice()))
    }

    fn texts(&mut self) -> Parsed<Vec<String>> {
        let mut texts = Vec::new();
        while texts.is_empty() || self.take(&[","]) {
            match &self.peek(0).kind {
                Kind::Quoted(text) if !text.trim().is_empty() => texts.push(text.clone()),
                _ => return Err(self.unexpected(r#"a phrase in quotes, such as "a cracked tile""#)),
            }
            self.at += 1;
        }
        Ok(texts)
    }
}
