//! S-expressions: DreamCoder's, with de Bruijn indices, and the paper's, with named variables.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::{Literal, Node, ParseError, Term, text};

/// How deeply a term may nest; each argument of an application counts as a level.
const MAX_NESTING: usize = 1000;

impl FromStr for Term {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        parse(text, &|_| false, &Ok)
    }
}

/// Parses either notation. `reserved` tells the words that cannot name a variable. `leaf` sees each primitive and
/// literal, and may replace it or say what is wrong with it.
pub(crate) fn parse(
    text: &str,
    reserved: &dyn Fn(&str) -> bool,
    leaf: &dyn Fn(Term) -> Result<Term, String>,
) -> Result<Term, ParseError> {
    text::check_text(text)?;
    let mut reader = Reader { text, at: 0, scope: Vec::new(), reserved, leaf };
    let term = reader.term(0)?;
    match reader.peek() {
        None => Ok(term),
        Some(_) => Err(reader.error(reader.at..text.len(), "the program has ended before this")),
    }
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    /// The enclosing lambdas' variables; an empty name for one that has none.
    scope: Vec<&'a str>,
    reserved: &'a dyn Fn(&str) -> bool,
    leaf: &'a dyn Fn(Term) -> Result<Term, String>,
}

fn ends_word(c: char) -> bool {
    text::is_space(c) || matches!(c, '(' | ')' | '"' | '“')
}

fn is_lambda(word: &str) -> bool {
    matches!(word, "lambda" | "λ")
}

impl<'a> Reader<'a> {
    fn error(&self, span: Range<usize>, message: impl Into<String>) -> ParseError {
        ParseError::new(self.text, span, message)
    }

    fn peek(&mut self) -> Option<char> {
        let rest = self.text[self.at..].trim_start_matches(text::is_space);
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn word(&mut self) -> &'a str {
        self.peek();
        let word = self.text[self.at..].split(ends_word).next().unwrap_or_default();
        self.at += word.len();
        word
    }

    fn quoted(&mut self) -> Result<String, ParseError> {
        let (name, end) = text::unquote(self.text, self.at)?;
        self.at = end;
        Ok(name)
    }

    fn term(&mut self, depth: usize) -> Result<Term, ParseError> {
        let next = self.peek();
        let start = self.at;
        match next {
            _ if depth > MAX_NESTING => Err(text::too_deep(self.text, start..start, MAX_NESTING)),
            None | Some(')') => Err(self.error(start..start, "expected a term")),
            Some('(') => self.list(depth),
            Some('#') => {
                self.at += 1;
                let outer = std::mem::take(&mut self.scope);
                let body = self.term(depth + 1)?;
                self.scope = outer;
                match body.free_variables() {
                    0 => Ok(Term::entry(body)),
                    _ => Err(self.error(start..self.at, "a library entry cannot use a variable from outside it")),
                }
            }
            Some(_) => self.atom(),
        }
    }

    fn atom(&mut self) -> Result<Term, ParseError> {
        let start = self.at;
        let word = self.word();
        let quote_follows = self.text[self.at..].starts_with(text::is_quote);
        let leaf = match word {
            "" => Term::literal(Literal::Value(self.quoted()?.into())),
            ":" if quote_follows => Term::literal(Literal::Attribute(self.quoted()?.into())),
            "@" if quote_follows => Term::primitive(&self.quoted()?),
            _ => {
                if let Some(index) = self.scope.iter().rev().position(|name| *name == word) {
                    return Ok(Term::index(index));
                } else if let Some(digits) = word.strip_prefix('$') {
                    let index = digits.parse::<u16>().map(|index| Term::index(index.into()));
                    return index.map_err(|_| self.error(start..self.at, "expected a variable such as `$0`"));
                } else if let Some(name) = word.strip_prefix(':') {
                    Term::literal(Literal::Attribute(name.into()))
                } else {
                    text::number(word).map_or_else(|| Term::primitive(word), Term::number)
                }
            }
        };
        (self.leaf)(leaf).map_err(|message| self.error(start..self.at, message))
    }

    fn list(&mut self, depth: usize) -> Result<Term, ParseError> {
        let open = self.at;
        self.at += 1;
        let term = if is_lambda(self.word()) {
            self.lambda(depth)?
        } else {
            self.at = open + 1;
            let (mut term, mut depth) = (self.term(depth + 1)?, depth);
            while !matches!(self.peek(), None | Some(')')) {
                depth += 1;
                term = Term::apply(term, [self.term(depth)?]);
            }
            term
        };
        match self.peek() {
            Some(')') => self.at += 1,
            Some(_) => return Err(self.error(self.at..self.at, "expected `)`: a lambda has one body")),
            None => return Err(self.error(open..open + 1, "this bracket is never closed")),
        }
        Ok(term)
    }

    fn lambda(&mut self, depth: usize) -> Result<Term, ParseError> {
        let start = self.at;
        let names = self.parameters().unwrap_or_else(|| {
            self.at = start;
            vec![""]
        });
        self.scope.extend(&names);
        let body = self.term(depth + names.len())?;
        self.scope.truncate(self.scope.len() - names.len());
        Ok(Term::lambdas(names.len(), body))
    }

    /// A list of plain words with a body after it, as in `(λ (x y) body)`.
    fn parameters(&mut self) -> Option<Vec<&'a str>> {
        self.peek().filter(|&c| c == '(')?;
        self.at += 1;
        let mut names = Vec::new();
        while self.peek()? != ')' {
            let name = self.word();
            let usable = name.starts_with(|c: char| c.is_alphabetic() || c == '_') && !(self.reserved)(name);
            names.push(usable.then_some(name)?);
        }
        self.at += 1;
        (self.peek()? != ')' && !names.is_empty()).then_some(names)
    }
}

/// Whether a name reads back as one word.
pub(crate) fn is_plain(name: &str) -> bool {
    !name.is_empty()
        && !name.contains(|c| ends_word(c) || text::is_quote(c) || c == '\0')
        && !name.starts_with(['$', '#', ':', '@'])
        && !is_lambda(name)
        && text::number(name).is_none()
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Attribute(name) if is_plain(name) => write!(f, ":{name}"),
            Self::Attribute(name) => write!(f, ":{}", text::quote(name)),
            Self::Value(name) => f.write_str(&text::quote(name)),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.node() {
            Node::Index(index) => write!(f, "${index}"),
            Node::Primitive(name) if is_plain(name) => f.write_str(name),
            Node::Primitive(name) => write!(f, "@{}", text::quote(name)),
            Node::Literal(literal) => write!(f, "{literal}"),
            Node::Lambda(body) => write!(f, "(lambda {body})"),
            Node::Entry(body) => write!(f, "#{body}"),
            Node::Apply(..) => {
                let (head, arguments) = self.spine();
                write!(f, "({head}")?;
                arguments.iter().try_for_each(|argument| write!(f, " {argument}"))?;
                f.write_str(")")
            }
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Whether a rule's text is an s-expression and not the readable form.
pub(crate) fn looks_like(text: &str) -> bool {
    let text = text.trim_start_matches(text::is_space);
    let inner = text.trim_start_matches(|c| text::is_space(c) || c == '(');
    text.starts_with("#(")
        || (text.starts_with('(') && (inner.starts_with("#(") || inner.split(ends_word).next().is_some_and(is_lambda)))
}
