//! The parser of the readable form. It descends by hand, so that each error can name its cure and each place can list
//! what may be typed there.

mod arithmetic;
mod atoms;
mod candidate;
mod card;
mod completion;
mod layout;
mod lexer;
mod names;
mod percepts;
mod statements;

use std::ops::Range;
use std::sync::Arc;

pub use candidate::{Candidate, Role};
pub use completion::Completions;
use lexer::{Kind, Token};

use super::words::is_reserved;
use super::{Definition, Environment, Formula, MAX_LEVELS, Parameter, limits, vocabulary};
use crate::{ParseError, sexpr};

type Parsed<T> = Result<T, ParseError>;

/// How many definitions one text may hold.
const MAX_DEFINITIONS: usize = 1000;

impl Environment<'_> {
    /// Parses a rule in the readable form, perhaps after definitions of its own, or as an s-expression.
    pub fn parse(&self, text: &str) -> Result<Formula, ParseError> {
        if !sexpr::looks_like(text) {
            return Parser::new(text, *self)?.rule();
        }
        let term = vocabulary(self.definitions).parse(text)?;
        let whole = |message: String| ParseError::new(text, 0..text.len(), message);
        let rule = self.formula(&term).map_err(|error| error.located(text))?;
        self.check(&rule).map_err(whole)?;
        Ok(rule)
    }

    /// Parses one or more definitions, `name(x, y) = ...`; each may call those before it.
    pub fn parse_definitions(&self, text: &str) -> Result<Vec<Arc<Definition>>, ParseError> {
        let mut parser = Parser::new(text, *self)?;
        parser.definitions()?;
        match parser.defined.is_empty() || parser.peek(0).kind != Kind::End {
            true => Err(parser.unexpected("a definition such as `beside(x, y) = near(x, y) and row(x) = row(y)`")),
            false => Ok(parser.defined),
        }
    }
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    at: usize,
    environment: Environment<'a>,
    /// The text's own definitions so far.
    defined: Vec<Arc<Definition>>,
    /// The name of the definition being read, and its parameters.
    defining: Option<String>,
    parameters: Vec<(&'a str, Parameter)>,
    /// The objects in scope, by level.
    objects: Vec<&'a str>,
    /// The first level that was bound inside the innermost bracket.
    bracket: usize,
    nesting: usize,
    /// Whether a score card's cue is being read.
    in_cue: bool,
    /// What would have been accepted at the end of the text, if that is being asked.
    candidates: Option<Vec<Candidate>>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, environment: Environment<'a>) -> Parsed<Self> {
        Ok(Self { text, tokens: lexer::tokens(text)?, environment, ..Self::default() })
    }

    fn peek(&self, ahead: usize) -> &Token {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    fn span(&self) -> Range<usize> {
        self.peek(0).span.clone()
    }

    /// From the start of the token at `first` to the end of the last one taken.
    fn span_from(&self, first: usize) -> Range<usize> {
        self.tokens[first].span.start..self.tokens[self.at.saturating_sub(1).max(first)].span.end
    }

    fn word(&self, ahead: usize) -> Option<&'a str> {
        let token = self.peek(ahead);
        (token.kind == Kind::Word).then(|| &self.text[token.span.clone()])
    }

    /// Whether the token after the next is on the same line.
    fn line_goes_on(&self) -> bool {
        self.is_in_line(1)
    }

    /// Whether this token is on the line of the one before it.
    fn is_in_line(&self, ahead: usize) -> bool {
        let at = (self.at + ahead).min(self.tokens.len() - 1);
        at == 0 || !self.text[self.tokens[at - 1].span.end..self.tokens[at].span.start].contains('\n')
    }

    /// A word or a quoted name.
    fn name(&self, ahead: usize) -> Option<&str> {
        if let Kind::Quoted(name) = &self.peek(ahead).kind { Some(name) } else { self.word(ahead) }
    }

    /// Whether the token is one of these signs or keywords, in any letter case.
    fn is(&self, ahead: usize, spellings: &[&str]) -> bool {
        match self.peek(ahead).kind {
            Kind::Sign(sign) => spellings.contains(&sign),
            _ => self.word(ahead).is_some_and(|word| spellings.iter().any(|known| known.eq_ignore_ascii_case(word))),
        }
    }

    /// Takes the token if it is one of these; the first is the one that an editor offers.
    fn take(&mut self, spellings: &[&str]) -> bool {
        self.offer(Role::Keyword, |_| vec![spellings[0].to_owned()]);
        let found = self.is(0, spellings);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.take(&[sign]) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    fn error(&self, span: Range<usize>, message: impl Into<String>) -> ParseError {
        ParseError::new(self.text, span, message)
    }

    fn unexpected(&self, wanted: &str) -> ParseError {
        let found: String = self.text[self.span()].chars().take(40).collect();
        match self.peek(0).kind {
            Kind::End => self.error(self.span(), format!("expected {wanted}, but the text ends here")),
            _ => self.error(self.span(), format!("expected {wanted}, found `{found}`")),
        }
    }

    fn rule(&mut self) -> Parsed<Formula> {
        self.definitions()?;
        let rule = self.whole_formula()?;
        self.at += usize::from(self.is(0, &[";"]));
        match self.peek(0).kind {
            Kind::End => Ok(rule),
            _ if self.is(0, &[")"]) => Err(self.error(self.span(), "this bracket was never opened")),
            _ => Err(self.unexpected("`and`, `or`, `->` or the end of the rule")),
        }
    }

    fn whole_formula(&mut self) -> Parsed<Formula> {
        let first = self.at;
        let formula = self.bracketed_formula()?;
        limits::check(&formula).map_err(|message| self.error(self.span_from(first), message))?;
        Ok(formula)
    }

    /// Whether `name(words) =` comes next, with more than a single value after it.
    fn at_definition(&self) -> bool {
        let close = (2..).find(|&ahead| self.word(ahead).is_none() && !self.is(ahead, &[","])).unwrap_or_default();
        let lone_value = self.peek(close + 2).kind != Kind::End
            && !self.is(close + 2, &["true", "false", "not", "("])
            && (self.peek(close + 3).kind == Kind::End || self.is(close + 3, &["and", "or", "->"]));
        self.name(0).is_some()
            && self.is(1, &["("])
            && self.is(close, &[")"])
            && self.is(close + 1, &["="])
            && (!lone_value || self.name(close + 2).is_some_and(|name| self.definition_named(name).is_some()))
    }

    fn definitions(&mut self) -> Parsed<()> {
        while self.at_definition() {
            let name = self.name(0).unwrap_or_default().to_owned();
            if self.word(0).is_some_and(is_reserved) {
                return Err(self.error(self.span(), format!("`{name}` is built in; choose another name")));
            } else if self.defined.len() == MAX_DEFINITIONS {
                return Err(self.error(self.span(), format!("a text may hold at most {MAX_DEFINITIONS} definitions")));
            }
            let head = self.span();
            self.at += 2;
            while !self.is(0, &[")"]) {
                if !self.parameters.is_empty() {
                    self.expect(",")?;
                }
                self.parameter()?;
            }
            self.at += 2;
            self.defining = Some(name.clone());
            let body = self.whole_formula()?;
            let parameters = self.parameters.drain(..).map(|(_, parameter)| parameter).collect();
            let definition = Definition::template(&name, parameters, body);
            // Saying the same again is harmless, and lets a rule printed with its definitions be read anywhere.
            if self.definition_named(&name).is_some_and(|known| **known != definition) {
                return Err(self.error(head, format!("`{name}` is already defined; choose another name")));
            }
            self.defined.push(Arc::new(definition));
            self.defining = None;
            self.objects.clear();
            self.take(&[";"]);
        }
        Ok(())
    }

    fn parameter(&mut self) -> Parsed<()> {
        let declared = Parameter::ALL.into_iter().find(|kind| self.is(0, &[kind.word()]) && self.word(1).is_some());
        self.at += usize::from(declared.is_some());
        let name = self.word(0).ok_or_else(|| self.unexpected("a parameter's name"))?;
        if self.parameters.iter().any(|(taken, _)| *taken == name) {
            return Err(self.error(self.span(), format!("two parameters are called `{name}`")));
        } else if self.parameters.len() == MAX_LEVELS {
            return Err(self.error(self.span(), format!("a definition may take at most {MAX_LEVELS} parameters")));
        }
        let parameter = declared.unwrap_or(Parameter::Object);
        self.parameters.push((name, parameter));
        match parameter {
            Parameter::Object => self.bind(),
            _ => {
                self.at += 1;
                Ok(())
            }
        }
    }
}
