//! `count(x: A) <= 10 * count(x: B)`, `abs(a - b)` and `sum(x: A, area(x))`.

use ostend_scene::Kind as AttributeKind;

use super::lexer::Kind;
use super::names::Side;
use super::{Parsed, Parser};
use crate::relational::{Formula, MAX_DEPTH, Operator, Parameter, Quantity, Statistic, limits};
use crate::text;

const NUMBER: &str = "a number or a measure";

impl Parser<'_> {
    /// One side of a comparison.
    pub(super) fn side(&mut self, wanted: &str) -> Parsed<Side> {
        self.operands(0, wanted)
    }

    /// Operands that are joined by operators of this precedence or more.
    fn operands(&mut self, precedence: u8, wanted: &str) -> Parsed<Side> {
        let first = self.at;
        if precedence == Operator::Absolute.precedence() {
            let quantity = self.factor(wanted)?;
            return Ok(Side { quantity, span: self.span_from(first) });
        }
        let mut left = self.operands(precedence + 1, wanted)?;
        while let Some(operator) = self.operator(0).filter(|it| it.precedence() == precedence) {
            match &mut self.tokens[self.at].kind {
                Kind::Number(number) => *number = number.abs(),
                _ => self.at += 1,
            }
            let known = self.number(left)?;
            let right = self.operands(precedence + 1, NUMBER)?;
            left = Side { quantity: known.with(operator, self.number(right)?), span: self.span_from(first) };
            if limits::nesting(&left.quantity) > MAX_DEPTH {
                return Err(text::too_deep(self.text, left.span, MAX_DEPTH));
            }
        }
        Ok(left)
    }

    /// The operator that stands here, perhaps as the sign of a number, as in `count(x)-1`.
    pub(super) fn operator(&self, ahead: usize) -> Option<Operator> {
        let token = self.peek(ahead);
        let sign = match token.kind {
            Kind::Sign(sign) => sign,
            Kind::Number(_) if self.is_in_line(ahead) && !self.is(ahead + 1, &["if", "for"]) => {
                self.text[token.span.clone()].get(..1)?
            }
            _ => return None,
        };
        Operator::ALL.into_iter().find(|it| it.symbol() == sign)
    }

    fn factor(&mut self, wanted: &str) -> Parsed<Quantity> {
        if let Some(statistic) = self.statistic() {
            return self.nested(|parser| parser.aggregate(statistic));
        }
        let is_absolute = self.at_absolute();
        if !is_absolute && !self.is(0, &["("]) {
            return self.quantity(wanted);
        }
        self.at += 1 + usize::from(is_absolute);
        let inner = self.nested(|parser| parser.side(NUMBER))?;
        self.expect(")")?;
        if is_absolute {
            Ok(Quantity::Arithmetic(Operator::Absolute, [self.number(inner)?].into()))
        } else {
            Ok(inner.quantity)
        }
    }

    /// Whether `abs(` comes next, and not an attribute of that name.
    pub(super) fn at_absolute(&self) -> bool {
        let is_of_object = self.word(2).is_some_and(|word| self.objects.contains(&word)) && self.is(3, &[")", ","]);
        self.is(0, &[Operator::Absolute.symbol()]) && self.is(1, &["("]) && self.line_goes_on() && !is_of_object
    }

    /// The statistic that comes next. What follows its object tells it from an attribute of that name.
    pub(super) fn statistic(&self) -> Option<Statistic> {
        let after = 3 + usize::from(self.is(2, &["other", "another"]));
        let is_binder =
            self.is(1, &["("]) && (self.is(after, &[":"]) || (self.is(after, &[","]) && self.is(after + 2, &["("])));
        let spellings = |it: Statistic| match it {
            Statistic::Least => [it.word(), "min"],
            Statistic::Greatest => [it.word(), "max"],
            _ => [it.word(); 2],
        };
        Statistic::ALL.into_iter().find(|&it| is_binder && self.is(0, &spellings(it)))
    }

    fn aggregate(&mut self, statistic: Statistic) -> Parsed<Quantity> {
        self.at += 2;
        let range = self.binder()?;
        let body = if self.take(&[":"]) { self.bracketed_formula()? } else { Formula::Constant(true) };
        if !self.take(&[","]) {
            return Err(
                self.unexpected(&format!("a measure after a comma, as in `{}(x: A, area(x))`", statistic.word()))
            );
        }
        let measure = self.side(NUMBER)?;
        self.objects.pop();
        self.expect(")")?;
        Ok(Quantity::Aggregate(statistic, range, body.into(), self.number(measure)?.into()))
    }

    /// Whether the bracket that comes next holds a number, and not a statement.
    pub(super) fn at_bracketed_number(&self) -> bool {
        let mut depth = 0;
        let mut closes = |ahead: usize| {
            depth += i32::from(self.is(ahead, &["("])) - i32::from(self.is(ahead, &[")"]));
            depth == 0 || self.peek(ahead).kind == Kind::End
        };
        (0..).find(|&ahead| closes(ahead)).is_some_and(|close| self.is_sign(close + 1))
    }

    fn number(&self, side: Side) -> Parsed<Quantity> {
        let is_number = match &side.quantity {
            Quantity::Value(name) => {
                Parameter::position_of(name).is_some_and(|at| self.parameters[at].1 == Parameter::Number)
            }
            other => self.attribute_of(other).is_none_or(|attribute| attribute.kind == AttributeKind::Numeric),
        };
        let message =
            || format!("`{}` is no number; a name that holds a sign goes in quotes", &self.text[side.span.clone()]);
        if is_number { Ok(side.quantity) } else { Err(self.error(side.span.clone(), message())) }
    }
}
