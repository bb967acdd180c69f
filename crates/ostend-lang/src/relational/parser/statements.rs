//! Connectives and binders.

use std::sync::Arc;

use super::{Parsed, Parser, Role};
use crate::relational::words::is_keyword;
use crate::relational::{
    Formula, MAX_DEPTH, MAX_LEVELS, MAX_PAIRS, Quantifier, Range, Variable, limits, variable_name,
};
use crate::text;

const SOME: &[&str] = &["some", "exists", "any"];
const EVERY: &[&str] = &["every", "all", "forall"];
const IMPLIES: &[&str] = &["->", "implies"];
const OWN: &str = "own";
const NO: &[&str] = &["no"];
const OTHER: &[&str] = &["other", "another"];

impl Parser<'_> {
    /// A formula that nothing after it can reach into.
    pub(super) fn bracketed_formula(&mut self) -> Parsed<Formula> {
        let outer = std::mem::replace(&mut self.bracket, self.objects.len());
        let formula = self.formula();
        self.bracket = outer;
        formula
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        // A level of a formula takes a few levels of descent; the exact limit is checked on the result.
        if self.nesting > 3 * MAX_DEPTH {
            return Err(text::too_deep(self.text, self.span(), MAX_DEPTH));
        }
        self.nesting += 1;
        let formula = parse(self);
        self.nesting -= 1;
        formula
    }

    pub(super) fn formula(&mut self) -> Parsed<Formula> {
        if self.at_card() {
            return self.nested(Self::card);
        }
        let premise = self.disjunction()?;
        match self.connective(IMPLIES) {
            true => Ok(Formula::implies(premise, self.nested(Self::formula)?)),
            false => Ok(premise),
        }
    }

    fn disjunction(&mut self) -> Parsed<Formula> {
        let mut disjuncts = vec![self.conjunction()?];
        while self.connective(&["or"]) {
            disjuncts.push(self.conjunction()?);
        }
        Ok(Formula::or(disjuncts))
    }

    /// The whole of `every x: ...` from after its colon, where `own y:` may follow the premise.
    fn every(&mut self) -> Parsed<Formula> {
        if self.at_own() {
            return self.own(Formula::Constant(true));
        } else if self.at_card() {
            return Ok(Formula::every(Range::All, self.formula()?));
        }
        let premise = self.disjunction()?;
        if !self.connective(IMPLIES) {
            return Ok(Formula::every(Range::All, premise));
        }
        self.offer(Role::Keyword, |_| vec![OWN.to_owned()]);
        if self.at_own() {
            self.own(premise)
        } else {
            Ok(Formula::every(Range::All, Formula::implies(premise, self.nested(Self::formula)?)))
        }
    }

    fn at_own(&self) -> bool {
        self.is(0, &[OWN]) && self.word(1).is_some() && self.is(2, &[":"])
    }

    fn own(&mut self, premise: Formula) -> Parsed<Formula> {
        self.at += 1;
        self.bind()?;
        self.at += 1;
        let body = self.nested(Self::formula)?;
        self.objects.pop();
        Ok(Formula::Matched(premise.into(), body.into()))
    }

    fn conjunction(&mut self) -> Parsed<Formula> {
        let mut conjuncts = vec![self.nested(Self::operand)?];
        while self.connective(&["and"]) {
            conjuncts.push(self.nested(Self::operand)?);
        }
        Ok(Formula::and(conjuncts))
    }

    /// Takes a connective, unless a quantifier after it binds a name again. That ends the name's first scope, so
    /// `no x: A and no x: B` is two statements.
    fn connective(&mut self, spellings: &[&str]) -> bool {
        if self.is(0, spellings) {
            let quantifier = (1..).find(|&ahead| !self.is(ahead, &["not", "("])).unwrap_or_default();
            let name = self.word(quantifier + 1 + usize::from(self.is(quantifier + 1, OTHER)));
            if [SOME, EVERY, NO].iter().any(|words| self.is(quantifier, words))
                && name.is_some_and(|name| self.objects[self.bracket..].contains(&name))
            {
                return false;
            }
        }
        self.take(spellings)
    }

    fn operand(&mut self) -> Parsed<Formula> {
        if self.take(SOME) {
            self.quantified(Quantifier::Some)
        } else if self.take(EVERY) {
            self.quantified(Quantifier::Every)
        } else if self.take(NO) {
            Ok(Formula::Not(Arc::new(self.quantified(Quantifier::Some)?)))
        } else if self.take(&["not"]) {
            Ok(Formula::Not(Arc::new(self.nested(Self::operand)?)))
        } else if self.take(&["pairs", "pair"]) {
            self.pairs()
        } else if self.at_own() {
            Err(self.error(
                self.span(),
                "`own` says what each object has, as in `every x: class(x) = person -> own y: ...`",
            ))
        } else if self.is(0, &["("]) && !self.at_bracketed_number() {
            self.at += 1;
            let inner = self.bracketed_formula()?;
            self.expect(")")?;
            Ok(inner)
        } else {
            self.atom()
        }
    }

    /// Takes the name of a new object.
    pub(super) fn bind(&mut self) -> Parsed<()> {
        self.offer(Role::Object, |parser| vec![variable_name(parser.objects.len())]);
        let name = self.word(0).filter(|name| !is_keyword(name));
        let name = name.ok_or_else(|| self.unexpected("a name for the object, such as `x`"))?;
        if self.objects.len() == MAX_LEVELS {
            return Err(self.error(self.span(), limits::too_many_levels()));
        }
        self.objects.push(name);
        self.at += 1;
        Ok(())
    }

    /// `x` or `other x`.
    pub(super) fn binder(&mut self) -> Parsed<Range> {
        let range = if self.take(OTHER) { Range::Others } else { Range::All };
        self.bind()?;
        Ok(range)
    }

    fn quantified(&mut self, quantifier: Quantifier) -> Parsed<Formula> {
        let mut ranges = vec![self.binder()?];
        while self.take(&[","]) {
            ranges.push(self.binder()?);
        }
        self.expect(":")?;
        let outside = self.objects.len() - ranges.len();
        let body = match ranges.pop_if(|last| quantifier == Quantifier::Every && *last == Range::All) {
            Some(_) => self.every()?,
            None => self.formula()?,
        };
        self.objects.truncate(outside);
        Ok(ranges.into_iter().rfold(body, |body, range| Formula::Quantified(quantifier, range, Arc::new(body))))
    }

    /// `: body`, for the objects bound last.
    pub(super) fn body(&mut self, objects: Variable) -> Parsed<Formula> {
        self.expect(":")?;
        let body = self.bracketed_formula()?;
        self.objects.truncate(self.objects.len() - usize::from(objects));
        Ok(body)
    }

    fn pairs(&mut self) -> Parsed<Formula> {
        self.expect("(")?;
        let mut bodies = Vec::new();
        while bodies.is_empty() || self.take(&[";"]) {
            if bodies.len() == MAX_PAIRS {
                return Err(self.error(self.span(), format!("`pairs` takes at most {MAX_PAIRS} pairs")));
            }
            self.bind()?;
            self.expect(",")?;
            self.bind()?;
            bodies.push(self.body(2)?);
        }
        self.expect(")")?;
        Ok(Formula::Pairs(bodies))
    }
}
