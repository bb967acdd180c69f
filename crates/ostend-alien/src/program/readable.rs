//! The face that people read and type: `rotations(map(λx. any(x, x), without(primitives, D)))`.

use ostend_lang::{Node, Term};

use super::term::{call, list, vocabulary};
use crate::error::excerpt;
use crate::{Error, Result};

const MAX_LENGTH: usize = 1000;

/// A term with each list written as its items.
pub(crate) fn readable(term: &Term) -> String {
    let (head, arguments) = term.spine();
    let shown: Vec<String> = arguments.into_iter().map(readable).filter(|text| !text.is_empty()).collect();
    match head.node() {
        Node::Index(_) => "x".into(),
        Node::Lambda(body) => format!("λx. {}", readable(body)),
        Node::Primitive(name) if matches!(&**name, "cons" | "nil") => shown.join(", "),
        _ if shown.is_empty() => head.to_string(),
        _ => format!("{head}({})", shown.join(", ")),
    }
}

/// Reads either face, and checks that it is a program over `slots` primitives.
pub(crate) fn parse(text: &str, slots: u8) -> Result<Term> {
    let fault = |cause: String| Error::Program { program: excerpt(text), cause };
    if text.len() > MAX_LENGTH {
        return Err(fault(format!("it is over {MAX_LENGTH} bytes long")));
    }
    let vocabulary = vocabulary(slots);
    let term = if text.trim_start().starts_with('(') {
        vocabulary.parse(text).map_err(|error| fault(error.to_string()))?
    } else {
        let mut parser = Parser { rest: text };
        let term = parser.term().map_err(fault)?;
        if !parser.rest.trim().is_empty() {
            return Err(fault(parser.expected("the end")));
        }
        term
    };
    vocabulary.check(&term).map_err(|error| fault(format!("{error}; write one like rotations(has(A))")))?;
    Ok(term)
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn take(&mut self, prefix: &str) -> bool {
        self.rest.trim_start().strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("it ends where {what} should be"),
            rest => format!("expected {what} at `{}`", excerpt(rest)),
        }
    }

    fn term(&mut self) -> Result<Term, String> {
        if self.take("λx.") || self.take("\\x.") {
            return Ok(Term::lambda(as_list(vec![self.term()?])));
        }
        let text = self.rest.trim_start();
        let (word, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphanumeric).count());
        if word.is_empty() {
            return Err(self.expected("a name or a number"));
        }
        self.rest = rest;
        let mut arguments = Vec::new();
        while self.take(if arguments.is_empty() { "(" } else { "," }) {
            arguments.push(self.term()?);
        }
        if !arguments.is_empty() && !self.take(")") {
            return Err(self.expected("`,` or `)`"));
        }
        Ok(match (word, word.parse::<u16>()) {
            (_, Ok(number)) => Term::apply(Term::number(number.into()), arguments),
            ("x", _) => Term::apply(Term::index(0), arguments),
            ("any" | "has" | "only" | "rotations", _) => call(word, [as_list(arguments)]),
            _ => call(word, arguments),
        })
    }
}

/// The list of `items`, unless they are one term that already is a list.
fn as_list(items: Vec<Term>) -> Term {
    let is_list =
        |term: &Term| matches!(&*term.spine().0.to_string(), "any" | "has" | "only" | "map" | "primitives" | "without");
    match &items[..] {
        [only] if is_list(only) => only.clone(),
        _ => list(items),
    }
}
